from dataclasses import replace
from typing import Annotated

from tide.planning.recurrence import SAMPLE_SEEDS, Crossing, measure_crossings, measure_waits
from tide.planning.waits import Tally
from tide_cli import options
from tide_cli.errors import at_most_one
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.progress import Interruption, progress
from tide_cli.subject import When, settle
from tide_cli.views.recurrence import RecurrenceReport

_MOST_SEEDS_ACROSS_A_CHANGE = 1000


def recurrence(
    path: options.WorldPath = None,
    preset: options.Preset = None,
    seed: options.Seed = None,
    rounds: Annotated[
        int,
        options.number_option(
            "--rounds", "K", "How many rounds to measure.", least=2, most=10_000_000
        ),
    ] = 1000,
    sample: Annotated[
        int | None,
        options.number_option(
            "--seeds",
            "N",
            "Sample seeds 1 to N. Default: 100, if there is no seed.",
            least=1,
            most=10**9,
        ),
    ] = None,
    jobs: options.Jobs = None,
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show how long a missed land takes to come back.

    \b
    Examples:
      tide recurrence --preset mvp
      tide recurrence tide.toml --seed 42 --rounds 5000
    """
    output = choose_output(format, output_path, inputs=[path])
    at_most_one(seed=seed, seeds=sample)
    subject = settle(open_world(path, preset), seed, When(at, tick, day, tz), samples=True)
    if sample is None and subject.seed is not None:
        seeds = range(subject.seed, subject.seed + 1)
    else:
        seeds = SAMPLE_SEEDS if sample is None else range(1, sample + 1)
        subject = replace(subject, seed=None)

    world, tally = subject.world, Tally()
    crossings: list[Crossing] = []
    with Interruption() as interruption:
        with progress(len(seeds), "seeds") as advance:
            for part in measure_waits(world, subject.now, rounds, seeds, jobs):
                tally.add(part)
                advance(part.seeds)
        with progress(len(world.periods) - 1, "changes") as advance:
            for crossing in measure_crossings(world, seeds[:_MOST_SEEDS_ACROSS_A_CHANGE]):
                crossings.append(crossing)
                advance(1)
    output.show(RecurrenceReport(subject, rounds, seeds, tally, crossings, interruption.happened))
    interruption.finish()
