from typing import Annotated

from typer import Option

from tide.planning.asking.question import ask
from tide.planning.dockings.deck import rounds_at
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions, context_of
from tide_cli.inputs.options import WhenOptions
from tide_cli.reports.deck import DeckReport


def deck(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    first: Annotated[
        int | None,
        options.number_option("--round", "R", "The first round. Default: the one under way."),
    ] = None,
    epoch: Annotated[
        int | None,
        options.number_option(
            "--epoch", "E", "The epoch: 0, or which restart of the schedule. Default: now's."
        ),
    ] = None,
    count: Annotated[int, options.number_option("--rounds", "K", "How many rounds.", least=1)] = 1,
    explain: Annotated[
        bool, Option("--explain", help="Show the shuffle, and why any cards were swapped after it.")
    ] = False,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Show rounds: the cards dealt and the cards left.

    \b
    Examples:
      tide deck --seed 42
      tide deck tide.toml --round 0 --rounds 3 --explain
    """
    output = to.choose(named.path)
    opened = named.open(when)
    question = ask(opened.world, seed, when.at, when.keywords)
    rounds = rounds_at(question, epoch=epoch, first=first, count=count)
    output.show(DeckReport(context_of(opened, question), rounds, explain))
