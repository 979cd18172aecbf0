"""Find where two worlds' dockings part, and whether that is breaking, without walking their
history.

Two worlds can only begin to differ where one of them starts a period. So compare their tunings
period by period, and deal cards only in a stretch that is not settled by that.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from tide.config.world import World
from tide.schedule import Docking, Schedule, Tuning
from tide.schedule.epochs import NEVER, period_at, restarts
from tide.schedule.errors import LATEST_TIME
from tide.schedule.stays import epoch_at, latest_stay, stay_of


class SeededWorld(NamedTuple):
    world: World
    schedule: Schedule

    def dockings(self, start: int, stop: int) -> Iterator[Docking]:
        return self.schedule.dockings(max(start, self.world.origin), stop)


class Mismatch(NamedTuple):
    """A pair of dockings that differ. None is a docking that one side lacks."""

    old: Docking | None
    new: Docking | None

    @property
    def start(self) -> int:
        return min(docking.start for docking in self if docking)


class Unsettled(NamedTuple):
    """A stretch in which two worlds may differ. Agreeing for `proof`, they agree to its end."""

    since: int
    until: int
    proof: int


def unsettled_stretches(old: World, new: World, *, reseeded: bool) -> list[Unsettled]:
    """The stretches outside which two worlds agree under any seed that they share.

    Under the same rules, one whole round that agrees makes every later one agree. One or two lands
    repeat within two cycles. Any other pair is dealt until it differs, which is soon.
    """
    unsettled: list[Unsettled] = []
    for since, until in _stretches(old, new):
        is_alike = not reseeded and _rules(old, since) == _rules(new, since)
        # One difference can linger in the deck, or in a land still docked, into later periods.
        if unsettled or not is_alike:
            tunings = [period_at(world.periods, since).tuning for world in (old, new)]
            proof = NEVER
            if is_alike or all(len(tuning.pool) <= 2 for tuning in tunings):
                proof = max(2 * tuning.round_length + 3 * tuning.cycle for tuning in tunings)
            unsettled.append(Unsettled(since, until, proof))
    return unsettled


def decks_agree_until(old: World, new: World) -> int:
    """The time up to which worlds whose lands come and go together deal alike under every seed."""
    return _agree_until(old, new, _deck_rules)


def waits_agree_until(old: World, new: World) -> int:
    """The time up to which the same lands dock at the same times, however long they stay."""
    return min(decks_agree_until(old, new), _agree_until(old, new, _docking_times))


def mismatches(
    old: SeededWorld, new: SeededWorld, unsettled: list[Unsettled], start: int, stop: int
) -> Iterator[Mismatch]:
    """The pairs that differ, among the dockings that overlap [start, stop)."""
    for since, until in _to_deal(unsettled, start, stop):
        # One tick early, to see the dockings that a new epoch cuts.
        span = (max(since - 1, start), until)
        for before, after in zip_longest(old.dockings(*span), new.dockings(*span)):
            if as_played(before) != as_played(after):
                yield Mismatch(before, after)


def first_difference(
    old: SeededWorld, new: SeededWorld, unsettled: list[Unsettled], start: int, stop: int
) -> int | None:
    """The first t in [start, stop) at which a socket differs in land, epoch or cycle."""
    for t, until in _to_deal(unsettled, start, stop):
        while t < until:
            if _sockets(old, t) != _sockets(new, t):
                return t
            t = min(old.schedule.next_boundary(t), new.schedule.next_boundary(t))
    return None


def as_played(docking: Docking | None) -> Docking | None:
    """A docking less its round and position, which no player or save sees."""
    return docking and docking._replace(round=0, position=0, cut=False)


def _stretches(old: World, new: World) -> Iterator[tuple[int, int]]:
    starts = {period.start for world in (old, new) for period in world.periods}
    return pairwise([*sorted(t for t in starts if t <= LATEST_TIME), LATEST_TIME + 1])


def _agree_until(old: World, new: World, rules: Callable[[World, int], object]) -> int:
    return next((t for t, _ in _stretches(old, new) if rules(old, t) != rules(new, t)), NEVER)


def _to_deal(unsettled: list[Unsettled], start: int, stop: int) -> Iterator[tuple[int, int]]:
    for since, until, proof in unsettled:
        since = max(since, start)
        if since < min(until, stop):
            yield since, min(until, stop, since + proof)


def _rules(world: World, t: int) -> object:
    """All that decides the dockings from t on, but for the seed and the deck so far."""
    if t < world.origin:
        return None
    period = period_at(world.periods, t)
    tuning = period.tuning
    place = latest_stay(world.epochs, t).place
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
    place = latest_stay(world.epochs, t).place
    return pool, place, max(period.tuning.overlap, 1)


def _docking_times(world: World, t: int) -> object:
    if t < world.origin:
        return None
    epoch = epoch_at(world.epochs, t)
    return epoch.origin, epoch.sockets, epoch.slot, epoch.docked_at(epoch.origin)


def _sockets(side: SeededWorld, t: int) -> object:
    if t < side.world.origin:
        return None
    return [(state.land, state.epoch, state.cycle) for state in side.schedule.docked_lands(t)]


def settled_until(old: World, new: World, now: int) -> int:
    """The end of the round under way, unless either world changes its sockets before then."""
    _, round_ends = period_at(old.periods, now).round_boundary_from(now + 1)
    new_sockets = (
        after.start
        for world in (old, new)
        for before, after in pairwise(world.periods)
        if after.start > now and after.tuning.sockets != before.tuning.sockets
    )
    return min(round_ends, LATEST_TIME, *new_sockets)


def first_altered(
    old: SeededWorld, new: SeededWorld, unsettled: list[Unsettled], now: int
) -> Mismatch | None:
    """The first docking that an edit rewrites: one that has begun, or is in the round under way.

    Both worlds are judged as they really run. A change dated later than now may still end the round
    early, or cut its last lands short, and neither of those is breaking.
    """
    settled = settled_until(old.world, new.world, now)
    origin = min(old.world.origin, new.world.origin)
    # One tick more, since an epoch that begins as the round ends cuts its last dockings.
    for mismatch in mismatches(old, new, unsettled, origin, settled + 1):
        if mismatch.start < settled and not _is_scheduled_cut(mismatch, old, new, now):
            return mismatch
    return None


def asked_for(world: World, now: int) -> Tuning:
    """The tuning of the last change that is dated by now, in effect yet or not."""
    dated = [change.tuning for change in world.changes if change.at <= now]
    return dated[-1] if dated else world.periods[0].tuning


def _is_scheduled_cut(mismatch: Mismatch, old: SeededWorld, new: SeededWorld, now: int) -> bool:
    """Whether the two differ only in a cut that a change dated later than now makes or undoes."""
    if mismatch.old is None or mismatch.new is None:
        return False
    (short, cutting), (long, sparing) = sorted(
        [(mismatch.old, old), (mismatch.new, new)], key=lambda side: side[0].end
    )
    tuning = cutting.schedule.tuning_of(short)
    if (
        as_played(short) != as_played(long._replace(end=short.end))
        or tuning.dock_window != sparing.schedule.tuning_of(long).dock_window
        or short.end <= now
        or not stay_of(cutting.world.epochs, short).time_lost
    ):
        return False
    has_new_sockets = cutting.world.epochs[short.epoch + 1].sockets != tuning.sockets
    if has_new_sockets and asked_for(cutting.world, now).sockets == tuning.sockets:
        return True
    was_due, was_due_in_both = (
        restarts(tuning, asked_for(side.world, now)) for side in (cutting, sparing)
    )
    return not was_due or was_due_in_both


SeedPair = tuple[int, int]

_ROWS_BEFORE = 1
_ROWS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Comparison:
    """How two worlds' dockings differ, under the (old, new) pair of `seeds` that shows it best.

    `holds_for_any_seed` is whether seeds that were not tried must give the same verdict.
    """

    seeds: SeedPair
    is_live: bool
    breaking: bool
    first_difference: int | None
    holds_for_any_seed: bool = True
    first_altered: Mismatch | None = None
    first_parting: Mismatch | None = None
    old_timeline: list[Docking] = field(default_factory=list)
    new_timeline: list[Docking] = field(default_factory=list)

    @property
    def alike_until(self) -> int | None:
        """The time before which every docking is the same under `seeds`, if that is known."""
        if self.breaking:
            return None
        if self.first_parting:
            return self.first_parting.start
        return NEVER if self.first_difference is None else None


def compare(
    old: World, new: World, now: int, pairs: Sequence[SeedPair], advance: Callable[[], None]
) -> Comparison:
    """The comparison under some pairs of seeds. `advance` is called once for each pair."""
    is_live = old.tuning is not None and now >= old.origin
    if old.tuning is None or new.tuning is None or old.clock != new.clock:
        origins = [world.origin for world in (old, new) if world.tuning]
        begins = max(now, min(origins)) if origins else None
        return Comparison(pairs[0], is_live, breaking=is_live, first_difference=begins)

    unsettled = {
        is_reseeded: unsettled_stretches(old, new, reseeded=is_reseeded)
        for is_reseeded in {before != after for before, after in pairs}
    }

    def sides(pair: SeedPair) -> tuple[SeededWorld, SeededWorld, list[Unsettled]]:
        before, after = (
            SeededWorld(old, old.schedule(pair[0])),
            SeededWorld(new, new.schedule(pair[1])),
        )
        return before, after, unsettled[pair[0] != pair[1]]

    soonest, seeds = None, pairs[0]
    for pair in pairs:
        stop = LATEST_TIME + 1 if soonest is None else soonest
        if (t := first_difference(*sides(pair), now, stop)) is not None:
            soonest, seeds = t, pair
        advance()

    altered = None
    for pair in dict.fromkeys((seeds, *pairs)) if is_live else ():
        if altered := first_altered(*sides(pair), now):
            seeds = pair
            break

    before, after, stretches = sides(seeds)
    mismatch = next(mismatches(before, after, stretches, now, LATEST_TIME + 1), None)
    shown = _around(before, after, mismatch) if mismatch else ([], [])
    agreed = old.origin if True in unsettled else decks_agree_until(old, new)
    is_past_proved = not is_live or agreed >= settled_until(old, new, now)
    is_future_proved = mismatch is not None or agreed == NEVER
    return Comparison(
        seeds,
        is_live,
        breaking=altered is not None,
        first_difference=soonest,
        holds_for_any_seed=altered is not None or (is_past_proved and is_future_proved),
        first_altered=altered,
        first_parting=mismatch,
        old_timeline=shown[0],
        new_timeline=shown[1],
    )


def _around(
    old: SeededWorld, new: SeededWorld, mismatch: Mismatch
) -> tuple[list[Docking], list[Docking]]:
    """A few dockings on each side, from just before the two part."""

    def near(side: SeededWorld, t: int) -> list[Docking]:
        since = t - _ROWS_BEFORE * period_at(side.world.periods, t - 1).tuning.slot
        starting = (d for d in side.dockings(since, LATEST_TIME + 1) if d.start >= since)
        return list(islice(starting, _ROWS_SHOWN))

    before, after = near(old, mismatch.start), near(new, mismatch.start)
    # Stop both where the shorter stops, or its next docking would seem to be missing.
    ends = (side[-1].start for side in (before, after) if side)
    last = max(min(ends, default=mismatch.start), mismatch.start)
    return [d for d in before if d.start <= last], [d for d in after if d.start <= last]
