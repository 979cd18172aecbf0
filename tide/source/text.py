"""Bytes, however an editor saved them, to text."""

import codecs
import json
import re
from os import PathLike
from typing import NamedTuple

from tide.source.findings import NOT_PORTABLE, OVER_LIMIT, TOML_SYNTAX, TOP_OF_FILE, Problem, Span

SIZE_LIMIT = 1 << 20
DEPTH_LIMIT = 100

_ODDITIES = {
    "utf-8-sig": "begins with a byte-order mark",
    **dict.fromkeys(("utf-16", "utf-16-le", "utf-16-be"), "is saved as UTF-16"),
    **dict.fromkeys(("utf-32", "utf-32-le", "utf-32-be"), "is saved as UTF-32"),
}


class Decoded(NamedTuple):
    """Text with plain line feeds. Where a problem is an error, it is good only for excerpts."""

    text: str
    problems: list[Problem]

    @property
    def ok(self) -> bool:
        return all(problem.rule.severity != "error" for problem in self.problems)


def read_bytes(path: str | PathLike[str], limit: int = SIZE_LIMIT) -> bytes:
    """A file's bytes, stopping just past the limit so that a huge one is refused at once."""
    with open(path, "rb") as file:
        return file.read(limit + 1)


def text_decoder(beginning: bytes, errors: str = "replace") -> codecs.IncrementalDecoder:
    """What turns a file's bytes into text: UTF-8, or UTF-16 or 32 if it begins as those do."""
    return codecs.getincrementaldecoder(json.detect_encoding(beginning))(errors)


def as_text(raw: bytes, errors: str = "replace") -> str:
    return text_decoder(raw, errors).decode(raw, final=True)


def decode(raw: bytes, limit: int = SIZE_LIMIT, *, as_toml: bool = False) -> Decoded:
    """A file's text, with whatever is wrong or not portable in how it was saved."""
    if len(raw) > limit:
        message = f"The file is over the limit of {limit >> 20} MB ({limit:,} bytes)."
        help = "Check that this is the right file, or cut it down."
        too_big = Problem(OVER_LIMIT, (), message, help, span=TOP_OF_FILE)
        return Decoded(_line_feeds(as_text(raw)), [too_big])
    try:
        text = as_text(raw, "strict")
    except UnicodeDecodeError as error:
        return Decoded(_line_feeds(as_text(raw)), [_undecodable(error)])

    oddity = _ODDITIES.get(json.detect_encoding(raw))
    if not oddity and "\r" in text and "\n" not in text:
        oddity = "ends its lines with a bare carriage return"
    problems = []
    if oddity:
        help = "Save it as plain UTF-8, with no byte-order mark, and LF or CRLF line ends."
        problems.append(Problem(NOT_PORTABLE, (), f"The file {oddity}.", help, span=TOP_OF_FILE))
    if as_toml and "\n" in text and (stray := re.search("\r(?!\n)", text)):
        message = "There is a lone carriage return here, which tide takes as the end of a line."
        help = "TOML allows none. Delete it, or replace it with an ordinary line break."
        problems.append(
            Problem(NOT_PORTABLE, (), message, help, span=_after(text[: stray.start()]))
        )
    return Decoded(_line_feeds(text), problems)


def _line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _after(text: str) -> Span:
    before = _line_feeds(text)
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return Span(line, column, line, column + 1)


def _undecodable(error: UnicodeDecodeError) -> Problem:
    byte = error.object[error.start : error.start + 1]
    message = (
        f"The file's encoding is not {error.encoding.upper()}: byte 0x{byte.hex()} is invalid."
    )
    if error.encoding == "utf-8" and (guess := byte.decode("cp1252", "ignore")):
        message += f' It may be Windows-1252, where that byte is "{guess}".'
    span = _after(error.object[: error.start].decode(error.encoding, "replace"))
    return Problem(TOML_SYNTAX, (), message, "Save it again as UTF-8.", span=span)
