"""The tide: discards go back to the top of the deck, as the very cards that they were."""

from tide.archive.effects import PANIC, RecallPlayerDiscard
from tide.archive.engine.cards import PlayerCard, without
from tide.archive.engine.dice import Dice
from tide.archive.engine.in_play import GameInPlay
from tide.archive.events import Origin, PlayerDiscardRecalled, RecallSource
from tide.common.errors import unknown_case


def recall(
    game: GameInPlay, cards: tuple[PlayerCard, ...], source: RecallSource, by: Origin
) -> None:
    if cards:
        game.player_discard = without(game.player_discard, cards)
        game.player_draw = cards + game.player_draw
        game.known_cards += len(cards)
        game.events.append(PlayerDiscardRecalled(cards, source, by))


def pick(
    effect: RecallPlayerDiscard, discard: tuple[PlayerCard, ...], dice: Dice
) -> tuple[PlayerCard, ...]:
    # Sorting is stable, so a tie goes to the card nearer the top.
    match effect.policy:
        case "latest":
            order = discard
        case "lowestCost":
            order = tuple(sorted(discard, key=lambda card: card.template.energy_cost))
        case "highestCost":
            order = tuple(sorted(discard, key=lambda card: -card.template.energy_cost))
        case "panicFirst":
            first = tuple(card for card in discard if card.template.id == PANIC)[:1]
            order = first + without(discard, first)
        case "random":
            order = dice.picks(discard, effect.count)
        case _:
            raise unknown_case(effect.policy)
    return order[: effect.count]
