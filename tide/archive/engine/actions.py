"""What a player can do, and the named reasons for which the game says no."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class PlayCard:
    card_id: str
    choice: int | None = None
    target_id: str | None = None
    discard_id: str | None = None
    return_ids: tuple[str, ...] = ()
    recall_ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class DiscardHazard:
    card_id: str


@dataclass(frozen=True, slots=True)
class ChooseBoon:
    template_id: str


@dataclass(frozen=True, slots=True)
class EndTurn:
    pass


Action = PlayCard | DiscardHazard | ChooseBoon | EndTurn


class Refusal(StrEnum):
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
    PILE_OVER_LIMIT = "pile-over-limit"


class IllegalActionError(ValueError):
    """The action was refused, and the game is as it was."""

    def __init__(self, refusal: Refusal, message: str) -> None:
        super().__init__(refusal, message)
        self.refusal = refusal
        self.message = message

    def __str__(self) -> str:
        return self.message
