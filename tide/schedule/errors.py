"""The questions that are refused."""

import operator
from typing import Any

LATEST_TIME = 1 << 62


class ScheduleError(ValueError):
    """A question with no answer. The message names the cause and the fix."""


class QuestionError(ScheduleError):
    """A question was asked wrongly. `message` names the cause, `help` the fix, and `keyword`
    the argument to blame, if there is one.

    >>> import tide
    >>> try:
    ...     tide.forecast(tide.preset("mvp"), seed=42, at="2027-01-01", span="10")
    ... except tide.QuestionError as error:
    ...     print(error)
    span: "10" names no unit. Add one, as in 10h or 10d.
    """

    def __init__(self, message: str, help: str = "", keyword: str | None = None) -> None:
        super().__init__(message, help, keyword)
        self.message = message
        # An argument in it is written `seed=42`, which the command line turns into --seed 42.
        self.help = help
        self.keyword = keyword

    def __str__(self) -> str:
        told = f"{self.message} {self.help}".rstrip()
        return f"{self.keyword}: {told}" if self.keyword else told


class WrongTypeError(QuestionError, TypeError):
    """So that either `except` catches it."""


class BeforeOriginError(ScheduleError):
    def __init__(self, t: int, origin: int) -> None:
        super().__init__(t, origin)
        self.t = t
        self.origin = origin

    def __str__(self) -> str:
        return (
            f"t = {self.t} is before the world's origin, t = {self.origin}: "
            "nothing has docked yet. Ask about the origin or later."
        )


def check_time(t: int, origin: int) -> None:
    if t < origin:
        raise BeforeOriginError(t, origin)
    if t > LATEST_TIME:
        raise ScheduleError(
            f"t = {t} is past the limit of 2^62 ({LATEST_TIME}). Ask about an earlier time."
        )


def whole(keyword: str, value: Any) -> int:
    """Python's own integer for any other, such as numpy's, which would overflow in the hash."""
    try:
        return operator.index(value)
    except TypeError:
        message = f"Found a {type(value).__name__} where a whole number should be."
        raise WrongTypeError(message, "Pass an integer.", keyword) from None
