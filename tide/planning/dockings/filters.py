"""Which dockings a forecast keeps, and proofs that a tuning deals none of them."""

from collections.abc import Iterator
from math import gcd, lcm
from typing import Literal, NamedTuple

from tide.config.durations import DAY, WEEK
from tide.config.times import to_datetime
from tide.config.world import Player
from tide.planning.players.hours import Availability, stretches
from tide.schedule import Docking, Schedule
from tide.schedule.epochs import Period
from tide.schedule.hashing import socket_slots

WhyNone = Literal["not-in-pool", "no-such-socket", "fixed-rotation", "short-window", "hours"]

# From 2088 on, every zone changes its clocks by a yearly rule; and any 41 years hold every
# way in which weekdays can fall on dates. So later weeks only repeat earlier ones.
_RULES_SETTLED = 3_723_753_600
_EVERY_KIND_OF_YEAR = 41 * 366 * DAY


class Filter(NamedTuple):
    """An empty set lets every land, or socket, through."""

    lands: frozenset[str] = frozenset()
    sockets: frozenset[int] = frozenset()
    player: Player | None = None
    min_visit: int = 0

    @property
    def is_open(self) -> bool:
        return not (self.lands or self.sockets or self.player)

    def keeps(self, docking: Docking) -> bool:
        if not self.keeps_place(docking):
            return False
        if self.player is None:
            return True
        stay = (docking.start, docking.end)
        return Availability(stretches(self.player, *stay), self.min_visit).catches(*stay)

    def keeps_place(self, docking: Docking) -> bool:
        """By its land and socket alone."""
        return (not self.lands or docking.land in self.lands) and (
            not self.sockets or docking.socket in self.sockets
        )

    def ruled_out(self, schedule: Schedule, period: Period) -> WhyNone | None:
        """Why none of a period's dockings can be kept, if that is plain from its tuning."""
        tuning = period.tuning
        if self.lands and self.lands.isdisjoint(tuning.pool):
            return "not-in-pool"
        if min(self.sockets, default=0) >= tuning.sockets:
            return "no-such-socket"
        if self.player and self.min_visit > tuning.dock_window:
            return "short-window"
        if self.lands and self.sockets and not any(True for _ in self._turns(schedule, period)):
            return "fixed-rotation"
        return None

    def never_in_hours(self, schedule: Schedule, period: Period, since: int) -> bool:
        """Whether the period's dockings provably miss all of the player's hours from `since`.

        A turn comes round at the times t + k·lap. Against the week, those are all the times
        that equal t modulo gcd(lap, week), so each shape of evening needs one division.
        """
        horizon = max(since, _RULES_SETTLED) + _EVERY_KIND_OF_YEAR
        if self.player is None or not to_datetime(horizon + 4 * WEEK):
            return False
        tuning, visit = period.tuning, max(self.min_visit, 1)
        step = gcd(_lap(period) * tuning.slot, WEEK)
        turns = {(period.origin + i * tuning.slot) % step for i in self._turns(schedule, period)}
        evenings = {
            (start % step, end - start)
            for start, end in stretches(self.player, since, horizon)
            if end - start >= visit
        }
        # A docking is caught if it is due from `earliest` up to `slack` later.
        catchable = (
            (start + visit - tuning.dock_window, length + tuning.dock_window - 2 * visit)
            for start, length in evenings
        )
        return not any(
            (turn - earliest) % step <= slack for earliest, slack in catchable for turn in turns
        )

    def _turns(self, schedule: Schedule, period: Period) -> Iterator[int]:
        """The indexes, in one lap, at which a wanted land could be at a wanted socket."""
        tuning = period.tuning
        slots = socket_slots(schedule.seed, tuning.sockets)
        is_fixed = self.lands and len(tuning.pool) <= 2
        deck = schedule.round(period.first_round, period.epoch).deck if is_fixed else ()
        for index in range(_lap(period)):
            if self.sockets and slots.index(index % tuning.sockets) not in self.sockets:
                continue
            if not deck or deck[period.place_of(index)[1]] in self.lands:
                yield index


def _lap(period: Period) -> int:
    """After this many dockings the sockets repeat, and so does a pool that only alternates."""
    return lcm(period.tuning.sockets, 2 if len(period.tuning.pool) == 2 else 1)
