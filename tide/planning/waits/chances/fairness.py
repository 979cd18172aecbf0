"""Does each land take each place in a round as often as it should?"""

import math
from collections.abc import Iterator, Mapping
from statistics import NormalDist
from typing import Any

import numpy as np

from tide.planning.waits.chances.counting import Count
from tide.planning.waits.chances.dealt import Dealt
from tide.planning.waits.chances.estimates import Array, chance_from, share_sums
from tide.planning.waits.chances.exact import fair_wait_over
from tide.planning.waits.chances.records import Fairness, LandChance, UnevenPlace
from tide.schedule import Tuning

# The chance that a fair shuffle is called unfair, over all of its lands and places together.
FALSE_ALARM = 0.01

_LARGE_POOL = 32


def count_places(dealt: Dealt, wait: int) -> Iterator[Count]:
    size, width = dealt.size, len(dealt.seeds)
    # One or two lands keep their order for ever, so a world's later rounds tell nothing new.
    decks = dealt.decks[:1] if size <= 2 else dealt.decks
    by_place = [np.bincount(decks[:, place].ravel(), minlength=size) for place in range(size)]
    yield "places", np.stack(by_place, axis=1)

    is_long = (dealt.returns - dealt.rows)[:-size] > min(wait // dealt.tuning.slot, 2 * size)
    cells = np.flatnonzero(is_long)
    lands = dealt.cards.ravel()[cells].astype(np.intp)
    hits = np.bincount(lands * width + cells % width, minlength=size * width)
    yield "long waits by land", share_sums(hits.reshape(size, width), len(dealt.decks) - 1)


def fairness_from(counts: Mapping[str, Any], tuning: Tuning, wait: int) -> Fairness:
    pool, size, places = tuning.pool, len(tuning.pool), counts["places"]
    rounds = int(places[0].sum())
    ratios = (places * size / rounds).round(4)
    # Bonferroni's correction: there are D² comparisons, each of them two-sided.
    threshold = -NormalDist().inv_cdf(FALSE_ALARM / (2 * size**2))
    independent = rounds / _dependence(tuning)
    surprise = 2 * independent * _divergence(places / rounds, 1 / size)
    found = sorted(np.argwhere(surprise > threshold**2).tolist(), key=lambda at: -surprise[*at])

    fair = fair_wait_over(tuning, wait)
    chances = [
        LandChance(land, chance_from(sums, fair))
        for land, sums in zip(pool, counts["long waits by land"], strict=True)
    ]
    chances.sort(key=lambda each: each.chance.measured or 0)
    return Fairness(
        fair=not found and not _is_uneven_overall(places, tuning),
        places=tuple(zip(pool, map(tuple, ratios.tolist()), strict=True)),
        uneven=tuple(UnevenPlace(pool[land], at, float(ratios[land, at])) for land, at in found),
        margin=threshold * math.sqrt((size - 1) / independent),
        longer_than=wait,
        luckiest=chances[0],
        unluckiest=chances[-1],
    )


def _is_uneven_overall(places: Array, tuning: Tuning) -> bool:
    """In a large pool each count is too small to accuse, but χ² adds up their evidence."""
    size, seam = len(tuning.pool), max(tuning.overlap, 1)
    if size < _LARGE_POOL:
        return False
    expected = places.mean()
    found = float(((places - expected) ** 2).sum() / expected)
    # Two of each land's degrees of freedom, its being in the head or the tail, last for rounds.
    carried = seam / (size - seam)
    lasting = 1 + 2 * carried / (1 - carried**2)
    deviation = math.sqrt(2 * size**2 + 4 * size * lasting**2)
    return found > size * (size - 1) * _dependence(tuning) + 5 * deviation


def _dependence(tuning: Tuning) -> float:
    """At most how much more a count varies than if rounds were independent, under fair draws.

    A land that took a place is a little likelier to take it next, and that fades each round.
    """
    size, seam = len(tuning.pool), max(tuning.overlap, 1)
    if size <= 2:
        return 1
    correlation = seam / ((size - seam) * (size - 1))
    fading = (seam / (size - seam)) ** 2
    return 1 + 2 * correlation / (1 - fading)


def _divergence(shares: Array, fair: float) -> Array:
    """The likelihood ratio's, which stays true for the small counts of a large deck."""
    tiny = 1e-300
    taken = shares * np.log(np.maximum(shares, tiny) / fair)
    left = (1 - shares) * np.log(np.maximum(1 - shares, tiny) / max(1 - fair, tiny))
    divergence: Array = taken + left
    return divergence
