"""Readers for the single values of a card world or a game's log, and telling such a world by its
keys.
"""

import re
from functools import partial

from tide.archive import limits
from tide.source import BadValue, Document
from tide.source.section import Fields
from tide.source.values import quoted, read_format, read_integer, visible

FORMAT = 1


def read_amount(value: object) -> int:
    return read_integer(value, 0, limits.LARGEST_NUMBER)


def read_count(value: object) -> int:
    return read_integer(value, 1, limits.LARGEST_NUMBER)


def read_text(value: object) -> str:
    if not isinstance(value, str):
        raise BadValue(f"Found {quoted(value)} where text should be.", "Write it in quotes.")
    return visible(" ".join(value.split()))


def has_known_format(root: Fields) -> bool:
    """Whether this tide knows a file's format. If not, the file gains a problem."""
    root.get("format", partial(read_format, newest=FORMAT), FORMAT)
    return "format" not in root.unusable


_KEYS = ("cardTemplates", "sharedTemplates", "deckComposition", "starterDeck")
_KEY_AT_LINE_START = re.compile(rf"^[ \t\[]*(?:{'|'.join(_KEYS)})\b", re.MULTILINE)


def is_card_world(document: Document) -> bool:
    """True also for one whose TOML is broken."""
    if document.data is None:
        return _KEY_AT_LINE_START.search(document.text) is not None
    return not document.data.keys().isdisjoint(_KEYS)
