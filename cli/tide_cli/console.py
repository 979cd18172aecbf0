"""Standard output and standard error: what each can show, and writing to them."""

import os
import shutil
import sys
from collections.abc import Iterable
from itertools import islice
from typing import TextIO

from tide_cli.errors import CommandError
from tide_cli.render.screen import Screen

_CHUNKS_PER_WRITE = 256


def screen_of(stream: TextIO) -> Screen:
    encoding = stream.encoding or "ascii"
    wants_colour = stream.isatty() and os.environ.get("TERM") != "dumb"
    return Screen(
        width=max(shutil.get_terminal_size().columns, 20),
        colour=not os.environ.get("NO_COLOR") and (wants_colour or "FORCE_COLOR" in os.environ),
        ascii=not encoding.lower().startswith("utf") or _in_c_locale(),
        encoding=encoding,
    )


def write_out(chunks: Iterable[str], encoding: str = "utf-8") -> None:
    """Stream to standard output, and stop quietly if its reader has gone."""
    remaining = iter(chunks)
    try:
        sys.stdout.flush()
        while batch := list(islice(remaining, _CHUNKS_PER_WRITE)):
            sys.stdout.buffer.write("".join(batch).encode(encoding, "backslashreplace"))
        sys.stdout.buffer.flush()
    except OSError as error:
        _abandon(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise CommandError(f"Cannot write the output: {error.strerror}.") from None


def write_err(text: str) -> None:
    """A remark that nobody is left to read must not change how a command ends."""
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        _abandon(sys.stderr)


def tell(message: str) -> None:
    """A remark beside the result, on standard error."""
    write_err(f"{screen_of(sys.stderr).safe(message)}\n")


def tell_error(error: CommandError) -> None:
    screen = screen_of(sys.stderr)
    write_err(f"{screen.paint('error:', 'error')} {screen.safe(error.message)}\n")
    if error.help:
        write_err(f"{screen.paint('help:', 'strong')} {screen.safe(error.help)}\n")


def _abandon(stream: TextIO) -> None:
    # Python flushes once more as it exits; give that somewhere to go.
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _in_c_locale() -> bool:
    # Python turns the C locale into UTF-8 mode and sets LC_CTYPE, so look past that.
    own_choice = None if sys.flags.utf8_mode else os.environ.get("LC_CTYPE")
    return (os.environ.get("LC_ALL") or own_choice or os.environ.get("LANG")) in ("C", "POSIX")
