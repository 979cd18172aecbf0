"""Two kinds of tick that a type checker will not let you mix."""

import operator
from typing import NewType, TypeVar, cast

AbsoluteTick = NewType("AbsoluteTick", int)
"""Ticks since the first hour of year 1. Dates and events are functions of this."""

RunTick = NewType("RunTick", int)
"""Ticks since the run landed. The clock counts these."""


Count = TypeVar("Count")


def whole(number: Count) -> Count:
    """Python's own integer for one of fixed width, such as numpy's, which would overflow."""
    try:
        return cast("Count", operator.index(number))  # type: ignore[arg-type]
    except TypeError:
        return number


def make_whole(record: object, *fields: str) -> None:
    """For a frozen record, as it is made."""
    for field in fields:
        object.__setattr__(record, field, whole(getattr(record, field)))
