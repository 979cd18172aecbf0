from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tide.archive import limits
from tide.common.pool import cores
from tide.common.stopping import LongWork
from tide.config.arguments import at_most_one
from tide_cli.commands.archive import options as archive_options
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.output.destination import choose_output
from tide_cli.output.progress import progress_line

if TYPE_CHECKING:
    from tide_cli.reports.archive.common import Opened


def simulate(
    path: archive_options.WorldArgument = None,
    world: archive_options.World = None,
    threat: archive_options.Threat = None,
    policy: Annotated[
        str, archive_options.policy_option("Who plays: greedy or random.")
    ] = "greedy",
    games: Annotated[
        int, options.number_option("--games", "N", "How many games.", least=1, most=limits.GAMES)
    ] = limits.DEFAULT_GAMES,
    seed: Annotated[
        str, Option("--seed", metavar="SEED", help="The first game's seed; the rest count up.")
    ] = "1",
    versus: Annotated[
        str | None,
        options.text_option("--vs", "PATH", "Compare with this world, on the same seeds."),
    ] = None,
    no_passive: Annotated[
        bool, Option("--no-passive", help="Compare with the same world, less its passive.")
    ] = False,
    action_cap: archive_options.ActionCap = limits.DEFAULT_ACTION_CAP,
    jobs: options.Jobs = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Forecast how a world plays, from many games by a bot.

    \b
    Examples:
      tide archive simulate --policy random --games 500
      tide archive simulate --vs archive.toml
      tide archive simulate --no-passive
    """
    from concurrent.futures import BrokenExecutor

    from tide import archive
    from tide_cli.commands.archive import inputs
    from tide_cli.reports.archive.comparison import ComparisonReport
    from tide_cli.reports.archive.forecast import ForecastReport

    world = inputs.one_world(path, world)
    at_most_one(vs=versus, no_passive=no_passive or None)
    output = choose_output(format, output_path, inputs=inputs.world_files(world, versus))
    player = inputs.parse_policy(policy)
    seeds = _seeds(inputs.parse_seed(seed), games)
    inputs.mention_unused_file(world, versus)
    worlds = [inputs.open_world(world, threat)]
    if versus is not None:
        worlds.append(inputs.open_world(versus, threat, keep_own_threat=True))
    elif no_passive:
        worlds.append(_without_passive(worlds[0]))

    try:
        with progress_line("games") as progress:
            advance = LongWork(games * len(worlds), progress).advance
            forecasts = [
                archive.simulate(
                    opened.world,
                    player,
                    seeds,
                    action_cap=action_cap,
                    jobs=jobs or cores(),
                    advance=advance,
                )
                for opened in worlds
            ]
    except BrokenExecutor:
        raise CommandError("A worker process was stopped.", "Try again with --jobs 1.") from None
    base, *variant = map(ForecastReport, worlds, forecasts)
    output.show(
        ComparisonReport(base, variant[0], archive.compare(*forecasts)) if variant else base
    )


def _seeds(first: int, games: int) -> range:
    if first + games > limits.SEEDS:
        raise CommandError(
            f"{games:,} games from seed {first} would pass the last seed, {limits.SEEDS - 1}.",
            "Lower --seed or --games.",
        )
    return range(first, first + games)


def _without_passive(opened: "Opened") -> "Opened":
    from tide.archive.effects import Nothing

    if opened.world.passive == Nothing():
        raise CommandError(
            f"--no-passive: {opened.described} has no passive to take away.",
            "Give it an onEndOfTurnPassive, or compare with --vs.",
        )
    return replace(opened, world=replace(opened.world, passive=Nothing()), lost_passive=True)
