"""Weeks as strips of characters, one over another, so that their hours line up."""

import math
from collections.abc import Iterator, Mapping, Sequence

from tide.config.times import WEEKDAYS
from tide_cli.render.blocks import Line
from tide_cli.render.screen import Screen, wrap


def draw_week_strips(
    strips: Mapping[str, Sequence[Sequence[float | None]]], screen: Screen
) -> Iterator[Line]:
    """Each strip has a figure for each weekday and hour, and is shaded up to its own highest."""
    shades = screen.pick("·▁▂▃▄▅▆▇█", ".12345678")
    margin = max(map(len, strips))
    fitting = (n for n in (1, 2, 3, 4, 6) if margin + 7 * (24 // n + 1) <= screen.width)
    hours = next(fitting, 8)
    yield [(" " * margin + "".join(f" {day:{24 // hours}}" for day in WEEKDAYS).rstrip(), "dim")]
    for name, week in strips.items():
        days = [[_mean(day[h : h + hours]) for h in range(0, 24, hours)] for day in week]
        most = max(mean or 0 for day in days for mean in day) or 1
        marks = (
            "".join(" " if mean is None else shades[math.ceil(8 * (mean / most))] for mean in day)
            for day in days
        )
        yield [(f"{name:{margin}} ", "strong"), (" ".join(marks), None)]
    scale = f"Each mark is {hours}h: {shades[0]} none, up to {shades[-1]} the most in its row"
    for line in wrap(scale, screen.width):
        yield [(line, "dim")]


def _mean(values: Sequence[float | None]) -> float | None:
    seen = [max(value, 0) for value in values if value is not None]
    return sum(seen) / len(seen) if seen else None
