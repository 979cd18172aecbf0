"""Checks of what a caller passes. Each error says what to pass instead."""

import operator
from collections.abc import Iterable
from typing import Any, TypeVar

from tide.common.errors import QuestionError, wrong_type
from tide.common.wording import Keyword, Words

Kind = TypeVar("Kind")


def as_integer(keyword: str, value: Any, wanted: str = "an integer") -> int:
    """Python's own integer for any other, such as numpy's, which would overflow in a hash."""
    try:
        return operator.index(value)
    except TypeError:
        raise wrong_type(keyword, value, wanted) from None


def as_count(keyword: str, value: object, least: int | None = None, most: int | None = None) -> int:
    number = as_integer(keyword, value)
    if least is not None and number < least:
        raise QuestionError(f"{number:,} is too few.", f"Give {least:,} or more.", keyword)
    if most is not None and number > most:
        raise QuestionError(f"{number:,} is past the limit.", f"Give at most {most:,}.", keyword)
    return number


def as_jobs(value: object) -> int | None:
    """How many cores to use, which is at least one; or None for all."""
    return None if value is None else max(as_integer("jobs", value), 1)


def as_instance(kind: type[Kind], keyword: str, value: object, wanted: str) -> Kind:
    if not isinstance(value, kind):
        raise wrong_type(keyword, value, wanted)
    return value


def one_or_many(value: Any) -> list[Any]:
    """The values of a keyword that takes nothing, one value, or a collection of them."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def at_most_one(**given: object) -> None:
    """Raise `QuestionError` if several of these keywords have a value."""
    names = [Keyword(name) for name, value in given.items() if value is not None]
    if len(names) > 1:
        others = (part for name in names[1:] for part in (" and ", name))
        message = Words(names[0], *others, " cannot be used together.")
        raise QuestionError(message, "Give one of them.")
