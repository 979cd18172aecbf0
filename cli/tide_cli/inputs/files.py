"""Read the files and folders that the user names."""

import os
import sys
from collections.abc import Sequence

from tide.source import SIZE_LIMIT, Document, read_bytes
from tide.source.folders import files_under
from tide_cli.errors import CommandError
from tide_cli.output.files import STANDARD_STREAM, input_name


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


def files_in(folder: str, suffix: str) -> list[str]:
    try:
        return list(files_under(folder, suffix))
    except OSError as error:
        raise unreadable(error, error.filename) from None


def read_document(path: str) -> Document:
    return Document(read_input(path), input_name(path))


def unreadable(error: OSError, path: str) -> CommandError:
    help = (
        "Name a file inside it." if os.path.isdir(path) else "Check the path and its permissions."
    )
    if isinstance(error, FileNotFoundError):
        help = "Check the path."
    return CommandError(f"Cannot read {path}: {error.strerror}.", help)


def ignored_by_git(folder: str, paths: Sequence[str]) -> set[str]:
    """Those that git ignores; none if the folder is itself ignored, or there is no git."""
    if not paths or not _may_be_in_repository(folder):
        return set()
    import subprocess

    # git refuses a path beyond a link, so ask about the link.
    asked = {path: _up_to_link(folder, os.path.relpath(path, folder)) for path in paths}
    names = b"".join(os.fsencode(name) + b"\0" for name in {".", *asked.values()})
    try:
        answer = subprocess.run(
            ["git", "check-ignore", "-z", "--stdin"],
            cwd=folder,
            input=names,
            capture_output=True,
            check=False,
        )
    except OSError:
        return set()
    ignored = set(map(os.fsdecode, answer.stdout.split(b"\0")))
    # A pattern such as * matches "." too, so it counts only if nothing here is spared.
    if "." in ignored and ignored.issuperset(asked.values()):
        return set()
    return {path for path, name in asked.items() if name in ignored}


def _may_be_in_repository(folder: str) -> bool:
    here = os.path.realpath(folder)
    while not os.path.lexists(os.path.join(here, ".git")):
        if here == (here := os.path.dirname(here)):
            return False
    return True


def _up_to_link(folder: str, relative: str) -> str:
    parts = relative.split(os.sep)
    links = (n for n in range(1, len(parts)) if os.path.islink(os.path.join(folder, *parts[:n])))
    return "/".join(parts[: next(links, len(parts))])
