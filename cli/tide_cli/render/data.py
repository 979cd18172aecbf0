"""JSON and CSV, streamed."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import SimpleNamespace

from tide.common.answer import JSON_FORMAT, as_json
from tide.source.values import visible
from tide_cli.render.blocks import JsonKeys

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def render_json(keys: JsonKeys, ascii: bool = False) -> Iterator[str]:
    """One object, with a line for each key and for each item of a list."""
    encode = json.JSONEncoder(ensure_ascii=ascii).encode
    yield f'{{\n  "format": {JSON_FORMAT}'
    for key, value in keys.items() if isinstance(keys, Mapping) else keys:
        yield f",\n  {encode(key)}: "
        if isinstance(value := as_json(value), Iterator | list):
            opening = "["
            for item in value:
                yield f"{opening}\n    {encode(item)}"
                opening = ","
            yield "[]" if opening == "[" else "\n  ]"
        else:
            yield encode(value)
    yield "\n}\n"


def render_csv(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    # `writerow` returns what its file's `write` does, which here is the line itself.
    line_of = csv.writer(SimpleNamespace(write=str), lineterminator="\n").writerow
    return (line_of([cell if type(cell) is int else _cell(cell) for cell in row]) for row in rows)


def harmless(text: str) -> str:
    """Text for a terminal, with every control character spelt out but tabs and line ends."""
    return re.sub(r"(?:(?!\r\n)[^\n\t])+", lambda run: visible(run[0]), text)


def csv_seed(seed: int) -> str:
    """A seed in hex, since a spreadsheet rounds long decimal numbers even when they are quoted."""
    return f"0x{seed:016x}"


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A leading apostrophe is how a spreadsheet is told "this is text, not a formula".
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return str(value).lower() if isinstance(value, bool) else value
