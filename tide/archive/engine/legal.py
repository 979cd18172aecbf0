"""Which actions are open to the player, and the checks that one must pass.

Actions are counted, not listed: there may be billions.
"""

import operator
from collections.abc import Iterator, Sequence
from typing import overload

from tide.archive import effects as fx
from tide.archive.engine.actions import (
    Action,
    ChooseBoon,
    DiscardHazard,
    EndTurn,
    IllegalActionError,
    PlayCard,
    Refusal,
)
from tide.archive.engine.state import Card, Hazard, Offer, PlayerCard, State, View, find
from tide.archive.ways import Selection, Way
from tide.common.arguments import as_instance
from tide.common.errors import wrong_type

# A card, a way to play it now, and the number of different plays that its selections make.
Opening = tuple[PlayerCard, Way, int]


def legal_actions(game: State | View) -> Sequence[Action]:
    """Every action that `step` would accept, from a state or from the view that a policy gets.

    The sequence is lazy, so `len`, indexing and `random.choice` are quick however long it is.
    Hazards to return and cards to destroy are listed once as a set, and discards to recall in
    every order. It is empty once the game is over. Any other argument raises TypeError.

    >>> from tide import archive
    >>> actions = archive.legal_actions(archive.start(archive.preset(), 1).state)
    >>> len(actions), actions[-2], actions[-1]
    (22, DiscardHazard(card_id='15'), EndTurn())
    """
    if isinstance(game, State):
        return _LegalActions(game.view())
    return _LegalActions(as_instance(View, "game", game, "a State, or a policy's View"))


def openings(view: View, *, ignoring_energy: bool = False) -> list[Opening]:
    found: list[Opening] = []
    has_conditions = False
    energy, hazards, others = view.energy, len(view.hazards), len(view.cards) - 1
    for card in view.cards:
        template = card.template
        if template.energy_cost > energy and not ignoring_energy:
            continue
        for way in template.ways:
            plays = 1
            if way.needs_target:
                plays = len(targets(view, way) if way.target_tags else view.unconcealed)
            if way.needs_discard:
                plays *= others
            if way.returns and plays:
                plays *= way.returns.count(hazards)
            if way.recalls:
                plays *= way.recalls.count(len(view.player_discard))
            if way.destroys:
                plays *= way.destroys.count(others)
            if plays:
                found.append((card, way, plays))
                has_conditions |= way.has_condition
    return _with_work_to_do(view, found) if has_conditions else found


def targets(view: View, way: Way) -> list[Hazard]:
    if not way.target_tags:
        return view.unconcealed
    return [hazard for hazard in view.unconcealed if way.target_tags <= hazard.template.tags]


def other_cards(cards: Sequence[PlayerCard], played: PlayerCard) -> list[PlayerCard]:
    return [card for card in cards if card.id != played.id]


def discardable(view: View) -> list[Hazard]:
    return [hazard for hazard in view.hazards if hazard.template.discardable]


def count_legal(view: View) -> int:
    return _LegalActions(view).size


def numbered_play(view: View, card: PlayerCard, way: Way, number: int) -> PlayCard:
    """One of an opening's plays, counted from 0."""

    def next_of(wanted: Selection | None, pile: Sequence[Card]) -> tuple[str, ...]:
        nonlocal number
        if wanted is None:
            return ()
        number, index = divmod(number, wanted.count(len(pile)))
        return tuple([chosen.id for chosen in wanted.numbered(index, pile)])

    others, one = other_cards(view.cards, card), Selection(1, 1, ordered=False)
    return PlayCard(
        card.id,
        way.choice,
        target_id=next_of(one, targets(view, way))[0] if way.needs_target else None,
        discard_id=next_of(one, others)[0] if way.needs_discard else None,
        return_ids=next_of(way.returns, view.hazards),
        recall_ids=next_of(way.recalls, view.player_discard),
        destroy_ids=next_of(way.destroys, others),
    )


def _with_work_to_do(view: View, found: list[Opening]) -> list[Opening]:
    """The ways of a card that have something to work on.

    As in the game, one branch with something to work on opens all the branches of a card.
    """

    def has_work(effect: fx.Effect) -> bool:
        match effect:
            case fx.DealProgressAll():
                return bool(view.hazards)
            case fx.ExileTopWorldCards():
                return view.can_exile
        return not isinstance(effect, fx.HookOnly)

    in_doubt = {card.id for card, way, _ in found if way.has_condition}
    idle = in_doubt - {card.id for card, way, _ in found if has_work(way.opening)}
    return [opening for opening in found if opening[0].id not in idle]


class _LegalActions(Sequence[Action]):
    def __init__(self, view: View) -> None:
        self._view = view
        self._openings: list[Opening] = []
        self._others: list[Action] = []
        if view.status == "playing" and view.offer:
            self._others = [ChooseBoon(boon.id) for boon in view.offer.boons]
        elif view.status == "playing":
            self._openings = openings(view)
            self._others = [*(DiscardHazard(hazard.id) for hazard in discardable(view)), EndTurn()]
        self.size = sum(plays for _, _, plays in self._openings) + len(self._others)

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return self.size > 0

    def __iter__(self) -> Iterator[Action]:
        return (self[index] for index in range(self.size))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(other) == self.size and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        return repr(list(self)) if self.size <= 100 else f"<{self.size:,} legal actions>"

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> list[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | list[Action]:
        if isinstance(index, slice):
            return [self[each] for each in range(self.size)[index]]
        index = range(self.size)[index]
        for card, way, plays in self._openings:
            if index < plays:
                return numbered_play(self._view, card, way, index)
            index -= plays
        return self._others[index]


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


def can_play(view: View, card: PlayerCard, way: Way, play: PlayCard) -> bool:
    """Whether a card in hand can be paid for, and played in this way with these selections."""
    try:
        _check_selections(view, card, way, play)
    except IllegalActionError:
        return False
    return True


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
    _check_selections(state.view(), card, _chosen_way(card, play.choice), play)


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


def _check_selections(view: View, card: PlayerCard, way: Way, play: PlayCard) -> None:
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
