"""Which actions are open to the player. They are counted, not listed: there may be billions."""

from collections.abc import Sequence
from functools import cache
from math import comb, perm
from typing import NamedTuple

from tide.archive.engine.state import Hazard, PlayerCard, View
from tide.archive.ways import Way


class Opening(NamedTuple):
    """A way to play a card now, and the number of different `plays` that its selections make."""

    card: PlayerCard
    way: Way
    plays: int


def openings(view: View, *, ignoring_energy: bool = False) -> list[Opening]:
    return [
        Opening(card, way, plays)
        for card in view.cards
        if ignoring_energy or card.template.energy_cost <= view.energy
        for way in card.template.ways
        if (plays := _count_plays(view, way))
    ]


def targets(hazards: Sequence[Hazard], way: Way) -> Sequence[Hazard]:
    if not way.target_tags:
        return hazards
    return [hazard for hazard in hazards if way.target_tags <= hazard.template.tags]


def other_cards(cards: Sequence[PlayerCard], played: PlayerCard) -> list[PlayerCard]:
    return [card for card in cards if card.id != played.id]


def discardable(view: View) -> list[Hazard]:
    return [hazard for hazard in view.hazards if hazard.template.discardable]


def count_legal(view: View) -> int:
    """Returned hazards count once as a set; recalled cards count in every order."""
    if view.status != "playing":
        return 0
    if view.offer:
        return len(view.offer.boons)
    return sum(opening.plays for opening in openings(view)) + len(discardable(view)) + 1


@cache
def selections_by_size(pool: int, sizes: range, ordered: bool) -> tuple[int, ...]:
    count = perm if ordered else comb
    return tuple(count(pool, size) for size in sizes if size <= pool)


def _count_plays(view: View, way: Way) -> int:
    plays = 1
    if way.needs_target:
        plays *= len(targets(view.hazards, way))
    if way.needs_discard:
        plays *= len(view.cards) - 1
    if way.may_return:
        plays *= sum(selections_by_size(len(view.hazards), way.returns, False))
    if way.may_recall:
        plays *= sum(selections_by_size(len(view.player_discard), way.recalls, True))
    return plays
