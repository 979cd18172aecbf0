"""Checks of what a caller passes. Each error says what to pass instead."""

import operator
from typing import Any, Never, TypeVar

from tide.archive import limits

T = TypeVar("T")


def whole_number(keyword: str, value: Any, least: int, most: int | None = None) -> int:
    """Python's own integer for any other, such as numpy's, which would overflow in the dice."""
    try:
        number = operator.index(value)
    except TypeError:
        raise wrong_type(keyword, value, "a whole number") from None
    if number < least or (most is not None and number > most):
        allowed = f"{least:,} or more" if most is None else f"from {least:,} to {most:,}"
        raise ValueError(f"{keyword} is {number:,}. Pass a number {allowed}.")
    return number


def checked_seed(value: Any) -> int:
    try:
        return whole_number("seed", value, 0, limits.SEEDS - 1)
    except ValueError:
        message = f"A card world's seed runs from 0 to {limits.SEEDS - 1} (32 bits), not {value}."
        raise ValueError(message) from None


def instance_of(kind: type[T], keyword: str, value: object, wanted: str) -> T:
    if not isinstance(value, kind):
        raise wrong_type(keyword, value, wanted)
    return value


def wrong_type(keyword: str, value: object, wanted: str) -> TypeError:
    found = "None" if value is None else f"of type {type(value).__name__}"
    return TypeError(f"{keyword} is {found}. Pass {wanted}.")


def unknown_case(value: Never) -> TypeError:
    """Ends a `match`, so that mypy reports a case that is left out."""
    return TypeError(f"A card world cannot hold {value!r}. Make worlds with archive.load.")
