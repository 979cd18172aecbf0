from typing import Annotated

import tide
from tide_cli.inputs import options
from tide_cli.inputs.audience import AudienceOptions
from tide_cli.inputs.opening import WorldOptions, context_of
from tide_cli.inputs.options import WhenOptions
from tide_cli.output.progress import work_and_show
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
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Show which dockings your players can catch.

    \b
    Examples:
      tide coverage tide.toml
      tide coverage --preset mvp --seed 42 --players friends.toml --for 26w
      tide coverage tide.toml --sessions logins.csv --by platform
    """
    output = to.choose(named.path, *audience.paths)
    opened, who = named.open(when), audience.read()
    work_and_show(
        "players" if audience.sessions_path is None else "rows",
        lambda progress: tide.coverage(
            opened.world,
            seed=seed,
            at=when.at,
            span=span,
            by=by,
            progress=progress,
            **who,
            **when.keywords,
        ),
        lambda result: output.show(CoverageReport(context_of(opened, result.question), result)),
    )
