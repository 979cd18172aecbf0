"""Read the files that the user names."""

import os
import sys

from tide.source import SIZE_LIMIT, Document, read_bytes
from tide_cli.errors import CommandError
from tide_cli.output.files import STANDARD_STREAM, input_name

_SEALS = {
    b"version https://git-lfs": ("a Git LFS pointer", "Install Git LFS, and run `git lfs pull`."),
    b"\0GITCRYPT": ("locked by git-crypt", "Run `git-crypt unlock`."),
}


def one_standard_input(*paths: str | None) -> None:
    if paths.count(STANDARD_STREAM) > 1:
        raise CommandError("Only one of the files can be standard input.", "Name the others.")


def read_input(path: str, limit: int = SIZE_LIMIT) -> bytes:
    """A file's bytes, or standard input's for "-", up to just past the limit."""
    try:
        if path == STANDARD_STREAM:
            return sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        return read_bytes(path, limit)
    except OSError as error:
        raise unreadable(error, path) from None


def read_document(path: str) -> Document:
    return Document(read_input(path), input_name(path))


def seal_on(raw: bytes) -> CommandError | None:
    """Why these bytes only stand in for a file's text, if they do."""
    found = (words for start, words in _SEALS.items() if raw.startswith(start))
    return next((CommandError(f"It is {what}.", help) for what, help in found), None)


def unreadable(error: OSError, path: str) -> CommandError:
    help = (
        "Name a file inside it." if os.path.isdir(path) else "Check the path and its permissions."
    )
    if isinstance(error, FileNotFoundError):
        help = "Check the path."
    return CommandError(f"Cannot read {path}: {error.strerror}.", help)
