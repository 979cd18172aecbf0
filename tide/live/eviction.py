"""Carrying players home from a land that has left."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from tide.live.saves import Visit, is_docked
from tide.schedule import Schedule


class Eviction(NamedTuple):
    """Put `player` at the deposit point of `socket`, unharmed and with all that they carry.

    At "soft-close" the client may show the trip. At "grace-ended" the host moves them
    at once, and at "login" before the world is drawn.
    """

    player: str
    socket: int
    occasion: Literal["soft-close", "grace-ended", "login"]


def evictions(
    schedule: Schedule, positions: Mapping[str, Visit | None], t: int, *, login: bool = False
) -> list[Eviction]:
    """Who must be moved at t. `positions` is the host's last word on each player; None is home.

    >>> import tide
    >>> schedule = tide.preset("mvp").schedule(seed=42)
    >>> evictions(schedule, {"ana": Visit(epoch=0, socket=0, cycle=0)}, 158_400)
    [Eviction(player='ana', socket=0, occasion='soft-close')]
    """
    moves = []
    for player, visit in positions.items():
        if visit is None or is_docked(schedule, visit, t):
            continue
        if login:
            moves.append(Eviction(player, visit.socket, "login"))
        else:
            deadline = grace_ends(schedule, visit)
            in_grace = deadline is not None and t < deadline
            moves.append(
                Eviction(player, visit.socket, "soft-close" if in_grace else "grace-ended")
            )
    return moves


def grace_ends(schedule: Schedule, visit: Visit) -> int | None:
    """When the host stops waiting for players to clear a land; None for no such docking.

    >>> import tide
    >>> schedule = tide.preset("mvp").schedule(seed=42)
    >>> grace_ends(schedule, Visit(epoch=0, socket=0, cycle=0))
    158420
    """
    docking = visit.docking(schedule)
    return None if docking is None else docking.end + schedule.tuning_of(docking).eviction_grace
