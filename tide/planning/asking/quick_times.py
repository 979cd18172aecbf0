"""A clock's `iso`, several times quicker for a long run of times that are nearly in order."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache, lru_cache

from tide.config.durations import DAY
from tide.planning.asking.clocks import Clock, TickClock, WallClock

_FIRST_UNIX_DAY = date(1970, 1, 1).toordinal()
_MOST_TEXTS_KEPT = 4096
# Since 1970, no zone has changed its clocks twice within this long.
_STEADY = 6 * DAY
_STEPS_LOOKED_AHEAD = 16


def quick_iso(clock: Clock) -> Callable[[int], str]:
    return _game_iso(clock) if isinstance(clock, TickClock) else _wall_iso(clock)


def _wall_iso(clock: WallClock) -> Callable[[int], str]:
    days: dict[int, str] = {}
    times_by_offset: dict[int, dict[int, str]] = {}
    # The times from `since` up to `until` are known to have this offset.
    since = until = -_STEADY - 1
    offset = 0
    times: dict[int, str] = {}

    def iso(t: int) -> str:
        nonlocal since, until, offset, times
        if not since <= t < until:
            if (steady := _steady_from(clock, t)) is None:
                return clock.iso(t)
            past, found = steady
            since = since if found == offset and 0 <= t - until <= _STEADY else t
            until, offset, times = past, found, times_by_offset.setdefault(found, {})
        day, second = divmod(t + offset, DAY)
        if day not in days:
            _keep(days, _days_of_year(day))
        if second not in times:
            midnight = datetime(2000, 1, 1, tzinfo=timezone(timedelta(seconds=offset)))
            _keep(times, {second: (midnight + timedelta(seconds=second)).isoformat()[10:]})
        return days[day] + times[second]

    return iso


def _steady_from(clock: WallClock, t: int) -> tuple[int, int] | None:
    """A time up to which the zone keeps its offset, and that offset. None near a change."""
    if t < 0:
        return None
    zone, at = clock.zone, datetime.fromtimestamp
    step = 100 * DAY if zone is UTC else _STEADY
    until = t
    try:
        offset = at(t, zone).utcoffset()
        for later in range(t + step, t + step * _STEPS_LOOKED_AHEAD, step):
            if at(later, zone).utcoffset() != offset:
                break
            until = later
    except (OverflowError, ValueError, OSError):
        return None
    return None if until == t or offset is None else (until, int(offset.total_seconds()))


def _days_of_year(day: int) -> dict[int, str]:
    year = date.fromordinal(day + _FIRST_UNIX_DAY).year
    first, last = (date(year, *each).toordinal() for each in ((1, 1), (12, 31)))
    texts = map(f"{year:04}".__add__, _months_and_days(2000 if last - first == 365 else 2001))
    return dict(enumerate(texts, first - _FIRST_UNIX_DAY))


@cache
def _months_and_days(year: int) -> list[str]:
    ordinals = range(date(year, 1, 1).toordinal(), date(year + 1, 1, 1).toordinal())
    return [date.fromordinal(ordinal).isoformat()[4:] for ordinal in ordinals]


def _keep(texts: dict[int, str], more: dict[int, str]) -> None:
    if len(texts) > _MOST_TEXTS_KEPT:
        texts.clear()
    texts.update(more)


def _game_iso(clock: TickClock) -> Callable[[int], str]:
    calendar = clock.run.calendar
    day_length, days = calendar.ticks_per_day, calendar.days_per_month
    months = calendar.months_per_year
    first_day = clock.beginning // day_length - 1
    time_text = lru_cache(_MOST_TEXTS_KEPT)(lambda tick: clock.cell(tick).split()[-1])
    season_of = lru_cache(_MOST_TEXTS_KEPT)(lambda month: calendar.season_of(month + 1)[1])

    @lru_cache(16)
    def month_text(number: int) -> str:
        year, month = divmod(number, months)
        return f"{season_of(month)} Y{year + 1} M{month + 1} D"

    def iso(t: int) -> str:
        day, tick = divmod(t, day_length)
        return f"day {day - first_day} {time_text(tick)}, {month_text(day // days)}{day % days + 1}"

    return iso
