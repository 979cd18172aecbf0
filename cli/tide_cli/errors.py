"""How a command ends when it cannot do what was asked."""

import shlex

from tide import QuestionError
from tide.common.wording import Keyword, spelt_with

FOUND_SOMETHING = 1
WRONG_CALL = 2
INTERRUPTED = 130

_FLAGS = {"span": "--for", "from_": "--from"}


class CommandError(Exception):
    """A call that cannot be carried out. `message` names the cause, and `help` the fix."""

    def __init__(self, message: str, help: str = "", status: int = WRONG_CALL) -> None:
        super().__init__(message, help, status)
        self.message = message
        self.help = help
        self.status = status

    @classmethod
    def of(cls, error: QuestionError) -> "CommandError":
        blamed = f"{_flag(Keyword(error.keyword))}: " if error.keyword else ""
        return cls(blamed + with_flags(error.message), with_flags(error.help))


def with_flags(message: str | Keyword) -> str:
    """The library's words, with each argument that they name as its flag: --seed 42."""
    return spelt_with(_flag, message)


def _flag(keyword: Keyword) -> str:
    flag = _FLAGS.get(keyword.name, f"--{keyword.name.replace('_', '-')}")
    value = keyword.value
    if value.startswith('"'):
        value = shlex.quote(value[1:-1])
    return f"{flag} {value}" if value else flag
