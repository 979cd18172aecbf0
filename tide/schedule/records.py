"""What a schedule answers with. Fields are named as in the JSON output."""

from typing import Literal, NamedTuple

from tide.schedule.deck import Deck, Swap
from tide.schedule.tint import DockedPhase

AbsentPhase = Literal["approaching", "casting-off", "absent"]


class Docking(NamedTuple):
    """One land's stay at one socket, from `start` up to but not including `end`."""

    epoch: int
    index: int  # type: ignore[assignment]  # the JSON's name; it hides tuple.index
    round: int
    position: int
    socket: int
    cycle: int
    land: str
    start: int
    end: int
    cut: bool
    variation_seed: int

    def json_keys(self) -> dict[str, object]:
        """Internal: its fields, with the 64-bit one as text, which JSON readers would round."""
        return self._asdict() | {"variation_seed": str(self.variation_seed)}


class DockedSocket(NamedTuple):
    socket: int
    epoch: int
    cycle: int
    phase: DockedPhase
    land: str
    progress: float
    amber: float
    violet: float

    @property
    def docked(self) -> Literal[True]:
        return True


class AbsentSocket(NamedTuple):
    """An empty socket. It has no `progress`, so code must check `docked` to read one."""

    socket: int
    epoch: int
    cycle: int
    phase: AbsentPhase
    violet: float | None  # held at 1.0 while casting off

    @property
    def docked(self) -> Literal[False]:
        return False

    @property
    def land(self) -> None:
        return None


SocketState = DockedSocket | AbsentSocket


class Round(NamedTuple):
    """A round's bare shuffle, the seam swaps made in it, and the deck that results."""

    epoch: int
    round: int
    shuffled: Deck
    deck: Deck
    swaps: tuple[Swap, ...]
