"""Values set in a world's files as they are read, as if the designer had edited them."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from tide.archive.reading.merging import TOP_KEYS
from tide.archive.world import Hook
from tide.source import BadValue, Document, Finding, KeyPath, Problem, Span, place_findings
from tide.source.findings import UNKNOWN_KEY
from tide.source.json_document import JsonDocument
from tide.source.values import key_parts, likeness, quoted, suggestion

File = Document | JsonDocument

SOURCE_NAME = "--set"
_CARD_TABLES = ("cardTemplates", "sharedTemplates")
_SHORT_KEYS = {"acts": ["deckComposition", "acts"], "passive": ["onEndOfTurnPassive"]}
_EFFECT_KEYS = (*get_args(Hook), "effect", "onEndOfTurnPassive")


class _Edit(NamedTuple):
    line: int
    file: File
    path: KeyPath


class Edits:
    """Values to set in a world's files.

    `files[0]` is the file with the acts. A value of None takes its key out.
    """

    def __init__(self, files: Sequence[File], values: Mapping[str, object]) -> None:
        self._files = files
        self._lines = [f"{key}={'' if value is None else value}" for key, value in values.items()]
        self._made: list[_Edit] = []
        self.problems: list[Problem] = []
        for line, (key, value) in enumerate(values.items(), 1):
            try:
                file, parts = self._home_of(key_parts(str(key)), value)
                self._made.append(_Edit(line, file, _put(file.data, parts, value)))
            except BadValue as bad:
                self._note(line, Problem(bad.rule, (str(key),), bad.message, bad.help))

    def findings(self) -> tuple[Finding, ...]:
        """Takes over the problems with what was set, since no line of a file shows those."""
        for line, file, path in reversed(self._made):
            for problem in [p for p in file.problems if p.key[: len(path)] == path]:
                file.problems.remove(problem)
                self._note(line, problem)
        text = "\n".join(" ".join(line.splitlines()) for line in self._lines)
        return place_findings(SOURCE_NAME, text, self.problems)

    def _note(self, line: int, problem: Problem) -> None:
        span = Span(line, 1, line, len(self._lines[line - 1]) + 1)
        self.problems.append(replace(problem, span=span))

    def _home_of(self, parts: list[str], value: object) -> tuple[File, list[str]]:
        first, *rest = parts
        cards = {card: (file, table) for file, table, card in self._cards()}
        if first not in cards and first not in _CARD_TABLES and first in (*TOP_KEYS, *_SHORT_KEYS):
            parts = _SHORT_KEYS.get(first, [first]) + rest
            holders = (file for file in self._files if parts[0] in (file.data or {}))
            return next(holders, self._files[0]), parts
        if (first in _CARD_TABLES or first == "cards") and first not in cards and rest:
            first, *rest = rest
        alike = [card for card in cards if likeness(card) == likeness(first)]
        if first in cards or len(alike) == 1:
            card = first if first in cards else alike[0]
            file, table = cards[card]
            return file, [table, card, *rest]
        if not rest and isinstance(_as_data("", value), dict):
            return self._files[0], ["cardTemplates", first]
        help = "Begin with a card's id or a key of the world, as in Sprint.energyCost=2."
        raise BadValue(
            f"The world has no card or key {quoted(first)}.",
            suggestion(first, [*cards, *TOP_KEYS], help),
            UNKNOWN_KEY,
        )

    def _cards(self) -> Iterator[tuple[File, str, str]]:
        for file in self._files:
            for table in _CARD_TABLES:
                if isinstance(cards := (file.data or {}).get(table), dict):
                    yield from ((file, table, card) for card in cards)


def _put(holder: Any, parts: list[str], value: object) -> KeyPath:
    """Gives the path of what was set, or of the first table that had to be made for it."""
    part, *rest = parts
    if not isinstance(holder, dict | list):
        message = f"{quoted(holder)} is one value, and has no {quoted(part)} inside it."
        raise BadValue(message, "End the key before that part.", UNKNOWN_KEY)
    key: Any = _place_in(holder, part) if isinstance(holder, list) else part
    is_new = key == len(holder) if isinstance(holder, list) else holder.get(key) is None
    if value is None and is_new:
        message = f"There is no {quoted(part)} to take out."
        raise BadValue(message, "Write a value after the equals sign.", UNKNOWN_KEY)
    inner = None if is_new else holder[key]
    if isinstance(holder, list) and is_new:
        holder.append(inner := {} if part.isdecimal() else {"templateId": part})
    if isinstance(inner, dict) and "templateId" in inner and not rest and value is not None:
        rest = [] if isinstance(_as_data("", value), dict) else ["count"]
    if rest:
        holder[key] = {} if inner is None else inner
        path = _put(holder[key], rest, value)
        return (key,) if is_new else (key, *path)
    if value is None:
        del holder[key]
    else:
        holder[key] = _as_data(part, value)
    return (key,)


def _place_in(entries: list[Any], part: str) -> int:
    """An entry's place in a list.

    By number from 1, or in a deck by the card's id. The place after the last adds an entry.
    """
    cards = [entry.get("templateId") if isinstance(entry, dict) else None for entry in entries]
    if re.fullmatch("[0-9]{1,9}", part):
        if 1 <= int(part) <= len(entries) + 1:
            return int(part) - 1
    elif all(cards):
        places = [at for at, card in enumerate(cards) if likeness(str(card)) == likeness(part)]
        if len(places) <= 1:
            return places[0] if places else len(entries)
    raise BadValue(
        f"{quoted(part)} does not pick out one entry of this list.",
        f"Number it from 1: there are {len(entries)}, and {len(entries) + 1} adds one.",
        UNKNOWN_KEY,
    )


def _as_data(key: str, value: object) -> object:
    """A value to set. Text is read as TOML or as JSON if it can be, so that it needs no quotes."""
    if not isinstance(value, str):
        try:
            return json.loads(json.dumps(value, default=lambda numpy_value: numpy_value.tolist()))
        except (AttributeError, TypeError, ValueError):
            message = f"A world cannot hold this {type(value).__name__}."
            raise BadValue(message, "Pass text, a number, a list or a dict.") from None
    text = value.strip()
    with suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if key == "keywords":
        return [word.strip() for word in text.strip("[]").split(",")]
    return {"kind": text} if key in _EFFECT_KEYS and text.isalpha() else text
