"""Lay the timeline out in pixels, a strip at a time, for the SVG template."""

import colorsys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from tide.common.wording import Words
from tide_cli.render.picture import LEGEND, Band, Bar, LetterKeys, Picture
from tide_cli.render.screen import width_of, wrap

WIDTH = 960

_CYCLES_IN_STRIP = 5
_AXIS_LABEL_WIDTH = 56
_AXIS_HEIGHT = 22
_MARK_HEIGHT = 15
_BAND_LANE_HEIGHT = 22
_SOCKET_LANE_HEIGHT = 38
# Names at the left stay in view as a phone scrolls the rest, so they must leave it room.
_LETTERS_IN_LANE_NAME = 15
_LEAST_TOUCHABLE = 14
# Room for the key letter of a bar that starts at a strip's very end.
_RIGHT_MARGIN = 12
# None of these is near amber or violet.
_LAND_COLOURS = (
    *("#6fb7a8", "#e8929c", "#7fb0e0", "#9cc56b", "#a9aeb4", "#3b8a62", "#c4525f"),
    *("#38799f", "#bfe6cf", "#f3cbd3", "#75863f", "#55d3e3", "#666f77", "#c3dcf5"),
)
NIGHT = ""  # no player or event can have this name


class Label(NamedTuple):
    x: float
    y: float
    text: str
    kind: str = ""


class Box(NamedTuple):
    x: float
    y: float
    width: float


class BandShape(NamedTuple):
    """A band as it is drawn. `touch` is a box wide enough for a finger."""

    lane: str
    box: Box
    touch: Box
    text: str
    details: str


class Shape(NamedTuple):
    bar: Bar
    colour: str
    details: str
    whole: Box
    amber: Box
    violet: Box
    cuts: list[float]
    name: Label


class Gridline(NamedTuple):
    """A vertical line from `top` to the foot of the strip."""

    x: float
    top: float
    kind: str


@dataclass(slots=True)
class Strip:
    """Times from `start` up to `stop`, on a scale that fits `length` from `left` to `right`."""

    start: int
    stop: int
    length: int
    caption: str
    left: float
    right: float = WIDTH - _RIGHT_MARGIN
    height: float = 0
    ticks: list[Label] = field(default_factory=list)
    lane_names: list[Label] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)
    rules: list[Gridline] = field(default_factory=list)
    nights: list[Box] = field(default_factory=list)
    bands: list[BandShape] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)


class Drawing(NamedTuple):
    strips: list[Strip]
    keys: list[str]

    @property
    def legend(self) -> list[tuple[str, str]]:
        """Each kind of thing that is drawn, with its meaning."""
        drawn = {"amber", "violet"}
        for strip in self.strips:
            drawn.update(rule.kind for rule in strip.rules)
            drawn.update("cut" for shape in strip.shapes if shape.cuts)
            drawn.update("unlisted" for shape in strip.shapes if not shape.bar.is_listed)
            drawn.update("night" for _ in strip.nights)
        return [(kind, meaning) for kind, meaning in LEGEND.items() if kind in drawn]


def lay_out(
    picture: Picture, band_lanes: Sequence[str], bands: Callable[[int, int], Iterable[Band]]
) -> Drawing:
    """Bands in the lane `NIGHT` shade the whole strip; the others each have a lane."""
    keys = LetterKeys(picture)
    strips = [
        _Plotter(picture, band_lanes, keys, start, length).plot(bands)
        for start, length in picture.strips(_CYCLES_IN_STRIP)
    ]
    return Drawing(strips, keys.legend())


def land_colour(number: int) -> str:
    """A land's colour, by its place in the config: the same for any seed, span or filter."""
    if number < len(_LAND_COLOURS):
        return _LAND_COLOURS[number]
    # Greens to blues, stepped by the golden ratio so that neighbours differ most.
    hue, lightness = 85 + 125 * (number * 0.618034 % 1), 0.38 + 0.42 * (number * 0.41421 % 1)
    channels = colorsys.hls_to_rgb(hue / 360, lightness, 0.45)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


