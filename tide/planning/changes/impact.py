"""What an edit does from now on: its concerns, and its new lands' debuts.

Only the rounds next to each change are dealt, so many edits can be weighed against one another.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tide.common.wording import counted, percent, some
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.changes.concerns import (
    RHYTHM,
    Concern,
    guarantees_lost,
    last_change,
    targets_passed,
)
from tide.planning.changes.debuts import Debut, debuts, first_dockings, newcomers
from tide.planning.changes.timelines import waits_agree_until
from tide.planning.dockings.stays import leaves_early, tint_times
from tide.planning.waits.counts import Example
from tide.planning.waits.crossings import Crossing, measure_crossing, promise_at
from tide.schedule import Docking, Schedule, ScheduleError
from tide.schedule.errors import LATEST_TIME


@dataclass(frozen=True, slots=True)
class Impact:
    """`crossings` are the new world's, after now. `cut_short` is under the first seed."""

    concerns: tuple[Concern, ...] = ()
    debuts: tuple[Debut, ...] = ()
    crossings: tuple[Crossing, ...] = ()
    cut_short: tuple[Docking, ...] = ()


def impact(
    old: World,
    new: World,
    now: int,
    seeds: Sequence[int],
    *,
    clock: Clock,
    sampled: bool,
    old_seed: int | None = None,
    dealt_alike_until: int | None = None,
    advance: Callable[[], None] = lambda: None,
) -> Impact:
    """Only what the edit brings in or worsens is a concern.

    `seeds` is the world's one seed, or a sample of those that it may get. `old_seed` is for an
    edit that changes the first. `dealt_alike_until` is from a caller that has compared the two
    worlds' dockings under their seeds. `advance` is called for each change that is measured.
    """
    old_seed = seeds[0] if old_seed is None else old_seed
    schedules = [new.schedule(seed) for seed in seeds]
    old_schedule = old.schedule(old_seed) if old.tuning else None
    crossings = []
    for place, period in enumerate(new.periods):
        if place and period.start > now:
            crossings.append(measure_crossing(new, place, seeds))
            advance()
    cut = _cut(new, schedules[0], now)
    cut_before = _cut(old, old_schedule, now, {d.end for d in cut}) if old_schedule else []
    newly_cut = [docking for docking in cut if docking not in cut_before]
    unwarned_before = {(d.start, d.end) for d in cut_before if _is_unwarned(old, d)}
    unwarned = [d for d in cut if _is_unwarned(new, d) and (d.start, d.end) not in unwarned_before]

    unproved = []
    try:
        found = _new_debuts(old, new, now, old_schedule, schedules)
    except ScheduleError as refusal:
        found = []
        unproved.append(Concern("unproved", f"When the new lands dock is not known. {refusal}"))

    shares_a_deck = old.tuning is not None and old_seed == seeds[0]
    alike_until = waits_agree_until(old, new) if shares_a_deck else new.origin
    if dealt_alike_until is not None:
        alike_until = max(alike_until, dealt_alike_until)
    concerns = (
        *targets_passed(old, new, now, clock),
        *(
            _promise_concern(new, crossing, clock, sampled)
            for crossing in _at_risk(crossings, sampled=sampled, alike_until=alike_until)
        ),
        *_cut_concerns(new, unwarned, clock, sampled),
        *guarantees_lost(old, new, now, clock),
        *unproved,
    )
    return Impact(concerns, tuple(found), tuple(crossings), tuple(newly_cut))


def _new_debuts(
    old: World, new: World, now: int, old_schedule: Schedule | None, schedules: list[Schedule]
) -> list[Debut]:
    """Empty, if the old world brings in the same lands at the same times."""
    lands = newcomers(old, new, now)
    if old_schedule and (old.periods, old_schedule.seed) == (new.periods, schedules[0].seed):
        return []
    found = debuts(new, schedules, lands, now)
    if old_schedule and set(lands) <= set(old.lands):
        planned = first_dockings(old, old_schedule, lands, now)
        if all(planned.get(debut.land) == debut.start for debut in found):
            return []
    return found


