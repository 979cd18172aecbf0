from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from tide.config.arguments import at_most_one, reading
from tide.config.game_dates import parse_game_date
from tide.planning.asking.question import ask
from tide.source.values import quoted
from tide_cli.commands.asking import context_of
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.destination import choose_output
from tide_cli.reports.calendar import CalendarReport


def calendar(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    until_day: Annotated[
        int | None, options.number_option("--until-day", "DAY", "Count the ticks to this run day.")
    ] = None,
    span: Annotated[
        str | None, options.text_option("--for", "DURATION", "Print an almanac of this long.")
    ] = None,
    speed: Annotated[
        str, options.text_option("--speed", "X", "The game speed for real play times. Default: 1.")
    ] = "1",
    date: Annotated[
        str | None,
        options.text_option("--date", "DATE", 'When: an absolute date, such as "Y2 M3 D4 6h".'),
    ] = None,
    when: WhenOptions,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show the game date at a tick, or an almanac.

    \b
    Examples:
      tide calendar --tick 24000 --until-day 45
      tide calendar --for 60d --speed 2
    """
    output = choose_output(format, output_path, inputs=[named.path])
    at_most_one(at=when.at, tick=when.tick, day=when.day, date=date)
    opened = named.open(fallback="colony")
    question = ask(opened.world, seed, when.at, when.keywords, early=True)
    run = question.world.run(question.seed)
    if date is not None:
        with reading("date"):
            question = replace(
                question, asked=parse_game_date(date, run.calendar), is_assumed=False
            )
    length = None if span is None else question.duration("span", span)
    context = context_of(opened, question)
    output.show(CalendarReport(context, run, _read_speed(speed), until_day, length))


def _read_speed(text: str) -> Fraction:
    try:
        if 0.001 <= (speed := float(text.lower().removesuffix("x"))) <= 1_000_000:
            return Fraction(str(speed))
    except ValueError:
        pass
    raise CommandError(
        f"--speed: {quoted(text)} is not a speed from 0.001 to 1,000,000.",
        "Write it as in 2 or 1.5x.",
    )
