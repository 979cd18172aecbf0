"""A player's weekly hours as real stretches of time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from tide.config.durations import DAY, WEEK
from tide.config.times import to_datetime, to_seconds
from tide.config.world import Player
from tide.schedule import ScheduleError
from tide.schedule.epochs import NEVER


class Stretch(NamedTuple):
    start: int
    end: int


class Availability:
    """Stretches of play, in order, made ready to test many stays against."""

    def __init__(self, stretches: Iterable[Stretch], min_visit: int) -> None:
        self._least = max(min_visit, 1)
        usable = [s for s in stretches if s.end - s.start >= self._least]
        self._starts = [*(stretch.start for stretch in usable), NEVER]
        self._ends = [stretch.end for stretch in usable]

    def catches(self, start: int, end: int) -> bool:
        """Whether a single stretch overlaps a stay by the minimum visit."""
        earliest_end = start + self._least
        first_start = self._starts[bisect_left(self._ends, earliest_end)]
        return earliest_end <= end and first_start + self._least <= end

    def count_caught(self, stays: Iterable[tuple[int, int]]) -> int:
        return sum(starmap(self.catches, stays))


def stretches(player: Player, start: int, stop: int) -> list[Stretch]:
    """The stretches that overlap a span, with hours that touch joined into one."""
    joined: list[Stretch] = []
    for begins, ends in sorted(_weekly(player, start, stop)):
        if joined and begins <= joined[-1].end:
            joined[-1] = Stretch(joined[-1].start, max(joined[-1].end, ends))
        else:
            joined.append(Stretch(begins, ends))
    return [stretch for stretch in joined if stretch.end > start and stretch.start < stop]


def together(everyone: Iterable[list[Stretch]]) -> list[Stretch]:
    """The stretches in which all of them are playing."""
    others = iter(everyone)
    shared = next(others, [])
    while shared and (other := next(others, None)) is not None:
        shared = _both(shared, other)
    return shared


def _both(one: list[Stretch], other: list[Stretch]) -> list[Stretch]:
    shared = []
    mine, theirs = 0, 0
    while mine < len(one) and theirs < len(other):
        start, end = (
            max(one[mine].start, other[theirs].start),
            min(one[mine].end, other[theirs].end),
        )
        if start < end:
            shared.append(Stretch(start, end))
        if one[mine].end == end:
            mine += 1
        else:
            theirs += 1
    return shared


def _weekly(player: Player, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for monday, t, is_steady in _weeks(player.zone, start, stop):
        if is_steady:
            yield from [(t + begins, t + ends) for begins, ends in player.hours]
            continue
        for hours in player.hours:
            # Adding to a zoned datetime moves its wall clock. An hour that comes twice is
            # read as its first coming, and one that is skipped as the hour after.
            begins, ends = (to_seconds(monday + timedelta(seconds=offset)) for offset in hours)
            yield begins, ends if ends > begins else begins + hours.end - hours.start


@lru_cache(maxsize=256)
def _weeks(zone: tzinfo, start: int, stop: int) -> list[tuple[datetime, int, bool]]:
    """Each Monday, its time, and whether the clocks then stay as they are for eight days."""
    first = to_datetime(start - 2 * DAY, zone)
    if first is None or not to_datetime(start - 2 * WEEK) or not to_datetime(stop + 3 * WEEK):
        raise ScheduleError("Players' hours need dates in the years 1 to 9999. Ask about those.")
    monday = datetime(first.year, first.month, first.day, tzinfo=zone)
    monday -= timedelta(days=monday.weekday())
    weeks = []
    while (t := to_seconds(monday)) < stop + DAY:
        offsets = {(monday + timedelta(days)).utcoffset() for days in range(9)}
        weeks.append((monday, t, len(offsets) == 1))
        monday += timedelta(weeks=1)
    return weeks
