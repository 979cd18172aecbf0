"""A player's weekly hours as real stretches of time, and the rule for catching a docking."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import islice, takewhile
from operator import attrgetter
from typing import NamedTuple

from tide.config.durations import DAY, WEEK
from tide.config.players import Player
from tide.config.times import to_datetime, to_seconds
from tide.schedule import QuestionError

USUAL_VISIT = "30m"


class Stretch(NamedTuple):
    start: int
    end: int


def least_overlap(min_visit: int) -> int:
    """How long one stretch of play must overlap a stay to catch it. To touch it is not enough."""
    return max(min_visit, 1)


class LoggedPlayer(NamedTuple):
    """One player of a log, with their stretches of play in order."""

    name: str
    play: Sequence[Stretch]

    @property
    def span(self) -> Stretch:
        """From the first login to the last logout."""
        return Stretch(self.play[0].start, self.play[-1].end)


def catchable_starts(play: Stretch, window: int, min_visit: int) -> range:
    """The times at which a stay of this length may start, and be caught by one stretch of play."""
    least = least_overlap(min_visit)
    if min(play.end - play.start, window) < least:
        return range(0)
    return range(play.start + least - window, play.end - least + 1)


def catches(player: Player | LoggedPlayer, stay: Stretch, min_visit: int) -> bool:
    """Whether a player's hours catch one stay. `players.play` holds many against many."""
    length, evenings = stay.end - stay.start, stretches(player, *stay)
    return any(stay.start in catchable_starts(each, length, min_visit) for each in evenings)


class PastLimitError(QuestionError):
    """Players' hours were asked for over more time, or more dockings, than can be matched."""


def stretches(player: Player | LoggedPlayer, start: int, stop: int) -> list[Stretch]:
    """The stretches that overlap a span, with hours that touch joined into one."""
    if isinstance(player, LoggedPlayer):
        first = bisect_right(player.play, start, key=attrgetter("end"))
        return list(takewhile(lambda each: each.start < stop, islice(player.play, first, None)))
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
        raise PastLimitError(
            "Players' hours need dates in the years 1 to 9999.", "Ask about those."
        )
    monday = datetime(first.year, first.month, first.day, tzinfo=zone)
    monday -= timedelta(days=monday.weekday())
    weeks = []
    while (t := to_seconds(monday)) < stop + DAY:
        offsets = {(monday + timedelta(days)).utcoffset() for days in range(9)}
        weeks.append((monday, t, len(offsets) == 1))
        monday += timedelta(weeks=1)
    return weeks
