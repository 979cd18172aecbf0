"""Rolling the boons of an offer."""

from tide.archive.engine.dice import Dice
from tide.archive.world import PlayerTemplate, Rarity

RARITY_WEIGHTS: dict[Rarity, int] = {"common": 60, "uncommon": 25, "rare": 12, "legendary": 3}


def roll_boons(boons: list[PlayerTemplate], count: int, dice: Dice) -> tuple[PlayerTemplate, ...]:
    if not boons:
        dice.roll()  # The game spends a roll even on an empty set.
    left = list(boons)
    offered = []
    for _ in range(min(count, len(boons))):
        rarity = _roll_rarity({boon.rarity for boon in left}, dice)
        places = [place for place, boon in enumerate(left) if boon.rarity == rarity]
        offered.append(left.pop(places[dice.below(len(places))]))
    return tuple(offered)


def _roll_rarity(present: set[Rarity], dice: Dice) -> Rarity:
    weights = {rarity: weight for rarity, weight in RARITY_WEIGHTS.items() if rarity in present}
    total = sum(weights.values())
    roll = dice.roll()
    running = 0.0  # Summed in doubles, as the game does, so that a roll on the edge agrees.
    for rarity, weight in weights.items():
        running += weight / total
        if running > roll:
            return rarity
    return list(weights)[-1]
