"""What the renderer and the HUD may know."""

from collections.abc import Iterable
from typing import NamedTuple

from tide.schedule import DockedSocket, SocketState


class SocketView(NamedTuple):
    """What a player may know of a socket.

    No time, no duration, and no progress, from which two looks would give a countdown.
    """

    socket: int
    land: str | None
    docked: bool
    approaching: bool
    casting_off: bool
    amber: float
    violet: float


def player_view(states: Iterable[SocketState]) -> tuple[SocketView, ...]:
    """What may be shown of each socket.

    >>> import tide
    >>> player_view(tide.preset("mvp").schedule(seed=42).docked_lands(158_400))[0].casting_off
    True
    """
    return tuple(
        SocketView(
            socket=state.socket,
            land=state.land,
            docked=state.docked,
            approaching=state.phase == "approaching",
            casting_off=state.phase == "casting-off",
            amber=state.amber if isinstance(state, DockedSocket) else 0.0,
            violet=state.violet or 0.0,
        )
        for state in states
    )
