"""Compare the dockings of two configs of one live world."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from tide.config.world import World
from tide.planning.changes.breaking import first_altered, settled_until
from tide.planning.changes.timelines import (
    Doubt,
    Parting,
    Timeline,
    decks_agree_until,
    find_doubts,
    first_difference,
    partings,
)
from tide.planning.waits.crossings import affordable_seeds
from tide.planning.waits.dealing import SAMPLE_SEEDS, rounds_looked_back
from tide.schedule import Docking
from tide.schedule.epochs import NEVER, period_at
from tide.schedule.errors import LATEST_TIME

SeedPair = tuple[int, int]

_ROWS_BEFORE = 1
_ROWS_SHOWN = 5
_CARDS_IN_A_SAMPLE = 500_000


@dataclass(frozen=True, slots=True)
class Comparison:
    """`seeds` is the (old, new) pair that shows the edit best; the dockings are under it.

    `holds_for_any_seed` is whether seeds that were not tried must give the same verdict.
    """

    seeds: SeedPair
    is_live: bool
    breaking: bool
    first_difference: int | None
    holds_for_any_seed: bool = True
    first_altered: Parting | None = None
    first_parting: Parting | None = None
    old_timeline: list[Docking] = field(default_factory=list)
    new_timeline: list[Docking] = field(default_factory=list)

    @property
    def alike_until(self) -> int | None:
        """Under `seeds`, every docking before this is the same. None if that is not known."""
        if self.breaking:
            return None
        if self.first_parting:
            return self.first_parting.start
        return NEVER if self.first_difference is None else None


def affordable_sample(old: World, new: World, now: int) -> range:
    """Seeds 1 to 100, or fewer where a deck is so large or dense that they would take long."""
    cards, sample = 1, SAMPLE_SEEDS
    for world in (old, new):
        if world.tuning:
            sample = affordable_seeds(world, sample)
            coming = (period.start for period in world.periods if period.start > now)
            for t in {max(now, world.origin), next(coming, world.origin)}:
                period = period_at(world.periods, t)
                number, _ = period.round_boundary_from(t)
                rounds = rounds_looked_back(world.epochs[period.epoch], number)
                cards += len(period.tuning.pool) * rounds
    return sample[: max(_CARDS_IN_A_SAMPLE // cards, 1)]


def compare(
    old: World, new: World, now: int, pairs: Sequence[SeedPair], advance: Callable[[], None]
) -> Comparison:
    """`advance` is called once for each pair of seeds."""
    is_live = old.tuning is not None and now >= old.origin
    if old.tuning is None or new.tuning is None or old.clock != new.clock:
        origins = [world.origin for world in (old, new) if world.tuning]
        begins = max(now, min(origins)) if origins else None
        return Comparison(pairs[0], is_live, breaking=is_live, first_difference=begins)

    doubts = {
        is_reseeded: find_doubts(old, new, reseeded=is_reseeded)
        for is_reseeded in {before != after for before, after in pairs}
    }

    def sides(pair: SeedPair) -> tuple[Timeline, Timeline, list[Doubt]]:
        before, after = Timeline(old, old.schedule(pair[0])), Timeline(new, new.schedule(pair[1]))
        return before, after, doubts[pair[0] != pair[1]]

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

    before, after, in_doubt = sides(seeds)
    parting = next(partings(before, after, in_doubt, now, LATEST_TIME + 1), None)
    shown = _around(before, after, parting) if parting else ([], [])
    agreed = old.origin if True in doubts else decks_agree_until(old, new)
    is_past_proved = not is_live or agreed >= settled_until(old, new, now)
    is_future_proved = parting is not None or agreed == NEVER
    return Comparison(
        seeds,
        is_live,
        breaking=altered is not None,
        first_difference=soonest,
        holds_for_any_seed=altered is not None or (is_past_proved and is_future_proved),
        first_altered=altered,
        first_parting=parting,
        old_timeline=shown[0],
        new_timeline=shown[1],
    )


def _around(old: Timeline, new: Timeline, parting: Parting) -> tuple[list[Docking], list[Docking]]:
    """A few dockings on each side, from just before the two part."""

    def near(side: Timeline, t: int) -> list[Docking]:
        since = t - _ROWS_BEFORE * period_at(side.world.periods, t - 1).tuning.slot
        starting = (d for d in side.dockings(since, LATEST_TIME + 1) if d.start >= since)
        return list(islice(starting, _ROWS_SHOWN))

    before, after = near(old, parting.start), near(new, parting.start)
    # Stop both where the shorter stops, or its next docking would seem to be missing.
    ends = (side[-1].start for side in (before, after) if side)
    last = max(min(ends, default=parting.start), parting.start)
    return [d for d in before if d.start <= last], [d for d in after if d.start <= last]
