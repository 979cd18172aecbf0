"""Round times to mark along a timeline."""

from datetime import timedelta

from tide.config.durations import DAY, HOUR
from tide.config.times import MONTHS, WEEKDAYS, to_datetime, to_seconds
from tide.planning.asking.clocks import Clock, TickClock, WallClock


def axis(clock: Clock, start: int, stop: int, most: int) -> list[tuple[int, str]]:
    """Up to `most` evenly spaced round times in a span, each with a short name."""
    if isinstance(clock, TickClock):
        return _game_axis(clock, start, stop, most)
    return _wall_axis(clock, start, stop, most)


def _wall_axis(clock: WallClock, start: int, stop: int, most: int) -> list[tuple[int, str]]:
    step = _round_step((stop - start) / most, HOUR, DAY)
    first = to_datetime(start, clock.zone)
    if first is None or to_datetime(stop + step + 2 * DAY) is None:
        return [(start, f"t={start}")]
    moment = first.replace(hour=0, minute=0, second=0)
    if step >= DAY and to_seconds(moment) < start:
        moment += timedelta(days=1)
    marks, month = {}, None
    while (t := to_seconds(moment)) < stop:
        if t >= start and (moment.hour or moment.minute):
            marks[t] = f"{moment:%H:%M}"
        elif t >= start:
            weekday = f"{WEEKDAYS[moment.weekday()]} {moment.day}"
            marks[t] = (
                weekday if moment.month == month else f"{moment.day} {MONTHS[moment.month - 1]}"
            )
            month = moment.month
        moment += timedelta(seconds=step)
    return list(marks.items())


def _game_axis(clock: TickClock, start: int, stop: int, most: int) -> list[tuple[int, str]]:
    calendar = clock.run.calendar
    step = _round_step((stop - start) / most, calendar.ticks_per_hour, calendar.ticks_per_day)
    marks = range(start + (clock.beginning - start) % step, stop, step)
    return [(t, clock.cell(t).removesuffix(" 00h")) for t in marks]


def _round_step(least: float, hour: int, day: int) -> int:
    within_day = [hour * twelfths // 12 for twelfths in (1, 3, 6, 12, 24, 36, 72, 144)]
    steps = [step for step in within_day if 0 < step < day] + [n * day for n in (1, 2, 3, 4, 5, 7)]
    return next((step for step in steps if step >= least), -int(-least // (7 * day)) * 7 * day)
