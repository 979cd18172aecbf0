"""The dockings that a forecast lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tide.config.world import Player, World
from tide.planning.hours import Availability, stretches
from tide.schedule import Docking, Schedule, Tuning
from tide.schedule.dealer import check_reach
from tide.schedule.errors import LATEST_TIME
from tide.schedule.tuning import visible_violet

# A land meets a given socket about once in N rounds. In this many times that long, a
# pairing that can happen has all but surely happened; a fixed rotation may never make it.
_PATIENCE = 50
_HOURS_IN_WEEK = 168


@dataclass(frozen=True, slots=True)
class Filter:
    """An empty set lets every land, or socket, through."""

    lands: frozenset[str] = frozenset()
    sockets: frozenset[int] = frozenset()
    player: Player | None = None
    min_visit: int = 0

    def keeps(self, docking: Docking) -> bool:
        if self.lands and docking.land not in self.lands:
            return False
        if self.sockets and docking.socket not in self.sockets:
            return False
        if self.player is None:
            return True
        stay = (docking.start, docking.end)
        return Availability(stretches(self.player, *stay), self.min_visit).catches(*stay)

    def could_keep(self, tuning: Tuning) -> bool:
        has_land = not self.lands or not self.lands.isdisjoint(tuning.pool)
        return has_land and min(self.sockets, default=0) < tuning.sockets


@dataclass(frozen=True, slots=True)
class Forecast:
    """Those that overlap [start, stop) or, with a `count`, the first to start from `start` on."""

    world: World
    schedule: Schedule
    start: int
    stop: int
    filter: Filter
    count: int | None = None
    found: int = 0
    last: Docking | None = None

    def __iter__(self) -> Iterator[Docking]:
        if self.count is not None:
            return (
                docking for _, docking in zip(range(self.count), self._upcoming(), strict=False)
            )
        return filter(self.filter.keeps, self.schedule.dockings(self.start, self.stop))

    def between(self, start: int, stop: int) -> Iterator[Docking]:
        """Those of its dockings that overlap a part of its span."""
        stop = min(stop, LATEST_TIME + 1)
        dockings = filter(self.filter.keeps, self.schedule.dockings(start, stop))
        if self.count is None:
            return dockings
        return (d for d in dockings if d.start >= self.start and self.last and d <= self.last)

    def _upcoming(self) -> Iterator[Docking]:
        for period in self.world.periods:
            tuning, since = period.tuning, max(self.start, period.start)
            if since >= min(period.end, LATEST_TIME + 1) or not self.filter.could_keep(tuning):
                continue
            patience = _PATIENCE * len(tuning.pool) * tuning.sockets
            if self.filter.player:
                patience += _PATIENCE * _HOURS_IN_WEEK
            misses = 0
            for docking in self.schedule.dockings(since, min(period.end, LATEST_TIME + 1)):
                if docking.start >= since and self.filter.keeps(docking):
                    misses = 0
                    yield docking
                elif (misses := misses + 1) > patience:
                    break


def forecast_span(
    world: World, schedule: Schedule, start: int, stop: int, filter: Filter
) -> Forecast:
    """Refuses at once, rather than part of the way through, a span that is out of reach."""
    for period in world.periods:
        if period.start < stop and period.end > start:
            last = world.epochs[period.epoch].index_at(min(stop, period.end) - 1)
            check_reach(period, period.place_of(last)[0])
    return Forecast(world, schedule, start, stop, filter)


def forecast_next(
    world: World, schedule: Schedule, start: int, count: int, filter: Filter
) -> Forecast:
    """Its `stop` is when the last of them has left."""
    found, last, stop = 0, None, start
    for last in Forecast(world, schedule, start, stop, filter, count):
        found, stop = found + 1, max(stop, last.end)
    return Forecast(world, schedule, start, stop, filter, count, found, last)


def leaves_early(world: World, docking: Docking) -> bool:
    epoch = world.epochs[docking.epoch]
    return (
        docking.end < epoch.due(docking.index) + epoch.period_of(docking.index).tuning.dock_window
    )


def tint_times(world: World, docking: Docking) -> tuple[int, int | None]:
    """When a docking's amber ends, and when its violet begins, if it stays long enough."""
    epoch = world.epochs[docking.epoch]
    tuning = epoch.period_of(docking.index).tuning
    amber, violet = _tint_offsets(
        tuning.dock_window, tuning.arrival_window_frac, tuning.drift_out_window_frac
    )
    due = epoch.due(docking.index)
    amber_ends = min(max(due + amber, docking.start), docking.end)
    return amber_ends, max(due + violet, docking.start) if due + violet < docking.end else None


@lru_cache(maxsize=64)
def _tint_offsets(window: int, arrival: float, drift_out: float) -> tuple[int, int]:
    return round(arrival * window), window - int(visible_violet(drift_out, window))
