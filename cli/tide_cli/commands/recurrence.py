from typing import Annotated

import tide
from tide.planning.sampling.costs import MOST_SEEDS
from tide.planning.waits.recurrence import MOST_ROUNDS
from tide_cli.commands.asking import Asking
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.options import WhenOptions
from tide_cli.reports.recurrence import RecurrenceReport


def recurrence(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    rounds: Annotated[
        int | None,
        options.number_option(
            "--rounds",
            "K",
            "How many rounds to measure. Default: 1,000.",
            least=2,
            most=MOST_ROUNDS,
        ),
    ] = None,
    sample: Annotated[
        int | None,
        options.number_option(
            "--seeds",
            "N",
            "Sample seeds 1 to N. Default: 100, if there is no seed.",
            least=1,
            most=MOST_SEEDS,
        ),
    ] = None,
    jobs: options.Jobs = None,
    vary: options.Vary = None,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Show how long a missed land takes to come back.

    \b
    Examples:
      tide recurrence --preset mvp
      tide recurrence tide.toml --seed 42 --rounds 5000
      tide recurrence --preset mvp --vary dock_window=36h..60h:4h
    """
    Asking(named, vary, when, to.choose(named.path)).show(
        "rounds",
        RecurrenceReport,
        tide.recurrence,
        seed=seed,
        at=when.at,
        rounds=rounds,
        seeds=sample,
        jobs=jobs,
        **when.keywords,
    )
