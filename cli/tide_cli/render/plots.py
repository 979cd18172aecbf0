"""Lay the web page's charts out, for the SVG in its templates.

An x is a percentage of the chart's width and a y is in pixels, so text keeps its size on a phone.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, pairwise, repeat
from typing import NamedTuple

from tide.common.wording import percent
from tide.config.times import WEEKDAYS
from tide_cli.render.blocks import (
    Amount,
    Bars,
    Column,
    Curve,
    Histogram,
    Point,
    Strips,
    Table,
    WeekGrid,
)
from tide_cli.render.scale import Scale, round_scale, target_in_words, x_scale, y_scale
from tide_cli.render.screen import wrap
from tide_cli.render.svg import text_width

CURVE_HEIGHT = 240

# The least width of a plot, in pixels, on a phone and on a screen too wide to be one.
_NARROW, _WIDE = 240, 460
_LONGEST_LABEL_BESIDE = 125
_LETTERS_ACROSS = 44
_ROW, _LINE = 21, 16


class Tick(NamedTuple):
    """A name on a level axis. One that `needs_room` is left out on a phone."""

    x: float
    text: str
    needs_room: bool


class Dot(NamedTuple):
    point: Point
    x: float
    y: float
    whisker: tuple[float, float] | None


class Trace(NamedTuple):
    """A series as it is drawn. `gaps` are the places of its points that have no y."""

    name: str
    dots: list[Dot]
    lines: list[tuple[Dot, Dot]]
    gaps: list[tuple[float, Point]]


class CurvePlot(NamedTuple):
    """`band` is the top and the foot of what meets the target, and `limits` are its real ends."""

    margin: float
    x_ticks: list[Tick]
    y_ticks: list[tuple[float, str]]
    traces: list[Trace]
    dots: list[Dot]
    target: str
    band: tuple[float, float] | None
    limits: list[float]
    figures: Table


class BarRow(NamedTuple):
    """A bar, with the lines of text that stand above it and below it."""

    amount: Amount
    y: float
    left: float
    right: float
    whisker: tuple[float, float] | None
    above: list[str]
    below: list[str]


class BarsPlot(NamedTuple):
    """Labels stand in the left `margin`, if there is one, and figures in the `end` one."""

    title: str
    axis: str
    margin: float
    end: float
    height: float
    zero: float
    ticks: list[Tick]
    rows: list[BarRow]
    figures: Table


class WeekPlot(NamedTuple):
    """For each weekday, each hour's figure and how dark it is, from `least` to `most`."""

    days: list[tuple[str, list[tuple[str, float | None]]]]
    least: str
    most: str
    figures: Table


def curve(block: Curve) -> CurvePlot:
    along, up = x_scale(block), y_scale(block, most_steps=6, with_intervals=True)

    def y_of(value: float) -> float:
        return round(8 + (1 - up.share(value)) * (CURVE_HEIGHT - 16), 1)

    def x_of(value: float) -> float:
        return round(3 + 94 * along.share(value), 2)

    def dot(point: Point) -> Dot:
        ends = point.interval
        whisker = (y_of(ends[0]), y_of(ends[1])) if ends else None
        return Dot(point, x_of(point.x), y_of(point.y or 0), whisker)

    traces = []
    for name, points in block.series:
        ordered = sorted(points, key=lambda point: point.x) if block.joined else points
        parts = groupby(ordered, key=lambda point: point.y is not None)
        runs = [[*map(dot, run)] for has_y, run in parts if has_y]
        lines = [line for run in runs for line in pairwise(run)] if block.joined else []
        gaps = [(x_of(point.x), point) for point in points if point.y is None]
        traces.append(Trace(name, [each for run in runs for each in run], lines, gaps))
    low, high = block.target or (None, None)
    band = (0 if high is None else y_of(high), CURVE_HEIGHT if low is None else y_of(low))
    return CurvePlot(
        margin=max(text_width(name) for _, name in up.ticks) + 8,
        x_ticks=_thinned([(x_of(x), name) for x, name in along.ticks]),
        y_ticks=[(y_of(y), name) for y, name in up.ticks],
        traces=traces,
        dots=[each for trace in traces for each in trace.dots],
        target=target_in_words(block),
        band=None if low is None and high is None else band,
        limits=[y_of(end) for end in (low, high) if end is not None],
        figures=_figures(
            ["", block.x_title, block.y_title, block.interval],
            [
                (
                    p.tag or name * (len(traces) > 1),
                    p.label,
                    p.text,
                    _span(p.interval, block.spell_y),
                )
                for name, points in block.series
                for p in points
            ],
        ),
    )


