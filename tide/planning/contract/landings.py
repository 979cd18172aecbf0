"""The contract that one landing gives. Times here are run ticks: they count from the landing."""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from game_calendar import RecurringEvent
from tide.config import contracts
from tide.config.world import GameTime
from tide.schedule import Schedule, ScheduleError
from tide.schedule.epochs import Epoch

MOST_CLASHES_LISTED = 100


class DockingHit(NamedTuple):
    """A docking's times do not depend on the seed. Its land does, so that may be unknown."""

    start: int
    end: int
    land: str | None


class Threat(NamedTuple):
    """One occurrence. It starts before 0 if it is under way at the landing."""

    name: str
    start: int
    end: int
    dockings: tuple[DockingHit, ...]


class Clash(NamedTuple):
    """Two events that are both under way from `start` up to `end`."""

    first: str
    second: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Landing:
    """`threats` counts those that start in the contract, and `first_threat` is None if none do.

    `overlaps` counts the pairs of events that are under way together, and `clashes` lists the
    first 100. `dockings_hit` counts the dockings that are in at some tick of a threat.
    """

    month: int
    threats: int
    first_threat: int | None
    longest_lull: int
    longest_lull_start: int
    overlaps: int
    dockings_hit: int
    timeline: tuple[Threat, ...]
    clashes: tuple[Clash, ...]

    @property
    def pace(self) -> object:
        """Equal for landings that are paced alike, whichever lands the threats fall on."""
        threats = tuple((*threat[:3], len(threat.dockings)) for threat in self.timeline)
        return threats, self.clashes, self.overlaps, self.dockings_hit


def landing_in(
    game: GameTime, month: int, epochs: Sequence[Epoch], schedule: Schedule | None
) -> Landing:
    """`schedule` names the lands, if the seed is known."""
    contract = contracts.contract_from(game, month)
    landed = contract.start
    timeline = []
    hit: set[tuple[int, int]] = set()
    for name, start, end in contracts.occurrences(game.threats, contract):
        found = list(_dockings(epochs, max(start, landed), min(end, contract.stop)))
        hit.update((epoch.number, index) for epoch, index in found)
        dockings = tuple(
            DockingHit(
                start=epoch.start_of(index) - landed,
                end=epoch.end_of(index) - landed,
                land=_land(schedule, epoch, index),
            )
            for epoch, index in found
        )
        timeline.append(Threat(name, start - landed, end - landed, dockings))
    starts = [threat.start for threat in timeline if threat.start >= 0]
    lull = contracts.longest_lull(game.threats, contract)
    overlaps, clashes = _clashes(game.events, contract)
    return Landing(
        month=month,
        threats=len(starts),
        first_threat=min(starts, default=None),
        longest_lull=len(lull),
        longest_lull_start=lull.start - landed,
        overlaps=overlaps,
        dockings_hit=len(hit),
        timeline=tuple(timeline),
        clashes=clashes,
    )


def effort_of_one(game: GameTime, epochs: Sequence[Epoch]) -> int:
    """A bound on the occurrences and dockings that one landing looks at."""
    effort = contracts.most_occurrences(game, (event.every for event in game.events))
    if epochs:
        sockets, slot = max(e.sockets for e in epochs), min(e.slot for e in epochs)
        length = len(contracts.contract_from(game, 1))
        for threat in game.threats:
            each = sockets + min(threat.lasts, length) // slot
            effort += contracts.most_occurrences(game, [threat.every]) * each
    return effort


def _dockings(epochs: Sequence[Epoch], start: int, stop: int) -> Iterator[tuple[Epoch, int]]:
    for epoch in epochs:
        if epoch.origin < stop and epoch.end > start:
            since = max(start, epoch.origin)
            indexes = (*epoch.docked_at(since), *epoch.starting_in(since + 1, stop))
            yield from ((epoch, index) for index in indexes)


def _land(schedule: Schedule | None, epoch: Epoch, index: int) -> str | None:
    with suppress(ScheduleError):  # a dense deck, too far from its origin to be dealt
        if schedule and (docking := schedule.docking(index, epoch.number)):
            return docking.land
    return None


def _clashes(events: Sequence[RecurringEvent], contract: range) -> tuple[int, tuple[Clash, ...]]:
    count, listed = 0, list[Clash]()
    under_way: list[tuple[int, str]] = []
    for name, begins, ends in contracts.occurrences(events, contract):
        start, end = max(begins - contract.start, 0), min(ends, contract.stop) - contract.start
        while under_way and under_way[0][0] <= start:
            heapq.heappop(under_way)
        count += len(under_way)
        for other_end, other in heapq.nsmallest(MOST_CLASHES_LISTED - len(listed), under_way):
            listed.append(Clash(other, name, start, min(end, other_end)))
        heapq.heappush(under_way, (end, name))
    return count, tuple(listed)
