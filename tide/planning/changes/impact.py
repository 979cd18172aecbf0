"""What an edit does to players from now on: its concerns, less those that a change accepts.

`tide.schedule.harm` decides which cuts and waits are harm. Only the rounds next to each change are
dealt, so many edits can be weighed against one another.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from itertools import groupby
from operator import attrgetter, itemgetter

from tide.config.keys import ACCEPTABLE
from tide.config.targets import TIDE_TARGETS, Targets
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.asking.question import Question
from tide.planning.changes import concerns
from tide.planning.changes.concerns import Concern, Guarantee
from tide.planning.changes.debuts import Debut, debuts, newcomers
from tide.planning.changes.edits import edited_changes
from tide.planning.changes.timelines import waits_agree_until
from tide.planning.sampling.costs import seeds_to_compare
from tide.planning.waits.promises import Crossing, measure_crossing, newly_unwarned
from tide.planning.waits.saves import AcrossSaves, edit_across_saves
from tide.schedule import Docking, Schedule, ScheduleError, Tuning
from tide.schedule.epochs import NEVER, Period, period_at, periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.harm import WaitSeen, is_made_longer
from tide.schedule.schedule import first_dockings
from tide.schedule.stays import Stay, stay_of


@dataclass(frozen=True, slots=True)
class Impact:
    """What an edit does from now on.

    `crossings` are the changes that a land may yet wait across. `cut_short` has the first seed's
    dockings that the edit cuts, and `unwarned` the stays that it harms so. With [saves], those are
    the launch-day save's, but the concerns about cuts and waits come from all `saves`.
    """

    concerns: tuple[Concern, ...] = ()
    accepted: tuple[Concern, ...] = ()
    debuts: tuple[Debut, ...] = ()
    crossings: tuple[Crossing, ...] = ()
    cut_short: tuple[Docking, ...] = ()
    unwarned: tuple[Stay, ...] = ()
    saves: AcrossSaves | None = None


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

    `seeds` is the world's one seed, or a sample of those that it may get. `old_seed` is for an old
    world that has another. `dealt_alike_until` is from a caller that has compared the two worlds'
    dockings under their seeds. `advance` is called for each change that is measured.
    """
    schedules = [new.schedule(seed) for seed in seeds]
    is_reseeded = old_seed is not None and (old_seed != seeds[0] or len(seeds) > 1)

    @cache
    def unedited(seed: int) -> Schedule | None:
        return old.schedule(seed if old_seed is None else old_seed) if old.tuning else None

    crossings = []
    for place, period in enumerate(new.periods[1:], 1):
        if period.start > now or measure_crossing(new, place, ()).over_by > now:
            crossings.append(measure_crossing(new, place, seeds))
            advance()
    alike_until = waits_agree_until(old, new) if old.tuning and not is_reseeded else new.origin
    alike_until = max(alike_until, dealt_alike_until or alike_until)

    cut = _cut(new, schedules[0], now)
    before = unedited(seeds[0])
    cut_before = _cut(old, before, now, {d.end for d in cut}) if before else []
    restarts = (epoch.end for epoch in new.epochs if now < epoch.end <= LATEST_TIME)
    unwarned = [stay for t in restarts for stay in newly_unwarned(old, new, t)]

    unproved = []
    try:
        found = _new_debuts(old, new, now, before, schedules)
    except ScheduleError as refusal:
        found = []
        unproved.append(concerns.debuts_unknown(refusal))
    if saves := edit_across_saves(old, new, now):
        felt = [c for change in saves.changes for c in concerns.in_saves(new, change, clock)]
    else:
        at_risk = _at_risk(old, crossings, now, unedited, sampled=sampled, alike_until=alike_until)
        named = None if sampled else schedules[0]
        felt = [concerns.promise_broken(new, crossing, clock, sampled) for crossing in at_risk]
        for _, together in groupby(unwarned, key=attrgetter("end")):
            felt.append(concerns.cut_unwarned(new, list(together), clock, named))
    targets, guarantees = _targets_and_guarantees(old, new, now, clock)
    harms = (*targets, *felt, *guarantees, *unproved)
    return Impact(
        *sort_out_accepted(old, new, now, harms),
        debuts=tuple(found),
        crossings=tuple(crossings),
        cut_short=tuple(docking for docking in cut if docking not in cut_before),
        unwarned=tuple(unwarned),
        saves=saves,
    )


def impact_of(question: Question, new: World) -> Impact:
    """What an edit of a question's world does, under its seed or else a sample."""
    old, seed, now = question.world, question.seed, question.asked
    seeds = seeds_to_compare((old, new), now) if seed is None else [seed]
    return impact(old, new, now, seeds, clock=question.clock, sampled=seed is None)


