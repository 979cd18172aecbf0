"""Lands, sockets and players, from what a question calls them."""

from collections.abc import Sequence

from tide.common.wording import some
from tide.config.arguments import one_or_many, wrong_type
from tide.config.world import Player, World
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
    help = "Add [[player]] tables to the config, or name a file of them with `players=`."
    if players:
        help = f"The players are {some([player.name for player in players], 12)}."
    raise QuestionError(f"There is no player {quoted(name)}.", help, "player")
