"""When dockings come and go, which no seed changes. Only their lands and sockets need one.

due = start        violet_from       due_to_leave
    |  amber, steady   |    violet       |
                   end, if a restart cuts it short
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from tide.schedule.epochs import Epoch, Period, periods_in
from tide.schedule.records import Docking
from tide.schedule.tuning import Tuning, visible_violet


@dataclass(frozen=True, slots=True, order=True)
class Stay:
    """One docking's times, by its `epoch` and `index`. `grid` is that epoch itself."""

    epoch: int
    index: int
    grid: Epoch = field(compare=False, repr=False)

    @property
    def period(self) -> Period:
        """The period that deals it, whose tuning it keeps to its end."""
        return self.grid.period_of(self.index)

    @property
    def tuning(self) -> Tuning:
        return self.period.tuning

    @property
    def place(self) -> tuple[int, int]:
        """The round that deals it, and its position there."""
        return self.period.place_of(self.index)

    @property
    def start(self) -> int:
        return self.grid.start_of(self.index)

    @property
    def end(self) -> int:
        return self.grid.end_of(self.index)

    @property
    def due_to_leave(self) -> int:
        return self.grid.due(self.index) + self.tuning.dock_window

    @property
    def time_lost(self) -> int:
        """How much too early a restart sends it away; 0 if none does."""
        return self.due_to_leave - self.end

    @property
    def violet_due(self) -> int:
        """When its violet begins, if nothing cuts it short."""
        tuning = self.tuning
        return self.due_to_leave - _violet_length(tuning.drift_out_window_frac, tuning.dock_window)

    @property
    def violet_from(self) -> int | None:
        """When its violet begins; None if it leaves first."""
        return max(due, self.start) if (due := self.violet_due) < self.end else None

    @property
    def violet_shown(self) -> int:
        return max(self.end - max(self.violet_due, self.start), 0)

    @property
    def amber_until(self) -> int:
        tuning = self.tuning
        fades = self.grid.due(self.index) + round(tuning.arrival_window_frac * tuning.dock_window)
        return min(max(fades, self.start), self.end)


@lru_cache(maxsize=64)
def _violet_length(drift_out: float, window: int) -> int:
    return int(visible_violet(drift_out, window))


def epoch_at(epochs: Sequence[Epoch], t: int) -> Epoch:
    """The epoch in force at t; the first one, before the origin."""
    return epochs[bisect_right(epochs, t, 1, key=attrgetter("origin")) - 1]


def stay_of(epochs: Sequence[Epoch], docking: Docking) -> Stay:
    return Stay(docking.epoch, docking.index, epochs[docking.epoch])


def latest_stay(epochs: Sequence[Epoch], t: int) -> Stay:
    """The last to have been dealt by t, whether it is still in or not."""
    epoch = epoch_at(epochs, t)
    return Stay(epoch.number, epoch.index_at(t), epoch)


def stays_at(epochs: Sequence[Epoch], t: int) -> list[Stay]:
    """Those under way at t, earliest first."""
    epoch = epoch_at(epochs, t)
    return [Stay(epoch.number, i, epoch) for i in epoch.docked_at(t)] if t >= epoch.origin else []


def stays_starting(epochs: Sequence[Epoch], start: int, stop: int) -> Iterator[Stay]:
    """Lazily, those that start in [start, stop)."""
    for epoch in epochs[epoch_at(epochs, start).number : epoch_at(epochs, stop).number + 1]:
        yield from (Stay(epoch.number, index, epoch) for index in epoch.starting_in(start, stop))


def stays_overlapping(epochs: Sequence[Epoch], start: int, stop: int) -> Iterator[Stay]:
    return chain(stays_at(epochs, start), stays_starting(epochs, start + 1, stop))


def stays_throughout(epochs: Sequence[Epoch], start: int, stop: int) -> Iterator[tuple[Stay, ...]]:
    """For each epoch that a span touches, the stays that last through all of its part of it.

    No land's stays touch within an epoch, but one can leave with an epoch and open the next.
    """
    for epoch in epochs[epoch_at(epochs, start).number : epoch_at(epochs, stop - 1).number + 1]:
        since, until = max(start, epoch.origin), min(stop, epoch.end)
        yield tuple(stay for stay in stays_at(epochs, since) if stay.end >= until)


def starts_and_ends(
    epochs: Sequence[Epoch], start: int, stop: int, *, under_way: bool
) -> tuple[list[int], list[int]]:
    """The times of the stays that start in a span, after those `under_way` as it begins, if asked.

    It is far quicker than making a `Stay` of each.
    """
    first = stays_at(epochs, start) if under_way else []
    starts, ends = [stay.start for stay in first], [stay.end for stay in first]
    start += under_way
    for epoch in epochs:
        if start <= epoch.origin < stop:
            docked = epoch.docked_at(epoch.origin)
            starts += map(epoch.start_of, docked)
            ends += map(epoch.end_of, docked)
        for period in epoch.periods:
            index = max(epoch.index_at(max(start, period.start) - 1), 0) + 1
            due = range(epoch.due(index), min(stop, period.end), epoch.slot)
            window = period.tuning.dock_window
            starts += due
            ends += [t + window if t + window < epoch.end else epoch.end for t in due]
    return starts, ends


def slots_in(periods: Sequence[Period], start: int, stop: int) -> int:
    """About how many dockings start in a span, without listing any."""
    touched = periods_in(periods, start, stop)
    return sum((min(stop, p.end) - max(start, p.start)) // p.tuning.slot for p in touched)
