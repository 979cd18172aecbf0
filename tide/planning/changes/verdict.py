"""What `tide.diff` answers with, and its verdict: as a sentence, and as findings on lines."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from tide.common.answer import Answer, briefly
from tide.common.wording import counted, some
from tide.config.contracts import GameTime
from tide.config.targets import RHYTHM
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.asking.question import Question
from tide.planning.changes.catches import CoverageChange
from tide.planning.changes.concerns import (
    BREAKING,
    CONCERNS,
    Acceptance,
    Concern,
    acceptances,
    counted_by_kind,
    not_breaking,
)
from tide.planning.changes.debuts import Debut, called_off, taken_out
from tide.planning.changes.edits import KnobChange, PoolEdit, Redated, edited_keys, likeliest
from tide.planning.changes.impact import Impact, guarantees, misses_a_target
from tide.planning.changes.remedy import Fix, NoRemedy, Remedy
from tide.planning.changes.runs import PacingChange, RunChange
from tide.planning.changes.timelines import Comparison
from tide.planning.contract.moment import played
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.search import Filter, Walk
from tide.planning.waits.promises import Crossing, bounds_keys, periods_keys
from tide.planning.waits.saves import AcrossSaves
from tide.schedule.epochs import period_at
from tide.schedule.errors import LATEST_TIME
from tide.source import Finding, Problem
from tide.source.findings import place_findings

DiffStatus = Literal["breaking", "concerns", "accepted", "same", "safe"]

_MOST_PRINTED = 5
_CYCLES_COMPARED = 5


class Timelines(NamedTuple):
    """The old world's dockings and the new one's, each for the same `length` from its start.

    A forecast begins later than its start if its world does. `parting` is where they first
    differ, if that is in view.
    """

    forecasts: tuple[Forecast, ...]
    starts: tuple[int, int]
    length: int
    parting: int | None


@dataclass(frozen=True, slots=True)
class Diff(Answer):
    """What `tide.diff` gives. Its question is about the old world, with the lead added.

    `sample` holds the seeds that stood in for a missing one. `is_what_if` is whether a seed or
    a landing was given in place of the configs' own, so that the verdict is for that one only.
    `scope` names the seeds and the landing that it holds for.
    `new_clock` shows the new world's times, whose run days may not be the old one's. `written` has
    both worlds as they were given: an edit that breaks only some saves is shown in one of those.
    """

    question: Question
    new: World
    written: tuple[World, World] = field(repr=False)
    lead: int
    sample: range | None
    is_what_if: bool
    scope: str
    knobs: tuple[KnobChange, ...]
    pool_edits: tuple[PoolEdit, ...]
    redated: tuple[Redated, ...]
    comparison: Comparison
    concerns: tuple[Concern, ...]
    cautions: tuple[str, ...]
    impact: Impact
    crossings: tuple[Crossing, ...]
    new_clock: Clock
    run: RunChange | None
    pacing: PacingChange | None
    coverage: CoverageChange | None
    remedy: Remedy | NoRemedy | None
    fix: Fix | None

    def __repr__(self) -> str:
        concerns = (f"- {concern.message}" for concern in self.concerns[:_MOST_PRINTED])
        lines = [self.verdict, *concerns]
        if more := self.concerns[_MOST_PRINTED:]:
            lines.append(f"- And {len(more):,} more, in `concerns`.")
        return briefly(lines, self.question.notes)

    @property
    def breaking(self) -> bool:
        return self.comparison.breaking

    @property
    def accepted(self) -> tuple[Concern, ...]:
        """The concerns that a change's `accept` waives. They are not among `concerns`."""
        return self.impact.accepted

    @property
    def saves(self) -> AcrossSaves | None:
        """What the edit does across all saves; None unless the world has [saves]."""
        return self.impact.saves

    def timelines(self) -> Timelines | None:
        """Internal: both worlds over a few cycles, around where they part or else from now.

        None unless both have a schedule, on the same kind of clock.
        """
        old, new, now = self.question.world, self.new, self.question.now
        if old.tuning is None or new.tuning is None or old.clock != new.clock:
            return None
        # Runs that land at different ticks are set side by side by their days, as players see them.
        shift = self.new_clock.beginning - self.question.clock.beginning if old.game else 0
        mismatch = None if shift else self.comparison.first_parting
        t = mismatch.start if mismatch else now
        cycles = [period_at(world.periods, t).tuning.cycle for world in (old, new)]
        step = min(max(cycles), 3 * min(cycles))
        start = max(t - step if mismatch else t, min(old.origin, new.origin))
        length = min(_CYCLES_COMPARED * step, LATEST_TIME + 1 - start - max(shift, 0))

        def side(world: World, seed: int, clock: Clock, start: int) -> Forecast:
            question = replace(self.question, world=world, seed=seed, clock=clock)
            walk = Walk(world, world.schedule(seed), Filter())
            since = max(start, world.origin)
            return Forecast(
                question, walk, since, max(start + length, since + 1), None, walk.filter
            )

        starts = (start, start + shift)
        sides = map(
            side, (old, new), self.comparison.seeds, (self.question.clock, self.new_clock), starts
        )
        altered = self.comparison.first_altered
        is_first = mismatch and not (altered and altered.start < t)
        return Timelines(tuple(sides), starts, length, t if is_first else None)

    @property
    def to_accept(self) -> list[Acceptance]:
        """The lines that would accept the `concerns`, as far as any can be."""
        return [] if self.breaking else acceptances(self.new, self.concerns)

    @property
    def status(self) -> DiffStatus:
        """The verdict in a word: "breaking", "concerns", "accepted", "same" or "safe"."""
        if self.breaking:
            return "breaking"
        if self.concerns:
            return "concerns"
        if self.accepted:
            return "accepted"
        differs = self.knobs or self.comparison.first_parting or self.first_difference is not None
        return "safe" if differs else "same"

    @property
    def verdict(self) -> str:
        """The sentences with which `tide diff` opens."""
        scope = self.scope
        match self.status:
            case "breaking":
                return (
                    "Breaking: this edit alters dockings that have begun, or the round under "
                    f"way, {scope}."
                )
            case "concerns":
                told = not_breaking(self.concerns, f", judged {scope}", _share_harmed(self))
                return " ".join((told, *_lands_lost(self)))
            case "accepted":
                known = counted_by_kind(self.accepted)
                known += _share_harmed(self)
                told = f"Not breaking {scope}, and its only harm is accepted: {known}."
                return " ".join((told, *_caveats(self)))
            case "same":
                return "No difference: the two configs mean the same."
            case "safe":
                when = self.question.clock.full(self.question.asked)
                return " ".join((f"Safe {scope}, as of {when}:", *_why_safe(self), *_caveats(self)))

    @property
    def is_qualified(self) -> bool:
        """Internal: whether its "Safe" comes with words that one for several worlds would lose."""
        return self.is_what_if or bool(self.accepted) or any(_caveats(self))

    def findings(self, path: str) -> list[Finding]:
        """Internal: the verdict as findings on the edited lines of the new config, at `path`."""
        edited, text = edited_keys(*self.written), self.written[1].text
        problems = [
            CONCERNS[concern.kind].rule.at(
                likeliest(edited, concern.keys, concern.change),
                concern.message,
                CONCERNS[concern.kind].help + _or_accept(self, concern),
            )
            for concern in self.concerns
        ]
        if self.breaking:
            keys = ("kind", "seed", "origin", *RHYTHM, "at", "calendar")
            problems.insert(
                0, BREAKING.at(likeliest(edited, keys, _to_blame(self)), *_broken(self))
            )
        return list(place_findings(path, text, _on_lines(text, problems)))

    @property
    def debuts(self) -> tuple[Debut, ...]:
        return self.impact.debuts

    @property
    def first_difference(self) -> int | None:
        """When the dockings first differ, from now on; on a game clock, by run day too."""
        by_run_day = self.run.dockings_part(self.question.asked) if self.run else None
        times = (self.comparison.first_difference, by_run_day)
        return min((t for t in times if t is not None), default=None)

    @property
    def misses_a_target(self) -> bool:
        """Internal: whether the new world does, from now on, through this edit or not."""
        is_paced_badly = self.pacing is not None and bool(self.pacing.new.misses)
        return is_paced_badly or misses_a_target(self.new, self.question.asked)

    @property
    def guarantees_lost_and_gained(self) -> tuple[list[str], list[str]]:
        """Internal: what only the old world's last tuning guarantees, and only the new one's."""
        old = self.question.world
        # The two floors are left out of these lists. Only a concern tells of those.
        targets = replace(old.targets, min_window=None, min_gap=None)
        sides = [
            (
                set(guarantees(world.periods[-1].tuning, targets)) if world.tuning else set(),
                world.units,
            )
            for world in (old, self.new)
        ]
        lost, gained = (
            sorted(each.words(units) for each in ours - theirs)
            for (ours, units), (theirs, _) in (sides, sides[::-1])
        )
        return lost, gained

    def json_keys(self) -> dict[str, object]:
        old, new, result = self.question.world, self.new, self.comparison
        lost, gained = self.guarantees_lost_and_gained
        return self.question.json_keys() | {
            "seed": str(result.seeds[0]),
            "new_seed": str(result.seeds[1]),
            "sampled": self.sample is not None,
            "seeds": len(self.sample) if self.sample else 1,
            "t": self.question.asked,
            "live": result.is_live,
            "breaking": result.breaking,
            "verdict": self.verdict,
            "concerns": self.concerns,
            "accepted": self.accepted,
            "to_accept": self.to_accept,
            "saves": self.saves,
            "fix": self.fix,
            "first_difference": self.first_difference,
            "cautions": list(self.cautions),
            "knobs": self.knobs,
            "pool_edits": self.pool_edits,
            "before": last_bounds(old),
            "after": last_bounds(new),
            "old_periods": periods_keys(old) if old.tuning else [],
            "periods": periods_keys(new) if new.tuning else [],
            "crossings": self.crossings,
            "debuts": self.debuts,
            "guarantees_lost": lost,
            "guarantees_gained": gained,
            "cut_short": self.impact.cut_short,
            "first_altered": result.first_altered,
            "first_docking": result.first_parting,
            "run": self.run,
            "pacing": self.pacing,
            "coverage": self.coverage,
            "safe_change": self.remedy.json_keys() if isinstance(self.remedy, Remedy) else None,
            "no_safe_change": self.remedy.reason if isinstance(self.remedy, NoRemedy) else None,
        }


