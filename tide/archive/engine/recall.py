"""The tide: discards go back to the top of the deck, as the very cards that they were."""

from typing import assert_never

from tide.archive.effects import PANIC, RecallPlayerDiscard
from tide.archive.engine.dice import Dice
from tide.archive.engine.events import Origin, PlayerDiscardRecalled, RecallSource
from tide.archive.engine.state import PlayerCard
from tide.archive.engine.table import Table, without


def recall(table: Table, cards: tuple[PlayerCard, ...], source: RecallSource, by: Origin) -> None:
    if cards:
        table.player_discard = without(table.player_discard, cards)
        table.player_draw = cards + table.player_draw
        table.events.append(PlayerDiscardRecalled(cards, source, by))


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
            assert_never(effect.policy)
    return order[: effect.count]
