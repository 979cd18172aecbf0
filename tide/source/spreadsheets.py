"""Recognise a spreadsheet's file that was given in place of TOML."""

import re
from collections import Counter

_SUFFIX = re.compile(r"\.(?:[ct]sv(?:\.gz)?|xlsx?|ods)$", re.IGNORECASE)
_TOML_LINE = re.compile(r"""\s*(?:[\[{]|[\w"'. -]+=)""")
_FIRST_LINES = 20


def is_spreadsheet(path: str, text: str) -> bool:
    """By its name, or else by first lines that mostly have the same number of separators."""
    lines = [line for line in text.split("\n", _FIRST_LINES)[:_FIRST_LINES] if line.strip()]
    rows = [line for line in lines if not line.startswith(("#", "sep="))]
    if any(map(_TOML_LINE.match, rows)):
        return False
    if _SUFFIX.search(path):
        return True
    shapes = Counter((mark, row.count(mark)) for row in rows for mark in ",;\t|" if mark in row)
    return max(shapes.values(), default=0) >= max(2, len(rows) / 2)