def last_bounds(world: World) -> dict[str, object] | None:
    return bounds_keys(world.periods[-1].tuning) if world.tuning else None


def _share_harmed(diff: Diff) -> str:
    return f"; {diff.saves.words}" if diff.saves and diff.saves.changes else ""


def _or_accept(diff: Diff, concern: Concern) -> str:
    if (fix := diff.fix) and fix.change == concern.owner and concern.kind in ("cut", "promise"):
        return f" Or put {fix.toml.strip()} in change {fix.change + 1}."
    lines = (each for each in diff.to_accept if each.change == concern.owner)
    return "".join(f" To accept it, put {x.toml.strip()} in change {x.change + 1}." for x in lines)


def _why_safe(diff: Diff) -> Iterator[str]:
    if diff.saves and diff.saves.changes:
        yield f"{diff.saves.words}."
        return
    result = diff.comparison
    parts = result.first_difference
    if parts is None and result.first_parting:
        parts = result.first_parting.start
    if parts is None:
        is_other_run = diff.run and diff.run.first_day is not None
        yield "no docking moves." if is_other_run else "no docking changes from now on."
    else:
        if result.is_live:
            yield "only a scheduled change alters what docks."
        elif diff.question.world.tuning is None:
            yield "the old world has no dockings to rewrite."
        else:
            yield "the old world is not live yet."
        when = diff.question.clock.full(parts)
        if diff.sample:
            yield f"In the sampled seeds, the schedules part at {when} or later."
        else:
            yield f"The schedules part at {when}."


