"""The start and end of a turn, and the losses that are checked between them."""

from tide.archive.effects import AddWorldCardToDeck, parts
from tide.archive.engine.events import (
    CardsSnatched,
    SnatchesBraced,
    TurnEnded,
    TurnStarted,
)
from tide.archive.engine.legal import discardable, openings
from tide.archive.engine.resolve import run_hook
from tide.archive.engine.state import hazards_in, player_cards_in, view_of
from tide.archive.engine.table import Table, without

HAND_SIZE = 6


def start_turn(table: Table) -> int:
    """Gain energy, refill the hand and resolve snatches. Says how many player cards came."""
    table.energy += 1
    table.events.append(TurnStarted(table.turns_ended + 1))
    held = len(hazards_in(table.hand))
    table.draw_hazards(2 if held < 2 else 1 if held < HAND_SIZE else 0)
    drawn = table.draw_player_cards(HAND_SIZE - len(table.hand))
    if table.snatch:
        _resolve_snatches(table)
    return drawn


def end_turn(table: Table) -> None:
    table.turns_ended += 1
    table.events.append(TurnEnded(table.turns_ended))
    for hazard in hazards_in(table.hand):
        run_hook(table, hazard.template.on_end_of_turn, "onEndOfTurn", hazard)
        if table.status != "playing":
            return
    table.discard(tuple(player_cards_in(table.hand)))
    table.progress = {}
    run_hook(table, table.world.passive, "onEndOfTurnPassive", None)
    if table.status != "playing":
        return
    if start_turn(table) == 0:
        table.lose("noPlayerCards")
    elif _is_exhausted(table):
        table.lose("exhausted")
    elif _is_livelocked(table):
        table.lose("worldLivelock")


def _resolve_snatches(table: Table) -> None:
    braced = min(table.brace, table.snatch)
    snatches, table.snatch = table.snatch - braced, 0
    if braced:
        table.brace -= braced
        table.events.append(SnatchesBraced(braced))
    if snatches and (taken := table.dice.shuffled(player_cards_in(table.hand))[:snatches]):
        table.hand = without(table.hand, taken)
        table.events.append(CardsSnatched(taken))


def _is_exhausted(table: Table) -> bool:
    if table.player_draw or table.player_discard or table.world_draw or table.later_acts:
        return False
    view = view_of(table)
    return not openings(view, ignoring_energy=True) and not discardable(view)


def _is_livelocked(table: Table) -> bool:
    if table.world_draw or table.later_acts or hazards_in(table.hand):
        return False
    cards = (*player_cards_in(table.hand), *table.player_draw, *table.player_discard)
    return not any(
        isinstance(effect, AddWorldCardToDeck)
        for card in cards
        for effect in (card.template.effect, *parts(card.template.effect))
    )
