"""Find where two worlds' timelines part, without walking all their history.

Two worlds can only begin to differ where one of them starts a period. So compare their
tunings period by period, and deal cards only in a stretch that is in doubt.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from tide.config.world import World
from tide.schedule import Docking, Schedule
from tide.schedule.epochs import NEVER, period_at
from tide.schedule.errors import LATEST_TIME


class Timeline(NamedTuple):
    world: World
    schedule: Schedule

    def dockings(self, start: int, stop: int) -> Iterator[Docking]:
        return self.schedule.dockings(max(start, self.world.origin), stop)


class Parting(NamedTuple):
    """A pair of dockings that differ. None is a docking that one side lacks."""

    old: Docking | None
    new: Docking | None

    @property
    def start(self) -> int:
        return min(docking.start for docking in self if docking)


class Doubt(NamedTuple):
    """A stretch in which two worlds may differ. Agreeing for `proof`, they agree to its end."""

    since: int
    until: int
    proof: int


def find_doubts(old: World, new: World, *, reseeded: bool) -> list[Doubt]:
    """Outside these, the two agree under any seed that they share.

    Under the same rules, one whole round that agrees makes every later one agree. One or two
    lands repeat within two cycles. Any other pair is dealt until it differs, which is soon.
    """
    doubts: list[Doubt] = []
    for since, until in _stretches(old, new):
        is_alike = not reseeded and _rules(old, since) == _rules(new, since)
        # One difference can linger in the deck, or in a land still docked, into later periods.
        if doubts or not is_alike:
            tunings = [period_at(world.periods, since).tuning for world in (old, new)]
            proof = NEVER
            if is_alike or all(len(tuning.pool) <= 2 for tuning in tunings):
                proof = max(2 * tuning.round_length + 3 * tuning.cycle for tuning in tunings)
            doubts.append(Doubt(since, until, proof))
    return doubts


def decks_agree_until(old: World, new: World) -> int:
    """Up to this time, worlds whose lands come and go together deal alike under every seed."""
    return _agree_until(old, new, _deck_rules)


def waits_agree_until(old: World, new: World) -> int:
    """Up to this time, the same lands dock at the same times, however long they stay."""
    return min(decks_agree_until(old, new), _agree_until(old, new, _docking_times))


def partings(
    old: Timeline, new: Timeline, doubts: list[Doubt], start: int, stop: int
) -> Iterator[Parting]:
    """Among the dockings that overlap [start, stop)."""
    for since, until in _to_deal(doubts, start, stop):
        # One tick early, to see the dockings that a new epoch cuts.
        span = (max(since - 1, start), until)
        for before, after in zip_longest(old.dockings(*span), new.dockings(*span)):
            if as_played(before) != as_played(after):
                yield Parting(before, after)


def first_difference(
    old: Timeline, new: Timeline, doubts: list[Doubt], start: int, stop: int
) -> int | None:
    """The first t in [start, stop) at which a socket differs in land, epoch or cycle."""
    for t, until in _to_deal(doubts, start, stop):
        while t < until:
            if _sockets(old, t) != _sockets(new, t):
                return t
            t = min(old.schedule.next_boundary(t), new.schedule.next_boundary(t))
    return None


def as_played(docking: Docking | None) -> Docking | None:
    """Rounds and positions are bookkeeping: no player or save sees them."""
    return docking and docking._replace(round=0, position=0, cut=False)


def _stretches(old: World, new: World) -> Iterator[tuple[int, int]]:
    starts = {period.start for world in (old, new) for period in world.periods}
    return pairwise([*sorted(t for t in starts if t <= LATEST_TIME), LATEST_TIME + 1])


def _agree_until(old: World, new: World, rules: Callable[[World, int], object]) -> int:
    return next((t for t, _ in _stretches(old, new) if rules(old, t) != rules(new, t)), NEVER)


def _to_deal(doubts: list[Doubt], start: int, stop: int) -> Iterator[tuple[int, int]]:
    for since, until, proof in doubts:
        since = max(since, start)
        if since < min(until, stop):
            yield since, min(until, stop, since + proof)


def _rules(world: World, t: int) -> object:
    """All that decides the dockings from t on, but for the seed and the deck so far."""
    if t < world.origin:
        return None
    period = period_at(world.periods, t)
    tuning = period.tuning
    place = period.place_of(world.epochs[period.epoch].index_at(t))
    timing = (period.epoch, period.origin, tuning.sockets, tuning.dock_window, tuning.gap)
    return timing, place, tuning.pool


def _deck_rules(world: World, t: int) -> object:
    """All that decides the order of the lands from t on, but for the seed and the deck so far."""
    if t < world.origin:
        return None
    period = period_at(world.periods, t)
    pool = period.tuning.pool
    if len(pool) == 1:
        return pool
    just_before = period_at(world.periods, t - 1).tuning.pool
    if len(pool) == 2 and t > period.origin and set(just_before) <= set(pool):
        return set(pool)  # they take turns, whatever their order
    place = period.place_of(world.epochs[period.epoch].index_at(t))
    return pool, place, max(period.tuning.overlap, 1)


def _docking_times(world: World, t: int) -> object:
    if t < world.origin:
        return None
    epoch = world.epochs[period_at(world.periods, t).epoch]
    return epoch.origin, epoch.sockets, epoch.slot, epoch.docked_at(epoch.origin)


def _sockets(side: Timeline, t: int) -> object:
    if t < side.world.origin:
        return None
    return [(state.land, state.epoch, state.cycle) for state in side.schedule.docked_lands(t)]
