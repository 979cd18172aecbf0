"""Weekly hours as people write them: "Mon-Thu 19:00-22:00", "Mo-Fr 7-10pm; Sat all day"."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tide.config.durations import DAY, HOUR, MINUTE, WEEK
from tide.config.times import hour_of_day, time_of_day, time_of_week
from tide.source import BadValue
from tide.source.values import quoted


class WeeklyHours(NamedTuple):
    """Seconds on the player's own clock since Monday 00:00. `end` may pass the week's end."""

    start: int
    end: int

    def __str__(self) -> str:
        return f"{time_of_week(self.start)}-{time_of_day(self.end)}"


EXAMPLE = 'Write days and times, as in "Mon-Thu 19:00-22:00" or "Sat,Sun 10pm-1am".'

_LONGEST_ENTRY = 1000
_HALF_DAY = 12 * HOUR
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SETS = {
    "daily": "mon-sun",
    **dict.fromkeys(("weekday", "weekdays", "workdays"), "mon-fri"),
    **dict.fromkeys(("weekend", "weekends"), "sat-sun"),
}
_PLAINER = [
    (re.compile(written), plain)
    for written, plain in (
        (r"\b(every ?day|all week)\b", "daily"),
        (r"\ball day\b", "0:00-24:00"),
        (r"\b(12 ?)?(noon|midday)\b", "12pm"),
        (r"\b(12 ?)?midnight\b", "12am"),
        (r"\b(every|on|from|at) ", ""),
        (r" ?[-‐‑–—−~] ?| (to|until|till|through|thru) ", "-"),
    )
]
_CLOCK = r"([0-9]{1,2})(?:[:.h]?([0-5][0-9])(?::00)?)?h?(?: ?([ap])(?:\.? ?m\.?)?(?![a-z]))?"
_TIMES = re.compile(rf"(?<![0-9]){_CLOCK}-(?:(?P<last_day>[a-z]+)[.,]* ?)?{_CLOCK}(?![0-9])")
_BETWEEN = re.compile(r"[ ,;&/+:]+|\band\b")


def read_hours(value: object) -> list[WeeklyHours]:
    """An end at or before the start is on the next day: "Sat 22:00-01:00"."""
    if not isinstance(value, str) or len(value) > _LONGEST_ENTRY:
        raise _not_hours(value)
    return list(_read_entry(value))


@lru_cache(maxsize=1024)
def _read_entry(written: str) -> tuple[WeeklyHours, ...]:
    words = " ".join(unicodedata.normalize("NFKC", written).casefold().split())
    for pattern, plain in _PLAINER:
        words = pattern.sub(plain, words)
    times = list(_TIMES.finditer(words))
    edges = [0, *(edge for found in times for edge in found.span()), len(words)]
    around = [words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if not times or re.search("[0-9]", "".join(around)):
        raise _not_hours(written)
    days = [sorted(set(_read_days(text))) for text in around]
    if not days[0]:  # each comes after its times, as in "7pm-10pm Mon"
        days.reverse()
        times.reverse()
    if not days[0] or days[-1]:
        raise BadValue(f"{quoted(written)} needs both days and times for each stretch.", EXAMPLE)
    hours: list[WeeklyHours] = []
    in_force = days[0]
    for named, found in zip(days, times, strict=False):
        in_force = named or in_force
        if not in_force:
            raise BadValue(f"{quoted(written)} needs a day before its last times.", EXAMPLE)
        if found["last_day"]:
            hours += _across_days(in_force, found, written)
            in_force = []
        else:
            start, end = _within_a_day(found, written)
            hours += [WeeklyHours(day * DAY + start, day * DAY + end) for day in in_force]
    return tuple(sorted(hours))


def _across_days(days: list[int], found: re.Match[str], written: str) -> Iterator[WeeklyHours]:
    """The hours of a range such as "Fri 18:00-Sun 02:00". A long one is cut at each midnight."""
    help = 'Give each end one day and a 24-hour time, as in "Fri 22:00-Sat 02:00".'
    starts, ends = _read_times(found, written)
    # "Sat midnight" may be either end of Saturday.
    if len(days) > 1 or len(starts) > 1 or len(ends) > 1 or "12am" in found[0]:
        raise BadValue(f"{quoted(written)} could be read in more than one way.", help)
    start = days[0] * DAY + starts[0]
    end = (days[0] + (_read_day(found["last_day"]) - days[0]) % 7) * DAY + ends[0]
    if end <= start:
        raise BadValue(f"{quoted(written)} does not end after it starts.", help)
    midnights = range((days[0] + 1) * DAY, end, DAY) if end - start > _HALF_DAY else ()
    for begins, until in pairwise([start, *midnights, end]):
        yield WeeklyHours(begins % WEEK, begins % WEEK + until - begins)


def _within_a_day(found: re.Match[str], written: str) -> tuple[int, int]:
    starts, ends = _read_times(found, written)
    # Where one side leaves out its am or pm, as in "7-10pm", the shorter stretch is meant.
    stretches = [(s, e if e > s else e + DAY) for s in starts for e in ends if s != e]
    if not stretches:
        raise BadValue(
            f"{quoted(written)} starts and ends at the same time.",
            'For a whole day, write "00:00-24:00".',
        )
    return min(stretches, key=lambda stretch: stretch[1] - stretch[0])


def _read_times(found: re.Match[str], written: str) -> tuple[list[int], list[int]]:
    """The times of day that the start may mean, and those that the end may."""
    sides = [found.groups()[:3], found.groups()[-3:]]
    if not re.search("[0-9]h", found[0]) and not any(
        minutes or half or _is_24_hour(hour) for hour, minutes, half in sides
    ):
        raise BadValue(
            f"{quoted(written)} could be morning or evening.",
            'Add am or pm, as in "7pm-10pm", or write 24-hour times, as in "19:00-22:00".',
        )
    has_half = any(half for _, _, half in sides)
    starts, ends = (_readings(*side, beside_half=has_half) for side in sides)
    if not starts or not ends or starts[0] >= DAY or ends[0] > DAY:
        raise BadValue(
            f"{quoted(written)} has an hour that no day has.",
            'Hours run from 00:00 to 24:00. Past midnight, write "Sat 22:00-01:00".',
        )
    return starts, ends


def _readings(hour: str, minutes: str | None, half: str | None, *, beside_half: bool) -> list[int]:
    time = int(hour) * HOUR + int(minutes or 0) * MINUTE
    if half and int(hour) > 12:
        return [time] if half == "p" else []
    if half:
        return [hour_of_day(int(hour), half) * HOUR + time % HOUR]
    if beside_half and not _is_24_hour(hour):
        return [time % _HALF_DAY, time % _HALF_DAY + _HALF_DAY]
    return [time]


def _is_24_hour(hour: str) -> bool:
    return hour.startswith("0") or int(hour) > 12


def _read_days(words: str) -> Iterator[int]:
    for part in filter(None, _BETWEEN.split(re.sub("[.()]", "", words))):
        first, dash, last = _SETS.get(part, part).partition("-")
        start, end = _read_day(first or part), _read_day((last or part) if dash else first)
        yield from ((start + step) % 7 for step in range((end - start) % 7 + 1))


def _read_day(word: str) -> int:
    days = [n for n, day in enumerate(_DAYS) if f"{day}s".startswith(word.replace("weds", "wed"))]
    if len(days) == 1:
        return days[0]
    if days:
        choices = " or ".join(_DAYS[day].capitalize() for day in days)
        raise BadValue(f"{quoted(word)} could be {choices}.", "Write two letters or more.")
    raise BadValue(f"{quoted(word)} is not a day of the week.", EXAMPLE)


def _not_hours(value: object) -> BadValue:
    return BadValue(f"Found {quoted(value)} where weekly hours should be.", EXAMPLE)
