"""`tide forecast`, with what some of its formats need, and the sizes that they refuse."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Any, cast

import typer

import tide
from tide.common.wording import listed
from tide.config.arguments import reading
from tide.config.times import to_datetime
from tide.config.world import World
from tide.planning.dockings.forecast import Forecast
from tide.planning.players.who import with_log_read
from tide.schedule.epochs import periods_in
from tide.schedule.stays import slots_in
from tide.source.values import read_choice
from tide_cli.commands.asking import Asking
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.audience import AudienceOptions, WhoKeywords
from tide_cli.inputs.opening import WorldOptions, context_of, tell_notes
from tide_cli.inputs.options import WhenOptions
from tide_cli.output.console import tell_warning
from tide_cli.output.destination import REPORT_FORMATS, Output
from tide_cli.output.files import is_replaced
from tide_cli.output.progress import progress_line
from tide_cli.render.shell import command_line
from tide_cli.reports.context import Context
from tide_cli.reports.forecast.report import ForecastReport
from tide_cli.reports.forecast.words import shortfall

FORMATS = (*REPORT_FORMATS, "svg", "ics", "discord")

# These have no place for a sentence, so a search that falls short says so on standard error.
_WORDLESS = ("json", "csv", "xlsx", "ics")


@dataclass(frozen=True, slots=True)
class ForecastOutputOptions(options.OutputOptions):
    format: Annotated[str | None, options.format_option(FORMATS)] = None

    @property
    def formats(self) -> Sequence[str]:
        return FORMATS


def forecast(
    call: typer.Context,
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    span: Annotated[
        str | None,
        options.text_option(
            "--for", "DURATION", "How far ahead. Default: 14d, or the contract's rest."
        ),
    ] = None,
    until: Annotated[
        str | None, options.text_option("--until", "TIME", "Look ahead up to this time.")
    ] = None,
    count: Annotated[
        int | None,
        options.number_option("--next", "K", "List the next K to start, however far off.", least=1),
    ] = None,
    last: Annotated[
        int | None,
        options.number_option("--last", "K", "List the latest K to have started.", least=1),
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
    missed: Annotated[
        bool, typer.Option("--missed", help="With --player: list what they missed too, marked.")
    ] = False,
    audience: AudienceOptions,
    public: Annotated[
        bool, typer.Option("--public", help="Only the dockings: nothing that gives the seed away.")
    ] = False,
    remind: Annotated[
        str | None,
        options.text_option(
            "--remind", "DURATION", "For ics: remind this long before a land leaves."
        ),
    ] = None,
    by: Annotated[
        str | None,
        options.text_option("--by", "GROUP", "For discord: group by day (default) or land."),
    ] = None,
    vary: options.Vary = None,
    when: WhenOptions,
    to: ForecastOutputOptions,
) -> None:
    """Show which land docks where, and when.

    \b
    Examples:
      tide forecast --seed 42
      tide forecast tide.toml --land tin-highlands --next 3 --tz Europe/Amsterdam
      tide forecast tide.toml --created 2027-02-03 --seed 7 --land tin-highlands --last 5
      tide forecast tide.toml --for 12w -o tide.html
      tide forecast tide.toml --vary dock_window=36h..60h:4h -o windows.html
      tide forecast tide.toml --for 1w --public --format discord
    """
    output = to.choose(named.path, *audience.paths)
    if remind is not None and output.format != "ics":
        raise CommandError("--remind is for calendar files.", "Add --format ics, or -o tide.ics.")
    if by is not None and output.format != "discord":
        raise CommandError("--by is for Discord posts.", "Add --format discord.")
    if missed and output.format not in REPORT_FORMATS:
        help = f"Use --format {listed(REPORT_FORMATS, 'or')}."
        raise CommandError(f"--missed marks dockings, which {output.format} cannot.", help)
    if vary and (public or output.format not in REPORT_FORMATS):
        what = "--public hides the tunings" if public else f"{output.format} holds one forecast"
        raise CommandError(f"--vary compares tunings, and {what}.", "Try each value with --set.")
    has_log, who = audience.sessions_path is not None, audience.read()
    opened = None if vary else named.open(when)
    # On a page, a log may stand beside a player with weekly hours. Any other name is an id in it.
    weekly = (
        who["players"] if isinstance(who["players"], tuple) else opened and opened.world.players
    )
    has_hours = any(each.name == player for each in weekly or ())
    is_ticket = has_log and player is not None and not (output.format == "html" and has_hours)
    if has_log and not is_ticket and output.format != "html":
        help = "Add --player ID, or -o tide.html, or use `tide coverage` for the figures alone."
        raise CommandError("--sessions is for one player's dockings, or the HTML page.", help)
    if has_log and public and not is_ticket:
        tell_warning("--sessions is not used, since a public page holds only the dockings.")
    with reading("by"):
        by_land = by is not None and read_choice(by.lower(), ("day", "land")) == "land"
    if has_log and output.format == "html" and not public:
        who = cast(WhoKeywords, with_log_read(who, when.keywords["tz"]))
    of_log = ("sessions", "columns", "date_order", "bridge") if is_ticket else ()
    asked: dict[str, Any] = {key: who.get(key) for key in (*of_log, "players", "min_visit")}
    asked |= {"seed": seed, "at": when.at, "span": span, "until": until, "next": count}
    asked |= {"last": last, "land": lands, "socket": sockets, "player": player, "missed": missed}
    asked |= when.keywords
    if opened is None:
        _show_each(Asking(named, vary, when, output), asked, who)
        return

    with progress_line("dockings") as progress:
        found = tide.forecast(opened.world, public=public, progress=progress, **asked)
        lead = None if remind is None else found.question.duration("remind", remind, least=0)
        context = context_of(opened, found.question)
        check_fits(found, output.format, by_land)
        found.beginning()  # so that a slow start shows progress, and fails before any output

    # In a pipe or a file the list stays whole, since a program may be reading it.
    is_on_screen = output.format == "table" and not output.path and sys.stdout.isatty()
    is_unasked = is_on_screen and not any((span, until, count, last, lands, sockets, player))
    report = ForecastReport(
        context, replace(found, progress=None), by_land=by_land, may_shorten=is_unasked
    )
    if output.format == "ics":
        report = with_calendar(report, output, lead)
    elif output.format in ("html", "svg") and not public:
        is_pinned = context.question.is_assumed and not has_log  # --at would move a log's dates
        pinned = ["--at", context.clock.option(context.now)] if is_pinned else []
        command = command_line(["tide", *call.obj, *pinned])
        report = replace(report, command=command, players=found.question.players(who["players"]))
        if output.format == "html":
            report = with_analysis(report, who, when)

    with progress_line("dockings") as progress:
        if not output.shares_terminal:
            report = replace(report, forecast=replace(found, progress=progress))
        output.show(report)
    if output.format in _WORDLESS and found.has_given_up:
        tell_warning(shortfall(context, found) or "")


MOST_SHAPES = 20_000
MOST_IN_WORKBOOK = 1_048_575

_ROUNDS_MEASURED = 1000
_CARDS_MEASURED = 100_000


def _show_each(asking: Asking, asked: dict[str, Any], who: WhoKeywords) -> None:
    """A forecast for each value. On a web page each is whole, and all share the limit on shapes."""
    is_page, drawn = asking.output.format == "html", 0

    def forecast(world: World, /, **keywords: Any) -> Forecast:
        nonlocal drawn
        found = tide.forecast(world, **keywords)
        if is_page:
            drawn += _check_drawable(found, drawn)
        return found

    def report_of(context: Context, found: Forecast) -> ForecastReport:
        report = ForecastReport(context, found, players=found.question.players(who["players"]))
        return with_analysis(report, who, asking.when) if is_page else report

    asking.show("dockings", report_of, forecast, **asked)


def check_fits(forecast: Forecast, format: str, by_land: bool) -> None:
    if format in ("html", "svg"):
        _check_drawable(forecast)
    elif format == "xlsx":
        _check_length(forecast, MOST_IN_WORKBOOK, "a sheet")
    elif format in ("ics", "discord"):
        _check_dated(forecast, "Calendar files" if format == "ics" else "Discord's times")
    if by_land:
        _check_length(forecast, MOST_SHAPES, "a list by land")


def _check_drawable(forecast: Forecast, drawn: int = 0) -> int:
    """The shapes of a picture, unless they are too many beside those `drawn` on its page already.

    A search is stopped as soon as it has gone too far.
    """
    world, start = forecast.world, forecast.start
    searched = () if forecast.count is None else (docking.end for docking in forecast)
    for stop in chain([forecast.least_stop], searched):
        shapes = slots_in(world.periods, start, stop)
        if game := world.game:
            steps = (game.calendar.ticks_per_month, *(event.every for event in game.events))
            shapes += sum((stop - start) // step for step in steps)
        if drawn + shapes > MOST_SHAPES:
            held = f"over {MOST_SHAPES:,}" if forecast.count or drawn else f"{shapes:,}"
            what = "These values hold" if drawn else "That span holds"
            raise CommandError(
                f"{what} {held} things to draw, and the limit is {MOST_SHAPES:,}.",
                f"Ask for less with {_size_flag(forecast)}, or use --format csv.",
            )
    return shapes


def _check_length(forecast: Forecast, most: int, what: str) -> None:
    """Refuse a list that is too long, where no filter hides its length before the work."""
    length = forecast.count or slots_in(forecast.world.periods, forecast.start, forecast.stop)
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


def with_analysis(report: ForecastReport, who: WhoKeywords, when: WhenOptions) -> ForecastReport:
    """The report with the page's waits, and the figures of its players or of a log of play."""
    context, forecast, has_log = report.context, report.forecast, who["sessions"] is not None
    rounds = min(_ROUNDS_MEASURED, _CARDS_MEASURED // len(context.world.lands) + 2)
    waits = tide.recurrence(context.world, seed=context.seed, at=context.now, rounds=rounds)
    if not has_log and not (report.players and forecast.stop > forecast.start):
        return replace(report, waits=waits)
    with progress_line("rows" if has_log else "players") as progress:
        coverage = tide.coverage(
            context.world,
            seed=context.seed,
            at=when.at,
            span=None if has_log else forecast.stop - forecast.start,
            progress=progress,
            **who | {"players": None if has_log else report.players},
            **when.keywords
            | {"now": forecast.question.need_wall_clock("Players' hours").real_time},
        )
    tell_notes(note for note in coverage.question.notes if note not in forecast.question.notes)
    return replace(report, waits=waits, coverage=coverage)


def with_calendar(report: ForecastReport, output: Output, remind: int | None) -> ForecastReport:
    """The report with the events of the file that it will replace, so as to update them."""
    from tide_cli.render.ics import read_ics
    from tide_cli.reports.forecast.calendar_file import CalendarOptions, own_part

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
    return "--last" if forecast.look_back else "--for" if forecast.count is None else "--next"
