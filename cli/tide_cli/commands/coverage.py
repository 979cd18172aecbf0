from typing import Annotated

import tide
from tide_cli.commands.asking import context_of
from tide_cli.inputs import options
from tide_cli.inputs.files import read_players
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.sessions import SessionsOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.destination import choose_output
from tide_cli.output.progress import work_and_show
from tide_cli.reports.coverage import CoverageReport


def coverage(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    span: Annotated[
        str | None, options.text_option("--for", "DURATION", "How far ahead to look. Default: 12w.")
    ] = None,
    min_visit: options.MinVisit = "30m",
    players_path: options.PlayersPath = None,
    log: SessionsOptions,
    by: Annotated[
        str | None,
        options.text_option("--by", "COLUMN", "Split by a column of the log, or by timezone."),
    ] = None,
    when: WhenOptions,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show which dockings your players can catch.

    \b
    Examples:
      tide coverage tide.toml
      tide coverage --preset mvp --seed 42 --players friends.toml --for 26w
      tide coverage tide.toml --sessions logins.csv --by platform
    """
    output = choose_output(format, output_path, inputs=[named.path, players_path, log.path])
    opened, players = named.open(), read_players(players_path)
    work_and_show(
        "players" if log.path is None else "rows",
        lambda progress: tide.coverage(
            opened.world,
            seed=seed,
            at=when.at,
            span=span,
            min_visit=min_visit,
            players=players,
            by=by,
            progress=progress,
            **log.keywords,
            **when.keywords,
        ),
        lambda result: output.show(CoverageReport(context_of(opened, result.question), result)),
    )
