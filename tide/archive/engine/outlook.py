"""What a player may be told: of an event, and of what the tide will return."""

from dataclasses import replace
from typing import NamedTuple

from tide.archive.engine.actions import EndTurn, IllegalActionError
from tide.archive.engine.game import step
from tide.archive.engine.legal import hand_as_seen
from tide.archive.engine.state import Hazard, State
from tide.archive.events import (
    CardAdded,
    CardsDrawn,
    Event,
    HazardsDrawn,
    MeterChanged,
    Origin,
    PlayerDiscardRecalled,
    ProgressDealt,
    TurnStarted,
    WorldCardsReturned,
)


class Outlook(NamedTuple):
    """What the tide will return.

    `certain` holds the recalls that follow from what lies face up, in order.

    From a random recall or a draw onwards, naming a card would give away the generator or the deck,
    so those recalls are only counted, in `by_chance`.
    """

    certain: tuple[PlayerDiscardRecalled, ...] = ()
    by_chance: int = 0


def tide_outlook(state: State) -> Outlook:
    """What the tide would return if the turn ended now.

    A concealed hazard is taken to do nothing, so that the outlook does not give it away.
    """
    try:
        events = step(state._replace(hand=tuple(hand_as_seen(state))), EndTurn()).events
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


def event_as_seen(event: Event, light: int) -> Event:
    """An event with each concealed hazard that stays in the game turned face down."""
    match event:
        case HazardsDrawn() | WorldCardsReturned():
            return replace(event, cards=tuple(card.seen_in(light) for card in event.cards))
        case ProgressDealt():
            return replace(event, card=event.card.seen_in(light))
        case MeterChanged() | CardAdded() | PlayerDiscardRecalled():
            trigger, card = event.by
            if isinstance(card, Hazard):
                return replace(event, by=Origin(trigger, card.seen_in(light)))
    return event
