"""Policies: bots that play any world, seeing only what a player sees."""

from collections.abc import Callable
from functools import partial
from typing import Literal, assert_never

from tide.archive.bots.greedy import Greedy
from tide.archive.bots.uniform import uniform_action
from tide.archive.engine.actions import Action
from tide.archive.engine.dice import Dice, seeded
from tide.archive.engine.state import View
from tide.archive.world import World

__all__ = ["Policy", "PolicyName", "policies_for"]

Policy = Callable[[View], Action]
PolicyName = Literal["random", "greedy"]

# Keeps a policy's rolls apart from those of the game with the same seed.
_POLICY_SALT = 0xA5A5A5A5


def policies_for(name: PolicyName, world: World) -> Callable[[int], Policy]:
    """A maker of bots for `world`: it takes a game's seed, and gives the bot for that game."""
    match name:
        case "random":
            return lambda seed: partial(uniform_action, Dice(seeded(seed ^ _POLICY_SALT)))
        case "greedy":
            greedy = Greedy(world)
            return lambda seed: greedy
        case _:
            assert_never(name)
