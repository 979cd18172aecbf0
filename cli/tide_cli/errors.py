"""How a command ends when it cannot do what was asked."""

import re

from tide import QuestionError

FOUND_SOMETHING = 1
WRONG_CALL = 2
INTERRUPTED = 130

_FLAGS = {"span": "--for", "from_": "--from"}


class CommandError(Exception):
    """`message` names the cause, and `help` the fix."""

    def __init__(self, message: str, help: str = "", status: int = WRONG_CALL) -> None:
        super().__init__(message, help, status)
        self.message = message
        self.help = help
        self.status = status

    @classmethod
    def of(cls, error: QuestionError) -> "CommandError":
        blamed = f"{_flag(error.keyword)}: " if error.keyword else ""
        return cls(blamed + with_flags(error.message), with_flags(error.help))


def with_flags(text: str) -> str:
    """The library's words, with each `seed=42` in them as --seed 42."""

    def flag(found: re.Match[str]) -> str:
        value = found[2].strip('"')
        return _flag(found[1]) if value in ("", "True") else f"{_flag(found[1])} {value}"

    return re.sub(r"`([a-z_]+)=([^`]*)`", flag, text)


def _flag(keyword: str) -> str:
    return _FLAGS.get(keyword, f"--{keyword.replace('_', '-')}")
