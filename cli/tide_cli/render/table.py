"""A table as padded lines, streamed. Nothing is ever cut: a narrow screen gets more lines."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from tide_cli.render.blocks import Column, Table, TableNote
from tide_cli.render.screen import Screen, pad, width_of, wrap

_GAP = "  "
_ROWS_MEASURED = 500
_NARROWEST_WRAP = 16

Cells = Sequence[str]
# The lines of the header, and a way to turn a row into lines.
Arrangement = tuple[list[str], Callable[[Cells], list[str]]]


class _Measured:
    """A table with the width of each column, judging by its first rows."""

    def __init__(self, table: Table, screen: Screen) -> None:
        rows = (row if isinstance(row, TableNote) else _safe(row, screen) for row in table.rows)
        first = list(islice(rows, _ROWS_MEASURED))
        self.rows = chain(first, rows)
        self.columns = [c._replace(title=screen.safe(c.title)) for c in table.columns]
        cells = [row for row in first if not isinstance(row, TableNote)]
        goes_on = len(first) == _ROWS_MEASURED
        self.widths = [
            max(
                column.least_width,
                column.widest if goes_on else 0,
                *(width_of(r[n]) for r in cells),
            )
            for n, column in enumerate(self.columns)
        ]


def table_lines(table: Table, screen: Screen) -> Iterator[str]:
    measured, (header, lines_of) = _fitted(table, screen)
    yield from (screen.paint(line, "strong") for line in header)
    for row in measured.rows:
        if isinstance(row, TableNote):
            text = f"-- {row.text} --" if row.divides else row.text
            for line in wrap(screen.safe(text), screen.width):
                yield screen.paint(line, row.style)
        else:
            yield from lines_of(row)


def _fitted(table: Table, screen: Screen) -> tuple[_Measured, Arrangement]:
    whole = _Measured(table, screen)
    for each in chain([whole], (_Measured(other, screen) for other in table.narrower)):
        if layout := _one_line(each.columns, each.widths, screen.width):
            return each, layout
    folded = _several_lines(whole.columns, whole.widths, screen.width)
    return whole, folded or _stacked(whole.columns, screen.width)


def _safe(cells: Cells, screen: Screen) -> Cells:
    whole = "".join(cells)
    return cells if whole.isascii() and whole.isprintable() else [*map(screen.safe, cells)]


def _one_line(columns: Sequence[Column], widths: Sequence[int], room: int) -> Arrangement | None:
    titles = [width_of(column.title) for column in columns]
    body = list(map(max, titles, widths))
    head = list(body)
    for n in range(1, len(columns)):
        # When room is short, a title over short numbers leans into the space to its left.
        if _total(body) > room and columns[n].right and not columns[n - 1].right:
            lean = min(body[n] - widths[n], head[n - 1] - titles[n - 1])
            body[n] -= lean
            head[n - 1] -= lean
    if _total(body) > room:
        return None
    template = _GAP.join(
        f"{{:{'>' if c.right else '<'}{w or ''}}}" for c, w in zip(columns, body, strict=True)
    )

    def lines_of(cells: Cells) -> list[str]:
        line = template.format(*cells)
        return [line.rstrip() if line.isascii() else _join(cells, columns, body)]

    return [_join([column.title for column in columns], columns, head)], lines_of


def _several_lines(
    columns: Sequence[Column], widths: Sequence[int], room: int
) -> Arrangement | None:
    stacks: list[list[int]] = []
    for n, column in enumerate(columns):
        if column.fold:
            stacks[-1].append(n)
        else:
            stacks.append([n])
    tops = [columns[stack[0]] for stack in stacks]
    sizes = [max(max(widths[n], width_of(columns[n].title)) for n in stack) for stack in stacks]
    while _total(sizes) > room:
        wrappable = [n for n, top in enumerate(tops) if top.wrap and sizes[n] > _NARROWEST_WRAP]
        if not wrappable:
            return None
        sizes[max(wrappable, key=sizes.__getitem__)] -= 1

    def lines_of(cells: Cells) -> list[str]:
        parts = [
            [line for n in stack for line in wrap(cells[n], size)]
            for stack, size in zip(stacks, sizes, strict=True)
        ]
        return [
            text for line in zip_longest(*parts, fillvalue="") if (text := _join(line, tops, sizes))
        ]

    return lines_of([column.title for column in columns]), lines_of


def _stacked(columns: Sequence[Column], room: int) -> Arrangement:
    def lines_of(cells: Cells) -> list[str]:
        lines = []
        for column, cell in zip(columns, cells, strict=True):
            if cell:
                label = f"{column.title}: " if column.title else ""
                if width_of(label + cell) <= room:
                    lines.append(label + cell)
                else:
                    lines += [label.rstrip(), *(f"  {line}" for line in wrap(cell, room - 2))]
        return [*lines, ""]

    return [], lines_of


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _join(cells: Cells, columns: Sequence[Column], widths: Sequence[int]) -> str:
    return _GAP.join(map(pad, cells, widths, (column.right for column in columns))).rstrip()
