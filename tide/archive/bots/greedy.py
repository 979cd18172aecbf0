"""The greedy policy: the first of a few plain habits that applies. It uses no rolls."""

from collections.abc import Sequence

from tide.archive import effects as fx
from tide.archive.bots.appraisal import WINNING, Appraisal
from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.legal import Opening, discardable, openings, other_cards, targets
from tide.archive.engine.state import Hazard, PlayerCard, View
from tide.archive.ways import Way
from tide.archive.world import World

# What a hazard costs, in hp, by taking a player card's place in the next hand.
_CLUTTER = 1.0
# With this many hazards kept, the next hand has little room for player cards.
_CROWDED = 3
# Hp that is not spent on a discard which can wait.
_RESERVE = 3


class Greedy:
    def __init__(self, world: World) -> None:
        self._appraisal = Appraisal(world)

    def __call__(self, view: View) -> Action:
        if view.offer:
            return ChooseBoon(max(view.offer.boons, key=self._appraisal.card).id)
        plays = [play for play in openings(view) if fx.damage(play.way.steps) < view.hp]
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

    def _win_outright(self, view: View, plays: list[Opening]) -> Action | None:
        for play in plays:
            if any(isinstance(step, fx.SurviveWorld) for step in play.way.steps):
                return self._play(view, play)
        return None

    def _take_gains(self, view: View, plays: list[Opening], *, paying: bool) -> Action | None:
        """Heal, gain energy and the like: at once if it is free, else with energy left over."""
        for play in plays:
            if (
                (paying or play.card.template.energy_cost == 0)
                and not play.way.needs_target
                and not _cards_drawn(play.way)
                and self._appraisal.worth(play.way.steps) > 0
            ):
                return self._play(view, play)
        return None

    def _finish_a_hazard(self, view: View, plays: list[Opening]) -> Action | None:
        hits = [play for play in plays if play.way.needs_target]
        for hazard in sorted(view.hazards, key=self._gain_by_clearing, reverse=True):
            if self._gain_by_clearing(hazard) < 0:
                break
            first = _first_blow(view, hits, hazard)
            if first and fx.damage(fx.steps_of(hazard.template.on_cleared)) < view.hp:
                return self._play(view, first, hazard)
        return None

    def _cycle_cards(self, view: View, plays: list[Opening]) -> Action | None:
        if not view.hazards or not (view.player_draw_size or view.player_discard):
            return None
        for play in sorted(plays, key=lambda play: play.card.template.energy_cost):
            if _cards_drawn(play.way) and self._appraisal.worth(play.way.steps) > 0:
                return self._play(view, play)
        return None

    def _discard_a_hazard(self, view: View) -> Action | None:
        """Harmless ones first; then those that cost more to keep than to discard."""
        crowded = len(view.hazards) >= _CROWDED
        for hazard in sorted(discardable(view), key=self._gain_by_discarding, reverse=True):
            stakes = self._appraisal.stakes(hazard.template)
            hurt = fx.damage(fx.steps_of(hazard.template.on_discarded))
            if hurt >= view.hp or (stakes.cleared >= WINNING > stakes.discarded):
                continue
            worthwhile = self._gain_by_discarding(hazard) >= 0
            if crowded or (worthwhile and (not hurt or view.hp - hurt >= _RESERVE)):
                return DiscardHazard(hazard.id)
        return None

    def _send_hazards_back(self, view: View, plays: list[Opening]) -> Action | None:
        """A last resort for hazards that would do harm at the end of the turn."""
        worst = self._worst_first(view.hazards)
        if len(worst) < _CROWDED:
            worst = [hazard for hazard in worst if self._kept(hazard) < 0]
        for play in plays:
            sizes = play.way.returns
            size = min(len(worst), sizes[-1])
            draws_more = any(isinstance(step, fx.Draw) and step.world for step in play.way.steps)
            if size >= max(sizes.start, 1) and not draws_more:
                return self._play(view, play, returned=size)
        return None

    def _play(
        self, view: View, play: Opening, target: Hazard | None = None, returned: int = 0
    ) -> PlayCard:
        card, way, _ = play
        if way.needs_target and target is None:
            target = targets(view.hazards, way)[0]
        spare = None
        if way.needs_discard:
            spare = min(other_cards(view.cards, card), key=self._card_worth)
        returns: list[Hazard] = []
        if size := max(returned, way.returns.start):
            returns = self._worst_first(view.hazards)
            if not returned:
                returns.sort(key=lambda hazard: hazard is target)
        recalls = (
            sorted(view.player_discard, key=self._card_worth, reverse=True)
            if way.recalls[-1]
            else []
        )
        return PlayCard(
            card.id,
            way.choice,
            target.id if target else None,
            spare.id if spare else None,
            tuple(hazard.id for hazard in returns[:size]),
            tuple(card.id for card in recalls[: way.recalls[-1]]),
        )

    def _card_worth(self, card: PlayerCard) -> float:
        return self._appraisal.card(card.template)

    def _worst_first(self, hazards: Sequence[Hazard]) -> list[Hazard]:
        return sorted(hazards, key=self._kept)

    def _kept(self, hazard: Hazard) -> float:
        return self._appraisal.stakes(hazard.template).kept

    def _cost_of_keeping(self, hazard: Hazard) -> float:
        """A hazard that is kept once tends to be kept twice."""
        return 2 * (_CLUTTER - self._kept(hazard))

    def _gain_by_discarding(self, hazard: Hazard) -> float:
        return self._appraisal.stakes(hazard.template).discarded + self._cost_of_keeping(hazard)

    def _gain_by_clearing(self, hazard: Hazard) -> float:
        stakes = self._appraisal.stakes(hazard.template)
        otherwise = -self._cost_of_keeping(hazard)
        if hazard.template.discardable:
            otherwise = max(otherwise, stakes.discarded)
        return stakes.cleared - otherwise


def _cards_drawn(way: Way) -> int:
    return sum(step.player for step in way.steps if isinstance(step, fx.Draw | fx.DiscardThenDraw))


def _first_blow(view: View, hits: list[Opening], hazard: Hazard) -> Opening | None:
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
    plan: dict[str, Opening] = {}
    for play, progress in blows:
        if play.card.id not in plan and play.card.template.energy_cost <= energy:
            plan[play.card.id] = play
            energy -= play.card.template.energy_cost
            needed -= progress
            if needed <= 0:
                return next(iter(plan.values()))
    return None
