"""The dockings that a forecast lists."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import SupportsIndex, Unpack

from game_calendar import RunTick
from tide.common.answer import Answer
from tide.config.arguments import Duration, as_count, one_or_many
from tide.config.world import Player, World
from tide.planning.asking.clocks import TickClock
from tide.planning.asking.names import find_land, find_player, find_socket
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.dockings.stays import docking_keys
from tide.planning.players.hours import Availability, stretches
from tide.schedule import Docking, Schedule, Time, Tuning
from tide.schedule.dealer import check_reach
from tide.schedule.epochs import Period
from tide.schedule.errors import LATEST_TIME

# A land meets a given socket about once in N rounds. In this many times that long, a
# pairing that can happen has all but surely happened; a fixed rotation may never make it.
_PATIENCE = 50
_HOURS_IN_WEEK = 168
_DEFAULT_DAYS = 14


@dataclass(frozen=True, slots=True)
class Filter:
    """An empty set lets every land, or socket, through."""

    lands: frozenset[str] = frozenset()
    sockets: frozenset[int] = frozenset()
    player: Player | None = None
    min_visit: int = 0

    def keeps(self, docking: Docking) -> bool:
        if self.lands and docking.land not in self.lands:
            return False
        if self.sockets and docking.socket not in self.sockets:
            return False
        if self.player is None:
            return True
        stay = (docking.start, docking.end)
        return Availability(stretches(self.player, *stay), self.min_visit).catches(*stay)

    def could_keep(self, tuning: Tuning) -> bool:
        has_land = not self.lands or not self.lands.isdisjoint(tuning.pool)
        return has_land and min(self.sockets, default=0) < tuning.sockets


@dataclass(frozen=True, slots=True)
class Forecast(Answer):
    """What `tide.forecast` gives. Iterate over it, or over `dockings`: they are dealt lazily.

    They overlap the span from `start` up to `stop`, or with a `count` are the first to start.
    """

    question: Question
    schedule: Schedule = field(compare=False, repr=False)
    start: int
    stop: int
    filter: Filter
    count: int | None = None
    found: int = 0
    last: Docking | None = None

    @property
    def world(self) -> World:
        return self.question.world

    @property
    def dockings(self) -> Iterator[Docking]:
        return iter(self)

    @property
    def changes(self) -> list[tuple[Period, Period]]:
        """Each period that begins in the span, after the one before it."""
        periods = pairwise(self.world.periods)
        return [
            (before, after) for before, after in periods if self.start <= after.start < self.stop
        ]

    def json_keys(self) -> dict[str, object]:
        return self.question.json_keys() | {
            "from": self.start,
            "to": self.stop,
            "labels": self.world.labels,
            "changes": [
                {
                    "changes": p.changes,
                    "from": p.start,
                    "epoch": p.epoch,
                    "new_epoch": p.opens_epoch,
                }
                for _, p in self.changes
            ],
            "dockings": map(docking_keys, self),
        }

    def __iter__(self) -> Iterator[Docking]:
        if self.count is not None:
            return (
                docking for _, docking in zip(range(self.count), self._upcoming(), strict=False)
            )
        return filter(self.filter.keeps, self.schedule.dockings(self.start, self.stop))

    def between(self, start: int, stop: int) -> Iterator[Docking]:
        """Those of its dockings that overlap a part of its span."""
        stop = min(stop, LATEST_TIME + 1)
        dockings = filter(self.filter.keeps, self.schedule.dockings(start, stop))
        if self.count is None:
            return dockings
        return (d for d in dockings if d.start >= self.start and self.last and d <= self.last)

    def _upcoming(self) -> Iterator[Docking]:
        for period in self.world.periods:
            tuning, since = period.tuning, max(self.start, period.start)
            if since >= min(period.end, LATEST_TIME + 1) or not self.filter.could_keep(tuning):
                continue
            patience = _PATIENCE * len(tuning.pool) * tuning.sockets
            if self.filter.player:
                patience += _PATIENCE * _HOURS_IN_WEEK
            misses = 0
            for docking in self.schedule.dockings(since, min(period.end, LATEST_TIME + 1)):
                if docking.start >= since and self.filter.keeps(docking):
                    misses = 0
                    yield docking
                elif (misses := misses + 1) > patience:
                    break


def forecast(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    span: Duration | None = None,
    next: SupportsIndex | None = None,
    land: str | Iterable[str] | None = None,
    socket: int | str | Iterable[int | str] | None = None,
    player: str | Player | None = None,
    players: Players | None = None,
    min_visit: Duration = "30m",
    **when: Unpack[When],
) -> Forecast:
    """Which land docks where, and when.

    It lists the dockings that overlap `span` (14 days, or the rest of the contract), or the
    `next` to start, 1 or more. `land`, `socket` and `player` narrow the list. It needs a seed,
    and on a wall clock a time from the origin on; raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> found = tide.forecast(tide.preset("mvp"), seed=42, at="2027-01-01", span="10d")
    >>> [docking.land for docking in found]
    ['tin-highlands', 'kelp-forest', 'tin-highlands']
    """
    question = ask(world, seed, at, when)
    known = question.players(players)
    if player is not None:
        question.need_wall_clock("Players' hours")
    wanted = Filter(
        lands=frozenset(find_land(world, "land", name) for name in one_or_many(land)),
        sockets=frozenset(find_socket(world, "socket", name) for name in one_or_many(socket)),
        player=None if player is None else find_player(known, player),
        min_visit=0 if world.game else question.duration("min_visit", min_visit, least=0),
    )
    schedule, start = question.schedule(), question.now
    stop = _default_stop(question) if span is None else question.span_end(span)
    if next is None:
        _check_span(world, start, stop)
        return Forecast(question, schedule, start, stop, wanted)

    upcoming = Forecast(question, schedule, start, start, wanted, as_count("next", next, least=1))
    found, last, stop = 0, None, start
    for last in upcoming:
        found, stop = found + 1, max(stop, last.end)
    return replace(upcoming, stop=stop, found=found, last=last)


def _default_stop(question: Question) -> int:
    if isinstance(question.clock, TickClock):
        run = question.clock.run
        contract_ends = run.absolute(RunTick(run.contract_ticks))
        if question.now < contract_ends:
            return contract_ends
    return min(question.now + _DEFAULT_DAYS * question.world.units.day, LATEST_TIME + 1)


def _check_span(world: World, start: int, stop: int) -> None:
    """Refuses at once, rather than part of the way through, a span that is out of reach."""
    for period in world.periods:
        if period.start < stop and period.end > start:
            last = world.epochs[period.epoch].index_at(min(stop, period.end) - 1)
            check_reach(period, period.place_of(last)[0])
