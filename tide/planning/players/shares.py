"""The share of dockings that an audience catches."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tide.planning.players.arrays import Flags, Floats, Integers, read_only
from tide.planning.players.records import Shares, share_keys

HISTOGRAM_BARS = 5


@dataclass(frozen=True, eq=False)
class Audience:
    """Each array has an entry for each player. `weights` is None where all count alike."""

    total: Integers = field(repr=False)
    caught: Integers = field(repr=False)
    is_regular: Flags = field(repr=False)
    weights: Floats | None = field(default=None, repr=False)
    skipped_rows: int = 0

    def __post_init__(self) -> None:
        for array in (self.total, self.caught, self.is_regular):
            read_only(array)

    @property
    def players(self) -> int:
        return len(self.total)

    @property
    def regulars(self) -> int:
        return int(self.is_regular.sum())

    @property
    def is_judged(self) -> Flags:
        """A regular who had no docking to catch has no share."""
        return self.is_regular & (self.total > 0)

    @property
    def unjudged(self) -> int:
        return self.regulars - int(self.is_judged.sum())

    @cached_property
    def share(self) -> Shares | None:
        judged = self.is_judged
        if not judged.any():
            return None
        shares = self.caught[judged] / self.total[judged]
        weights = None if self.weights is None else self.weights[judged]
        p10, median, p90, worst = percentiles(shares, weights, (10, 50, 90, 0))
        mean = shares.mean() if weights is None else (shares * weights).sum() / weights.sum()
        return Shares(p10, median, p90, worst, round(float(mean), 12))

    @property
    def histogram(self) -> tuple[float, ...]:
        """The part of the regulars who catch under 20%, under 40%, and so on up to 100%."""
        judged = self.is_judged
        bars = self.caught[judged] * HISTOGRAM_BARS // self.total[judged]
        weights = None if self.weights is None else self.weights[judged]
        sizes = np.bincount(np.minimum(bars, HISTOGRAM_BARS - 1), weights, HISTOGRAM_BARS)
        return tuple((sizes / (sizes.sum() or 1)).tolist())

    def ratio(self, parts: Integers, wholes: Integers, members: Integers) -> float | None:
        """One count for each player over another, both added up by weight."""
        weights = 1 if self.weights is None else self.weights[members]
        whole = (wholes[members] * weights).sum()
        return float((parts[members] * weights).sum() / whole) if whole else None

    def among(self, members: Integers) -> "Audience":
        weights = None if self.weights is None else self.weights[members]
        return Audience(
            self.total[members], self.caught[members], self.is_regular[members], weights
        )

    def json_keys(self) -> dict[str, object]:
        return {
            "players": self.players,
            "regulars": self.regulars,
            "skipped_rows": self.skipped_rows,
            "share": share_keys(self.share),
        }


def percentiles(
    values: Floats | Integers, weights: Floats | None, points: tuple[int, ...]
) -> list[float]:
    """For each point, the least value with at least that percent of the weight at or below it."""
    if weights is None:
        ranks = [max(-(-point * len(values) // 100), 1) - 1 for point in points]
        return list(np.sort(values)[ranks].tolist())
    order = np.argsort(values)
    so_far = np.cumsum(weights[order])
    # Weights such as 0.1 must rank as their whole multiples do.
    wanted = np.array(points) / 100 * so_far[-1] * (1 - 1e-12)
    return list(values[order[np.searchsorted(so_far, wanted)]].tolist())
