"""The hash, the shuffle and both seam rules of `tide.schedule`, for an array of seeds."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tide.schedule.hashing import GOLDEN, MASK, MULTIPLIER, SALT_OVERLAP, SALT_REPEAT, SALT_SOCKETS

Hashes = NDArray[np.uint64]
Cards = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

# Up to this many cards, a pass over every row is faster than looking up one card a column.
_SHORT_DECK = 20


class Prefix(NamedTuple):
    """Hashes that await another part, with the half of that step which is the same for any."""

    state: Hashes
    shifted: Hashes

    @classmethod
    def of(cls, state: Hashes) -> "Prefix":
        shifted = state << np.uint64(6)
        shifted += state >> np.uint64(2)
        return cls(state, shifted)

    def mix(self, part: int) -> Hashes:
        mixed = self.shifted + np.uint64((part + GOLDEN) & MASK)
        mixed ^= self.state
        mixed *= np.uint64(MULTIPLIER)
        mixed ^= mixed >> np.uint64(31)
        return mixed


def stable_hashes(seeds: Hashes, *parts: int) -> Hashes:
    state = seeds ^ np.uint64(GOLDEN)
    for part in parts:
        state = Prefix.of(state).mix(part)
    return state


def socket_slots(seeds: Hashes, sockets: int) -> Cards:
    return shuffle(np.arange(sockets, dtype=np.int8), stable_hashes(seeds, SALT_SOCKETS))


def shuffle(items: Cards, prefixes: Hashes) -> Cards:
    cards = np.repeat(items[:, None], len(prefixes), axis=1)
    prefix = Prefix.of(prefixes)
    for i in range(len(items) - 1, 0, -1):
        drawn = remainders(prefix.mix(i), i + 1)
        if len(items) <= _SHORT_DECK:
            differences = cards[:i] ^ cards[i]
            differences *= _is_row(drawn, i)
            cards[:i] ^= differences
            cards[i] ^= np.bitwise_xor.reduce(differences, axis=0)
        else:
            swap(cards, i, drawn, np.arange(len(prefixes)))
    return cards


def remainders(draws: Hashes, size: int) -> Cards:
    """`draws % size`. By a constant, numpy's // is far faster than its %."""
    # Only the low bits of a remainder count, and narrow integers are quicker.
    narrow = np.dtype(np.uint8 if size <= 128 else np.uint16)
    low: Cards = draws.astype(narrow)
    if size & (size - 1):
        np.subtract(low, np.multiply((draws // np.uint64(size)).astype(narrow), size), out=low)
    else:
        np.bitwise_and(low, size - 1, out=low)
    return low


def pick(cards: Cards, rows: Cards) -> Cards:
    """One card from each column."""
    if len(cards) > _SHORT_DECK:
        return cards.take(_flat(cards, rows, np.arange(len(rows))))
    picked: Cards = np.bitwise_or.reduce(cards * _is_row(rows, len(cards)), axis=0)
    return picked


def swap(deck: Cards, here: int, there: Cards, columns: Cards) -> None:
    flat, places = deck.reshape(-1), _flat(deck, there, columns)
    deck[here][columns], flat[places] = flat.take(places), deck[here].take(columns)


def among(cards: Cards, rows: Cards) -> Flags:
    """Whether each card is in the same column of `rows`, where -1 is no card."""
    if len(rows) > _SHORT_DECK and cards.size:
        columns = np.arange(rows.shape[1])
        is_listed = np.zeros((int(max(cards.max(), rows.max())) + 2, len(columns)), np.bool_)
        is_listed[rows, columns] = True
        return is_listed[cards, columns]
    found = np.zeros(cards.shape, np.bool_)
    for row in rows:
        found |= cards == row
    return found


def _is_row(rows: Cards, count: int) -> Cards:
    flags: Flags = np.arange(count, dtype=rows.dtype)[:, None] == rows
    return flags.view(np.int8)


def _flat(cards: Cards, rows: Cards, columns: Cards) -> Cards:
    places: Cards = np.multiply(rows, cards.shape[1], dtype=np.int64)
    places += columns
    return places


# With so few, hashing for only the seeds that clash costs less than sharing a prefix.
_FEW_HEADS = 2


def deal(seeds: Hashes, number: int, shuffled: Cards, previous: Cards, overlap: int) -> Cards:
    """A round's decks, from its shuffles and the `previous` round or its tail, whose M is
    `overlap`.
    """
    deck = shuffled.copy()
    if len(deck) > 1:
        columns = np.flatnonzero(deck[0] == previous[-1])
        swap(deck, 0, repeat_positions(seeds.take(columns), number, len(deck)), columns)

    is_free = ~among(deck, previous[len(previous) - overlap :])
    prefixes = stable_hashes(seeds, number, SALT_OVERLAP) if overlap > _FEW_HEADS else None
    for head in range(overlap):
        if len(columns := np.flatnonzero(~is_free[head])):
            ranks = _running_totals(is_free[overlap:].take(columns, axis=1))
            if prefixes is None:
                draws = stable_hashes(seeds.take(columns), number, SALT_OVERLAP, head)
            else:
                draws = Prefix.of(prefixes.take(columns)).mix(head)
            chosen = (draws % ranks[-1].astype(np.uint64)).astype(np.int16)
            there = overlap + (ranks <= chosen).sum(axis=0, dtype=np.int16)
            swap(deck, head, there, columns)
            is_free[there, columns] = False
    return deck


def repeat_positions(seeds: Hashes, number: int, size: int) -> Cards:
    """Where rule (a) sends a first card that would repeat the last."""
    return remainders(stable_hashes(seeds, number, SALT_REPEAT), size - 1) + 1


def _running_totals(flags: Flags) -> Cards:
    """The totals down each column. For a short deck, adding rows is far faster than cumsum."""
    totals = flags.astype(np.int16)
    if len(totals) > totals.shape[1]:
        return totals.cumsum(axis=0, dtype=np.int16)
    for row in range(1, len(totals)):
        totals[row] += totals[row - 1]
    return totals
