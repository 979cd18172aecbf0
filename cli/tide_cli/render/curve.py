"""A curve in characters, about eight lines tall."""

from collections.abc import Iterator
from itertools import cycle, pairwise

from tide_cli.render.blocks import Curve, Line, Point
from tide_cli.render.scale import Scale, target_in_words, x_scale, y_scale
from tide_cli.render.screen import Screen, Style, pad, width_of, wrap

_ROWS = 8
_WIDEST = 64
_COLUMNS_A_POINT = 10


def draw_curve(curve: Curve, screen: Screen) -> Iterator[Line]:
    points = [point for series in curve.series for point in series.points]
    if all(point.y is None for point in points):
        return
    up, along = y_scale(curve, most_steps=4, with_intervals=False), x_scale(curve)
    steps = len(up.ticks) - 1
    top = steps * (_ROWS // steps) if steps else 0
    names = {round(up.share(y) * top): screen.safe(name) for y, name in up.ticks}
    margin = max(map(width_of, names.values()))
    width = max(min(screen.width - margin - 3, _WIDEST, _COLUMNS_A_POINT * len(along.ticks)), 2)
    cells = [[" "] * width for _ in range(top + 1)]

    def place(point: Point) -> tuple[int, float]:
        return round(along.share(point.x) * (width - 1)), up.share(point.y or 0) * top

    dash, dot, mark = map(screen.pick, "┄·◆", "-.@")
    for end in curve.target or ():
        if end is not None:
            cells[round(up.share(end) * top)] = [dash] * width
    for series in curve.series if curve.joined else ():
        for before, after in pairwise(sorted(series.points, key=lambda point: point.x)):
            if before.y is not None and after.y is not None:
                (left, low), (right, high) = place(before), place(after)
                for column in range(left + 1, right):
                    cells[round(low + (high - low) * (column - left) / (right - left))][column] = (
                        dot
                    )
    glyphs = list(zip(cycle(screen.pick("●○■□▲△x+", "*ox+#%&=")), curve.series, strict=False))
    drawn = [(glyph, p) for glyph, series in glyphs for p in series.points if p.y is not None]
    for glyph, point in sorted(drawn, key=lambda each: each[1].is_marked):
        column, row = place(point)
        cells[round(row)][column] = mark if point.is_marked else glyph

    yield from _words(curve.y_title, "strong", screen)
    for row in range(top, -1, -1):
        edge = screen.pick("┤", "+") if row in names else screen.pick("│", "|")
        name = pad(names.get(row, ""), margin, right=True)
        yield [(f"{name} {edge} ", "dim"), ("".join(cells[row]), None)]
    for line in _axis(along, width, screen):
        yield [(" " * (margin + 1) + line, "dim")]
    key = [curve.x_title]
    key += [f"{glyph} {series.name}" for glyph, series in glyphs if len(glyphs) > 1]
    key += [f"{mark} {curve.marked}"] * any(point.is_marked for _, point in drawn)
    key += [f"{dash} {target}"] if (target := target_in_words(curve)) else []
    yield from _words("   ".join(key), "dim", screen)


def _words(text: str, style: Style, screen: Screen) -> Iterator[Line]:
    for line in wrap(screen.safe(text), screen.width):
        yield [(line, style)]


def _axis(along: Scale, width: int, screen: Screen) -> tuple[str, str]:
    """The level axis, and under it the names of as many points as have room."""
    rule, names = [screen.pick("─", "-")] * (width + 1), ""
    for x, label in along.ticks:
        column, name = round(along.share(x) * (width - 1)) + 2, screen.safe(label)
        start = max(min(column - width_of(name) // 2, width + 2 - width_of(name)), 0)
        if not names or start > width_of(names) + 1:
            names = pad(names, start) + name
            rule[column - 1] = screen.pick("┬", "+")
    return screen.pick("└", "+") + "".join(rule), names
