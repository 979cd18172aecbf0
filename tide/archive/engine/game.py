"""Setting a game up, and taking one action in it."""

from collections.abc import Iterator
from typing import NamedTuple, assert_never

from tide.archive.engine import guards
from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.dice import seeded
from tide.archive.engine.events import (
    BoonChosen,
    CardPlayed,
    Event,
    GameEnded,
    HazardDiscarded,
    Origin,
)
from tide.archive.engine.resolve import resolve
from tide.archive.engine.state import Hazard, PlayerCard, State
from tide.archive.engine.table import Table, without
from tide.archive.engine.turn import end_turn, start_turn
from tide.archive.ways import Way
from tide.archive.world import Copies, World


class Step(NamedTuple):
    state: State
    events: tuple[Event, ...]


def start(world: World, seed: int) -> Step:
    """The opening of the game that `seed` deals."""
    table = Table(State(world, seeded(seed)))
    table.player_draw = table.dice.shuffled(map(table.mint_player_card, _each(world.starter_deck)))
    first, *later = [tuple(map(table.mint_hazard, _each(act.cards))) for act in world.acts]
    table.world_draw, table.later_acts = table.dice.shuffled(first), tuple(later)
    start_turn(table)
    return Step(table.state(), tuple(table.events))


def step(state: State, action: Action) -> Step:
    """The state after `action`. An illegal action raises IllegalActionError."""
    guards.check_turn(state, action)
    table = Table(state)
    match action:
        case PlayCard():
            _play(table, *guards.card_to_play(state, action), action)
        case EndTurn():
            end_turn(table)
        case DiscardHazard():
            _discard(table, guards.hazard_to_discard(state, action))
        case ChooseBoon():
            guards.check_boon(state, action)
            _take_boon(table, action.template_id)
        case _:
            assert_never(action)
    if table.status != "playing":
        table.events.append(GameEnded(table.status, table.cause))
    return Step(table.state(), tuple(table.events))


def _each(deck: tuple[Copies, ...]) -> Iterator[str]:
    return (template_id for template_id, copies in deck for _ in range(copies))


def _play(table: Table, card: PlayerCard, way: Way, play: PlayCard) -> None:
    table.hand = without(table.hand, [card])
    if not card.exhaust:
        table.player_discard = (card, *table.player_discard)
    table.energy -= card.template.energy_cost
    table.events.append(CardPlayed(card, card.exhaust))
    by = Origin("played", card)
    for effect in way.steps:
        resolve(table, effect, by, play)


def _discard(table: Table, hazard: Hazard) -> None:
    table.hand = without(table.hand, [hazard])
    table.events.append(HazardDiscarded(hazard))
    resolve(table, hazard.template.on_discarded, Origin("onDiscarded", hazard))


def _take_boon(table: Table, template_id: str) -> None:
    offer, later = table.offers[0], table.offers[1:]
    still_open = (offer._replace(picks_left=offer.picks_left - 1),) if offer.picks_left > 1 else ()
    table.offers = still_open + later
    card = table.mint_player_card(template_id)
    if offer.to_discard:
        table.player_discard = (card, *table.player_discard)
    else:
        table.hand += (card,)
    table.events.append(BoonChosen(card, "playerDiscard" if offer.to_discard else "hand"))
