"""The waits that one tuning really deals, over some rounds of some seeds."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

from tide.common.pool import in_order
from tide.config.world import World
from tide.planning.waits.counts import Example, WaitCounts, longest_of
from tide.planning.waits.dealing import (
    effort_in_batch,
    effort_one_by_one,
    lands_of,
    rounds_looked_back,
)
from tide.schedule.dealer import Dealer
from tide.schedule.epochs import NEVER, Epoch, Period
from tide.schedule.errors import LATEST_TIME

_CARDS_IN_A_BATCH = 1 << 24
_CARDS_IN_A_STEP = 1 << 17


@dataclass(frozen=True, slots=True)
class Observed:
    """Waits in `rounds` rounds of each of `seeds`, as if the period's tuning stayed in force.

    `lands` follows the pool's order. `longest` is chosen only among waits that really happen:
    those that end before the next change.
    """

    period: Period
    seeds: range
    rounds: int
    lands: tuple[tuple[str, WaitCounts], ...]
    longest: Example | None

    @property
    def overall(self) -> WaitCounts:
        return WaitCounts.pooled(counts for _, counts in self.lands)

    def joined(self, more: "Observed") -> "Observed":
        """With the next rounds of the same seeds, or the same rounds of the next seeds."""
        lands = tuple(
            (land, ours + theirs)
            for (land, ours), (_, theirs) in zip(self.lands, more.lands, strict=True)
        )
        both = replace(self, lands=lands, longest=longest_of([self.longest, more.longest]))
        if more.seeds == self.seeds:
            return replace(both, rounds=self.rounds + more.rounds - 1)
        return replace(both, seeds=range(self.seeds.start, more.seeds.stop))


class Sample(NamedTuple):
    """What to observe. In `epoch`, the period's tuning never ends."""

    period: Period
    epoch: Epoch
    seeds: range
    rounds: range
    last_real_index: int

    @classmethod
    def of(cls, world: World, period: Period, seeds: range, rounds: range) -> "Sample":
        epoch = world.epochs[period.epoch]
        so_far = (*epoch.periods[: epoch.periods.index(period)], replace(period, end=NEVER))
        last_real = epoch.index_at(min(period.end - 1, LATEST_TIME))
        return cls(period, replace(epoch, end=NEVER, periods=so_far), seeds, rounds, last_real)

    @property
    def effort(self) -> float:
        tuning, seeds = self.period.tuning, len(self.seeds)
        rounds = len(self.rounds) + rounds_looked_back(self.epoch, self.rounds.start)
        if seeds > 1 and not tuning.is_dense:
            return rounds * effort_in_batch(tuning, seeds)
        joining = seeds * len(tuning.pool) ** 2 / 3
        return rounds * effort_one_by_one(tuning, seeds) + joining

    def nothing_observed(self) -> Observed:
        size = len(self.period.tuning.pool)
        return self._replace(seeds=self.seeds[:0]).observed([[0] * 2 * size] * size, None)

    def observed(self, counts: Iterable[Sequence[int]], longest: Example | None) -> Observed:
        lands = tuple(
            (land, WaitCounts(self.epoch.slot, tuple(row)))
            for land, row in zip(self.period.tuning.pool, counts, strict=True)
        )
        return Observed(self.period, self.seeds, len(self.rounds), lands, longest)

    def in_steps(self, cards: int) -> Iterator["Sample"]:
        """Each step begins with the last round of the one before, so that no wait is lost."""
        step = max(cards // (len(self.seeds) * len(self.period.tuning.pool)), 1)
        for first in range(0, len(self.rounds) - 1, step):
            yield self._replace(rounds=self.rounds[first : first + step + 1])


def observe(sample: Sample, jobs: int | None) -> Generator[tuple[Observed, int], None, None]:
    """Step by step: all so far that has the same rounds for every seed, and the rounds added."""
    whole = begun = None
    with closing(_parts(sample, jobs)) as parts:
        for part in parts:
            begun = so_far = begun.joined(part) if begun else part
            if begun.rounds == len(sample.rounds):
                whole, begun = whole.joined(begun) if whole else begun, None
            yield whole or so_far, len(part.seeds) * (part.rounds - 1)


def _parts(sample: Sample, jobs: int | None) -> Generator[Observed, None, None]:
    """All the rounds of the first few seeds, then those of the next."""
    if len(sample.seeds) == 1:
        dealer = Dealer(sample.seeds[0])
        # Joining two parts costs about as much as dealing D² / 4 cards.
        size = len(sample.period.tuning.pool)
        steps = sample.in_steps(_CARDS_IN_A_STEP * (1 + size**2 // 200_000))
        yield from (_count_one_seed(step, dealer) for step in steps)
        return
    if sample.period.tuning.is_dense:
        each = (sample._replace(seeds=range(seed, seed + 1)) for seed in sample.seeds)
        yield from in_order(_count_one_seed, each, jobs)
        return

    from tide.planning.batch import chunk_size

    tuning = sample.period.tuning
    by_length = _CARDS_IN_A_BATCH // (len(sample.rounds) * len(tuning.pool))
    size = min(chunk_size([tuning]), max(by_length, 128))
    batches = (
        step
        for first in range(0, len(sample.seeds), size)
        for step in sample._replace(seeds=sample.seeds[first : first + size]).in_steps(
            _CARDS_IN_A_BATCH
        )
    )
    yield from in_order(_count_many_seeds, batches, jobs)


def _count_one_seed(sample: Sample, dealer: Dealer | None = None) -> Observed:
    """Without numpy, which a forecast's page must not load."""
    dealer = dealer or Dealer(sample.seeds[0])
    period, epoch, last_real = sample.period, sample.epoch, sample.last_real_index
    counts = {land: [0] * 2 * len(period.tuning.pool) for land in period.tuning.pool}
    latest: dict[str, int] = {}
    longest, most = None, 0
    for number in sample.rounds:
        for index, land in enumerate(dealer.deck(epoch, number), period.index_of(number)):
            if land in latest:
                slots = index - latest[land]
                counts[land][slots] += 1
                if slots > most and index <= last_real:
                    docks, most = epoch.due(latest[land]), slots
                    longest = Example(sample.seeds[0], land, docks, epoch.due(index))
            latest[land] = index
    return sample.observed(counts.values(), longest)


def _count_many_seeds(sample: Sample) -> Observed:
    import numpy as np

    from tide.planning.batch import BatchDealer, keep_freed_memory

    keep_freed_memory()
    period, epoch, seeds = sample.period, sample.epoch, sample.seeds
    pool, size = period.tuning.pool, len(period.tuning.pool)
    # The pool's lands take the first numbers, so that a land's number is a row below.
    numbered = list(dict.fromkeys([*pool, *lands_of(epoch)]))
    dealer = BatchDealer(np.arange(seeds.start, seeds.stop, dtype=np.uint64), epoch, numbered)
    counts = np.zeros(size * 2 * size, np.int64)
    rows, columns = np.arange(size)[:, None], np.arange(len(seeds))
    longest, most, before = None, 0, None
    for number, deck in zip(sample.rounds, dealer.decks(sample.rounds), strict=True):
        places = np.empty(deck.shape, np.int32)
        places[deck, columns] = rows
        if before is not None:
            slots = size + places - before
            np.add.at(counts, (rows * 2 * size + slots).ravel(), 1)
            if (last_real := sample.last_real_index - period.index_of(number)) < size - 1:
                slots[places > max(last_real, -1)] = 0
            if slots.max() > most:
                most = int(slots.max())
                _, column, land = min((before[r, c], c, r) for r, c in np.argwhere(slots == most))
                index = period.index_of(number - 1) + int(before[land, column])
                docks, returns = epoch.due(index), epoch.due(index + most)
                longest = Example(seeds[column], pool[land], docks, returns)
        before = places
    return sample.observed(counts.reshape(size, -1).tolist(), longest)
