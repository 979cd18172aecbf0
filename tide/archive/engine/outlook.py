"""What the tide will return if the turn ends now."""

from typing import NamedTuple

from tide.archive.engine.actions import EndTurn, IllegalActionError
from tide.archive.engine.events import CardsDrawn, PlayerDiscardRecalled, TurnStarted
from tide.archive.engine.game import step
from tide.archive.engine.state import State


class Outlook(NamedTuple):
    """`certain` holds the recalls that follow from what lies face up, in order.

    From a random recall or a draw onwards, naming a card would give away the generator or the
    deck, so those recalls are only counted, in `by_chance`.
    """

    certain: tuple[PlayerDiscardRecalled, ...] = ()
    by_chance: int = 0


def tide_outlook(state: State) -> Outlook:
    try:
        events = step(state, EndTurn()).events
    except IllegalActionError:
        return Outlook()
    certain = []
    by_chance = 0
    hidden = False
    for event in events:
        match event:
            case TurnStarted():
                break
            case CardsDrawn():
                hidden = True
            case PlayerDiscardRecalled():
                hidden = hidden or event.source == "random"
                if hidden:
                    by_chance += len(event.cards)
                else:
                    certain.append(event)
    return Outlook(tuple(certain), by_chance)
