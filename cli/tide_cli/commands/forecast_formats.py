"""What some formats of `forecast` need beside the forecast, and the sizes that they refuse."""

from dataclasses import replace
from itertools import chain

import tide
from tide.config.times import to_datetime
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.search import slots_in
from tide.schedule.epochs import periods_in
from tide_cli.errors import CommandError, with_flags
from tide_cli.inputs.sessions import SessionsOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.console import tell_warning
from tide_cli.output.destination import Output
from tide_cli.output.files import is_replaced
from tide_cli.output.progress import progress_line
from tide_cli.reports.forecast import ForecastReport

MOST_SHAPES = 20_000
MOST_IN_WORKBOOK = 1_048_575

_ROUNDS_MEASURED = 1000
_CARDS_MEASURED = 100_000


def check_fits(forecast: Forecast, format: str, by_land: bool) -> None:
    if format in ("html", "svg"):
        _check_drawable(forecast)
    elif format == "xlsx":
        _check_length(forecast, MOST_IN_WORKBOOK, "a sheet")
    elif format in ("ics", "discord"):
        _check_dated(forecast, "Calendar files" if format == "ics" else "Discord's times")
    if by_land:
        _check_length(forecast, MOST_SHAPES, "a list by land")


def _check_drawable(forecast: Forecast) -> None:
    """A search is stopped as soon as it has gone too far."""
    world, start = forecast.world, forecast.start
    searched = () if forecast.count is None else (docking.end for docking in forecast)
    for stop in chain([forecast.least_stop], searched):
        shapes = slots_in(world, start, stop)
        if game := world.game:
            steps = (game.calendar.ticks_per_month, *(event.every for event in game.events))
            shapes += sum((stop - start) // step for step in steps)
        if shapes > MOST_SHAPES:
            held = f"{shapes:,}" if forecast.count is None else f"over {MOST_SHAPES:,}"
            raise CommandError(
                f"That span holds {held} things to draw, and the limit is {MOST_SHAPES:,}.",
                f"Ask for less with {_size_flag(forecast)}, or use --format csv.",
            )


def _check_length(forecast: Forecast, most: int, what: str) -> None:
    """Without a filter, the length is known before any work."""
    length = forecast.count or slots_in(forecast.world, forecast.start, forecast.stop)
    if length > most and (forecast.count or forecast.filter.is_open):
        raise CommandError(
            f"That is {length:,} dockings, and {what} holds at most {most:,}.",
            f"Ask for less with {_size_flag(forecast)}, or use --format csv.",
        )


def _check_dated(forecast: Forecast, what: str) -> None:
    forecast.question.need_wall_clock(what)
    periods = periods_in(forecast.world.periods, forecast.start, stop := forecast.least_stop)
    reach = max(period.tuning.dock_window for period in periods)
    if not (to_datetime(forecast.start - reach) and to_datetime(stop + reach)):
        raise CommandError(f"{what} hold only the years 1 to 9999.", "Ask about those.")


def with_analysis(
    report: ForecastReport, log: SessionsOptions, min_visit: str, when: WhenOptions
) -> ForecastReport:
    """The page's waits, and the figures of its players or of a log of play."""
    context, forecast = report.context, report.forecast
    rounds = min(_ROUNDS_MEASURED, _CARDS_MEASURED // len(context.world.lands) + 2)
    waits = tide.recurrence(context.world, seed=context.seed, at=context.now, rounds=rounds)
    if log.path is None and not (report.players and forecast.stop > forecast.start):
        return replace(report, waits=waits)
    with progress_line("players" if log.path is None else "rows") as progress:
        coverage = tide.coverage(
            context.world,
            seed=context.seed,
            at=when.at,
            span=None if log.path else forecast.stop - forecast.start,
            min_visit=min_visit,
            players=None if log.path else report.players,
            progress=progress,
            **log.keywords,
            **when.keywords | {"now": context.need_wall_clock("Players' hours").real_time},
        )
    for note in dict.fromkeys(coverage.question.notes):
        if note not in context.notes:
            tell_warning(with_flags(note))
    return replace(report, waits=waits, coverage=coverage)


def with_calendar(report: ForecastReport, output: Output, remind: int | None) -> ForecastReport:
    """The export that is about to be replaced is read, so that its events can be updated."""
    from tide_cli.render.ics import read_ics
    from tide_cli.reports.calendar_file import CalendarOptions, own_part

    def warn(why: str) -> None:
        tell_warning(
            f"The earlier {output.path} {why}, so its events are not updated or cancelled. "
            "Those who imported it should empty that calendar first."
        )

    earlier = ours = None
    if output.path and is_replaced(output.path):
        try:
            with open(output.path, "rb") as file:
                earlier = read_ics(file.read())
        except (ValueError, OSError):
            warn("cannot be read")
    if earlier:
        ours = own_part(report.forecast, earlier)
        if ours.events != earlier.events:
            warn("has another world, name or seed, or differs in --public")
    return replace(report, calendar=CalendarOptions(remind, ours))


def _size_flag(forecast: Forecast) -> str:
    return "--for" if forecast.count is None else "--next"
