"""A chart of lengths of time, whose bars end on round numbers of days or hours."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise

from tide.common.wording import percent
from tide.config.durations import Units
from tide_cli.render.blocks import Bin


def round_edges(
    shortest: int, longest: int, units: Units, *, most_bars: int, narrowest: int = 1
) -> list[int]:
    """Where bars end: at round numbers from `shortest` on, and last at `longest`."""
    steps = (step for step in _steps(units) if step >= narrowest)
    step = next(s for s in steps if (longest - 1) // s - (shortest - 1) // s < most_bars)
    return [*range(-(-shortest // step) * step, longest, step), longest]


def bars(
    edges: Sequence[int],
    share_up_to: Callable[[int], float],
    units: Units,
    *,
    exact: bool = False,
    show: Callable[[float], str] = percent,
) -> list[Bin]:
    """The bars of a histogram.

    A bar holds what is longer than the edge before it, up to and including its own.

    If the edges are `exact`, nothing can lie between them, and each names its bar.
    """
    labels = [units.spell(edge) for edge in edges]
    if not exact:
        first = f"up to {labels[0]}" if edges[0] else "at once"
        labels = [first, *(f"{a} to {b}" for a, b in pairwise(labels))]
        if not edges[0] and len(edges) > 1:
            labels[1] = f"up to {units.spell(edges[1])}"
    so_far = [share_up_to(edge) for edge in edges]
    return [
        Bin(label, size=after - before, share=show(after - before), so_far=show(after))
        for label, (before, after) in zip(labels, pairwise([0.0, *so_far]), strict=True)
    ]


def _steps(units: Units) -> Iterator[int]:
    """Each short one divides an hour or a day, so that no bar has a whole day inside it."""
    hours = units.day // units.hour
    yield from (units.hour // n for n in (3600, 360, 60, 12, 10, 4, 2) if units.hour % n == 0)
    yield from (units.hour * n for n in (1, 2, 3, 6, 12) if n < hours and hours % n == 0)
    for power in count():
        yield from (units.day * 10**power * n for n in (1, 2, 5))
