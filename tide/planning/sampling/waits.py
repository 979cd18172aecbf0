"""The waits that one tuning really deals, dock to dock, over some rounds of some seeds."""

from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import add
from typing import NamedTuple

from tide.common.pool import in_order
from tide.common.statistics import nearest_rank, wilson
from tide.config.world import World
from tide.planning.sampling.costs import (
    SAMPLE_ROUNDS,
    last_round_in_reach,
    seeds_and_rounds_for_waits,
)
from tide.planning.sampling.dealing import SampleDealer
from tide.schedule.epochs import NEVER, Epoch, Period
from tide.schedule.errors import LATEST_TIME
from tide.schedule.harm import WaitSeen, longest_of


class Percentiles(NamedTuple):
    shortest: int
    median: int
    p95: int
    longest: int


@dataclass(frozen=True, slots=True)
class WaitCounts:
    """How often each wait came up: `by_slots[n]` counts those of n slots."""

    slot: int
    by_slots: tuple[int, ...]

    @staticmethod
    def pooled(parts: "Iterable[WaitCounts]") -> "WaitCounts":
        first, *others = parts
        columns = zip(first.by_slots, *(other.by_slots for other in others), strict=True)
        return WaitCounts(first.slot, tuple(map(sum, columns)))

    def __add__(self, other: "WaitCounts") -> "WaitCounts":
        return WaitCounts(self.slot, tuple(map(add, self.by_slots, other.by_slots)))

    @property
    def total(self) -> int:
        return sum(self.by_slots)

    def items(self) -> Iterator[tuple[int, int]]:
        """Each wait that came up, shortest first, with its count."""
        return ((slots * self.slot, count) for slots, count in enumerate(self.by_slots) if count)

    def share_up_to(self, wait: int) -> float:
        return sum(self.by_slots[: max(wait // self.slot + 1, 0)]) / self.total

    def percentiles(self) -> Percentiles | None:
        """The shortest, the longest and two between, each of them a wait that happened."""
        running = list(accumulate(self.by_slots))
        if not (total := running[-1]):
            return None
        ranks = (nearest_rank(percent, total) for percent in (0, 50, 95, 100))
        return Percentiles(*(bisect_left(running, rank) * self.slot for rank in ranks))

    def json_keys(self) -> dict[str, object]:
        figures = self.percentiles() or (None,) * 4
        named = dict(zip(("min", "median", "p95", "max"), figures, strict=True))
        return {**named, "waits": dict(self.items())}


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
    longest: WaitSeen | None

    @property
    def overall(self) -> WaitCounts:
        return WaitCounts.pooled(counts for _, counts in self.lands)

    def interval(self, share: float) -> tuple[float, float]:
        """A 95% interval for a share of its waits.

        A round's waits hang together, so each round is one trial. That errs on the wide side.
        """
        trials = max(self.rounds - 1, 1) * len(self.seeds)
        return wilson(min(max(share, 0), 1), 1 / trials)[1:]

    def joined(self, more: "Observed") -> "Observed":
        """These waits with those of the next rounds of the same seeds, or of the next seeds."""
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

    def reduced(self, among: int) -> "Sample":
        """The largest part that is quick to deal as one `among` several, or its first seed."""
        reach = last_round_in_reach(self.epoch.periods[-1]) - self.rounds.start + 1
        in_reach = self.rounds[: max(reach, 2)]
        least = self.seeds[:1], in_reach[: max(SAMPLE_ROUNDS // among, 2)]
        seeds, rounds = seeds_and_rounds_for_waits(self.epoch, self.seeds, in_reach, among) or least
        return self._replace(seeds=seeds, rounds=rounds)

    def nothing_observed(self) -> Observed:
        size = len(self.period.tuning.pool)
        return self._replace(seeds=self.seeds[:0]).observed([[0] * 2 * size] * size, None)

    def observed(self, counts: Iterable[Sequence[int]], longest: WaitSeen | None) -> Observed:
        lands = tuple(
            (land, WaitCounts(self.epoch.slot, tuple(row)))
            for land, row in zip(self.period.tuning.pool, counts, strict=True)
        )
        return Observed(self.period, self.seeds, len(self.rounds), lands, longest)

    def in_steps(self, cards: int) -> Iterator["Sample"]:
        """Parts of it, each of which begins with the last round of the one before, so no wait is
        lost.
        """
        step = max(cards // (len(self.seeds) * len(self.period.tuning.pool)), 1)
        for first in range(0, len(self.rounds) - 1, step):
            yield self._replace(rounds=self.rounds[first : first + step + 1])


def observe(sample: Sample, jobs: int | None) -> Generator[tuple[Observed, int], None, None]:
    """After each step, the waits so far, in as many rounds for each seed, and the rounds added."""
    whole = begun = None
    with closing(_parts(sample, jobs)) as parts:
        for part in parts:
            begun = so_far = begun.joined(part) if begun else part
            if begun.rounds == len(sample.rounds):
                whole, begun = whole.joined(begun) if whole else begun, None
            yield whole or so_far, len(part.seeds) * (part.rounds - 1)


def _parts(sample: Sample, jobs: int | None) -> Generator[Observed, None, None]:
    """The waits of all the rounds of the first few seeds, then those of the next."""
    if len(sample.seeds) == 1:
        dealer = SampleDealer(sample.seeds)
        # Joining two parts costs about as much as dealing D² / 4 cards.
        size = len(sample.period.tuning.pool)
        steps = sample.in_steps(_CARDS_IN_A_STEP * (1 + size**2 // 200_000))
        yield from (_count_one_seed(step, dealer) for step in steps)
        return
    if sample.period.tuning.is_dense:
        each = (sample._replace(seeds=range(seed, seed + 1)) for seed in sample.seeds)
        yield from in_order(_count_one_seed, each, jobs)
        return

    from tide.planning.sampling.batch import chunk_size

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


def _count_one_seed(sample: Sample, dealer: SampleDealer | None = None) -> Observed:
    """One seed's waits, without numpy, which a forecast's page must not load."""
    dealer = dealer or SampleDealer(sample.seeds)
    period, epoch, last_real = sample.period, sample.epoch, sample.last_real_index
    counts = {land: [0] * 2 * len(period.tuning.pool) for land in period.tuning.pool}
    latest: dict[str, int] = {}
    longest, most = None, 0
    for number in sample.rounds:
        for index, land in enumerate(dealer.decks(epoch, number)[0], period.index_of(number)):
            if land in latest:
                slots = index - latest[land]
                counts[land][slots] += 1
                if slots > most and index <= last_real:
                    docks, most = epoch.due(latest[land]), slots
                    longest = WaitSeen(sample.seeds[0], land, docks, epoch.due(index))
            latest[land] = index
    return sample.observed(counts.values(), longest)


def _count_many_seeds(sample: Sample) -> Observed:
    import numpy as np

    dealt = SampleDealer(sample.seeds).deal(sample.epoch, sample.rounds)
    waits, size, period = dealt.waits, dealt.size, sample.period
    counts = [np.bincount(waits[:, land].ravel(), minlength=2 * size) for land in range(size)]

    # Only a wait that ends before the next change really happens.
    first = period.index_of(sample.rounds.start)
    last_real = min(max(sample.last_real_index - first, -1), len(dealt.cards))
    real = waits * (dealt.places[1:] <= last_real - dealt.rows[size::size, :, None])
    longest = None
    if most := int(real.max()):
        number = int(real.max(axis=(1, 2)).argmax())
        found = np.argwhere(real[number] == most).tolist()
        place, column, land = min((int(dealt.places[number, r, c]), c, r) for r, c in found)
        docks = sample.epoch.due(first + number * size + place)
        returns = docks + most * sample.epoch.slot
        longest = WaitSeen(sample.seeds[column], period.tuning.pool[land], docks, returns)
    return sample.observed([row.tolist() for row in counts], longest)
