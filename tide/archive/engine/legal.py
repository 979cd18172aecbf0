"""Which actions are open to the player. They are counted, not listed: there may be billions."""

import operator
from collections.abc import Iterator, Sequence
from typing import overload

from tide.archive import effects as fx
from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.cards import Card, Hazard, PlayerCard
from tide.archive.engine.state import State, View
from tide.archive.ways import Selection, Way
from tide.common.arguments import as_instance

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
    """As in the game, one branch with something to work on opens all the branches of a card."""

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
