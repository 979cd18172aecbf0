"""What `tide.diff` answers with."""

from dataclasses import dataclass

from tide.common.answer import Answer
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.asking.question import Question
from tide.planning.changes.catches import CoverageChange
from tide.planning.changes.compare import Comparison
from tide.planning.changes.concerns import Concern, misses_a_target
from tide.planning.changes.debuts import Debut, taken_out
from tide.planning.changes.impact import Impact
from tide.planning.changes.knobs import KnobChange, PoolEdit, Redated, guarantees
from tide.planning.changes.paces import PacingChange
from tide.planning.changes.remedy import NoRemedy, Remedy
from tide.planning.changes.runs import RunChange
from tide.planning.changes.timelines import Parting
from tide.planning.dockings.stays import docking_keys
from tide.planning.waits.crossings import Crossing, bounds_keys, periods_keys


@dataclass(frozen=True, slots=True)
class Diff(Answer):
    """What `tide.diff` gives. Its question is about the old world, with the lead added.

    `sample` holds the seeds that stood in for a missing one. `is_what_if` is whether a seed or
    a landing was given in place of the configs' own, so that the verdict is for that one only.
    `new_clock` shows the new world's times, whose run days may not be the old one's.
    """

    question: Question
    new: World
    lead: int
    sample: range | None
    is_what_if: bool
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

    @property
    def breaking(self) -> bool:
        return self.comparison.breaking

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
    def lands_taken_out(self) -> list[str]:
        """Internal: of those in the pool today, for good or for a while."""
        return taken_out(self.question.world, self.new, self.question.asked)

    @property
    def misses_a_target(self) -> bool:
        """Internal: whether the new world does, from now on, through this edit or not."""
        is_paced_badly = self.pacing is not None and bool(self.pacing.new.misses)
        return is_paced_badly or misses_a_target(self.new, self.question.asked)

    @property
    def guarantees_lost_and_gained(self) -> tuple[list[str], list[str]]:
        """Internal: between the two sides' last tunings, by the old targets."""
        old = self.question.world
        before, after = guarantees(old, old.targets), guarantees(self.new, old.targets)
        return sorted(before - after), sorted(after - before)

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
            "guarantees_lost": lost,
            "guarantees_gained": gained,
            "cut_short": [docking_keys(docking) for docking in self.impact.cut_short],
            "first_altered": _parting_keys(result.first_altered),
            "first_docking": _parting_keys(result.first_parting),
            "run": self.run and self.run.json_keys(),
            "pacing": self.pacing and self.pacing.json_keys(),
            "coverage": self.coverage and self.coverage.json_keys(),
            "safe_change": self.remedy.json_keys() if isinstance(self.remedy, Remedy) else None,
            "no_safe_change": self.remedy.reason if isinstance(self.remedy, NoRemedy) else None,
        }


def last_bounds(world: World) -> dict[str, object] | None:
    return bounds_keys(world.periods[-1].tuning) if world.tuning else None


def _parting_keys(parting: Parting | None) -> dict[str, object] | None:
    return parting and {side: d and docking_keys(d) for side, d in parting._asdict().items()}
