from typing import Annotated

import tide
from tide.planning.sampling.costs import MOST_SEEDS
from tide.planning.waits.recurrence import MOST_ROUNDS
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions, context_of
from tide_cli.inputs.options import WhenOptions
from tide_cli.output.progress import work_and_show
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
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Show how long a missed land takes to come back.

    \b
    Examples:
      tide recurrence --preset mvp
      tide recurrence tide.toml --seed 42 --rounds 5000
    """
    output = to.choose(named.path)
    opened = named.open(when)
    work_and_show(
        "rounds",
        lambda progress: tide.recurrence(
            opened.world,
            seed=seed,
            at=when.at,
            rounds=rounds,
            seeds=sample,
            jobs=jobs,
            progress=progress,
            **when.keywords,
        ),
        lambda result: output.show(RecurrenceReport(context_of(opened, result.question), result)),
    )
