"""Readers for the single values of a card world or a game's log."""

from functools import partial

from tide.archive import limits
from tide.source import BadValue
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
