"""Every socket at one instant, and what comes next at each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tide.common.answer import Answer
from tide.planning.asking.question import Question
from tide.schedule import Docking, Schedule, ScheduleError, SocketState
from tide.schedule.epochs import Period, period_at
from tide.schedule.schedule import first_dockings, last_dockings

STATE_KEYS = ("socket", "docked", "cycle", "phase", "land", "progress", "amber", "violet")


class SocketStatus(NamedTuple):
    """A socket, with when its land `leaves`, and what is `coming` unless a change retires it."""

    state: SocketState
    leaves: int | None
    coming: Docking | None

    def state_keys(self) -> dict[str, object]:
        return {name: getattr(self.state, name, None) for name in STATE_KEYS}

    def next_keys(self) -> dict[str, object]:
        return {
            "socket": self.state.socket,
            "leaves": self.leaves,
            "land": self.coming and self.coming.land,
            "start": self.coming and self.coming.start,
        }


class LandStatus(NamedTuple):
    """A land's `last` docking to be over, and when its next starts. Each is None if it has none.

    It is not `known` if either is out of a dense deck's reach.
    """

    land: str
    last: Docking | None
    next_start: int | None
    known: bool = True

    def json_keys(self) -> dict[str, object]:
        return {
            "land": self.land,
            "last_end": self.last and self.last.end,
            "last_cut": self.last and self.last.cut,
            "next_start": self.next_start,
            "known": self.known,
        }


@dataclass(frozen=True, slots=True)
class Status(Answer):
    question: Question
    period: Period
    sockets: tuple[SocketStatus, ...]
    next_boundary: int
    lands: tuple[LandStatus, ...]

    @property
    def lands_in(self) -> list[str]:
        return [socket.state.land for socket in self.sockets if socket.state.land]

    @property
    def restarts_next(self) -> bool:
        return self.next_boundary == self.question.world.epochs[self.period.epoch].end

    @property
    def leaving_next(self) -> list[str]:
        leaving = (socket.state for socket in self.sockets if socket.leaves == self.next_boundary)
        return [state.land for state in leaving if state.land]

    @property
    def docking_next(self) -> list[str]:
        coming = (socket.coming for socket in self.sockets)
        return [each.land for each in coming if each and each.start == self.next_boundary]

    def json_keys(self) -> dict[str, object]:
        return self.question.json_keys() | {
            "t": self.question.now,
            "epoch": self.period.epoch,
            "next_boundary": self.next_boundary,
            "sockets": [socket.state_keys() for socket in self.sockets],
            "next": [socket.next_keys() for socket in self.sockets],
            "lands": self.lands,
        }


def status_at(question: Question) -> Status:
    schedule, now = question.schedule(), question.now
    leaves = {docking.socket: docking.end for docking in schedule.dockings(now, now + 1)}
    sockets = tuple(
        SocketStatus(state, leaves.get(state.socket), schedule.next_docking(state.socket, now))
        for state in schedule.docked_lands(now)
    )
    period = period_at(question.world.periods, now)
    return Status(
        question,
        period,
        sockets,
        schedule.next_boundary(now),
        _lands(schedule, question.world.lands, now),
    )


def _lands(schedule: Schedule, lands: Sequence[str], now: int) -> tuple[LandStatus, ...]:
    try:
        last = last_dockings(schedule, lands, now, over=True)
        coming = first_dockings(schedule, lands, now + 1)
    except ScheduleError:
        return tuple(LandStatus(land, None, None, known=False) for land in lands)
    return tuple(LandStatus(land, last.get(land), coming.get(land)) for land in lands)
