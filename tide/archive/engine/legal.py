"""Which actions are open to the player. They are counted, not listed: there may be billions."""

from collections.abc import Sequence

from tide.archive.engine.state import Hazard, PlayerCard, View
from tide.archive.ways import Way

# A card, a way to play it now, and the number of different plays that its selections make.
Opening = tuple[PlayerCard, Way, int]


def openings(view: View, *, ignoring_energy: bool = False) -> list[Opening]:
    found = []
    hazards, cards = view.hazards, view.cards
    for card in cards:
        template = card.template
        if template.energy_cost > view.energy and not ignoring_energy:
            continue
        for way in template.ways:
            plays = 1
            if way.needs_target:
                plays = len(targets(hazards, way) if way.target_tags else hazards)
            if way.needs_discard:
                plays *= len(cards) - 1
            if way.returns:
                plays *= way.returns.count(len(hazards))
            if way.recalls:
                plays *= way.recalls.count(len(view.player_discard))
            if plays:
                found.append((card, way, plays))
    return found


def targets(hazards: Sequence[Hazard], way: Way) -> list[Hazard]:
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
    return sum(plays for _, _, plays in openings(view)) + len(discardable(view)) + 1
