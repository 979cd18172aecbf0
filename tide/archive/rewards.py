"""Which of a world's cards are rewards."""

from tide.archive import effects as fx
from tide.archive.world import Trigger, World


def is_reward(effect: fx.AddsCard, trigger: Trigger) -> bool:
    """A card that the player earns, unlike one that a hazard presses on them."""
    return trigger in ("onCleared", "played") and not fx.is_world_pile(effect.dest)


def rewards_of(world: World) -> list[str]:
    """The boons, and then the cards that are given outright."""
    boons = [boon for boons in world.boon_sets.values() for boon in boons]
    given = [
        effect.template
        for trigger, effect in world.effects()
        if isinstance(effect, fx.AddsCard) and is_reward(effect, trigger)
    ]
    return list(dict.fromkeys(boons + sorted(given)))
