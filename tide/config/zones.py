"""Time zones as people write them."""

import re
from contextlib import suppress
from datetime import UTC, timedelta, timezone, tzinfo

from tide.common.wording import listed
from tide.source import BadValue
from tide.source.values import closest, likeness, quoted

_OFFSET = re.compile(
    r"(?:utc|gmt)?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d)|(?P<part>\.75|\.5))?",
    re.ASCII,
)
_BACKWARD = re.compile(r"etc/gmt([+-])([1-9]\d?)", re.ASCII)
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")
_LONGEST_OFFSET = timedelta(hours=14)
# Zones of these names exist, but most people who write them move their clocks in summer.
_WINTER_ONLY = {
    "est": ("America/New_York", "America/Panama"),
    "mst": ("America/Denver", "America/Phoenix"),
}
# An abbreviation can stand for several zones, so these are only offered.
_ABBREVIATIONS = {
    **dict.fromkeys(("pt", "pst", "pdt"), "America/Los_Angeles"),
    **dict.fromkeys(("mt", "mdt"), "America/Denver"),
    **dict.fromkeys(("ct", "cst", "cdt"), "America/Chicago"),
    **dict.fromkeys(("et", "edt"), "America/New_York"),
    **dict.fromkeys(("aest", "aedt"), "Australia/Sydney"),
    "bst": "Europe/London",
    **dict.fromkeys(("cet", "cest"), "Europe/Berlin"),
    **dict.fromkeys(("eet", "eest"), "Europe/Helsinki"),
    **dict.fromkeys(("wet", "west"), "Europe/Lisbon"),
    **dict.fromkeys(("nzst", "nzdt"), "Pacific/Auckland"),
    "kst": "Asia/Seoul",
    "msk": "Europe/Moscow",
    "ist": "Asia/Kolkata",
    "jst": "Asia/Tokyo",
}
_OTHER_MEANINGS = {
    "cst": ("Asia/Shanghai",),
    "ist": ("Europe/Dublin", "Asia/Jerusalem"),
    "pst": ("Asia/Manila",),
}
_EXAMPLES = 'Use a name such as "Europe/Amsterdam", or a fixed offset such as "UTC+2".'


def read_zone(value: object) -> tzinfo:
    """An IANA zone such as "Europe/Amsterdam", in any case; or an offset such as "UTC+2"."""
    if not isinstance(value, str):
        raise BadValue(f"{quoted(value)} is not a time zone.", _EXAMPLES)
    letters = _letters(value)
    if letters in ("utc", "z"):
        return UTC
    if letters in _WINTER_ONLY:
        shifting, fixed = _WINTER_ONLY[letters]
        raise BadValue(
            f"{quoted(value)} could mean a zone with daylight saving, or one without.",
            f'Write "{shifting}", or for none "{fixed}".',
        )
    import zoneinfo

    # Windows and macOS open a zone's file in any case, and the zone would keep that spelling.
    # "localtime" is a file in some zone folders, and means something else on every machine.
    if value not in (value.lower(), value.upper()) or value in ("GMT", "GMT+0", "GMT-0"):
        with suppress(zoneinfo.ZoneInfoNotFoundError, ValueError, OSError, ImportError, TypeError):
            return zoneinfo.ZoneInfo(value)
    if offset := _OFFSET.fullmatch(letters):
        return _fixed_offset(offset, value)
    zones = {_letters(zone): zone for zone in zoneinfo.available_timezones() - {"localtime"}}
    if letters in zones:
        return zoneinfo.ZoneInfo(zones[letters])
    guesses = zones_meant_by(value) or [_nearest_city(value, sorted(zones.values())) or ""]
    help = f"Did you mean {listed(map(quoted, guesses), 'or')}?" if all(guesses) else _EXAMPLES
    raise BadValue(f"{quoted(value)} is not a time zone.", help)


def zones_meant_by(abbreviation: str) -> list[str]:
    """The names of the zones that an abbreviation such as "CST" often means, likeliest first."""
    letters = _letters(abbreviation)
    first = _WINTER_ONLY[letters][0] if letters in _WINTER_ONLY else _ABBREVIATIONS.get(letters)
    return [first, *_OTHER_MEANINGS.get(letters, ())] if first else []


def zone_doubt(value: object) -> str | None:
    """What to tell someone who gave this zone, or its name, if it may not be what they meant."""
    if not (found := _BACKWARD.fullmatch(_letters(str(value)))):
        return None
    sign, hours = found.groups()
    real_sign, side, other_side = (
        ("-", "behind", "ahead of") if sign == "+" else ("+", "ahead of", "behind")
    )
    return (
        f'"Etc/GMT{sign}{hours}" is {hours}h {side} UTC: the sign in these names is reversed. '
        f'Write "UTC{real_sign}{hours}" if you mean that, or "UTC{sign}{hours}" for {hours}h '
        f"{other_side} UTC."
    )


def _fixed_offset(offset: re.Match[str], written: str) -> tzinfo:
    hours = int(offset["hours"]) + float(offset["part"] or 0)
    length = timedelta(hours=hours, minutes=int(offset["minutes"] or 0))
    if length > _LONGEST_OFFSET:
        raise BadValue(f"{quoted(written)} is over 14 hours from UTC, and no zone is.", _EXAMPLES)
    return timezone(-length if offset["sign"] == "-" else length) if length else UTC


def _nearest_city(written: str, zones: list[str]) -> str | None:
    cities = {zone.rpartition("/")[2]: zone for zone in zones if "/" in zone and "Etc" not in zone}
    # Windows lists a zone as "(UTC+01:00) Amsterdam, Berlin".
    city = closest(re.split("[/)]", written)[-1].partition(",")[0], cities)
    return cities[city] if city else None


def _letters(name: str) -> str:
    return likeness(name).translate(_MINUS_SIGNS).replace("_", "")
