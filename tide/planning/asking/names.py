"""Lands, sockets and players, from what a question calls them; and a land with a time or a span."""

from collections.abc import Iterator, Sequence
from typing import Any

from tide.common.arguments import one_or_many
from tide.common.errors import wrong_type
from tide.common.wording import Keyword, Words, some
from tide.config.players import Player
from tide.config.world import World
from tide.planning.asking.question import Question
from tide.schedule import QuestionError
from tide.source.values import likeness, quoted, suggestion


def find_land(world: World, keyword: str, name: object) -> str:
    """A land's id, from its id or its label."""
    if not isinstance(name, str):
        raise wrong_type(keyword, name, "a land's id or label")
    lands = world.lands
    if name in lands:
        return str(name)
    by_id = [land for land in lands if likeness(land) == likeness(name)]
    by_label = [land for land in lands if likeness(world.label(land)) == likeness(name)]
    if len(matches := by_id or by_label) == 1:
        return matches[0]
    if matches:
        message = f"Several lands are labelled {quoted(name)}."
        raise QuestionError(message, f"Use an id: {', '.join(matches)}.", keyword)
    help = suggestion(name, lands, f"Its lands are {some(lands, 12)}.")
    raise QuestionError(f"This world has no land {quoted(name)}.", help, keyword)


def find_lands(world: World, keyword: str, names: object) -> list[str]:
    """From a collection of names, or from text with commas between them."""
    if not isinstance(names, str):
        return [find_land(world, keyword, name) for name in one_or_many(names)]
    lands, rest = [], names.split(",")
    while rest:
        land, rest = take_land(world, keyword, rest)
        lands.append(land)
    return lands


def take_land(world: World, keyword: str, parts: list[str]) -> tuple[str, list[str]]:
    """The first land and the rest. A name may hold commas, so the longest that fits is taken."""
    names = {likeness(name) for land in world.lands for name in (land, world.label(land))}
    fitting = (n for n in range(len(parts), 1, -1) if likeness(",".join(parts[:n])) in names)
    length = next(fitting, 1)
    return find_land(world, keyword, ",".join(parts[:length])), parts[length:]


def find_socket(world: World, keyword: str, name: object) -> int:
    """A socket's number, from its number or its name."""
    tunings = [period.tuning for period in world.periods]
    count = max(tuning.sockets for tuning in tunings)
    names = {likeness(text): n for t in tunings for n, text in enumerate(t.socket_names)}
    known = {str(number): number for number in range(count)}
    if isinstance(name, str):
        known |= names
    if (socket := known.get(likeness(str(name)))) is not None:
        return socket
    written = dict.fromkeys(text for tuning in tunings for text in tuning.socket_names)
    called = f", or named {some([*written], 12)}" if written else ""
    raise QuestionError(
        f"This world has no socket {quoted(name)}.",
        f"Its sockets are numbered from 0 to {count - 1}{called}.",
        keyword,
    )


def find_player(players: Sequence[Player], name: object) -> Player:
    if isinstance(name, Player):
        return name
    for player in players:
        if likeness(player.name) == likeness(str(name)):
            return player
    help: str = Words(
        "Add [[player]] tables to the config, or name a file of them with ", Keyword("players"), "."
    )
    if players:
        help = f"The players are {some([player.name for player in players], 12)}."
    raise QuestionError(f"There is no player {quoted(name)}.", help, "player")


# A land and what is asked of it: "tin,3d" or ("tin", "3d"); or a list of those.
LandsAnd = str | Sequence[Any]


def read_lands_and(
    question: Question, keyword: str, given: LandsAnd | None, noun: str, example: str
) -> Iterator[tuple[str, str, list[Any]]]:
    """For each of such values: its text, its land, and the parts after the land."""
    world = question.world
    is_one = (
        isinstance(given, tuple) and given and isinstance(given[0], str) and "," not in given[0]
    )
    for asked in [given] if is_one else one_or_many(given):
        if isinstance(asked, str):
            text, (land, rest) = asked, take_land(world, keyword, asked.split(","))
        elif isinstance(asked, tuple | list) and asked:
            text = ",".join(map(str, asked))
            land, rest = find_land(world, keyword, asked[0]), list(asked[1:])
        else:
            raise wrong_type(keyword, asked, f"a pair of a land and a {noun}")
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
        raise QuestionError(f"{quoted(rejoined(parts))} is not a span.", help, keyword)
    start, stop = (question.time(keyword, end) for end in ends)
    if stop <= start:
        help = "FROM..TO runs up to but not including TO, so for one whole day name the next."
        raise QuestionError("The span ends no later than it begins.", help, keyword)
    return start, stop


def rejoined(parts: list[Any]) -> Any:
    return parts[0] if len(parts) == 1 else ",".join(map(str, parts))