def _lands_lost(diff: Diff) -> Iterator[str]:
    old, now = diff.question.world, diff.question.asked
    if labels := [*map(old.label, taken_out(old, diff.new, now))]:
        yield f"It takes {some(labels)} out of the pool."
    if labels := [*map(old.label, called_off(old, diff.new, now))]:
        yield f"It calls off the coming of {some(labels)}."


def _caveats(diff: Diff) -> Iterator[str]:
    yield from _lands_lost(diff)
    if run := diff.run:
        was, now = run.old.contract_days, run.new.contract_days
        if was != now:
            yield f"The contract goes from {counted(was, 'day')} to {now:,}."
        if run.events:
            yield f"The run has other times for {some([event.name for event in run.events])}."
    old, new = diff.question.world.game, diff.new.game
    if old and new and (took := _play_time(old)) != (takes := _play_time(new)):
        yield f"A contract goes from {took} of play to {takes}."
    if diff.coverage and diff.coverage.falls:
        yield "Some players catch a smaller share of the dockings."
    judged = {each.change for each in diff.saves.changes} if diff.saves else set()
    for place, limits in enumerate(diff.new.release.limits() if diff.new.release else ()):
        if limits.harms and place not in judged and limits.over_by > diff.question.asked:
            yield f"Change {place + 1} can still harm some saves, as it could before this edit."
            break
    if diff.knobs and diff.misses_a_target and not diff.accepted:
        yield "The world still misses a target, as it did before this edit."


