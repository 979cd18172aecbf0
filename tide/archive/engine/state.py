"""A game at one moment, and the part of it that its player can see."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from tide.archive.engine.dice import DiceState
from tide.archive.world import HazardTemplate, PlayerTemplate, World

if TYPE_CHECKING:
    from tide.archive.engine.table import Table

Status = Literal["playing", "won", "lost"]
LossCause = Literal["hp", "noPlayerCards", "exhausted", "worldLivelock"]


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


Card = PlayerCard | Hazard


class Offer(NamedTuple):
    set_name: str
    boons: tuple[PlayerTemplate, ...]
    picks_left: int
    to_discard: bool


class View(NamedTuple):
    """What lies face up. The order of the draw piles and the generator are not here."""

    hp: int
    energy: int
    status: Status
    hazards: list[Hazard]
    cards: list[PlayerCard]
    player_discard: tuple[PlayerCard, ...]
    player_draw_size: int
    world_draw_size: int
    progress: Mapping[str, int]
    offer: Offer | None


class State(NamedTuple):
    """Every pile has its top card first. `act` counts from 0."""

    world: World
    rng: DiceState
    hp: int = 10
    energy: int = 0
    act: int = 0
    turns_ended: int = 0
    status: Status = "playing"
    cause: LossCause | None = None
    hand: tuple[Card, ...] = ()
    player_draw: tuple[PlayerCard, ...] = ()
    player_discard: tuple[PlayerCard, ...] = ()
    world_draw: tuple[Hazard, ...] = ()
    later_acts: tuple[tuple[Hazard, ...], ...] = ()
    progress: Mapping[str, int] = {}
    brace: int = 0
    snatch: int = 0
    offers: tuple[Offer, ...] = ()
    next_id: int = 0

    @property
    def turn(self) -> int:
        return self.turns_ended + 1

    def view(self) -> View:
        return view_of(self)


def view_of(game: "State | Table") -> View:
    hazards: list[Hazard] = []
    cards: list[PlayerCard] = []
    for card in game.hand:
        if isinstance(card, Hazard):
            hazards.append(card)
        else:
            cards.append(card)
    return View(
        game.hp,
        game.energy,
        game.status,
        hazards,
        cards,
        game.player_discard,
        len(game.player_draw),
        len(game.world_draw),
        game.progress,
        game.offers[0] if game.offers else None,
    )


def hazards_in(hand: tuple[Card, ...]) -> list[Hazard]:
    return [card for card in hand if type(card) is Hazard]


def player_cards_in(hand: tuple[Card, ...]) -> list[PlayerCard]:
    return [card for card in hand if type(card) is PlayerCard]
