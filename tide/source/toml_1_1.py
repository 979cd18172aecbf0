"""Respell what TOML 1.1 added as TOML 1.0, so that every Python reads a file alike.

Python's own parser takes 1.1 from Python 3.15 on, and many games' parsers do not.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tide.source.findings import Problem, Span
from tide.source.lines import Lines
from tide.source.rules import NOT_PORTABLE
from tide.source.syntax import STRING_OR_COMMENT

_HINT = re.compile(r"\{|\\[ex]|\d:\d")
_TOKEN = re.compile(
    STRING_OR_COMMENT.pattern
    + r"|(?P<time>(?:[0-9]{4}-[0-9-]{5}[Tt ]|(?<![\w:+-]))(?:[01][0-9]|2[0-3]):[0-5][0-9])"
    + r"(?P<offset>[Zz]|[+-][0-9:]{5})?(?![\w:.+-])|[][{},=\n]|[^][{},=\s\"'#]+"
)
_ESCAPE = re.compile(r"\\(?:x(?P<hex>[0-9A-Fa-f]{2})|[\s\S])")
_MOST_WARNINGS = 20


class Edit(NamedTuple):
    """`filler` is TOML 1.0 too, and as long as what it replaces."""

    start: int
    end: int
    spelling: str
    filler: str


class Respelt:
    """`text` means the same in TOML 1.0. `stand_in` has every key and value where it was."""

    def __init__(self, written: str) -> None:
        self._written = written
        self._edits: list[Edit] = []
        self._uses: list[tuple[int, int, str, str]] = []
        if _HINT.search(written):
            self._scan()
        self._edits.sort()
        self.text = "".join(self._pieces("spelling"))
        self.stand_in = "".join(self._pieces("filler"))

    def warnings(self) -> Iterator[Problem]:
        lines = Lines(self._written if self._uses else "")
        for start, end, what, fix in sorted(self._uses)[:_MOST_WARNINGS]:
            message = f"{what} is TOML 1.1, which many parsers cannot read yet."
            yield Problem(
                NOT_PORTABLE, (), message, f"In TOML 1.0, {fix}", span=lines.span(start, end)
            )

    def as_written(self, fault: Problem) -> Problem:
        """A syntax error in `text`, moved to where it is in the file."""
        if not (self._edits and fault.span):
            return fault
        offset = Lines(self.text).offset(fault.span.line, fault.span.column)
        for edit in self._edits:
            if edit.start + len(edit.spelling) > offset:
                offset = min(offset, edit.start)
                break
            offset += edit.end - edit.start - len(edit.spelling)
        line, column, *_ = Lines(self._written).span(offset, offset)
        return replace(fault, span=Span(line, column, line, column + 1))

    def _scan(self) -> None:
        # For each bracket that is open: where it is, and the line breaks directly within it.
        opened: list[tuple[re.Match[str], list[re.Match[str]]]] = []
        pending: list[re.Match[str]] = []
        displaced = before_last = ""
        last: re.Match[str] | None = None
        for token in _TOKEN.finditer(self._written + "\n"):
            mark, before = token[0], last[0] if last else ""
            in_table = bool(opened) and opened[-1][0][0] == "{"
            if mark == "\n" or token["comment"]:
                if in_table:
                    pending.append(token)
                elif mark == "\n" and displaced and not opened:
                    self._edits.append(Edit(token.start(), token.start(), displaced, ""))
                    displaced = ""
                continue
            if in_table and (before in ("{", ",") or mark in (",", "}")):
                opened[-1][1].extend(pending)
            pending = []
            if mark == "[" or (mark == "{" and (opened or before == "=")):
                opened.append((token, []))
            elif mark == "}" and in_table:
                opening, breaks = opened.pop()
                comma = last if before == "," and before_last not in ("{", ",") else None
                displaced += self._join_table(opening.start(), breaks, comma)
            elif mark == "]" and opened:
                opened.pop()
            elif token["time"]:
                self._add_seconds(token)
            elif mark[0] == '"':
                self._respell_escapes(token)
            last, before_last = token, before

    def _join_table(
        self, start: int, breaks: list[re.Match[str]], comma: re.Match[str] | None
    ) -> str:
        """Returns the comments and line breaks taken out, which are to follow the table."""
        if comma:
            self._edits.append(Edit(*comma.span(), "", " "))
            if not breaks:
                what = "A comma at the end of a { } table"
                self._uses.append((*comma.span(), what, "leave that comma out."))
        self._edits += (Edit(*each.span(), " ", " " * len(each[0])) for each in breaks)
        if breaks:
            fix = "keep it on one line, as in { a = 1, b = 2 }, or write it as a [table]."
            self._uses.append((start, start + 1, "A { } table over several lines", fix))
        return "".join(each[0] if each[0] == "\n" else f" {each[0]}" for each in breaks)

    def _add_seconds(self, token: re.Match[str]) -> None:
        spelling = f"{token['time']}:00{token['offset'] or ''}"
        self._edits.append(Edit(*token.span(), spelling, "1" * len(token[0])))
        self._uses.append((*token.span(), "A time with no seconds", f"write {spelling}."))

    def _respell_escapes(self, string: re.Match[str]) -> None:
        for escape in _ESCAPE.finditer(self._written, *string.span()):
            if code := "1b" if escape[0] == "\\e" else escape["hex"]:
                self._edits.append(Edit(*escape.span(), f"\\u00{code}", "x" * len(escape[0])))
                self._uses.append(
                    (*escape.span(), f"The escape {escape[0]}", f"write \\u00{code}.")
                )

    def _pieces(self, version: str) -> Iterator[str]:
        done = 0
        for edit in self._edits:
            yield self._written[done : edit.start]
            yield getattr(edit, version)
            done = edit.end
        yield self._written[done:]
