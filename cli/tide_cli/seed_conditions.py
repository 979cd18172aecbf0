"""The conditions of a seed search, from the text of their options."""

from collections.abc import Iterator

from tide.config.world import World
from tide.planning import conditions
from tide.planning.conditions import Condition
from tide.source.values import likeness, quoted
from tide_cli.errors import CommandError
from tide_cli.names import find_land, find_socket
from tide_cli.subject import Subject


def read_conditions(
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
            land, rest = _take_land(world, "--opens-with", rest)
            lands.append(land)
        yield conditions.opens_with(f"--opens-with {opens_with}", world, now, lands)
    for text in docked:
        land, rest = _take_land(world, "--docked", text.split(","))
        if not rest:
            raise CommandError(
                f"--docked: {quoted(text)} has no time.", f"Write it as in {land},2027-01-05T20:00."
            )
        socket = find_socket(world, "--docked", ",".join(rest[1:])) if rest[1:] else None
        yield conditions.docked_at(
            f"--docked {text}", world, subject.time("--docked", rest[0]), land, socket
        )
    for text in within:
        land, rest = _take_land(world, "--within", text.split(","))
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


def _take_land(world: World, flag: str, parts: list[str]) -> tuple[str, list[str]]:
    """The first land and the rest. A name may hold commas, so the longest that fits is taken."""
    names = {likeness(name) for land in world.lands for name in (land, world.label(land))}
    fitting = (n for n in range(len(parts), 1, -1) if likeness(",".join(parts[:n])) in names)
    length = next(fitting, 1)
    return find_land(world, flag, ",".join(parts[:length])), parts[length:]
