"""The times at which a port is likeliest to be wrong, each with the reason."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import ceil

from tide.schedule.epochs import Epoch, period_at
from tide.schedule.errors import LATEST_TIME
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
