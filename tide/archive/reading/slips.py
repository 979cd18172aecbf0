"""Telling a slip of the finger from a name that tide does not know."""

from collections.abc import Iterable

from tide.source.values import closest, likeness, quoted

_LONG_NAME = 10


def likely_slip(word: str, names: Iterable[str]) -> str | None:
    """A hint, if `word` is one letter from a name (two from a long one) or has its letters mixed.

    The game keeps gaining effects with names like the old ones, and those are no slips.
    """
    from difflib import SequenceMatcher

    if (name := closest(word, names)) is None:
        return None
    typed, meant = likeness(word).replace("_", "").replace("-", ""), likeness(name)
    edits = sum(
        max(typed_to - typed_from, meant_to - meant_from)
        for kind, typed_from, typed_to, meant_from, meant_to in SequenceMatcher(
            None, typed, meant
        ).get_opcodes()
        if kind != "equal"
    )
    if edits <= (2 if len(meant) >= _LONG_NAME else 1) or sorted(typed) == sorted(meant):
        return f"Did you mean {quoted(name)}?"
    return None
