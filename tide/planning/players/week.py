"""How the tide sits in the real week."""

from collections.abc import Callable, Sequence
from datetime import tzinfo
from itertools import pairwise
from math import gcd
from typing import Literal, NamedTuple

from tide.config.durations import DAY, HOUR, WEEK
from tide.config.times import to_datetime
from tide.planning.dockings.hours import Stretch
from tide.schedule.epochs import Period

_FEW_TIMES = 4

# A figure for each weekday, from Monday, and each of its hours.
Week = tuple[tuple[float | None, ...], ...]


class Lock(NamedTuple):
    """The only times at which lands dock and leave, in seconds since midnight, or Monday, UTC."""

    to: Literal["day", "week"]
    docks: tuple[int, ...]
    leaves: tuple[int, ...]


def find_lock(period: Period) -> Lock | None:
    tuning = period.tuning
    unit = WEEK if tuning.cycle > DAY and gcd(tuning.cycle, WEEK) in (WEEK, WEEK // 2) else DAY
    step = gcd(tuning.slot, unit)
    repeats = tuning.cycle % unit == 0 or unit % tuning.cycle == 0 or unit // step <= _FEW_TIMES
    if not repeats or step < HOUR:
        return None
    since_monday = period.origin + 3 * DAY  # Unix time began on a Thursday
    docks = range(since_monday % step, unit, step)
    leaves = range((since_monday + tuning.dock_window) % step, unit, step)
    return Lock("week" if unit == WEEK else "day", tuple(docks), tuple(leaves))


def by_hour(
    seconds_until: Callable[[list[int]], Sequence[float]], span: Stretch, zone: tzinfo
) -> Week:
    """For each weekday and hour, the mean number present; None where the span misses it.

    `seconds_until` adds up everyone's time present before each of some moments.
    """
    edges, hours = [span.start], []
    while edges[-1] < span.end and (moment := to_datetime(edges[-1], zone)):
        edges.append(min(edges[-1] + HOUR - 60 * moment.minute - moment.second, span.end))
        hours.append(24 * moment.weekday() + moment.hour)
    present, seen = [0.0] * 168, [0] * 168
    sums = pairwise(seconds_until(edges))
    for hour, (start, end), (before, after) in zip(hours, pairwise(edges), sums, strict=True):
        present[hour] += after - before
        seen[hour] += end - start
    means = [part / whole if whole else None for part, whole in zip(present, seen, strict=True)]
    return tuple(tuple(means[hour : hour + 24]) for hour in range(0, 168, 24))


def busiest_hour(week: Week) -> int | None:
    """The hour with the most, in seconds since Monday began; None if nobody is ever there."""
    means = [mean or 0 for day in week for mean in day]
    return means.index(max(means)) * HOUR if any(means) else None
