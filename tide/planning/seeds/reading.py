"""The conditions of a seed search, from their keywords."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tide.config.arguments import Duration, one_or_many, wrong_type
from tide.planning.asking.names import find_land, find_lands, find_socket, take_land
from tide.planning.asking.question import Question
from tide.planning.seeds import conditions
from tide.planning.seeds.conditions import Condition
from tide.schedule import QuestionError
from tide.source.values import quoted

# A land and what is asked of it: "tin,3d" or ("tin", "3d"); or a list of those.
Wishes = str | Sequence[Any]


def read_conditions(
    question: Question,
    *,
    opens_with: str | Iterable[str] | None,
    docked: Wishes | None,
    throughout: Wishes | None,
    within: Wishes | None,
    max_wait: Duration | None,
    span: Duration,
) -> Iterator[Condition]:
    world, now = question.world, question.now
    if lands := find_lands(world, "opens_with", opens_with):
        text = opens_with if isinstance(opens_with, str) else ",".join(lands)
        yield conditions.opens_with(f"--opens-with {text}", world, now, lands)
    for text, land, rest in read_wishes(question, "docked", docked, "time", "2027-01-05T20:00"):
        socket = find_socket(world, "docked", _rejoined(rest[1:])) if rest[1:] else None
        t = question.time("docked", rest[0])
        yield conditions.docked_at(f"--docked {text}", world, t, land, socket)
    for text, land, rest in read_wishes(question, "throughout", throughout, "span", "FROM..TO"):
        start, stop = read_span(question, "throughout", rest)
        yield conditions.docked_throughout(f"--throughout {text}", world, start, stop, land)
    for text, land, rest in read_wishes(question, "within", within, "duration", "3d"):
        stop = now + question.duration("within", _rejoined(rest))
        yield conditions.docked_within(f"--within {text}", world, now, stop, land)
    if max_wait is not None:
        longest = question.duration("max_wait", max_wait)
        stop, spell = question.span_end(span), world.units.spell
        wait = max_wait if isinstance(max_wait, str) else spell(longest)
        length = span if isinstance(span, str) else spell(stop - now)
        yield conditions.max_wait(f"--max-wait {wait} --for {length}", world, now, stop, longest)


def read_wishes(
    question: Question, keyword: str, given: Wishes | None, noun: str, example: str
) -> Iterator[tuple[str, str, list[Any]]]:
    """Each wish as text, its land, and the parts after the land."""
    world = question.world
    is_one = (
        isinstance(given, tuple) and given and isinstance(given[0], str) and "," not in given[0]
    )
    for wish in [given] if is_one else one_or_many(given):
        if isinstance(wish, str):
            text, (land, rest) = wish, take_land(world, keyword, wish.split(","))
        elif isinstance(wish, tuple | list) and wish:
            text = ",".join(map(str, wish))
            land, rest = find_land(world, keyword, wish[0]), list(wish[1:])
        else:
            raise wrong_type(keyword, wish, f"a pair of a land and a {noun}")
        if not rest:
            help = f"Write it as in {land},{example}."
            raise QuestionError(f"{quoted(text)} has no {noun}.", help, keyword)
        yield text, land, rest


def read_span(question: Question, keyword: str, parts: list[Any]) -> tuple[int, int]:
    """From "FROM..TO", or a pair of times. It runs up to but not including TO."""
    ends = parts if len(parts) == 2 else parts[0] if len(parts) == 1 else ()
    if isinstance(ends, str):
        ends = ends.split("..")
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        help = "Write it as in 2027-12-24T18:00..2027-12-26."
        raise QuestionError(f"{quoted(_rejoined(parts))} is not a span.", help, keyword)
    start, stop = (question.time(keyword, end) for end in ends)
    if stop <= start:
        help = "FROM..TO runs up to but not including TO, so for one whole day name the next."
        raise QuestionError("The span ends no later than it begins.", help, keyword)
    return start, stop


def _rejoined(parts: list[Any]) -> Any:
    return parts[0] if len(parts) == 1 else ",".join(map(str, parts))
