from typing import Annotated

import tide
from tide_cli.commands.asking import Asking
from tide_cli.inputs import options
from tide_cli.inputs.audience import AudienceOptions
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.options import WhenOptions
from tide_cli.reports.coverage import CoverageReport


def coverage(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    span: Annotated[
        str | None, options.text_option("--for", "DURATION", "How far ahead to look. Default: 12w.")
    ] = None,
    audience: AudienceOptions,
    by: Annotated[
        str | None,
        options.text_option("--by", "COLUMN", "Split by a column of the log, or by timezone."),
    ] = None,
    vary: options.Vary = None,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Show which dockings your players can catch.

    \b
    Examples:
      tide coverage tide.toml
      tide coverage --preset mvp --seed 42 --players friends.toml --for 26w
      tide coverage tide.toml --sessions logins.csv --by platform
      tide coverage tide.toml --vary dock_window=36h..60h:4h --set cycle=72h
    """
    Asking(named, vary, when, to.choose(named.path, *audience.paths)).show(
        "players" if audience.sessions_path is None else "rows",
        CoverageReport,
        tide.coverage,
        seed=seed,
        at=when.at,
        span=span,
        by=by,
        **audience.read(),
        **when.keywords,
    )
