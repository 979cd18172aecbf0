"""The start and end of a turn, and the losses that are checked between them."""

from tide.archive.effects import AddWorldCardToDeck, DealProgressAll, Effect, Sequence, parts
from tide.archive.engine.cards import hazards_in, player_cards_in, without
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.legal import discardable, openings
from tide.archive.engine.resolve import run_hook
from tide.archive.events import (
    CardsSnatched,
    SnatchesBraced,
    TurnEnded,
    TurnStarted,
)
from tide.archive.world import HAND_SIZE


def start_turn(game: GameInPlay) -> int:
    """Settle light and energy, refill the hand, and snatch. Says how many player cards came."""
    if game.light:
        game.light -= 1
    game.energy += 1
    game.events.append(TurnStarted(game.turns_ended + 1))
    held = len(hazards_in(game.hand))
    game.draw_hazards(2 if held < 2 else 1 if held < HAND_SIZE else 0)
    drawn = game.draw_player_cards(HAND_SIZE - len(game.hand))
    if game.snatch:
        _resolve_snatches(game)
    return drawn


def end_turn(game: GameInPlay) -> None:
    game.turns_ended += 1
    game.events.append(TurnEnded(game.turns_ended))
    for hazard in hazards_in(game.hand):
        run_hook(game, hazard.template.on_end_of_turn, "onEndOfTurn", hazard)
        if game.status != "playing":
            return
    game.discard(tuple(player_cards_in(game.hand)))
    game.progress = {}
    run_hook(game, game.world.passive, "onEndOfTurnPassive", None)
    if game.status != "playing":
        return
    if start_turn(game) == 0:
        game.lose("noPlayerCards")
    elif _is_exhausted(game):
        game.lose("exhausted")
    elif _is_livelocked(game):
        game.lose("worldLivelock")


def _resolve_snatches(game: GameInPlay) -> None:
    braced = min(game.brace, game.snatch)
    snatches, game.snatch = game.snatch - braced, 0
    if braced:
        game.brace -= braced
        game.events.append(SnatchesBraced(braced))
    if snatches and (taken := game.dice.shuffled(player_cards_in(game.hand))[:snatches]):
        game.hand = without(game.hand, taken)
        game.events.append(CardsSnatched(taken))


def _is_exhausted(game: GameInPlay) -> bool:
    if game.player_draw or game.player_discard or game.world_draw or game.later_acts:
        return False
    view = game.glance()
    return not openings(view, ignoring_energy=True) and not discardable(view)


def _is_livelocked(game: GameInPlay) -> bool:
    if game.world_draw or game.later_acts or hazards_in(game.hand):
        return False
    cards = (*player_cards_in(game.hand), *game.player_draw, *game.player_discard)
    return not any(_brings_a_hazard(card.template.effect) for card in cards)


def _brings_a_hazard(effect: Effect) -> bool:
    """With no hazard to hit, a card that opens by hitting them all can never be played."""
    if isinstance(effect, Sequence) and isinstance(effect.steps[0], DealProgressAll):
        return False
    return any(isinstance(part, AddWorldCardToDeck) for part in (effect, *parts(effect)))
