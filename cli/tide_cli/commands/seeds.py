from collections.abc import Sequence
from contextlib import closing
from typing import Annotated

from typer import Option

from tide.planning.conditions import Condition
from tide.planning.impossible import why_impossible
from tide_cli import options
from tide_cli.errors import CommandError, at_most_one
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.progress import Interruption, progress
from tide_cli.ranges import parse_seed_range
from tide_cli.seed_conditions import read_conditions
from tide_cli.seed_file import read_seed_file
from tide_cli.subject import Subject, When, settle
from tide_cli.views.seeds import Haul, SeedsReport

DEFAULT_RANGE = "0..10000000"
DEFAULT_LIMIT = 10


def seeds(
    path: options.WorldPath = None,
    preset: options.Preset = None,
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
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Find seeds that meet all the given conditions.

    \b
    Examples:
      tide seeds --opens-with tin-highlands,salt-flats --at 2027-01-01
      tide seeds --docked ash-reef,2027-01-05T20:00,2 --within kelp-forest,3d
    """
    output = choose_output(format, output_path, inputs=[path, seed_file])
    at_most_one(range=seed_range, seeds_file=seed_file)
    at_most_one(limit=limit, all=every or None)
    subject = settle(open_world(path, preset), None, When(at, tick, day, tz), samples=True)
    _need_fixed_moment(subject, at)
    wanted = list(read_conditions(subject, opens_with, docked or [], within or [], max_wait, span))
    if not wanted:
        help = "Give one or more of --opens-with, --docked, --within and --max-wait."
        raise CommandError("There is nothing to search for.", help)
    if reason := why_impossible(subject.world, wanted):
        raise CommandError(reason, "No seed was tried. Change a condition, or the time.")

    pool: Sequence[Sequence[int]]
    pool = (
        [read_seed_file(seed_file)] if seed_file else parse_seed_range(seed_range or DEFAULT_RANGE)
    )
    found = Haul()
    with Interruption() as interruption:
        _search(subject, wanted, pool, None if every else limit or DEFAULT_LIMIT, jobs, found)
    output.show(SeedsReport(subject, wanted, found, interruption.happened))
    interruption.finish()


def _search(
    subject: Subject,
    wanted: list[Condition],
    pool: Sequence[Sequence[int]],
    limit: int | None,
    jobs: int | None,
    found: Haul,
) -> None:
    from tide.planning.search import search

    total = sum(part.stop - part.start if isinstance(part, range) else len(part) for part in pool)
    with (
        progress(total, "seeds") as advance,
        closing(search(subject.world, wanted, pool, jobs)) as results,
    ):
        for chunk, passing, passed in results:
            for place, count in enumerate(passed):
                found.passed[place] += count
                found.sampled[place] += len(chunk)
            if limit is not None and len(found.seeds) + len(passing) >= limit:
                found.seeds.extend(passing[: limit - len(found.seeds)])
                found.tried += chunk.index(found.seeds[-1]) + 1
                found.hit_limit = True
                return
            found.seeds.extend(passing)
            found.tried += len(chunk)
            advance(len(chunk))


def _need_fixed_moment(subject: Subject, at: str | None) -> None:
    game = subject.world.game
    if game and game.landing_month is None and at is None:
        raise CommandError(
            "Each seed lands in a month of its own here, so the landing is no one moment.",
            "Give an absolute tick with --at @N, or name a landing under [calendar].",
        )
