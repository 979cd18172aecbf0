"""Times, durations and numbers as a caller passes them: as text, or as Python's own types."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import SupportsIndex

from tide.common.arguments import as_integer
from tide.common.errors import QuestionError, wrong_type
from tide.common.wording import Keyword, Words
from tide.config.durations import WALL_UNITS, Units
from tide.config.times import parse_t, parse_time, read_tick, to_seconds
from tide.config.zones import read_zone
from tide.source import BadValue
from tide.source.values import quoted

# Text such as "1d 20h", an integer in the clock's unit, or on a wall clock a timedelta.
Duration = str | SupportsIndex | timedelta

_TICK_OR_DAY = 'Write @N for an absolute tick, or a run day as in "day 20 6h"'
_HOW_TO_GIVE_A_TICK = {
    "t": "Pass an absolute tick.",
    "at": Words(f"{_TICK_OR_DAY}; or use ", Keyword("day", "D"), " or ", Keyword("tick", "N"), "."),
}


@contextmanager
def reading(keyword: str | None) -> Iterator[None]:
    """Blame a bad value on the argument that it came from."""
    try:
        yield
    except BadValue as bad:
        raise QuestionError(bad.message, bad.help, keyword) from None


def as_wall_time(keyword: str, value: object, zone: tzinfo = UTC, now: int | None = None) -> int:
    """A date, or text with no offset, is read in `zone`. A fraction of a second is dropped."""
    with reading(keyword):
        match value:
            case datetime() if value.tzinfo is None or value.utcoffset() is None:
                raise BadValue(
                    f"{quoted(value)} has no time zone, so it is no one moment.",
                    "Give the datetime one, as in tzinfo=UTC.",
                )
            case datetime():
                return to_seconds(value)
            case date() | str():
                return parse_time(str(value), zone, now)
        return read_tick(_integer(keyword, value, "an aware datetime, ISO 8601 text or an integer"))


def as_zone(value: object) -> tzinfo:
    if isinstance(value, tzinfo):
        return value
    with reading("tz"):
        return UTC if value is None else read_zone(value)


def as_tick(keyword: str, value: object) -> int:
    with reading(keyword):
        if not isinstance(value, str | date):
            return read_tick(_integer(keyword, value, "an absolute tick, as an integer"))
        if (t := parse_t(str(value))) is None:
            help = _HOW_TO_GIVE_A_TICK.get(keyword, f"{_TICK_OR_DAY}.")
            raise BadValue(
                f"{quoted(value)} is not a tick, and this world is on a game clock, where real "
                "dates mean nothing.",
                help,
            )
        return t


def as_duration(keyword: str, value: object, units: Units) -> int:
    """A duration, in seconds or ticks. Only on a game clock may text be a bare number."""
    with reading(keyword):
        if isinstance(value, str):
            ticks = None if units is WALL_UNITS else parse_t(value)
            return units.parse(value) if ticks is None else ticks
        if not isinstance(value, timedelta):
            return units.read(_integer(keyword, value, 'text such as "3d", or a timedelta'))
        if units is not WALL_UNITS:
            raise BadValue(
                "A timedelta is real time, and this world is on a game clock.",
                'Pass text such as "3d", or a number of ticks.',
            )
        if value.microseconds:
            raise BadValue(f"{value} has a fraction of a second.", "Use whole seconds.")
        return value // timedelta(seconds=1)


def _integer(keyword: str, value: object, wanted: str) -> int:
    if isinstance(value, bool):
        raise wrong_type(keyword, value, wanted)
    return as_integer(keyword, value, wanted)
