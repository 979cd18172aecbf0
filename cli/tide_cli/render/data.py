"""JSON and CSV, streamed."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tide.common.answer import JSON_FORMAT
from tide_cli.render.blocks import JsonKeys

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def render_json(keys: JsonKeys, ascii: bool = False) -> Iterator[str]:
    """One object, with a line for each key and for each item of a list."""
    encode = json.JSONEncoder(ensure_ascii=ascii).encode
    yield f'{{\n  "format": {JSON_FORMAT}'
    for key, value in keys.items() if isinstance(keys, Mapping) else keys:
        yield f",\n  {encode(key)}: "
        if isinstance(value, Iterator | list | tuple):
            opening = "["
            for item in value:
                yield f"{opening}\n    {encode(item)}"
                opening = ","
            yield "[]" if opening == "[" else "\n  ]"
        else:
            yield encode(value)
    yield "\n}\n"


def render_csv(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """A row that is one string is a line already, made with `csv_cells`."""
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\n")
    for row in rows:
        if isinstance(row, str):
            yield row
            continue
        writer.writerow([cell if type(cell) is int else _cell(cell) for cell in row])
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def csv_cells(*cells: object) -> str:
    """A part of a line, for a long report that writes the same cells many times over."""
    return next(render_csv([cells]))[:-1]


def csv_seed(seed: int) -> str:
    """In hex, since a spreadsheet rounds long decimal numbers even when they are quoted."""
    return f"0x{seed:016x}"


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A leading apostrophe is how a spreadsheet is told "this is text, not a formula".
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return str(value).lower() if isinstance(value, bool) else value
