"""The times at which a port is likeliest to be wrong, each with the reason."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

from game_calendar import Run
from tide.config.world import GameTime, World
from tide.schedule.epochs import Epoch, Period, period_at
from tide.schedule.errors import LATEST_TIME

Instant = tuple[str, int]

FAR = (
    ("past 31 bits", (1 << 31) + 12_345),
    ("past 32 bits", (1 << 32) + 54_321),
    ("past what a double holds exactly", (1 << 53) + 1),
    ("at the limit of 2^62", LATEST_TIME),
)

_MOST_CHANGES = 24
_MOST_EVENTS = 8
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
    for what, tick in edges:
        yield f"the tick before {what}", tick - 1
        yield what, tick
    yield "long before year 1", -3 * calendar.ticks_per_year - dusk - 7
    yield from ((f"a tick {why}", tick) for why, tick in FAR[:-1])


def _telling_changes(periods: Sequence[Period]) -> list[tuple[Period, Period]]:
    """Each period with the one before it. Of very many, the first and the last."""
    pairs = list(pairwise(periods))
    half = _MOST_CHANGES // 2
    return pairs if len(pairs) <= _MOST_CHANGES else pairs[:half] + pairs[-half:]
