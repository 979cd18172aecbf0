"""Walk the schedule for the dockings that a filter keeps."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from tide.common.stopping import Progress
from tide.config.durations import WEEK
from tide.config.world import World
from tide.planning.dockings.filters import Filter, WhyNone
from tide.planning.players.hours import Availability, stretches
from tide.schedule import Docking, Schedule
from tide.schedule.epochs import Period, periods_in
from tide.schedule.errors import LATEST_TIME

# A search keeps this many of its first dockings, so that a short one is made only once.
REMEMBERED = 500
# Players' hours need real dates, which end with the year 9999.
LAST_PLAYABLE = 253_399_000_000

# A land meets a given socket about once in D·N dockings. After this many times that, and
# `_LEAST_PATIENCE` more, with no match and no proof that there is none, a search gives up.
_PATIENCE = 50
_LEAST_PATIENCE = 100_000
_MISSES_BEFORE_PROOF = 2000
_STEPS_PER_PROGRESS = 1024
_HOURS_AT_A_TIME = 26 * WEEK

# A docking that is kept; or for a miss, a time before which every start has been looked at.
Step = Docking | int


class SearchEnd(NamedTuple):
    """How a search for the `next` dockings ended. `stop` is when all it found have left.

    If it found fewer than were wanted, then either `why_none` names the proof that there are
    no more, or it `gave_up` and knows nothing from `looked_until` on.
    """

    wanted: int
    found: int
    stop: int
    last: Docking | None
    why_none: WhyNone | None = None
    looked_until: int | None = None

    @property
    def gave_up(self) -> bool:
        return self.looked_until is not None


class Walk(NamedTuple):
    world: World
    schedule: Schedule
    filter: Filter

    def overlapping(
        self, start: int, stop: int, progress: Progress | None = None
    ) -> Iterator[Docking]:
        if stop <= start:
            return
        in_already = takewhile(lambda d: d.start < start, self.schedule.dockings(start, start + 1))
        yield from filter(self.filter.keeps, in_already)
        periods = periods_in(self.world.periods, start, stop)
        total, done = slots_in(self.world, start, stop), 0
        for period in periods:
            since, until = max(start, period.start), min(stop, period.end)
            if not self.filter.ruled_out(self.schedule, period):
                for number, step in enumerate(self.steps(period, since, until), 1):
                    if progress and not number % _STEPS_PER_PROGRESS:
                        reached = step if isinstance(step, int) else step.start
                        progress(done + (reached - since) // period.tuning.slot, total)
                    if not isinstance(step, int):
                        yield step
            done += (until - since) // period.tuning.slot
        if progress:
            progress(total, total)

    def steps(self, period: Period, since: int, until: int) -> Iterator[Step]:
        """Through a period's dockings that start from `since` up to `until`."""
        wanted = self.filter
        if wanted.player is None:
            for docking in self.schedule.dockings(since, until):
                if docking.start >= since:
                    yield docking if wanted.keeps_place(docking) else docking.start
            return
        # Only the dockings near a player's evenings need be dealt.
        window, visit = period.tuning.dock_window, max(wanted.min_visit, 1)
        epoch = self.world.epochs[period.epoch]
        while since < until:
            part_end = min(since + max(_HOURS_AT_A_TIME, window), until)
            evenings = stretches(wanted.player, since, part_end + window)
            hours = Availability(evenings, visit)
            for start, end in evenings:
                first, past = max(since, start + visit - window), min(end - visit + 1, part_end)
                if end - start >= visit and first < past:
                    since = past
                    if next(epoch.starting_in(first, past), None) is not None:
                        yield from self._caught(hours, first, past)
                yield since
            yield (since := part_end)

    def _caught(self, hours: Availability, first: int, past: int) -> Iterator[Step]:
        for docking in self.schedule.dockings(first, past):
            if docking.start >= first:
                is_caught = hours.catches(docking.start, docking.end)
                yield docking if is_caught and self.filter.keeps_place(docking) else docking.start


class Upcoming:
    """The first `wanted` dockings to start from `start` on. Nothing is dealt until it is read."""

    def __init__(self, walk: Walk, start: int, wanted: int) -> None:
        self._walk = walk
        self._start = start
        self._wanted = wanted
        self._first: list[Docking] = []
        self.ended: SearchEnd | None = None

    def end(self, progress: Progress | None) -> SearchEnd:
        while self.ended is None:
            for _ in self.dockings(progress):
                pass
        return self.ended

    def dockings(self, progress: Progress | None) -> Iterator[Docking]:
        if self.ended is None:
            return self._search(progress)
        if self.ended.found <= REMEMBERED:
            return iter(self._first)
        return islice(self._search(progress), self.ended.found)

    def _search(self, progress: Progress | None) -> Iterator[Docking]:
        walk, wanted = self._walk, self._wanted
        found, stop, last, why_none, looked_until = 0, self._start, None, None, None
        for period in periods_in(walk.world.periods, self._start, LATEST_TIME + 1):
            if why_none := walk.filter.ruled_out(walk.schedule, period):
                continue
            tuning, since = period.tuning, max(self._start, period.start)
            horizon = LAST_PLAYABLE - tuning.dock_window if walk.filter.player else LATEST_TIME + 1
            patience = _PATIENCE * len(tuning.pool) * tuning.sockets + _LEAST_PATIENCE
            misses, has_tried_proof = 0, False
            for number, step in enumerate(walk.steps(period, since, min(period.end, horizon)), 1):
                if progress and not number % _STEPS_PER_PROGRESS:
                    progress(found, wanted)
                if not isinstance(step, int):
                    if found == len(self._first) < REMEMBERED:
                        self._first.append(step)
                    found, stop, last, misses = found + 1, max(stop, step.end), step, 0
                    if found == wanted:
                        self._finish(SearchEnd(wanted, found, stop, last), progress)
                        yield step
                        return
                    yield step
                    continue
                misses += 1
                if misses == _MISSES_BEFORE_PROOF and not has_tried_proof:
                    has_tried_proof = True
                    if walk.filter.never_in_hours(walk.schedule, period, step):
                        why_none = "hours"
                        break
                if misses > patience:
                    looked_until = step
                    break
            else:
                looked_until = max(horizon, since) if horizon < period.end else None
            if looked_until is not None:
                break
        if why_none is None and looked_until is None:
            looked_until = LATEST_TIME + 1
        self._finish(SearchEnd(wanted, found, stop, last, why_none, looked_until), progress)

    def _finish(self, end: SearchEnd, progress: Progress | None) -> None:
        self.ended = end
        if progress:
            progress(end.found, end.wanted)


def slots_in(world: World, start: int, stop: int) -> int:
    """About how many dockings start in a span, without dealing any."""
    periods = periods_in(world.periods, start, stop)
    return sum((min(stop, p.end) - max(start, p.start)) // p.tuning.slot for p in periods)
