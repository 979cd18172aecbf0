"""Measured waits, dock to dock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from tide.schedule.dealer import Dealer, check_reach
from tide.schedule.epochs import Epoch


class Example(NamedTuple):
    """A wait that can be looked up: the land docks at one time and is back at another."""

    seed: int
    land: str
    docks: int
    returns: int

    @property
    def wait(self) -> int:
        return self.returns - self.docks

    def rank(self) -> tuple[int, int, int]:
        """Longest first; among equals the soonest, and then the lowest seed."""
        return -self.wait, self.docks, self.seed

    def json_keys(self) -> dict[str, object]:
        return self._asdict() | {"seed": str(self.seed), "wait": self.wait}


@dataclass(slots=True)
class WaitCounts:
    """For each land, how often each wait came up."""

    by_land: dict[str, Counter[int]] = field(default_factory=dict)
    longest: Example | None = None
    seeds: int = 0

    def add(self, other: "WaitCounts") -> None:
        for land, waits in other.by_land.items():
            self.by_land.setdefault(land, Counter()).update(waits)
        examples = [example for example in (self.longest, other.longest) if example]
        self.longest = min(examples, key=Example.rank, default=None)
        self.seeds += other.seeds

    def overall(self) -> Counter[int]:
        waits: Counter[int] = Counter()
        for of_land in self.by_land.values():
            waits.update(of_land)
        return waits


class WaitSummary(NamedTuple):
    shortest: int
    median: int
    p95: int
    longest: int


def spread(waits: Counter[int]) -> WaitSummary:
    """By nearest rank, so that each figure is a wait that happened."""
    values = sorted(waits)
    running = list(accumulate(waits[value] for value in values))

    def percentile(share: int) -> int:
        return next(
            v for v, n in zip(values, running, strict=True) if 100 * n >= share * running[-1]
        )

    return WaitSummary(values[0], percentile(50), percentile(95), values[-1])


def tally_seed(epoch: Epoch, rounds: range, seed: int) -> WaitCounts:
    """`rounds` must lie in the epoch's last period."""
    period = epoch.periods[-1]
    check_reach(period, rounds[-1])
    dealer = Dealer(seed)
    tally = WaitCounts({land: Counter() for land in period.tuning.pool}, seeds=1)
    last_docked: dict[str, int] = {}
    for number in rounds:
        for index, land in enumerate(dealer.deck(epoch, number), period.index_of(number)):
            t = epoch.due(index)
            if land in last_docked:
                wait = t - last_docked[land]
                tally.by_land[land][wait] += 1
                if tally.longest is None or wait > tally.longest.wait:
                    tally.longest = Example(seed, land, last_docked[land], t)
            last_docked[land] = t
    return tally


def tally_seeds(epoch: Epoch, rounds: range, lands: Sequence[str], seeds: range) -> WaitCounts:
    """The same as adding up `tally_seed`, on numpy."""
    import numpy as np

    from tide.planning.batch import BatchDealer, keep_freed_memory

    keep_freed_memory()
    period = epoch.periods[-1]
    pool, size = period.tuning.pool, len(period.tuning.pool)
    # The pool's lands take the first numbers, so that a land's number is a row below.
    numbered = list(dict.fromkeys([*pool, *lands]))
    dealer = BatchDealer(np.arange(seeds.start, seeds.stop, dtype=np.uint64), epoch, numbered)
    counts = np.zeros(size * 2 * size, np.int64)
    rows, columns = np.arange(size)[:, None], np.arange(len(seeds))
    longest, before = None, None
    for number, deck in zip(rounds, dealer.decks(rounds), strict=True):
        positions = np.empty(deck.shape, np.int32)
        positions[deck, columns] = rows
        if before is not None:
            slots = size + positions - before
            np.add.at(counts, (rows * 2 * size + slots).ravel(), 1)
            most = int(slots.max())
            if longest is None or most * epoch.slot > longest.wait:
                _, column, land = min((before[r, c], c, r) for r, c in np.argwhere(slots == most))
                index = period.index_of(number - 1) + int(before[land, column])
                longest = Example(
                    seeds[column], pool[land], epoch.due(index), epoch.due(index + most)
                )
        before = positions

    by_land = {
        land: Counter({slots * epoch.slot: count for slots, count in enumerate(row) if count})
        for land, row in zip(pool, counts.reshape(size, -1).tolist(), strict=True)
    }
    return WaitCounts(by_land, longest, len(seeds))