def sort_out_accepted(
    old: World, new: World, now: int, harms: Iterable[Concern]
) -> tuple[tuple[Concern, ...], tuple[Concern, ...]]:
    """The concerns that stand and those that are accepted, each with the change that owns it.

    Of changes that merge, that is one that was edited. An `accept` that an untouched change had
    already waives only its cuts and waits, so that it hides no later edit of a target or a
    guarantee.
    """
    edited = edited_changes(old, new)
    had = {change.at: change.accept for change in old.changes}
    period_of = {place: period for period in new.periods for place in period.changes}

    def owners(concern: Concern) -> list[int]:
        place, is_felt = concern.change, concern.kind in ("cut", "promise")
        if place is None or concern.kind not in ACCEPTABLE:
            return []
        if new.saves and (is_felt or place in edited):  # saves differ in which changes merge
            return [place]
        parts = period_of[place].changes
        fresh = [n for n in parts if is_felt or concern.kind not in had.get(new.changes[n].at, ())]
        return sorted(edited.intersection(parts)) or fresh

    standing: list[Concern] = []
    accepted: list[Concern] = []
    for concern in harms:
        places = owners(concern)
        accepting = [place for place in places if concern.kind in new.changes[place].accept]
        owner = max(accepting or places, default=None)
        (accepted if accepting else standing).append(replace(concern, owner=owner))
    return tuple(standing), tuple(accepted)


def _new_debuts(
    old: World, new: World, now: int, old_schedule: Schedule | None, schedules: list[Schedule]
) -> list[Debut]:
    """When the new lands first dock; empty if the old world brings them in at the same times."""
    lands = newcomers(old, new, now)
    if old_schedule and (old.periods, old_schedule.seed) == (new.periods, schedules[0].seed):
        return []
    found = debuts(new, schedules, lands, now)
    if old_schedule and set(lands) <= set(old.lands):
        planned = first_dockings(old_schedule, lands, now)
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


def _at_risk(
    old: World,
    crossings: list[Crossing],
    now: int,
    unedited: Callable[[int], Schedule | None],
    *,
    sampled: bool,
    alike_until: int,
) -> list[Crossing]:
    """The changes with a harmful wait, each with only the longest such for each seed.

    A wait that spans several is told once, under one that the edit touches if there is one. A
    sample that shows no harm does not prove that there is none, so there the bound decides.
    """
    untouched = {(period.start, period.tuning) for period in old.periods} if old.tuning else set()

    def is_untouched(crossing: Crossing) -> bool:
        return (crossing.after.start, crossing.after.tuning) in untouched

    told: set[WaitSeen] = set()
    found = []
    for crossing in sorted(crossings, key=is_untouched):
        all_back = min(crossing.over_by, crossing.after.start + (crossing.at_most or 0))
        if not crossing.can_break or all_back < alike_until:
            continue
        fresh = [w for w in crossing.overdue if w not in told and w.returns >= alike_until]
        told.update(fresh)
        worst = (
            next((wait for wait in waits if is_made_longer(wait, now, unedited(seed))), None)
            for seed, waits in groupby(fresh, key=attrgetter("seed"))
        )
        harmful = tuple(filter(None, worst))
        is_left_to_the_next = is_untouched(crossing) and crossing.after.end <= alike_until
        is_unproved = (sampled or not crossing.seeds) and not is_left_to_the_next
        if harmful or is_unproved:
            found.append(replace(crossing, overdue=harmful))
    return sorted(found, key=lambda crossing: crossing.after.start)


def _targets_and_guarantees(
    old: World, new: World, now: int, clock: Clock
) -> tuple[list[Concern], list[Concern]]:
    """Those passed and lost. A change that merges away on launch day may act alone in a save."""
    passed, lost = (list(find(old, new, now, clock)) for find in (targets_passed, guarantees_lost))
    merged = (n for period in new.periods for n in period.changes[:-1]) if new.saves else ()
    for place in (n for n in merged if n in edited_changes(old, new)):
        at = max(new.changes[place].at, now)
        alone = replace(new, origin=at, tuning=new.changes[place].tuning, changes=())
        for found, find in ((passed, targets_passed), (lost, guarantees_lost)):
            told = {(concern.keys, concern.excess) for concern in found}
            fresh = (c for c in find(old, alone, now, clock) if (c.keys, c.excess) not in told)
            found += (concerns.before_it_merges(concern, place) for concern in fresh)
    return passed, lost


def targets_passed(old: World, new: World, now: int, clock: Clock) -> Iterator[Concern]:
    """The targets missed from now on, unless the old world was as far past for all that time."""
    coming = periods_in(new.periods, now, NEVER)
    for target in TIDE_TARGETS:
        figures = [target.figure_of(period.tuning) for period in coming]
        for _, periods in _runs_of(figures, coming):
            excess = new.targets.excess(target, periods[0].tuning)
            for period in periods:
                was = [old.targets.excess(target, p.tuning) for p in _meanwhile(old, [period], now)]
                if excess > min(was, default=0):
                    concern = concerns.target_missed(new, target, periods, now, clock)
                    yield replace(concern, change=max(period.changes, default=None))
                    break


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
