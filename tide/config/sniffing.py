"""Tell worlds from the other TOML files that a repository holds."""

import os
import re

from tide.config import keys
from tide.source import Document
from tide.source.values import closest

_WORLD_LINE = re.compile(
    r"""^[ \t]*(?:\[+[ \t]*["']?tides?\b(?!\.)|tide\.pool\b|dock_window\b|kind\s*=\s*\W?ticks)""",
    re.MULTILINE | re.IGNORECASE,
)


def resembles_world(document: Document) -> bool:
    """True for a world, and for a near miss that its author would want checked."""
    if f".{os.path.basename(document.path)}".lower().endswith(".tide.toml"):
        return True
    if document.data is None:
        return _WORLD_LINE.search(document.text) is not None
    return "dock_window" in document.data or any(
        _resembles_table(name, value) for name, value in document.data.items()
    )


def holds_only_players(document: Document) -> bool:
    return "player" in document.root and set(document.root.data) <= {"player", "format"}


def _resembles_table(name: str, value: object) -> bool:
    if name.lower() in ("tide", "tides"):
        return isinstance(value, dict | list)
    if name == "pool":
        return isinstance(value, list) and all(isinstance(land, str) for land in value)
    if not isinstance(value, dict):
        return False
    if name == "clock":
        return value.get("kind") in ("wall", "ticks") or "origin" in value
    if name == "calendar":
        return not value.keys().isdisjoint(keys.CALENDAR)
    return "dock_window" in value or ("pool" in value and closest(name, ["tide"]) is not None)
