"""A forecast as posts for Discord."""

from collections.abc import Iterable, Iterator

from tide.config.times import MONTHS, WEEKDAYS, to_datetime
from tide.planning.asking.clocks import WallClock
from tide.planning.dockings.forecast import Forecast
from tide.schedule import Docking
from tide_cli.render.discord import plain, render_posts, timestamp
from tide_cli.reports.context import Context
from tide_cli.reports.forecast import words


def chat_posts(context: Context, forecast: Forecast, by_land: bool) -> Iterator[str]:
    return render_posts(_lines(context, forecast, by_land))


def _lines(context: Context, forecast: Forecast, by_land: bool) -> Iterator[tuple[str | None, str]]:
    world, clock = context.world, context.question.need_wall_clock("Discord's times")
    seed = "" if forecast.public else f" (seed {context.seed})"
    yield None, f"**{plain(words.title(context, forecast))}**{seed}"
    for title, fact in words.facts(context, forecast, forecast.beginning()).pairs:
        if title in ("Set", "Save", "Only"):
            yield None, f"{title}: {plain(fact)}"

    dockings: Iterable[Docking] = forecast
    if by_land:
        dockings = sorted(forecast, key=lambda d: ((name := world.label(d.land)).casefold(), name))
    heading = None
    for docking in dockings:
        if heading is None:
            days = "" if by_land else f" Days are grouped by {plain(str(clock.zone))}."
            yield None, f"Times are in your own zone.{days}"
        label = plain(world.label(docking.land))
        heading = f"**{label}**" if by_land else f"**{_day(clock, forecast, docking)}**"
        stay = f"{timestamp(docking.start)} to {timestamp(docking.end)}"
        remark = " (a short stay)" if docking.cut else ""
        place = plain(words.place_name(forecast, docking))
        yield heading, f"- {label}, {place}: {stay}{remark}"
    if heading is None:
        yield None, words.answer(context, forecast)
    elif shortfall := words.shortfall(context, forecast):
        yield None, shortfall


def _day(clock: WallClock, forecast: Forecast, docking: Docking) -> str:
    if docking.start < forecast.start:
        return "In already"
    day = to_datetime(docking.start, clock.zone)
    if day is None:
        return "After the year 9999"
    return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]} {day.year}"
