"""Decks for a sample of seeds, and what dealing them would cost."""

from collections.abc import Iterator, Sequence

from tide.schedule import Tuning
from tide.schedule.dealer import DENSE_DOCKINGS_LIMIT, Dealer
from tide.schedule.epochs import NEVER, Epoch, Period, group_epochs, plan_periods

SAMPLE_SEEDS = range(1, 101)
MOST_SEEDS = 10**9

_FEW_SEEDS = 16


class SampleDealer:
    """A few seeds are dealt one by one, which spares loading numpy."""

    def __init__(self, seeds: Sequence[int]) -> None:
        self._seeds = seeds
        self._dealers: list[Dealer] = []

    def decks(self, epoch: Epoch, number: int) -> Sequence[Sequence[str]]:
        """One round, under each seed."""
        tuning = epoch.period_of_round(number).tuning
        if len(self._seeds) <= _FEW_SEEDS or tuning.is_dense:
            self._dealers = self._dealers or [Dealer(seed) for seed in self._seeds]
            return [dealer.deck(epoch, number) for dealer in self._dealers]

        import numpy as np

        from tide.planning.batch import BatchDealer

        lands = list(dict.fromkeys(lands_of(epoch)))
        dealer = BatchDealer(np.array(self._seeds, np.uint64), epoch, lands)
        (cards,) = dealer.decks(range(number, number + 1))
        decks: list[list[str]] = np.array(lands, object)[cards.T].tolist()
        return decks


def lands_of(epoch: Epoch) -> Iterator[str]:
    for pool in {id(period.tuning.pool): period.tuning.pool for period in epoch.periods}.values():
        yield from pool


def fresh_epoch(tuning: Tuning) -> Epoch:
    """A world that has only ever had this tuning, from t = 0."""
    return group_epochs(plan_periods(0, tuning, ()))[0]


def last_round_in_reach(period: Period) -> int:
    """The dealer refuses any later round of a dense deck."""
    if not period.tuning.is_dense:
        return NEVER
    return period.first_round + DENSE_DOCKINGS_LIMIT // len(period.tuning.pool)


def effort_one_by_one(tuning: Tuning, seeds: int) -> float:
    """Rough microseconds for one round. Efforts size samples, and never alter a deck."""
    return seeds * (20 + 0.7 * len(tuning.pool) + tuning.overlap**2 / 25)


def effort_in_batch(tuning: Tuning, seeds: int) -> float:
    size, overlap = len(tuning.pool), tuning.overlap
    return 150 + 50 * overlap + seeds * (0.06 * size + size**2 / 10_000 + overlap**2 / 500)


def effort_of_round(tuning: Tuning, seeds: int) -> float:
    return min(effort_one_by_one(tuning, seeds), effort_in_batch(tuning, seeds))


def rounds_looked_back(epoch: Epoch, number: int) -> int:
    """About how many rounds must be dealt to prove one."""
    tuning = epoch.period_of_round(number).tuning
    return min(_rounds_to_forget(tuning), number - epoch.rounds.start + 1)


def _rounds_to_forget(tuning: Tuning) -> int:
    """A proof ends at a shuffle whose head holds none of the cards that may be in the tail."""
    size, overlap = len(tuning.pool), tuning.overlap
    if overlap <= 4:
        return 32 if size < overlap**2 else 4
    clear = 1.0
    for place in range(overlap):
        clear *= max(size - 2 * overlap - place, 0) / (size - place)
    return int(4 / max(clear, 1e-12))
