"""Offsets in a text, to lines and columns."""

import re
from bisect import bisect_right

from tide.source.findings import Span


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def span(self, start: int, end: int) -> Span:
        return Span(*self._line_and_column(start), *self._line_and_column(end))

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1

    def _line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1
