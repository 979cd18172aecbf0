from typing import Annotated

from typer import Option

import tide
from tide.common.arguments import at_most_one
from tide.planning.seeds.find import DEFAULT_LIMIT, DEFAULT_RANGE
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions, context_of
from tide_cli.inputs.options import WhenOptions
from tide_cli.inputs.seed_file import read_seed_file
from tide_cli.output.progress import work_and_show
from tide_cli.reports.seeds import SeedsReport


def seeds(
    *,
    named: WorldOptions,
    opens_with: Annotated[
        str | None,
        options.text_option("--opens-with", "A,B", "The first dockings to start are these lands."),
    ] = None,
    docked: Annotated[
        list[str] | None,
        options.text_option(
            "--docked", "LAND,TIME[,SOCKET]", "This land is docked then. May be repeated."
        ),
    ] = None,
    throughout: Annotated[
        list[str] | None,
        options.text_option(
            "--throughout", "LAND,FROM..TO", "This land is in for all that span. May be repeated."
        ),
    ] = None,
    within: Annotated[
        list[str] | None,
        options.text_option(
            "--within", "LAND,DURATION", "This land is in within so long. May be repeated."
        ),
    ] = None,
    max_wait: Annotated[
        str | None,
        options.text_option(
            "--max-wait", "DURATION", "No wait within --for is longer, dock to dock."
        ),
    ] = None,
    span: Annotated[
        str, Option("--for", metavar="DURATION", help="The span for --max-wait.")
    ] = "84d",
    seed_range: Annotated[
        str | None,
        options.text_option(
            "--range", "A..B", f"Seeds to try, without B. Default: {DEFAULT_RANGE}."
        ),
    ] = None,
    seed_file: Annotated[
        str | None,
        options.text_option("--seeds-file", "FILE", "Try the seeds in this file, one a line."),
    ] = None,
    limit: Annotated[
        int | None,
        options.number_option(
            "--limit", "K", f"Stop after K seeds. Default: {DEFAULT_LIMIT}.", least=1
        ),
    ] = None,
    every: Annotated[bool, Option("--all", help="List every seed that passes.")] = False,
    jobs: options.Jobs = None,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Find seeds that meet all the given conditions.

    \b
    Examples:
      tide seeds --opens-with tin-highlands,salt-flats --at 2027-01-01
      tide seeds --docked ash-reef,2027-01-05T20:00,2 --within kelp-forest,3d
    """
    output = to.choose(named.path, seed_file)
    at_most_one(range=seed_range, seeds_file=seed_file)
    opened = named.open(when)
    to_try = read_seed_file(seed_file) if seed_file else seed_range or None
    work_and_show(
        "seeds",
        lambda progress: tide.find_seeds(
            opened.world,
            at=when.at,
            opens_with=opens_with,
            docked=docked,
            throughout=throughout,
            within=within,
            max_wait=max_wait,
            span=span,
            range=to_try,
            limit=limit,
            all=every,
            jobs=jobs,
            progress=progress,
            **when.keywords,
        ),
        lambda found: output.show(SeedsReport(context_of(opened, found.question), found)),
    )
