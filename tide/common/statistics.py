"""The 95% intervals and the percentiles that answers quote."""

import math
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

Z_95 = 1.959963984540054
# Student's t where the series in `student` is not yet good to three figures.
_SMALL_T: dict[float, float] = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


def student(freedom: float) -> float:
    """The 97.5% point of t, by its Cornish-Fisher series."""
    if freedom in _SMALL_T:
        return _SMALL_T[freedom]
    z = Z_95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(freedom**power) for power, term in enumerate(terms, 1))


class Estimate(NamedTuple):
    """A measured value, and the ends of its 95% interval."""

    value: float
    low: float
    high: float


def wilson(share: float, per_trial: float, errors: float = Z_95) -> Estimate:
    """Wilson's interval for a share of 1 / `per_trial` trials, so many standard `errors` wide."""
    room = errors**2 * per_trial
    middle = (share + room / 2) / (1 + room)
    reach = sqrt(room * share * (1 - share) + room**2 / 4) / (1 + room)
    low = min(max(middle - reach, 0.0), share)
    high = max(min(middle + reach, 1.0), share)
    return Estimate(share, low, high)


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


def nearest_rank(percent: int, count: int) -> int:
    """Which of so many values in order, from 1, is the percentile. So it is one that occurred."""
    return max(-(-percent * count // 100), 1)


def percentile(ordered: Sequence[int], percent: int) -> int:
    return ordered[nearest_rank(percent, len(ordered)) - 1]


def poisson_interval(count: int) -> tuple[float, float]:
    """A 95% interval for the mean of a count of rare things. It errs on the wide side."""
    return max(math.sqrt(count) - 1, 0) ** 2, (math.sqrt(count + 1) + 1) ** 2
