"""The times at which a port or a calendar is likeliest to be wrong, each with the reason."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import ceil

from game_calendar import AbsoluteTick, Run, RunTick
from tide.config.contracts import GameTime
from tide.config.world import World
from tide.schedule.epochs import Epoch, Period, period_at
from tide.schedule.errors import LATEST_TIME
from tide.schedule.hashing import socket_slots
from tide.schedule.tint import tint

Instant = tuple[str, int]

FAR = (
    ("past 31 bits", (1 << 31) + 12_345),
    ("past 32 bits", (1 << 32) + 54_321),
    ("past what a double holds exactly", (1 << 53) + 1),
    ("at the limit of 2^62", LATEST_TIME),
)

_DOCKED_PHASES = ("arriving", "steady", "departing")
# A dense deck is dealt from its first round, so keep its cases where that is quick.
DENSE_REACH = 60_000
# A change is where it is, so one seed goes further to get there.
DENSE_REACH_TO_A_CHANGE = 500_000


def edges_of(epoch: Epoch, index: int) -> Iterator[Instant]:
    """Both sides of a docking's start and of its end."""
    start, end = epoch.start_of(index), epoch.end_of(index)
    yield "the instant before a land docks", start - 1
    yield "the first instant of a window", start
    yield "the last instant of a window", end - 1
    yield "the first instant after a window", end


def life_of(epoch: Epoch, index: int) -> Iterator[Instant]:
    """Both sides of each phase of one docking, and the middle of each ramp."""
    tuning = epoch.period_of(index).tuning
    start, end, window = epoch.due(index), epoch.end_of(index), tuning.dock_window
    arrival, drift_out = tuning.arrival_window_frac * window, tuning.drift_out_window_frac * window
    yield from edges_of(epoch, index)
    for phase, t in (
        ("the preload lead begins", start - tuning.preload_lead),
        ("the arrival ends", start + ceil(arrival)),
        ("the drift-out begins", end - int(drift_out)),
        ("the eviction grace ends", end + tuning.eviction_grace),
    ):
        yield f"just before {phase}", t - 1
        yield phase, t
    yield "amber is ramping up", start + int(arrival / 3)
    yield "violet is ramping up", end - int(drift_out / 7)


def phase_edges_of(epoch: Epoch, index: int) -> Iterator[Instant]:
    """Where the phase turns as doubles have it, which can be an instant off the exact fraction."""
    tuning = epoch.period_of(index).tuning
    window, fractions = (
        tuning.dock_window,
        (tuning.arrival_window_frac, tuning.drift_out_window_frac),
    )

    def stage(into: int) -> int:
        return _DOCKED_PHASES.index(tint(into / window, *fractions)[0])

    # Past 2^53 a double cannot tell one instant from the next.
    for turn in (1, 2) if window <= 1 << 53 else ():
        t = epoch.due(index) + bisect_left(range(window), turn, key=stage)
        yield f"the last instant that is {_DOCKED_PHASES[turn - 1]}", t - 1
        yield f"the first instant that is no longer {_DOCKED_PHASES[turn - 1]}", t


def near_the_limit(epoch: Epoch) -> Iterator[Instant]:
    """A division through a double rounds the last instant before an edge up to that edge."""
    period = epoch.periods[-1]
    limit = min(LATEST_TIME, epoch.origin + LATEST_TIME)
    index = period.index_of(period.place_of(epoch.index_at(limit) - epoch.sockets)[0])
    if index > 0:
        for why, t in edges_of(epoch, index):
            yield f"{why}, as a round opens near 2^62", t


def within_reach(epochs: Sequence[Epoch], t: int, reach: int = DENSE_REACH) -> bool:
    """Whether t is a time of this world, and its decks are quick to deal."""
    if not epochs[0].origin <= t <= min(LATEST_TIME, epochs[0].origin + LATEST_TIME):
        return False
    epoch = next(epoch for epoch in reversed(epochs) if epoch.origin <= t)
    now = period_at(epoch.periods, t)
    for period in reversed(epoch.periods[: epoch.periods.index(now) + 1]):
        dockings = (min(t, period.end) - period.start) // epoch.slot
        if period.tuning.is_dense and dockings > reach:
            return False
        if dockings > DENSE_REACH and len(period.tuning.pool) > 2:
            break  # long enough to have forgotten whatever came before
    return True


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


_MOST_EVENTS = 8
_MOST_MONTHS = 24


def run_ticks(game: GameTime, run: Run) -> Iterator[Instant]:
    """Ticks since the landing."""
    calendar, landing = game.calendar, run.epoch_tick
    dawn, dusk = (hour * calendar.ticks_per_hour for hour in calendar.daylight)
    edges = [
        ("the landing", 0),
        ("dawn", dawn),
        ("dusk", dusk),
        ("day 2", calendar.ticks_per_day),
        ("the run's second month", calendar.ticks_per_month),
        ("the contract's end", run.contract_ticks),
        ("absolute tick 0", -landing),
        ("a new season", calendar.ticks_per_season - landing % calendar.ticks_per_season),
        ("a new year", calendar.ticks_per_year - landing),
    ]
    for event in game.events[:_MOST_EVENTS]:
        _, start, end = event.next_after(landing)
        edges.append((f"the start of {event.name}", start - landing))
        edges.append((f"the end of {event.name}", end - landing))
    yield from _both_sides(edges)
    yield "long before year 1", -3 * calendar.ticks_per_year - dusk - 7
    yield from ((f"a tick {why}", tick) for why, tick in FAR[:-1])


def month_ticks(run: Run) -> Iterator[Instant]:
    """A tick in each month, since each has its own season and part."""
    calendar = run.calendar
    for month in range(min(calendar.months_per_year, _MOST_MONTHS)):
        tick = month * (calendar.ticks_per_month + 1) + calendar.ticks_per_month // 2
        yield f"about month {month + 1} of year 1", tick - run.epoch_tick


def far_ticks(game: GameTime, run: Run) -> Iterator[Instant]:
    """A division through a double rounds the last tick before an edge up to that edge."""
    year, landing = game.calendar.ticks_per_year, run.epoch_tick
    last_year = (LATEST_TIME - landing) // year * year
    for where, begins in (("near 2^62", last_year), ("near -2^62", -last_year)):
        edges = [(f"a new year {where}", begins - landing)]
        for event in game.events[:2]:
            near = AbsoluteTick(begins - 2 * event.every if begins > 0 else begins)
            _, start, end = event.next_after(near)
            edges.append((f"the start of {event.name} {where}", start - landing))
            edges.append((f"the end of {event.name} {where}", end - landing))
        yield from _both_sides(edges)


def can_be_asked(run: Run, tick: int, until_day: int) -> bool:
    """Whether the case, and each integer of its answer, is within the limits."""
    until = (until_day - 1) * run.calendar.ticks_per_day - tick
    return max(abs(tick), abs(run.absolute(RunTick(tick)))) <= LATEST_TIME and abs(until) < 1 << 63


def _both_sides(edges: Iterable[Instant]) -> Iterator[Instant]:
    for what, tick in edges:
        yield f"the tick before {what}", tick - 1
        yield what, tick
