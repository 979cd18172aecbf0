import tide
from tide_cli.commands.asking import context_of
from tide_cli.inputs import options
from tide_cli.inputs.files import read_players
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.destination import choose_output
from tide_cli.output.progress import work_and_show
from tide_cli.reports.coverage import CoverageReport


def coverage(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    span: options.PlanningSpan = "12w",
    min_visit: options.MinVisit = "30m",
    players_path: options.PlayersPath = None,
    when: WhenOptions,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show which dockings each player can catch.

    \b
    Examples:
      tide coverage tide.toml
      tide coverage --preset mvp --seed 42 --players friends.toml --for 26w
    """
    output = choose_output(format, output_path, inputs=[named.path, players_path])
    opened, players = named.open(), read_players(players_path)
    work_and_show(
        "players",
        lambda progress: tide.coverage(
            opened.world,
            seed=seed,
            at=when.at,
            span=span,
            min_visit=min_visit,
            players=players,
            progress=progress,
            **when.keywords,
        ),
        lambda result: output.show(CoverageReport(context_of(opened, result.question), result)),
    )
