"""Read [calendar] and its events."""

from collections.abc import Iterator
from functools import partial

from game_calendar import GameCalendar, RecurringEvent
from tide.config import keys
from tide.config.durations import Units, game_units
from tide.config.read_tide import read_length, read_names
from tide.config.world import GameTime
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue, Section
from tide.source.rules import BAD_VALUE, OVER_LIMIT
from tide.source.values import quoted, read_integer, read_name

_UNITS = ("ticks_per_hour", "hours_per_day", "days_per_month", "months_per_season")
_DEFAULT = GameCalendar()
_read_count = partial(read_integer, least=1, most=LATEST_TIME)


def read_game_time(table: Section, ticks_per_second: float) -> GameTime | None:
    """None if a unit is bad, since no duration can then be read."""
    table.allow([*keys.CALENDAR, "event"], keys.SPELLINGS, keys.HOMES)
    hour, day, month, season = (table.get(k, _read_count, getattr(_DEFAULT, k)) for k in _UNITS)
    contract_days = table.get("contract_days", _read_count, 60)
    seasons = read_names(table, "seasons", None, BAD_VALUE) if "seasons" in table else ()
    daylight = None if "hours_per_day" in table.unusable else _read_daylight(table, day)
    calendar = GameCalendar(
        hour, day, month, season, seasons or _DEFAULT.seasons, daylight or (0, 0)
    )

    landing = None
    if table.unusable.isdisjoint(("seasons", "months_per_season")):
        landing = table.get("landing", partial(read_landing, calendar), None)
    if not table.unusable.isdisjoint(_UNITS):
        return None
    if calendar.ticks_per_year + contract_days * calendar.ticks_per_day > LATEST_TIME:
        message = "A year and a contract together are past the limit of 2^62 ticks."
        table.problems.append(OVER_LIMIT.at(table.path, message, "Use smaller units."))
        return None
    events = tuple(_read_events(table, game_units(calendar)))
    return GameTime(calendar, contract_days, landing, events, ticks_per_second)


def _read_daylight(table: Section, hours: int) -> tuple[int, int] | None:
    written = table.items("daylight", read_integer) if "daylight" in table else _DEFAULT.daylight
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


def _read_events(calendar: Section, units: Units) -> Iterator[RecurringEvent]:
    for table in calendar.tables("event"):
        table.allow(keys.EVENT, keys.SPELLINGS, keys.HOMES)
        table.require("name", '"eclipse"')
        table.require("every", '"1 month"')
        name = table.get("name", read_name, "This event")
        every = table.get("every", partial(read_length, units, 1), None)
        offset = table.get("offset", partial(read_length, units, 0), 0)
        lasts = table.get("lasts", partial(read_length, units, 1), 1)
        if every is not None and lasts > every:
            table.report(
                BAD_VALUE,
                "lasts",
                f"{name} lasts {units.spell(lasts)}, longer than its period of "
                f"{units.spell(every)}, so it would overlap itself.",
                f'Use lasts = "{units.spell(every)}" or less, or a longer period.',
            )
        elif every is not None:
            yield RecurringEvent(name, every, offset, lasts)