def _cut(
    world: World, schedule: Schedule, now: int, only_at: set[int] | None = None
) -> list[Docking]:
    """The dockings that an epoch still to come sends away early."""
    return [
        docking
        for epoch in world.epochs
        if now < epoch.end <= LATEST_TIME and (only_at is None or epoch.end in only_at)
        for docking in schedule.dockings(epoch.end - 1, epoch.end)
        if leaves_early(world, docking)
    ]


def _is_unwarned(world: World, docking: Docking) -> bool:
    _, violet_begins = tint_times(world, docking)
    return violet_begins is None


def _cut_concerns(
    world: World, unwarned: list[Docking], clock: Clock, sampled: bool
) -> Iterator[Concern]:
    """Which lands are cut depends on the seed. How many, and how early, does not."""
    for end, together in groupby(unwarned, key=lambda docking: docking.end):
        dockings = list(together)
        last = dockings[-1]
        epoch = world.epochs[last.epoch]
        early = epoch.due(last.index) + epoch.period_of(last.index).tuning.dock_window - end
        who = "1 land leaves" if len(dockings) == 1 else f"{len(dockings)} lands leave"
        how_early = world.units.spell(early)
        if len(dockings) > 1:
            how_early = f"up to {how_early}"
        names = "" if sampled else f": {some([world.label(d.land) for d in dockings])}"
        yield Concern(
            "cut",
            f"At {clock.full(end)}, {who} {how_early} early, with no violet to warn "
            f"players{names}.",
            excess=early,
            keys=("sockets", "gap", "dock_window", "at"),
            change=last_change(world.epochs[last.epoch + 1].periods[0]),
        )


def _at_risk(crossings: list[Crossing], *, sampled: bool, alike_until: int) -> Iterator[Crossing]:
    """Those with a wait past the promise, unless the two worlds are alike until it is over."""
    told: set[Example] = set()
    for crossing in crossings:
        longest = crossing.at_most if sampled or not crossing.longest else crossing.longest.wait
        all_back = min(crossing.after.start + (longest or 0), crossing.over_by)
        if not crossing.can_break or all_back < alike_until:
            continue
        if sampled or not crossing.seeds:
            yield crossing  # a sample that shows no broken promise does not prove that none is
        elif crossing.broken and crossing.broken not in told:
            told.add(crossing.broken)
            yield crossing


def _share(crossing: Crossing) -> float:
    return crossing.seeds_over_promise / max(crossing.seeds, 1)


def _promise_concern(world: World, crossing: Crossing, clock: Clock, sampled: bool) -> Concern:
    spell, broken = world.units.spell, crossing.broken
    promise = promise_at(world, broken.docks) if broken else crossing.promise
    wait = broken.wait if broken else crossing.at_most or promise
    guaranteed = f"the guaranteed longest wait of {spell(promise)}"
    if broken is None:
        tried = "no seed could be tried"
        if crossing.seeds:
            tried = f"it was not seen in a sample of {counted(crossing.seeds, 'seed')}"
        harm = f"a land may take up to {spell(wait)} to come back, over {guaranteed}; {tried}"
    elif sampled:
        harm = (
            f"a land takes longer than {guaranteed} to come back in {percent(_share(crossing))} "
            f"of seeds (a sample of {crossing.seeds:,}), and up to {spell(wait)}"
        )
    else:
        harm = f"{world.label(broken.land)} takes {spell(wait)} to come back, over {guaranteed}"
    return Concern(
        "promise",
        f"Across the change at {clock.full(crossing.after.start)}, {harm}.",
        excess=wait - promise,
        share=_share(crossing),
        keys=(*RHYTHM, "at"),
        change=last_change(crossing.after),
    )
