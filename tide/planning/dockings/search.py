"""Find the dockings that a forecast keeps, or prove that a tuning deals none of them."""

from collections.abc import Iterator
from itertools import islice, takewhile
from math import gcd, lcm
from typing import Literal, NamedTuple

from tide.common.stopping import Progress
from tide.config.durations import DAY, WEEK
from tide.config.players import Player
from tide.config.times import to_datetime
from tide.config.world import World
from tide.planning.dockings.hours import LoggedPlayer, Stretch, catchable_starts, catches, stretches
from tide.schedule import Docking, Schedule, Tuning
from tide.schedule.epochs import Period, periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.hashing import socket_slots
from tide.schedule.stays import slots_in

WhyNone = Literal["not-in-pool", "no-such-socket", "fixed-rotation", "short-window", "hours"]

# From 2088 on, every zone changes its clocks by a yearly rule; and any 41 years hold every
# way in which weekdays can fall on dates. So later weeks only repeat earlier ones.
_RULES_SETTLED = 3_723_753_600
_EVERY_KIND_OF_YEAR = 41 * 366 * DAY


class Filter(NamedTuple):
    """Which dockings a forecast keeps. An empty set lets every land, or socket, through."""

    lands: frozenset[str] = frozenset()
    sockets: frozenset[int] = frozenset()
    player: Player | LoggedPlayer | None = None
    min_visit: int = 0

    @property
    def is_open(self) -> bool:
        return not (self.lands or self.sockets or self.player)

    def keeps(self, docking: Docking) -> bool:
        stay = Stretch(docking.start, docking.end)
        return self.keeps_place(docking) and (
            self.player is None or catches(self.player, stay, self.min_visit)
        )

    def keeps_place(self, docking: Docking) -> bool:
        """Whether it keeps a docking by its land and socket, whoever plays."""
        return (not self.lands or docking.land in self.lands) and (
            not self.sockets or docking.socket in self.sockets
        )

    def ruled_out(self, schedule: Schedule, period: Period) -> WhyNone | None:
        """Why none of a period's dockings can be kept, if that is plain from its tuning."""
        tuning = period.tuning
        if self.lands and self.lands.isdisjoint(tuning.pool):
            return "not-in-pool"
        if min(self.sockets, default=0) >= tuning.sockets:
            return "no-such-socket"
        if self.player and self.min_visit > tuning.dock_window:
            return "short-window"
        if self.lands and self.sockets and not any(True for _ in self._turns(schedule, period)):
            return "fixed-rotation"
        return None

    def never_in_hours(self, schedule: Schedule, period: Period, since: int) -> bool:
        """Whether the period's dockings provably miss all of the player's hours from `since`.

        A turn comes round at the times t + k·lap. Against the week, those are all the times
        that equal t modulo gcd(lap, week), so each shape of evening needs one division.
        """
        horizon = max(since, _RULES_SETTLED) + _EVERY_KIND_OF_YEAR
        if self.player is None or not to_datetime(horizon + 4 * WEEK):
            return False
        tuning = period.tuning
        step = gcd(_lap(period) * tuning.slot, WEEK)
        turns = {(period.origin + i * tuning.slot) % step for i in self._turns(schedule, period)}
        evenings = stretches(self.player, since, horizon)
        starts = (catchable_starts(each, tuning.dock_window, self.min_visit) for each in evenings)
        shapes = {(each.start % step, len(each)) for each in starts}
        return not any((turn - first) % step < count for first, count in shapes for turn in turns)

    def _turns(self, schedule: Schedule, period: Period) -> Iterator[int]:
        """The indexes, in one lap, at which a wanted land could be at a wanted socket."""
        tuning = period.tuning
        slots = socket_slots(schedule.seed, tuning.sockets)
        is_fixed = self.lands and len(tuning.pool) <= 2
        deck = schedule.round(period.first_round, period.epoch).deck if is_fixed else ()
        for index in range(_lap(period)):
            if self.sockets and slots.index(index % tuning.sockets) not in self.sockets:
                continue
            if not deck or deck[period.place_of(index)[1]] in self.lands:
                yield index


def _lap(period: Period) -> int:
    """After this many dockings the sockets repeat, and so does a pool that only alternates."""
    return lcm(period.tuning.sockets, 2 if len(period.tuning.pool) == 2 else 1)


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

_SLOTS_AT_A_TIME = 64

# A docking that is kept; or for a miss, a time before which every start has been looked at.
SearchStep = Docking | int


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
    """A walk through a schedule, for the dockings that a filter keeps."""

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
        total, done = slots_in(self.world.periods, start, stop), 0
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

    def steps(self, period: Period, since: int, until: int) -> Iterator[SearchStep]:
        """A step for each of a period's dockings that start from `since` up to `until`."""
        wanted = self.filter
        if wanted.player is None:
            for docking in self.schedule.dockings(since, until):
                if docking.start >= since:
                    yield docking if wanted.keeps_place(docking) else docking.start
            return
        # Only the dockings near a player's evenings need be dealt.
        window, epoch = period.tuning.dock_window, self.world.epochs[period.epoch]
        while since < until:
            part_end = min(since + max(_HOURS_AT_A_TIME, window), until)
            for evening in stretches(wanted.player, since, part_end + window):
                starts = catchable_starts(evening, window, wanted.min_visit)
                first, past = max(since, starts.start), min(starts.stop, part_end)
                if starts and first < past:
                    since = past
                    if next(epoch.starting_in(first, past), None) is not None:
                        yield from self._near(first, past)
                yield since
            yield (since := part_end)

    def _near(self, first: int, past: int) -> Iterator[SearchStep]:
        """The steps through dockings that would be caught, unless they are cut short."""
        for docking in self.schedule.dockings(first, past):
            if docking.start >= first:
                is_kept = self.filter.keeps if docking.cut else self.filter.keeps_place
                yield docking if is_kept(docking) else docking.start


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
            patience = _patience(tuning)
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


class LookBack(NamedTuple):
    """How a search for the `last` dockings ended: at the `first` of those that it found.

    If it found too few, there are no more, unless it knows nothing before `looked_from`.
    """

    wanted: int
    found: int
    first: Docking | None
    looked_from: int | None = None


def look_back(walk: Walk, now: int, wanted: int, progress: Progress | None) -> LookBack:
    """Find where the latest `wanted` dockings to have started by now begin."""
    found, first = 0, None
    for period in reversed(periods_in(walk.world.periods, walk.world.origin, now + 1)):
        if walk.filter.ruled_out(walk.schedule, period):
            continue
        tuning, until, misses = period.tuning, min(period.end, now + 1), 0
        while until > period.start:
            since = max(until - _SLOTS_AT_A_TIME * tuning.slot, period.start)
            steps = walk.steps(period, since, until)
            kept = [step for step in steps if not isinstance(step, int)][found - wanted :]
            found, first, until = found + len(kept), kept[0] if kept else first, since
            misses = 0 if kept else misses + _SLOTS_AT_A_TIME
            if progress:
                progress(found, wanted)
            if found == wanted:
                return LookBack(wanted, found, first)
            if misses > _patience(tuning) and since > period.start:
                return LookBack(wanted, found, first, looked_from=since)
    return LookBack(wanted, found, first)


def _patience(tuning: Tuning) -> int:
    return _PATIENCE * len(tuning.pool) * tuning.sockets + _LEAST_PATIENCE
