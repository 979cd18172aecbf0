"""What a player can do, and the named reasons for which the game says no."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class PlayCard:
    """Play a card from the hand. Ids are strings; give only the selections that the card needs.

    `choice` is a branch, from 0. `target_id` is the hazard to hit, `discard_id` and `destroy_ids`
    are other cards in hand, `return_ids` are hazards, and `recall_ids` are discards, in order.

    >>> from tide import archive
    >>> state = archive.start(archive.preset(), 1).state
    >>> archive.step(state, archive.PlayCard("4", target_id="14")).state.progress
    {'14': 2}
    """

    card_id: str
    choice: int | None = None
    target_id: str | None = None
    discard_id: str | None = None
    return_ids: tuple[str, ...] = ()
    recall_ids: tuple[str, ...] = ()
    destroy_ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class DiscardHazard:
    """Discard a hazard in hand, by its id: `DiscardHazard("14")`."""

    card_id: str


@dataclass(frozen=True, slots=True)
class ChooseBoon:
    """Take a boon that is on offer, by its template's id."""

    template_id: str


@dataclass(frozen=True, slots=True)
class EndTurn:
    """End the turn, and start the next."""


Action = PlayCard | DiscardHazard | ChooseBoon | EndTurn


class Refusal(StrEnum):
    """Why an action is illegal."""

    GAME_OVER = "game-over"
    BOON_PENDING = "boon-pending"
    NO_OFFER = "no-offer"
    NOT_OFFERED = "not-offered"
    NOT_IN_HAND = "not-in-hand"
    NOT_A_PLAYER_CARD = "not-a-player-card"
    NOT_A_HAZARD = "not-a-hazard"
    NOT_DISCARDABLE = "not-discardable"
    NOT_PLAYABLE = "not-playable"
    NOT_ENOUGH_ENERGY = "not-enough-energy"
    BAD_CHOICE = "bad-choice"
    BAD_TARGET = "bad-target"
    BAD_DISCARD = "bad-discard"
    BAD_RETURN = "bad-return"
    BAD_RECALL = "bad-recall"
    BAD_DESTROY = "bad-destroy"
    PILE_OVER_LIMIT = "pile-over-limit"
    ENDLESS_EFFECT = "endless-effect"


class IllegalActionError(ValueError):
    """The action was refused, and the game is as it was. `refusal` names the reason.

    >>> from tide import archive
    >>> try:
    ...     archive.step(archive.start(archive.preset(), 1).state, archive.PlayCard("99"))
    ... except archive.IllegalActionError as error:
    ...     print(error.refusal)
    not-in-hand
    """

    def __init__(self, refusal: Refusal, message: str) -> None:
        super().__init__(refusal, message)
        self.refusal = refusal
        self.message = message

    def __str__(self) -> str:
        return self.message
