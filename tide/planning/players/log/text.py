"""A log's bytes, gzipped or not and in any usual encoding, as blocks of UTF-8 with LF line ends."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from tide.source import BadValue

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
    """`head` is the first block, in which to look for the header."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._size = _size_of(file)
        self._began = file.tell() if self._size else 0
        if self._size > MOST_BYTES:
            raise _too_large()
        self._rest = self._decoded()
        self.head = next(self._rest, b"")

    def blocks(self) -> Iterator[bytes]:
        yield self.head
        yield from self._rest

    @property
    def share_read(self) -> float | None:
        """None for a pipe, whose length is not known."""
        return (self._file.tell() - self._began) / self._size if self._size else None

    def _decoded(self) -> Iterator[bytes]:
        unpacked = self._unpacked()
        block = next(unpacked, b"")
        for mark, kind in _OTHER_KINDS.items():
            if block.startswith(mark):
                raise BadValue(f"This is {kind}, not CSV.", "Save the log as CSV or TSV.")
        wide = _wide_encoding(block)
        decoder = codecs.getincrementaldecoder(wide)("replace") if wide else None
        block = block.removeprefix(codecs.BOM_UTF8)
        held, size = b"", 0
        while block:
            size += len(block)
            if size > MOST_BYTES:
                raise _too_large()
            text = held + (decoder.decode(block).encode() if decoder else block)
            held = b""
            if b"\r" in text:
                # The LF of a CRLF may be the next block's first byte.
                text, held = (text[:-1], b"\r") if text.endswith(b"\r") else (text, b"")
                text = _line_feeds(text)
            yield text
            block = next(unpacked, b"")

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
        """Counting is far quicker than reading, so a file that looks too long is counted first."""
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


def as_text(raw: bytes) -> str:
    """What is not UTF-8 is most likely from a spreadsheet on Windows."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "backslashreplace")


def _line_feeds(text: bytes) -> bytes:
    """Dropping one byte is several times faster than replacing two, and nearly always right."""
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


def _wide_encoding(first: bytes) -> str | None:
    if first.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(first) >= 2 and first[:2].count(0) == 1:
        return "utf-16-le" if first[0] else "utf-16-be"
    return None