class _Plotter:
    def __init__(
        self, picture: Picture, band_lanes: Sequence[str], keys: LetterKeys, start: int, length: int
    ) -> None:
        self._picture = picture
        self._band_lanes = band_lanes
        self._keys = keys
        self._start = start
        self._stop = min(start + length, picture.stop)
        self._length = length
        names = [*map(_socket_title, picture.lane_names), *band_lanes]
        lines = [line for name in names for line in _lane_lines(name, most=2) or ["A"]]
        self._left = round(max(map(text_width, lines))) + 10
        caption = Words("From ", picture.when(start))
        self._strip = Strip(start, self._stop, length, caption=caption, left=self._left)

    def plot(self, bands: Callable[[int, int], Iterable[Band]]) -> Strip:
        strip, span = self._strip, (self._start, self._stop)
        self._axis()
        self._marks()
        every_band = list(bands(*span))
        strip.nights = [
            self._box(b.start, b.end, strip.height) for b in every_band if b.lane == NIGHT
        ]
        for lane in self._band_lanes:
            self._band_lane(lane, [band for band in every_band if band.lane == lane])
        bars = list(self._picture.bars(*span))
        for socket, name in self._picture.lanes(*span).items():
            self._socket_lane(_socket_title(name), [bar for bar in bars if bar.socket == socket])
        strip.shapes.sort(key=lambda shape: shape.bar.start)  # the order of keyboard focus
        strip.height += 4
        return strip

    def _axis(self) -> None:
        most = max(int(self._x(self._stop) - self._left) // _AXIS_LABEL_WIDTH, 1)
        for t, name in self._picture.axis(self._start, self._stop, most):
            fits = self._x(t) + text_width(name) <= WIDTH
            self._strip.ticks.append(Label(self._x(t), 14, name if fits else ""))
        self._strip.height = _AXIS_HEIGHT

    def _marks(self) -> None:
        strip = self._strip
        row_ends: list[float] = []
        for mark in self._picture.marks(self._start, self._stop):
            x, width = self._x(mark.t), text_width(mark.text)
            text_x = x + 4 if x + width < WIDTH else x - width
            row = next((n for n, end in enumerate(row_ends) if end <= text_x), len(row_ends))
            # Crowded rounds keep their lines but lose their numbers, which each bar also has.
            is_named = mark.kind != "round" or row < 2
            top = strip.height + row * _MARK_HEIGHT * is_named
            strip.rules.append(Gridline(x, top, mark.kind))
            if is_named:
                row_ends[row : row + 1] = [text_x + width]
                strip.labels.append(Label(round(text_x, 1), top + 11, mark.text, mark.kind))
        strip.height += len(row_ends) * _MARK_HEIGHT + 2

    def _band_lane(self, lane: str, bands: list[Band]) -> None:
        strip = self._strip
        self._lane_name(lane, strip.height + 15, most_lines=1)
        for band in bands:
            box = self._box(band.start, band.end, strip.height + 3)
            text = band.text if text_width(band.text) + 4 < box.width else ""
            start, end = map(self._picture.when, (band.start, band.end))
            details = Words(f"{band.text or lane}\nFrom ", start, "\nUntil ", end)
            margin = max(_LEAST_TOUCHABLE - box.width, 0) / 2
            touch = Box(round(box.x - margin, 1), box.y, round(box.width + 2 * margin, 1))
            shown = box._replace(width=max(box.width, 2))
            strip.bands.append(BandShape(lane, shown, touch=touch, text=text, details=details))
        strip.height += _BAND_LANE_HEIGHT

    def _socket_lane(self, name: str, bars: list[Bar]) -> None:
        strip = self._strip
        y = strip.height + 17
        self._lane_name(name, y + 13, most_lines=2)
        # A name may slide left from the strip's end, but not over the name or the bar before.
        taken: float = self._left
        for bar, following in zip_longest(bars, bars[1:]):
            whole = self._box(bar.start, bar.end, y)
            until = self._x(following.start) if following else WIDTH
            text, x = bar.label, min(whole.x, WIDTH - text_width(bar.label))
            if x < taken or x + text_width(text) > until:
                text, x = self._key_for(bar.label) if bar.is_listed else "", whole.x
            taken = max(x + text_width(text), self._x(bar.end))
            edges = [
                t for t, is_cut in ((bar.start, bar.cut_start), (bar.end, bar.cut_end)) if is_cut
            ]
            strip.shapes.append(
                Shape(
                    bar,
                    colour=land_colour(bar.land_number),
                    details=bar.details(),
                    whole=whole._replace(width=max(whole.width, 1)),
                    amber=self._box(bar.start, bar.amber_ends, y),
                    violet=self._box(bar.violet_begins, bar.end, y),
                    cuts=[self._x(t) for t in edges if self._start <= t <= self._stop],
                    name=Label(round(x, 1), y - 4, text),
                )
            )
        strip.height += _SOCKET_LANE_HEIGHT

    def _lane_name(self, name: str, y: float, most_lines: int) -> None:
        lines = _lane_lines(name, most_lines) or [self._key_for(name)]
        for above, line in enumerate(reversed(lines)):
            self._strip.lane_names.append(Label(0, y - 13 * above, line))

    def _key_for(self, name: str) -> str:
        key = self._keys.key_for(name)
        self._strip.keys[key] = name
        return key

    def _box(self, start: int, end: int, y: float) -> Box:
        return Box(self._x(start), y, round(self._x(end) - self._x(start), 1))

    def _x(self, t: int) -> float:
        within = min(max(t, self._start), self._stop) - self._start
        return round(self._left + within / self._length * (self._strip.right - self._left), 1)


def _socket_title(name: str) -> str:
    return f"Socket {name}" if name.isdecimal() else name


def _lane_lines(name: str, most: int) -> list[str]:
    """Nothing, if it does not fit."""
    lines = wrap(name, _LETTERS_IN_LANE_NAME)
    return (
        lines if len(lines) <= most and max(map(width_of, lines)) <= _LETTERS_IN_LANE_NAME else []
    )


def text_width(text: str) -> float:
    """Generous for a 12 px sans-serif, whichever the reader has."""
    broad, capitals = sum(map(text.count, "MWmw@%")), sum(map(str.isupper, text))
    return 7 * width_of(text) + 4.5 * broad + 1.8 * capitals
