"""When each tuning is in force. Nothing here depends on the seed.

    epoch 0                              epoch 1
    |-- period --|------- period -------|-- period --|-- period -->
    origin       new pool or window     new sockets or cycle

An epoch has one grid of slots and numbers its dockings from its own origin.
A period is a run of whole rounds under one tuning.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from tide.schedule.tuning import Change, Tuning

# Later than any time that a schedule can reach.
NEVER = 1 << 80


@dataclass(frozen=True, slots=True)
class Period:
    """A tuning, in force from `start` up to `end`."""

    tuning: Tuning
    epoch: int
    origin: int
    start: int
    first_round: int
    first_index: int
    end: int = NEVER
    # Places in the config's list of changes; several where they merged.
    changes: tuple[int, ...] = ()

    @property
    def opens_epoch(self) -> bool:
        return self.start == self.origin

    def place_of(self, index: int) -> tuple[int, int]:
        """F4: the round that deals a docking, and its position in that round."""
        rounds, position = divmod(index - self.first_index, len(self.tuning.pool))
        return self.first_round + rounds, position

    def index_of(self, round_number: int) -> int:
        """The index of a round's first docking."""
        return self.first_index + (round_number - self.first_round) * len(self.tuning.pool)

    def round_boundary_from(self, t: int) -> tuple[int, int]:
        """The first round to begin at or after t, and when it begins."""
        slot = self.tuning.slot
        first_docking = -((self.origin - t) // slot)
        round_number, position = self.place_of(first_docking)
        if position:
            round_number += 1
        return round_number, self.origin + self.index_of(round_number) * slot


@dataclass(frozen=True, slots=True)
class Epoch:
    """One grid of slots: docking `index` is due at origin + index · slot (F3)."""

    number: int
    origin: int
    end: int
    sockets: int
    slot: int
    periods: tuple[Period, ...]

    def index_at(self, t: int) -> int:
        """The latest docking, on any socket, that is due by t."""
        return (t - self.origin) // self.slot

    def period_of(self, index: int) -> Period:
        return self.periods[bisect_right(self.periods, index, 1, key=_FIRST_INDEX) - 1]

    def period_of_round(self, number: int) -> Period:
        return self.periods[bisect_right(self.periods, number, 1, key=_FIRST_ROUND) - 1]

    def due(self, index: int) -> int:
        return self.origin + index * self.slot

    def start_of(self, index: int) -> int:
        """A docking that was due before the epoch appears at its origin."""
        return self.due(max(index, 0))

    def end_of(self, index: int) -> int:
        """A docking that would outlast the epoch leaves with it."""
        return min(self.due(index) + self.period_of(index).tuning.dock_window, self.end)

    def happens(self, index: int) -> bool:
        """False for a card whose whole window lies outside the epoch."""
        return self.start_of(index) < self.end_of(index)

    def docked_at(self, t: int) -> list[int]:
        """The dockings under way at t, earliest first."""
        latest = self.index_at(t)
        return [i for i in range(latest - self.sockets + 1, latest + 1) if self.end_of(i) > t]

    def starting_in(self, start: int, stop: int) -> Iterator[int]:
        """The dockings that start in [start, stop)."""
        if start <= self.origin < stop:
            yield from self.docked_at(self.origin)
        first = max(self.index_at(start - 1), 0) + 1
        yield from range(first, self.index_at(min(stop, self.end) - 1) + 1)

    @property
    def rounds(self) -> range:
        """From the anchor round to the last round that begins in this epoch."""
        last_round, _ = self.periods[-1].place_of(self.index_at(self.end - 1))
        return range(self.periods[0].first_round, last_round + 1)


_FIRST_INDEX = attrgetter("first_index")
_FIRST_ROUND = attrgetter("first_round")


def plan_periods(origin: int, tuning: Tuning, changes: Sequence[Change]) -> tuple[Period, ...]:
    """Work out when each change takes effect, merging those that overtake one another."""
    periods = [_fresh_world(tuning, 0, origin)]
    first_pending, waits = 0, False
    for place, change in enumerate(changes):
        waits |= change.waits
        following = _after(periods[-1], change, waits)
        if place + 1 < len(changes) and changes[place + 1].at <= following.start:
            continue
        periods[-1] = replace(periods[-1], end=following.start)
        periods.append(replace(following, changes=tuple(range(first_pending, place + 1))))
        first_pending, waits = place + 1, False
    return tuple(periods)


def group_epochs(periods: Sequence[Period]) -> tuple[Epoch, ...]:
    runs = (tuple(run) for _, run in groupby(periods, key=attrgetter("epoch")))
    return tuple(
        Epoch(number, run[0].origin, run[-1].end, run[0].tuning.sockets, run[0].tuning.slot, run)
        for number, run in enumerate(runs)
    )


def period_at(periods: Sequence[Period], t: int) -> Period:
    """The period in force at t; the first one, before the origin."""
    return periods[bisect_right(periods, t, 1, key=attrgetter("start")) - 1]


def periods_in(periods: Sequence[Period], start: int, stop: int) -> list[Period]:
    """Those that a span touches: at least the one in force as it begins."""
    return [p for p in periods if p.end > start and p.start < max(stop, start + 1)]


def fresh_epoch(tuning: Tuning) -> Epoch:
    """A world that has only ever had this tuning, from t = 0."""
    return group_epochs(plan_periods(0, tuning, ()))[0]


def restarts(before: Tuning, after: Tuning) -> bool:
    """Whether a change from one tuning to the other moves the slots, and so opens an epoch."""
    return (before.sockets, before.cycle) != (after.sockets, after.cycle)


def _fresh_world(tuning: Tuning, epoch: int, origin: int) -> Period:
    anchor_round = -tuning.sockets // len(tuning.pool)
    return Period(tuning, epoch, origin, origin, anchor_round, anchor_round * len(tuning.pool))


def _after(current: Period, change: Change, waits: bool) -> Period:
    if change.tuning.sockets != current.tuning.sockets and not waits:
        return _fresh_world(change.tuning, current.epoch + 1, change.at)
    round_number, start = current.round_boundary_from(change.at)
    if restarts(current.tuning, change.tuning):
        return _fresh_world(change.tuning, current.epoch + 1, start)
    first_index = current.index_of(round_number)
    return Period(change.tuning, current.epoch, current.origin, start, round_number, first_index)
