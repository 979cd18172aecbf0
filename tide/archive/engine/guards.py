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
from tide.archive.engine.cards import Card, Hazard, Offer, PlayerCard, find
from tide.archive.engine.legal import openings, other_cards, targets
from tide.archive.engine.state import State
from tide.archive.ways import Selection, Way
from tide.common.errors import wrong_type


def check(state: State, action: Action) -> None:
    if not isinstance(action, Action):
        wanted = "a PlayCard, DiscardHazard, ChooseBoon or EndTurn, such as legal_actions gives"
        raise wrong_type("action", action, wanted)
    if state.status != "playing":
        raise IllegalActionError(Refusal.GAME_OVER, f"The game is already {state.status}.")
    if state.offers and not isinstance(action, ChooseBoon):
        raise IllegalActionError(
            Refusal.BOON_PENDING, f"A boon must be chosen first: {_boons(state.offers[0])}."
        )
    match action:
        case PlayCard():
            _check_play(state, action)
        case DiscardHazard():
            _check_discard(state, action)
        case ChooseBoon():
            _check_boon(state, action)


def hand_as_seen(state: State) -> list[Card]:
    return [card.seen_in(state.light) if isinstance(card, Hazard) else card for card in state.hand]


def _check_boon(state: State, action: ChooseBoon) -> None:
    if not state.offers:
        raise IllegalActionError(Refusal.NO_OFFER, "No boon is on offer.")
    offer = state.offers[0]
    if all(boon.id != action.template_id for boon in offer.boons):
        raise IllegalActionError(
            Refusal.NOT_OFFERED, f"{action.template_id!r} is not on offer: {_boons(offer)}."
        )


def _check_discard(state: State, action: DiscardHazard) -> None:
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


def _check_play(state: State, play: PlayCard) -> None:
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
    _check_selections(state, card, _chosen_way(card, play.choice), play)


def _held(state: State, card_id: str) -> Card:
    card = find(hand := hand_as_seen(state), card_id)
    if card is None:
        quotes = "" if isinstance(card_id, str) else " Pass the id as a string."
        raise IllegalActionError(
            Refusal.NOT_IN_HAND,
            f"Card {card_id} is not in the hand, which holds {_listed(hand)}.{quotes}",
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


_NO_CARDS = range(1)
_SELECTED = {
    Refusal.BAD_TARGET: "targetId",
    Refusal.BAD_DISCARD: "discardId",
    Refusal.BAD_RETURN: "returnIds",
    Refusal.BAD_RECALL: "recallIds",
    Refusal.BAD_DESTROY: "destroyIds",
}


def _check_selections(state: State, card: PlayerCard, way: Way, play: PlayCard) -> None:
    view = state.view()
    hittable, others = targets(view, way), other_cards(view.cards, card)
    _check(card, Refusal.BAD_TARGET, _single(play.target_id), _one_if(way.needs_target), hittable)
    _check(card, Refusal.BAD_DISCARD, _single(play.discard_id), _one_if(way.needs_discard), others)
    _check(card, Refusal.BAD_RETURN, play.return_ids, _sizes(way.returns), view.hazards)
    _check(card, Refusal.BAD_RECALL, play.recall_ids, _sizes(way.recalls), view.player_discard)
    _check(card, Refusal.BAD_DESTROY, play.destroy_ids, _sizes(way.destroys), others)
    if all(playable != card for playable, _, _ in openings(view)):
        raise IllegalActionError(
            Refusal.NOT_PLAYABLE, f"{card.template.name} has no hazard to work on."
        )


def _check(
    card: PlayerCard, refusal: Refusal, ids: tuple[str, ...], sizes: range, pool: Sequence[Card]
) -> None:
    if len(ids) in sizes and len({card.id for card in pool}.intersection(ids)) == len(ids):
        return
    if sizes == _NO_CARDS:
        wanted = f"takes no {_SELECTED[refusal]}"
    else:
        least, most = sizes.start, sizes.stop - 1
        number = str(least) if least == most else f"{least} to {most}"
        wanted = f"needs {number} of {_listed(pool)} as its {_SELECTED[refusal]}"
        wanted += ", each once" if most > 1 else ""
    given = ", ".join(i if isinstance(i, str) else f"{i} (not a string)" for i in ids) or "none"
    raise IllegalActionError(refusal, f"{card.template.name} {wanted}, and was given {given}.")


def _sizes(wanted: Selection | None) -> range:
    return wanted.sizes if wanted else _NO_CARDS


def _one_if(is_needed: bool) -> range:
    return range(1, 2) if is_needed else _NO_CARDS


def _single(card_id: str | None) -> tuple[str, ...]:
    return () if card_id is None else (card_id,)


def _listed(cards: Sequence[Card]) -> str:
    return ", ".join(f"{card.template.name} [{card.id}]" for card in cards) or "no cards"


def _boons(offer: Offer) -> str:
    return "the offer is " + ", ".join(boon.id for boon in offer.boons)
