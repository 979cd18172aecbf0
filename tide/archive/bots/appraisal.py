"""A rough worth, in hp, of each card's text. It is read from the effects, never from a name."""

from collections.abc import Sequence
from typing import NamedTuple

from tide.archive import effects as fx
from tide.archive.world import HazardTemplate, PlayerTemplate, Template, World
from tide.common.errors import unknown_case

WINNING = 1000.0
_WAY_OUT = 6.0
# What a hazard costs, in hp, by taking a player card's place in the next hand.
_CLUTTER = 1.0


class Stakes(NamedTuple):
    """What each way of dealing with a hazard is worth, and the damage that it does."""

    cleared: float
    discarded: float
    kept: float
    damage_if_cleared: int
    damage_if_discarded: int


class Promise(NamedTuple):
    """What one way of playing a card does."""

    worth: float
    damage: int
    wins: bool
    draws_cards: bool
    draws_hazards: bool


class Appraisal:
    """The rough worth of each card of a world.

    `promises` are by template id and choice, and the rest by template id.
    """

    def __init__(self, world: World) -> None:
        self._threat = world.threat
        self.junk = {name for name, card in world.templates.items() if _is_junk(card)}
        self._ways_out = self._find_ways_out(world)
        self.stakes: dict[str, Stakes] = {}
        self.cards: dict[str, float] = {}
        self.gain_by_discarding: dict[str, float] = {}
        self.gain_by_clearing: dict[str, float] = {}
        self.promises: dict[tuple[str, int | None], Promise] = {}
        for name, template in world.templates.items():
            if isinstance(template, HazardTemplate):
                self._weigh(template, self._stakes(template))
            else:
                promises = {(name, way.choice): self._promise(way.steps) for way in template.ways}
                best = max((promise.worth for promise in promises.values()), default=0.0)
                self.cards[name] = best - template.energy_cost / 4
                self.promises |= promises
        for face_down in {template.face_down for template in world.concealable}:
            alike = [self.stakes[t.id] for t in world.concealable if t.face_down == face_down]
            self._weigh(face_down, _any_of(alike))

    def _weigh(self, hazard: HazardTemplate, stakes: Stakes) -> None:
        # A hazard that is kept once tends to be kept twice.
        cost_of_keeping = 2 * (_CLUTTER - stakes.kept)
        otherwise = -cost_of_keeping
        if hazard.discardable:
            otherwise = max(otherwise, stakes.discarded)
        self.stakes[hazard.id] = stakes
        self.gain_by_discarding[hazard.id] = stakes.discarded + cost_of_keeping
        self.gain_by_clearing[hazard.id] = stakes.cleared - otherwise

    def _stakes(self, hazard: HazardTemplate) -> Stakes:
        hooks = hazard.on_cleared, hazard.on_discarded, hazard.on_end_of_turn
        cleared, discarded, kept = (self._promise(fx.hook_steps(hook)) for hook in hooks)
        return Stakes(cleared.worth, discarded.worth, kept.worth, cleared.damage, discarded.damage)

    def _promise(self, steps: Sequence[fx.Effect]) -> Promise:
        return Promise(
            worth=sum(map(self._step, steps)),
            damage=fx.damage(steps),
            wins=any(isinstance(step, fx.SurviveWorld) for step in steps),
            draws_cards=any(
                isinstance(s, fx.Draw | fx.DiscardThenDraw) and s.player for s in steps
            ),
            draws_hazards=any(isinstance(step, fx.Draw) and step.world for step in steps),
        )

    def _step(self, step: fx.Effect) -> float:
        match step:
            case fx.DealProgress() | fx.DealProgressAll():
                return step.base + (step.bonus.amount * 0.6 if step.bonus else 0)
            case fx.DealProgressScaled():
                return step.base + step.amount
            case fx.DamageScaled():
                return -step.base - step.amount
            case fx.DestroyCardInHand():
                return -step.min
            case fx.Heal() | fx.ExileTopWorldCards():
                return step.amount
            case fx.Damage():
                return -step.amount
            case fx.GainEnergy() | fx.Brace() | fx.GainLight():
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
                raise unknown_case(step)

    def _added(self, template_id: str, dest: fx.Destination) -> float:
        is_hazard = fx.is_world_pile(dest)
        if template_id in self._ways_out:
            return _WAY_OUT if is_hazard else _WAY_OUT / 2
        return -1.5 if is_hazard or template_id in self.junk else 1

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


def _is_junk(template: Template) -> bool:
    """A card that can only be got rid of, at a price that grows with the like of it in hand."""
    return (
        isinstance(template, PlayerTemplate)
        and template.exhaust
        and isinstance(template.effect, fx.DamageScaled)
    )


def _any_of(alike: list[Stakes]) -> Stakes:
    """A concealed hazard's worth: the mean of those that it could be, with their worst damage."""
    return Stakes(
        cleared=sum(stakes.cleared for stakes in alike) / len(alike),
        discarded=sum(stakes.discarded for stakes in alike) / len(alike),
        kept=sum(stakes.kept for stakes in alike) / len(alike),
        damage_if_cleared=max(stakes.damage_if_cleared for stakes in alike),
        damage_if_discarded=max(stakes.damage_if_discarded for stakes in alike),
    )


def _own_steps(template: Template) -> list[fx.Effect]:
    if isinstance(template, PlayerTemplate):
        return [step for way in template.ways for step in way.steps]
    return [step for hook in template.hooks.values() for step in fx.hook_steps(hook)]
