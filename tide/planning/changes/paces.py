"""A contract's pacing, before and after an edit."""

from typing import TYPE_CHECKING, NamedTuple

from tide.config.world import World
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
    misses = (miss for miss in change.new.misses if miss not in change.old.misses)
    return change, [Concern("target", miss, keys=_KEYS) for miss in misses]


def _is_paced(world: World) -> bool:
    game, targets = world.game, world.targets
    is_marked = game is not None and any((game.threats, game.day_events, game.night_events))
    return is_marked or targets.threats is not None or targets.longest_lull is not None
