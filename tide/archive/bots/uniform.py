"""The random policy: every legal action is as likely as any other."""

from bisect import bisect_right
from collections.abc import Sequence

from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.cards import Card, PlayerCard
from tide.archive.engine.dice import Dice
from tide.archive.engine.legal import (
    discardable,
    openings,
    other_cards,
    targets,
)
from tide.archive.engine.state import View
from tide.archive.ways import Selection, Way

_END_TURN = EndTurn()


def uniform_action(dice: Dice, view: View) -> Action:
    if view.offer:
        return ChooseBoon(view.offer.boons[dice.below(len(view.offer.boons))].id)
    # One roll picks an action by its place among all the legal ones.
    plays = openings(view)
    total = 1
    for hazard in view.hazards:
        total += hazard.template.discardable
    for _, _, count in plays:
        total += count
    place = dice.below(total)
    for card, way, count in plays:
        if place < count:
            return _play_number(place, card, way, view, dice)
        place -= count
    hazards = discardable(view)
    return DiscardHazard(hazards[place].id) if place < len(hazards) else _END_TURN


def _play_number(place: int, card: PlayerCard, way: Way, view: View, dice: Dice) -> PlayCard:
    target = discard = None
    if way.needs_target:
        hittable = targets(view, way)
        place, pick = divmod(place, len(hittable))
        target = hittable[pick].id
    if way.needs_discard:
        others = other_cards(view.cards, card)
        discard = others[place % len(others)].id
    returns = _any_selection(way.returns, view.hazards, dice) if way.returns else ()
    recalls = _any_selection(way.recalls, view.player_discard, dice) if way.recalls else ()
    destroys: tuple[str, ...] = ()
    if way.destroys:
        destroys = _any_selection(way.destroys, other_cards(view.cards, card), dice)
    return PlayCard(
        card.id,
        way.choice,
        target_id=target,
        discard_id=discard,
        return_ids=returns,
        recall_ids=recalls,
        destroy_ids=destroys,
    )


def _any_selection(wanted: Selection, pile: Sequence[Card], dice: Dice) -> tuple[str, ...]:
    """This has rolls of its own, since there can be more selections than one roll tells apart."""
    totals = wanted.totals(len(pile))
    size = wanted.least + bisect_right(totals, dice.below(totals[-1])) - 1
    if not size:
        return ()
    if size == 1:
        return (pile[dice.below(len(pile))].id,)
    places = dice.picks(range(len(pile)), size)
    return tuple([pile[place].id for place in (places if wanted.ordered else sorted(places))])
