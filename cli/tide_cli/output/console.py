"""Standard output and standard error: what each can show, and writing to them."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable
from itertools import islice
from typing import TextIO

from tide.source import Finding
from tide_cli.errors import CommandError
from tide_cli.render.screen import Screen
from tide_cli.render.terminal import finding_lines

_CHUNKS_PER_WRITE = 256


def stand_in_for_closed_streams() -> None:
    """Replace the standard streams that are closed.

    Python has None for a stream that is closed. Results must then fail, and remarks not.
    """
    for name, access in (("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), "w"))


def screen_of(stream: TextIO) -> Screen:
    encoding = stream.encoding or "ascii"
    wants_colour = stream.isatty() and os.environ.get("TERM") != "dumb" and _reads_escapes(stream)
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
        failure = cannot_write(error)
        # On Windows, a pipe that is closed gives EINVAL.
        if not isinstance(error, BrokenPipeError) and (os.name, error.errno) != (
            "nt",
            errno.EINVAL,
        ):
            raise failure from None


def cannot_write(error: OSError) -> CommandError:
    _abandon(sys.stdout)
    reason = "standard output is closed" if error.errno == errno.EBADF else error.strerror
    return CommandError(f"Cannot write the output: {reason}.", "Send it somewhere else.")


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


def tell_warning(message: str) -> None:
    screen = screen_of(sys.stderr)
    write_err(f"{screen.paint('warning:', 'warning')} {screen.safe(message)}\n")


def tell_warnings(warnings: Iterable[Finding]) -> None:
    """A line each, since they come before an answer. `tide validate` has the whole of each."""
    screen = screen_of(sys.stderr)
    for found in warnings:
        place = screen.safe(f"{found.path}:{found.line}:{found.column}:")
        kind = screen.paint(f"{found.severity}[{found.rule}]", found.severity)
        write_err(f"{place} {kind} {screen.safe(found.message)} {screen.safe(found.help)}\n")


def tell_findings(findings: Iterable[Finding]) -> None:
    screen = screen_of(sys.stderr)
    for finding in findings:
        write_err("".join(f"{line}\n" for line in (*finding_lines(finding, screen), "")))


def tell_error(error: CommandError) -> None:
    screen = screen_of(sys.stderr)
    write_err(f"{screen.paint('error:', 'error')} {screen.safe(error.message)}\n")
    if error.help:
        write_err(f"{screen.paint('help:', 'strong')} {screen.safe(error.help)}\n")


def _reads_escapes(stream: TextIO) -> bool:
    """The classic Windows console shows colour only once it has been asked to."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        console, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        virtual_terminal, kernel = 0x0004, ctypes.windll.kernel32
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | virtual_terminal)
        )
    return True


def _abandon(stream: TextIO) -> None:
    # Python flushes once more as it exits; give that somewhere to go.
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _in_c_locale() -> bool:
    # Python turns the C locale into UTF-8 mode and sets LC_CTYPE, so look past that.
    own_choice = None if sys.flags.utf8_mode else os.environ.get("LC_CTYPE")
    return (os.environ.get("LC_ALL") or own_choice or os.environ.get("LANG")) in ("C", "POSIX")
