"""A rough worth, in hp, of each card's text. It is read from the effects, never from a name."""

from collections.abc import Iterable
from typing import NamedTuple, assert_never

from tide.archive import effects as fx
from tide.archive.world import HazardTemplate, PlayerTemplate, Template, World

WINNING = 1000.0
_WAY_OUT = 6.0


class Stakes(NamedTuple):
    """What each way of dealing with a hazard is worth."""

    cleared: float
    discarded: float
    kept: float


class Appraisal:
    def __init__(self, world: World) -> None:
        self._threat = world.threat
        self._ways_out = self._find_ways_out(world)
        self._stakes: dict[str, Stakes] = {}

    def stakes(self, hazard: HazardTemplate) -> Stakes:
        if hazard.id not in self._stakes:
            hooks = hazard.on_cleared, hazard.on_discarded, hazard.on_end_of_turn
            self._stakes[hazard.id] = Stakes(*(self.worth(hook_steps(hook)) for hook in hooks))
        return self._stakes[hazard.id]

    def card(self, template: PlayerTemplate) -> float:
        best = max((self.worth(way.steps) for way in template.ways), default=0.0)
        return best - template.energy_cost / 4

    def worth(self, steps: Iterable[fx.Effect]) -> float:
        return sum(map(self._step, steps))

    def _step(self, step: fx.Effect) -> float:
        match step:
            case fx.DealProgress():
                return step.base + (step.bonus.amount * 0.6 if step.bonus else 0)
            case fx.Heal():
                return step.amount
            case fx.Damage():
                return -step.amount
            case fx.GainEnergy() | fx.Brace():
                return step.amount / 2
            case fx.ForceDestroy():
                return -2.0 * step.amount
            case fx.Draw():
                return step.player / 2 - step.world
            case fx.DiscardThenDraw():
                return step.player / 2
            case fx.OfferBoon():
                return step.choose_count
            case fx.SurviveWorld():
                return WINNING
            case fx.AddThreatToWorldDeck():
                return self._added(self._threat, "worldDrawTop") if self._threat else 0
            case fx.AddCard() | fx.GainCard() | fx.AddPlayerCardToTop() | fx.AddWorldCardToDeck():
                return self._added(step.template, step.dest)
            case fx.ReturnWorldCards() | fx.ReturnPlayerDiscardToTop() | fx.RecallPlayerDiscard():
                return 0
            case fx.Nothing() | fx.DestroySelf() | fx.Modal() | fx.Sequence():
                return 0
            case _:
                assert_never(step)

    def _added(self, template_id: str, dest: fx.Destination) -> float:
        is_hazard = fx.is_world_pile(dest)
        if template_id in self._ways_out:
            return _WAY_OUT if is_hazard else _WAY_OUT / 2
        return -1.5 if is_hazard else 1

    def _find_ways_out(self, world: World) -> set[str]:
        """The cards that win the game, and those that bring such a card into it."""
        found: set[str] = set()
        steps = {name: _own_steps(template) for name, template in world.templates.items()}
        while more := {
            name
            for name in steps.keys() - found
            if any(self._leads_out(step, found) for step in steps[name])
        }:
            found |= more
        return found

    def _leads_out(self, step: fx.Effect, ways_out: set[str]) -> bool:
        if isinstance(step, fx.AddThreatToWorldDeck):
            return self._threat in ways_out
        if isinstance(step, fx.AddsCard):
            return step.template in ways_out
        return isinstance(step, fx.SurviveWorld)


def hook_steps(hook: fx.Effect) -> list[fx.Effect]:
    return [step for step in fx.steps_of(hook) if not isinstance(step, fx.Selecting)]


def _own_steps(template: Template) -> list[fx.Effect]:
    if isinstance(template, PlayerTemplate):
        return [step for way in template.ways for step in way.steps]
    return [step for hook in template.hooks.values() for step in hook_steps(hook)]
