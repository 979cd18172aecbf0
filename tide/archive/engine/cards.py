"""The copies of cards that a game holds, and finding them in piles."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from tide.archive.world import HazardTemplate, PlayerTemplate


class PlayerCard(NamedTuple):
    """One copy of a card. It is moved between piles whole, so all that it carries goes with it.

    No effect of this game sets `modified`; a card can arrive so from another world.
    """

    id: str
    template: PlayerTemplate
    exhaust: bool = False
    modified: bool = False


class Hazard(NamedTuple):
    id: str
    template: HazardTemplate

    def seen_in(self, light: int) -> "Hazard":
        if self.template.light_needed > light:
            return Hazard(self.id, self.template.face_down)
        return self


Card = PlayerCard | Hazard
C = TypeVar("C", bound=Card)


class Offer(NamedTuple):
    set_name: str
    boons: tuple[PlayerTemplate, ...]
    picks_left: int
    to_discard: bool


def find(pile: Iterable[C], card_id: str | None) -> C | None:
    for card in pile:
        if card.id == card_id:
            return card
    return None


def without(pile: tuple[C, ...], cards: Iterable[Card]) -> tuple[C, ...]:
    for card in cards:
        at = pile.index(card)
        pile = pile[:at] + pile[at + 1 :]
    return pile


def hazards_in(hand: tuple[Card, ...]) -> list[Hazard]:
    return [card for card in hand if type(card) is Hazard]


def player_cards_in(hand: tuple[Card, ...]) -> list[PlayerCard]:
    return [card for card in hand if type(card) is PlayerCard]
