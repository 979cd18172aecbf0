"""How the tide sits in the real week."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import tzinfo
from itertools import accumulate
from math import gcd
from typing import Literal, NamedTuple

from tide.config.durations import DAY, HOUR, WEEK
from tide.config.times import to_datetime
from tide.planning.players.hours import Stretch
from tide.schedule import Docking
from tide.schedule.epochs import Period

_FEW_TIMES = 4


class Lock(NamedTuple):
    """Lands dock and leave only at these times, in seconds since midnight, or Monday, UTC."""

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


def lands_by_hour(
    dockings: Sequence[Docking], span: Stretch, zone: tzinfo
) -> list[list[float | None]]:
    """For each weekday and hour, the mean number of lands in; None where the span misses it."""
    starts, ends = sorted(d.start for d in dockings), sorted(d.end for d in dockings)
    start_sums, end_sums = (list(accumulate(times, initial=0)) for times in (starts, ends))

    def land_seconds_until(t: int) -> int:
        begun, ended = bisect_left(starts, t), bisect_left(ends, t)
        return (begun * t - start_sums[begun]) - (ended * t - end_sums[ended])

    docked, seen = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    t = span.start
    while t < span.end and (moment := to_datetime(t, zone)):
        until = min(t + HOUR - 60 * moment.minute - moment.second, span.end)
        docked[moment.weekday(), moment.hour] += land_seconds_until(until) - land_seconds_until(t)
        seen[moment.weekday(), moment.hour] += until - t
        t = until
    return [
        [docked[day, hour] / seen[day, hour] if seen[day, hour] else None for hour in range(24)]
        for day in range(7)
    ]