def _play_time(game: GameTime) -> str:
    return played(game.run_from(1).contract_ticks / Fraction(str(game.ticks_per_second)))


def _to_blame(diff: Diff) -> int | None:
    """The change in the new world, if any, under which the first docking is rewritten."""
    altered = diff.comparison.first_altered
    if altered is None:
        return None
    t = altered.start
    if altered.old and altered.new and altered.old.end != altered.new.end:
        t = min(altered.old.end, altered.new.end)
    in_force = (period_at(world.periods, t) for world in (diff.question.world, diff.new))
    return max((place for period in in_force for place in period.changes), default=None)


def _broken(diff: Diff) -> tuple[str, str]:
    message = "This edit alters dockings that have begun, or the round under way."
    if altered := diff.comparison.first_altered:
        message += f" The first docks {diff.question.clock.full(altered.start)}."
    if isinstance(diff.remedy, Remedy):
        return message, f"{remedy_words(diff, diff.remedy)}\n{diff.remedy.block.rstrip()}"
    return message, no_remedy_words(diff.remedy) if diff.remedy else ""


def remedy_words(diff: Diff, remedy: Remedy) -> str:
    where = f"before change {remedy.before}" if remedy.before else "at the end"
    how = (
        "and restarts the schedule, which sends away any land that is in"
        if remedy.period.opens_epoch
        else "as the next round begins"
    )
    if diff.written[1].saves:
        return f"Undo it, and add this block {where}. Then check what it does to each save."
    return (
        f"Undo it, and add this block {where}. It takes effect "
        f"{diff.question.clock.full(remedy.period.start)}, {how}. It must reach players by then."
    )


def no_remedy_words(remedy: NoRemedy) -> str:
    return f"There is no safe change for this edit: {remedy.reason}."


def _on_lines(text: str, problems: list[Problem]) -> list[Problem]:
    if not problems:
        return []
    from tide.source.positions import Positions

    positions = Positions(text)
    return [replace(problem, span=positions.find(problem.key, False)) for problem in problems]
