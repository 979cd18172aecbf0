"""The errors that a question raises."""

from typing import Never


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
        self.help = help
        self.keyword = keyword

    def __str__(self) -> str:
        told = f"{self.message} {self.help}".rstrip()
        return f"{self.keyword}: {told}" if self.keyword else told


class WrongTypeError(QuestionError, TypeError):
    """An argument of the wrong type. `except TypeError` catches it too."""


def wrong_type(keyword: str | None, value: object, wanted: str) -> WrongTypeError:
    found = "None" if value is None else f"a value of type {type(value).__name__}"
    return WrongTypeError(f"Found {found}.", f"Pass {wanted}.", keyword)


def unknown_case(value: Never) -> TypeError:
    """The error that ends a `match`, so that mypy reports a case that is left out."""
    return TypeError(f"A world cannot hold {value!r}. Make worlds with `load`.")
