"""What changed between two looks at the shore."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from tide.live.saves import Visit
from tide.schedule import DockedSocket, SocketState


class Transition(NamedTuple):
    kind: Literal["left", "docked"]
    land: str
    visit: Visit


def transitions(last_seen: Iterable[SocketState], now: Iterable[SocketState]) -> list[Transition]:
    """Departures, then arrivals. A land that came and went unseen makes neither.

    >>> import tide
    >>> schedule = tide.preset("mvp").schedule(seed=42)
    >>> [t.kind for t in transitions(schedule.docked_lands(0), schedule.docked_lands(259_200))]
    ['left', 'docked']
    """
    before, after = _docked(last_seen), _docked(now)
    return [
        *(Transition("left", land, visit) for visit, land in before.items() if visit not in after),
        *(
            Transition("docked", land, visit)
            for visit, land in after.items()
            if visit not in before
        ),
    ]


def _docked(states: Iterable[SocketState]) -> dict[Visit, str]:
    return {
        Visit(state.epoch, state.socket, state.cycle): state.land
        for state in states
        if isinstance(state, DockedSocket)
    }
