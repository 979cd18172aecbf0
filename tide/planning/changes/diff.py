"""What an edit does to a live world."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from typing import Unpack

from tide.common.answer import Answer
from tide.common.stopping import LongWork, Progress
from tide.config.arguments import Duration, wrong_type
from tide.config.world import World
from tide.planning.asking.clocks import Clock, TickClock, WallClock
from tide.planning.asking.question import Question, Seed, When, ask, landed
from tide.planning.changes.compare import Comparison, SeedPair, affordable_sample, compare
from tide.planning.changes.concerns import Concern
from tide.planning.changes.debuts import Debut
from tide.planning.changes.impact import Impact, impact
from tide.planning.changes.knobs import (
    KnobChange,
    PoolEdit,
    guarantees,
    knob_changes,
    pool_edits,
)
from tide.planning.changes.remedy import NoRemedy, Remedy, find_remedy
from tide.planning.changes.runs import RunChange, compare_runs
from tide.planning.changes.timelines import Parting
from tide.planning.dockings.stays import docking_keys
from tide.planning.waits.crossings import Crossing, bounds_keys, measure_crossing, periods_keys
from tide.schedule import Time
from tide.schedule.errors import LATEST_TIME

_SEED_HIDDEN = "The edit changes the seed, which --seed overrides here. A new seed is a new world."
_LANDING_HIDDEN = "The edit changes the landing, which --landing overrides here."
_DATES_MOVE = (
    "The edit changes the calendar or the landing. Dockings are compared by absolute "
    "tick, and the same tick may now fall on another date or run day."
)


@dataclass(frozen=True, slots=True)
class Diff(Answer):
    """What `tide.diff` gives. Its question is about the old world, with the lead added.

    `sample` holds the seeds that stood in for a missing one. `is_what_if` is whether a seed or
    a landing was given in place of the configs' own, so that the verdict is for that one only.
    """

    question: Question
    new: World
    lead: int
    sample: range | None
    is_what_if: bool
    knobs: tuple[KnobChange, ...]
    pool_edits: tuple[PoolEdit, ...]
    comparison: Comparison
    concerns: tuple[Concern, ...]
    cautions: tuple[str, ...]
    impact: Impact
    crossings: tuple[Crossing, ...]
    run: RunChange | None
    remedy: Remedy | NoRemedy | None

    @property
    def breaking(self) -> bool:
        return self.comparison.breaking

    @property
    def debuts(self) -> tuple[Debut, ...]:
        return self.impact.debuts

    @property
    def first_difference(self) -> int | None:
        """From now on. On a game clock, it may be the run day of a docking or an event."""
        times = [self.comparison.first_difference]
        if self.run and self.run.first_tick is not None:
            times.append(max(self.run.first_tick, self.question.asked))
        return min((t for t in times if t is not None), default=None)

    def json_keys(self) -> dict[str, object]:
        old, new, result = self.question.world, self.new, self.comparison
        kept_before, kept_after = guarantees(old, old.targets), guarantees(new, old.targets)
        return self.question.json_keys() | {
            "seed": str(result.seeds[0]),
            "new_seed": str(result.seeds[1]),
            "sampled": self.sample is not None,
            "seeds": len(self.sample) if self.sample else 1,
            "t": self.question.asked,
            "live": result.is_live,
            "breaking": result.breaking,
            "concerns": [concern.json_keys() for concern in self.concerns],
            "first_difference": self.first_difference,
            "cautions": list(self.cautions),
            "knobs": [knob._asdict() for knob in self.knobs],
            "pool_edits": [edit._asdict() for edit in self.pool_edits],
            "before": last_bounds(old),
            "after": last_bounds(new),
            "old_periods": periods_keys(old) if old.tuning else [],
            "periods": periods_keys(new) if new.tuning else [],
            "crossings": [crossing.json_keys() for crossing in self.crossings],
            "debuts": [debut.json_keys() for debut in self.debuts],
            "guarantees_lost": sorted(kept_before - kept_after),
            "guarantees_gained": sorted(kept_after - kept_before),
            "cut_short": [docking_keys(docking) for docking in self.impact.cut_short],
            "first_altered": _parting_keys(result.first_altered),
            "first_docking": _parting_keys(result.first_parting),
            "run": self.run and self.run.json_keys(),
            "safe_change": self.remedy.json_keys() if isinstance(self.remedy, Remedy) else None,
            "no_safe_change": self.remedy.reason if isinstance(self.remedy, NoRemedy) else None,
        }


def diff(
    old: World,
    new: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    lead: Duration | None = None,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Diff:
    """What replacing `old` with `new` does to players, if it reaches them `lead` after `at`.

    The edit is `breaking` if it rewrites what they have seen, and its `concerns` are any other
    harm. With no seed, up to 100 are tried, and what they cannot settle is a concern too.
    Raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> mvp = tide.preset("mvp")
    >>> tide.diff(mvp, mvp.with_values(dock_window="40h"), at="2027-01-01").breaking
    True
    >>> slower = mvp.with_values(change=[{"at": "2027-03-01T00:00:00Z", "gap": "52h"}])
    >>> [concern.kind for concern in tide.diff(mvp, slower, seed=3, at="2027-01-01").concerns]
    ['target', 'target']
    """
    question = ask(old, seed, at, when, samples=True, early=True)
    if not isinstance(new, World):
        raise wrong_type("new", new, "the edited world, such as old.with_values(...)")
    delay = 0 if lead is None else question.duration("lead", lead, least=0)
    question = replace(question, asked=min(question.asked + delay, LATEST_TIME))
    now, landing = question.asked, when.get("landing")
    knobs, hidden = knob_changes(old, new), list(_hidden_edits(old, new, seed, landing))
    old, new = question.world, landed(new, landing) if new.game else new

    own = [world.seed if seed is None else question.seed for world in (old, new)]
    sample = affordable_sample(old, new, now) if None in own else None
    pairs = [(_or(own[0], each), _or(own[1], each)) for each in sample or [0]]
    work = LongWork(len(pairs) + len(new.changes), progress)
    comparison = compare(old, new, now, pairs, work.advance)
    pairs.sort(key=lambda pair: pair != comparison.seeds)

    harm = _impact(question, new, pairs, sampled=own[1] is None, work=work)
    crossings = [*_past_crossings(new, pairs, harm), *harm.crossings]
    run, run_concerns = compare_runs(old, new, pairs, sampled=sample is not None)
    concerns = [*hidden, *run_concerns, *harm.concerns]
    if sample and not comparison.holds_for_any_seed:
        concerns.insert(0, _unproved(sample))
    remedy = find_remedy(old, new, now, own[0] != own[1]) if comparison.breaking else None
    work.advance(work.total - work.done)
    return Diff(
        question=question,
        new=new,
        lead=delay,
        sample=sample,
        is_what_if=own != [old.seed, new.seed] or landing is not None,
        knobs=tuple(knobs),
        pool_edits=tuple(pool_edits(old, new)),
        comparison=comparison,
        concerns=tuple(concerns),
        cautions=(*(concern.message for concern in hidden), *_dates_moved(old, new)),
        impact=harm,
        crossings=tuple(crossings),
        run=run,
        remedy=remedy,
    )


def last_bounds(world: World) -> dict[str, object] | None:
    return bounds_keys(world.periods[-1].tuning) if world.tuning else None


def new_clock(question: Question, new: World, seed: int) -> Clock:
    """How the new world's own times are shown."""
    if new.game:
        return TickClock(new.run(seed))
    return WallClock(new.origin, UTC) if question.world.game else question.clock


