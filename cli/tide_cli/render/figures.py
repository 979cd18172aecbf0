"""Small pictures in characters: a histogram, and a week of hours."""

from collections.abc import Iterator, Sequence

from tide.config.times import WEEKDAYS
from tide_cli.render.blocks import Bin, Line
from tide_cli.render.screen import Screen, wrap


def draw_histogram(bins: Sequence[Bin], screen: Screen) -> Iterator[Line]:
    bound = screen.pick(" ◄ F8 bound", " < F8 bound")
    most = max(each.waits for each in bins)
    labels = max(len(each.label) for each in bins)
    room = max(screen.width - labels - len(bound) - 11, 4)
    for label, waits, share, is_bound in bins:
        bar = screen.pick("█", "#") * -(-waits * room // most)
        lead = f"{label:>{labels}} {screen.pick('│', '|')}"
        yield [
            (lead, None),
            (bar, None),
            (f" {share}", "dim"),
            (bound * is_bound, "strong"),
        ]


def draw_week(grid: Sequence[Sequence[float | None]], screen: Screen) -> Iterator[Line]:
    """`grid` has the mean number of lands in, for each weekday and hour."""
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
