"""Read [calendar] and its events."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from game_calendar import GameCalendar, RecurringEvent
from tide.config import keys
from tide.config.checks.calendar import check_landing, check_offset
from tide.config.durations import Units, game_units
from tide.config.world import GameTime
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue, Section
from tide.source.rules import BAD_VALUE, OVER_LIMIT
from tide.source.values import quoted, read_integer

_UNITS = ("ticks_per_hour", "hours_per_day", "days_per_month", "months_per_season")


def read_game_time(table: Section, ticks_per_second: float) -> GameTime | None:
    """None if a unit is bad, since no duration can then be read."""
    keys.allow_only(table, [*keys.CALENDAR, "event"])
    values = keys.read(table, keys.CALENDAR)
    daylight = None
    if "hours_per_day" not in table.unusable:
        daylight = _read_daylight(table, values["hours_per_day"])
    calendar = GameCalendar(
        **{unit: values[unit] for unit in _UNITS},
        seasons=values["seasons"],
        daylight=daylight or (0, 0),
    )

    landing = None
    if table.unusable.isdisjoint(("seasons", "months_per_season")):
        landing = table.get("landing", partial(read_landing, calendar), None)
        check_landing(table, calendar)
    if not table.unusable.isdisjoint(_UNITS):
        return None
    if calendar.ticks_per_year + values["contract_days"] * calendar.ticks_per_day > LATEST_TIME:
        message = "A year and a contract together are past the limit of 2^62 ticks."
        table.problems.append(OVER_LIMIT.at(table.path, message, "Use smaller units."))
        return None
    events = list(_read_events(table, game_units(calendar)))
    return GameTime(
        calendar=calendar,
        contract_days=values["contract_days"],
        landing_month=landing,
        events=tuple(event for event, _ in events),
        ticks_per_second=ticks_per_second,
        threats=tuple(event for event, marks in events if marks["threat"]),
        day_events=frozenset(event for event, marks in events if marks["needs"] == "day"),
        night_events=frozenset(event for event, marks in events if marks["needs"] == "night"),
    )


def _read_daylight(table: Section, hours: int) -> tuple[int, int] | None:
    written = keys.CALENDAR["daylight"].default
    if "daylight" in table and "daylight" not in table.unusable:
        written = table.items("daylight", read_integer)
    if "daylight" in table.unusable:
        return None
    if len(written) == 2 and 0 <= written[0] <= written[1] <= hours:
        return written[0], written[1]
    found = f"[{', '.join(map(quoted, written[:3]))}]"
    table.report(
        BAD_VALUE,
        "daylight" if "daylight" in table else "hours_per_day",
        f"daylight is {found}{'' if 'daylight' in table else ' by default'}; it must be two "
        f"hours in order, within a day of {hours} hours.",
        f"Write, say, daylight = [{hours // 4}, {hours - hours // 4}].",
    )
    return None


def read_landing(calendar: GameCalendar, value: object) -> int:
    months = calendar.months_per_year
    if type(value) is int and 1 <= value <= months:
        return value
    if isinstance(value, str):
        try:
            return calendar.month_named(value)
        except ValueError:
            pass
    last = " ".join(calendar.season_of(months))
    raise BadValue(
        f"{quoted(value)} is not a month of this calendar.",
        f'Use a number from 1 to {months}, or a name such as "{last}". '
        f"The seasons are {', '.join(calendar.seasons[:12])}.",
    )


def _read_events(
    calendar: Section, units: Units
) -> Iterator[tuple[RecurringEvent, dict[str, Any]]]:
    for table in calendar.tables("event"):
        keys.allow_only(table, keys.EVENT | keys.EVENT_MARKS)
        timing = keys.read(table, keys.EVENT, units)
        marks = keys.read(table, keys.EVENT_MARKS)
        name, every, lasts = timing["name"] or "This event", timing["every"], timing["lasts"]
        if every is not None and lasts > every:
            table.report(
                BAD_VALUE,
                "lasts",
                f"{name} lasts {units.spell(lasts)} but comes every {units.spell(every)}, so it "
                "would begin again before it had ended.",
                f'Use lasts = "{units.spell(every)}" or less, or a longer `every`.',
            )
        elif every is not None:
            event = RecurringEvent(name, every=every, offset=timing["offset"], lasts=lasts)
            check_offset(table, event, units)
            yield event, marks
