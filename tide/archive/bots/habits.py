"""A bot that plays one world by the habits of another, as if nobody had told it of an edit."""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from tide.archive import effects as fx
from tide.archive import events as ev
from tide.archive.engine.actions import Action, DiscardHazard, PlayCard
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.legal import can_play, discardable
from tide.archive.engine.state import C, Card, Hazard, T, View, find
from tide.archive.world import HazardTemplate, PlayerTemplate, World


def as_believed(world: World, habits: World) -> World:
    """The world that a player who learned `habits` takes `world` for.

    New cards are read as they are, and so is whatever shows of a card that can be face down.
    """
    templates = {**world.templates, **habits.templates}
    for name, real in world.templates.items():
        old = templates[name]
        if type(old) is not type(real):
            return world
        if (
            isinstance(old, HazardTemplate)
            and isinstance(real, HazardTemplate)
            and (old.light_needed or real.light_needed)
            and old.face_down != real.face_down
        ):
            templates[name] = replace(
                old,
                keywords=real.keywords,
                discardable=real.discardable,
                can_be_concealed=real.can_be_concealed,
            )
    return replace(habits, templates=templates, boon_sets={**world.boon_sets, **habits.boon_sets})


class OldHabits:
    """What stands between one game and a bot that believes in other cards.

    The bot is shown each edited card with its old text, and is not shown energy that only the
    edit gave it: it would spend that on moves that it never made before.
    """

    def __init__(self, game: GameInPlay, believed: World, *, needs_memory: bool) -> None:
        self._game = game
        self._old = {
            name: old
            for name, real in game.world.templates.items()
            if (old := believed.templates[name]) is not real and old != real
        }
        self._old_passive = believed.passive
        self._needs_memory = needs_memory
        self._events_read = self._windfall = 0

    def shown(self, view: View) -> View:
        self._count_windfall()
        self._windfall = min(self._windfall, view.energy)
        view = view._replace(
            energy=view.energy - self._windfall,
            hazards=self._cards(view.hazards),
            cards=self._cards(view.cards),
            unconcealed=self._cards(view.unconcealed),
        )
        return self._remembered(view) if self._needs_memory else view

    def carried_over(self, action: Action, view: View) -> Action | None:
        """The same move with the cards as they really are, or None if they do not allow it."""
        if isinstance(action, DiscardHazard):
            return action if find(discardable(view), action.card_id) else None
        if not isinstance(action, PlayCard):
            return action
        card, target = find(view.cards, action.card_id), find(view.hazards, action.target_id)
        if card is None:
            return None
        old = self._old.get(card.template.id)
        if old is None and not (target and target.template.id in self._old):
            return action
        meant = (old if isinstance(old, PlayerTemplate) else card.template).steps[action.choice]
        kinds = [type(step) for step in meant]
        nearest_first = sorted(
            card.template.ways,
            key=lambda way: (
                way.steps != meant,
                [type(step) for step in way.steps] != kinds,
                way.choice != action.choice,
            ),
        )
        for way in nearest_first[:1]:
            if can_play(view, card, way, play := replace(action, choice=way.choice)):
                return play
        return None

    def _cards(self, cards: Iterable[C]) -> list[C]:
        return [self._card(card) if card.template.id in self._old else card for card in cards]

    def _card(self, card: C) -> C:
        copy: Card = card
        if isinstance(copy, Hazard):
            return cast(C, Hazard(copy.id, self._text(copy.template)))
        old = self._text(copy.template)
        return cast(C, copy._replace(template=old, exhaust=old.exhaust))

    def _text(self, template: T) -> T:
        old = self._old.get(template.id)
        return old if isinstance(old, type(template)) else template

    def _texts(self, templates: Iterable[T]) -> tuple[T, ...]:
        return tuple([self._text(template) for template in templates])

    def _remembered(self, view: View) -> View:
        memory, offer = view.memory, view.offer
        return view._replace(
            player_discard=tuple(self._cards(view.player_discard)),
            offer=offer and offer._replace(boons=self._texts(offer.boons)),
            memory=memory._replace(
                player_top=self._texts(memory.player_top),
                unseen_cards=self._texts(memory.unseen_cards),
                world_top=self._texts(memory.world_top),
                unseen_hazards=self._texts(memory.unseen_hazards),
                later_acts=tuple([self._texts(act) for act in memory.later_acts]),
            ),
        )

    def _count_windfall(self) -> None:
        events = self._game.events
        for event in events[self._events_read :]:
            if type(event) is ev.CardPlayed:
                real = event.card.template
                self._windfall += max(self._text(real).energy_cost - real.energy_cost, 0)
            elif type(event) is ev.MeterChanged and event.meter == "energy":
                self._windfall += max(event.change - self._energy_expected(event), 0)
        self._events_read = len(events)

    def _energy_expected(self, event: ev.MeterChanged) -> int:
        trigger, card = event.by
        old = self._old.get(card.template.id) if card else None
        if isinstance(old, HazardTemplate):
            effect = next(effect for hook, effect in old.hooks.items() if hook == trigger)
        elif old or not card:
            effect = old.effect if old else self._old_passive
        else:
            return event.change
        return sum(step.amount for step in fx.walk(effect) if isinstance(step, fx.GainEnergy))
