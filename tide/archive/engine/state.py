"""A game at one moment, with its copies of cards, and the part of it that its player can see."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypeVar

from tide.archive.engine.dice import DiceState
from tide.archive.world import HazardTemplate, PlayerTemplate, World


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


Status = Literal["playing", "won", "lost"]
LossCause = Literal["hp", "noPlayerCards", "exhausted", "worldLivelock"]
T = TypeVar("T", PlayerTemplate, HazardTemplate)


class Memory(NamedTuple):
    """What a player who counts cards knows, beyond what lies face up.

    `player_top` and `world_top` were put on top of their piles in plain sight, and are in order.
    The rest are sorted by id. `unseen_hazards` holds the concealed hazards in hand as well as the
    rest of the world deck, so that it does not tell which is where.
    """

    turn: int = 1
    act: int = 0
    brace: int = 0
    snatch: int = 0
    player_top: tuple[PlayerTemplate, ...] = ()
    unseen_cards: tuple[PlayerTemplate, ...] = ()
    world_top: tuple[HazardTemplate, ...] = ()
    unseen_hazards: tuple[HazardTemplate, ...] = ()
    later_acts: tuple[tuple[HazardTemplate, ...], ...] = ()


class View(NamedTuple):
    """What a player sees, and all that a policy is given. It never tells the order of a shuffled
    pile, the generator's state or what a concealed hazard is.

    `hazards` and `cards` are the hand. Each has an `id`, and a `template` with its text.

    >>> from tide import archive
    >>> view = archive.start(archive.preset(), 1).state.view()
    >>> view.hp, [(hazard.id, hazard.template.name) for hazard in view.hazards]
    (10, [('14', 'Drowned Index'), ('15', 'Bridge to Yesterday')])
    """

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
    light: int
    unconcealed: list[Hazard]
    can_exile: bool
    memory: Memory


class State(NamedTuple):
    """A whole game at one moment, from `start` or `step`. It never changes.

    Every pile has its top card first, and `act` counts from 0. `known_cards` and `known_hazards`
    say how many cards on top of each draw pile the player saw put there.

    >>> from tide import archive
    >>> state = archive.start(archive.preset(), 1).state
    >>> state.status, state.turn, state.hp, len(state.hand)
    ('playing', 1, 10, 6)
    """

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
    light: int = 0
    known_cards: int = 0
    known_hazards: int = 0

    @property
    def turn(self) -> int:
        return self.turns_ended + 1

    def view(self) -> View:
        """The part of the game that its player can see."""
        hazards = hazards_in(self.hand)
        return View(
            hp=self.hp,
            energy=self.energy,
            status=self.status,
            hazards=[hazard.seen_in(self.light) for hazard in hazards],
            cards=player_cards_in(self.hand),
            player_discard=self.player_discard,
            player_draw_size=len(self.player_draw),
            world_draw_size=len(self.world_draw),
            progress=dict(self.progress),
            offer=self.offers[0] if self.offers else None,
            light=self.light,
            unconcealed=[h for h in hazards if h.template.light_needed <= self.light],
            can_exile=self.world.has_exile and any(h.template.can_exile for h in self.world_draw),
            memory=self._memory(),
        )

    def _memory(self) -> Memory:
        cards = [card.template for card in self.player_draw]
        hazards = [hazard.template for hazard in self.world_draw]
        held = (hazard.template for hazard in hazards_in(self.hand))
        concealed = [template for template in held if template.light_needed > self.light]
        return Memory(
            turn=self.turn,
            act=self.act,
            brace=self.brace,
            snatch=self.snatch,
            player_top=tuple(cards[: self.known_cards]),
            unseen_cards=_by_id(cards[self.known_cards :]),
            world_top=tuple(hazards[: self.known_hazards]),
            unseen_hazards=_by_id(hazards[self.known_hazards :] + concealed),
            later_acts=tuple(_by_id(hazard.template for hazard in act) for act in self.later_acts),
        )


def _by_id(templates: Iterable[T]) -> tuple[T, ...]:
    return tuple(sorted(templates, key=lambda template: template.id))
