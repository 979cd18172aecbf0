"""What a row does to a live world when it is made as a change, and when it would do least."""

from dataclasses import dataclass

from tide.config.editing import changed_knobs
from tide.config.world import World
from tide.planning.asking.question import Question
from tide.planning.changes.concerns import Acceptance, Concern, acceptances
from tide.planning.changes.impact import Impact, impact_of
from tide.planning.plans.answer import Plan
from tide.planning.plans.plan import plan
from tide.planning.waits.promises import Crossing
from tide.planning.waits.saves import AcrossSaves
from tide.schedule import Docking


@dataclass(frozen=True, slots=True)
class Retune:
    """The change that a row would write, as `diff` would judge it.

    `crossing` has the waits across it. `gentler` is the plan for the same change at a later time,
    if some time does less harm.
    """

    row: int
    concerns: tuple[Concern, ...]
    accepted: tuple[Concern, ...]
    to_accept: list[Acceptance]
    cut_short: tuple[Docking, ...]
    crossing: Crossing
    gentler: Plan | None
    saves: AcrossSaves | None

    def json_keys(self) -> dict[str, object]:
        return {
            "row": self.row,
            "takes_effect": self.crossing.after.start,
            "concerns": self.concerns,
            "accepted": self.accepted,
            "to_accept": self.to_accept,
            "cut_short": self.cut_short,
            "crossing": self.crossing,
            "gentler": self.gentler,
            "saves": self.saves,
        }


def retune_of(question: Question, row: int, retuned: World) -> Retune:
    """What a world's last change does, where the question's world lacks it."""
    found = impact_of(question, retuned)
    gentler = None
    if any(concern.kind in ("cut", "promise") for concern in found.concerns):
        gentler = _best_plan(question, retuned)
    if gentler and _harm(impact_of(question, gentler.world)) >= _harm(found):
        gentler = None
    return Retune(
        row,
        concerns=found.concerns,
        accepted=found.accepted,
        to_accept=acceptances(retuned, found.concerns),
        cut_short=() if question.seed is None else found.cut_short,
        crossing=found.crossings[-1],
        gentler=gentler,
        saves=found.saves,
    )


def _best_plan(question: Question, retuned: World) -> Plan | None:
    world, change = question.world, retuned.changes[-1]
    today, tuning = world.periods[-1].tuning, change.tuning
    knobs = changed_knobs(today, tuning, world.units)
    knobs.pop("pool", None)
    plans = plan(
        world,
        add=[land for land in tuning.pool if land not in today.pool],
        remove=[land for land in today.pool if land not in tuning.pool],
        set=knobs,
        from_=change.at,
        keep_order=True,
        top=1,
        seed=question.seed,
        at=question.asked,
    ).plans
    return plans[0] if plans else None


def _harm(found: Impact) -> tuple[float, ...]:
    """How bad an edit is, in the order in which `plan` ranks."""
    if found.saves:
        return found.saves.harmed_share, found.saves.at_most or 0
    others = [concern for concern in found.concerns if concern.kind != "cut"]
    overdue = sum(concern.excess for concern in others if concern.kind == "promise")
    return len(others), len(found.unwarned), overdue
