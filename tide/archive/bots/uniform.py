"""The random policy: every legal action is as likely as any other."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.dice import Dice
from tide.archive.engine.legal import (
    Opening,
    discardable,
    openings,
    other_cards,
    selections_by_size,
    targets,
)
from tide.archive.engine.state import Card, View


def uniform_action(dice: Dice, view: View) -> Action:
    if view.offer:
        return ChooseBoon(view.offer.boons[dice.below(len(view.offer.boons))].id)
    plays, hazards = openings(view), discardable(view)
    place = _weighted(dice, [opening.plays for opening in plays] + [1] * (len(hazards) + 1))
    if place < len(plays):
        return _any_play(dice, view, plays[place])
    place -= len(plays)
    return DiscardHazard(hazards[place].id) if place < len(hazards) else EndTurn()


def _any_play(dice: Dice, view: View, opening: Opening) -> PlayCard:
    card, way, _ = opening
    return PlayCard(
        card.id,
        way.choice,
        _any_one(dice, targets(view.hazards, way)) if way.needs_target else None,
        _any_one(dice, other_cards(view.cards, card)) if way.needs_discard else None,
        _any_selection(dice, view.hazards, way.returns, ordered=False) if way.may_return else (),
        _any_selection(dice, view.player_discard, way.recalls, ordered=True)
        if way.may_recall
        else (),
    )


def _any_one(dice: Dice, pool: Sequence[Card]) -> str:
    return pool[dice.below(len(pool))].id


def _any_selection(
    dice: Dice, pool: Sequence[Card], sizes: range, *, ordered: bool
) -> tuple[str, ...]:
    size = sizes[_weighted(dice, selections_by_size(len(pool), sizes, ordered))]
    places = dice.picks(range(len(pool)), size)
    return tuple([pool[place].id for place in (places if ordered else sorted(places))])


def _weighted(dice: Dice, weights: Sequence[int]) -> int:
    totals = list(accumulate(weights))
    return bisect_right(totals, dice.below(totals[-1]))
