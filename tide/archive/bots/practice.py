"""What a position is worth in one world, learned from practice games played in it.

A card counts for as much as holding it went with games ending well, and so does a point of hp, of
energy or of light. Turns are played by greedy's habits, which have a set worth for each effect.
Aims overrule those habits, so that what they would pass over is tried as well.
"""

from collections import Counter
from collections.abc import Collection
from math import exp

from tide.archive import limits
from tide.archive.bots.greedy import Greedy
from tide.archive.engine.actions import Action, ChooseBoon, EndTurn, IllegalActionError
from tide.archive.engine.dice import Dice, seeded
from tide.archive.engine.game import carry_out, set_up
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.legal import count_legal, legal_actions, openings
from tide.archive.engine.state import Hazard, View, player_cards_in
from tide.archive.world import World

PRACTICE_GAMES = 400
_PRACTICE_TURNS = 30
_ACTIONS_A_TURN = 30
_ONE_MOVE_IN = 4  # is random, so that practice meets what habit would avoid
_ONE_GAME_IN = 2  # has aims
_ONE_CARD_IN = 3  # is among them

_HP_STEPS = (3, 6, 10, 20)
_WORTH_A_TURN_LATER = 0.99
_CAUTION = 3.0  # Pulls a weight that rests on few games towards nothing.
_NEWTON_STEPS = 6

Feature = tuple[str, str | int]


def score_of_ending(game: GameInPlay) -> float:
    """From 0 to 1. Any win beats any loss; then more hp is better, or getting further."""
    if game.status == "won":
        return _score_of_win(game)
    return 0.1 * game.act / len(game.world.acts)


def _score_of_win(game: GameInPlay) -> float:
    return 0.8 + 0.2 * min(game.hp, _HP_STEPS[-1]) / _HP_STEPS[-1]


class Practice:
    def __init__(self, world: World) -> None:
        self.greedy = Greedy(world)
        positions: list[dict[Feature, int]] = []
        scores: list[float] = []
        # These seeds lie far from the low ones that people simulate.
        for seed in range(limits.SEEDS - PRACTICE_GAMES, limits.SEEDS):
            game, dice = set_up(world, seed), Dice(seeded(~seed % limits.SEEDS))
            aims: set[str] = set()
            if seed % _ONE_GAME_IN == 0:
                aims = {card for card in sorted(world.templates) if not dice.below(_ONE_CARD_IN)}
            seen = []
            while game.status == "playing" and game.turns_ended < _PRACTICE_TURNS:
                seen.append(_features(game))
                self.play_turn(game, dice, aims, is_exploring=True)
            positions += seen
            score = score_of_ending(game)
            scores += [score * _WORTH_A_TURN_LATER**left for left in range(len(seen), 0, -1)]
        self._weights = _fit(positions, scores)

    def worth(self, game: GameInPlay) -> float:
        """The score to expect from a game that has ended, or whose turn is just starting."""
        if game.status != "playing":
            return score_of_ending(game)
        weights = self._weights
        odds = sum([weights.get(name, 0.0) * count for name, count in _features(game).items()])
        # No prospect may look better than a win with the same hp, or the win would be put off.
        return min(1 / (1 + exp(-max(odds, -30.0))), _WORTH_A_TURN_LATER * _score_of_win(game))

    def play_turn(
        self, game: GameInPlay, dice: Dice, aims: Collection[str], *, is_exploring: bool = False
    ) -> None:
        """Finish the turn quickly. A game that breaks a limit counts as lost.

        `aims` are hazards to clear, and cards to save energy for and play, before any habit.
        """
        turn, actions = game.turns_ended, 0
        saving_for = _dearest(game, aims) if aims else 0
        try:
            while game.status == "playing" and game.turns_ended == turn:
                view, actions = game.glance(), actions + 1
                if actions > _ACTIONS_A_TURN and not view.offer:
                    action: Action = EndTurn()
                elif is_exploring and (view.offer or not dice.below(_ONE_MOVE_IN)):
                    action = legal_actions(view)[dice.below(count_legal(view))]
                elif aims and not view.offer:
                    if view.energy < saving_for:
                        view = view._replace(energy=0)
                    action = self.greedy.pursue(view, aims) or self._habit(view, dice)
                else:
                    action = self._habit(view, dice)
                carry_out(game, action)
        except IllegalActionError:
            game.lose("exhausted")

    def _worth_of_card(self, card: str) -> float:
        return self._weights.get(("hand", card), 0.0) + self._weights.get(("piles", card), 0.0)

    def _habit(self, view: View, dice: Dice) -> Action:
        """Greedy's move; but where that ends the turn, half the time a card that it passes over."""
        if view.offer:
            return ChooseBoon(max((boon.id for boon in view.offer.boons), key=self._worth_of_card))
        action = self.greedy(view)
        if type(action) is not EndTurn or dice.below(2):
            return action
        spare = [(card, way) for card, way, _ in openings(view) if not way.needs_target]
        return self.greedy.play(view, *spare[dice.below(len(spare))]) if spare else action


def _dearest(game: GameInPlay, aims: Collection[str]) -> int:
    owned = (*player_cards_in(game.hand), *game.player_draw, *game.player_discard)
    return max((c.template.energy_cost for c in owned if c.template.id in aims), default=0)


def _features(game: GameInPlay) -> dict[Feature, int]:
    counts: Counter[Feature] = Counter(
        [("hand", card.template.id) for card in game.hand]
        + [("piles", card.template.id) for card in game.player_draw + game.player_discard]
        + [("piles", card.template.id) for card in game.world_draw]
    )
    counts["act", game.act] = 1
    counts["hazards held", sum(type(card) is Hazard for card in game.hand)] = 1
    for step in _HP_STEPS:
        counts["hp up to", step] = min(game.hp, step)
    for step in 2, 6:
        counts["energy up to", step] = min(game.energy, step)
        counts["light up to", step] = min(game.light, step)
    counts["brace up to", 3] = min(game.brace, 3)
    return counts


def _fit(positions: list[dict[Feature, int]], scores: list[float]) -> dict[Feature, float]:
    """Logistic regression of the scores on the features, by Newton's method."""
    import numpy as np

    columns = {name: at for at, name in enumerate(sorted({n for p in positions for n in p}))}
    counts = np.zeros((len(positions), len(columns)))
    for row, position in zip(counts, positions, strict=True):
        row[[columns[name] for name in position]] = list(position.values())
    weights = np.zeros(len(columns))
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-np.clip(counts @ weights, -30, 30)))
        slope = counts.T @ (np.array(scores) - expected) - _CAUTION * weights
        curve = (counts.T * (expected * (1 - expected))) @ counts + _CAUTION * np.eye(len(columns))
        weights += np.linalg.solve(curve, slope)
    # Rounded, since the last digits differ from one processor to another.
    return dict(zip(columns, weights.round(4).tolist(), strict=True))
