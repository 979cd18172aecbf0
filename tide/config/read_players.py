"""Read [[player]] tables: who plays, and when in their own week."""

import re
from datetime import UTC

from tide.config import keys
from tide.config.durations import DAY, HOUR, MINUTE
from tide.config.times import read_zone
from tide.config.world import Player, WeeklyHours
from tide.source import BadValue, Section
from tide.source.rules import BAD_VALUE
from tide.source.values import likeness, quoted, read_name

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SETS = {"daily": "mon-sun", "weekdays": "mon-fri", "weekends": "sat-sun", "weekend": "sat-sun"}
_CLOCK = r"([0-9]{1,2})[:.]([0-5][0-9])"
_HOURS = re.compile(rf"([a-z, -]{{3,100}}) {_CLOCK}-{_CLOCK}")
_EXAMPLE = 'Write days and 24-hour times, as in "Mon-Thu 19:00-22:00" or "Sat,Sun 22:00-01:00".'


def read_players(root: Section) -> tuple[Player, ...]:
    players: dict[str, Player] = {}
    for table in root.tables("player"):
        table.allow(keys.PLAYER, keys.SPELLINGS, keys.HOMES)
        table.require("name", '"weeknights"')
        table.require("timezone", '"Europe/Amsterdam"')
        table.require("plays", '["Mon-Thu 19:00-22:00"]')
        name = table.get("name", read_name, "")
        zone = table.get("timezone", read_zone, None) or UTC
        hours = sorted(hours for entry in table.items("plays", read_hours) for hours in entry)
        if not hours and "plays" not in table.unusable:
            table.report(BAD_VALUE, "plays", "plays: The list is empty.", _EXAMPLE)
        if name and likeness(name) in players:
            message = f"Two players are named {quoted(name)}."
            table.report(BAD_VALUE, "name", message, "Give each a name of their own.")
        players[likeness(name)] = Player(name, zone, tuple(hours))
    return tuple(players.values())


def read_hours(value: object) -> list[WeeklyHours]:
    """An end at or before the start is on the next day: "Sat 22:00-01:00"."""
    words = " ".join(value.casefold().split()) if isinstance(value, str) else ""
    found = _HOURS.fullmatch(re.sub(" ?[-–—] ?| to ", "-", words))
    if not found:
        raise BadValue(f"Found {quoted(value)} where weekly hours should be.", _EXAMPLE)
    start, end = (int(found[n]) * HOUR + int(found[n + 1]) * MINUTE for n in (2, 4))
    if start >= DAY or end > DAY:
        raise BadValue(
            f"{quoted(value)} has an hour that no day has.",
            'Hours run from 00:00 to 24:00. Past midnight, write "Sat 22:00-01:00".',
        )
    if start == end:
        raise BadValue(
            f"{quoted(value)} starts and ends at the same time.",
            'For a whole day, write "00:00-24:00".',
        )
    if end < start:
        end += DAY
    return [WeeklyHours(day * DAY + start, day * DAY + end) for day in _read_days(found[1])]


def _read_days(words: str) -> list[int]:
    days = set()
    for part in words.replace(",", " ").split() or [words]:
        first, dash, last = _SETS.get(part, part).partition("-")
        start, end = _read_day(first), _read_day(last if dash else first)
        days |= {(start + step) % 7 for step in range((end - start) % 7 + 1)}
    return sorted(days)


def _read_day(word: str) -> int:
    for number, day in enumerate(_DAYS):
        if len(word) >= 3 and f"{day}s".startswith(word):
            return number
    raise BadValue(f"{quoted(word)} is not a day of the week.", _EXAMPLE)
