"""Does the promise hold? Waits under one tuning, and across each change."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from tide.config.world import World
from tide.planning.parallel import in_order
from tide.planning.rounds import round_in_flight
from tide.planning.waits import Example, Tally, tally_seed, tally_seeds
from tide.schedule import Schedule
from tide.schedule.epochs import NEVER, Epoch, Period
from tide.schedule.errors import LATEST_TIME

SAMPLE_SEEDS = range(1, 101)

_CARDS_IN_CHUNK = 1 << 25


@dataclass(frozen=True, slots=True)
class Crossing:
    """The waits that span one change. There is no `bound` if they can span an epoch's start."""

    before: Period
    after: Period
    bound: int | None
    longest: Example | None
    seeds: int
    seeds_over_promise: int

    @property
    def promise(self) -> int:
        return max(self.before.tuning.worst_case, self.after.tuning.worst_case)


def measure_waits(
    world: World, now: int, rounds: int, seeds: range, jobs: int | None = None
) -> Iterator[Tally]:
    """Tallies to add up, from the round in flight on, as if its tuning stayed in force."""
    period, first, _ = round_in_flight(world, now)
    epoch = world.epochs[period.epoch]
    so_far = (*epoch.periods[: epoch.periods.index(period)], replace(period, end=NEVER))
    lasting = replace(epoch, end=NEVER, periods=so_far)
    measured = range(first, first + rounds)
    if seeds.start + 1 == seeds.stop:
        yield tally_seed(lasting, measured, seeds.start)
        return

    from tide.planning.batch import chunk_size

    by_length = max(_CARDS_IN_CHUNK // (rounds * len(period.tuning.pool)), 16)
    size = min(chunk_size([period.tuning]), by_length)
    chunks = (seeds[first : first + size] for first in range(0, len(seeds), size))
    yield from in_order(partial(tally_seeds, lasting, measured, world.lands), chunks, jobs)


def measure_crossings(world: World, seeds: Iterable[int]) -> Iterator[Crossing]:
    schedules = [world.schedule(seed) for seed in seeds]
    for place, (before, after) in enumerate(pairwise(world.periods), 1):
        found = [wait for each in schedules if (wait := _longest_across(world, each, place))]
        bound = _proved_bound(world.epochs[after.epoch], before, after)
        longest = min(found, key=Example.rank, default=None)
        crossing = Crossing(before, after, bound, longest, len(schedules), 0)
        yield replace(crossing, seeds_over_promise=sum(w.wait > crossing.promise for w in found))


def _proved_bound(epoch: Epoch, before: Period, after: Period) -> int | None:
    """From the old deck's first card to the new one's last, if one epoch deals both whole."""
    first = after.first_index - len(before.tuning.pool)
    last = after.first_index + len(after.tuning.pool) - 1
    if after.opens_epoch or (epoch.number and first < 0) or epoch.due(last) >= epoch.end:
        return None
    return (last - first) * epoch.slot


def _longest_across(world: World, schedule: Schedule, place: int) -> Example | None:
    """Of the lands in both pools. A period too short to deal one hands on to its neighbour."""
    periods = world.periods
    lands = set(periods[place - 1].tuning.pool).intersection(periods[place].tuning.pool)

    last: dict[str, int] = {}
    for earlier in range(place - 1, -1, -1):
        period = periods[earlier]
        since = max(period.start, period.end - period.tuning.worst_case)
        last = dict(_starts(schedule, lands, since, period.end)) | last
        if len(last) == len(lands):
            break

    first: dict[str, int] = {}
    for later in range(place, len(periods)):
        period = periods[later]
        until = min(period.end, period.start + period.tuning.round_length)
        first = dict(reversed(_starts(schedule, lands, period.start, until))) | first
        if len(first) == len(lands):
            break

    waits = (
        Example(schedule.seed, land, last[land], first[land]) for land in last if land in first
    )
    return min(waits, key=Example.rank, default=None)


def _starts(schedule: Schedule, lands: set[str], start: int, stop: int) -> list[tuple[str, int]]:
    dockings = schedule.dockings(start, min(stop, LATEST_TIME + 1)) if start <= LATEST_TIME else ()
    return [(d.land, d.start) for d in dockings if d.start >= start and d.land in lands]
