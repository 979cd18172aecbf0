"""Write without ever leaving half a file."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from tide.source import SIZE_LIMIT, read_bytes
from tide_cli.errors import CommandError

STANDARD_STREAM = "-"


def input_name(path: str) -> str:
    return "<stdin>" if path == STANDARD_STREAM else path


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
    head = read_bytes(path, limit).replace(b"\0", b"")  # so that UTF-16 can be searched like UTF-8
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
        temporary = os.path.join(os.path.dirname(target), f".tide-{os.urandom(6).hex()}.tmp")
        try:
            _write(temporary, "x", chunks)
            with suppress(FileNotFoundError):
                os.chmod(temporary, os.stat(target).st_mode)
            os.replace(temporary, target)
        finally:
            with suppress(FileNotFoundError):
                os.remove(temporary)
    except OSError as error:
        help = "Name a file in a folder that exists, and that you may write to."
        raise CommandError(f"Cannot write {path}: {error.strerror}.", help) from None


def _write(path: str, mode: str, chunks: Iterable[str]) -> None:
    with open(path, mode, encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(chunks)
