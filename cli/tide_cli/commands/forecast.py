from typing import Annotated

import typer

import tide
from tide_cli.commands.asking import context_of
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import read_players
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.destination import choose_output
from tide_cli.output.formats import REPORT_FORMATS
from tide_cli.reports.forecast import ForecastReport

FORMATS = (*REPORT_FORMATS, "html", "svg", "ics")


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
    """
    output = choose_output(format, output_path, FORMATS, inputs=[named.path, players_path])
    if remind is not None and output.format != "ics":
        raise CommandError("--remind is for calendar files.", "Add --format ics, or -o tide.ics.")
    opened, players = named.open(), read_players(players_path)
    found = tide.forecast(
        opened.world,
        seed=seed,
        at=when.at,
        span=span,
        next=count,
        land=lands,
        socket=sockets,
        player=player,
        players=players,
        min_visit=min_visit,
        **when.keywords,
    )
    context = context_of(opened, found.question)
    if output.format == "ics":
        from tide_cli.reports.calendar_file import calendar_file

        context.need_wall_clock("Calendar files")
        lead = None if remind is None else context.duration("remind", remind, least=0)
        output.write(calendar_file(context, found, lead))
    elif output.format in ("html", "svg"):
        from tide_cli.reports.page import SharedPage

        output.show(
            SharedPage(context, found, context.players(players), found.filter.min_visit, call.obj)
        )
    else:
        output.show(ForecastReport(context, found))
