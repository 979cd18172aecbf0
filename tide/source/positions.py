"""Where each key and value of a valid TOML text stands. Slow to import, so do it late."""

import re
import tomllib
from typing import NamedTuple

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from tide.source.findings import TOP_OF_FILE, KeyPath, Lines, Span
from tide.source.toml import STRING_OR_COMMENT, AsToml10

_KEYS = ("bare_key", "quoted_key", "dotted_key")


class _Spans(NamedTuple):
    key: Span
    value: Span


class Positions:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = Lines(text)
        self._places: dict[KeyPath, _Spans] = {}
        self._table_counts: dict[KeyPath, int] = {}
        # tree-sitter counts bytes, and trips on some multi-line strings. A stand-in with one
        # byte a character and blank long strings has the same positions, and neither trouble.
        old_toml = AsToml10(text).stand_in
        stand_in = STRING_OR_COMMENT.sub(_blank_if_long, old_toml).encode("ascii", "replace")
        tree = Parser(Language(tree_sitter_toml.language())).parse(stand_in + b"\n")
        for node in tree.root_node.named_children:
            if node.type in ("table", "table_array_element"):
                self._table(node)
        self._pairs((), tree.root_node)

    def find(self, key: KeyPath, on_key: bool) -> Span:
        """The span of a key's value, or of its nearest parent that the file has."""
        for length in range(len(key), 0, -1):
            if place := self._places.get(key[:length]):
                return place.key if on_key or length < len(key) else place.value
        return TOP_OF_FILE

    def _table(self, node: Node) -> None:
        header = node.named_children[0]
        span = self._span(header)
        names = self._names(header)
        path: KeyPath = ()
        for depth, name in enumerate(names, 1):
            path = (*path, name)
            self._places.setdefault(path, _Spans(span, span))
            if node.type == "table_array_element" and depth == len(names):
                self._table_counts[path] = self._table_counts.get(path, 0) + 1
            if path in self._table_counts:
                path = (*path, self._table_counts[path] - 1)
        self._places[path] = _Spans(span, span)
        self._pairs(path, node)

    def _pairs(self, table: KeyPath, node: Node) -> None:
        for pair in node.named_children:
            if pair.type == "pair" and pair.named_child_count >= 2:
                key, value = pair.named_children[:2]
                span, path = self._span(key), table
                for name in self._names(key):
                    path = (*path, name)
                    self._places.setdefault(path, _Spans(span, span))
                self._value(path, span, value)

    def _value(self, path: KeyPath, key: Span, node: Node) -> None:
        self._places[path] = _Spans(key, self._span(node))
        if node.type == "inline_table":
            self._pairs(path, node)
        elif node.type == "array":
            items = (item for item in node.named_children if item.type != "comment")
            for place, item in enumerate(items):
                self._value((*path, place), self._span(item), item)

    def _names(self, key: Node) -> list[str]:
        if key.type == "dotted_key":
            parts = (part for part in key.named_children if part.type in _KEYS)
            return [name for part in parts for name in self._names(part)]
        written = self._text[key.start_byte : key.end_byte]
        if key.type != "quoted_key":
            return [written]
        return list(tomllib.loads(AsToml10(f"{written} = 0").text))

    def _span(self, node: Node) -> Span:
        return self._lines.span(node.start_byte, node.end_byte)


def _blank_if_long(match: re.Match[str]) -> str:
    return '"' + "x" * (len(match[0]) - 2) + '"' if match["long"] else match[0]
