"""Lay the timeline out in pixels, a strip at a time, for the SVG template."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from tide_cli.render.picture import Band, Bar, Keys, Picture
from tide_cli.render.screen import width_of

WIDTH = 960

_CYCLES_IN_STRIP = 5
_AXIS_LABEL_WIDTH = 56
_AXIS_HEIGHT = 22
_MARK_HEIGHT = 15
_BAND_LANE_HEIGHT = 22
_SOCKET_LANE_HEIGHT = 38
_LETTER_WIDTH = 7.2  # a generous mean for a 12 px sans-serif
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
    text: str = ""
    details: str = ""


class Shape(NamedTuple):
    bar: Bar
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
    caption: str
    height: float = 0
    labels: list[Label] = field(default_factory=list)
    rules: list[Gridline] = field(default_factory=list)
    nights: list[Box] = field(default_factory=list)
    bands: list[Box] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)


class Drawing(NamedTuple):
    strips: list[Strip]
    keys: list[str]


def lay_out(
    picture: Picture, band_lanes: Sequence[str], bands: Callable[[int, int], Iterable[Band]]
) -> Drawing:
    """Bands in the lane `NIGHT` shade the whole strip; the others each have a lane."""
    keys = Keys()
    strips = [
        _Plotter(picture, band_lanes, keys, start, length).plot(bands)
        for start, length in picture.strips(_CYCLES_IN_STRIP)
    ]
    return Drawing(strips, keys.legend())


class _Plotter:
    def __init__(
        self, picture: Picture, band_lanes: Sequence[str], keys: Keys, start: int, length: int
    ) -> None:
        self._picture = picture
        self._band_lanes = band_lanes
        self._keys = keys
        self._start = start
        self._stop = min(start + length, picture.stop)
        self._length = length
        self._lanes = {s: f"Socket {n}" if n == str(s) else n for s, n in picture.lanes.items()}
        longest = max(map(_text_width, [*self._lanes.values(), *band_lanes]))
        self._left = min(longest, WIDTH / 5) + 12
        self._strip = Strip(f"From {picture.when(start)}")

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
        for socket, name in self._lanes.items():
            self._socket_lane(name, [bar for bar in bars if bar.socket == socket])
        strip.shapes.sort(key=lambda shape: shape.bar.start)  # the order of keyboard focus
        strip.height += 4
        return strip

    def _axis(self) -> None:
        most = max(int(self._x(self._stop) - self._left) // _AXIS_LABEL_WIDTH, 1)
        for t, name in self._picture.axis(self._start, self._stop, most):
            self._strip.rules.append(Gridline(self._x(t), 4, "day"))
            if self._x(t) + _text_width(name) <= WIDTH:
                self._strip.labels.append(Label(self._x(t) + 3, 14, name, "axis"))
        self._strip.height = _AXIS_HEIGHT

    def _marks(self) -> None:
        strip = self._strip
        row_ends: list[float] = []
        for mark in self._picture.marks(self._start, self._stop):
            x, width = self._x(mark.t), _text_width(mark.text)
            text_x = x + 4 if x + width < WIDTH else x - width
            row = next((n for n, end in enumerate(row_ends) if end <= text_x), len(row_ends))
            # Crowded rounds keep their lines but lose their numbers, which each bar also has.
            is_named = mark.kind != "round" or row < 2
            top = strip.height + row * _MARK_HEIGHT * is_named
            strip.rules.append(Gridline(x, top, mark.kind))
            if is_named:
                row_ends[row : row + 1] = [text_x + width]
                strip.labels.append(Label(text_x, top + 11, mark.text, mark.kind))
        strip.height += len(row_ends) * _MARK_HEIGHT + 2

    def _band_lane(self, lane: str, bands: list[Band]) -> None:
        strip = self._strip
        self._lane_name(lane, strip.height + 15)
        for band in bands:
            box = self._box(band.start, band.end, strip.height + 3)
            text = band.text if _text_width(band.text) + 4 < box.width else ""
            start, end = map(self._picture.when, (band.start, band.end))
            details = f"{band.text or lane}\n{start}\nto {end}"
            strip.bands.append(box._replace(width=max(box.width, 2), text=text, details=details))
        strip.height += _BAND_LANE_HEIGHT

    def _socket_lane(self, name: str, bars: list[Bar]) -> None:
        strip = self._strip
        y = strip.height + 17
        self._lane_name(name, y + 13)
        taken = self._left
        for bar, following in zip_longest(bars, bars[1:]):
            whole = self._box(bar.start, bar.end, y)
            until = self._x(following.start) if following else WIDTH
            text, x = bar.label, min(whole.x, WIDTH - _text_width(bar.label))
            if x < taken or x + _text_width(text) > until:
                text = self._keys.key_for(bar.label)
                x = min(whole.x, WIDTH - _text_width(text))
            taken = x + _text_width(text)
            edges = [*[bar.start] * bar.cut_start, *[bar.end] * bar.cut_end]
            strip.shapes.append(
                Shape(
                    bar,
                    whole._replace(width=max(whole.width, 1)),
                    amber=self._box(bar.start, bar.amber_ends, y),
                    violet=self._box(bar.violet_begins, bar.end, y),
                    cuts=[self._x(t) for t in edges if self._start <= t <= self._stop],
                    name=Label(x, y - 4, text),
                )
            )
        strip.height += _SOCKET_LANE_HEIGHT

    def _lane_name(self, name: str, y: float) -> None:
        text = name if _text_width(name) < self._left else self._keys.key_for(name)
        self._strip.labels.append(Label(0, y, text, "lane"))

    def _box(self, start: int, end: int, y: float) -> Box:
        return Box(self._x(start), y, round(self._x(end) - self._x(start), 1))

    def _x(self, t: int) -> float:
        within = min(max(t, self._start), self._stop) - self._start
        return round(self._left + within / self._length * (WIDTH - self._left - 1), 1)


def _text_width(text: str) -> float:
    return width_of(text) * _LETTER_WIDTH
