"""Readers for single values. Each returns the value or raises `BadValue` with the fix."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, time
from numbers import Integral

from tide.source.findings import BAD_VALUE, OVER_LIMIT, Rule

_LONGEST_QUOTE = 60
_INTEGER = re.compile(r"[+-]?(?:0x[0-9a-f]{1,100}|[0-9]{1,100})")

_KEY_PART = re.compile(r"""\s*"([^"]*)"\s*|\s*'([^']*)'\s*|([^.\[\]]+)""")
_LONG_NAME = 10
_DIRECTION_OVERRIDES = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


class BadValue(ValueError):
    def __init__(self, message: str, help: str, rule: Rule = BAD_VALUE) -> None:
        super().__init__(message, help, rule)
        self.message = message
        self.help = help
        self.rule = rule

    def __str__(self) -> str:
        return f"{self.message} {self.help}"


class NewerFormat(BadValue):
    """A file that a later tide wrote. Whatever else seems wrong in it would be noise."""


def quoted(value: object) -> str:
    """A value as TOML would write it, short and safe enough to put in a message."""
    match value:
        case bool():
            return str(value).lower()
        case str():
            cut = value if len(value) <= _LONGEST_QUOTE else value[:_LONGEST_QUOTE] + "..."
            return visible(json.dumps(cut, ensure_ascii=False))
        case int() if value.bit_length() > 128:
            return f"a number of {value.bit_length():,} bits"
        case list():
            return "a list"
        case dict():
            return "a table"
        case date() | time():
            return value.isoformat()
    return str(value)


def is_control(character: str) -> bool:
    category = unicodedata.category(character)
    return category in ("Cc", "Cs", "Zl", "Zp") or character in _DIRECTION_OVERRIDES


def visible(text: str) -> str:
    """Text with its control characters spelt out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(f"\\u{ord(c):04x}" if is_control(c) else c for c in text)


def likeness(name: str) -> str:
    """The same for names that differ only in case, spacing or Unicode form."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name)
        name = "".join(c for c in name if unicodedata.category(c) != "Cf")
    return "".join(name.casefold().split())


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a slip for."""
    from difflib import get_close_matches

    by_letters = {_letters(choice): choice for choice in choices}
    matches = get_close_matches(_letters(word[:_LONGEST_QUOTE]), by_letters, n=1, cutoff=0.7)
    return by_letters[matches[0]] if matches else None


def suggestion(word: str, choices: Iterable[str], otherwise: str) -> str:
    guess = closest(word, choices)
    return f"Did you mean {quoted(guess)}?" if guess else otherwise


def likely_slip(word: str, names: Iterable[str]) -> str | None:
    """A hint, if `word` is one letter from a name (two from a long one) or has its letters mixed.

    It is stricter than `suggestion`, for where a name that is merely alike may be a new one.
    """
    from difflib import SequenceMatcher

    if (name := closest(word, names)) is None:
        return None
    typed, meant = _letters(word), likeness(name)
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


def _letters(word: str) -> str:
    return likeness(word).replace("_", "").replace("-", "")


def are_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def read_name(value: object) -> str:
    if not isinstance(value, str):
        raise BadValue(f"Found {quoted(value)} where a name should be.", "Write text in quotes.")
    if not likeness(value):
        raise BadValue("This name is blank.", "Give it at least one letter.")
    if visible(value) != value:
        raise BadValue(
            f"The name {quoted(value)} has a control character.",
            "Retype it on one line, with no tab or other invisible character.",
        )
    return value


def read_integer(value: object, least: int | None = None, most: int | None = None) -> int:
    """A whole number. `most` is a limit of the tool's, so passing it is `over-limit`."""
    if isinstance(value, bool) or not isinstance(value, int):
        number = number_meant(value)
        help = "Write a whole number, with no quotes."
        if number is not None and number.is_integer():
            help = f"Write {int(number)}, with no quotes and no decimal point."
        raise BadValue(f"Found {quoted(value)} where a whole number should be.", help)
    if least is not None and value < least:
        raise BadValue(
            f"Found {quoted(value)}, and the least allowed is {least}.", f"Use {least} or more."
        )
    if most is not None and value > most:
        message = f"Found {quoted(value)}, and the limit is {most:,}."
        raise BadValue(message, f"Use {most:,} or less.", OVER_LIMIT)
    return value


def integer_written(value: object) -> int | None:
    """An integer, or text that spells one in decimal or 0x hex, as a seed may be; else None."""
    if isinstance(value, str) and _INTEGER.fullmatch(text := value.strip().lower()):
        return int(text, 16 if "x" in text else 10)
    return None if isinstance(value, bool) or not isinstance(value, Integral) else int(value)


def read_seed(value: object, bits: int = 64) -> int:
    """A decimal, negative or 0x seed that fits so many bits, as its unsigned value."""
    if (seed := integer_written(value)) is None:
        help = "Use a whole number, such as 42, -7 or 0x2A."
        raise BadValue(f"{quoted(value)} is not a seed.", help)
    least, count = -(1 << bits - 1), 1 << bits
    if not least <= seed < count:
        message = f"The seed is {quoted(seed)}, which does not fit in {bits} bits."
        raise BadValue(message, f"Use one from {least} to {count - 1}.")
    return seed % count


def read_format(value: object, newest: int) -> int:
    """A stored file's format number, which must be one that this tide knows."""
    if (number := read_integer(value, least=1)) > newest:
        message = f"This file is format {quoted(number)}, and this tide reads format {newest}."
        raise NewerFormat(message, "Upgrade tide to open a newer format.")
    return number


def key_parts(key: str) -> list[str]:
    """The steps of a key that is typed after --set: change[1].at, or "Med Kit".energyCost."""
    return [(a or b or c).strip() for a, b, c in _KEY_PART.findall(key)] or [""]


def read_number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        number = number_meant(value)
        help = "Write a number" if number is None else f"Write {number:g}"
        if isinstance(value, str) and "," in value:
            help += ", with a point for the decimal comma"
        raise BadValue(f"Found {quoted(value)} where a number should be.", f"{help}, unquoted.")
    if not abs(value) < 1e300:
        raise BadValue(f"Found {quoted(value)}, which is not a finite number.", "Write a number.")
    return float(value)


def read_flag(value: object) -> bool:
    if not isinstance(value, bool):
        message = f"Found {quoted(value)} where true or false should be."
        raise BadValue(message, "Write true or false, with no quotes.")
    return value


def read_choice(value: object, choices: Iterable[str]) -> str:
    choices = list(choices)
    if isinstance(value, str) and value in choices:
        return value
    listed = ", ".join(map(quoted, choices))
    help = "Use one of those."
    raise BadValue(
        f"Found {quoted(value)}, and the choices are {listed}.",
        suggestion(value, choices, help) if isinstance(value, str) else help,
    )


def number_meant(value: object) -> float | None:
    """The number behind 4.0, "4", "0,15" or "15%", to offer as the fix."""
    if not isinstance(value, str | float):
        return None
    text = str(value).strip().replace(",", ".")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
