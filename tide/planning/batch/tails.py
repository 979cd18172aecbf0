"""The exact look-back for a tight deck: deal from every possible tail, for many seeds at once.

Such a deck has at most 15 lands, so a set of them fits in the bits of a small integer.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tide.planning.batch.draws import Cards, Hashes
from tide.planning.batch.seams import deal


class _Tails(NamedTuple):
    """Every tail: its cards in a column, its set of cards, and its number by its `_code`."""

    cards: Cards
    sets: Cards
    numbers: Cards


def undecided(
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
    """The seam rules heed only the last card's place."""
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