def _or(seed: int | None, sampled: int) -> int:
    return sampled if seed is None else seed


def _impact(
    question: Question, new: World, pairs: Sequence[SeedPair], *, sampled: bool, work: LongWork
) -> Impact:
    if new.tuning is None:
        return Impact()
    old, now = question.world, question.asked
    if old.clock != new.clock:
        old, now = replace(new, tuning=None, changes=()), new.origin
    old_seeds, seeds = (list(dict.fromkeys(side)) for side in zip(*pairs, strict=True))
    return impact(
        old,
        new,
        now,
        seeds,
        clock=new_clock(question, new, seeds[0]),
        sampled=sampled,
        old_seeds=old_seeds,
        advance=work.advance,
    )


def _past_crossings(new: World, pairs: Sequence[SeedPair], harm: Impact) -> Iterator[Crossing]:
    seeds = list(dict.fromkeys(seed for _, seed in pairs))
    for place in range(1, len(new.periods) - len(harm.crossings) if new.tuning else 0):
        yield measure_crossing(new, place, seeds)


def _hidden_edits(old: World, new: World, seed: object, landing: object) -> Iterator[Concern]:
    if seed is not None and old.seed != new.seed:
        yield Concern("unproved", _SEED_HIDDEN, keys=("seed",))
    landings = {world.game.landing_month for world in (old, new) if world.game}
    if landing is not None and len(landings) > 1:
        yield Concern("unproved", _LANDING_HIDDEN, keys=("landing",))


def _dates_moved(old: World, new: World) -> Iterator[str]:
    games = (world.game for world in (old, new) if world.game)
    if len({(game.calendar, game.landing_month) for game in games}) > 1:
        yield _DATES_MOVE


def _unproved(sample: range) -> Concern:
    tried = "Seed 1 shows" if len(sample) == 1 else f"Seeds 1 to {len(sample)} show"
    return Concern(
        "unproved",
        f"{tried} no harm, but the edit alters how the deck is dealt, so another seed might. "
        "Give the world's seed to be sure.",
        share=0,
    )


def _parting_keys(parting: Parting | None) -> dict[str, object] | None:
    return parting and {side: d and docking_keys(d) for side, d in parting._asdict().items()}
