"""An axis of a chart: its round ticks, and where a value falls on it."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from tide_cli.render.blocks import Curve

# Halves and quarters of a day or an hour are still round.
_PARTS_OF_A_UNIT = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5)


class Scale(NamedTuple):
    """An axis from `low` to `high`, with the value and the name of each tick."""

    low: float
    high: float
    ticks: list[tuple[float, str]]

    def share(self, value: float) -> float:
        """How far along a value is, from 0 to 1."""
        span = self.high - self.low
        return min(max((value - self.low) / span, 0), 1) if span else 0.5


def round_scale(
    values: Iterable[float], spell: Callable[[float], str], unit: float, most_steps: int
) -> Scale:
    """The finest scale that holds the values, and whose round ticks all read differently."""
    least, most = min(values := list(values) or [0]), max(values)
    if math.isclose(least, most):
        return Scale(least, least, [(least, spell(least))])
    for step in _steps(unit):
        first, last = math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9)
        if last - first <= most_steps:
            ticks = [(n * step, spell(n * step)) for n in range(first, last + 1)]
            if len({name for _, name in ticks}) == len(ticks) or step > most - least:
                break
    return Scale(first * step, last * step, ticks)


def y_scale(curve: Curve, most_steps: int, with_intervals: bool) -> Scale:
    """A curve's upright axis, which holds its points and its target."""
    points = [point for series in curve.series for point in series.points]
    values = [*(point.y for point in points), *(curve.target or ())]
    if with_intervals:
        values += [end for point in points for end in point.interval or ()]
    known = (value for value in values if value is not None)
    return round_scale(known, curve.spell_y, curve.y_unit, most_steps)


def x_scale(curve: Curve) -> Scale:
    """A curve's level axis, with round ticks if it can spell them, or else one at each point."""
    labels = {point.x: point.label for series in curve.series for point in series.points}
    if curve.spell_x:
        return round_scale(labels, curve.spell_x, curve.x_unit, most_steps=5)
    return Scale(min(labels, default=0), max(labels, default=0), sorted(labels.items()))


def target_in_words(curve: Curve) -> str:
    """Such as "target: at most 12d"; nothing if there is none."""
    low, high = (None if end is None else curve.spell_y(end) for end in curve.target or (None,) * 2)
    if low and high:
        return f"target: {low} to {high}"
    return f"target: at least {low}" if low else f"target: at most {high}" if high else ""


def _steps(unit: float) -> Iterator[float]:
    yield from (unit * part for part in _PARTS_OF_A_UNIT)
    for power in count():
        yield from (unit * 10**power * n for n in (1, 2, 5))
