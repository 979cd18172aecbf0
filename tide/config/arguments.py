"""Times, durations and numbers as a caller passes them: as text, or as Python's own types."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta, tzinfo
from numbers import Integral
from typing import Any, SupportsIndex

from tide.config.durations import WALL_UNITS, Units
from tide.config.times import parse_t, parse_time, read_tick, to_seconds
from tide.config.zones import read_zone
from tide.schedule.errors import QuestionError, WrongTypeError
from tide.source import BadValue
from tide.source.values import quoted

# Text such as "1d 20h", an integer in the clock's unit, or on a wall clock a timedelta.
Duration = str | SupportsIndex | timedelta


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
            help = "Write @N for an absolute tick; `tide calendar --day D` finds a day's."
            if keyword == "at":
                help = (
                    "Use `tick=N` for ticks since landing, `day=D` for a run day, or @N for an "
                    "absolute tick."
                )
            raise BadValue(
                f"{quoted(value)} is not a tick, and this world is on a game clock, where real "
                "dates mean nothing.",
                help,
            )
        return t


def as_duration(keyword: str, value: object, units: Units) -> int:
    """Only on a game clock may text be a bare number."""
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


def as_count(keyword: str, value: object, least: int | None = None, most: int | None = None) -> int:
    number = _integer(keyword, value, "an integer")
    if least is not None and number < least:
        raise QuestionError(f"{number:,} is too few.", f"Give {least:,} or more.", keyword)
    if most is not None and number > most:
        raise QuestionError(f"{number:,} is past the limit.", f"Give at most {most:,}.", keyword)
    return number


def as_jobs(value: object) -> int | None:
    return None if value is None else as_count("jobs", value, least=1)


def as_switch(keyword: str, value: object) -> bool:
    """Text such as "no" would count as true."""
    if isinstance(value, Iterable) or value not in (True, False, None):
        raise wrong_type(keyword, value, "True or False")
    return bool(value)


def one_or_many(value: Any) -> list[Any]:
    """For an option that may be repeated: nothing, one value, or a collection of them."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def at_most_one(**given: object) -> None:
    names = [f"`{name}=`" for name, value in given.items() if value is not None]
    if len(names) > 1:
        raise QuestionError(f"{' and '.join(names)} cannot be used together.", "Give one of them.")


def wrong_type(keyword: str | None, value: object, wanted: str) -> WrongTypeError:
    found = "None" if value is None else f"a value of type {type(value).__name__}"
    return WrongTypeError(f"Found {found}.", f"Pass {wanted}.", keyword)


def _integer(keyword: str, value: object, wanted: str) -> int:
    # numpy counts its timedelta64 as an integer, though its unit could be any.
    if isinstance(value, bool) or not (isinstance(value, Integral) and hasattr(value, "__index__")):
        raise wrong_type(keyword, value, wanted)
    return int(value)
