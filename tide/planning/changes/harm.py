"""The judge of harm: what an edit does to players from now on.

Only the rounds next to each change are dealt, so many edits can be weighed against one another.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from itertools import groupby
from operator import attrgetter, itemgetter

from tide.config.targets import TIDE_TARGETS, Targets
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.changes import concerns
from tide.planning.changes.concerns import Concern, Guarantee
from tide.planning.changes.debuts import Debut, debuts, first_dockings, newcomers
from tide.planning.changes.timelines import waits_agree_until
from tide.planning.sampling.waits import WaitSeen
from tide.planning.waits.promises import Crossing, measure_crossing
from tide.schedule import Docking, Schedule, ScheduleError, Tuning
from tide.schedule.epochs import NEVER, Period, period_at, periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.stays import stay_of


@dataclass(frozen=True, slots=True)
class Impact:
    """What an edit does from now on. `crossings` are the new world's; `cut_short`, the first
    seed's.
    """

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
    """What an edit does from now on. Only what it brings in or worsens is a concern.

    `seeds` is the world's one seed, or a sample of those that it may get. `old_seed` is for an edit
    that changes the first. `dealt_alike_until` is from a caller that has compared the two worlds'
    dockings under their seeds. `advance` is called for each change that is measured.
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
        unproved.append(concerns.debuts_unknown(refusal))

    shares_a_deck = old.tuning is not None and old_seed == seeds[0]
    alike_until = waits_agree_until(old, new) if shares_a_deck else new.origin
    if dealt_alike_until is not None:
        alike_until = max(alike_until, dealt_alike_until)
    harms = (
        *targets_passed(old, new, now, clock),
        *(
            concerns.promise_broken(new, crossing, clock, sampled)
            for crossing in _at_risk(crossings, sampled=sampled, alike_until=alike_until)
        ),
        *(
            concerns.cut_unwarned(new, list(together), clock, sampled)
            for _, together in groupby(unwarned, key=attrgetter("end"))
        ),
        *guarantees_lost(old, new, now, clock),
        *unproved,
    )
    return Impact(harms, tuple(found), tuple(crossings), tuple(newly_cut))


def _new_debuts(
    old: World, new: World, now: int, old_schedule: Schedule | None, schedules: list[Schedule]
) -> list[Debut]:
    """When the new lands first dock; empty if the old world brings them in at the same times."""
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
        if stay_of(world.epochs, docking).time_lost
    ]


def _is_unwarned(world: World, docking: Docking) -> bool:
    return stay_of(world.epochs, docking).violet_from is None


def _at_risk(crossings: list[Crossing], *, sampled: bool, alike_until: int) -> Iterator[Crossing]:
    """The changes with a wait past the promise, unless the worlds are alike until it is over."""
    told: set[WaitSeen] = set()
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


def targets_passed(old: World, new: World, now: int, clock: Clock) -> Iterator[Concern]:
    """The targets missed from now on, unless the old world was as far past for all that time."""
    coming = periods_in(new.periods, now, NEVER)
    for target in TIDE_TARGETS:
        figures = [target.figure_of(period.tuning) for period in coming]
        for _, periods in _runs_of(figures, coming):
            excess = new.targets.excess(target, periods[0].tuning)
            before = [old.targets.excess(target, p.tuning) for p in _meanwhile(old, periods, now)]
            if excess > min(before, default=0):
                yield concerns.target_missed(new, target, periods, now, clock)


def misses_a_target(world: World, now: int) -> bool:
    coming = periods_in(world.periods, now, NEVER) if world.tuning else []
    return any(world.targets.missed_by(period.tuning) for period in coming)


def guarantees(tuning: Tuning, targets: Targets) -> list[Guarantee]:
    """What holds for every seed under a tuning, with each of these targets that it meets."""
    holds = {
        "never-empty": tuning.dock_window >= tuning.slot,
        "no-repeat": len(tuning.pool) > 1,
        "varied": len(tuning.pool) > 2,
        "quick": not tuning.is_dense,
    }
    missed = {target.key for target in targets.missed_by(tuning)}
    limits = asdict(replace(targets, threats=None, longest_lull=None))
    return [
        *(Guarantee(name) for name, is_kept in holds.items() if is_kept),
        *(Guarantee(key, limit) for key, limit in limits.items() if limit and key not in missed),
    ]


def guarantees_lost(old: World, new: World, now: int, clock: Clock) -> Iterator[Concern]:
    """What stops being certain. A target that the new world still has is `targets_passed`'s."""
    if old.tuning is None:
        return
    limits = asdict(old.targets).items()
    moved = Targets(**{key: was for key, was in limits if was != getattr(new.targets, key)})
    kept = cache(partial(guarantees, targets=moved))
    coming = periods_in(new.periods, now, NEVER)
    had = (each for period in periods_in(old.periods, now, NEVER) for each in kept(period.tuning))
    for guarantee in dict.fromkeys(had):
        holds = [guarantee in kept(period.tuning) for period in coming]
        for is_kept, periods in _runs_of(holds, coming):
            held = [p for p in _meanwhile(old, periods, now) if guarantee in kept(p.tuning)]
            if held and not is_kept:
                start = max(periods[0].start, held[0].start)
                end = min(periods[-1].end, held[-1].end)
                words, period = guarantee.words(old.units), period_at(new.periods, start)
                yield concerns.guarantee_lost(words, period, start, end, now, clock)


def _runs_of(
    values: Sequence[object], periods: list[Period]
) -> Iterator[tuple[object, list[Period]]]:
    """Each run of periods in a row that have the same value, with that value."""
    for value, alike in groupby(zip(values, periods, strict=True), key=itemgetter(0)):
        yield value, [period for _, period in alike]


def _meanwhile(old: World, periods: list[Period], now: int) -> list[Period]:
    """The old world's periods during some of the new one's, from now on."""
    if old.tuning is None:
        return []
    since = max(periods[0].start, now, old.origin)
    return periods_in(old.periods, since, periods[-1].end)
