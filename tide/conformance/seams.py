"""Find the seams between rounds that catch a wrong deck."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tide.schedule import Swap
from tide.schedule.deck import Deck, bare_shuffle, deal
from tide.schedule.epochs import Period

LOOK_BACKS = (1, 2, 3, 4, 8, 16)

_EXAMPLES_OF_EACH = 2
_FRESH_SEEDS = 100

_NO_SWAP = "neither seam rule acts"
_SWAPS = {
    "": _NO_SWAP,
    "a": "rule (a) acts alone",
    "b": "rule (b) acts alone",
    "ab": "rule (a) acts, then rule (b)",
}
_MANY_SWAPS = "rule (b) acts more than once"
_TOO_SHORT = {
    depth: f"a look-back of {'one round' if depth == 1 else f'{depth} rounds'} goes wrong"
    for depth in LOOK_BACKS
}
_SIMPLEST_FIRST = (*_SWAPS.values(), _MANY_SWAPS, *_TOO_SHORT.values())


class Seam(NamedTuple):
    """`position` is the first card of the round that a wrong port would get wrong."""

    why: str
    seed: int
    round: int
    position: int


def telling_seams(period: Period, seeds: list[int]) -> list[Seam]:
    """A few seams of each kind that this tuning has."""
    lands = len(period.tuning.pool)
    # Rule (a) acts at one seam in D, so a larger pool needs a longer walk.
    walk = 30 if period.tuning.is_dense else min(max(lands**2, 200), 800)
    seams = [s for seed in seeds for kinds in islice(_walk(period, seed), walk) for s in kinds]
    fresh = (next(_walk(period, seed)) for seed in range(_FRESH_SEEDS))
    opening = (kinds[0] for kinds in fresh if kinds[0].why != _NO_SWAP)

    chosen = {
        (seam.seed, seam.round): seam._replace(why=f"the seam after the anchor round: {seam.why}")
        for seam in islice(opening, _EXAMPLES_OF_EACH)
    }
    for why in _SIMPLEST_FIRST:
        unused = (s for s in seams if s.why == why and (s.seed, s.round) not in chosen)
        chosen |= {(seam.seed, seam.round): seam for seam in islice(unused, _EXAMPLES_OF_EACH)}
    return list(chosen.values())


def _walk(period: Period, seed: int) -> Iterator[list[Seam]]:
    """For each round after the anchor, what is telling about its seam."""
    pool, overlap = period.tuning.pool, period.tuning.overlap
    number = period.first_round
    previous = bare_shuffle(seed, number, pool)
    # The wrong decks that come of taking the bare shuffle so many rounds back as dealt.
    guesses: dict[int, Deck] = {}
    while True:
        number += 1
        shuffled = bare_shuffle(seed, number, pool)
        swaps: list[Swap] = []
        deck = deal(seed, number, shuffled, previous, overlap, swaps)
        guesses = {
            depth + 1: deal(seed, number, shuffled, guess, overlap)
            for depth, guess in guesses.items()
            if depth < LOOK_BACKS[-1]
        }
        guesses = {depth: guess for depth, guess in guesses.items() if guess != deck}

        why = _SWAPS.get("".join(swap.rule for swap in swaps), _MANY_SWAPS)
        yield [
            Seam(why, seed, number, swaps[0].positions[0] if swaps else 0),
            *(
                Seam(_TOO_SHORT[depth], seed, number, first_difference(guess, deck))
                for depth, guess in guesses.items()
                if depth in _TOO_SHORT
            ),
        ]
        if swaps:
            guesses[0] = shuffled
        previous = deck


def first_difference(one: Deck, other: Deck) -> int:
    return next(place for place, land in enumerate(one) if land != other[place])
