"""The search policy: it tries each move in games imagined from what a player can see."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from tide.archive.bots.practice import Practice
from tide.archive.engine.actions import Action, DiscardHazard, EndTurn, IllegalActionError, PlayCard
from tide.archive.engine.dice import Dice, seeded
from tide.archive.engine.game import carry_out
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.legal import discardable, legal_actions, numbered_play, openings
from tide.archive.engine.state import Card, Hazard, PlayerCard, State, View
from tide.archive.world import HazardTemplate, PlayerTemplate, World

# For each round: how many deals every move left is tried in, and how many moves then go on.
_ROUNDS = ((1, 3), (2, 1), (3, 1))
_BOON_ROUNDS = ((5, 2), (5, 1))
# A boon is judged by playing on with it: practice, with its random moves, undersells a subtle one.
_TURNS_AHEAD, _BOON_TURNS_AHEAD = 1, 8
_PLAYS_TRIED = 6
_MOVES_TRIED = 14
# A move must beat habit's by this much, so that luck in the deals or in practice seldom changes it.
_MARGIN = 0.02


class _Plan(NamedTuple):
    """A move, and the hazards or cards that the rest of the turn keeps at."""

    move: Action
    aims: tuple[str, ...] = ()


class LookAhead:
    def __init__(self, world: World, practice: Practice, dice: Dice) -> None:
        self._world = world
        self._practice = practice
        self._dice = dice

    def __call__(self, view: View) -> Action:
        habit = self._practice.greedy(view)
        # Habit has no real opinion on boons, or on the cards that it leaves unplayed.
        margin = 0 if view.offer or isinstance(habit, EndTurn) else _MARGIN
        gains: dict[_Plan, list[float]] = {plan: [] for plan in self._other_plans(view, habit)}
        for deals, going_on in _BOON_ROUNDS if view.offer else _ROUNDS:
            if not gains:
                break
            for _ in range(deals):
                deal = imagine(self._world, view, self._dice)
                by_habit = self._worth_after(deal, _Plan(habit))
                for plan, so_far in gains.items():
                    so_far.append(self._worth_after(deal, plan) - by_habit)
            best = sorted(gains, key=lambda plan: -sum(gains[plan]))[:going_on]
            gains = {
                plan: gains[plan] for plan in best if sum(gains[plan]) > margin * len(gains[plan])
            }
        return next(iter(gains)).move if gains else habit

    def _worth_after(self, deal: State, plan: _Plan) -> float:
        game = GameInPlay(deal)
        try:
            carry_out(game, plan.move)
        except IllegalActionError:
            return -1.0
        dice = Dice(deal.rng[::-1])
        horizon = deal.turns_ended + (_BOON_TURNS_AHEAD if deal.offers else _TURNS_AHEAD)
        while game.status == "playing" and game.turns_ended < horizon:
            self._practice.play_turn(game, dice, plan.aims)
        return self._practice.worth(game)

    def _other_plans(self, view: View, habit: Action) -> Iterator[_Plan]:
        """Habit would drop a move that it sees no worth in, so each is also followed through."""
        hazards = {hazard.id: hazard.template.id for hazard in view.hazards}
        cards = {card.id: card.template.id for card in view.cards}
        repeatable = {name for name, copies in Counter(cards.values()).items() if copies > 1}
        for move in self._other_moves(view, habit):
            if isinstance(move, PlayCard) and move.target_id:
                yield _Plan(move, (hazards[move.target_id],))
                continue
            yield _Plan(move)
            if isinstance(move, PlayCard) and cards[move.card_id] in repeatable:
                repeatable.remove(cards[move.card_id])
                yield _Plan(move, (cards[move.card_id],))
        hand = tuple(sorted({*cards.values()}))
        is_spare = len(hand) > 1 and isinstance(habit, EndTurn | DiscardHazard)
        if is_spare and (first := self._practice.greedy.pursue(view, hand)):
            yield _Plan(first, hand)

    def _other_moves(self, view: View, habit: Action) -> list[Action]:
        """One of each set of moves that differ only in which copy of a card they use."""
        cards: list[Card] = [*view.hazards, *view.cards, *view.player_discard]
        kinds = {card.id: (card.template.id, view.progress.get(card.id)) for card in cards}

        def likeness(move: Action) -> object:
            if not isinstance(move, PlayCard):
                return kinds[move.card_id] if isinstance(move, DiscardHazard) else move
            singles = move.card_id, move.target_id, move.discard_id
            lists = move.return_ids, move.recall_ids, move.destroy_ids
            return (
                move.choice,
                move.target_id in move.return_ids,
                *(kinds.get(card_id or "") for card_id in singles),
                *(tuple([kinds[card_id] for card_id in ids]) for ids in lists),
            )

        moves = {likeness(move): move for move in self._moves(view)}
        moves.pop(likeness(habit), None)
        found = list(moves.values())
        return found if len(found) <= _MOVES_TRIED else [*self._dice.picks(found, _MOVES_TRIED)]

    def _moves(self, view: View) -> Iterator[Action]:
        if view.offer:
            yield from legal_actions(view)
            return
        yield EndTurn()
        yield from (DiscardHazard(hazard.id) for hazard in discardable(view))
        distinct = {
            (card.template.id, way.choice): (card, way, n) for card, way, n in openings(view)
        }
        for card, way, plays in distinct.values():
            numbers: Iterable[int] = range(plays)
            if plays > _PLAYS_TRIED:
                yield self._practice.greedy.play(view, card, way)
                numbers = [self._dice.below(plays) for _ in range(_PLAYS_TRIED - 1)]
            yield from (numbered_play(view, card, way, number) for number in numbers)


def imagine(world: World, view: View, dice: Dice) -> State:
    """A game that looks just like `view`, with all that is hidden dealt afresh."""
    memory = view.memory
    seen: list[Card] = [*view.hazards, *view.cards, *view.player_discard]
    ids = count(max(map(int, [*view.progress, *(card.id for card in seen)]), default=0) + 1)

    def cards(templates: Iterable[PlayerTemplate]) -> tuple[PlayerCard, ...]:
        return tuple([PlayerCard(str(next(ids)), each, each.exhaust) for each in templates])

    def hazards(templates: Iterable[HazardTemplate]) -> tuple[Hazard, ...]:
        return tuple([Hazard(str(next(ids)), template) for template in templates])

    unseen = list(dice.shuffled(memory.unseen_hazards))
    held = []
    for hazard in view.hazards:
        if hazard not in view.unconcealed:
            alike = [at for at, each in enumerate(unseen) if each.face_down == hazard.template]
            hazard = Hazard(hazard.id, unseen.pop(alike[dice.below(len(alike))]))
        held.append(hazard)
    return State(
        world,
        rng=seeded(dice.below(1 << 32)),
        hp=view.hp,
        energy=view.energy,
        act=memory.act,
        turns_ended=memory.turn - 1,
        hand=(*held, *view.cards),
        player_draw=cards(memory.player_top + dice.shuffled(memory.unseen_cards)),
        player_discard=view.player_discard,
        world_draw=hazards((*memory.world_top, *unseen)),
        later_acts=tuple(map(hazards, memory.later_acts)),
        progress=view.progress,
        brace=memory.brace,
        snatch=memory.snatch,
        offers=(view.offer,) if view.offer else (),
        next_id=next(ids),
        light=view.light,
    )
