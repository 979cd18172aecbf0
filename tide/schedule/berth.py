"""One socket from a docking up to the next: all that F2 and F7 need in that stretch."""

from dataclasses import dataclass

from tide.schedule.records import AbsentPhase, AbsentSocket, DockedSocket, SocketState
from tide.schedule.tint import tint


@dataclass(frozen=True, slots=True)
class Berth:
    """
    due        leaves        cast_off        approaching     until
     |  docked   | casting-off  |    absent      | approaching |
    """

    socket: int
    epoch: int
    cycle: int
    land: str
    window: float
    arrival: float
    drift_out: float
    due: int
    leaves: int
    cast_off: int
    approaching: int
    until: int

    def state_at(self, t: int) -> SocketState:
        if t < self.leaves:
            progress = (t - self.due) / self.window
            phase, amber, violet = tint(progress, self.arrival, self.drift_out)
            return DockedSocket(
                self.socket, self.epoch, self.cycle, phase, self.land, progress, amber, violet
            )
        if t < self.cast_off:
            return AbsentSocket(self.socket, self.epoch, self.cycle, "casting-off", 1.0)
        waiting: AbsentPhase = "approaching" if t >= self.approaching else "absent"
        return AbsentSocket(self.socket, self.epoch, self.cycle, waiting, None)
