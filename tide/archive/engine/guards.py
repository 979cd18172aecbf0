"""The checks that an action must pass before it changes anything."""

from collections.abc import Sequence

from tide.archive.engine.actions import (
    Action,
    ChooseBoon,
    DiscardHazard,
    IllegalActionError,
    PlayCard,
    Refusal,
)
from tide.archive.engine.legal import other_cards, targets
from tide.archive.engine.state import (
    Card,
    Hazard,
    Offer,
    PlayerCard,
    State,
    hazards_in,
    player_cards_in,
)
from tide.archive.engine.table import find
from tide.archive.ways import SELECTS_NONE, Way


def check_turn(state: State, action: Action) -> None:
    if state.status != "playing":
        raise IllegalActionError(Refusal.GAME_OVER, f"The game is already {state.status}.")
    if state.offers and not isinstance(action, ChooseBoon):
        raise IllegalActionError(
            Refusal.BOON_PENDING, f"A boon must be chosen first: {_boons(state.offers[0])}."
        )


def check_boon(state: State, action: ChooseBoon) -> None:
    if not state.offers:
        raise IllegalActionError(Refusal.NO_OFFER, "No boon is on offer.")
    offer = state.offers[0]
    if all(boon.id != action.template_id for boon in offer.boons):
        raise IllegalActionError(
            Refusal.NOT_OFFERED, f"{action.template_id} is not on offer: {_boons(offer)}."
        )


def hazard_to_discard(state: State, action: DiscardHazard) -> Hazard:
    card = _held(state, action.card_id)
    if not isinstance(card, Hazard):
        raise IllegalActionError(
            Refusal.NOT_A_HAZARD,
            f"{card.template.name} is a player card: only hazards are free to discard.",
        )
    if not card.template.discardable:
        raise IllegalActionError(
            Refusal.NOT_DISCARDABLE, f"{card.template.name} cannot be discarded."
        )
    return card


def card_to_play(state: State, play: PlayCard) -> tuple[PlayerCard, Way]:
    card = _held(state, play.card_id)
    name = card.template.name
    if not isinstance(card, PlayerCard):
        raise IllegalActionError(
            Refusal.NOT_A_PLAYER_CARD,
            f"{name} is a hazard: it is cleared or discarded, not played.",
        )
    if not card.template.ways:
        raise IllegalActionError(
            Refusal.NOT_PLAYABLE, f"{name} has an effect that can never be played."
        )
    if card.template.energy_cost > state.energy:
        raise IllegalActionError(
            Refusal.NOT_ENOUGH_ENERGY,
            f"{name} costs {card.template.energy_cost} energy, and there is {state.energy}.",
        )
    way = _chosen_way(card, play.choice)
    _check_selections(state, card, way, play)
    return card, way


def _held(state: State, card_id: str) -> Card:
    card = find(state.hand, card_id)
    if card is None:
        raise IllegalActionError(
            Refusal.NOT_IN_HAND,
            f"Card {card_id} is not in the hand, which holds {_listed(state.hand)}.",
        )
    return card


def _chosen_way(card: PlayerCard, choice: int | None) -> Way:
    ways = card.template.ways
    for way in ways:
        if way.choice == choice:
            return way
    choices = " or ".join(str(way.choice) for way in ways)
    wanted = "takes no choice" if ways[0].choice is None else f"needs a choice of {choices}"
    given = "none" if choice is None else choice
    raise IllegalActionError(
        Refusal.BAD_CHOICE, f"{card.template.name} {wanted}, and was given {given}."
    )


_ONE = range(1, 2)
_SELECTED = {
    Refusal.BAD_TARGET: "targetId",
    Refusal.BAD_DISCARD: "discardId",
    Refusal.BAD_RETURN: "returnIds",
    Refusal.BAD_RECALL: "recallIds",
}


def _check_selections(state: State, card: PlayerCard, way: Way, play: PlayCard) -> None:
    hazards = hazards_in(state.hand)
    if way.needs_target or play.target_id is not None:
        sizes = _ONE if way.needs_target else SELECTS_NONE
        _check(card, Refusal.BAD_TARGET, _single(play.target_id), sizes, targets(hazards, way))
    if way.needs_discard or play.discard_id is not None:
        sizes = _ONE if way.needs_discard else SELECTS_NONE
        others = other_cards(player_cards_in(state.hand), card)
        _check(card, Refusal.BAD_DISCARD, _single(play.discard_id), sizes, others)
    if play.return_ids or way.returns.start:
        _check(card, Refusal.BAD_RETURN, play.return_ids, way.returns, hazards)
    if play.recall_ids or way.recalls.start:
        _check(card, Refusal.BAD_RECALL, play.recall_ids, way.recalls, state.player_discard)


def _check(
    card: PlayerCard, refusal: Refusal, ids: tuple[str, ...], sizes: range, pool: Sequence[Card]
) -> None:
    if len(ids) in sizes and len({card.id for card in pool}.intersection(ids)) == len(ids):
        return
    if sizes == SELECTS_NONE:
        wanted = f"takes no {_SELECTED[refusal]}"
    else:
        least, most = sizes.start, sizes.stop - 1
        number = str(least) if least == most else f"{least} to {most}"
        different = " different" if most > 1 else ""
        wanted = f"needs {number}{different} {_SELECTED[refusal]} out of {_listed(pool)}"
    given = ", ".join(ids) or "none"
    raise IllegalActionError(refusal, f"{card.template.name} {wanted}, and was given {given}.")


def _single(card_id: str | None) -> tuple[str, ...]:
    return () if card_id is None else (card_id,)


def _listed(cards: Sequence[Card]) -> str:
    return ", ".join(f"{card.id} ({card.template.name})" for card in cards) or "no cards"


def _boons(offer: Offer) -> str:
    return "the offer is " + ", ".join(boon.id for boon in offer.boons)
