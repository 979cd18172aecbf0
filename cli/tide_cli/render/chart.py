"""The timeline in characters: a lane for each socket, a bar for each docking."""

from collections.abc import Iterator
from itertools import groupby, islice, zip_longest

from tide_cli.render.blocks import Line
from tide_cli.render.picture import LEGEND, Bar, LetterKeys, Mark, Picture
from tide_cli.render.screen import Screen, Style, pad, width_of, wrap

_MOST_STRIPS = 4
_AXIS_LABEL_COLUMNS = 8
_TOO_FAR_OFF = "The first docking is too far off to chart."
# For each thing drawn: its character, the same in ASCII, and its style.
_GLYPHS: dict[str, tuple[str, str, Style]] = {
    "amber": ("▒", "+", "amber"),
    "neutral": ("█", "=", None),
    "violet": ("░", "~", "violet"),
    "cut": ("x", "x", "error"),
    "now": ("▼", "v", "strong"),
    "change": ("!", "!", "warning"),
    "round": ("┊", ":", "dim"),
    "axis": ("─", "-", "dim"),
    "tick": ("┬", "+", "dim"),
}


class _Row:
    """One line of the plot, a cell for each column."""

    def __init__(self, screen: Screen, width: int) -> None:
        self._screen = screen
        self.cells: list[tuple[str, Style]] = [(" ", None)] * width

    def draw(self, glyph: str, start: int, stop: int) -> None:
        drawn, plain, style = _GLYPHS[glyph]
        self.cells[start:stop] = [(self._screen.pick(drawn, plain), style)] * len(
            self.cells[start:stop]
        )

    def has_room(self, start: int, width: int) -> bool:
        """Room for text, and for a space on either side of it."""
        around = self.cells[max(start - 1, 0) : start + width + 1]
        return 0 <= start <= len(self.cells) - width and all(cell == (" ", None) for cell in around)

    def write(self, start: int, text: str, style: Style = None) -> None:
        width = max(width_of(text), 1)
        self.cells[start : start + width] = [(text, style), *[("", style)] * (width - 1)]

    def line(self, gutter: str) -> Line:
        runs = groupby(self.cells, key=lambda cell: cell[1])
        return [
            (gutter, "strong"),
            *(("".join(text for text, _ in run), style) for style, run in runs),
        ]


class _Strip:
    def __init__(
        self, picture: Picture, screen: Screen, width: int, start: int, length: int
    ) -> None:
        self._picture = picture
        self._screen = screen
        self._width = width
        self._start = start
        self._length = length
        self.stop = min(start + length, picture.stop)
        self.lanes = picture.lanes(start, self.stop)
        self.marks = list(picture.marks(start, self.stop))
        self.bars = list(picture.bars(start, self.stop))

    def axis(self) -> Iterator[_Row]:
        names, line = self._row(), self._row()
        line.draw("axis", 0, self._column(self.stop))
        most = max(
            self._width * (self.stop - self._start) // self._length // _AXIS_LABEL_COLUMNS, 1
        )
        for t, name in self._picture.axis(self._start, self.stop, most):
            column = self._inner_column(t)
            line.draw("tick", column, column + 1)
            if names.has_room(column, len(name)):
                names.write(column, name, "dim")
        yield from (names, line)
        yield from self._mark_rows()

    def lane(self, socket: int, keys: LetterKeys) -> tuple[_Row, _Row]:
        names, bars = self._row(), self._row()
        for mark in self.marks:
            if mark.kind != "now":
                bars.draw(mark.kind, self._inner_column(mark.t), self._inner_column(mark.t) + 1)
        own = [bar for bar in self.bars if bar.socket == socket]
        since = 0
        for bar, following in zip_longest(own, own[1:]):
            self._draw(bars, bar)
            until = self._column(following.start) - 1 if following else self._width
            self._name(names, bar, range(since, until), keys)
            since = self._column(bar.end)
        return names, bars

    def _mark_rows(self) -> list[_Row]:
        """The rows that name the marks.

        Now and changes are always named, on another line if need be; rounds where they fit.
        """
        rows = [self._row()] if self.marks else []
        for mark in sorted(self.marks, key=lambda mark: mark.kind == "round"):
            if not any(self._write_mark(row, mark) for row in rows) and mark.kind != "round":
                rows.append(self._row())
                self._write_mark(rows[-1], mark)
        return rows

    def _write_mark(self, row: _Row, mark: Mark) -> bool:
        drawn, plain, style = _GLYPHS[mark.kind]
        glyph, column = self._screen.pick(drawn, plain), self._inner_column(mark.t)
        text = f"{glyph}{mark.text}"
        if column + len(text) > self._width:
            text, column = f"{mark.text}{glyph}", column - len(mark.text)
        if fits := row.has_room(column, len(text)):
            row.write(column, text, style)
        return fits

    def _draw(self, row: _Row, bar: Bar) -> None:
        first = self._inner_column(bar.start)
        last = max(self._column(bar.end), first + 1)
        row.draw("neutral", first, last)
        # Each tint gets at least one column, unless that would leave none for the rest.
        if max(bar.start, self._start) < bar.amber_ends:
            row.draw("amber", first, min(max(self._column(bar.amber_ends), first + 1), last))
        if bar.violet_begins < min(bar.end, self.stop):
            row.draw("violet", max(min(self._column(bar.violet_begins), last - 1), first), last)
        if bar.cut_start and bar.start >= self._start:
            row.draw("cut", first, first + 1)
        if bar.cut_end and bar.end <= self.stop:
            row.draw("cut", last - 1, last)

    def _name(self, row: _Row, bar: Bar, room: range, keys: LetterKeys) -> None:
        label, first = self._screen.safe(bar.label), self._inner_column(bar.start)
        # At the right edge a name may slide left, but never over the bar before.
        column = min(first, self._width - width_of(label))
        fits = min(room.start, first) <= column <= room.stop - width_of(label)
        if not fits or not row.has_room(column, width_of(label)):
            label = keys.key_for(label)
            column = min(first, self._width - len(label))
        if all(cell == (" ", None) for cell in row.cells[column : column + width_of(label)]):
            row.write(column, label)

    def _row(self) -> _Row:
        return _Row(self._screen, self._width)

    def _column(self, t: int) -> int:
        within = min(max(t, self._start), self.stop) - self._start
        return (2 * within * self._width + self._length) // (2 * self._length)

    def _inner_column(self, t: int) -> int:
        return min(self._column(t), self._width - 1)


