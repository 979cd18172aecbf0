"""The greedy policy: the first of a few plain habits that applies. It uses no rolls."""

from collections.abc import Container, Sequence

from tide.archive.bots.appraisal import WINNING, Appraisal, Promise, Stakes
from tide.archive.effects import DamageScaled
from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.legal import discardable, openings, other_cards, targets
from tide.archive.engine.state import Card, Hazard, PlayerCard, View
from tide.archive.ways import Way
from tide.archive.world import World

# With this many hazards kept, the next hand has little room for player cards.
_CROWDED = 3
# Hp that is not spent on a discard which can wait.
_RESERVE = 3
_END_TURN = EndTurn()

_Play = tuple[PlayerCard, Way, Promise]
_Hit = tuple[PlayerCard, Way]


class Greedy:
    def __init__(self, world: World) -> None:
        self._appraisal = Appraisal(world)

    def __call__(self, view: View) -> Action:
        if view.offer:
            worth = self._appraisal.cards
            return ChooseBoon(max(view.offer.boons, key=lambda boon: worth[boon.id]).id)
        plays = self._safe_plays(view)
        return (
            self._win_outright(view, plays)
            or self._take_gains(view, plays, paying=False)
            or self._finish_a_hazard(view, plays)
            or self._cycle_cards(view, plays)
            or self._discard_a_hazard(view)
            or self._take_gains(view, plays, paying=True)
            or self._send_hazards_back(view, plays)
            or self._throw_out_junk(view, plays)
            or _END_TURN
        )

    def when_stuck(self, view: View) -> Action:
        """Energy spent on sending hazards back keeps a rut going, so do that for free instead."""
        action = self(view)
        if isinstance(action, ChooseBoon | DiscardHazard):
            return action
        plays = self._safe_plays(view)
        if action not in (_END_TURN, self._send_hazards_back(view, plays)):
            return action
        for card, way, _ in plays:
            if way.returns and not card.template.energy_cost and len(view.hazards) > 1:
                return self.play(view, card, way, returned=min(len(view.hazards), way.returns.most))
        return action if len(view.hazards) > _CROWDED else _END_TURN

    def pursue(self, view: View, aims: Container[str]) -> Action | None:
        """A move that clears one of these hazards or plays one of these cards, whatever its worth.

        Cards that hit are left to the hazards that need them.
        """
        plays = self._safe_plays(view)
        for hazard in view.unconcealed:
            if hazard.template.id in aims and (blow := self._clear(view, _hits(plays), hazard)):
                return blow
        for card, way, _ in plays:
            if card.template.id in aims and not way.needs_target:
                return self.play(view, card, way)
        return None

    def play(
        self,
        view: View,
        card: PlayerCard,
        way: Way,
        *,
        target: Hazard | None = None,
        returned: int = 0,
    ) -> PlayCard:
        """A play of this card, with sensible selections."""
        if way.needs_target and target is None:
            target = targets(view, way)[0]
        spare: list[PlayerCard] = []
        if way.needs_discard or way.destroys:
            spare = sorted(other_cards(view.cards, card), key=self._card_worth)
        returns: list[Hazard] = []
        if size := max(returned, way.returns.least if way.returns else 0):
            returns = self._worst_first(view.hazards)
            if not returned:
                returns.sort(key=lambda hazard: hazard is target)
        recalls: list[PlayerCard] = []
        if way.recalls:
            recalls = sorted(view.player_discard, key=self._card_worth, reverse=True)
            del recalls[way.recalls.most :]
        destroys: list[PlayerCard] = []
        if way.destroys:
            junk = sum(self._card_worth(other) < 0 for other in spare)
            destroys = spare[: min(max(junk, way.destroys.least), way.destroys.most)]
        return PlayCard(
            card.id,
            way.choice,
            target_id=target.id if target else None,
            discard_id=spare[0].id if way.needs_discard else None,
            return_ids=_ids(returns[:size]) if size else (),
            recall_ids=_ids(recalls) if recalls else (),
            destroy_ids=_ids(destroys) if destroys else (),
        )

    def _safe_plays(self, view: View) -> list[_Play]:
        promises, hp = self._appraisal.promises, view.hp
        return [
            (card, way, promise)
            for card, way, _ in openings(view)
            if (promise := promises[card.template.id, way.choice]).damage < hp
        ]

    def _win_outright(self, view: View, plays: list[_Play]) -> Action | None:
        for card, way, promise in plays:
            if promise.wins:
                return self.play(view, card, way)
        return None

    def _take_gains(self, view: View, plays: list[_Play], *, paying: bool) -> Action | None:
        """Heal, gain energy and the like: at once if it is free, else with energy left over."""
        for card, way, promise in plays:
            if (
                not way.needs_target
                and (paying or card.template.energy_cost == 0)
                and not promise.draws_cards
                and promise.worth > 0
                and not way.hits
            ):
                return self.play(view, card, way)
        return None

    def _finish_a_hazard(self, view: View, plays: list[_Play]) -> Action | None:
        hits = _hits(plays)
        if not hits:
            return None
        gains = self._appraisal.gain_by_clearing
        for hazard in sorted(view.unconcealed, key=lambda h: gains[h.template.id], reverse=True):
            if gains[hazard.template.id] < 0:
                break
            if blow := self._clear(view, hits, hazard):
                return blow
        return None

    def _clear(self, view: View, hits: list[_Hit], hazard: Hazard) -> Action | None:
        first = _first_blow(view, hits, hazard)
        if first is None or self._stakes(hazard).damage_if_cleared >= view.hp:
            return None
        card, way = first
        return self.play(view, card, way, target=hazard if way.needs_target else None)

    def _cycle_cards(self, view: View, plays: list[_Play]) -> Action | None:
        if not view.hazards or not (view.player_draw_size or view.player_discard):
            return None
        draws = [(card, way) for card, way, does in plays if does.draws_cards and does.worth > 0]
        if not draws:
            return None
        return self.play(view, *min(draws, key=lambda draw: draw[0].template.energy_cost))

    def _discard_a_hazard(self, view: View) -> Action | None:
        """Harmless ones first; then those that cost more to keep than to discard."""
        crowded = len(view.hazards) >= _CROWDED
        gains = self._appraisal.gain_by_discarding
        for hazard in sorted(discardable(view), key=lambda h: gains[h.template.id], reverse=True):
            stakes = self._stakes(hazard)
            hurt = stakes.damage_if_discarded
            if hurt >= view.hp or (stakes.cleared >= WINNING > stakes.discarded):
                continue
            worthwhile = gains[hazard.template.id] >= 0
            if crowded or (worthwhile and (not hurt or view.hp - hurt >= _RESERVE)):
                return DiscardHazard(hazard.id)
        return None

    def _send_hazards_back(self, view: View, plays: list[_Play]) -> Action | None:
        """A last resort for hazards that would do harm at the end of the turn."""
        for card, way, promise in plays:
            if way.returns and not promise.draws_hazards:
                unwanted = view.hazards
                if len(unwanted) < _CROWDED:
                    unwanted = [hazard for hazard in unwanted if self._kept(hazard) < 0]
                size = min(len(unwanted), way.returns.most)
                if size >= max(way.returns.least, 1):
                    return self.play(view, card, way, returned=size)
        return None

    def _throw_out_junk(self, view: View, plays: list[_Play]) -> Action | None:
        for card, way, _ in plays if self._appraisal.junk else ():
            effect = card.template.effect
            if (
                card.template.id in self._appraisal.junk
                and isinstance(effect, DamageScaled)
                and view.hp - effect.given(_tags_beside(view, card)) >= _RESERVE
            ):
                return self.play(view, card, way)
        return None

    def _card_worth(self, card: PlayerCard) -> float:
        return self._appraisal.cards[card.template.id]

    def _stakes(self, hazard: Hazard) -> Stakes:
        return self._appraisal.stakes[hazard.template.id]

    def _worst_first(self, hazards: Sequence[Hazard]) -> list[Hazard]:
        return sorted(hazards, key=self._kept)

    def _kept(self, hazard: Hazard) -> float:
        return self._stakes(hazard).kept


