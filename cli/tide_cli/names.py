"""Lands, sockets and players, from what an option calls them."""

from collections.abc import Sequence

from tide.config.world import Player, World
from tide.source.values import likeness, quoted, suggestion
from tide.source.wording import listed
from tide_cli.errors import CommandError


def find_land(world: World, flag: str, name: str) -> str:
    """A land's id, from its id or its label."""
    lands = world.lands
    if name in lands:
        return name
    by_id = [land for land in lands if likeness(land) == likeness(name)]
    by_label = [land for land in lands if likeness(world.label(land)) == likeness(name)]
    if len(matches := by_id or by_label) == 1:
        return matches[0]
    if matches:
        raise CommandError(
            f"{flag}: Several lands are labelled {quoted(name)}.",
            f"Use an id: {', '.join(matches)}.",
        )
    some = ", ".join(lands[:12]) + (", ..." if len(lands) > 12 else "")
    raise CommandError(
        f"{flag}: This world has no land {quoted(name)}.",
        suggestion(name, lands, f"Its lands are {some}."),
    )


def find_socket(world: World, flag: str, name: str) -> int:
    """A socket's number, from its number or its name."""
    tunings = [period.tuning for period in world.periods]
    count = max(tuning.sockets for tuning in tunings)
    names = {likeness(text): n for t in tunings for n, text in enumerate(t.socket_names)}
    known = {str(number): number for number in range(count)} | names
    if likeness(name) in known:
        return known[likeness(name)]
    called = f", or {', '.join(names)}" if names else ""
    raise CommandError(
        f"{flag}: This world has no socket {quoted(name)}.",
        f"Its sockets are numbered from 0 to {count - 1}{called}.",
    )


def find_player(players: Sequence[Player], name: str) -> Player:
    for player in players:
        if likeness(player.name) == likeness(name):
            return player
    help = "Add [[player]] tables to the config, or name a file of them with --players."
    if players:
        help = f"The players are {listed(player.name for player in players)}."
    raise CommandError(f"--player: There is no player {quoted(name)}.", help)
