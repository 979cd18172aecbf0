"""The 95% intervals and the percentiles that a forecast quotes."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from tide.common.intervals import Z_95, student


class Estimate(NamedTuple):
    """A measured value, and the ends of its 95% interval."""

    value: float
    low: float
    high: float


def wilson(successes: int, trials: int) -> Estimate:
    rate = successes / trials
    middle = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    half = Z_95 * sqrt(trials * rate * (1 - rate) + Z_95**2 / 4) / (trials + Z_95**2)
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
    half = Z_95 * sqrt(b + c - (b - c) ** 2 / n) / n
    return Estimate((gained - lost) / pairs, max(middle - half, -1.0), min(middle + half, 1.0))


def paired_means(differences: Sequence[int]) -> Estimate | None:
    """The mean of paired differences, with Student's interval. It takes two pairs or more."""
    n = len(differences)
    if n < 2:
        return None
    total = sum(differences)
    variance = (n * sum(d * d for d in differences) - total**2) / (n * (n - 1))
    half = student(n - 1) * sqrt(variance / n)
    return Estimate(total / n, total / n - half, total / n + half)


def percentile(ordered: Sequence[int], percent: int) -> int:
    """By nearest rank, so it is always a value that occurred."""
    return ordered[max(-(-percent * len(ordered) // 100), 1) - 1]
