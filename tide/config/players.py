"""Players: who plays, and when in their own week, from [[player]] tables."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, timezone, tzinfo
from numbers import Integral, Real

from tide.common.arguments import one_or_many
from tide.common.errors import QuestionError, wrong_type
from tide.config import keys
from tide.config.durations import DAY, HOUR, WALL_UNITS
from tide.config.times import time_of_day
from tide.config.weekly_hours import EXAMPLE, WeeklyHours, read_hours
from tide.config.zones import read_zone, zone_doubt
from tide.source import BadValue, Problem, Rule, Section
from tide.source.findings import BAD_VALUE, MISSING_KEY, key_name
from tide.source.values import likeness, quoted, read_number


@dataclass(frozen=True, slots=True)
class Player:
    """Someone who plays the same hours each week. `weight` is how many people they stand for."""

    name: str
    zone: tzinfo
    hours: tuple[WeeklyHours, ...]
    weight: float = 1


_HALF_DAY = 12 * HOUR
_MOST_WEIGHT = 10**9
_AS_A_DICT = '{"name": "sam", "timezone": "Europe/Amsterdam", "plays": ["Mon-Thu 19:00-22:00"]}'


def _example(zone: str, plays: str) -> str:
    return (
        '[tide]\npool = ["tin", "salt", "kelp"]\n'
        f'[[player]]\nname = "sam"\ntimezone = "{zone}"\nplays = ["{plays}"]\n'
    )


HOURS_DOUBTFUL = Rule(
    "hours-doubtful",
    "warning",
    "A player's hours pass midnight and last over 12 hours.",
    "Times with no am or pm are on a 24-hour clock, so 9:00-5:00 is twenty hours, not eight.",
    _example("Europe/Amsterdam", "Sat 9:00-5:00"),
)
ZONE_DOUBTFUL = Rule(
    "zone-doubtful",
    "warning",
    "A player's time zone is a fixed offset, or has a sign that reads backward.",
    "A fixed offset has no daylight saving, so the hours may be one out for half the year. "
    "And Etc/GMT+2 is two hours behind UTC, not ahead.",
    _example("UTC+2", "Sat 09:00-17:00"),
)
PLAYER_RULES = (HOURS_DOUBTFUL, ZONE_DOUBTFUL)


def read_players(root: Section) -> tuple[Player, ...]:
    names: set[str] = set()
    players = [_read_player(table, names) for table in root.tables("player")]
    return tuple({likeness(player.name): player for player in players}.values())


def _read_player(table: Section, names: set[str]) -> Player:
    """One player, whose name is added to the `names` that are taken."""
    keys.allow_only(table, keys.PLAYER)
    name = keys.read(table, keys.PLAYER)["name"] or ""
    zone = table.get("timezone", read_zone, None) or UTC
    hours = sorted(hours for entry in table.items("plays", read_hours) for hours in entry)
    weight = table.get("weight", _read_weight, keys.PLAYER["weight"].default)
    if not hours and "plays" not in table.unusable:
        table.report(BAD_VALUE, "plays", "plays: The list is empty.", EXAMPLE)
    if name and likeness(name) in names:
        message = f"Two players are named {quoted(name)}."
        table.report(BAD_VALUE, "name", message, "Give each a name of their own.")
    names.add(likeness(name))
    _check_zone(table, zone)
    if any(map(_is_doubtful, hours)):
        _warn_of_hours(table)
    return Player(name, zone, tuple(hours), weight)


def read_given_players(given: object) -> tuple[tuple[Player, ...], list[str]]:
    """Players from Python, and any warnings. A dict has the keys of a [[player]] table.

    They may come singly, in a collection, or in a dict by name. A mistake raises `QuestionError`.
    """
    if isinstance(given, Mapping) and given and all(isinstance(key, str) for key in given):
        if all(isinstance(table, Mapping) for table in given.values()):
            given = [{"name": name, **table} for name, table in given.items()]
        else:
            given = given.get("player") if isinstance(given.get("player"), list) else [given]
    entries = one_or_many(given)
    if not all(isinstance(entry, Player | Mapping) for entry in entries):
        raise wrong_type("players", given, f"a file's path, a world, or dicts such as {_AS_A_DICT}")
    problems: list[Problem] = []
    players: list[Player] = []
    names = {likeness(entry.name) for entry in entries if isinstance(entry, Player)}
    for place, entry in enumerate(entries):
        if not isinstance(entry, Player):
            table = {str(key): _as_toml(key, v) for key, v in entry.items() if v is not None}
            entry = _read_player(Section(table, ("players", place), problems), names)
        players.append(entry)
    warnings = []
    for problem in problems:
        message, help, path = problem.message, problem.help, key_name(problem.key[:2])
        said = message.removeprefix(path) if message.startswith(path) else f": {message}"
        message = f"Player {int(problem.key[1]) + 1}{said}"
        if problem.rule is MISSING_KEY:
            help = f"A player is a dict such as {_AS_A_DICT}."
        if problem.rule.severity == "error":
            raise QuestionError(message, help, "players")
        warnings.append(f"{message} {help}")
    return tuple(players), warnings


def _as_toml(key: object, value: object) -> object:
    """A value of a player's dict, as a file would have it."""
    if key == "plays":
        return one_or_many(value)
    if isinstance(value, tzinfo) or (key == "name" and isinstance(value, Integral)):
        return str(value)
    return float(value) if isinstance(value, Real) and not isinstance(value, int) else value


def _read_weight(value: object) -> float:
    if not 0 < (weight := read_number(value)) <= _MOST_WEIGHT:
        raise BadValue(
            f"Found {quoted(value)}, and a weight is above 0 and at most {_MOST_WEIGHT:,}.",
            "Give the number of people that this player stands for.",
        )
    return weight


def _check_zone(table: Section, zone: tzinfo) -> None:
    written = table.data.get("timezone")
    is_fixed = isinstance(zone, timezone) or str(zone).startswith(("Etc/", "GMT"))
    if is_fixed and re.search("[0-9]", str(written)) and "timezone" not in table.unusable:
        message = f"timezone: {quoted(written)} is a fixed offset, with no daylight saving."
        help = 'If this player\'s clocks change, name their zone, as in "Europe/Amsterdam".'
        table.warn(ZONE_DOUBTFUL, "timezone", message, f"{zone_doubt(zone) or ''} {help}".lstrip())


def _is_doubtful(hours: WeeklyHours) -> bool:
    length = hours.end - hours.start
    return length > _HALF_DAY and hours.start % DAY + length > DAY


def _warn_of_hours(table: Section) -> None:
    for place, written in enumerate(table.data["plays"]):
        with suppress(BadValue):
            doubtful = filter(_is_doubtful, read_hours(written))
            for start, length in dict.fromkeys((s % DAY, e - s) for s, e in doubtful):
                message = (
                    f"plays: {quoted(written)} lasts {WALL_UNITS.spell(length)}, from "
                    f"{time_of_day(start)} until {time_of_day(start + length)} the next day."
                )
                help = f"Did you mean {_likelier(start, start + length - DAY)}?"
                table.problems.append(
                    HOURS_DOUBTFUL.at((*table.path, "plays", place), message, help)
                )


def _likelier(start: int, end: int) -> str:
    """The end in the other half of the day; or the two times the other way round."""
    readings = [(start, end + _HALF_DAY) if end < 13 * HOUR else (end, start)]
    if start // HOUR == 12 and start - _HALF_DAY < end < _HALF_DAY:
        readings.append((start - _HALF_DAY, end))
    return " or ".join(f"{time_of_day(s)}-{time_of_day(e)}" for s, e in readings)
