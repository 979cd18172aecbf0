"""A report's rows as an Excel workbook: names first, real dates, and text that stays text."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain, count, islice
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter

from tide.config.times import to_datetime
from tide.planning.asking.clocks import WallClock
from tide.planning.asking.question import Question
from tide.schedule.epochs import period_at
from tide_cli.render.blocks import Block, Facts, Heading, Moment, Text, in_text
from tide_cli.render.screen import width_of

MOST_ROWS = 1_048_575  # what a sheet holds under its header

# An integer in a column of one of these names is a time, as is a `Moment` in any other.
_TIME_COLUMNS = frozenset(
    {"t", "at", "from", "to", "start", "end", "docks", "leaves", "returns", "origin"}
    | {"next_start", "next_boundary", "takes_effect", "effective", "first_difference"}
)
_FIRST_COLUMNS = ("label", "socket_name", "next_label", "labels")
_LABELS = {"land": "label", "lands": "labels", "next_land": "next_label"}
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits
_ROWS_MEASURED = 200
_WIDEST_COLUMN = 60
_DATE_WIDTH = 29

Row = Sequence[object]


def render_workbook(
    rows: Iterable[Row], question: Question | None, page: Callable[[], Iterable[Block]] = tuple
) -> bytes:
    """A workbook's bytes.

    `rows` begins with the header. With a `question`, lands, sockets and times are spelt out.

    The last sheet has the opening of the report's `page`: its answer, and what was asked.
    """
    remaining = _readable(iter(rows), question)
    header = next(remaining, ())
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = os.path.join(folder, "report.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = _Book(xlsxwriter.Workbook(path, options))
        for number in count(1):
            first = list(islice(remaining, min(_ROWS_MEASURED, MOST_ROWS)))
            if number > 1 and not first:
                break
            name = "Report" if number == 1 else f"Report {number}"
            book.add_sheet(name, header, first, islice(remaining, MOST_ROWS - len(first)))
        if facts := [*_opening(page()), *_units(question)]:
            book.add_sheet("About", ("fact", "value"), facts, ())
        book.close()
        with open(path, "rb") as file:
            return file.read()


def _readable(rows: Iterator[Row], question: Question | None) -> Iterator[Row]:
    header = [str(title) for title in next(rows, ())]
    added = _added_columns(header, question)
    titles = [*added, *header]
    order = sorted(range(len(titles)), key=lambda n: (*_FIRST_COLUMNS, titles[n]).index(titles[n]))
    yield [titles[n] for n in order]
    clock = question.clock if question else None
    for row in rows:
        cells = dict(zip(header, row, strict=False))
        names = [_name(title, cells, question) for title in added if question]
        values = [*names, *row, *[None] * (len(header) - len(row))]
        yield [_value(titles[n], values[n], clock) for n in order]


def _added_columns(header: Sequence[str], question: Question | None) -> list[str]:
    if question is None or question.world.tuning is None:
        return []
    added = [label for land, label in _LABELS.items() if land in header]
    if "socket" in header and any(p.tuning.socket_names for p in question.world.periods):
        added.append("socket_name")
    return [title for title in added if title not in header]


def _name(title: str, cells: dict[str, object], question: Question) -> str | None:
    world = question.world
    if title != "socket_name":
        lands = cells.get(title.replace("label", "land"))
        if not isinstance(lands, str):
            return None
        is_list = title == "labels" and lands not in world.lands
        return ", ".join(map(world.label, lands.split(",") if is_list else [lands]))
    socket, t = cells.get("socket"), cells.get("start")
    names = period_at(world.periods, t if isinstance(t, int) else question.now).tuning.socket_names
    return names[socket] if isinstance(socket, int) and socket < len(names) else None


def _value(title: str, value: Any, clock: object) -> object:
    if hasattr(value, "item"):  # one of numpy's numbers
        value = value.item()
    if value is None or isinstance(value, bool):
        return value
    if title == "seed" or title.endswith("_seed"):
        return str(int(value, 16) if str(value).startswith("0x") else value)
    if not isinstance(value, int):
        return value
    if isinstance(clock, WallClock) and (title in _TIME_COLUMNS or isinstance(value, Moment)):
        moment = to_datetime(value, clock.zone)
        # Excel's dates are right only from March 1900.
        return moment if moment and moment.year > 1900 else clock.full(value)
    return value if abs(value) < _LARGEST_EXACT else str(value)


def _opening(page: Iterable[Block]) -> Iterator[Row]:
    for number, block in enumerate(in_text(page)):
        if isinstance(block, Facts):
            yield from block.pairs
        elif isinstance(block, Text) or (isinstance(block, Heading) and not number):
            yield "Note" if number else "Answer", block.text
        else:
            return


def _units(question: Question | None) -> Iterator[Row]:
    if question and isinstance(question.clock, WallClock):
        yield "Time zone", str(question.clock.zone)
        yield "Durations", "in seconds"
    elif question:
        yield "Times and durations", "in ticks"


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._bold = workbook.add_format({"bold": True, "bottom": 1})
        self._text = workbook.add_format({"num_format": "@"})
        self._dates: dict[str, Any] = {}
        # Fixed, so that the same report is the same file.
        workbook.set_properties({"created": datetime(2000, 1, 1)})

    def add_sheet(self, name: str, header: Row, first: list[Row], rest: Iterable[Row]) -> None:
        sheet = self._workbook.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for column, title in enumerate(header):
            widths = [width_of(str(title)) + 2, *(_width(row[column]) for row in first)]
            sheet.set_column(column, column, min(max(widths) + 2, _WIDEST_COLUMN))
            self._write(sheet, 0, column, title, self._bold)
        line = 0
        for line, row in enumerate(chain(first, rest), 1):
            for column, value in enumerate(row):
                self._write(sheet, line, column, value, self._text)
        if header:
            sheet.autofilter(0, 0, line, len(header) - 1)

    def close(self) -> None:
        try:
            self._workbook.close()
        except xlsxwriter.exceptions.FileCreateError as failure:
            raise failure.args[0] from None

    def _write(self, sheet: Any, line: int, column: int, value: object, style: Any) -> None:
        if value is None or value == "":
            return
        if isinstance(value, bool):
            sheet.write_boolean(line, column, value)
        elif isinstance(value, int | float) and abs(value) < float("inf"):
            sheet.write_number(line, column, value)
        elif isinstance(value, datetime):
            sheet.write_datetime(line, column, value.replace(tzinfo=None), self._date_style(value))
        elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):
            # The writer would take this for its own markup, so hand it over in pieces.
            sheet.write_rich_string(line, column, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(line, column, text, style)

    def _date_style(self, moment: datetime) -> Any:
        """A cell has no zone, so its format shows the offset."""
        offset = "UTC" if moment.tzinfo is UTC else moment.isoformat()[19:]
        pattern = f'ddd yyyy-mm-dd hh:mm{":ss" if moment.second else ""} "{offset}"'
        if pattern not in self._dates:
            self._dates[pattern] = self._workbook.add_format({"num_format": pattern})
        return self._dates[pattern]


def _width(value: object) -> int:
    return _DATE_WIDTH if isinstance(value, datetime) else width_of(str(value))
