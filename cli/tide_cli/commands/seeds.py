from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Annotated

from typer import Option

from tide.planning import conditions
from tide.planning.conditions import Condition
from tide.planning.impossible import why_impossible
from tide.source.values import likeness, quoted
from tide_cli import options
from tide_cli.errors import CommandError, at_most_one
from tide_cli.output import choose_output
from tide_cli.progress import Interruption, progress
from tide_cli.ranges import parse_seed_range, read_seed_file
from tide_cli.subject import Subject, When, open_world, settle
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
        Option(
            "--limit", metavar="K", min=1, help=f"Stop after K seeds. Default: {DEFAULT_LIMIT}."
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
    wanted = list(_conditions(subject, opens_with, docked or [], within or [], max_wait, span))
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
            if passed:
                found.passed, found.sample = passed, len(chunk)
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


def _conditions(
    subject: Subject,
    opens_with: str | None,
    docked: list[str],
    within: list[str],
    max_wait: str | None,
    span: str,
) -> Iterator[Condition]:
    world, now = subject.world, subject.now
    if opens_with is not None:
        lands, rest = [], opens_with.split(",")
        while rest:
            land, rest = _take_land(subject, "--opens-with", rest)
            lands.append(land)
        yield conditions.opens_with(f"--opens-with {opens_with}", world, now, lands)
    for text in docked:
        land, rest = _take_land(subject, "--docked", text.split(","))
        if not rest:
            raise CommandError(
                f"--docked: {quoted(text)} has no time.", f"Write it as in {land},2027-01-05T20:00."
            )
        socket = subject.socket("--docked", ",".join(rest[1:])) if rest[1:] else None
        yield conditions.docked_at(
            f"--docked {text}", world, subject.time("--docked", rest[0]), land, socket
        )
    for text in within:
        land, rest = _take_land(subject, "--within", text.split(","))
        if not rest:
            raise CommandError(
                f"--within: {quoted(text)} has no duration.", f"Write it as in {land},3d."
            )
        stop = now + subject.duration("--within", ",".join(rest))
        yield conditions.docked_within(f"--within {text}", world, now, stop, land)
    if max_wait is not None:
        longest = subject.duration("--max-wait", max_wait)
        text = f"--max-wait {max_wait} --for {span}"
        yield conditions.max_wait(text, world, now, subject.span_end(span), longest)


def _take_land(subject: Subject, flag: str, parts: list[str]) -> tuple[str, list[str]]:
    """The first land and the rest. A name may hold commas, so the longest that fits is taken."""
    world = subject.world
    names = {likeness(name) for land in world.lands for name in (land, world.label(land))}
    fitting = (n for n in range(len(parts), 1, -1) if likeness(",".join(parts[:n])) in names)
    length = next(fitting, 1)
    return subject.land(flag, ",".join(parts[:length])), parts[length:]
