"""A log's bytes, gzipped or not, cut into cells a block at a time, with no Python work for each
row.
"""

import codecs
import gzip
import io
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tide.planning.players.play import Integers, Texts
from tide.planning.sampling.draws import Flags
from tide.source import BadValue
from tide.source.text import text_decoder

MOST_LINES = 20_000_000
MOST_BYTES = 4_000_000_000
# Small enough that a block's arrays stay in the processor's cache.
BLOCK_SIZE = 1 << 19

_OTHER_KINDS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"PAR1": "a Parquet file",
    b"SQLite format": "a database",
    b"BZh9": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}


class LogText:
    """A log as blocks of bytes with LF line ends. `head` is the first, which holds the header.

    They are UTF-8, if the file was any form of Unicode. If not, `is_unicode` turns False as they
    are read, and the whole file is taken to be from a spreadsheet on Windows.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._size = _size_of(file)
        self._began = file.tell() if self._size else 0
        if self._size > MOST_BYTES:
            raise _too_large()
        self.is_unicode = True
        self._rest = self._decoded()
        self.head = next(self._rest, b"")

    def blocks(self) -> Iterator[bytes]:
        yield self.head
        yield from self._rest

    def text_of(self, cell: bytes) -> str:
        return cell.decode("utf-8" if self.is_unicode else "cp1252", "backslashreplace")

    @property
    def share_read(self) -> float | None:
        """How much of the file has been read; None for a pipe, whose length is not known."""
        return (self._file.tell() - self._began) / self._size if self._size else None

    def _decoded(self) -> Iterator[bytes]:
        unpacked = self._unpacked()
        block = next(unpacked, b"")
        for mark, kind in _OTHER_KINDS.items():
            if block.startswith(mark):
                raise BadValue(f"This is {kind}, not CSV.", "Save the log as CSV or TSV.")
        is_wide = not json.detect_encoding(block).startswith("utf-8")
        decoder = text_decoder(block, "replace" if is_wide else "strict")
        block = block.removeprefix(codecs.BOM_UTF8)
        held, size = b"", 0
        while block:
            size += len(block)
            if size > MOST_BYTES:
                raise _too_large()
            try:
                as_unicode = decoder.decode(block) if self.is_unicode else ""
            except UnicodeDecodeError:
                self.is_unicode = False
            text = held + (as_unicode.encode() if is_wide else block)
            held = b""
            if b"\r" in text:
                # The LF of a CRLF may be the next block's first byte.
                text, held = (text[:-1], b"\r") if text.endswith(b"\r") else (text, b"")
                text = _line_feeds(text)
            yield text
            block = next(unpacked, b"")
        if not is_wide and decoder.getstate()[0]:  # it ends in the middle of a character
            self.is_unicode = False

    def _unpacked(self) -> Iterator[bytes]:
        first = self._file.read(BLOCK_SIZE)
        if not first.startswith(b"\x1f\x8b"):
            self._refuse_too_many_lines(first)
            yield first
            yield from iter(lambda: self._file.read(BLOCK_SIZE), b"")
            return
        try:
            with gzip.open(_Rejoined(first, self._file)) as file:
                yield from iter(lambda: file.read(BLOCK_SIZE), b"")
        except (gzip.BadGzipFile, EOFError, zlib.error):
            message = "This gzip file is damaged or cut short."
            raise BadValue(message, "Export or download it again.") from None

    def _refuse_too_many_lines(self, first: bytes) -> None:
        """Count the lines of a file that looks too long, which is far quicker than reading it."""
        lines = first.count(b"\n")
        if 2 * lines * self._size > MOST_LINES * len(first):
            place = self._file.tell()
            while block := self._file.read(BLOCK_SIZE):
                lines += block.count(b"\n")
                check_lines(lines)
            self._file.seek(place)


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were already taken from it put back."""

    def __init__(self, taken: bytes, rest: BinaryIO) -> None:
        self._taken, self._rest = io.BytesIO(taken), rest

    def readinto(self, buffer: Any) -> int:
        data = self._taken.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def check_lines(lines: int) -> None:
    if lines > MOST_LINES + 1:
        raise _too_large()


def _line_feeds(text: bytes) -> bytes:
    """The text with LF line ends. Dropping one byte is far faster than replacing two."""
    letters = np.frombuffer(text + b" ", np.uint8)
    if ((letters[:-1] == ord("\r")) & (letters[1:] != ord("\n"))).any():
        return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text.replace(b"\r", b"")


def _too_large() -> BadValue:
    return BadValue(
        f"The log is past the limit of {MOST_LINES:,} rows or {MOST_BYTES // 10**9} GB.",
        "Export fewer weeks, or every row of a sample of the players.",
    )


def _size_of(file: BinaryIO) -> int:
    if not file.seekable():
        return 0
    place = file.tell()
    size = file.seek(0, io.SEEK_END) - place
    file.seek(place)
    return size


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
        """A column's cells. Several columns, such as a date and a time, are joined with a space."""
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


class Numbering:
    """Gives each distinct text a number, from 0, in the order in which they are met."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)

    def of(self, texts: Texts) -> Integers:
        return np.fromiter(map(self._numbers.__getitem__, texts.tolist()), np.int64, len(texts))

    @property
    def texts(self) -> list[bytes]:
        return list(self._numbers)
