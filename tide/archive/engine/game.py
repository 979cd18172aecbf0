"""Setting a game up, and taking one action in it."""

from typing import NamedTuple

from tide.archive.engine.actions import Action, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.dice import seeded
from tide.archive.engine.events import (
    BoonChosen,
    CardPlayed,
    Event,
    GameEnded,
    HazardDiscarded,
    Origin,
)
from tide.archive.engine.guards import check
from tide.archive.engine.resolve import resolve, run_hook
from tide.archive.engine.state import Hazard, PlayerCard, State
from tide.archive.engine.table import Table
from tide.archive.engine.turn import end_turn, start_turn
from tide.archive.world import Copies, World


class Step(NamedTuple):
    state: State
    events: tuple[Event, ...]


def start(world: World, seed: int) -> Step:
    """The opening of the game that `seed` deals."""
    table = set_up(world, seed)
    return Step(table.state(), tuple(table.events))


def step(state: State, action: Action) -> Step:
    """The state after `action`. An illegal action raises IllegalActionError."""
    check(state, action)
    table = Table(state)
    carry_out(table, action)
    return Step(table.state(), tuple(table.events))


def set_up(world: World, seed: int) -> Table:
    table = Table(State(world, seeded(seed)))
    table.player_draw = table.dice.shuffled(map(table.mint_player_card, _each(world.starter_deck)))
    first, *later = [tuple(map(table.mint_hazard, _each(act.cards))) for act in world.acts]
    table.world_draw, table.later_acts = table.dice.shuffled(first), tuple(later)
    start_turn(table)
    return table


def carry_out(table: Table, action: Action) -> None:
    """Change the table by an action that is known to be legal."""
    if isinstance(action, PlayCard):
        _play(table, action)
    elif isinstance(action, EndTurn):
        end_turn(table)
    elif isinstance(action, DiscardHazard):
        _discard(table, action.card_id)
    else:
        _take_boon(table, action.template_id)
    if table.status != "playing":
        table.events.append(GameEnded(table.status, table.cause))


def _each(deck: tuple[Copies, ...]) -> list[str]:
    return [template_id for template_id, copies in deck for _ in range(copies)]


def _play(table: Table, play: PlayCard) -> None:
    card = table.take_from_hand(play.card_id)
    assert isinstance(card, PlayerCard)
    if not card.exhaust:
        table.player_discard = (card, *table.player_discard)
    table.energy -= card.template.energy_cost
    table.events.append(CardPlayed(card, card.exhaust))
    by = Origin("played", card)
    for effect in card.template.steps[play.choice]:
        resolve(table, effect, by, play)


def _discard(table: Table, card_id: str) -> None:
    hazard = table.take_from_hand(card_id)
    assert isinstance(hazard, Hazard)
    table.events.append(HazardDiscarded(hazard))
    run_hook(table, hazard.template.on_discarded, "onDiscarded", hazard)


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
