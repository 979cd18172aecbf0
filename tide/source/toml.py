"""Text to TOML data, or to a syntax error in a designer's words.

What TOML 1.1 added is first rewritten as 1.0, so that every Python reads a file alike, and so that
each use can be warned of: many games' parsers take only 1.0.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from tide.source.findings import NOT_PORTABLE, OVER_LIMIT, TOML_SYNTAX, Lines, Problem, Span
from tide.source.text import DEPTH_LIMIT

# Strings are matched so that a "#" inside one is not taken for a comment.
STRING_OR_COMMENT = re.compile(
    r'''(?P<long>"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}|\'\'\'(?:[^']|'(?!''))*+'{3,5})'''
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|(?P<comment>\#.*)"""
)

# tomllib takes quadratic time and memory over a long dotted key.
_DEEP_KEY = re.compile(
    rf"""^[^#\n]*?(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{DEPTH_LIMIT}}}""",
    re.MULTILINE,
)
_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")

# What a faulty line looks like, the cause, and the fix. The first match wins.
_SLIPS = (
    (r"[“”„‘’«»]", "Curly quotes are not TOML quotes.", 'Retype them as straight quotes: "…".'),
    (
        r"[\u00a0\u2000-\u200f\u202f\u2060\u3000\ufeff]",
        "This line has a no-break space or another invisible character.",
        "Retype the spaces on this line.",
    ),
    (
        r"=\s*-?[1-9]\d{0,2}(?:[, ']\d{3})+\s*(?:#|$)",
        "A number cannot have a comma or a space as a thousands separator.",
        "Write the digits alone, as in 158400, or use a point for decimals.",
    ),
    (r"=\s*-?\d+,\d+", "This number has a decimal comma.", "Use a point, as in 0.15."),
    (r"=\s*[\d.]+\s*%", "TOML has no percent sign.", "Write a fraction: 0.15 for 15%."),
    (r"=\s*-?\.\d", "A number needs a digit before its point.", "Write 0.15, not .15."),
    (r"=\s*0\d+\s*(?:#|$)", "A number cannot begin with a zero.", "Drop the leading zeros."),
    (
        r"=\s*\d{4}-\d\d-\d\d",
        "This is not a date and time as TOML writes them.",
        "Write it in full, as in 2027-01-01T17:00:00Z.",
    ),
    (r"=\s*[\d./]+ ?[A-Za-z]", "A duration needs quotes.", 'Write it as in "44h".'),
    (r"=\s*\[?\s*[A-Za-z]", "Text needs quotes.", 'Write it as in "tin-highlands".'),
    (r"^\s*[\w\"-]+\s*:", "A key is followed by a colon.", "TOML writes key = value."),
    (r"^\s*(?://|;)", "This is not a TOML comment.", "Begin a comment with #."),
    (r"^\s*\{", "This looks like JSON, not TOML.", "Run `tide init` to see a TOML config."),
    (r"^\s*```", "This is a Markdown fence, pasted in with the config.", "Remove this line."),
    (r"^(?:<{7}|={7}|>{7})", "A merge conflict is left here.", "Resolve the conflict."),
)


def parse_toml(text: str) -> dict[str, Any] | Problem:
    if text.count(".") >= DEPTH_LIMIT and _DEEP_KEY.search(text):
        return _too_deep()
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        return _explain(str(error), text.split("\n"))
    except RecursionError:
        return _too_deep()
    except ValueError:
        return OVER_LIMIT.at((), "A number has thousands of digits.", "Use at most 64 bits.")
    return _too_deep() if _is_too_deep(data) else data


def _is_too_deep(data: dict[str, Any]) -> bool:
    level: list[Any] = [data]
    for _ in range(DEPTH_LIMIT):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return False
    return True


def _too_deep() -> Problem:
    message = f"Tables or lists are nested deeper than the limit of {DEPTH_LIMIT}."
    return OVER_LIMIT.at((), message, "Look for a run of stray brackets or dots.")


