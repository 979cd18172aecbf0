"""The judge of harm: which cuts and which waits hurt a player. Every question asks this.

A **cut** is harm unless the land has by then shown violet for the world's target. If its tuning
gives less violet than that, it must have shown all of it, and so not be cut. With no target, any
violet will do.

A **wait** is an edit's harm if it is not over by now, passes the promise under which it began, and
is longer than it was without the edit.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tide.schedule.epochs import NEVER, Epoch, Period, period_at
from tide.schedule.schedule import Schedule, first_dockings
from tide.schedule.stays import Stay, stays_at


class WaitSeen(NamedTuple):
    """A wait that can be looked up: the land docks at one time and is back at another."""

    seed: int
    land: str
    docks: int
    returns: int

    @property
    def wait(self) -> int:
        return self.returns - self.docks

    def rank(self) -> tuple[int, int, int]:
        """A key that sorts the longest first, then the soonest, and then the lowest seed."""
        return -self.wait, self.docks, self.seed

    def json_keys(self) -> dict[str, object]:
        return self._asdict() | {"seed": str(self.seed), "wait": self.wait}


def longest_of(examples: Iterable[WaitSeen | None]) -> WaitSeen | None:
    return min(filter(None, examples), key=WaitSeen.rank, default=None)


def warned_from(stay: Stay, violet_target: int | None) -> int:
    """The first time at which a restart may send a stay away with no harm."""
    shows_from = max(stay.violet_due, stay.start)
    return min(shows_from + max(violet_target or 0, 1), stay.due_to_leave)


def sent_away_unwarned(epochs: Sequence[Epoch], t: int, violet_target: int | None) -> list[Stay]:
    """The stays that a restart at t would harm, earliest first. No seed changes them."""
    return [stay for stay in stays_at(epochs, t - 1) if t < warned_from(stay, violet_target)]


def promise_at(periods: Sequence[Period], docks: int) -> int:
    """The promise that a wait is judged by: that of the tuning in force as it begins."""
    return period_at(periods, docks).tuning.longest_wait


def passes_promise(periods: Sequence[Period], wait: WaitSeen) -> bool:
    return wait.wait > promise_at(periods, wait.docks)


def is_made_longer(wait: WaitSeen, now: int, unedited: Schedule | None) -> bool:
    """Whether an edit made now is to blame for a wait's length, given the schedule without it."""
    if wait.returns <= now:
        return False
    if unedited is None:
        return True
    if first_dockings(unedited, [wait.land], wait.docks).get(wait.land) != wait.docks:
        return True  # without the edit, there is no such wait
    was_back = first_dockings(unedited, [wait.land], wait.docks + 1).get(wait.land, NEVER)
    return was_back < wait.returns
