"""Rule out seeds from one round's own draws, without knowing the round before."""

from collections.abc import Sequence

import numpy as np

from tide.planning.sampling.draws import (
    Cards,
    Flags,
    Hashes,
    Prefix,
    among,
    remainders,
    repeat_positions,
    stable_hashes,
)
from tide.schedule.hashing import SALT_OVERLAP

# With a larger M, rule (b) could reach nearly anywhere, and its draws rule out little.
_MOST_OVERLAP_FOLLOWED = 3


def might_deal(
    seeds: Hashes,
    number: int,
    shuffled: Cards,
    *,
    overlap: int,
    wanted: Sequence[tuple[int, int]],
    suspects: Cards | None,
) -> Flags:
    """Which seeds could give each (position, land), after a tail of `suspects` (None: any)."""
    size, anywhere = len(shuffled), np.ones(len(seeds), np.bool_)

    def is_suspect(cards: Cards) -> Flags:
        return anywhere if suspects is None else among(cards, suspects)

    rule_b = _RuleB(seeds, number, size, overlap)
    sent_to = repeat_positions(seeds, number, max(size, 2))
    may_repeat = is_suspect(shuffled[0])
    rows = np.arange(size, dtype=sent_to.dtype)[:, None]
    possible = anywhere.copy()
    for position, land in wanted:
        before = np.bitwise_or.reduce(rows * (shuffled == land), axis=0)
        # Where the land would be if rule (a) struck.
        after = before ^ sent_to * (may_repeat & ((before == 0) | (before == sent_to)))
        arrives = (before == position) | (after == position)
        if position < overlap:
            may_be_barred = is_suspect(shuffled[position]) | may_repeat & (sent_to == position)
            arrives |= may_be_barred & (before >= overlap) & rule_b.reaches(position, before)
        else:
            is_barred = is_suspect(np.full_like(shuffled[0], land))
            for head in range(overlap):
                was_there = (before == head) | (after == head)
                arrives |= is_barred & was_there & rule_b.reaches(head, position)
        possible &= arrives
    return possible


class _RuleB:
    """Where rule (b) can send a head card: to the n-th that is not barred, as few are."""

    def __init__(self, seeds: Hashes, number: int, size: int, overlap: int) -> None:
        self._anywhere = np.ones(len(seeds), np.bool_)
        # For each head, and each count of barred cards, the nearest position it could draw.
        self._nearest: list[list[Cards]] = []
        if 0 < overlap <= _MOST_OVERLAP_FOLLOWED and size > 2 * overlap:
            prefix = Prefix.of(stable_hashes(seeds, number, SALT_OVERLAP))
            self._nearest = [
                [remainders(draws, size - overlap - barred) + overlap for barred in range(overlap)]
                for draws in map(prefix.mix, range(overlap))
            ]

    def reaches(self, head: int, position: int | Cards) -> Flags:
        if not self._nearest:
            return self._anywhere
        reached = ~self._anywhere
        for barred, nearest in enumerate(self._nearest[head]):
            reached |= (nearest <= position) & (nearest + barred >= position)
        return reached
