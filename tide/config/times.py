"""Moments as people write them. Nothing here reads the real clock."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from tide.config.durations import DAY
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue
from tide.source.findings import OVER_LIMIT
from tide.source.values import quoted

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
UNIX_ZERO = datetime(1970, 1, 1, tzinfo=UTC)

_SECOND = timedelta(seconds=1)
# fromisoformat alone is too lax: it reads "2027-01-01+02:00" as two in the morning.
# A weekday and a spaced offset are allowed so that a time from a table can be pasted back.
_ISO_TIME = re.compile(
    r"(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN) )?(?P<date>\d{4}-?(?:\d\d-?\d\d|W\d\d-?\d))"
    r"(?:[T ](?P<time>\d\d(?::?\d\d(?::?\d\d(?:[.,]\d+)?)?)?))?"
    r"(?: ?(?P<offset>Z|UTC|[+-]\d\d(?::?\d\d(?::?\d\d)?)?))?",
    re.ASCII,
)
_EXAMPLE = "2027-01-01T17:00:00Z"


def hour_of_day(hour: Any, half: str) -> Any:
    """An hour, or an array of them, from 1 to 12 in the half of the day that is "a" or "p"."""
    return hour % 12 + (12 if half[0] == "p" else 0)


def to_seconds(moment: datetime) -> int:
    return (moment - UNIX_ZERO) // _SECOND


def to_datetime(t: int, zone: tzinfo = UTC) -> datetime | None:
    """A time as a date in a zone; None outside the years 1 to 9999."""
    try:
        return (UNIX_ZERO + timedelta(seconds=t)).astimezone(zone)
    except (OverflowError, ValueError):
        return None


def spell_time(t: int) -> str:
    """A wall-clock time as a config writes it."""
    moment = to_datetime(t)
    return moment.isoformat().replace("+00:00", "Z") if moment else str(t)


def time_of_day(seconds: int) -> str:
    """ "19:30", from seconds since any midnight."""
    return (UNIX_ZERO + timedelta(seconds=seconds % DAY)).strftime("%H:%M:%S").removesuffix(":00")


def time_of_week(seconds: int) -> str:
    """ "Tue 19:30", from seconds since Monday began."""
    return f"{WEEKDAYS[seconds // DAY % 7]} {time_of_day(seconds)}"


def read_tick(value: object) -> int:
    """A time on a game clock, in a config."""
    if isinstance(value, bool) or not isinstance(value, int):
        raise BadValue(
            f"Found {quoted(value)}, but a game clock tells time in ticks.",
            "Write the absolute tick as a whole number; `tide calendar --date` finds it.",
        )
    return _within_limit(value)


def read_moment(value: object) -> int:
    """A time on a wall clock, in a config: a date-time with its offset, or t itself."""
    match value:
        case datetime() if value.tzinfo is None:
            raise BadValue(
                f"{quoted(value)} is a local time with no offset, so it is a different moment "
                "in each time zone.",
                f"Add Z for UTC ({quoted(value)}Z) or an offset such as +01:00.",
            )
        case datetime() if value.microsecond:
            raise BadValue(f"{quoted(value)} has a fraction of a second.", "Use whole seconds.")
        case datetime():
            return to_seconds(value)
        case date():
            raise BadValue(
                f"{quoted(value)} is a date with no time of day or offset.",
                f"For midnight UTC, write {quoted(value)}T00:00:00Z.",
            )
        case int() if not isinstance(value, bool):
            return _within_limit(value)
    raise BadValue(
        f"Found {quoted(value)} where a date and time should be.",
        f"Write it with no quotes, as in {_EXAMPLE}.",
    )


def moment_meant(t: int) -> int | None:
    """The time in the years 2020 to 2099 that these digits spell, other than as Unix seconds."""
    digits, readings = str(max(t, 0)), []
    if len(digits) in (13, 16, 19):  # milliseconds, microseconds or nanoseconds
        readings.append(to_datetime(int(digits[:10])))
    elif len(digits) in (4, 8, 12, 14):
        with suppress(ValueError):
            in_full = digits + "0101000000"[len(digits) - 4 :]
            readings.append(datetime.fromisoformat(f"{in_full[:8]}T{in_full[8:]}Z"))
    return next((to_seconds(m) for m in readings if m and 2020 <= m.year < 2100), None)


def parse_t(text: str) -> int | None:
    """t itself, as digits or as @digits; None for any other text."""
    found = re.fullmatch(r"@?([+-]?[0-9]{1,100})", text.strip())
    return _within_limit(int(found[1])) if found else None


def parse_time(text: str, zone: tzinfo, now: int | None) -> int:
    """A wall-clock time from a command line. One with no offset is read in `zone`."""
    words = " ".join(text.upper().split())
    if words == "NOW":
        if now is None:
            raise BadValue("The library never reads the real clock.", "Pass datetime.now(UTC).")
        return now
    if (t := parse_t(words)) is not None:
        _refuse_lookalike(words)
        return t
    found = _ISO_TIME.fullmatch(words)
    if not found:
        raise BadValue(
            f"{quoted(text)} is not a time.",
            f"Write it in full, year first, as in 2027-01-05 or {_EXAMPLE}; or now; or @ and "
            "Unix seconds.",
        )
    offset = (found["offset"] or "").replace("UTC", "Z")
    try:
        day = date.fromisoformat(found["date"])
        moment = datetime.combine(day, time.fromisoformat((found["time"] or "00") + offset))
    except ValueError as error:
        raise BadValue(f"{quoted(text)} is not a real time: {error}.", "Check it.") from None
    if moment.tzinfo:
        return to_seconds(moment)
    first, second = (moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    # A date alone means the start of that day, which is never in doubt.
    if found["time"] and to_seconds(first) != to_seconds(second):
        fault = "happens twice" if to_seconds(first) < to_seconds(second) else "is skipped"
        raise BadValue(
            f"{quoted(text)} {fault} in {zone}, as the clocks change for daylight saving.",
            f"Say which you mean: {first.isoformat()} or {second.isoformat()}.",
        )
    return to_seconds(first)


def _refuse_lookalike(digits: str) -> None:
    literally = f"If you do mean Unix seconds, write @{digits}."
    if not digits.isdigit():
        return
    if len(digits) == 4:
        raise BadValue(f"{digits} looks like a year.", f"Write {digits}-01-01. {literally}")
    if len(digits) == 8:
        dashed = f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"
        raise BadValue(f"{digits} looks like a date.", f"Write {dashed}. {literally}")
    if len(digits) == 13:
        raise BadValue(
            f"{digits}: this looks like milliseconds.",
            f"In seconds it is {digits[:-3]}. {literally}",
        )


def _within_limit(t: int) -> int:
    if abs(t) > LATEST_TIME:
        message = f"{quoted(t)} is past the limit of 2^62 ({LATEST_TIME})."
        raise BadValue(message, "Use an earlier time.", OVER_LIMIT)
    return t
