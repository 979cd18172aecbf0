"""Find where two worlds' timelines part, without walking all their history.

Two worlds can only begin to differ where one of them starts a period. So compare their
tunings period by period, and deal cards only from the start of a stretch that is in doubt.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import NamedTuple

from tide.config.world import World
from tide.schedule import Docking, Schedule
from tide.schedule.epochs import period_at
from tide.schedule.errors import LATEST_TIME

# Tunings that deal alike for this many rounds deal alike for good. For three lands, the
# likeliest coincidence, two different shuffles agree that long once in 4^64.
_ROUNDS_COMPARED = 64


class Timeline(NamedTuple):
    world: World
    schedule: Schedule

    def dockings(self, start: int, stop: int) -> Iterator[Docking]:
        return self.schedule.dockings(max(start, self.world.origin), stop)


class Parting(NamedTuple):
    """The first pair of dockings that differ. None is a docking that one side lacks."""

    old: Docking | None
    new: Docking | None

    @property
    def start(self) -> int:
        return min(docking.start for docking in self if docking)


def as_of(world: World, now: int) -> World:
    """Without the changes that are dated later."""
    return replace(world, changes=tuple(change for change in world.changes if change.at <= now))


def first_parting(old: Timeline, new: Timeline, start: int, stop: int) -> Parting | None:
    """Among the dockings that overlap [start, stop)."""
    for since, until in _in_doubt(old, new, start, stop):
        # One tick early, to see the dockings that a new epoch cuts.
        span = (max(since - 1, start), until)
        for before, after in zip_longest(old.dockings(*span), new.dockings(*span)):
            if _as_played(before) != _as_played(after):
                return Parting(before, after)
    return None


def first_difference(old: Timeline, new: Timeline, start: int) -> int | None:
    """The first t from `start` on at which a socket differs in land, epoch or cycle."""
    for t, until in _in_doubt(old, new, start, LATEST_TIME + 1):
        while t < until:
            if _sockets(old, t) != _sockets(new, t):
                return t
            t = min(old.schedule.next_boundary(t), new.schedule.next_boundary(t))
    return None


def _in_doubt(old: Timeline, new: Timeline, start: int, stop: int) -> Iterator[tuple[int, int]]:
    starts = sorted({period.start for side in (old, new) for period in side.world.periods})
    parted = old.schedule.seed != new.schedule.seed
    for since, until in pairwise([*starts, stop]):
        # One difference can linger in the deck, or in a land still docked, into later periods.
        parted = parted or _rules(old.world, since) != _rules(new.world, since)
        since, until = max(since, start), min(until, stop)
        if parted and since < until:
            tunings = [period_at(side.world.periods, since).tuning for side in (old, new)]
            reach = max(_ROUNDS_COMPARED * t.round_length + t.cycle for t in tunings)
            yield since, min(until, since + reach)


def _rules(world: World, t: int) -> object:
    """All that decides the dockings from t on, but for the seed and the deck so far."""
    if t < world.origin:
        return None
    period = period_at(world.periods, t)
    tuning = period.tuning
    place = period.place_of(world.epochs[period.epoch].index_at(t))
    return (
        period.epoch,
        period.origin,
        place,
        tuning.pool,
        tuning.sockets,
        tuning.dock_window,
        tuning.gap,
    )


def _as_played(docking: Docking | None) -> object:
    """Rounds and positions are bookkeeping: no player or save sees them."""
    return docking and docking._replace(round=0, position=0, cut=False)


def _sockets(side: Timeline, t: int) -> object:
    if t < side.world.origin:
        return None
    return [(state.land, state.epoch, state.cycle) for state in side.schedule.docked_lands(t)]
