"""Who catches what: players' real hours against the dockings of a span."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from tide.config.durations import WEEK
from tide.config.world import Player, World
from tide.planning.forecast import tint_times
from tide.planning.hours import Availability, Stretch, stretches, together
from tide.schedule import Docking, Schedule, ScheduleError
from tide.schedule.epochs import Epoch

MOST_DOCKINGS = 1_000_000
LONGEST_SPAN = 5300 * WEEK


@dataclass(frozen=True, slots=True)
class LivedWait:
    """Dock to dock, between the dockings of one land that a player catches.

    `unfinished` is the longest time with no catch that runs into an end of the span.
    """

    land: str
    caught: int
    typical: int | None
    longest: int | None
    unfinished: int


@dataclass(frozen=True, slots=True)
class PlayerCoverage:
    """An evening is any one stretch of play."""

    player: Player
    hours: list[Stretch]
    caught: tuple[Docking, ...]
    evenings: int
    empty_evenings: int
    violets_seen: int
    waits: tuple[LivedWait, ...]


@dataclass(frozen=True, slots=True)
class Coverage:
    """`present` is every docking that overlaps the span; `total` counts those that start in it."""

    start: int
    stop: int
    min_visit: int
    present: tuple[Docking, ...]
    total: int
    players: tuple[PlayerCoverage, ...]
    anyone: int
    everyone: int
    together: int


class Survey:
    """The dockings of one span, to hold against one player after another."""

    def __init__(self, world: World, schedule: Schedule, span: Stretch, min_visit: int) -> None:
        check_span(world.epochs, span)
        self._world = world
        self._schedule = schedule
        self._span = span
        self._min_visit = min_visit
        self._present = tuple(schedule.dockings(*span))
        self._dockings = [docking for docking in self._present if docking.start >= span.start]
        # A docking that starts in the span may be caught after the span's end.
        self._reach = Stretch(span.start, max([span.end, *(d.end for d in self._dockings)]))
        check_span((), self._reach)

    def cover(self, player: Player) -> PlayerCoverage:
        world, span = self._world, self._span
        hours = stretches(player, *self._reach)
        visiting, glancing = Availability(hours, self._min_visit), Availability(hours, 1)
        caught = tuple(d for d in self._dockings if visiting.catches(d.start, d.end))
        evenings = [stretch for stretch in hours if stretch.start < span.end]
        shores = (self._schedule.dockings(max(start, world.origin), end) for start, end in evenings)
        violets = ((tint_times(world, docking)[1], docking.end) for docking in self._dockings)
        starts: dict[str, list[int]] = {docking.land: [] for docking in self._dockings}
        for docking in caught:
            starts[docking.land].append(docking.start)
        return PlayerCoverage(
            player,
            hours,
            caught,
            evenings=len(evenings),
            empty_evenings=sum(not any(shore) for shore in shores),
            violets_seen=glancing.count_caught((t, end) for t, end in violets if t is not None),
            waits=tuple(
                _lived_wait(land, starts[land], span) for land in world.lands if land in starts
            ),
        )

    def summarise(self, players: Sequence[PlayerCoverage]) -> Coverage:
        catchers = Counter(docking for player in players for docking in player.caught)
        all_at_once = Availability(together([p.hours for p in players]), self._min_visit)
        return Coverage(
            *self._span,
            self._min_visit,
            self._present,
            total=len(self._dockings),
            players=tuple(players),
            anyone=len(catchers),
            everyone=sum(count == len(players) for count in catchers.values()),
            together=all_at_once.count_caught((d.start, d.end) for d in self._dockings),
        )


def check_span(epochs: Sequence[Epoch], span: Stretch) -> None:
    dockings = sum(
        max(min(span.end, e.end) - max(span.start, e.origin), 0) // e.slot for e in epochs
    )
    if dockings > MOST_DOCKINGS or span.end - span.start > LONGEST_SPAN:
        raise ScheduleError(
            f"Players' hours are matched for at most 100 years and {MOST_DOCKINGS:,} dockings, "
            "and this is past that limit. Use a shorter span."
        )


def _lived_wait(land: str, starts: list[int], span: Stretch) -> LivedWait:
    waits = [later - earlier for earlier, later in pairwise(starts)]
    edges = [span.start, *starts, span.end]
    unfinished = max(edges[1] - edges[0], edges[-1] - edges[-2])
    typical = median_low(waits) if waits else None
    return LivedWait(land, len(starts), typical, max(waits, default=None), unfinished)
