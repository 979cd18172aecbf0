"""What can ever happen in a world, and which cards are rewards.

It errs one way: what it rules out cannot happen.
"""

from collections.abc import Iterator
from math import inf

from tide.archive import effects as fx
from tide.archive.world import (
    HAND_SIZE,
    HazardTemplate,
    Hook,
    PlayerTemplate,
    Template,
    Trigger,
    World,
)


class Reach:
    """What can happen: the `cards` that can come into a game, and the `steps` that can run."""

    def __init__(self, world: World) -> None:
        self._world = world
        decks = world.starter_deck, *(act.cards for act in world.acts)
        self.cards = {card for deck in decks for card, copies in deck if copies}
        self.steps = set(fx.hook_steps(world.passive))
        known = None
        while known != (known := (len(self.cards), len(self.steps))):
            self._take_stock()
            self.cards |= {card for step in self.steps for card in self._brought_by(step)}
            self.steps |= {s for card in self.cards for s in self._steps_of(world.templates[card])}

    @property
    def can_win(self) -> bool:
        return fx.SurviveWorld() in self.steps

    def why_hook_cannot_fire(self, hazard: HazardTemplate, hook: Hook) -> str | None:
        if hook == "onEndOfTurn":
            return None
        if hook == "onDiscarded":
            return None if hazard.discardable else "it cannot be discarded"
        hits = list(self._hits_on(hazard))
        if not hits:
            return "no card that comes into play can hit it"
        if hook == "onPartialClear":
            return None if min(hits)[0] < hazard.cost else "every hit clears it"
        most = max(most for _, most in hits)
        if most > 0:
            most = self._most_in_a_turn(hazard)
        if most >= hazard.cost:
            return None
        return f"it costs {hazard.cost}, and no turn can deal it more than {most} progress"

    def _take_stock(self) -> None:
        steps = self.steps
        has_light = any(isinstance(step, fx.GainLight) and step.amount for step in steps)
        self._most_light = inf if has_light else max(self._world.start_light - 1, 0)
        kinds = fx.DealProgress, fx.DealProgressAll, fx.DealProgressScaled
        self._hits = [step for step in steps if isinstance(step, kinds)]
        # A draw, a boon or a hook that hits could make a turn go on without a limit that we know.
        self._turns_are_bounded = not any(
            isinstance(step, fx.OfferBoon | fx.DealProgressAll | fx.DealProgressScaled)
            or (isinstance(step, fx.Draw | fx.DiscardThenDraw) and step.player)
            for step in steps
        )
        templates = [self._world.templates[card] for card in self.cards]
        self._ways = [way for t in templates if isinstance(t, PlayerTemplate) for way in t.ways]
        self._targets = {
            template.tags
            for template in templates
            if isinstance(template, HazardTemplate) and template.light_needed <= self._most_light
        }

    def _hits_on(self, hazard: HazardTemplate) -> Iterator[tuple[int, float]]:
        """The least and the most progress of each hit that can land on it."""
        for hit in self._hits:
            if hazard.light_needed > self._most_light and not isinstance(hit, fx.DealProgressAll):
                continue
            if isinstance(hit, fx.DealProgressScaled):
                yield hit.base, inf if hit.amount else hit.base
            elif isinstance(hit, fx.DealProgressAll) or (
                hit.base or not hit.bonus or hit.bonus.tag in hazard.tags
            ):
                yield hit.against(hazard.tags), hit.against(hazard.tags)

    def _most_in_a_turn(self, hazard: HazardTemplate) -> float:
        if not self._turns_are_bounded:
            return inf
        return HAND_SIZE * max(way.progress_against(hazard.tags) for way in self._ways)

    def _steps_of(self, template: Template) -> Iterator[fx.Effect]:
        if isinstance(template, PlayerTemplate):
            for way in template.ways:
                if not way.needs_target or any(way.target_tags <= tags for tags in self._targets):
                    yield from way.steps
        else:
            for hook, effect in template.hooks.items():
                if effect != fx.Nothing() and not self.why_hook_cannot_fire(template, hook):
                    yield from fx.hook_steps(effect)

    def _brought_by(self, step: fx.Effect) -> tuple[str, ...]:
        if isinstance(step, fx.AddsCard):
            return (step.template,)
        if isinstance(step, fx.AddThreatToWorldDeck) and self._world.threat:
            return (self._world.threat,)
        return self._world.boon_sets.get(step.set_id, ()) if isinstance(step, fx.OfferBoon) else ()


def is_reward(effect: fx.AddsCard, trigger: Trigger) -> bool:
    """A card that the player earns, unlike one that a hazard presses on them."""
    return trigger in ("onCleared", "played") and not fx.is_world_pile(effect.dest)


def rewards_of(world: World) -> list[str]:
    """The boons, and then the cards that are given outright."""
    boons = [boon for boons in world.boon_sets.values() for boon in boons]
    given = [
        effect.template
        for trigger, effect in world.effects()
        if isinstance(effect, fx.AddsCard) and is_reward(effect, trigger)
    ]
    return list(dict.fromkeys(boons + sorted(given)))