def _explain(complaint: str, lines: list[str]) -> Problem:
    place = _PLACE.search(complaint)
    if place and place[1]:
        line, column = int(place[1]), int(place[2])
    else:
        line = max((n for n, text in enumerate(lines, 1) if text.strip()), default=1)
        column = len(lines[line - 1]) + 1
    reason, span = _PLACE.sub("", complaint)[:200], Span(line, column, line, column + 1)

    message, help = f"{reason}.", "Look for a missing quote, comma or bracket here or just above."
    if "overwrite" in reason or "twice" in reason or "Duplicate" in reason:
        message, help = "This key or table is given twice.", "Keep one of the two."
        return Problem(TOML_SYNTAX, (), message, help, on_key=True, span=span)
    if "Unescaped" in reason or "hex value" in reason:
        message, help = "A backslash starts an escape here.", "Double it, or use 'single quotes'."
    else:
        # Only the faulty stretch, with its quoted text emptied, so that names mislead no guess.
        stretch = STRING_OR_COMMENT.sub(_emptied, lines[line - 1][max(0, column - 200) :][:400])
        for pattern, cause, fix in _SLIPS:
            if re.search(pattern, stretch):
                message, help = cause, fix
                break
    return Problem(TOML_SYNTAX, (), message, help, span=span)


def _emptied(match: re.Match[str]) -> str:
    token = match[0]
    if match["comment"]:
        return "#"
    return '""' if len(token) > 1 and token[0] == token[-1] else token


_HINT = re.compile(r"\{|\\[ex]|\d:\d")
_TOKEN = re.compile(
    STRING_OR_COMMENT.pattern
    + r"|(?P<time>(?:[0-9]{4}-[0-9-]{5}[Tt ]|(?<![\w:+-]))(?:[01][0-9]|2[0-3]):[0-5][0-9])"
    + r"(?P<offset>[Zz]|[+-][0-9:]{5})?(?![\w:.+-])|[][{},=\n]|[^][{},=\s\"'#]+"
)
_ESCAPE = re.compile(r"\\(?:x(?P<hex>[0-9A-Fa-f]{2})|[\s\S])")
_MOST_WARNINGS = 20


class _Rewrite(NamedTuple):
    """A stretch of TOML 1.1, and its `spelling` in 1.0. `filler` is 1.0 too, and just as long."""

    start: int
    end: int
    spelling: str
    filler: str


class AsToml10:
    """A file's text as TOML 1.0.

    `text` means the same as what was written. `stand_in` has every key and value where it was.
    """

    def __init__(self, written: str) -> None:
        self._written = written
        self._edits: list[_Rewrite] = []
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
                    self._edits.append(_Rewrite(token.start(), token.start(), displaced, ""))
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
            self._edits.append(_Rewrite(*comma.span(), "", " "))
            if not breaks:
                what = "A comma at the end of a { } table"
                self._uses.append((*comma.span(), what, "leave that comma out."))
        self._edits += (_Rewrite(*each.span(), " ", " " * len(each[0])) for each in breaks)
        if breaks:
            fix = "keep it on one line, as in { a = 1, b = 2 }, or write it as a [table]."
            self._uses.append((start, start + 1, "A { } table over several lines", fix))
        return "".join(each[0] if each[0] == "\n" else f" {each[0]}" for each in breaks)

    def _add_seconds(self, token: re.Match[str]) -> None:
        spelling = f"{token['time']}:00{token['offset'] or ''}"
        self._edits.append(_Rewrite(*token.span(), spelling, "1" * len(token[0])))
        self._uses.append((*token.span(), "A time with no seconds", f"write {spelling}."))

    def _respell_escapes(self, string: re.Match[str]) -> None:
        for escape in _ESCAPE.finditer(self._written, *string.span()):
            if code := "1b" if escape[0] == "\\e" else escape["hex"]:
                self._edits.append(_Rewrite(*escape.span(), f"\\u00{code}", "x" * len(escape[0])))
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
