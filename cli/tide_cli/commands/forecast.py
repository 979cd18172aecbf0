from dataclasses import replace
from typing import Annotated

import typer

import tide
from tide.config.arguments import reading
from tide.source.values import read_choice
from tide_cli.commands import forecast_formats as formats
from tide_cli.commands.asking import context_of
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import read_players
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.sessions import SessionsOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.console import tell_warning
from tide_cli.output.destination import choose_output
from tide_cli.output.formats import REPORT_FORMATS
from tide_cli.output.progress import progress_line
from tide_cli.render.shell import command_line
from tide_cli.reports.forecast import ForecastReport
from tide_cli.reports.forecast_words import shortfall

FORMATS = (*REPORT_FORMATS, "html", "svg", "ics", "discord")

# These have no place for a sentence, so a search that falls short says so on standard error.
_WORDLESS = ("json", "csv", "xlsx", "ics")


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
    log: SessionsOptions,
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
    when: WhenOptions,
    format: Annotated[str | None, options.format_option(FORMATS)] = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show which land docks where, and when.

    \b
    Examples:
      tide forecast --seed 42
      tide forecast tide.toml --land tin-highlands --next 3 --tz Europe/Amsterdam
      tide forecast tide.toml --for 12w -o tide.html
      tide forecast tide.toml --for 1w --public --format discord
    """
    output = choose_output(
        format, output_path, FORMATS, inputs=[named.path, players_path, log.path]
    )
    if remind is not None and output.format != "ics":
        raise CommandError("--remind is for calendar files.", "Add --format ics, or -o tide.ics.")
    if by is not None and output.format != "discord":
        raise CommandError("--by is for Discord posts.", "Add --format discord.")
    if log.keywords["sessions"] is not None and output.format != "html":
        help = "Add -o tide.html, or use `tide coverage --sessions` for the figures alone."
        raise CommandError("--sessions is for the HTML page.", help)
    if log.path is not None and public:
        tell_warning("--sessions is not used, since a public page holds only the dockings.")
    with reading("by"):
        by_land = by is not None and read_choice(by.lower(), ("day", "land")) == "land"
    opened, players = named.open(), read_players(players_path)

    with progress_line("dockings") as progress:
        found = tide.forecast(
            opened.world,
            seed=seed,
            at=when.at,
            span=span,
            until=until,
            next=count,
            land=lands,
            socket=sockets,
            player=player,
            players=players,
            min_visit=min_visit,
            public=public,
            progress=progress,
            **when.keywords,
        )
        lead = None if remind is None else found.question.duration("remind", remind, least=0)
        context = context_of(opened, found.question)
        formats.check_fits(found, output.format, by_land)
        found.beginning()  # so that a slow start shows progress, and fails before any output

    report = ForecastReport(context, replace(found, progress=None), by_land=by_land)
    if output.format == "ics":
        report = formats.with_calendar(report, output, lead)
    elif output.format in ("html", "svg") and not public:
        is_pinned = context.is_assumed and log.path is None  # --at would move a log's dates
        pinned = ["--at", context.clock.option(context.now)] if is_pinned else []
        command = command_line(["tide", *call.obj, *pinned])
        report = replace(report, command=command, players=context.players(players))
        if output.format == "html":
            report = formats.with_analysis(report, log, min_visit, when)

    with progress_line("dockings") as progress:
        if not output.shares_terminal:
            report = replace(report, forecast=replace(found, progress=progress))
        output.show(report)
    if output.format in _WORDLESS and found.has_given_up:
        tell_warning(shortfall(context, found) or "")
