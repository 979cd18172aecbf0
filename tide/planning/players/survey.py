"""The figures of `tide.coverage`: what each player catches, and the waits that they live through.

The records' fields are named as in the JSON.
"""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from functools import cached_property, partial
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np

from tide.config.world import World
from tide.planning.dockings.hours import Stretch, together
from tide.planning.players.audience import Audience, Catches, Shares, percentiles
from tide.planning.players.play import Integers, Play, Stays, seconds_until
from tide.planning.players.week import Week, by_hour
from tide.schedule import Docking
from tide.schedule.stays import starts_and_ends, stay_of


class LivedWait(NamedTuple):
    """One player's waits for one land: dock to dock, between the dockings that they catch.

    `unfinished` is the longest time with no catch that runs into an end of the span.
    """

    land: str
    caught: int
    typical: int | None
    longest: int | None
    unfinished: int


class PlayerCoverage(NamedTuple):
    """One player's figures. An evening is any one stretch of play. `longest_wait` needs a seed."""

    name: str
    total: int
    caught: int
    evenings: int
    empty_evenings: int
    violets_seen: int
    longest_wait: int | None
    regular: bool
    cohort: str | None


class Group(NamedTuple):
    """How many of `total` dockings one catches, how many all do, and how many all do at once."""

    total: int
    anyone: int
    everyone: int
    together: int


class Visits(NamedTuple):
    """Everyone's stretches of play, and the shares with no land in, and under the minimum visit."""

    visits: int
    empty_share: float | None
    short_share: float | None


class CrowdWaits(NamedTuple):
    """The regulars' waits from a catch to their next of the same land, dock to dock.

    `never_twice` counts the regulars who have no such wait, for want of a second catch.
    """

    seed: str
    waits: int
    median: int | None
    p90: int | None
    longest: int | None
    past_promise_share: float | None
    never_twice: int


class Cohort(NamedTuple):
    name: str
    players: int
    regulars: int
    share: Shares | None
    empty_share: float | None
    past_promise_share: float | None


# Few enough for the arrays to stay in the processor's cache.
_CATCHES_AT_ONCE = 100_000


class LivedWaits:
    """The waits that players live through: each one's `longest`, and those `past_promise`."""

    def __init__(
        self,
        world: World,
        dockings: Sequence[Docking],
        stays: Stays,
        play: Play,
        caught: Catches,
    ) -> None:
        self._caught = caught
        self.longest, self.counts, self.past_promise = np.zeros((3, play.players), np.int64)
        numbers = {land: number for number, land in enumerate(world.lands)}
        land = np.array([numbers[docking.land] for docking in dockings], np.int64)
        # A wait is held to the promise of the tuning that dealt the earlier docking.
        promise = np.array([stay_of(world.epochs, d).tuning.longest_wait for d in dockings], float)
        by_land = np.argsort(land, kind="stable")
        place, bits = np.argsort(by_land), len(dockings).bit_length()
        land, start, promise = land[by_land], stays.starts[by_land], promise[by_land]
        lengths, weights = [np.zeros(0, np.int64)], [np.zeros(0)]
        for some in _in_batches(play, caught.caught):
            player, stay = stays.pairs(some)
            catches = np.sort((player << bits) + place[stay])
            player, stay = catches >> bits, catches & ((1 << bits) - 1)
            again = np.flatnonzero((np.diff(player) == 0) & (np.diff(land[stay]) == 0))
            player, earlier = player[again], stay[again]
            waits = start[stay[again + 1]] - start[earlier]
            np.maximum.at(self.longest, player, waits)
            np.add.at(self.counts, player, 1)
            np.add.at(self.past_promise, player[waits > promise[earlier]], 1)
            if caught.weights is None:
                waits, times = np.unique(waits[caught.is_regular[player]], return_counts=True)
                weights.append(times.astype(float))
            else:
                weights.append(caught.weights[player])
            lengths.append(waits)
        self._lengths, self._weights = np.concatenate(lengths), np.concatenate(weights)

    def of_regulars(self, seed: int) -> CrowdWaits:
        regular = self._caught.is_regular
        median = p90 = longest = None
        if len(self._lengths):
            median, p90 = map(int, percentiles(self._lengths, self._weights, (50, 90)))
            longest = int(self._lengths.max())
        return CrowdWaits(
            seed=str(seed),
            waits=int(self.counts[regular].sum()),
            median=median,
            p90=p90,
            longest=longest,
            past_promise_share=self.past_promise_share(np.arange(len(regular))),
            never_twice=int((self.counts[regular] == 0).sum()),
        )

    def past_promise_share(self, members: Integers) -> float | None:
        regulars = members[self._caught.is_regular[members]]
        return self._caught.ratio(self.past_promise, self.counts, regulars)


def waits_by_land(
    lands: Sequence[str], caught: Sequence[Docking], span: Stretch
) -> Iterator[LivedWait]:
    starts: dict[str, list[int]] = {land: [] for land in lands}
    for docking in caught:
        starts[docking.land].append(docking.start)
    for land, times in starts.items():
        waits = [later - earlier for earlier, later in pairwise(times)]
        edges = [span.start, *times, span.end]
        unfinished = max(edges[1] - edges[0], edges[-1] - edges[-2], 0)
        typical = median_low(waits) if waits else None
        yield LivedWait(land, len(times), typical, max(waits, default=None), unfinished)


