from typing import Annotated

from typer import Option

from tide.planning.rounds import list_rounds
from tide_cli import options
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.subject import When, settle
from tide_cli.views.deck import DeckReport


def deck(
    path: options.WorldPath = None,
    preset: options.Preset = None,
    seed: options.Seed = None,
    first: Annotated[
        int | None,
        options.number_option("--round", "R", "The first round. Default: the one in flight."),
    ] = None,
    epoch: Annotated[
        int | None, options.number_option("--epoch", "E", "The epoch. Default: the one in force.")
    ] = None,
    count: Annotated[int, options.number_option("--rounds", "K", "How many rounds.", least=1)] = 1,
    explain: Annotated[
        bool, Option("--explain", help="Show the bare shuffle, and each seam swap with its reason.")
    ] = False,
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show rounds: the cards dealt and the cards left.

    \b
    Examples:
      tide deck --seed 42
      tide deck tide.toml --round 0 --rounds 3 --explain
    """
    output = choose_output(format, output_path, inputs=[path])
    subject = settle(open_world(path, preset), seed, When(at, tick, day, tz))
    schedule = subject.schedule()
    rounds = list_rounds(subject.world, schedule, subject.now, epoch, first, count)
    output.show(DeckReport(subject, schedule, rounds, explain))
