"""Where the keys and values of a valid JSON text stand."""

import json
import re
from collections.abc import Collection

from tide.source.findings import TOP_OF_FILE, KeyPath, Problem, Span
from tide.source.lines import Lines
from tide.source.rules import DUPLICATE_ID

_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()

_Stretch = tuple[int, int]


class JsonPositions:
    """Only the paths that are `wanted` are followed, so a long log costs little."""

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
