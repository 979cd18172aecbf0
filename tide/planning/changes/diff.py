"""What an edit does to a live world."""

from dataclasses import dataclass, replace
from typing import Unpack

from tide.common.answer import Answer
from tide.config.arguments import Duration, wrong_type
from tide.config.world import World
from tide.planning.asking.question import Question, Seed, When, ask, landed
from tide.planning.changes.compare import Comparison, compare
from tide.planning.changes.remedy import NoRemedy, Remedy
from tide.planning.changes.timelines import Parting
from tide.planning.dockings.stays import docking_keys
from tide.planning.waits.crossings import bounds_keys
from tide.schedule import Time
from tide.schedule.errors import LATEST_TIME


@dataclass(frozen=True, slots=True)
class Diff(Answer):
    """What `tide.diff` gives. Its question is about the old world, with the lead added."""

    question: Question
    new: World
    lead: int
    comparison: Comparison

    @property
    def breaking(self) -> bool:
        return self.comparison.breaking

    def json_keys(self) -> dict[str, object]:
        result, remedy = self.comparison, self.comparison.remedy
        safe_change = None
        if isinstance(remedy, Remedy):
            safe_change = {
                "toml": remedy.block,
                "at": remedy.at,
                "takes_effect": remedy.period.start,
                "new_epoch": remedy.period.opens_epoch,
            }
        return self.question.json_keys() | {
            "seed": str(result.seeds[0]),
            "new_seed": str(result.seeds[1]),
            "sampled": result.is_sampled,
            "t": self.question.asked,
            "live": result.is_live,
            "breaking": result.breaking,
            "first_difference": result.first_difference,
            "cautions": result.cautions,
            "knobs": [knob._asdict() for knob in result.knobs],
            "before": last_bounds(self.question.world),
            "after": last_bounds(self.new),
            "guarantees_lost": result.lost,
            "guarantees_gained": result.gained,
            "cut_short": [docking_keys(docking) for docking in result.cut_short],
            "first_altered": _parting_keys(result.first_altered),
            "first_docking": _parting_keys(result.first_parting),
            "safe_change": safe_change,
            "no_safe_change": remedy.reason if isinstance(remedy, NoRemedy) else None,
        }


def diff(
    old: World,
    new: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    lead: Duration | None = None,
    **when: Unpack[When],
) -> Diff:
    """What replacing `old` with `new` does to players, if it reaches them `lead` after `at`.

    With no seed, seeds 1 to 100 are tried. Raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> mvp = tide.preset("mvp")
    >>> tide.diff(mvp, mvp.with_values(dock_window="40h"), at="2027-01-01").breaking
    True
    """
    question = ask(old, seed, at, when, samples=True, early=True)
    if not isinstance(new, World):
        raise wrong_type("new", new, "the edited world, such as old.with_values(...)")
    if new.game:
        new = landed(new, when.get("landing"))
    delay = 0 if lead is None else question.duration("lead", lead, least=0)
    question = replace(question, asked=min(question.asked + delay, LATEST_TIME))
    given_seed = None if seed is None else question.seed
    return Diff(question, new, delay, compare(question.world, new, question.asked, given_seed))


def last_bounds(world: World) -> dict[str, object] | None:
    return bounds_keys(world.periods[-1].tuning) if world.tuning else None


def _parting_keys(parting: Parting | None) -> dict[str, object] | None:
    return parting and {side: d and docking_keys(d) for side, d in parting._asdict().items()}
