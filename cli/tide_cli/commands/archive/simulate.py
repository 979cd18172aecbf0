from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from tide.archive import limits
from tide.common.arguments import at_most_one
from tide.common.stopping import Progress
from tide_cli.commands.archive.inputs import (
    WORLD_HELP,
    ActionCap,
    Mistakes,
    WorldChoices,
    policy_option,
)
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs import options
from tide_cli.output.destination import Output
from tide_cli.output.progress import work_and_show
from tide_cli.render.blocks import Report

Result = TypeVar("Result")


def simulate(
    *,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="WORLD...", help="Worlds to play; several get a row each.", show_default=False
        ),
    ] = None,
    world: Annotated[list[str] | None, options.text_option("--world", "PATH", WORLD_HELP)] = None,
    choices: WorldChoices,
    policy: Annotated[
        str | None, policy_option("Who plays: greedy (default), search or random.")
    ] = None,
    mistakes: Mistakes = None,
    games: Annotated[
        int | None,
        options.number_option(
            "--games",
            "N",
            "How many games. Default: 2,000; 200 for search.",
            least=1,
            most=limits.GAMES,
        ),
    ] = None,
    seed: Annotated[
        str, Option("--seed", metavar="SEED", help="The first game's seed; the rest count up.")
    ] = "1",
    versus: Annotated[
        list[str] | None,
        options.text_option(
            "--vs",
            "VARIANT",
            "Compare with another world, or with edits: KEY=VALUE,KEY=VALUE. May be repeated.",
        ),
    ] = None,
    no_passive: Annotated[
        bool, Option("--no-passive", help="Compare with the same world, less its passive.")
    ] = False,
    ladder: Annotated[
        bool, Option("--ladder", help="Show the win rate from novice to expert.")
    ] = False,
    worth: Annotated[
        bool, Option("--worth", help="Measure each reward, against nothing and other picks.")
    ] = False,
    expect_wins: Annotated[
        str | None,
        options.text_option(
            "--expect-wins", "LOW..HIGH", "Exit 1 if the win rate, in percent, is outside this."
        ),
    ] = None,
    details: Annotated[
        bool,
        Option("--details", help="Also show hp by source, turns, hazards and recalls."),
    ] = False,
    action_cap: ActionCap = limits.DEFAULT_ACTION_CAP,
    jobs: options.Jobs = None,
    to: options.OutputOptions,
) -> None:
    """Forecast how a world plays, from many games by a bot.

    \b
    Examples:
      tide archive simulate --ladder --vs Door.cost=3,Sprint.energyCost=2
      tide archive simulate --vs archive.toml --vs Sprint.energyCost=2
      tide archive simulate --mistakes 0.25 --expect-wins 80..95
      tide archive simulate the-tidal-archive data/worlds
    """
    from tide import archive
    from tide.archive.forecast.comparison import side_by_side
    from tide.archive.forecast.ladder import ladders
    from tide_cli.commands.archive import inputs, worlds
    from tide_cli.reports.archive.comparison import report_on
    from tide_cli.reports.archive.gate import GatedReport
    from tide_cli.reports.archive.ladder import LadderComparisonReport, LadderReport
    from tide_cli.reports.archive.worth import WorthReport

    worlds.refuse_both(paths[0] if paths else None, world[0] if world else None)
    at_most_one(vs=versus, no_passive=no_passive or None, worth=worth or None)
    at_most_one(ladder=ladder or None, worth=worth or None)
    for flag, value in (
        ("--policy", policy),
        ("--mistakes", mistakes),
        ("--expect-wins", expect_wins),
    ):
        if ladder and value is not None:
            help = "Leave one of them out."
            raise CommandError(f"--ladder plays five policies, and {flag} is for one.", help)
    paths, versus = worlds.worlds_named(paths or world or []), versus or []
    if len(paths) > 1 and (versus or no_passive or worth):
        message = (
            f"--vs, --no-passive and --worth start from one world, and {len(paths)} are named."
        )
        raise CommandError(message, "Name one, and give each of the others its own --vs.")
    output = to.choose(*worlds.world_files(choices, *paths, *versus))
    player, share = inputs.parse_policy(policy or "greedy"), inputs.parse_mistakes(mistakes)
    expected = None if expect_wins is None else inputs.parse_expected_wins(expect_wins)
    usual = limits.DEFAULT_SEARCH_GAMES if player == "search" else limits.DEFAULT_GAMES
    seeds = inputs.seeds_from(inputs.parse_seed(seed), games or usual)
    worlds.mention_unused_file(*paths, *(each for each in versus if "=" not in each))
    opener = worlds.WorldOpener(choices)
    opened = opener.open_each(paths)
    opened += [opener.open_variant(opened[0], each) for each in versus]
    opened += [worlds.without_passive(opened[0])] if no_passive else []
    played = [each.world for each in opened]
    are_variants = bool(versus or no_passive)

    if ladder:
        _shown(
            output,
            lambda progress: ladders(
                played,
                seeds if games else None,
                are_variants=are_variants,
                first_seed=seeds[0],
                action_cap=action_cap,
                jobs=jobs,
                progress=progress,
            ),
            lambda result: (
                LadderComparisonReport(opened, result)
                if are_variants
                else LadderReport(opened, result.ladders)
            ),
        )
        return

    def gated(report: Report, *forecasts: archive.Forecast) -> Report:
        if expected is None:
            return report
        return GatedReport(report, expected, list(zip(opened, forecasts, strict=True)))

    how: Any = {"mistakes": share, "action_cap": action_cap, "jobs": jobs}
    if worth:
        report = _shown(
            output,
            lambda progress: archive.worth(played[0], player, seeds, progress=progress, **how),
            lambda result: gated(WorthReport(opened[0], result, details), result.forecast),
        )
    else:
        report = _shown(
            output,
            lambda progress: side_by_side(
                played, player, seeds, are_variants=are_variants, progress=progress, **how
            ),
            lambda result: gated(report_on(opened, result, details=details), *result.forecasts),
        )
    if isinstance(report, GatedReport) and report.failure:
        raise CommandError(
            report.failure, "Retune the world, or change the range.", FOUND_SOMETHING
        )


def _shown(
    output: Output, work: Callable[[Progress], Result], report_of: Callable[[Result], Report]
) -> Report:
    return report_of(work_and_show("games", work, lambda result: output.show(report_of(result))))
