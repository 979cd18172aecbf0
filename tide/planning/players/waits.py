"""The waits that players live through, from one catch of a land to their next."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low

import numpy as np

from tide.config.world import World
from tide.planning.players.arrays import Integers
from tide.planning.players.hours import Stretch
from tide.planning.players.play import Play, Stays
from tide.planning.players.records import CrowdWaits, LivedWait
from tide.planning.players.shares import Audience, percentiles
from tide.schedule import Docking

# Few enough for the arrays to stay in the processor's cache.
_CATCHES_AT_ONCE = 100_000


class LivedWaits:
    """For each player: the `longest` wait, how many waits, and how many went `past_promise`."""

    def __init__(
        self,
        world: World,
        dockings: Sequence[Docking],
        stays: Stays,
        play: Play,
        audience: Audience,
    ) -> None:
        self._audience = audience
        self.longest, self.counts, self.past_promise = np.zeros((3, play.players), np.int64)
        numbers = {land: number for number, land in enumerate(world.lands)}
        land = np.array([numbers[docking.land] for docking in dockings], np.int64)
        # A wait is held to the promise of the tuning that dealt the earlier docking.
        promise = np.array(
            [world.epochs[d.epoch].period_of(d.index).tuning.worst_case for d in dockings], float
        )
        by_land = np.argsort(land, kind="stable")
        place, bits = np.argsort(by_land), len(dockings).bit_length()
        land, start, promise = land[by_land], stays.starts[by_land], promise[by_land]
        lengths, weights = [np.zeros(0, np.int64)], [np.zeros(0)]
        for some in _in_batches(play, audience.caught):
            player, stay = stays.pairs(some)
            catches = np.sort((player << bits) + place[stay])
            player, stay = catches >> bits, catches & ((1 << bits) - 1)
            again = np.flatnonzero((np.diff(player) == 0) & (np.diff(land[stay]) == 0))
            player, earlier = player[again], stay[again]
            waits = start[stay[again + 1]] - start[earlier]
            np.maximum.at(self.longest, player, waits)
            np.add.at(self.counts, player, 1)
            np.add.at(self.past_promise, player[waits > promise[earlier]], 1)
            if audience.weights is None:
                waits, times = np.unique(waits[audience.is_regular[player]], return_counts=True)
                weights.append(times.astype(float))
            else:
                weights.append(audience.weights[player])
            lengths.append(waits)
        self._lengths, self._weights = np.concatenate(lengths), np.concatenate(weights)

    def of_regulars(self, seed: int) -> CrowdWaits:
        regular = self._audience.is_regular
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
        regulars = members[self._audience.is_regular[members]]
        return self._audience.ratio(self.past_promise, self.counts, regulars)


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
    """Whole players, a batch at a time."""
    batch = np.cumsum(caught) // _CATCHES_AT_ONCE
    firsts = [0, *(np.flatnonzero(np.diff(batch)) + 1), play.players]
    for first, stop in pairwise(firsts):
        yield play.where(slice(play.edges[first], play.edges[stop]))
