from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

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

if TYPE_CHECKING:
    from tide.archive.forecast.simulation import ExpectedWins
    from tide_cli.commands.archive.worlds import WorldOpener
    from tide_cli.reports.archive.common import OpenedCards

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
    vary: Annotated[
        list[str] | None,
        options.text_option(
            "--vary",
            "KEY=RANGE",
            "Play once for each value, as in Door.cost=2..6. Two make a grid.",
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
    action_cap: ActionCap = limits.DEFAULT_ACTION_CAP,
    jobs: options.Jobs = None,
    to: options.OutputOptions,
) -> None:
    """Forecast how a world plays, from many games by a bot.

    \b
    Examples:
      tide archive simulate --ladder --vs Door.cost=3,Sprint.energyCost=2
      tide archive simulate --vs archive.toml --vs Sprint.energyCost=2
      tide archive simulate --mistakes 0.25 --vary Door.cost=2..6 --expect-wins 80..95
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
    for other in ({"vs": versus}, {"no_passive": no_passive}, {"ladder": ladder}, {"worth": worth}):
        at_most_one(vary=vary, **{flag: given or None for flag, given in other.items()})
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
    if len(paths) > 1 and vary:
        raise CommandError(f"--vary is for one world, and {len(paths)} are named.", "Name one.")
    output = to.choose(*worlds.world_files(choices, *paths, *versus))
    player, share = inputs.parse_policy(policy or "greedy"), inputs.parse_mistakes(mistakes)
    expected = None if expect_wins is None else inputs.parse_expected_wins(expect_wins)
    usual = limits.DEFAULT_SEARCH_GAMES if player == "search" else limits.DEFAULT_GAMES
    seeds = inputs.seeds_from(inputs.parse_seed(seed), games or usual)
    worlds.mention_unused_file(*paths, *(each for each in versus if "=" not in each))
    opener = worlds.WorldOpener(choices)
    how: Any = {"mistakes": share, "action_cap": action_cap, "jobs": jobs}
    if vary:
        how |= {"policy": player, "seeds": seeds}
        _show_curve(opener, paths[0] if paths else None, vary, expected, output, how)
        return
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

    if worth:
        report = _shown(
            output,
            lambda progress: archive.worth(played[0], player, seeds, progress=progress, **how),
            lambda result: gated(WorthReport(opened[0], result), result.forecast),
        )
    else:
        report = _shown(
            output,
            lambda progress: side_by_side(
                played, player, seeds, are_variants=are_variants, progress=progress, **how
            ),
            lambda result: gated(report_on(opened, result), *result.forecasts),
        )
    if isinstance(report, GatedReport) and report.failure:
        raise CommandError(
            report.failure, "Retune the world, or change the range.", FOUND_SOMETHING
        )


def _show_curve(
    opener: "WorldOpener",
    path: str | None,
    vary: list[str],
    expected: "ExpectedWins | None",
    output: Output,
    how: dict[str, Any],
) -> None:
    """Wins against a number. With a range of wins to expect, it fails if no value is inside it."""
    from tide import archive
    from tide.varying.answer import Row, Varied
    from tide.varying.vary import vary as ask_for_each
    from tide_cli.reports.archive.forecast import GamesReport
    from tide_cli.reports.archive.gate import GatedReport
    from tide_cli.reports.vary import VaryReport

    values, hold = options.read_ranges(vary, "Door.cost=2..6"), opener.choices.values

    read_once = cache(partial(opener.open_with, path))

    def open_with(values: Mapping[str, object]) -> "OpenedCards":
        return read_once(options.as_settings(values))

    def own_report(row: Row) -> Report:
        opened = open_with({**hold, **row.values})
        report = GamesReport(opened, row.result)
        return GatedReport(report, expected, [(opened, row.result)]) if expected else report

    def report_of(varied: Varied) -> Report:
        first = [open_with({**hold, **row.values}) for row in varied.answered[:1]]
        described = replace(first[0], settings=()).described if first else ""
        if expected is None:
            return VaryReport(varied, own_report, described, opener.settings)
        wanted = float(expected.low / 100), float(expected.high / 100)
        judged = varied.with_target("expect_wins", expected.holds_for)
        return VaryReport(judged, own_report, described, opener.settings, wanted)

    varied = work_and_show(
        "values",
        lambda progress: ask_for_each(
            archive.simulate,
            lambda v: open_with(v).world,
            values,
            hold=hold,
            progress=progress,
            **how,
        ),
        lambda varied: output.show(report_of(varied)),
    )
    if expected and not any(row.result and expected.holds_for(row.result) for row in varied.rows):
        message = "No value gives a win rate inside --expect-wins."
        raise CommandError(message, "Try other values, or change the range.", FOUND_SOMETHING)


def _shown(
    output: Output, work: Callable[[Progress], Result], report_of: Callable[[Result], Report]
) -> Report:
    return report_of(work_and_show("games", work, lambda result: output.show(report_of(result))))
