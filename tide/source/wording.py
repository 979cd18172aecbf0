"""Small pieces of English that findings and reports share."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *others, last = [*items] or ["none"]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def sentence(phrase: str) -> str:
    return f"{phrase[:1].upper()}{phrase[1:]}."
