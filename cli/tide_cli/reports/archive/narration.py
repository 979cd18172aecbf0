"""An action and its events, in sentences."""

from collections.abc import Iterable

from tide.archive import events as ev
from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.game import Step
from tide.archive.engine.outlook import event_as_seen
from tide.archive.engine.state import Card, Hazard, State, find
from tide.archive.logs.replay import Replay
from tide.archive.world import World
from tide.common.errors import unknown_case
from tide.common.wording import counted, listed
from tide_cli.render.blocks import Text
from tide_cli.reports.archive.common import LOSS_CAUSES, act_name

PICKS: dict[ev.RecallSource, str] = {
    "latest": "latest",
    "random": "at random",
    "lowestCost": "cheapest",
    "highestCost": "costliest",
    "panicFirst": "Panic first",
    "playerSelected": "player's choice",
}
_PILES = {
    "playerDiscard": "goes on the discard pile",
    "playerDrawTop": "goes on top of the deck",
    "worldDrawTop": "goes on top of the world deck",
    "worldDraw": "is shuffled into the world deck",
}


def labelled(card: Card) -> str:
    return f"{card.template.name} [{card.id}]"


def labels(cards: Iterable[Card], joiner: str = "and") -> str:
    return listed(map(labelled, cards), joiner)


def progress_words(hazard: Hazard, total: int) -> str:
    return f"{total} of {'?' if hazard.template.is_face_down else hazard.template.cost}"


def narrate(before: State, action: Action, taken: Step, *, as_seen: bool = False) -> str:
    """An action and what came of it.

    `as_seen` keeps from the player what a concealed hazard is, until it leaves the game.
    """
    phrases = [action_words(before, action)]
    light = before.light if isinstance(action, EndTurn) else taken.state.light
    is_new_turn = False
    for event in taken.events:
        is_new_turn = is_new_turn or isinstance(event, ev.TurnStarted)
        # The new hand is shown with the new turn, and an old one is always discarded.
        if is_new_turn and isinstance(event, ev.CardsDrawn | ev.HazardsDrawn):
            continue
        if isinstance(action, EndTurn) and isinstance(event, ev.CardsDiscarded):
            continue
        phrases.append(
            _event_words(event_as_seen(event, light) if as_seen else event, before.world)
        )
    return " ".join(f"{phrase}." for phrase in phrases if phrase)


def action_words(before: State, action: Action) -> str:
    """An action in words. It may be an illegal one, whose card is not in the hand."""
    match action:
        case PlayCard() | DiscardHazard():
            card = find(before.hand, action.card_id)
            verb = "Play" if isinstance(action, PlayCard) else "Discard"
            return f"{verb} {labelled(card) if card else f'card {action.card_id}'}"
        case ChooseBoon():
            return f"Choose {before.world.name_of(action.template_id)}"
        case EndTurn():
            return "End the turn"


def recall_words(recall: ev.PlayerDiscardRecalled) -> str:
    by = recall.by.card.template.name if recall.by.card else "passive"
    return f"{labels(recall.cards)} ({by}: {PICKS[recall.source]})"


def ending(game: Replay) -> Text:
    state = game.state
    last_turn = game.moves[-2][1].state.turn if len(game.moves) > 1 else 1
    when = f"in turn {last_turn}, act {state.act + 1}"
    if state.status == "won":
        return Text(f"Won {when}, with {state.hp} hp.", "good")
    if state.cause:
        return Text(f"Lost {when}: {LOSS_CAUSES[state.cause]}.", "error")
    return Text(
        f"Still playing in turn {state.turn}, with {state.hp} hp and {state.energy} energy."
    )


def _event_words(event: ev.Event, world: World) -> str:
    match event:
        case ev.CardPlayed():
            return "It is exhausted" if event.exhausted else ""
        case ev.CardsDiscarded():
            return f"Discard {labels(event.cards)}"
        case ev.CardsDrawn() | ev.HazardsDrawn():
            return f"Draw {labels(event.cards)}" if event.cards else ""
        case ev.DiscardShuffled():
            return "The discards are shuffled into a new deck"
        case ev.ActAdvanced():
            return f"On to {act_name(world, event.act)}"
        case ev.ProgressDealt(card, amount, total):
            return f"{amount} progress on {labelled(card)}: {progress_words(card, total)}"
        case ev.HazardCleared():
            return "Cleared"
        case ev.HazardDestroyed():
            return f"{labelled(event.card)} leaves the game"
        case ev.HazardsExiled():
            return f"Remove {labels(event.cards)} from the world deck, for good"
        case ev.CardsDestroyed():
            return f"Destroy {labels(event.cards)}"
        case ev.WorldCardsReturned():
            return f"Shuffle {labels(event.cards)} back into the world deck"
        case ev.PlayerDiscardRecalled() if event.source == "playerSelected":
            return f"Put {labels(event.cards)} on top of the deck"
        case ev.PlayerDiscardRecalled():
            return f"The tide returns {recall_words(event)}"
        case ev.MeterChanged():
            return _meter_words(event) + _blame(event.by)
        case ev.SnatchesBraced():
            return f"Brace stops {counted(event.count, 'snatch', 'snatches')}"
        case ev.CardsSnatched():
            return f"Snatched from the new hand: {labels(event.cards)}"
        case ev.CardAdded():
            return f"{labelled(event.card)} {_PILES[event.dest]}{_blame(event.by)}"
        case ev.BoonOffered():
            return f"On offer: {listed(boon.name for boon in event.boons)}"
        case ev.BoonChosen():
            where = "joins the hand" if event.dest == "hand" else _PILES[event.dest]
            return f"{labelled(event.card)} {where}"
        case ev.TurnStarted() | ev.TurnEnded() | ev.HazardDiscarded() | ev.GameEnded():
            return ""
        case _:
            raise unknown_case(event)


def _meter_words(event: ev.MeterChanged) -> str:
    if event.meter == "snatch":
        return f"The next hand faces {counted(event.total, 'snatch', 'snatches')}"
    verb = "Lose" if event.change < 0 else "Gain"
    return f"{verb} {abs(event.change)} {event.meter}, now {event.total}"


def _blame(by: ev.Origin) -> str:
    """What caused an event, where that is not plain: at the end of a turn many effects run."""
    if by.card is None:
        return " (passive)"
    return f" ({by.card.template.name})" if by.trigger == "onEndOfTurn" else ""
