"""The lands that an edit brings in, and when each first docks; and those that it takes out."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from tide.config.world import World
from tide.schedule import Schedule
from tide.schedule.epochs import NEVER, period_at, periods_in
from tide.schedule.schedule import first_dockings


class Debut(NamedTuple):
    """When a land first docks: `start` under the first seed, or None if it never does.

    `earliest` and `latest` are over all the seeds under which it does.
    """

    land: str
    start: int | None
    earliest: int | None
    latest: int | None


def newcomers(old: World, new: World, now: int) -> list[str]:
    """The lands to come that are not in the old world's pool today."""
    today = set(period_at(old.periods, now).tuning.pool) if old.tuning else set()
    pools = (period.tuning.pool for period in periods_in(new.periods, now, NEVER))
    return list(dict.fromkeys(land for pool in pools for land in pool if land not in today))


def taken_out(old: World, new: World, now: int) -> list[str]:
    """Today's lands that the new world lacks at a time when the old one still deals them."""
    if old.tuning is None or new.tuning is None:
        return []
    times = {max(period.start, now) for world in (old, new) for period in world.periods}
    missing: set[str] = set()
    for t in times:
        before, after = (period_at(world.periods, t).tuning.pool for world in (old, new))
        missing |= set(before).difference(after)
    return [land for land in period_at(old.periods, now).tuning.pool if land in missing]


def called_off(old: World, new: World, now: int) -> list[str]:
    """The lands that only the old world would bring into the pool."""
    if old.tuning is None or new.tuning is None:
        return []
    kept = {land for period in periods_in(new.periods, now, NEVER) for land in period.tuning.pool}
    return [land for land in newcomers(old, old, now) if land not in kept]


def debuts(
    world: World, schedules: Sequence[Schedule], lands: Collection[str], now: int
) -> list[Debut]:
    """When each of these lands first docks, soonest first."""
    by_seed = [first_dockings(schedule, lands, now) for schedule in schedules]
    found = []
    for land in lands:
        starts = [each[land] for each in by_seed if land in each]
        shown = by_seed[0].get(land) if by_seed else None
        found.append(Debut(land, shown, min(starts, default=None), max(starts, default=None)))
    return sorted(found, key=lambda debut: NEVER if debut.start is None else debut.start)
