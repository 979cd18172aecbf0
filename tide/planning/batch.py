"""The deck for many seeds at once, on numpy: `tide.schedule`'s rules, a column for each seed.

A land is its number in a list of all the world's lands. Decks have a row for each position.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tide.schedule import Tuning
from tide.schedule.dealer import Dealer, check_reach
from tide.schedule.epochs import Epoch
from tide.schedule.hashing import (
    GOLDEN,
    MASK,
    MULTIPLIER,
    SALT_DECK,
    SALT_OVERLAP,
    SALT_REPEAT,
    SALT_SOCKETS,
)

Hashes = NDArray[np.uint64]
Cards = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

_FIRST_LOOK_BACK = 4
_LONGEST_LOOK_BACK = 128
# Below this many seeds, numpy's cost for each call outweighs its speed for each seed.
_FEW_SEEDS = 8
_CARDS_AT_ONCE = 1 << 18
_CARDS_IN_CHUNK = 1 << 21


def chunk_size(tunings: Sequence[Tuning]) -> int:
    """How many seeds to take at once: fewer where the look-back is long, or goes seed by seed."""
    if any(tuning.is_dense for tuning in tunings):
        return 16
    if any(len(tuning.pool) < tuning.overlap**2 for tuning in tunings):
        return 256
    return _CARDS_IN_CHUNK // max(8, *(len(tuning.pool) for tuning in tunings))


def keep_freed_memory() -> None:
    """glibc hands big arrays back to the system at once, until it has seen a bigger one freed.

    Taking those pages again for every step would cost a third of a search's time.
    """
    np.empty(30 << 20, np.uint8)


def stable_hashes(seeds: Hashes, *parts: int) -> Hashes:
    state = seeds ^ np.uint64(GOLDEN)
    for part in parts:
        state = _mix(state, _spread(state), part)
    return state


def socket_slots(seeds: Hashes, sockets: int) -> Cards:
    return _shuffle(np.arange(sockets, dtype=np.int8), stable_hashes(seeds, SALT_SOCKETS))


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
        """False where bare shuffles alone rule out one of these (position, land) pairs."""
        (shuffled,) = self._shuffles(range(number, number + 1))
        movable = self._movable(number, shuffled)
        head = len(movable) - 1
        if any(position < head for position, _ in wanted):
            (before,) = self._shuffles(range(number - 1, number))
            suspects = np.vstack(
                [self._movable(number - 1, before), self._tail(number - 1, before)]
            )
            suspected = _among(shuffled[:head], suspects)

        possible = np.ones(len(self._seeds), np.bool_)
        for position, land in wanted:
            if position < head:
                # A head card gives way only as a suspect, or to one that rule (a) sends there.
                swapped = suspected[position] | suspected[0] & (shuffled[position] == movable[-1])
            else:
                # Further back, the only cards to arrive are those that left the head.
                swapped = (movable == land).any(axis=0)
            possible &= (shuffled[position] == land) | swapped
        return possible

    def _look_back(self, number: int, depth: int) -> Cards:
        """Follow the suspects through `depth` rounds; look further back for unproved seeds."""
        period = self._epoch.period_of_round(number)
        if len(period.tuning.pool) <= 2:
            number = period.first_round
        if len(self._seeds) <= _FEW_SEEDS or depth > _LONGEST_LOOK_BACK:
            return self._one_by_one(number)

        anchor = self._epoch.rounds.start
        rounds = range(max(number - depth + 1, anchor), number + 1)
        shuffles = list(self._shuffles(rounds))
        # For a proved seed, any start leads to the right deck, and so the bare shuffle will do.
        deck = shuffles[0].copy()
        if rounds.start != anchor and len(unproved := self._unproved(rounds, shuffles)):
            deeper = BatchDealer(self._seeds[unproved], self._epoch, self._lands)
            before = deeper._look_back(rounds.start - 1, depth + depth // 2)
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
            suspected = _among(movable, suspects) | _among(movable, self._tail(number - 1, before))
            suspected[-1] &= suspected[0]
            unproved &= suspected.any(axis=0)
            suspects = (movable + 1) * suspected - 1  # -1 is no land
        return np.flatnonzero(unproved)

    def _one_by_one(self, number: int) -> Cards:
        size = len(self._epoch.period_of_round(number).tuning.pool)
        decks = np.empty((size, len(self._seeds)), self._type)
        for column, seed in enumerate(self._seeds.tolist()):
            decks[:, column] = self._numbered(Dealer(seed).deck(self._epoch, number))
        return decks

    def _shuffles(self, rounds: range) -> Iterator[Cards]:
        """With few seeds, many rounds are shuffled side by side to keep the arrays long."""
        salted = stable_hashes(self._seeds, SALT_DECK)
        spread = _spread(salted)
        number = rounds.start
        while number < rounds.stop:
            period = self._epoch.period_of_round(number)
            last, _ = period.place_of(self._epoch.index_at(period.end - 1))
            pool = self._numbered(period.tuning.pool)
            at_once = max(1, _CARDS_AT_ONCE // (len(pool) * max(len(salted), 1)))
            block = range(number, min(rounds.stop, last + 1, number + at_once))
            prefixes = np.concatenate([_mix(salted, spread, each) for each in block])
            yield from np.split(_shuffle(pool, prefixes), len(block), axis=1)
            number = block.stop

    def _deal(self, number: int, shuffled: Cards, previous: Cards) -> Cards:
        deck = shuffled.copy()
        if len(deck) > 1:
            columns = np.flatnonzero(deck[0] == previous[-1])
            _swap(deck, 0, _repeat_positions(self._seeds[columns], number, len(deck)), columns)

        overlap = self._overlap(number - 1)
        tail = previous[len(previous) - overlap :]
        for head in range(overlap):
            columns = np.flatnonzero(_among(deck[head], tail))
            free = ~_among(deck[overlap:].take(columns, axis=1), tail.take(columns, axis=1))
            ranks = _running_totals(free)
            draws = stable_hashes(self._seeds[columns], number, SALT_OVERLAP, head)
            chosen = (draws % ranks[-1].astype(np.uint64)).astype(np.int16)
            _swap(deck, head, overlap + (ranks <= chosen).sum(axis=0, dtype=np.int16), columns)
        return deck

    def _movable(self, number: int, shuffled: Cards) -> Cards:
        """The head, and in the last row the card that rule (a) would bring into it."""
        head = shuffled[: max(self._overlap(number - 1), 1)]
        if len(shuffled) == 1:
            return np.vstack([head, head])
        positions = _repeat_positions(self._seeds, number, len(shuffled))
        return np.vstack(
            [head, shuffled.take(_flat(shuffled, positions, np.arange(len(positions))))]
        )

    def _tail(self, number: int, deck: Cards) -> Cards:
        return deck[-max(self._overlap(number), 1) :]

    def _overlap(self, number: int) -> int:
        return self._epoch.period_of_round(number).tuning.overlap

    def _numbered(self, lands: Sequence[str]) -> Cards:
        return np.array([self._numbers[land] for land in lands], self._type)


def _spread(state: Hashes) -> Hashes:
    """The half of a hash step that is the same for every part."""
    spread = state << np.uint64(6)
    spread += state >> np.uint64(2)
    return spread


def _mix(state: Hashes, spread: Hashes, part: int) -> Hashes:
    mixed = spread + np.uint64((part + GOLDEN) & MASK)
    mixed ^= state
    mixed *= np.uint64(MULTIPLIER)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def _reduce(draws: Hashes, size: int) -> NDArray[np.int64]:
    """`draws % size`, in place. By a constant, numpy's // is far faster than its %."""
    whole = draws // np.uint64(size)
    whole *= np.uint64(size)
    draws -= whole
    return draws.view(np.int64)


