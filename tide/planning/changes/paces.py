"""A contract's pacing, before and after an edit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from tide.config.checks.pacing import PacingCheck
from tide.config.world import Targets, World
from tide.planning.changes.concerns import Concern
from tide.schedule import QuestionError

if TYPE_CHECKING:
    from tide.planning.contract.pacing import Pacing

_KEYS = ("calendar", "threats", "longest_lull")


class PacingChange(NamedTuple):
    old: "Pacing"
    new: "Pacing"

    def json_keys(self) -> dict[str, object]:
        return {"old": self.old.figures_keys(), "new": self.new.figures_keys()}


def compare_pacing(old: World, new: World) -> tuple[PacingChange | None, list[Concern]]:
    """None unless both are on a game clock, and one has a threat or a need to be paced."""
    if old.game is None or new.game is None or not (_is_paced(old) or _is_paced(new)):
        return None, []
    from tide.planning.contract.pacing import pacing

    try:
        change = PacingChange(pacing(old), pacing(new))
    except QuestionError as refusal:
        if (old.game, old.targets) == (new.game, new.targets):
            return None, []
        message = f"The pacing was not compared. {refusal.message}"
        return None, [Concern("unproved", message, keys=_KEYS)]
    return change, list(_concerns(change, old.targets, new))


def _concerns(change: PacingChange, old_targets: Targets, new: World) -> Iterator[Concern]:
    """As for the tide: a miss that is new or worse, or a target moved to let the edit through."""
    was, now = _excess(change.old, old_targets), _excess(change.new, new.targets)
    no_worse: dict[str, Any] = {key: None for key in now if now[key] <= was[key]}
    check = PacingCheck(change.new.game, replace(new.targets, **no_worse), new.units)
    for miss in check.misses():
        if miss not in change.old.misses:
            yield Concern("target", miss, keys=_KEYS)
    for key, excess in _excess(change.new, old_targets).items():
        if excess and not was[key] and not now[key]:
            target = old_targets.written(change.old.question.world.units)[key]
            if isinstance(target, list):
                target = f"{target[0]} to {target[1]}"
            message = f"It is no longer certain that a contract meets the {key} target of {target}."
            yield Concern("guarantee", message, keys=(key, "calendar"))


def _excess(paced: "Pacing", targets: Targets) -> dict[str, int]:
    """How far the worst landing is from each target."""
    excess = {"threats": 0, "longest_lull": 0}
    for landing in paced.landings:
        if targets.threats is not None:
            least, most = targets.threats
            off_by = max(least - landing.threats, landing.threats - most)
            excess["threats"] = max(excess["threats"], off_by)
        if targets.longest_lull is not None:
            off_by = landing.longest_lull - targets.longest_lull
            excess["longest_lull"] = max(excess["longest_lull"], off_by)
    return excess


def _is_paced(world: World) -> bool:
    game, targets = world.game, world.targets
    is_marked = game is not None and any((game.threats, game.day_events, game.night_events))
    return is_marked or targets.threats is not None or targets.longest_lull is not None
