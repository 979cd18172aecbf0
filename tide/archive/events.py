"""What happened during an action: one record for each kind of event.

>>> from tide import archive
>>> _, events = archive.start(archive.preset(), seed=1)
>>> [len(event.cards) for event in events if isinstance(event, archive.events.CardsDrawn)]
[4]
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tide.archive.effects import Destination, RecallPolicy
from tide.archive.engine.state import Card, Hazard, LossCause, PlayerCard, Status
from tide.archive.world import PlayerTemplate, Trigger

# Events are not frozen: no game reads one back, and freezing them slows every simulation.

RecallSource = RecallPolicy | Literal["playerSelected"]


class Origin(NamedTuple):
    """Whose effect it was: a played card's, a hazard's hook, or the passive (with no card)."""

    trigger: Trigger
    card: Card | None = None


@dataclass(slots=True, unsafe_hash=True)
class TurnStarted:
    turn: int


@dataclass(slots=True, unsafe_hash=True)
class TurnEnded:
    turn: int


@dataclass(slots=True, unsafe_hash=True)
class CardPlayed:
    card: PlayerCard
    exhausted: bool


@dataclass(slots=True, unsafe_hash=True)
class CardsDiscarded:
    cards: tuple[PlayerCard, ...]


@dataclass(slots=True, unsafe_hash=True)
class CardsDrawn:
    cards: tuple[PlayerCard, ...]


@dataclass(slots=True, unsafe_hash=True)
class HazardsDrawn:
    cards: tuple[Hazard, ...]


@dataclass(slots=True, unsafe_hash=True)
class DiscardShuffled:
    count: int


@dataclass(slots=True, unsafe_hash=True)
class ActAdvanced:
    act: int


@dataclass(slots=True, unsafe_hash=True)
class ProgressDealt:
    card: Hazard
    amount: int
    total: int


@dataclass(slots=True, unsafe_hash=True)
class HazardCleared:
    card: Hazard


@dataclass(slots=True, unsafe_hash=True)
class HazardDiscarded:
    card: Hazard


@dataclass(slots=True, unsafe_hash=True)
class HazardDestroyed:
    card: Hazard


@dataclass(slots=True, unsafe_hash=True)
class HazardsExiled:
    cards: tuple[Hazard, ...]


@dataclass(slots=True, unsafe_hash=True)
class CardsDestroyed:
    cards: tuple[PlayerCard, ...]


@dataclass(slots=True, unsafe_hash=True)
class WorldCardsReturned:
    cards: tuple[Hazard, ...]


@dataclass(slots=True, unsafe_hash=True)
class PlayerDiscardRecalled:
    """The tide: `cards` left the discard pile for the top of the deck, the first uppermost."""

    cards: tuple[PlayerCard, ...]
    source: RecallSource
    by: Origin
    dest: Literal["playerDrawTop"] = "playerDrawTop"


@dataclass(slots=True, unsafe_hash=True)
class MeterChanged:
    meter: Literal["hp", "energy", "brace", "snatch", "light"]
    change: int
    total: int
    by: Origin


@dataclass(slots=True, unsafe_hash=True)
class SnatchesBraced:
    count: int


@dataclass(slots=True, unsafe_hash=True)
class CardsSnatched:
    cards: tuple[PlayerCard, ...]


@dataclass(slots=True, unsafe_hash=True)
class CardAdded:
    card: Card
    dest: Destination
    by: Origin


@dataclass(slots=True, unsafe_hash=True)
class BoonOffered:
    set_id: str
    boons: tuple[PlayerTemplate, ...]
    by: Origin


@dataclass(slots=True, unsafe_hash=True)
class BoonChosen:
    card: PlayerCard
    dest: Literal["hand", "playerDiscard"]


@dataclass(slots=True, unsafe_hash=True)
class GameEnded:
    status: Status
    cause: LossCause | None


Event = (
    TurnStarted
    | TurnEnded
    | CardPlayed
    | CardsDiscarded
    | CardsDrawn
    | HazardsDrawn
    | DiscardShuffled
    | ActAdvanced
    | ProgressDealt
    | HazardCleared
    | HazardDiscarded
    | HazardDestroyed
    | HazardsExiled
    | CardsDestroyed
    | WorldCardsReturned
    | PlayerDiscardRecalled
    | MeterChanged
    | SnatchesBraced
    | CardsSnatched
    | CardAdded
    | BoonOffered
    | BoonChosen
    | GameEnded
)