def draw_chart(picture: Picture, screen: Screen, goes_on: bool = False) -> Iterator[Line]:
    longest_name = max(width_of(screen.safe(name)) for name in picture.lane_names)
    names_fit = longest_name <= screen.width // 5
    last_socket = max(picture.lanes(picture.start, picture.stop))
    gutter = (longest_name if names_fit else len(str(last_socket))) + 2
    width = screen.width - gutter
    longest_label = max(width_of(screen.safe(label)) for label in picture.labels)
    columns_a_cycle = min(max(longest_label + 1, 8), 16)

    keys, drawn, stop = LetterKeys(picture), {"amber", "neutral", "violet"}, picture.stop
    spans = islice(picture.strips(width / columns_a_cycle), _MOST_STRIPS)
    strips = [_Strip(picture, screen, width, start, length) for start, length in spans]
    if not any(strip.bars for strip in strips):
        for line in wrap(_TOO_FAR_OFF, screen.width):
            yield [(line, "dim")]
        return
    for strip in strips:
        yield from (row.line(" " * gutter) for row in strip.axis())
        for socket, name in strip.lanes.items():
            names, bars = strip.lane(socket, keys)
            yield names.line(" " * gutter)
            yield bars.line(pad(screen.safe(name) if names_fit else str(socket), gutter))
        yield []
        drawn.update("cut" for bar in strip.bars if bar.cut_start or bar.cut_end)
        drawn.update(mark.kind for mark in strip.marks)
        stop = strip.stop

    yield from _legend(screen, drawn)
    remarks = [", ".join(keys.legend())]
    if not names_fit:
        lanes = dict.fromkeys(lane for strip in strips for lane in strip.lanes.items())
        remarks.append(f"Sockets: {', '.join(f'{socket} = {name}' for socket, name in lanes)}")
    if goes_on or stop < picture.stop:
        remarks.append(f"The chart stops at {picture.when(stop)}; the table goes on.")
    for remark in filter(None, remarks):
        for line in wrap(remark, screen.width):
            yield [(line, "dim")]


def _legend(screen: Screen, drawn: set[str]) -> Iterator[Line]:
    line: list[tuple[str, Style]] = []
    for name, meaning in LEGEND.items():
        if name in drawn:
            glyph, plain, style = _GLYPHS[name]
            if sum(len(text) for text, _ in line) + len(meaning) + 2 > screen.width:
                yield line
                line = []
            line += [(screen.pick(glyph, plain), style), (f" {meaning}   ", None)]
    yield line
