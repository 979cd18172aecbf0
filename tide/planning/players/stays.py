"""When dockings come and go, which no seed changes."""

from collections.abc import Sequence

from tide.config.durations import WEEK
from tide.planning.players.hours import Stretch
from tide.schedule import ScheduleError
from tide.schedule.epochs import Epoch

MOST_DOCKINGS = 1_000_000
LONGEST_SPAN = 5300 * WEEK


def check_span(epochs: Sequence[Epoch], span: Stretch) -> None:
    dockings = sum(
        max(min(span.end, e.end) - max(span.start, e.origin), 0) // e.slot for e in epochs
    )
    if dockings > MOST_DOCKINGS or span.end - span.start > LONGEST_SPAN:
        raise ScheduleError(
            f"Players' hours are matched for at most 100 years and {MOST_DOCKINGS:,} dockings, "
            "and this is past that limit. Use a shorter span."
        )


def starting_in(epochs: Sequence[Epoch], span: Stretch) -> tuple[list[int], list[int]]:
    """The starts and the ends of the dockings that start in a span."""
    starts: list[int] = []
    ends: list[int] = []
    for epoch in epochs:
        if span.start <= epoch.origin < span.end:
            docked = epoch.docked_at(epoch.origin)
            starts += map(epoch.start_of, docked)
            ends += map(epoch.end_of, docked)
        for period in epoch.periods:
            first = max(epoch.index_at(max(span.start, period.start) - 1), 0) + 1
            due = range(epoch.due(first), min(span.end, period.end), epoch.slot)
            window = period.tuning.dock_window
            starts += due
            ends += [t + window if t + window < epoch.end else epoch.end for t in due]
    return starts, ends


def overlapping(epochs: Sequence[Epoch], span: Stretch) -> tuple[list[int], list[int]]:
    """The same, after those of the dockings that are in as the span begins."""
    starts, ends = starting_in(epochs, Stretch(span.start + 1, span.end))
    for epoch in epochs:
        if epoch.origin <= span.start < epoch.end:
            docked = epoch.docked_at(span.start)
            starts[:0], ends[:0] = map(epoch.start_of, docked), map(epoch.end_of, docked)
    return starts, ends
