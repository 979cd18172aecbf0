"""Cut CSV text into cells, a block of rows at a time, with no Python work for each row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tide.planning.players.arrays import Flags, Integers, Texts
from tide.planning.players.log.text import check_lines
from tide.source import BadValue

_LONGEST_CELL = 512
_LONGEST_ROW = 1 << 22
_LINE_FEED, _QUOTE, _SPACE = b'\n" '
_PADDING = bytes(_LONGEST_CELL)


class Rows:
    """The whole rows at the start of some text. `rest` is the unfinished one after them."""

    def __init__(self, text: bytes, separator: bytes, first_line: int) -> None:
        self._text = text
        self._bytes = np.frombuffer(text + _PADDING, np.uint8)
        self._has_quotes = b'"' in text
        is_mark = self._bytes == ord(separator)
        is_mark |= self._bytes == _LINE_FEED
        marks = np.flatnonzero(is_mark)
        ends_line = self._bytes[marks] == _LINE_FEED
        line_feeds = marks[ends_line]
        if self._has_quotes:
            outside = np.searchsorted(_quotes(text, self._bytes, separator), marks) % 2 == 0
            marks, ends_line = marks[outside], ends_line[outside]
        # Cell k of a row lies between the marks numbered `opening + k` and `opening + k + 1`.
        self._marks = np.concatenate([[-1], marks])
        edges = np.concatenate([[0], np.flatnonzero(ends_line) + 1])
        starts = self._marks[edges] + 1
        passed = np.arange(len(edges))
        if len(edges) - 1 != len(line_feeds):
            passed = np.searchsorted(line_feeds, starts)
        self.rest = text[starts[-1] :]
        self.next_line = first_line + int(passed[-1])
        has_text = np.diff(starts) > np.diff(edges)
        self._opening, self._closing = edges[:-1][has_text], edges[1:][has_text]
        self.lines: Integers = first_line + passed[:-1][has_text]

    def column(self, numbers: Sequence[int]) -> Texts:
        """Several columns, such as a date and a time, are joined with a space."""
        texts = self._cells(numbers[0])
        for number in numbers[1:]:
            more = self._cells(number)
            texts = np.where(more == b"", b"", np.strings.add(np.strings.add(texts, b" "), more))
        return texts

    def spill_past(self, columns: int) -> Flags:
        """The rows with something in a cell past the last column."""
        beyond = np.minimum(self._opening + columns, self._closing)
        spill: Flags = self._marks[self._closing] - self._marks[beyond] > self._closing - beyond
        return spill

    def is_blank(self, row: int) -> bool:
        start, end = self._marks[[self._opening[row], self._closing[row]]]
        return not self._text[start + 1 : end].strip(b' \t,;|"\x1a\0')

    def _cells(self, number: int) -> Texts:
        before = np.minimum(self._opening + number, self._closing)
        starts = self._marks[before] + 1
        lengths = self._marks[np.minimum(before + 1, self._closing)] - starts
        if self._has_quotes:
            quoted = (self._bytes[starts] == _QUOTE) & (self._bytes[starts + lengths - 1] == _QUOTE)
            starts, lengths = starts + quoted, lengths - 2 * quoted
        lengths[(lengths < 0) | (lengths > _LONGEST_CELL)] = 0
        width = int(lengths.max(initial=1))
        windows = np.ndarray(len(self._text) + 1, f"S{width}", self._bytes, strides=(1,))
        texts: Texts = windows[starts]
        if lengths.min(initial=width) < width:
            letters = letters_of(texts)
            letters *= np.arange(width, dtype=np.int16) < lengths.astype(np.int16)[:, None]
        edges = np.minimum(self._bytes[starts], self._bytes[starts + lengths - 1])
        if (edges[lengths > 0] <= _SPACE).any():
            texts = np.strings.strip(texts, b' \t"')
        return texts


def letters_of(texts: Texts) -> NDArray[np.uint8]:
    """The same memory, as a row of bytes for each text."""
    return texts.view(np.uint8).reshape(len(texts), texts.itemsize)


def rows_in(blocks: Iterable[bytes], separator: bytes, skip_lines: int) -> Iterator[Rows]:
    rest, line = b"", 1
    for block in chain(blocks, [b"\n"]):
        text = rest + block
        while line <= skip_lines and b"\n" in text:
            text, line = text.partition(b"\n")[2], line + 1
        rows = Rows(text, separator, line)
        rest, line = rows.rest, rows.next_line
        check_lines(line - 2)
        if len(rows.lines):
            yield rows
        if len(rest) > _LONGEST_ROW:
            break
    if rest:
        raise BadValue(
            f"The row on line {line:,} never ends: a quote in it may not be closed.",
            "Close or remove the quote, or export the log again.",
        )


def _quotes(text: bytes, letters: NDArray[np.uint8], separator: bytes) -> Integers:
    """Where quoting is turned on and off. A quote in the middle of a cell does neither."""
    quotes = np.flatnonzero(letters == _QUOTE)
    beside = np.concatenate([letters[quotes[::2] - 1], letters[quotes[1::2] + 1]])
    if np.isin(beside, list(separator + b'\n"\0')).all():
        return quotes
    edge = re.escape(separator) + b"\n"
    cell = rb'(?<![^%b]) *(")(?:[^"]++|"")*+(?:(") *(?![^%b])|\Z)' % (edge, edge)
    places = (found.start(side) for found in re.finditer(cell, text) for side in (1, 2))
    return np.array([place for place in places if place >= 0], np.int64)
