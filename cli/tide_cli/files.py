"""Read what the user names, and write without ever leaving half a file."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress

from tide.source import SIZE_LIMIT, Document, read_bytes
from tide_cli.errors import CommandError

STANDARD_STREAM = "-"


def read_input(path: str, limit: int = SIZE_LIMIT) -> bytes:
    """A file's bytes, or standard input's for "-", up to just past the limit."""
    try:
        if path == STANDARD_STREAM:
            return sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        return read_bytes(path, limit)
    except OSError as error:
        raise unreadable(error, path) from None


def input_name(path: str) -> str:
    return "<stdin>" if path == STANDARD_STREAM else path


def read_document(path: str) -> Document:
    return Document(read_input(path), input_name(path))


def unreadable(error: OSError, path: str) -> CommandError:
    help = (
        "Name a file inside it." if os.path.isdir(path) else "Check the path and its permissions."
    )
    if isinstance(error, FileNotFoundError):
        help = "Check the path."
    return CommandError(f"Cannot read {path}: {error.strerror}.", help)


def refuse_to_replace(path: str, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise CommandError(
            f"{path} already exists.", "Name a new file, or add --force to replace it."
        )


def same_file(one: str, other: str) -> bool:
    return os.path.isfile(one) and os.path.isfile(other) and os.path.samefile(one, other)


def work_held_in(path: str, limit: int = SIZE_LIMIT) -> str | None:
    """What a file holds that no command could write again, judging by its first bytes."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    head = read_input(path, limit).replace(b"\0", b"")  # so that UTF-16 can be searched like UTF-8
    if re.search(rb'"answer"\s*:\s*+(?!null)', head):
        return "an engine's answers"
    is_replay = re.search(rb'"result"\s*:', head)
    return "a saved game" if re.search(rb'"actions"\s*:\s*\[', head) and not is_replay else None


def write_file(path: str, chunks: Iterable[str]) -> None:
    """Write UTF-8 beside the file and then swap it in, so a failure leaves the old one whole."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            _write(path, "w", chunks)  # a pipe or a device, which cannot be swapped
            return
        target = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(target), f".tide-{os.urandom(6).hex()}.tmp")
        try:
            _write(draft, "x", chunks)
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(target).st_mode)
            os.replace(draft, target)
        finally:
            with suppress(FileNotFoundError):
                os.remove(draft)
    except OSError as error:
        help = "Name a file in a folder that exists, and that you may write to."
        raise CommandError(f"Cannot write {path}: {error.strerror}.", help) from None


def _write(path: str, mode: str, chunks: Iterable[str]) -> None:
    with open(path, mode, encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(chunks)
