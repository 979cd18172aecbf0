"""Compare two configs of one live world."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from tide.config.world import World
from tide.planning.changes.knobs import KnobChange, guarantees, knob_changes
from tide.planning.changes.remedy import NoRemedy, Remedy, find_remedy
from tide.planning.changes.timelines import (
    Parting,
    Timeline,
    as_of,
    first_difference,
    first_parting,
)
from tide.planning.dockings.stays import leaves_early
from tide.planning.waits.dealing import SAMPLE_SEEDS
from tide.schedule import Docking
from tide.schedule.epochs import period_at
from tide.schedule.errors import LATEST_TIME

_ROWS_BEFORE = 2
_ROWS_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Comparison:
    """`seeds` is the (old, new) pair that shows the edit best; the dockings are under it."""

    knobs: list[KnobChange]
    lost: list[str]
    gained: list[str]
    is_live: bool
    is_sampled: bool
    seeds: tuple[int, int]
    cautions: list[str]
    breaking: bool = False
    remedy: Remedy | NoRemedy | None = None
    first_difference: int | None = None
    first_altered: Parting | None = None
    first_parting: Parting | None = None
    cut_short: list[Docking] = field(default_factory=list)
    old_timeline: list[Docking] = field(default_factory=list)
    new_timeline: list[Docking] = field(default_factory=list)


def compare(old: World, new: World, now: int, seed: int | None = None) -> Comparison:
    """`seed` stands in for both configs' own. A config with none is tried under a sample."""
    own = [world.seed if seed is None else seed for world in (old, new)]
    pairs = list(dict.fromkeys((_or(own[0], s), _or(own[1], s)) for s in SAMPLE_SEEDS))
    kept_before, kept_after = guarantees(old, old.targets), guarantees(new, old.targets)
    result = Comparison(
        knobs=knob_changes(old, new),
        lost=sorted(kept_before - kept_after),
        gained=sorted(kept_after - kept_before),
        is_live=old.tuning is not None and now >= old.origin,
        is_sampled=None in own,
        seeds=pairs[0],
        cautions=list(_cautions(old, new, seed)),
    )
    if old.tuning is None or new.tuning is None or old.clock != new.clock:
        origins = [world.origin for world in (old, new) if world.tuning]
        begins = max(now, min(origins)) if origins else None
        result = replace(result, breaking=result.is_live, first_difference=begins)
    else:
        result = _compare_tides(result, old, new, now, pairs)
    if result.breaking:
        return replace(result, remedy=find_remedy(old, new, now, reseeded=own[0] != own[1]))
    return result


def _cautions(old: World, new: World, seed: int | None) -> Iterator[str]:
    """What players would notice, but the verdict does not cover."""
    if seed is not None and old.seed != new.seed:
        yield "The edit changes the seed, which --seed overrides here. A new seed is a new world."
    if old.game and new.game:
        before, after = ((game.calendar, game.landing_month) for game in (old.game, new.game))
        if before != after:
            yield (
                "The edit changes the calendar or the landing. Dockings are compared by absolute "
                "tick, and the same tick may now fall on another date or run day."
            )


def _compare_tides(
    result: Comparison, old: World, new: World, now: int, pairs: Sequence[tuple[int, int]]
) -> Comparison:
    differences = [
        (t, pair)
        for pair in pairs
        if (t := first_difference(*_timelines(old, new, pair), now)) is not None
    ]
    soonest, seeds = min(differences, default=(None, pairs[0]))
    altered = None
    if result.is_live:
        so_far = (as_of(old, now), as_of(new, now))
        _, round_ends = period_at(so_far[0].periods, now).round_boundary_from(now + 1)
        # One tick more, since an epoch that begins as the round ends cuts its last dockings.
        span = (min(old.origin, new.origin), min(round_ends, LATEST_TIME) + 1)
        for pair in (seeds, *pairs):
            found = first_parting(*_timelines(*so_far, pair), *span)
            if found and found.start < round_ends:
                altered, seeds = found, pair
                break

    before, after = _timelines(old, new, seeds)
    parting = first_parting(before, after, now, LATEST_TIME + 1)
    shown = _around(before, after, parting) if parting else ([], [])
    return replace(
        result,
        seeds=seeds,
        breaking=altered is not None,
        first_difference=soonest,
        first_altered=altered,
        first_parting=parting,
        cut_short=[
            docking for docking in _cut(after, now) if docking not in _cut(before, now, docking.end)
        ],
        old_timeline=shown[0],
        new_timeline=shown[1],
    )


def _or(seed: int | None, sampled: int) -> int:
    return sampled if seed is None else seed


def _timelines(old: World, new: World, seeds: tuple[int, int]) -> tuple[Timeline, Timeline]:
    return Timeline(old, old.schedule(seeds[0])), Timeline(new, new.schedule(seeds[1]))


def _cut(side: Timeline, now: int, only_at: int | None = None) -> list[Docking]:
    """The dockings that an epoch still to come sends away early."""
    return [
        docking
        for epoch in side.world.epochs
        if now < epoch.end <= LATEST_TIME and only_at in (None, epoch.end)
        for docking in side.dockings(epoch.end - 1, epoch.end)
        if leaves_early(side.world, docking)
    ]


def _around(old: Timeline, new: Timeline, parting: Parting) -> tuple[list[Docking], list[Docking]]:
    """A few dockings on each side, from just before the two part."""

    def near(side: Timeline, t: int) -> list[Docking]:
        since = t - _ROWS_BEFORE * period_at(side.world.periods, t - 1).tuning.slot
        starting = (d for d in side.dockings(since, LATEST_TIME + 1) if d.start >= since)
        return list(islice(starting, _ROWS_SHOWN))

    before, after = near(old, parting.start), near(new, parting.start)
    # Stop both where the shorter stops, or its next docking would seem to be missing.
    last = max(min(side[-1].start for side in (before, after) if side), parting.start)
    return [d for d in before if d.start <= last], [d for d in after if d.start <= last]
