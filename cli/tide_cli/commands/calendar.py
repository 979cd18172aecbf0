from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from tide.config.game_dates import parse_game_date
from tide.source.values import quoted
from tide_cli import options
from tide_cli.errors import CommandError, at_most_one, reading_option
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.subject import When, settle
from tide_cli.views.calendar import CalendarReport


def calendar(
    path: options.WorldPath = None,
    preset: options.Preset = None,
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
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show the game date at a tick, or an almanac.

    \b
    Examples:
      tide calendar --tick 24000 --until-day 45
      tide calendar --for 60d --speed 2
    """
    output = choose_output(format, output_path, inputs=[path])
    at_most_one(at=at, tick=tick, day=day, date=date)
    opened = open_world(path, preset, fallback="colony")
    subject = settle(opened, seed, When(at, tick, day, tz), early=True)
    run = subject.world.run(subject.seed)
    if date is not None:
        with reading_option("--date"):
            subject = replace(subject, asked=parse_game_date(date, run.calendar), is_assumed=False)
    length = None if span is None else subject.duration("--for", span)
    output.show(CalendarReport(subject, run, _read_speed(speed), until_day, length))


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
