"""The greedy policy: the first of a few plain habits that applies. It uses no rolls."""

from collections.abc import Sequence
from typing import NamedTuple

from tide.archive.bots.appraisal import WINNING, Appraisal, Promise, Stakes
from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.legal import discardable, openings, other_cards, targets
from tide.archive.engine.state import Hazard, PlayerCard, View
from tide.archive.ways import Way
from tide.archive.world import World

# What a hazard costs, in hp, by taking a player card's place in the next hand.
_CLUTTER = 1.0
# With this many hazards kept, the next hand has little room for player cards.
_CROWDED = 3
# Hp that is not spent on a discard which can wait.
_RESERVE = 3


class _Play(NamedTuple):
    card: PlayerCard
    way: Way
    promise: Promise


class Greedy:
    def __init__(self, world: World) -> None:
        self._appraisal = Appraisal(world)

    def __call__(self, view: View) -> Action:
        if view.offer:
            worth = self._appraisal.cards
            return ChooseBoon(max(view.offer.boons, key=lambda boon: worth[boon.id]).id)
        promises = self._appraisal.promises
        plays = [
            _Play(card, way, promise)
            for card, way, _ in openings(view)
            if (promise := promises[card.template.id, way.choice]).damage < view.hp
        ]
        return (
            self._win_outright(view, plays)
            or self._take_gains(view, plays, paying=False)
            or self._finish_a_hazard(view, plays)
            or self._cycle_cards(view, plays)
            or self._discard_a_hazard(view)
            or self._take_gains(view, plays, paying=True)
            or self._send_hazards_back(view, plays)
            or EndTurn()
        )

    def _win_outright(self, view: View, plays: list[_Play]) -> Action | None:
        for play in plays:
            if play.promise.wins:
                return self._play(view, play)
        return None

    def _take_gains(self, view: View, plays: list[_Play], *, paying: bool) -> Action | None:
        """Heal, gain energy and the like: at once if it is free, else with energy left over."""
        for play in plays:
            if (
                (paying or play.card.template.energy_cost == 0)
                and not play.way.needs_target
                and not play.promise.draws_cards
                and play.promise.worth > 0
            ):
                return self._play(view, play)
        return None

    def _finish_a_hazard(self, view: View, plays: list[_Play]) -> Action | None:
        hits = [play for play in plays if play.way.needs_target]
        if not hits:
            return None
        for hazard in sorted(view.hazards, key=self._gain_by_clearing, reverse=True):
            if self._gain_by_clearing(hazard) < 0:
                break
            first = _first_blow(view, hits, hazard)
            if first and self._stakes(hazard).damage_if_cleared < view.hp:
                return self._play(view, first, hazard)
        return None

    def _cycle_cards(self, view: View, plays: list[_Play]) -> Action | None:
        if not view.hazards or not (view.player_draw_size or view.player_discard):
            return None
        for play in sorted(plays, key=lambda play: play.card.template.energy_cost):
            if play.promise.draws_cards and play.promise.worth > 0:
                return self._play(view, play)
        return None

    def _discard_a_hazard(self, view: View) -> Action | None:
        """Harmless ones first; then those that cost more to keep than to discard."""
        crowded = len(view.hazards) >= _CROWDED
        for hazard in sorted(discardable(view), key=self._gain_by_discarding, reverse=True):
            stakes = self._stakes(hazard)
            hurt = stakes.damage_if_discarded
            if hurt >= view.hp or (stakes.cleared >= WINNING > stakes.discarded):
                continue
            worthwhile = self._gain_by_discarding(hazard) >= 0
            if crowded or (worthwhile and (not hurt or view.hp - hurt >= _RESERVE)):
                return DiscardHazard(hazard.id)
        return None

    def _send_hazards_back(self, view: View, plays: list[_Play]) -> Action | None:
        """A last resort for hazards that would do harm at the end of the turn."""
        worst = self._worst_first(view.hazards)
        if len(worst) < _CROWDED:
            worst = [hazard for hazard in worst if self._kept(hazard) < 0]
        for play in plays:
            if (wanted := play.way.returns) and not play.promise.draws_hazards:
                size = min(len(worst), wanted.most)
                if size >= max(wanted.least, 1):
                    return self._play(view, play, returned=size)
        return None

    def _play(
        self, view: View, play: _Play, target: Hazard | None = None, returned: int = 0
    ) -> PlayCard:
        card, way, _ = play
        if way.needs_target and target is None:
            target = targets(view.hazards, way)[0]
        spare = None
        if way.needs_discard:
            spare = min(other_cards(view.cards, card), key=self._card_worth)
        returns: list[Hazard] = []
        if size := max(returned, way.returns.least if way.returns else 0):
            returns = self._worst_first(view.hazards)
            if not returned:
                returns.sort(key=lambda hazard: hazard is target)
        recalls: list[PlayerCard] = []
        if way.recalls:
            recalls = sorted(view.player_discard, key=self._card_worth, reverse=True)
            del recalls[way.recalls.most :]
        return PlayCard(
            card.id,
            way.choice,
            target.id if target else None,
            spare.id if spare else None,
            tuple(hazard.id for hazard in returns[:size]),
            tuple(card.id for card in recalls),
        )

    def _card_worth(self, card: PlayerCard) -> float:
        return self._appraisal.cards[card.template.id]

    def _stakes(self, hazard: Hazard) -> Stakes:
        return self._appraisal.stakes[hazard.template.id]

    def _worst_first(self, hazards: Sequence[Hazard]) -> list[Hazard]:
        return sorted(hazards, key=self._kept)

    def _kept(self, hazard: Hazard) -> float:
        return self._stakes(hazard).kept

    def _cost_of_keeping(self, hazard: Hazard) -> float:
        """A hazard that is kept once tends to be kept twice."""
        return 2 * (_CLUTTER - self._kept(hazard))

    def _gain_by_discarding(self, hazard: Hazard) -> float:
        return self._stakes(hazard).discarded + self._cost_of_keeping(hazard)

    def _gain_by_clearing(self, hazard: Hazard) -> float:
        stakes = self._stakes(hazard)
        otherwise = -self._cost_of_keeping(hazard)
        if hazard.template.discardable:
            otherwise = max(otherwise, stakes.discarded)
        return stakes.cleared - otherwise


def _first_blow(view: View, hits: list[_Play], hazard: Hazard) -> _Play | None:
    """The play to start with, if the cards and energy in hand can clear `hazard` this turn."""
    tags = hazard.template.tags
    blows = [
        (play, progress)
        for play in hits
        if play.way.target_tags <= tags and (progress := play.way.progress_against(tags))
    ]
    blows.sort(key=lambda blow: (blow[0].card.template.energy_cost / blow[1], -blow[1]))
    needed = hazard.template.cost - view.progress.get(hazard.id, 0)
    energy = view.energy
    plan: dict[str, _Play] = {}
    for play, progress in blows:
        if play.card.id not in plan and play.card.template.energy_cost <= energy:
            plan[play.card.id] = play
            energy -= play.card.template.energy_cost
            needed -= progress
            if needed <= 0:
                return next(iter(plan.values()))
    return None