def _shuffle(items: Cards, prefixes: Hashes) -> Cards:
    cards = np.repeat(items[:, None], len(prefixes), axis=1)
    spread, columns = _spread(prefixes), np.arange(len(prefixes))
    flat = cards.reshape(-1)
    for i in range(len(items) - 1, 0, -1):
        places = _flat(cards, _reduce(_mix(prefixes, spread, i), i + 1), columns)
        drawn = flat.take(places)
        flat[places] = cards[i].copy()
        cards[i] = drawn
    return cards


def _repeat_positions(seeds: Hashes, number: int, size: int) -> Cards:
    return 1 + _reduce(stable_hashes(seeds, number, SALT_REPEAT), size - 1)


def _swap(deck: Cards, here: int, there: Cards, columns: Cards) -> None:
    flat, places = deck.reshape(-1), _flat(deck, there, columns)
    deck[here][columns], flat[places] = flat.take(places), deck[here].take(columns)


def _flat(cards: Cards, rows: Cards, columns: Cards) -> Cards:
    places: Cards = np.multiply(rows, cards.shape[1], dtype=np.int64)
    places += columns
    return places


def _among(cards: Cards, rows: Cards) -> Flags:
    found = np.zeros(cards.shape, np.bool_)
    for row in rows:
        found |= cards == row
    return found


def _running_totals(flags: Flags) -> Cards:
    """Down each column. For a short deck, adding row to row is far faster than cumsum."""
    totals = flags.astype(np.int16)
    if len(totals) > totals.shape[1]:
        return totals.cumsum(axis=0, dtype=np.int16)
    for row in range(1, len(totals)):
        totals[row] += totals[row - 1]
    return totals