def _ids(cards: Sequence[Card]) -> tuple[str, ...]:
    return tuple([card.id for card in cards])


def _tags_beside(view: View, played: PlayerCard) -> list[frozenset[str]]:
    hand: list[Card] = [*view.hazards, *other_cards(view.cards, played)]
    return [card.template.tags for card in hand]


def _hits(plays: list[_Play]) -> list[_Hit]:
    return [(card, way) for card, way, _ in plays if way.hits or way.scaled_hits]


def _first_blow(view: View, hits: list[_Hit], hazard: Hazard) -> _Hit | None:
    """The play to start with, if the cards and energy in hand can clear `hazard` this turn."""
    tags = hazard.template.tags
    needed = hazard.template.cost - view.progress.get(hazard.id, 0)
    blows: list[tuple[float, int, int, PlayerCard, Way]] = []
    for card, way in hits:
        progress = way.progress_against(tags)
        for hit in way.scaled_hits:
            progress += hit.given(_tags_beside(view, card))
        if progress and way.target_tags <= tags:
            blows.append((card.template.energy_cost / progress, -progress, len(blows), card, way))
    blows.sort()
    energy = view.energy
    plan: dict[str, _Hit] = {}
    for _, less_needed, _, card, way in blows:
        if card.id not in plan and card.template.energy_cost <= energy:
            plan[card.id] = card, way
            energy -= card.template.energy_cost
            needed += less_needed
            if needed <= 0:
                return next(iter(plan.values()))
    return None