def histogram(block: Histogram) -> BarsPlot:
    amounts = [Amount(b.label, b.size, b.share, b.interval, b.remark) for b in block.bins]
    chart = Bars(block.title, "Share", amounts, _as_percent)
    return bars(chart, [each.so_far for each in block.bins])


def bars(block: Bars, so_far: Sequence[str] = ()) -> BarsPlot:
    values = [end for each in block.amounts for end in (each.value, *(each.interval or ()))]
    along = round_scale(
        [0, *values] if any(values) else [0, block.unit], block.spell, block.unit, 5
    )
    margin = max((text_width(each.label) for each in block.amounts), default=0) + 8
    margin = margin if margin <= _LONGEST_LABEL_BESIDE else 0
    rows, y = [], 2
    for each in block.amounts:
        above = [] if margin else wrap(each.label, _LETTERS_ACROSS)
        below = wrap(each.remark, _LETTERS_ACROSS // 2 + 4) if each.remark else []
        y += _LINE * len(above)
        left, right = sorted((_x(along, 0), _x(along, each.value)))
        ends = each.interval
        whisker = (_x(along, ends[0]), _x(along, ends[1])) if ends else None
        rows.append(BarRow(each, y, left, right, whisker, above, below))
        y += _ROW + _LINE * len(below)
    return BarsPlot(
        title=block.title,
        axis=block.axis,
        margin=margin,
        end=max((text_width(each.text) for each in block.amounts), default=0) + 12,
        height=y,
        zero=_x(along, 0),
        ticks=_thinned([(_x(along, value), name) for value, name in along.ticks], narrow=170),
        rows=rows,
        figures=_figures(
            [block.title, block.axis, "95% interval", "So far"],
            [
                (each.label, each.text, _span(each.interval, block.spell), total)
                for each, total in zip(block.amounts, chain(so_far, repeat("")), strict=False)
            ],
        ),
    )


def week(block: WeekGrid) -> WeekPlot:
    values = [value for day in block.days for value in day if value is not None]
    most = max(values, default=0)
    # Where no hour is empty, shade from the quietest, or all would look alike.
    least = min(values) if values and 0 < min(values) < most else 0

    def cell(value: float | None) -> tuple[str, float | None]:
        if value is None:
            return "-", None
        depth = 0.1 + 0.9 * (value - least) / (most - least) if value > 0 else 0
        return _figure(value), round(depth, 2)

    days = [(name, [*map(cell, day)]) for name, day in zip(WEEKDAYS, block.days, strict=True)]
    rows = [(f"{hour:02}", *(hours[hour][0] for _, hours in days)) for hour in range(24)]
    return WeekPlot(days, _figure(least), _figure(most), _figures(["Hour", *WEEKDAYS], rows))


def run_days(block: Strips) -> list[Tick]:
    """A tick where each of some run days begins."""
    ticks = round_scale([0, max(block.days, 10)], str, unit=1, most_steps=12).ticks
    days = [int(day) for day, _ in ticks if day < block.days]
    return _thinned([(round(100 * day / block.days, 2), str(day + 1)) for day in days], narrow=200)


def _figures(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    """A chart's figures, for those who cannot see or point at it. Empty columns are left out."""
    kept = [place for place in range(len(titles)) if any(row[place] for row in rows)]
    columns = [Column(titles[place], right=place > 0) for place in kept]
    return Table(columns, [[row[place] for place in kept] for row in rows])


def _span(ends: tuple[float, float] | None, spell: Callable[[float], str]) -> str:
    return " to ".join(map(spell, ends or ()))


def _x(along: Scale, value: float) -> float:
    return round(100 * along.share(value), 2)


def _thinned(ticks: Sequence[tuple[float, str]], narrow: int = _NARROW) -> list[Tick]:
    wide = list(_with_room(ticks, _WIDE))
    kept = set(_with_room(wide, narrow))
    return [Tick(x, text, needs_room=(x, text) not in kept) for x, text in wide]


def _with_room(ticks: Sequence[tuple[float, str]], width: int) -> Iterator[tuple[float, str]]:
    """Those of some centred names that do not touch, in a plot so many pixels wide."""
    room = 100 * (max((text_width(text) for _, text in ticks), default=0) + 6) / width
    free = 0.0
    for x, text in ticks:
        if x >= free:
            free = x + room
            yield x, text


def _as_percent(share: float) -> str:
    return percent(share, decimals=1).replace(".0%", "%")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{round(max(value, 0), 2):g}"
