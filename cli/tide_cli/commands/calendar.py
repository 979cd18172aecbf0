from typing import Annotated

import typer

from tide.common.arguments import at_most_one
from tide.planning.contract.moment import game_moment
from tide.planning.contract.pacing import pacing as pacing_of
from tide_cli.commands.asking import Asking
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions, context_of
from tide_cli.inputs.options import WhenOptions
from tide_cli.reports.calendar import CalendarReport
from tide_cli.reports.pacing import PacingReport


def calendar(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    pacing: Annotated[
        bool,
        typer.Option("--pacing", help="Show a contract's threats and lulls, for every landing."),
    ] = False,
    until_day: Annotated[
        int | None, options.number_option("--until-day", "DAY", "Count the ticks to this run day.")
    ] = None,
    span: Annotated[
        str | None,
        options.text_option("--for", "DURATION", "List what happens over this long: an almanac."),
    ] = None,
    speed: Annotated[
        str, options.text_option("--speed", "X", "The game speed for real play times. Default: 1.")
    ] = "1",
    date: Annotated[
        str | None,
        options.text_option("--date", "DATE", 'When: a calendar date, such as "Y2 M3 D4 6h".'),
    ] = None,
    vary: options.Vary = None,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Show the game date, an almanac, or how a contract is paced.

    \b
    Examples:
      tide calendar --tick 24000 --until-day 45
      tide calendar --for 60d --speed 2
      tide calendar --pacing
    """
    output = to.choose(named.path)
    if vary and not pacing:
        raise CommandError("--vary is for the pacing of a contract.", "Add --pacing.")
    if not pacing:
        opened = named.open(fallback="colony")
        moment = game_moment(
            opened.world,
            seed=seed,
            at=when.at,
            date=date,
            until_day=until_day,
            span=span,
            speed=speed,
            **when.keywords,
        )
        output.show(CalendarReport(context_of(opened, moment.question), moment))
        return

    times = {"at": when.at, "tick": when.tick, "day": when.day, "date": date}
    at_most_one(pacing=True, span=span, until_day=until_day, **times)
    Asking(named, vary, when, output, fallback="colony").show(
        "landings", PacingReport, pacing_of, seed=seed, landing=when.landing, speed=speed
    )
