"""Telling a card world from other TOML files."""

import re

from tide.source import Document

_KEYS = ("cardTemplates", "sharedTemplates", "deckComposition", "starterDeck")
_KEY_AT_LINE_START = re.compile(rf"^[ \t\[]*(?:{'|'.join(_KEYS)})\b", re.MULTILINE)


def is_card_world(document: Document) -> bool:
    """True also for one whose TOML is broken."""
    if document.data is None:
        return _KEY_AT_LINE_START.search(document.text) is not None
    return not document.data.keys().isdisjoint(_KEYS)
