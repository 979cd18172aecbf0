"""Both seam rules, as in `tide.schedule.deck`."""

import numpy as np

from tide.planning.batch.draws import (
    Cards,
    Flags,
    Hashes,
    Prefix,
    among,
    remainders,
    stable_hashes,
    swap,
)
from tide.schedule.hashing import SALT_OVERLAP, SALT_REPEAT

# With so few, hashing for only the seeds that clash costs less than sharing a prefix.
_FEW_HEADS = 2


def deal(seeds: Hashes, number: int, shuffled: Cards, previous: Cards, overlap: int) -> Cards:
    """`previous` is the round before, or just its tail, and `overlap` is that round's M."""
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
    """Down each column. For a short deck, adding row to row is far faster than cumsum."""
    totals = flags.astype(np.int16)
    if len(totals) > totals.shape[1]:
        return totals.cumsum(axis=0, dtype=np.int16)
    for row in range(1, len(totals)):
        totals[row] += totals[row - 1]
    return totals
