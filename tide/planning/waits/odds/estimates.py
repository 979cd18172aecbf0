"""From counts to figures with 95% intervals, and to a verdict on the shuffle's fairness.

What happens within one seed's world is not independent, but the worlds are. So every interval comes
from how much whole worlds, or groups of them, differ from one another.
"""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from statistics import NormalDist
from typing import Any

import numpy as np

from tide.common.statistics import student, wilson
from tide.planning.sampling.dealt import Array
from tide.planning.waits.odds.answer import (
    Chance,
    Fairness,
    LandChance,
    Lengths,
    Percentile,
    ShareCurve,
    UnevenPlace,
)
from tide.planning.waits.odds.exact import fair_wait_over
from tide.schedule import Tuning

GROUPS = 10


def share_sums(hits: Array, trials: Array | float) -> Array:
    """The sums behind a share, from each world's hits and trials. Those of two samples add up."""
    hits = hits.astype(float)
    trials = np.broadcast_to(trials, hits.shape).astype(float)
    terms = (trials > 0, hits, trials, hits * hits, hits * trials, trials * trials)
    return np.stack([term.sum(axis=-1) for term in terms], axis=-1)


def chance_from(sums: Array, fair: Fraction | None = None) -> Chance:
    """A share with Wilson's interval, for as many independent trials as would vary this much."""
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
    return Chance(*wilson(share, per_trial, student(worlds - 1)), fair)


def count_lengths(lengths: Array, seeds: Array, is_running: Array | None = None) -> Counter[int]:
    """How often each length came up. A key packs it with whether it still ran, and its seed's
    group.
    """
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
    """The figures of some counted lengths, where a count of n stands for n · unit - less."""
    keys, counts = np.fromiter(counted, np.int64), np.fromiter(counted.values(), np.int64)
    lengths, is_running, groups = keys // (2 * GROUPS), keys // GROUPS % 2 == 1, keys % GROUPS

    def curve_of(chosen: Array) -> ShareCurve:
        ends, so_far = _kaplan_meier(lengths[chosen], counts[chosen], is_running[chosen])
        return ShareCurve(tuple(end * unit - less for end in ends), tuple(so_far), width)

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
        parts=tuple(parts),
    )


def _kaplan_meier(
    lengths: Array, counts: Array, is_running: Array
) -> tuple[list[int], list[float]]:
    """Each length, with the share that are over by then.

    One that was still running counts for as long as it was seen. To drop it would flatter.
    """
    values, places = np.unique(lengths, return_inverse=True)
    ended = np.bincount(places, counts * ~is_running)
    at_risk = np.bincount(places, counts)[::-1].cumsum()[::-1]
    so_far = 1 - np.cumprod(1 - ended / at_risk)
    # Stop where nine in ten have been lost from view: the few that are left could mislead.
    expected = counts.sum() * np.append(1, 1 - so_far)[:-1]
    kept = (ended > 0) & (at_risk >= expected / 10)
    return values[kept].tolist(), so_far[kept].tolist()


def _percentile(share: float, curve: ShareCurve, parts: list[ShareCurve]) -> Percentile:
    """A percentile with Woodruff's interval: that of its share, read back through the curve."""
    value = curve.percentile(share)
    if value is None or len(parts) < 2:
        return Percentile(value, None, None)
    scatter = float(np.std([part.share_up_to(value) for part in parts], ddof=1))
    reach = student(len(parts) - 1) * scatter / math.sqrt(len(parts))
    return Percentile(value, curve.percentile(share - reach), curve.percentile(share + reach))


# The chance that a fair shuffle is called unfair, over all of its lands and places together.
FALSE_ALARM = 0.01

_LARGE_POOL = 32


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
        rounds=rounds,
    )


def _is_uneven_overall(places: Array, tuning: Tuning) -> bool:
    """Whether χ² finds a large pool uneven, where each count alone is too small to accuse."""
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
    """How far shares are from the fair one, by likelihood ratio, which holds for small counts."""
    tiny = 1e-300
    taken = shares * np.log(np.maximum(shares, tiny) / fair)
    left = (1 - shares) * np.log(np.maximum(1 - shares, tiny) / max(1 - fair, tiny))
    divergence: Array = taken + left
    return divergence
