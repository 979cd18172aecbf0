"""The kinds of value that a config's keys hold: how each is read, and its JSON Schema."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from tide.config.checks.slips import DUPLICATE_LAND, refuse_twin
from tide.config.durations import WALL_UNITS, Units
from tide.config.times import read_moment, read_tick
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue, Rule, Section
from tide.source.findings import BAD_VALUE
from tide.source.values import (
    quoted,
    read_choice,
    read_flag,
    read_integer,
    read_name,
    read_number,
    read_seed,
)

MOST_SOCKETS = 64
MOST_LANDS = 1000

# Given a table, a key that it has, and the clock's units. It reports what is wrong to the table.
Reader = Callable[[Section, str, Units], Any]


class Kind(NamedTuple):
    """A kind of value. One with no `read` depends on other keys, so its table's reader reads it."""

    schema: dict[str, Any]
    read: Reader | None = None
    needs_units: bool = False


def choice(*choices: str) -> Kind:
    return Kind({"enum": list(choices)}, _single(partial(read_choice, choices=choices)))


def some_of(*choices: str) -> Kind:
    def read(table: Section, key: str, _: Units) -> frozenset[str]:
        return frozenset(table.items(key, partial(read_choice, choices=choices)))

    return Kind({"type": "array", "items": {"enum": list(choices)}}, read)


def _single(read: Callable[[object], object]) -> Reader:
    return lambda table, key, _: table.get(key, read, None)


def _duration(least: int, *, checked: bool = True) -> Kind:
    def read_length(units: Units, value: object) -> int:
        duration = units.read(value)
        if checked and duration < least:
            bound = "more than 0" if least else "0 or more"
            raise BadValue(f"Found {quoted(value)}; it must be {bound}.", "Use a longer duration.")
        return duration

    return Kind(
        {"type": ["string", "integer"], "minimum": least, "pattern": r"\d.*[A-Za-z]"},
        lambda table, key, units: table.get(key, partial(read_length, units), None),
        needs_units=True,
    )


def _names(most: int | None, repeated: Rule) -> Kind:
    def read(table: Section, key: str, _: Units) -> tuple[str, ...]:
        seen: dict[str, str] = {}
        names = table.items(key, lambda value: refuse_twin(read_name(value), seen, repeated), most)
        if not names and key not in table.unusable:
            table.report(BAD_VALUE, key, f"{key}: The list is empty.", "List at least one name.")
        return tuple(names)

    schema = {"type": "array", "items": NAME.schema, "minItems": 1, "uniqueItems": True}
    return Kind(schema | {"maxItems": most} if most else schema, read)


def _read_sockets(table: Section, key: str, units: Units) -> object:
    if isinstance(table.data[key], list) and _SOCKET_NAMES.read:
        return _SOCKET_NAMES.read(table, key, units)
    return table.get(key, partial(read_integer, least=1, most=MOST_SOCKETS), None)


def _read_moment(table: Section, key: str, units: Units) -> int | None:
    return table.get(key, read_moment if units is WALL_UNITS else read_tick, None)


def _read_fraction(value: object) -> float:
    number = read_number(value)
    if not 0 <= number <= 1:
        help = f"For {number:g}%, write {number / 100:g}." if 1 < number <= 100 else "Try 0.15."
        raise BadValue(f"Found {quoted(value)}, and a fraction runs from 0 to 1.", help)
    return number


def _read_rate(value: object) -> float:
    rate = read_number(value)
    if not 1e-6 <= rate <= 1e9:
        message = f"Found {quoted(value)}; it must be from 0.000001 to 1,000,000,000."
        raise BadValue(message, "The usual rate is 10.")
    return rate


def _read_least_and_most(value: object) -> tuple[int, int]:
    if not isinstance(value, list) or len(value) != 2:
        help = "Write the least and the most, as in [4, 6]."
        if type(value) is int and value >= 0:
            help = f"For exactly {quoted(value)}, write [{quoted(value)}, {quoted(value)}]. {help}"
        found = f"a list of {len(value)}" if isinstance(value, list) else quoted(value)
        raise BadValue(f"Found {found} where two numbers should be.", help)
    least, most = (read_integer(number, least=0, most=LATEST_TIME) for number in value)
    if least > most:
        raise BadValue(
            f"The least, {least}, is over the most, {most}.", f"Write [{most}, {least}]."
        )
    return least, most


_FROM_ONE = {"type": "integer", "minimum": 1}
_PAIR = {"type": "array", "items": {"type": "integer", "minimum": 0}, "minItems": 2, "maxItems": 2}
_ABOVE_ZERO = {"type": "number", "exclusiveMinimum": 0}

NAME = Kind({"type": "string", "pattern": r"\S"}, _single(read_name))
FLAG = Kind({"type": "boolean"}, _single(read_flag))
COUNT = Kind(_FROM_ONE, _single(partial(read_integer, least=1, most=LATEST_TIME)))
FRACTION = Kind({"type": "number", "minimum": 0, "maximum": 1}, _single(_read_fraction))
RATE = Kind(_ABOVE_ZERO, _single(_read_rate))
LEAST_AND_MOST = Kind(_PAIR, _single(_read_least_and_most))
SEED = Kind(
    {"type": ["integer", "string"], "pattern": r"^\s*[+-]?(0[xX][0-9a-fA-F]+|\d+)\s*$"},
    _single(read_seed),
)
MOMENT = Kind(
    {"type": ["string", "integer"], "format": "date-time"}, _read_moment, needs_units=True
)
DURATION = _duration(0)
LENGTH = _duration(1)
# A window or a gap of zero or less has a lint rule of its own.
WINDOW_OR_GAP = _duration(1, checked=False)
NAMES = _names(None, BAD_VALUE)
LANDS = _names(MOST_LANDS, DUPLICATE_LAND)
_SOCKET_NAMES = _names(MOST_SOCKETS, BAD_VALUE)
SOCKETS = Kind(
    {"anyOf": [_FROM_ONE | {"maximum": MOST_SOCKETS}, _SOCKET_NAMES.schema]}, _read_sockets
)

HOURS = Kind(_PAIR)
MONTH = Kind({"anyOf": [_FROM_ONE, NAME.schema]})
TEXT = Kind(NAME.schema)
TEXTS = Kind({"type": "array", "items": NAME.schema, "minItems": 1})
WEIGHT = Kind(_ABOVE_ZERO)