def _in_batches(play: Play, caught: Integers) -> Iterator[Play]:
    """The play of whole players, a batch at a time."""
    batch = np.cumsum(caught) // _CATCHES_AT_ONCE
    firsts = [0, *(np.flatnonzero(np.diff(batch)) + 1), play.players]
    for first, stop in pairwise(firsts):
        yield play.where(slice(play.edges[first], play.edges[stop]))


class Survey:
    """An audience's play against one seed's dockings. Each figure is worked out when asked for."""

    def __init__(self, world: World, seed: int, audience: Audience) -> None:
        self.world, self.seed, self.audience, self.span = world, seed, audience, audience.span
        self._stays = Stays(*audience.times(world.epochs), audience.min_visit)
        self.catches = audience.caught_of(self._stays)
        self._present = tuple(world.schedule(seed).dockings(*self.span))
        self.dockings = self._present[len(self._present) - len(self._stays.starts) :]

    def players(self, with_waits: bool) -> Iterator[tuple[Any, ...]]:
        """The fields of each one's `PlayerCoverage`."""
        catches, nothing = self.catches, [None] * len(self.audience.names)
        counts = (catches.total, catches.caught, self._evenings, self._empty, self._violets())
        longest = [wait or None for wait in self.waits.longest.tolist()] if with_waits else nothing
        columns = [self.audience.names, *(each.tolist() for each in counts), longest]
        columns += [catches.is_regular.tolist(), self.audience.cohorts or nothing]
        return zip(*columns, strict=True)

    def cohorts(self) -> Iterator[Cohort]:
        """Each cohort, the largest first."""
        members: dict[str, list[int]] = {}
        for player, name in enumerate(self.audience.cohorts):
            members.setdefault(name, []).append(player)
        for name in sorted(members, key=lambda name: (-len(members[name]), name)):
            some = np.array(members[name])
            catches = self.catches.among(some)
            yield Cohort(
                name,
                players=catches.players,
                regulars=catches.regulars,
                share=catches.share,
                empty_share=self.catches.ratio(self._empty, self._evenings, some),
                past_promise_share=self.waits.past_promise_share(some),
            )

    def visits(self) -> Visits:
        visits, everyone = self.audience.evenings, np.arange(self.audience.play.players)
        short = visits.sum_by_player(visits.end - visits.start < self._stays.least)
        return Visits(
            len(visits.start),
            empty_share=self.catches.ratio(self._empty, self._evenings, everyone),
            short_share=self.catches.ratio(short, self._evenings, everyone),
        )

    def group(self) -> Group:
        catchers, players = self._stays.catchers(self.audience.visits), self.audience.play.players
        shared = Play.of([together(map(self.audience.play.stretches_of, range(players)))])
        return Group(
            total=len(self.dockings),
            anyone=int((catchers > 0).sum()),
            everyone=int((catchers == max(players, 1)).sum()),
            together=int(self._stays.count(shared.lasting(self._stays.least))[0]),
        )

    @cached_property
    def waits(self) -> LivedWaits:
        return LivedWaits(
            self.world, self.dockings, self._stays, self.audience.visits, self.catches
        )

    def waits_by_land(self, player: int, span: Stretch) -> tuple[LivedWait, ...]:
        stays, edges = self._catches
        caught = [self.dockings[n] for n in stays[edges[player] : edges[player + 1]].tolist()]
        return tuple(waits_by_land(self._lands, caught, span))

    def lands_by_hour(self, zone: tzinfo) -> Week:
        stays = Stays([d.start for d in self._present], [d.end for d in self._present], 0)
        return by_hour(partial(seconds_until, stays.starts, stays.ends, None), self.span, zone)

    def players_by_hour(self, zone: tzinfo) -> Week:
        play, weights = self.audience.play, self.catches.weights
        weights = None if weights is None else weights[play.player]
        return by_hour(partial(seconds_until, play.start, play.end, weights), self.span, zone)

    @cached_property
    def _catches(self) -> tuple[Integers, Integers]:
        return self._stays.pairs(self.audience.visits)[1], np.append(
            0, self.catches.caught.cumsum()
        )

    @cached_property
    def _lands(self) -> list[str]:
        dealt = {docking.land for docking in self.dockings}
        return [land for land in self.world.lands if land in dealt]

    @cached_property
    def _evenings(self) -> Integers:
        return np.diff(self.audience.evenings.edges)

    @cached_property
    def _empty(self) -> Integers:
        visits = self.audience.evenings
        first = max(int(visits.start.min(initial=self.span.start)), self.world.origin)
        reach = Stretch(first, int(visits.end.max(initial=first)) + 1)
        shore = Stays(*starts_and_ends(self.world.epochs, *reach, under_way=True), 0)
        return visits.sum_by_player(shore.are_all_away(visits))

    def _violets(self) -> Integers:
        violets = [(stay_of(self.world.epochs, d).violet_from, d.end) for d in self.dockings]
        starts = [start for start, _ in violets if start is not None]
        ends = [end for start, end in violets if start is not None]
        return Stays(starts, ends, 0).count(self.audience.play.lasting(0))
