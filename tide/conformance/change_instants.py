"""The times around a world's changes at which a port is likeliest to be wrong."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from tide.config.world import World
from tide.conformance.instants import Instant, phase_edges_of, within_reach
from tide.schedule.epochs import Epoch, Period
from tide.schedule.hashing import socket_slots

_MOST_CHANGES = 24
_SEEDS_AT_AN_EPOCH = 24
# Around a change, so many dockings on each side, and fewer where there are many changes.
_DOCKINGS_AROUND_CHANGES = 24


def dockings_around_changes(world: World) -> Iterator[Instant]:
    """The grace of the last before each change, and the lead and phases of the first after it."""
    changes = _telling_changes(world.periods)
    most = max(_DOCKINGS_AROUND_CHANGES // max(len(changes), 6), 1)
    for before, period in changes:
        name = f"change {period.changes[-1] + 1}"
        old, new = world.epochs[before.epoch], world.epochs[period.epoch]
        last, first = old.index_at(period.start - 1), new.index_at(period.start)
        for index in range(last, last - min(old.sockets, most), -1):
            t = old.end_of(index) + old.period_of(index).tuning.eviction_grace
            yield f"the last instant of the grace of a docking from before {name}", t - 1
            yield f"the end of the grace of a docking from before {name}", t
        for index in range(first, first + min(new.sockets, most)):
            t = new.start_of(index) - new.period_of(index).tuning.preload_lead
            yield f"just before the lead of a docking after {name}", t - 1
            yield f"the lead of a docking after {name} begins", t
        for why, t in phase_edges_of(new, first):
            yield f"{why}, after {name}", t


def across_epochs(world: World) -> Iterator[tuple[str, int, int]]:
    """Why, the seed and the time. Only under some seeds is a socket full on just one side."""
    for before, period in _telling_changes(world.periods):
        if not period.opens_epoch or not within_reach(world.epochs, period.start - 1):
            continue
        old, new, start = world.epochs[before.epoch], world.epochs[period.epoch], period.start
        emptied, filled = [], []
        for seed in range(_SEEDS_AT_AN_EPOCH):
            was, now = _full_sockets(old, seed, start - 1), _full_sockets(new, seed, start)
            if any(socket < new.sockets for socket in was - now):
                emptied.append(seed)
            if any(socket < old.sockets for socket in now - was):
                filled.append(seed)
        name = f"the epoch of change {period.changes[-1] + 1}"
        grace_ends, lead_begins = (
            start + before.tuning.eviction_grace,
            start - period.tuning.preload_lead,
        )
        for seed, t in product(emptied[:1], (start, grace_ends - 1, grace_ends)):
            yield f"a land that is cut short casts off into {name}", seed, t
        for seed, t in product(filled[:1], (lead_begins - 1, lead_begins, start - 1)):
            yield f"a land approaches from {name}", seed, t


def _full_sockets(epoch: Epoch, seed: int, t: int) -> set[int]:
    slots = socket_slots(seed, epoch.sockets)
    return {slots.index(index % epoch.sockets) for index in epoch.docked_at(t)}


def around_changes(world: World) -> Iterator[Instant]:
    for before, period in _telling_changes(world.periods):
        name = f"change {period.changes[-1] + 1}"
        for place in dict.fromkeys((period.changes[0], period.changes[-1])):
            merged = "" if place == period.changes[-1] else f", and merges into {name}"
            yield f"change {place + 1} is asked for{merged}", world.changes[place].at
        start, tuning, epoch = period.start, period.tuning, world.epochs[period.epoch]
        yield f"just before {name} takes effect", start - 1
        yield f"{name} takes effect", start
        for what, t in (
            (f"the lead into {name} begins", start - tuning.preload_lead),
            (f"the grace after {name} ends", start + before.tuning.eviction_grace),
        ):
            yield f"just before {what}", t - 1
            yield what, t
        first = epoch.index_at(start)
        yield f"the last docking dealt before {name} ends", epoch.end_of(first - 1)
        yield f"the first window after {name} is about to end", epoch.end_of(first) - 1
        yield f"the second docking after {name}", epoch.due(first + 1)
        yield f"a round after {name}", start + tuning.round_length
    yield (
        "long after the last change",
        world.periods[-1].start + 100 * world.periods[-1].tuning.cycle,
    )


def seams_of_changes(world: World) -> Iterator[Instant]:
    """Where a round is dealt against a tail of another length than its own."""
    for before, period in _telling_changes(world.periods):
        overlaps = before.tuning.overlap, period.tuning.overlap
        if not period.opens_epoch and overlaps[0] != overlaps[1]:
            why = f"the seam into change {period.changes[-1] + 1} uses the old overlap"
            yield why, period.start + (max(overlaps) - 1) * period.tuning.slot


def _telling_changes(periods: Sequence[Period]) -> list[tuple[Period, Period]]:
    """Each period with the one before it. Of very many, the first and the last."""
    pairs = list(pairwise(periods))
    half = _MOST_CHANGES // 2
    return pairs if len(pairs) <= _MOST_CHANGES else pairs[:half] + pairs[-half:]
