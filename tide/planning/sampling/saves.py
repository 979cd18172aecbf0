"""Samples of the saves that a world's [saves] allows."""

from tide.config.durations import DAY, MINUTE
from tide.config.world import World
from tide.schedule import stable_hash
from tide.schedule.saves import Save

# Enough creation times for a mean share to be within about a point. A log is slower to score.
TIMES_FOR_HOURS, TIMES_FOR_A_LOG = 72, 8
# Off the round numbers at which hours of play begin and end.
_OFFSET = 0.382


def saves_before(world: World, t: int, count: int) -> list[Save]:
    """Saves created evenly from the launch up to t, with delays that are even too."""
    span = max(t - world.origin, 1) if world.saves and world.saves.own_origin else 1
    ages = ((n * span + stable_hash(n, 0, 0) % span) // count for n in range(count))
    return [Save(world.origin + _round(age, span), _late(world, n)) for n, age in enumerate(ages)]


def saves_to_average(world: World, t: int, slot: int, count: int) -> list[Save]:
    """Saves from before t, which between them meet the week at each point of a slot alike.

    It is empty if lands come and go at the same times in every save. Where the launch is less than
    a slot before t, some are created after it.
    """
    saves = world.saves
    if saves is None or not (saves.own_origin or (saves.install_delay and world.changes)):
        return []
    slots = max((t - world.origin) // slot, 1) if saves.own_origin else 0
    spread = slot if slots else 0
    within = (_round(int((n + _OFFSET) * spread / count), spread) for n in range(count))
    return [
        Save(world.origin + stable_hash(n, 2, 0) % max(slots, 1) * slot + part, _late(world, n))
        for n, part in enumerate(within)
    ]


def _late(world: World, number: int) -> int:
    most = world.saves.install_delay if world.saves else 0
    return _round(stable_hash(number, 1, 0) % (most + 1), most)


def _round(part: int, whole: int) -> int:
    """A part of a long time to the minute, so that an example is easy to read."""
    return part - part % MINUTE if whole >= DAY else part
