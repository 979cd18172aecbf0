"""From counts to figures with 95% intervals.

What happens within one seed's world is not independent, but the worlds are. So every interval
comes from how much whole worlds, or groups of them, differ from one another.
"""

import math
from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tide.common.intervals import student
from tide.planning.waits.chances.records import Chance, Curve, Lengths, Percentile

Array = NDArray[Any]

GROUPS = 10


def share_sums(hits: Array, trials: Array | float) -> Array:
    """From each world's hits and trials, in the last axis. The sums of two samples add up."""
    hits = hits.astype(float)
    trials = np.broadcast_to(trials, hits.shape).astype(float)
    terms = (trials > 0, hits, trials, hits * hits, hits * trials, trials * trials)
    return np.stack([term.sum(axis=-1) for term in terms], axis=-1)


def chance_from(sums: Array, fair: Fraction | None = None) -> Chance:
    """Wilson's interval, for as many independent trials as would vary this much."""
    worlds, hits, trials, hits_squared, products, trials_squared = sums.tolist()
    if fair is not None and fair in (0, 1):  # the real draws can do nothing that fair ones cannot
        return Chance(float(fair), float(fair), float(fair), fair)
    if not trials:
        return Chance(None, fair=fair)
    share = min(hits / trials, 1.0)
    if worlds < 2:
        return Chance(share, fair=fair)
    scatter = max(hits_squared - 2 * share * products + share**2 * trials_squared, 0)
    variance = scatter / trials**2 * worlds / (worlds - 1)
    # With no hit or no miss, the scatter says nothing, so each world counts as a single trial.
    per_trial = variance / (share * (1 - share)) if 0 < share < 1 else 1 / worlds
    room = student(worlds - 1) ** 2 * per_trial
    middle = (share + room / 2) / (1 + room)
    reach = math.sqrt(room * share * (1 - share) + room**2 / 4) / (1 + room)
    low, high = max(middle - reach, 0.0), min(middle + reach, 1.0)
    return Chance(share, min(low, share), max(high, share), fair)


def count_lengths(lengths: Array, seeds: Array, is_running: Array | None = None) -> Counter[int]:
    """Each key packs a length, whether it was still running when last seen, and a seed's group."""
    keys = np.multiply(lengths, 2 * GROUPS, dtype=np.int64)
    keys += (seeds % GROUPS).astype(np.int64)
    if is_running is not None:
        keys += GROUPS * is_running
    if keys.max(initial=0) < keys.size:
        counts = np.bincount(keys.ravel())
        found = np.flatnonzero(counts)
        counts = counts[found]
    else:
        found, counts = np.unique(keys, return_counts=True)
    return Counter(dict(zip(found.tolist(), counts.tolist(), strict=True)))


def lengths_from(counted: Counter[int], *, unit: int, less: int = 0, width: int = 1) -> Lengths:
    """A count of n stands for a length of n · unit - less."""
    keys, counts = np.fromiter(counted, np.int64), np.fromiter(counted.values(), np.int64)
    lengths, is_running, groups = keys // (2 * GROUPS), keys // GROUPS % 2 == 1, keys % GROUPS

    def curve_of(chosen: Array) -> Curve:
        ends, so_far = _kaplan_meier(lengths[chosen], counts[chosen], is_running[chosen])
        return Curve(tuple(end * unit - less for end in ends), tuple(so_far), width)

    curve = curve_of(np.ones(len(keys), bool))
    parts = [curve_of(groups == group) for group in set(groups.tolist())]
    longest, is_cut_off = divmod(int(keys.max(initial=0)) // GROUPS, 2)
    return Lengths(
        curve,
        median=_percentile(0.5, curve, parts),
        p95=_percentile(0.95, curve, parts),
        longest=max(longest * unit - less, 0) if counted else None,
        is_cut_off=bool(is_cut_off),
        unfinished=float(counts[is_running].sum() / max(counts.sum(), 1)),
    )


def _kaplan_meier(
    lengths: Array, counts: Array, is_running: Array
) -> tuple[list[int], list[float]]:
    """One that was still running counts for as long as it was seen. To drop it would flatter."""
    values, places = np.unique(lengths, return_inverse=True)
    ended = np.bincount(places, counts * ~is_running)
    at_risk = np.bincount(places, counts)[::-1].cumsum()[::-1]
    so_far = 1 - np.cumprod(1 - ended / at_risk)
    # Stop where nine in ten have been lost from view: the few that are left could mislead.
    expected = counts.sum() * np.append(1, 1 - so_far)[:-1]
    kept = (ended > 0) & (at_risk >= expected / 10)
    return values[kept].tolist(), so_far[kept].tolist()


def _percentile(share: float, curve: Curve, parts: list[Curve]) -> Percentile:
    """Woodruff's interval: that of the share at this length, read back through the curve."""
    value = curve.percentile(share)
    if value is None or len(parts) < 2:
        return Percentile(value, None, None)
    scatter = float(np.std([part.share_up_to(value) for part in parts], ddof=1))
    reach = student(len(parts) - 1) * scatter / math.sqrt(len(parts))
    return Percentile(value, curve.percentile(share - reach), curve.percentile(share + reach))
