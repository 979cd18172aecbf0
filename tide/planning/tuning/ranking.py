"""Which candidates are worth showing, and which constraint stops the others."""

from collections import Counter
from collections.abc import Iterable, Mapping

from tide.planning.tuning.scoring import Candidate


def best_trade_offs(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Best first. A row is dropped if another is as good in score, wait and distance."""
    rows: list[Candidate] = []
    kept: list[tuple[int, float]] = []
    for candidate in sorted(candidates, key=lambda c: (c.costs, -c.share.mean if c.share else 0)):
        _, wait, distance = candidate.costs
        if not any(other_wait <= wait and other <= distance for other_wait, other in kept):
            rows.append(candidate)
            kept.append((wait, distance))
    if rows and rows[0].picked_score is not None:
        rows.sort(key=lambda candidate: (candidate.costs[0], candidate.distance))
    return rows


def blame(rejections: Mapping[frozenset[str], int]) -> str:
    """The constraint that alone stops the most candidates, or else that stops the most."""
    alone, at_all = Counter[str](), Counter[str]()
    for constraints, count in rejections.items():
        for name in constraints:
            at_all[name] += count
            alone[name] += count * (len(constraints) == 1)
    stops_all = [name for name in at_all if at_all[name] == sum(rejections.values())]
    return max(sorted(stops_all or at_all), key=lambda name: (alone[name], at_all[name]))
