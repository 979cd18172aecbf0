"""Small pieces of English that findings and reports share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self


class Keyword(NamedTuple):
    """An argument that a message names, perhaps with a value as Python would write it."""

    name: str
    value: str = ""

    def __str__(self) -> str:
        return f"`{self.name}={self.value}`"


class Words(str):
    """A message that keeps the arguments and the times that it names apart from its text.

    It reads as it would to a Python caller. The command line has it `spelt_with` flags.
    """

    _parts: tuple[str | Keyword, ...]

    def __new__(cls, *parts: str | Keyword) -> Self:
        words = super().__new__(cls, "".join(map(str, parts)))
        words._parts = parts
        return words


class SpeltTime(str):
    """A time as a sentence has it. In `Words`, a page can show it in its reader's own zone."""

    iso: str


def parts_of(message: str | Keyword) -> Iterator[str | Keyword]:
    """The pieces of a message, in order."""
    if isinstance(message, Words):
        for part in message._parts:
            yield from parts_of(part)
    else:
        yield message


def spelt_with(spell: Callable[[Keyword], str], message: str | Keyword) -> str:
    """A message with each argument that it names as `spell` writes it."""
    return "".join(spell(p) if isinstance(p, Keyword) else p for p in parts_of(message))


def any_of(*keywords: str) -> Words:
    """Some arguments as a list of choices."""
    *others, last = map(Keyword, keywords)
    return Words(*[part for each in others for part in (each, ", ")][:-1], " or ", last)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *others, last = [*items] or ["none"]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def sentence(phrase: str) -> str:
    return f"{phrase[:1].upper()}{phrase[1:]}."


def percent(part: float, whole: float = 1, decimals: int = 0) -> str:
    """A share as text, which is never "0%" for some or "100%" for not quite all."""
    if not whole:
        return "-"
    points = 100 * (part / whole)
    if not 0 < points < 100:
        return f"{max(points, 0):.0f}%"
    if points < 9.5 / 10**decimals:
        return f"{points:.2g}%" if points >= 1e-4 else "<0.0001%"
    return f"{min(points, 100 - 10**-decimals):.{decimals}f}%"


def share(rate: float) -> str:
    """A sampled share as text, to a tenth of a point."""
    return percent(rate, decimals=1)


def first_seeds(count: int) -> str:
    return "seed 1" if count == 1 else f"seeds 1 to {count:,}"


def some(items: Sequence[str], most: int = 6) -> str:
    """A list in words, in which a long one ends with "and 5 more"."""
    if len(items) <= most + 1:
        return listed(items)
    return listed([*items[:most], f"{len(items) - most:,} more"])
