"""Small pictures in characters: a histogram, and weeks of hours."""

import math
from collections.abc import Iterator, Mapping, Sequence

from tide.config.times import WEEKDAYS
from tide_cli.render.blocks import Histogram, Line
from tide_cli.render.screen import Screen, pad, width_of, wrap

_LONGEST_BAR = 50


def draw_histogram(histogram: Histogram, screen: Screen) -> Iterator[Line]:
    bins = histogram.bins
    rows = [(screen.safe(each.label), each.share, each.so_far) for each in bins]
    titles = (histogram.title, "Share", "So far" if any(each.so_far for each in bins) else "")
    label_width, *widths = (max(map(width_of, cells)) for cells in zip(titles, *rows, strict=True))

    def lead(cells: Sequence[str]) -> str:
        figures = (pad(cell, w, right=True) for cell, w in zip(cells[1:], widths, strict=True) if w)
        return "  ".join([pad(cells[0], label_width, right=True), *figures])

    remarks = [f" {screen.pick('◄', '<')} {each.remark}" if each.remark else "" for each in bins]
    room = min(max(screen.width - width_of(lead(titles)) - 2, 4), _LONGEST_BAR)
    most = max((each.size for each in bins), default=0) or 1
    yield [(lead(titles), "strong")]
    for row, each, remark in zip(rows, bins, remarks, strict=True):
        bar = screen.pick("█", "#") * math.ceil(each.size * room / most)
        line = f"{lead(row)} {screen.pick('│', '|')}{bar}"
        if not remark or width_of(line + remark) <= screen.width:
            yield [(line, None), (remark, "strong")]
        else:
            yield [(line, None)]
            for text in wrap(f"^ {each.remark}", screen.width):
                yield [(text, "strong")]


def draw_week(grid: Sequence[Sequence[float | None]], screen: Screen) -> Iterator[Line]:
    """A week as shaded hours, from the mean number of lands in at each."""
    shades = screen.pick("·░▒▓█", ".:+*#")
    values = [value for day in grid for value in day if value is not None]
    most = max([*values, 1])
    # Where some land is always in, shade from the quietest hour, or all would look alike.
    least = min(values) if values and 1 <= min(values) < most else 0
    cell = min(max((screen.width - 4) // 24, 1), 3)

    def shade(value: float | None) -> str:
        if value is None:
            return " "
        share = (value - least) / (most - least)
        return shades[0] if value == 0 else shades[1 + min(int(share * 4), 3)]

    yield [("    " + "".join(f"{hour:02}".ljust(3 * cell) for hour in range(0, 24, 3)), "dim")]
    for name, day in zip(WEEKDAYS, grid, strict=True):
        yield [(f"{name} ", "strong"), ("".join(shade(value) * cell for value in day), None)]
    scale = f"{shades[0]} none   {shades[1:]} from {least:.2g} to {most:.2g} lands in, on average"
    for line in wrap(scale, screen.width):
        yield [(line, "dim")]


def draw_week_strips(
    strips: Mapping[str, Sequence[Sequence[float | None]]], screen: Screen
) -> Iterator[Line]:
    """Weeks as strips, one over another, each shaded up to its own highest figure."""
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
