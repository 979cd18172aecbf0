"""The working copy of a state that one action changes, and the moves of cards on it."""

from tide.archive import limits
from tide.archive.effects import Destination, is_world_pile
from tide.archive.engine.actions import IllegalActionError, Refusal
from tide.archive.engine.dice import Dice
from tide.archive.engine.state import (
    C,
    Card,
    Hazard,
    LossCause,
    Memory,
    PlayerCard,
    State,
    View,
    without,
)
from tide.archive.events import (
    ActAdvanced,
    CardsDiscarded,
    CardsDrawn,
    DiscardShuffled,
    Event,
    HazardsDrawn,
)

_NO_MEMORY = Memory()


class GameInPlay:
    """A state that one action is changing.

    Piles are replaced, never changed in place, so the state it came from stays whole.
    """

    def __init__(self, state: State) -> None:
        (
            self.world,
            rng,
            self.hp,
            self.energy,
            self.act,
            self.turns_ended,
            self.status,
            self.cause,
            self.hand,
            self.player_draw,
            self.player_discard,
            self.world_draw,
            self.later_acts,
            self.progress,
            self.brace,
            self.snatch,
            self.offers,
            self.next_id,
            self.light,
            self.known_cards,
            self.known_hazards,
        ) = state
        self.dice = Dice(rng)
        self.sweeps_under_way = 0
        self.events: list[Event] = []

    def state(self) -> State:
        return State(
            self.world,
            self.dice.state,
            self.hp,
            self.energy,
            self.act,
            self.turns_ended,
            self.status,
            self.cause,
            self.hand,
            self.player_draw,
            self.player_discard,
            self.world_draw,
            self.later_acts,
            self.progress,
            self.brace,
            self.snatch,
            self.offers,
            self.next_id,
            self.light,
            self.known_cards,
            self.known_hazards,
        )

    def glance(self) -> View:
        """`State.view` less its memory. Bots call this for every action, so it is kept quick."""
        hazards: list[Hazard] = []
        cards: list[PlayerCard] = []
        for card in self.hand:
            if type(card) is PlayerCard:
                cards.append(card)
            elif type(card) is Hazard:
                hazards.append(card)
        unconcealed = hazards
        if self.world.concealable:
            unconcealed = [h for h in hazards if h.template.light_needed <= self.light]
            hazards = [hazard.seen_in(self.light) for hazard in hazards]
        return View(
            self.hp,
            self.energy,
            self.status,
            hazards,
            cards,
            self.player_discard,
            len(self.player_draw),
            len(self.world_draw),
            self.progress,
            self.offers[0] if self.offers else None,
            self.light,
            unconcealed,
            self.world.has_exile and any(h.template.can_exile for h in self.world_draw),
            _NO_MEMORY,
        )

    def mint_player_card(self, template_id: str) -> PlayerCard:
        template = self.world.player_template(template_id)
        self.next_id += 1
        return PlayerCard(str(self.next_id - 1), template, template.exhaust)

    def mint_hazard(self, template_id: str) -> Hazard:
        self.next_id += 1
        return Hazard(str(self.next_id - 1), self.world.hazard_template(template_id))

    def take_from_hand(self, card_id: str, kind: type[C]) -> C:
        hand = self.hand
        for at, card in enumerate(hand):
            if card.id == card_id and type(card) is kind:
                self.hand = hand[:at] + hand[at + 1 :]
                return card
        raise KeyError(card_id)

    def add_card(self, template_id: str, dest: Destination) -> Card:
        if not is_world_pile(dest):
            card = self.mint_player_card(template_id)
            if dest == "playerDiscard":
                self.player_discard = _on_top(card, self.player_discard)
            else:
                self.player_draw = _on_top(card, self.player_draw)
                self.known_cards += 1
            return card
        hazard = self.mint_hazard(template_id)
        self.world_draw = _on_top(hazard, self.world_draw)
        self.known_hazards += 1
        if dest == "worldDraw":
            self.shuffle_into_world_deck(())
        return hazard

    def shuffle_into_world_deck(self, hazards: tuple[Hazard, ...]) -> None:
        self.world_draw, self.known_hazards = self.dice.shuffled(self.world_draw + hazards), 0

    def draw_player_cards(self, count: int) -> int:
        """Draw up to `count`, and say how many came."""
        wanted = count
        while wanted > 0 and (self.player_draw or self.player_discard):
            if not self.player_draw:
                self.player_draw, self.player_discard = self.dice.shuffled(self.player_discard), ()
                self.events.append(DiscardShuffled(len(self.player_draw)))
            drawn, self.player_draw = self.player_draw[:wanted], self.player_draw[wanted:]
            self.hand += drawn
            self.events.append(CardsDrawn(drawn))
            wanted -= len(drawn)
        came = count - wanted
        self.known_cards = self.known_cards - came if self.known_cards > came else 0
        return came

    def draw_hazards(self, count: int) -> None:
        if self.known_hazards:
            self.known_hazards = max(self.known_hazards - count, 0)
        while count > 0 and (self.world_draw or self.later_acts):
            if not self.world_draw:
                self.world_draw = self.dice.shuffled(self.later_acts[0])
                self.later_acts = self.later_acts[1:]
                self.act += 1
                self.events.append(ActAdvanced(self.act))
            drawn, self.world_draw = self.world_draw[:count], self.world_draw[count:]
            self.hand += drawn
            self.events.append(HazardsDrawn(drawn))
            count -= len(drawn)

    def discard(self, cards: tuple[PlayerCard, ...]) -> None:
        """From the hand as one block, the first card uppermost."""
        if cards:
            self.hand = without(self.hand, cards)
            self.player_discard = cards + self.player_discard
            self.events.append(CardsDiscarded(cards))

    def lose(self, cause: LossCause) -> None:
        self.status, self.cause = "lost", cause

    def win(self) -> None:
        self.status, self.cause = "won", None


def _on_top(card: C, pile: tuple[C, ...]) -> tuple[C, ...]:
    if len(pile) >= limits.PILE_CARDS:
        raise IllegalActionError(
            Refusal.PILE_OVER_LIMIT,
            f"Another {card.template.name} would take a pile past the limit of "
            f"{limits.PILE_CARDS:,} cards. Let the world add fewer of them.",
        )
    return (card, *pile)
