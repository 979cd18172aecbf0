"""How a command ends when it cannot do what was asked."""

from collections.abc import Iterator
from contextlib import contextmanager

from tide.source import BadValue

FOUND_SOMETHING = 1
WRONG_CALL = 2
INTERRUPTED = 130


class CommandError(Exception):
    """`message` names the cause, and `help` the mend."""

    def __init__(self, message: str, help: str = "", status: int = WRONG_CALL) -> None:
        super().__init__(message, help, status)
        self.message = message
        self.help = help
        self.status = status


@contextmanager
def reading_option(flag: str) -> Iterator[None]:
    """Blame a bad value on the option that it came from."""
    try:
        yield
    except BadValue as bad:
        raise CommandError(f"{flag}: {bad.message}", bad.help) from None


def at_most_one(**given: object) -> None:
    flags = [f"--{name.replace('_', '-')}" for name, v in given.items() if v is not None]
    if len(flags) > 1:
        raise CommandError(f"{' and '.join(flags)} cannot be used together.", "Give one of them.")
