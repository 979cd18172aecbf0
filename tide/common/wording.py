"""Small pieces of English that findings and reports share."""

from collections.abc import Iterable, Sequence


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *others, last = [*items] or ["none"]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def sentence(phrase: str) -> str:
    return f"{phrase[:1].upper()}{phrase[1:]}."


def percent(part: float, whole: float = 1) -> str:
    """Whole percents, but never "0%" for some or "100%" for not quite all."""
    if not whole:
        return "-"
    share = part / whole
    if 0 < share < 0.095:
        return f"{100 * share:.2g}%" if share >= 1e-6 else "<0.0001%"
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def some(items: Sequence[str], most: int = 6) -> str:
    """Like `listed`, but a long list ends with "and 5 more"."""
    if len(items) <= most + 1:
        return listed(items)
    return listed([*items[:most], f"{len(items) - most:,} more"])
