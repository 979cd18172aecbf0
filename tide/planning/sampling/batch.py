"""Any round's decks for an array of seeds, each proved by a look-back as the scalar dealer's are.

A *suspect* is a card that might be in a round's tail. Once a shuffle's head holds no suspect, that
round is the same whatever came before. In a *tight* deck, with fewer than M² lands, that is rare,
so every possible tail is dealt forward until they agree. Such a deck has at most 15 lands, and a
set of them fits in the bits of a small integer.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from tide.planning.sampling import sieve
from tide.planning.sampling.costs import LONGEST_BATCH_LOOK_BACK
from tide.planning.sampling.draws import (
    Cards,
    Flags,
    Hashes,
    Prefix,
    among,
    deal,
    pick,
    repeat_positions,
    shuffle,
    stable_hashes,
)
from tide.schedule import Tuning
from tide.schedule.dealer import Dealer, check_reach
from tide.schedule.epochs import Epoch
from tide.schedule.hashing import SALT_DECK

_FIRST_LOOK_BACK = 4
# A tight deck follows suspects for this many rounds, and then every tail for this many.
_LONGEST_TIGHT_LOOK_BACK = 16
_TAILS_LOOK_BACK = 64
# Below this many seeds, numpy's cost for each call outweighs its speed for each seed.
_FEW_SEEDS = 8
_CARDS_AT_ONCE = 1 << 18
_CARDS_IN_CHUNK = 1 << 21


def chunk_size(tunings: Sequence[Tuning]) -> int:
    """How many seeds to take at once: fewer where the look-back is long, or goes seed by seed."""
    if any(tuning.is_dense for tuning in tunings):
        return 16
    roomy = _CARDS_IN_CHUNK // max(8, *(len(tuning.pool) for tuning in tunings))
    return min(roomy, 4096) if any(map(_is_tight, tunings)) else roomy


def keep_freed_memory() -> None:
    """Make glibc keep big arrays' pages, which it does once it has seen a bigger one freed.

    Taking those pages again for every step would cost a third of a search's time.
    """
    np.empty(30 << 20, np.uint8)


class BatchDealer:
    def __init__(self, seeds: Hashes, epoch: Epoch, lands: Sequence[str]) -> None:
        self._seeds = seeds
        self._epoch = epoch
        self._lands = lands
        self._numbers = {land: number for number, land in enumerate(lands)}
        self._type = np.min_scalar_type(-len(lands) - 1)

    def decks(self, rounds: range) -> Iterator[Cards]:
        """Consecutive rounds: the first by a proved look-back, and the rest dealt from it."""
        check_reach(self._epoch.period_of_round(rounds[-1]), rounds[-1])
        deck = self._look_back(rounds.start, _FIRST_LOOK_BACK)
        yield deck
        for number, shuffled in zip(rounds[1:], self._shuffles(rounds[1:]), strict=True):
            deck = self._deal(number, shuffled, deck)
            yield deck

    def might_deal(self, number: int, wanted: Sequence[tuple[int, int]]) -> Flags:
        """Which seeds might deal each (position, land), as far as this round and the one before
        show.
        """
        possible = self._sieve(number, wanted, suspects=None)
        left = BatchDealer(self._seeds[possible], self._epoch, self._lands)
        (before,) = left._shuffles(range(number - 1, number))
        possible[possible] = left._sieve(number, wanted, left._suspects(number - 1, before))
        return possible

    def _sieve(
        self, number: int, wanted: Sequence[tuple[int, int]], suspects: Cards | None
    ) -> Flags:
        (shuffled,) = self._shuffles(range(number, number + 1))
        overlap = self._overlap(number - 1)
        return sieve.might_deal(
            self._seeds, number, shuffled, overlap=overlap, wanted=wanted, suspects=suspects
        )

    def _look_back(self, number: int, depth: int) -> Cards:
        """A round's decks, proved over `depth` rounds, or from further back where that fails."""
        period = self._epoch.period_of_round(number)
        if len(period.tuning.pool) <= 2:
            number = period.first_round
        if len(self._seeds) <= _FEW_SEEDS or depth > LONGEST_BATCH_LOOK_BACK:
            return self._one_by_one(number)

        anchor = self._epoch.rounds.start
        find_unproved, first = self._unproved, max(number - depth + 1, anchor)
        deeper_by = depth // 2
        if _is_tight(period.tuning) and depth > _LONGEST_TIGHT_LOOK_BACK:
            first = max(number - _TAILS_LOOK_BACK, period.first_round)
            find_unproved, deeper_by = self._unproved_by_tails, 0
        rounds = range(first, number + 1)
        shuffles = list(self._shuffles(rounds))
        # For a proved seed, any start leads to the right deck, and so the bare shuffle will do.
        deck = shuffles[0].copy()
        if rounds.start != anchor and len(unproved := find_unproved(rounds, shuffles)):
            deeper = BatchDealer(self._seeds[unproved], self._epoch, self._lands)
            before = deeper._look_back(rounds.start - 1, depth + deeper_by)
            deck[:, unproved] = deeper._deal(rounds.start, deck.take(unproved, axis=1), before)
        for later, shuffled in zip(rounds[1:], shuffles[1:], strict=True):
            deck = self._deal(later, shuffled, deck)
        return deck

    def _unproved(self, rounds: range, shuffles: Sequence[Cards]) -> Cards:
        """The columns in which every shuffle but the first opens with a suspect."""
        unproved = np.ones(len(self._seeds), np.bool_)
        suspects = self._movable(rounds[0], shuffles[0])
        for number, (before, shuffled) in zip(rounds[1:], pairwise(shuffles), strict=True):
            movable = self._movable(number, shuffled)
            suspected = among(movable, suspects) | among(movable, self._tail(number - 1, before))
            suspected[-1] &= suspected[0]
            unproved &= suspected.any(axis=0)
            suspects = (movable + 1) * suspected - 1  # -1 is no land
        return np.flatnonzero(unproved)

    def _unproved_by_tails(self, rounds: range, shuffles: Sequence[Cards]) -> Cards:
        """The columns whose last deck depends on the first one's tail. `rounds` share a tuning."""
        tuning = self._epoch.period_of_round(rounds[0]).tuning
        places = np.zeros(len(self._lands), np.int8)
        places[self._numbered(tuning.pool)] = range(len(tuning.pool))
        suspects = places.take(self._suspects(rounds[0], shuffles[0]))
        between = zip(rounds[1:-1], map(places.take, shuffles[1:-1]), strict=True)
        return _undecided(self._seeds, suspects, between, len(tuning.pool), tuning.overlap)

    def _one_by_one(self, number: int) -> Cards:
        size = len(self._epoch.period_of_round(number).tuning.pool)
        decks = np.empty((size, len(self._seeds)), self._type)
        for column, seed in enumerate(self._seeds.tolist()):
            decks[:, column] = self._numbered(Dealer(seed).deck(self._epoch, number))
        return decks

    def _shuffles(self, rounds: range) -> Iterator[Cards]:
        """Each round's bare shuffles. With few seeds, rounds go side by side to keep the arrays
        long.
        """
        number = rounds.start
        while number < rounds.stop:
            period = self._epoch.period_of_round(number)
            last, _ = period.place_of(self._epoch.index_at(period.end - 1))
            pool = self._numbered(period.tuning.pool)
            at_once = max(1, _CARDS_AT_ONCE // (len(pool) * max(len(self._seeds), 1)))
            block = range(number, min(rounds.stop, last + 1, number + at_once))
            prefixes = np.concatenate([self._deck_salt.mix(each) for each in block])
            yield from np.split(shuffle(pool, prefixes), len(block), axis=1)
            number = block.stop

    @cached_property
    def _deck_salt(self) -> Prefix:
        return Prefix.of(stable_hashes(self._seeds, SALT_DECK))

    def _deal(self, number: int, shuffled: Cards, previous: Cards) -> Cards:
        return deal(self._seeds, number, shuffled, previous, self._overlap(number - 1))

    def _movable(self, number: int, shuffled: Cards) -> Cards:
        """The head, and in the last row the card that rule (a) would bring into it."""
        head = shuffled[: max(self._overlap(number - 1), 1)]
        if len(shuffled) == 1:
            return np.vstack([head, head])
        positions = repeat_positions(self._seeds, number, len(shuffled))
        return np.vstack([head, pick(shuffled, positions)])

    def _suspects(self, number: int, shuffled: Cards) -> Cards:
        """Every card that could end in a round's tail."""
        return np.vstack([self._movable(number, shuffled), self._tail(number, shuffled)])

    def _tail(self, number: int, deck: Cards) -> Cards:
        return deck[-max(self._overlap(number), 1) :]

    def _overlap(self, number: int) -> int:
        return self._epoch.period_of_round(number).tuning.overlap

    def _numbered(self, lands: Sequence[str]) -> Cards:
        return np.array([self._numbers[land] for land in lands], self._type)


def _is_tight(tuning: Tuning) -> bool:
    return len(tuning.pool) < tuning.overlap**2 and not tuning.is_dense


class _Tails(NamedTuple):
    """Every tail: its cards in a column, its set of cards, and its number by its `_code`."""

    cards: Cards
    sets: Cards
    numbers: Cards


def _undecided(
    seeds: Hashes, suspects: Cards, rounds: Iterable[tuple[int, Cards]], size: int, overlap: int
) -> Cards:
    """The columns in which two tails made of `suspects` still differ after these rounds.

    Cards are places in the pool, and each round is its number and its bare shuffle.
    """
    tails = _every_tail(size, overlap)
    count = len(tails.sets)
    # A column of the work is one seed, its owner, with one of its possible tails.
    owners, numbers = np.nonzero((tails.sets & ~_as_set(suspects)[:, None]) == 0)
    for number, shuffled in rounds:
        before = tails.cards.take(numbers, axis=1)
        decks = deal(seeds.take(owners), number, shuffled.take(owners, axis=1), before, overlap)
        pairs = np.sort(owners * count + tails.numbers.take(_code(decks[-overlap:])))
        owners, numbers = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], count)
        in_doubt = np.bincount(owners).take(owners) > 1
        owners, numbers = owners[in_doubt], numbers[in_doubt]
        if not len(owners):
            break
    return np.flatnonzero(np.bincount(owners))


@cache
def _every_tail(size: int, overlap: int) -> _Tails:
    """Each tail that the seam rules tell apart: a last card, and a set of others."""
    listed = [
        (*others, last)
        for last in range(size)
        for others in combinations(set(range(size)) - {last}, overlap - 1)
    ]
    cards = np.array(listed, np.int8).T.copy()
    numbers = np.zeros(16 << size, np.int16)
    numbers[_code(cards)] = np.arange(len(listed))
    return _Tails(cards, _as_set(cards), numbers)


def _as_set(cards: Cards) -> Cards:
    bits: Cards = np.bitwise_or.reduce(np.left_shift(1, cards, dtype=np.int32), axis=0)
    return bits


def _code(tail: Cards) -> Cards:
    code: Cards = _as_set(tail) << 4 | tail[-1]
    return code
