"""A pandas or polars frame as the CSV that it stands for. Neither library is imported."""

import csv
import io
from collections.abc import Collection, Iterable
from datetime import timedelta
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from tide.planning.players.logs.cells import check_lines
from tide.planning.players.logs.columns import SAMPLE_ROWS

_ROWS_AT_ONCE = 50_000
_EXACT_FLOATS = 2**53


def is_frame(value: object) -> bool:
    return any(hasattr(type(value), method) for method in ("iterrows", "iter_columns"))


def as_csv(frame: Any, *, rows: int | None = None, only: Collection[int] = ()) -> io.BytesIO:
    """A frame's first `rows`, or all.

    For speed, columns other than `only` are blank past the rows by which a layout is judged.
    """
    check_lines(len(frame) + 1)
    frame = _with_index(frame if rows is None else frame.head(rows))
    file = io.BytesIO()
    _write(file, [map(_text, frame.columns)])
    edges = (0, *range(SAMPLE_ROWS, len(frame), _ROWS_AT_ONCE), len(frame))
    for first, stop in pairwise(edges):
        some = getattr(frame, "iloc", frame)[first:stop]
        columns = some.iter_columns() if hasattr(type(some), "iter_columns") else _series(some)
        cells = (
            _cells(column) if not first or number in only else repeat("", len(some))
            for number, column in enumerate(columns)
        )
        _write(file, zip(*cells, strict=True))
    file.seek(0)
    return file


def _write(file: io.BytesIO, rows: Iterable[Iterable[str]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    file.write(text.getvalue().encode(errors="backslashreplace"))


def _series(frame: Any) -> Iterable[Any]:
    return (column for _, column in frame.items())


def _with_index(frame: Any) -> Any:
    """The frame with a pandas index as its last columns, unless that only counts the rows."""
    index = getattr(frame, "index", None)
    if index is None or (not any(index.names) and index.dtype.kind in "iu"):
        return frame
    flat = frame.reset_index(allow_duplicates=True)
    return flat.iloc[:, np.roll(np.arange(flat.shape[1]), -index.nlevels)]


def _cells(column: Any) -> Iterable[str]:
    dtype = column.dtype
    if hasattr(dtype, "time_unit") or getattr(dtype, "kind", None) in ("M", "m"):
        # Both libraries hold a zoned time as UTC.
        values = np.asarray(getattr(column, "values", column))
        if values.dtype.kind == "M":
            is_zoned = getattr(dtype, "tz", None) or getattr(dtype, "time_zone", None)
            texts = np.datetime_as_string(values, "s", "UTC" if is_zoned else "naive")
            return list(np.where(np.isnat(values), "", texts).tolist())
        if values.dtype.kind == "m":
            return map(_text, values.astype("m8[us]").tolist())
    return map(_text, column.to_list())


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{round(value.total_seconds())}s"
    # Beside a null, pandas makes floats of integers.
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_FLOATS:
        return str(int(value))
    text = str(value)
    if not isinstance(value, str) and text in ("None", "nan", "NaT", "<NA>"):
        return ""
    # A line break would put the later rows on the wrong lines.
    return text.replace("\n", " ").replace("\r", " ")
