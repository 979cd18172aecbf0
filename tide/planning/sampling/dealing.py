"""Decks for a sample of seeds, by whichever dealer is the quicker."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import TYPE_CHECKING

from tide.planning.sampling.costs import is_dealt_one_by_one, rounds_looked_back
from tide.schedule.dealer import Dealer
from tide.schedule.epochs import Epoch
from tide.schedule.stays import Stay

if TYPE_CHECKING:
    from tide.planning.sampling.dealt import Array, Dealt


class SampleDealer:
    """Deals the same rounds under each of some seeds. It loads numpy only when it must."""

    def __init__(self, seeds: Sequence[int]) -> None:
        self.seeds = seeds

    def decks(self, epoch: Epoch, number: int) -> Sequence[Sequence[str]]:
        """One round's lands, under each seed."""
        if is_dealt_one_by_one(epoch, number, len(self.seeds)):
            return [dealer.deck(epoch, number) for dealer in self._dealers]
        dealt = self.deal(epoch, range(number, number + 1))
        return [[dealt.tuning.pool[card] for card in deck] for deck in dealt.cards.T.tolist()]

    def deal(self, epoch: Epoch, rounds: range) -> "Dealt":
        """Some rounds that share a pool, as arrays."""
        import numpy as np

        from tide.planning.sampling.batch import BatchDealer, keep_freed_memory
        from tide.planning.sampling.dealt import Dealt

        keep_freed_memory()
        first, seeds = rounds.start, np.array(self.seeds, np.uint64)
        tuning = epoch.period_of_round(first).tuning
        if is_dealt_one_by_one(epoch, first, len(seeds)):
            places = {land: place for place, land in enumerate(tuning.pool)}
            columns = [
                np.array([places[land] for n in rounds for land in dealer.deck(epoch, n)], np.int16)
                for dealer in self._dealers
            ]
            return Dealt(tuning, seeds, np.stack(columns, axis=1))
        if rounds_looked_back(epoch, first) > first - epoch.rounds.start:
            first = epoch.rounds.start
        # The pool's lands take the first numbers, so that a land's number is its place.
        pools = (tuning.pool, *(period.tuning.pool for period in epoch.periods))
        lands = dict.fromkeys(chain.from_iterable({id(pool): pool for pool in pools}.values()))
        decks = BatchDealer(seeds, epoch, list(lands)).decks(range(first, rounds.stop))
        return Dealt(tuning, seeds, np.concatenate(list(islice(decks, rounds.start - first, None))))

    def lands_of(self, stays: Sequence[Stay], lands: Sequence[str]) -> "Array":
        """For each of some stays in order, its land under each seed, as a place in `lands`."""
        import numpy as np

        number = {land: place for place, land in enumerate(lands)}
        parts = [np.empty((0, len(self.seeds)), np.intp)]
        for period, own in groupby(stays, key=attrgetter("period")):
            dealt = list(own)
            rounds = range(dealt[0].place[0], dealt[-1].place[0] + 1)
            rows = [stay.index - period.index_of(rounds.start) for stay in dealt]
            cards = self.deal(dealt[0].grid, rounds).cards[rows]
            parts.append(np.array([number[land] for land in period.tuning.pool])[cards])
        return np.concatenate(parts)

    @cached_property
    def _dealers(self) -> list[Dealer]:
        return [Dealer(seed) for seed in self.seeds]
