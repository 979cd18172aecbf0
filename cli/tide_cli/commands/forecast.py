from typing import Annotated

import typer

from game_calendar import RunTick
from tide.planning.forecast import Filter, Forecast, forecast_next, forecast_span
from tide.schedule.errors import LATEST_TIME
from tide_cli import options
from tide_cli.clocks import TickClock
from tide_cli.errors import CommandError
from tide_cli.names import find_land, find_player, find_socket
from tide_cli.opening import open_world
from tide_cli.output import REPORT_FORMATS, choose_output
from tide_cli.subject import Subject, When, settle
from tide_cli.views.forecast import ForecastReport

FORMATS = (*REPORT_FORMATS, "html", "svg", "ics")
DEFAULT_DAYS = 14


def forecast(
    context: typer.Context,
    path: options.WorldPath = None,
    preset: options.Preset = None,
    seed: options.Seed = None,
    span: Annotated[
        str | None,
        options.text_option(
            "--for", "DURATION", "How far ahead. Default: 14d, or the contract's rest."
        ),
    ] = None,
    count: Annotated[
        int | None,
        options.number_option("--next", "K", "List the next K to start, however far off.", least=1),
    ] = None,
    lands: Annotated[
        list[str] | None, options.text_option("--land", "LAND", "Only this land. May be repeated.")
    ] = None,
    sockets: Annotated[
        list[str] | None,
        options.text_option("--socket", "SOCKET", "Only this socket. May be repeated."),
    ] = None,
    player: Annotated[
        str | None, options.text_option("--player", "NAME", "Only what this player can catch.")
    ] = None,
    players_path: options.PlayersPath = None,
    min_visit: options.MinVisit = "30m",
    remind: Annotated[
        str | None,
        options.text_option(
            "--remind", "DURATION", "For ics: remind this long before a land leaves."
        ),
    ] = None,
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
    format: Annotated[str | None, options.format_option(FORMATS)] = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show which land docks where, and when.

    \b
    Examples:
      tide forecast --seed 42
      tide forecast tide.toml --land tin-highlands --next 3 --tz Europe/Amsterdam
      tide forecast tide.toml --for 12w -o tide.html
    """
    output = choose_output(format, output_path, FORMATS, inputs=[path, players_path])
    if remind is not None and output.format != "ics":
        raise CommandError("--remind is for calendar files.", "Add --format ics, or -o tide.ics.")
    subject = settle(open_world(path, preset), seed, When(at, tick, day, tz))
    players = subject.players(players_path)
    visit = 0 if subject.world.game else subject.duration("--min-visit", min_visit, least=0)
    if player is not None:
        subject.need_wall_clock("Players' hours")
    wanted = Filter(
        frozenset(find_land(subject.world, "--land", name) for name in lands or ()),
        frozenset(find_socket(subject.world, "--socket", name) for name in sockets or ()),
        None if player is None else find_player(players, player),
        visit,
    )
    found = _forecast(subject, span, count, wanted)

    if output.format == "ics":
        from tide_cli.views.calendar_file import calendar_file

        subject.need_wall_clock("Calendar files")
        lead = None if remind is None else subject.duration("--remind", remind, least=0)
        output.write(calendar_file(subject, found, lead))
    elif output.format in ("html", "svg"):
        from tide_cli.views.page import SharedPage

        page = SharedPage(subject, found, players, visit, arguments=context.obj)
        output.write(page.html() if output.format == "html" else page.svg())
    else:
        output.show(ForecastReport(subject, found))


def _forecast(subject: Subject, span: str | None, count: int | None, wanted: Filter) -> Forecast:
    world, schedule = subject.world, subject.schedule()
    stop = _default_stop(subject) if span is None else subject.span_end(span)
    if count is not None:
        return forecast_next(world, schedule, subject.now, count, wanted)
    return forecast_span(world, schedule, subject.now, stop, wanted)


def _default_stop(subject: Subject) -> int:
    if isinstance(subject.clock, TickClock):
        run = subject.clock.run
        contract_ends = run.absolute(RunTick(run.contract_ticks))
        if subject.now < contract_ends:
            return contract_ends
    return min(subject.now + DEFAULT_DAYS * subject.world.units.day, LATEST_TIME + 1)
