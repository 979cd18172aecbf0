"""A JSON file being checked: its data, and the problems found so far."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from tide.source.findings import (
    BAD_VALUE,
    DUPLICATE_ID,
    JSON_NOT_PORTABLE,
    JSON_SYNTAX,
    NOT_PORTABLE,
    OVER_LIMIT,
    TOML_SYNTAX,
    TOP_OF_FILE,
    Finding,
    KeyPath,
    Lines,
    Problem,
    Span,
    place_findings,
)
from tide.source.text import DEPTH_LIMIT, SIZE_LIMIT, decode
from tide.source.values import quoted

_FOR_JSON = {TOML_SYNTAX: JSON_SYNTAX, NOT_PORTABLE: JSON_NOT_PORTABLE}

# What the text at a fault looks like, the cause, and the fix. The first match wins.
_SLIPS = (
    (r"[“”„‘’«»]", "Curly quotes are not JSON quotes.", 'Retype them as straight quotes: "…".'),
    (r"'", "Single quotes are not JSON quotes.", 'Use double quotes: "…".'),
    (r"//|/\*|#", "JSON has no comments.", "Remove the comment."),
    (r"[\u00a0\u2000-\u200f\u202f\ufeff]", "This is an invisible character.", "Retype it."),
    (r"<{7}|={7}|>{7}", "A merge conflict is left here.", "Resolve the conflict."),
    (r"```", "This is a Markdown code fence.", "Remove this line, and the one that closes it."),
    (r"True|False|None", "JSON spells these in lower case.", "Write true, false or null."),
)


class _Repeats(dict[str, Any]):
    """An object in which some keys were given twice. The first of each is kept."""

    repeated: list[str]


class JsonDocument:
    """A JSON file as read. `data` is None unless it holds one object."""

    def __init__(self, raw: bytes, path: str, limit: int = SIZE_LIMIT) -> None:
        self.path = path
        decoded = decode(raw, limit)
        self.text = decoded.text
        self.problems = [replace(p, rule=_FOR_JSON.get(p.rule, p.rule)) for p in decoded.problems]
        self.data: dict[str, Any] | None = None
        self.is_json = False
        if decoded.ok:
            self._parse()

    def findings(self) -> tuple[Finding, ...]:
        problems = self.problems
        if not all(problem.span for problem in problems):
            positions = JsonPositions(self.text, {p.key for p in problems} if self.is_json else ())
            problems = [replace(p, span=p.span or positions.find(p)) for p in problems]
        return place_findings(self.path, self.text, problems)

    def _parse(self) -> None:
        try:
            data = json.loads(self.text, object_pairs_hook=_object, parse_float=_number)
            repeats = list(_repeated_keys(data, ()))
        except json.JSONDecodeError as error:
            self.problems.append(_explain(error))
        except RecursionError:
            message = f"Objects or lists are nested deeper than the limit of {DEPTH_LIMIT}."
            self.problems.append(OVER_LIMIT.at((), message, "Look for a run of stray brackets."))
        except ValueError:
            self.problems.append(OVER_LIMIT.at((), "A number has thousands of digits.", "Cut it."))
        else:
            self.is_json = True
            for key in repeats:
                message = f"{quoted(key[-1])} is given twice in one object."
                self.problems.append(DUPLICATE_ID.at(key, message, "Keep one.", on_key=True))
            if isinstance(data, dict):
                self.data = data
            else:
                message = f"The file holds {quoted(data)}, where one object should be."
                self.problems.append(BAD_VALUE.at((), message, "Begin it with { and end with }."))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) == len(pairs):
        return data
    kept = _Repeats()
    kept.repeated = []
    for key, value in pairs:
        if key in kept:
            kept.repeated.append(key)
        kept.setdefault(key, value)
    return kept


def _number(text: str) -> float | int:
    """A JSON number, whole if it can be. To the game, 2.0 is 2."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _repeated_keys(value: object, path: KeyPath) -> Iterator[KeyPath]:
    if len(path) > DEPTH_LIMIT:
        raise RecursionError
    if isinstance(value, _Repeats):
        yield from ((*path, key) for key in dict.fromkeys(value.repeated))
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(inner, dict | list):
                yield from _repeated_keys(inner, (*path, key))


def _explain(error: json.JSONDecodeError) -> Problem:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    message = f"{error.msg.removesuffix(' at').removesuffix(' starting')}."
    help = "Look for a missing quote, comma or bracket here or just above."
    if not before and not after:
        message, help = "The file is empty.", "Check that this is the right file."
    elif not after.strip():
        message, help = "The file ends too soon.", "Close its brackets, or restore what was cut."
    elif "trailing comma" in error.msg or (before.endswith(",") and after[0] in "]}"):
        message, help = "JSON allows no comma before a closing bracket.", "Remove the last comma."
    else:
        message, help = next((s[1:] for s in _SLIPS if re.match(s[0], after)), (message, help))
    span = Span(error.lineno, error.colno, error.lineno, error.colno + 1)
    return Problem(JSON_SYNTAX, (), message, help, span=span)


_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()

_Stretch = tuple[int, int]


class JsonPositions:
    """Where the `wanted` keys and values of a valid JSON text stand. No other path is followed."""

    def __init__(self, text: str, wanted: Collection[KeyPath]) -> None:
        self._text = text
        self._lines = Lines(text)
        self._wanted = {key[:length] for key in wanted for length in range(len(key) + 1)}
        self._places: dict[KeyPath, list[tuple[_Stretch, _Stretch]]] = {}
        if wanted:
            self._read((), self._skip(0))

    def find(self, problem: Problem) -> Span:
        """The span of a problem's key or value, or of its nearest parent that the file has."""
        for length in range(len(problem.key), 0, -1):
            if places := self._places.get(problem.key[:length]):
                key, value = places[-1 if problem.rule is DUPLICATE_ID else 0]
                start, end = key if problem.on_key or length < len(problem.key) else value
                return self._lines.span(start, end)
        return TOP_OF_FILE

    def _read(self, path: KeyPath, at: int) -> int:
        """Note the places inside the value that starts at `at`, and give its end."""
        opener = self._text[at]
        if path not in self._wanted or opener not in "[{":
            return _DECODER.raw_decode(self._text, at)[1]
        at = self._skip(at + 1)
        index = 0
        while self._text[at] not in "]}":
            key, key_end = _DECODER.raw_decode(self._text, at) if opener == "{" else (index, at)
            start = self._skip(key_end)
            end = self._read((*path, key), start)
            if (*path, key) in self._wanted:
                place = (at, key_end if opener == "{" else end), (start, end)
                self._places.setdefault((*path, key), []).append(place)
            at, index = self._skip(end), index + 1
        return at + 1

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self._text, at)
        return gap.end() if gap else at
