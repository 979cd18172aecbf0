"""The 95% intervals and the percentiles that a forecast quotes."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

_Z = 1.959963984540054
# Student's t where the series in `_student` is not yet good to three figures.
_SMALL_T = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


class Estimate(NamedTuple):
    """A measured value, and the ends of its 95% interval."""

    value: float
    low: float
    high: float


def wilson(successes: int, trials: int) -> Estimate:
    rate = successes / trials
    middle = (successes + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * sqrt(trials * rate * (1 - rate) + _Z**2 / 4) / (trials + _Z**2)
    low = middle - half if successes else 0.0
    high = middle + half if successes < trials else 1.0
    return Estimate(rate, low, high)


def paired_rates(gained: int, lost: int, pairs: int) -> Estimate:
    """The change in a rate, from the pairs that changed each way.

    This is Agresti and Min's interval, which adds half a pair to each of the four cells. The
    plain one shrinks to nothing when no pair changes, and a good policy makes that common.
    """
    b, c, n = gained + 0.5, lost + 0.5, pairs + 2
    middle = (b - c) / n
    half = _Z * sqrt(b + c - (b - c) ** 2 / n) / n
    return Estimate((gained - lost) / pairs, max(middle - half, -1.0), min(middle + half, 1.0))


def paired_means(differences: Sequence[int]) -> Estimate | None:
    """The mean of paired differences, with Student's interval. It takes two pairs or more."""
    n = len(differences)
    if n < 2:
        return None
    total = sum(differences)
    variance = (n * sum(d * d for d in differences) - total**2) / (n * (n - 1))
    half = _student(n - 1) * sqrt(variance / n)
    return Estimate(total / n, total / n - half, total / n + half)


def percentile(ordered: Sequence[int], percent: int) -> int:
    """By nearest rank, so it is always a value that occurred."""
    return ordered[max(-(-percent * len(ordered) // 100), 1) - 1]


def _student(freedom: int) -> float:
    """The 97.5% point of t, by its Cornish-Fisher series."""
    if freedom in _SMALL_T:
        return _SMALL_T[freedom]
    z = _Z
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(freedom**power) for power, term in enumerate(terms, 1))
