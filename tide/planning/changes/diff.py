"""What an edit does to a live world.

1. `timelines` finds where the two worlds' dockings part. If that is within what players have
   seen, the edit is breaking, and `remedy` offers the same edit as a [[change]].
2. `impact` judges what comes from now on: targets, waits across each change, and cuts.
3. On a game clock, `runs` compares the contract by run day. With players, `catches` counts what
   they catch on each side.
4. `verdict` holds it all, and says it in a sentence. `concerns` has the words for each harm.

With [saves], cuts and waits are judged over every save, and an edit is breaking if it is in any.

With no seed, each step takes seeds 1 to 100, and what they cannot settle is itself a concern.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC
from itertools import pairwise
from operator import attrgetter
from typing import Unpack

from tide.common.arguments import as_instance
from tide.common.stopping import LongWork, Progress, all_or_nothing
from tide.common.wording import first_seeds
from tide.config.arguments import Duration
from tide.config.world import World
from tide.planning.asking.clocks import (
    Clock,
    TickClock,
    WallClock,
    month_of_landing,
    save_words,
)
from tide.planning.asking.question import Players, Question, Seed, When, ask, landed
from tide.planning.changes import concerns
from tide.planning.changes.catches import CoverageChange, compare_catches
from tide.planning.changes.concerns import Concern
from tide.planning.changes.edits import knob_changes, pool_edits, redated_changes
from tide.planning.changes.impact import Impact, impact
from tide.planning.changes.remedy import find_fix, find_remedy
from tide.planning.changes.runs import compare_pacing, compare_runs
from tide.planning.changes.timelines import Comparison, SeedPair, compare
from tide.planning.changes.verdict import Diff
from tide.planning.dockings.hours import USUAL_VISIT
from tide.planning.players.who import USUAL_REGULAR, Columns, Sessions, Who
from tide.planning.sampling.costs import seeds_across_changes, seeds_to_compare
from tide.planning.sampling.saves import saves_before
from tide.planning.waits.promises import measure_crossing
from tide.schedule import Change, Time
from tide.schedule.errors import LATEST_TIME
from tide.schedule.saves import Save

_SAVES_TRIED = 200

_DATES_MOVE = (
    "The edit changes the calendar or the landing. Dockings are compared by absolute "
    "tick, and the same tick may now fall on another date or run day."
)


@dataclass(frozen=True, slots=True)
class _Edit:
    """The keywords, read and checked. The question is about the old world, with the lead added.

    `written` has both worlds as their configs are, and `seeds` each one's seed, if it has one.
    """

    question: Question
    new: World
    written: tuple[World, World]
    seeds: tuple[int | None, int | None]
    lead: int
    is_what_if: bool
    hidden: list[Concern]

    @property
    def takes_origins_away(self) -> bool:
        had, has = (bool(world.saves and world.saves.own_origin) for world in self.written)
        return had and not has

    def after(self, save: Save) -> Save:
        """What the edit makes of a save."""
        return save._replace(created=self.new.origin) if self.takes_origins_away else save


def diff(
    old: World,
    new: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    lead: Duration | None = None,
    players: Players | None = None,
    sessions: Sessions | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    bridge: Duration | None = None,
    regular: Duration = USUAL_REGULAR,
    span: Duration = "12w",
    min_visit: Duration = USUAL_VISIT,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Diff:
    """What replacing `old` with `new` does to players, if it reaches them `lead` after `at`.

    The edit is `breaking` if it rewrites what they have seen, and its `concerns` are any other
    harm. With no seed, up to 100 are tried, and what they cannot settle is a concern too.
    `players`, `sessions` and the keywords after them are as for `tide.coverage`, and add how
    many dockings are caught on each side. Raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> mvp = tide.preset("mvp")
    >>> tide.diff(mvp, mvp.with_values(dock_window="40h"), at="2027-01-01").breaking
    True
    >>> slower = mvp.with_values({"change.1.at": "2027-03-01T00:00:00Z", "change.1.gap": "52h"})
    >>> [concern.kind for concern in tide.diff(mvp, slower, seed=3, at="2027-01-01").concerns]
    ['target', 'target']
    """
    question = ask(old, seed, at, when, samples=True, early=True)
    as_instance(World, "new", new, "the edited world, such as old.with_values(...)")
    who = Who(players, sessions, columns, date_order, regular, min_visit, bridge=bridge)
    delay = 0 if lead is None else question.duration("lead", lead, least=0)
    question = replace(question, asked=min(question.asked + delay, LATEST_TIME))
    landing = when.get("landing")
    judged = replace(new, saves=new.saves or old.saves) if not (new.game or new.save) else new
    seeds = (old.seed, new.seed) if seed is None else (question.seed, question.seed)
    edit = _Edit(
        question,
        new=landed(new, landing) if new.game else judged,
        written=(old, new),
        seeds=seeds,
        lead=delay,
        is_what_if=seeds != (old.seed, new.seed) or landing is not None,
        hidden=list(_hidden_edits(old, new, seed, landing)),
    )
    with all_or_nothing(0, progress) as work:
        coverage = compare_catches(question, edit.new, who, span, progress)
        return _judge(edit, coverage, work)


def _judge(edit: _Edit, coverage: CoverageChange | None, work: LongWork) -> Diff:
    question, old, new, now = edit.question, edit.question.world, edit.new, edit.question.asked
    old_seed, new_seed = edit.seeds
    sample = seeds_to_compare((old, new), now) if None in edit.seeds else None
    pairs = [(_or(old_seed, each), _or(new_seed, each)) for each in sample or [0]]
    work.total = work.done + len(pairs) + len(new.changes)

    comparison = compare(old, new, now, pairs, work.advance)
    may_break_a_save = not comparison.breaking and _alters_the_past_of_saves(edit)
    if may_break_a_save and (save := _broken_save(edit, pairs[0])):
        return _in_one_save(edit, save, work)
    pairs.sort(key=lambda pair: pair != comparison.seeds)
    seeds = list(dict.fromkeys(seed for _, seed in pairs))
    new_clock = _new_clock(question, new, comparison.seeds[1])
    harm = _harm(edit, comparison, seeds, new_clock, work)
    measured = {crossing.after.start: crossing for crossing in harm.crossings}
    crossings = [
        measured.get(period.start) or measure_crossing(new, place, seeds)
        for place, period in enumerate(new.periods[1:] if new.tuning else (), 1)
    ]
    run, run_concerns = compare_runs(old, new, pairs, sampled=sample is not None)
    pacing, pacing_concerns = compare_pacing(old, new)

    harms = [*edit.hidden, *run_concerns, *pacing_concerns, *harm.concerns]
    if may_break_a_save:
        harms.insert(0, concerns.SAVES_ONLY_SAMPLED)
    elif sample and not comparison.holds_for_any_seed and not new.saves:
        harms.insert(0, concerns.deck_only_sampled(sample))
    too_late = []
    if old_seed is None and question.counts_from_landing and not comparison.breaking:
        too_late = _too_late_for_some_landing(question, new, comparison.seeds)
    remedy = find_remedy(old, new, now, old_seed != new_seed) if comparison.breaking else None
    work.advance(work.total - work.done)
    return Diff(
        question=question,
        new=new,
        written=edit.written,
        lead=edit.lead,
        sample=sample,
        is_what_if=edit.is_what_if,
        knobs=tuple(knob_changes(*edit.written)),
        pool_edits=tuple(pool_edits(old, new)),
        redated=tuple(redated_changes(old, new)),
        comparison=comparison,
        concerns=(*harms, *too_late),
        scope="in the sampled saves"
        if may_break_a_save
        else _scope(edit, comparison, sample, is_for_one_landing=bool(too_late)),
        cautions=(*(concern.message for concern in edit.hidden), *_dates_moved(old, new)),
        impact=harm,
        crossings=tuple(crossings),
        new_clock=new_clock,
        run=run,
        pacing=pacing,
        coverage=coverage,
        remedy=remedy,
        fix=None if comparison.breaking else find_fix(new, harm.saves),
    )


def _alters_the_past_of_saves(edit: _Edit) -> bool:
    """Whether some save might have been dealt otherwise, though the launch-day one was not."""
    old, new, now = edit.question.world, edit.new, edit.question.asked

    def past(world: World) -> list[object]:
        out = [Change(world.origin, world.periods[0].tuning), *world.changes]
        dealing = attrgetter("pool", "sockets", "dock_window", "gap")
        felt = (b for a, b in pairwise(out) if b.waits or dealing(a.tuning) != dealing(b.tuning))
        return [(c.at, c.waits, dealing(c.tuning)) for c in (out[0], *felt) if c.at <= now]

    if not (new.saves and old.tuning) or old.game:
        return False
    return past(old) != past(new) or (edit.takes_origins_away and now > old.origin)


def _broken_save(edit: _Edit, seeds: SeedPair) -> Save | None:
    """A save in which the edit is breaking, if a sample has one."""
    old, new, now = edit.question.world, edit.new, edit.question.asked
    count = len(seeds_across_changes(new, range(_SAVES_TRIED)))
    shipped = old if edit.takes_origins_away else new
    newest = [Save(now, 0)] if shipped.saves and shipped.saves.own_origin else []
    for save in (*newest, *saves_before(shipped, now, count)):
        edited = new.in_save(edit.after(save))
        if compare(old.in_save(save), edited, now, [seeds], lambda: None).breaking:
            return save
    return None


def _in_one_save(edit: _Edit, save: Save, work: LongWork) -> Diff:
    """The diff for one save, with the edit and its remedy as the config has them."""
    question = edit.question
    sides = zip(edit.written, (save, edit.after(save)), strict=True)
    old, new = (world.for_save(created=each.created, late=each.late) for world, each in sides)
    found = _judge(replace(edit, question=replace(question, world=old), new=new), None, work)
    remedy = find_remedy(question.world, edit.new, question.asked, reseeded=False)
    return replace(found, remedy=remedy)


def _harm(
    edit: _Edit, comparison: Comparison, seeds: list[int], clock: Clock, work: LongWork
) -> Impact:
    old, new, now = edit.question.world, edit.new, edit.question.earliest
    if new.tuning is None:
        return Impact()
    if old.clock != new.clock:  # so the old world has nothing that can be held against the new
        old, now = replace(new, tuning=None, changes=()), new.origin
    return impact(
        old,
        new,
        now,
        seeds,
        clock=clock,
        sampled=edit.seeds[1] is None,
        old_seed=None if edit.seeds[0] == edit.seeds[1] else comparison.seeds[0],
        dealt_alike_until=None if None in edit.seeds else comparison.alike_until,
        advance=work.advance,
    )


def _scope(
    edit: _Edit, comparison: Comparison, sample: range | None, *, is_for_one_landing: bool
) -> str:
    """The seeds and the landing that a verdict holds for."""
    question, (old_seed, new_seed) = edit.question, comparison.seeds
    if edit.new.saves and not comparison.breaking:
        return "across all saves"
    if sample is None or comparison.breaking:
        seeds = f"with seed {old_seed}" + ("" if new_seed == old_seed else f", then {new_seed}")
        is_for_one_landing = True
    elif comparison.holds_for_any_seed:
        seeds = "for every seed"
    else:
        seeds = f"in {first_seeds(len(sample))}"
    old = question.world
    if old.save or old.saves:
        return f"{seeds}, in {save_words(old, question.clock)}"
    if old.game and (is_for_one_landing or old.game.landing_month is not None):
        return f"{seeds} and a landing in month {month_of_landing(old.run(old_seed))}"
    return seeds


def _new_clock(question: Question, new: World, seed: int) -> Clock:
    if new.game:
        return TickClock(new.run(seed))
    return WallClock(new.origin, UTC) if question.world.game else question.clock


def _or(seed: int | None, sampled: int) -> int:
    return sampled if seed is None else seed


def _hidden_edits(old: World, new: World, seed: object, landing: object) -> Iterator[Concern]:
    if seed is not None and old.seed != new.seed:
        yield concerns.SEED_HIDDEN
    landings = {world.game.landing_month for world in (old, new) if world.game}
    if landing is not None and len(landings) > 1:
        yield concerns.LANDING_HIDDEN


def _too_late_for_some_landing(question: Question, new: World, seeds: SeedPair) -> list[Concern]:
    """A concern if the edit is breaking in a run that lands later.

    With no seed, "now" is a moment of seed 1's run. Another run is further on by then.
    """
    old = question.world
    if old.game is None:
        return []
    month = max(old.game.landing_months)
    ahead = old.game.run_from(month).epoch_tick - question.clock.beginning
    then = min(question.asked + ahead, LATEST_TIME)
    if not ahead or not compare(old, new, then, [seeds], advance=lambda: None).breaking:
        return []
    return [concerns.too_late_for_landing(month, old.units.spell(ahead))]


def _dates_moved(old: World, new: World) -> Iterator[str]:
    games = (world.game for world in (old, new) if world.game)
    if len({(game.calendar, game.landing_month) for game in games}) > 1:
        yield _DATES_MOVE
