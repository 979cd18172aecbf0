"""Write without ever leaving half a file."""

import errno
import os
import re
from collections.abc import Iterable
from contextlib import suppress

from tide.source import SIZE_LIMIT, Document, read_bytes
from tide_cli.errors import CommandError

STANDARD_STREAM = "-"

_MOST_LINKS = 40

Content = Iterable[str] | bytes


def input_name(path: str) -> str:
    return "<stdin>" if path == STANDARD_STREAM else path


def refuse_to_replace(path: str, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise CommandError(
            f"{path} already exists.", "Name a new file, or add --force to replace it."
        )


def same_file(one: str, other: str) -> bool:
    return os.path.isfile(one) and os.path.isfile(other) and os.path.samefile(one, other)


def descriptor_of(path: str) -> int | None:
    """The open stream that a name such as /dev/stdout stands for, through any links."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and re.fullmatch(
            rf"/dev/fd|/proc/{os.getpid()}(/task/\d+)?/fd", os.path.realpath(folder)
        ):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def is_replaced(path: str) -> bool:
    """Whether writing here swaps out a file, and does not add to a stream."""
    return os.path.isfile(path) and descriptor_of(path) is None


def holds_config(path: str) -> bool:
    """Whatever the file is called."""
    from tide.config.sniffing import holds_only_players, resembles_world

    if not is_replaced(path) or not os.access(path, os.R_OK):
        return False
    document = Document(read_bytes(path), path)
    return document.data is not None and (resembles_world(document) or holds_only_players(document))


def work_held_in(path: str, limit: int = SIZE_LIMIT) -> str | None:
    """What a file holds that no command could write again, judging by its first bytes."""
    if not is_replaced(path) or not os.access(path, os.R_OK):
        return None
    head = read_bytes(path, limit).replace(b"\0", b"")  # so that UTF-16 can be searched like UTF-8
    if re.search(rb'"answer"\s*:\s*+(?!null)', head):
        return "an engine's answers"
    is_replay = re.search(rb'"result"\s*:', head)
    return "a saved game" if re.search(rb'"actions"\s*:\s*\[', head) and not is_replay else None


def check_writable(path: str) -> None:
    """Refuse now, before any work, a place that is sure to fail."""
    if os.path.basename(path) in ("", ".", "..") or os.path.isdir(path):
        example = os.path.join(path, "report.txt")
        message = f"Cannot write {path}: that names a folder."
        raise CommandError(message, f"Name a file in a folder that exists, as in {example}.")
    try:
        if is_replaced(path) and os.name == "nt":
            os.close(os.open(path, os.O_WRONLY))  # it fails if Excel, say, has the file open
        elif not os.path.exists(path):
            with suppress(FileNotFoundError):
                os.stat(path)  # a name too long, or links in a circle
            os.stat(os.path.dirname(path) or ".")
            if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
                raise OSError(errno.EROFS, "its folder is missing or read-only")
    except OSError as error:
        raise _unwritable(path, error) from None


def write_file(path: str, content: Content) -> None:
    """Write beside the file and then swap it in, so that a failure leaves the old one whole."""
    check_writable(path)
    try:
        if (descriptor := descriptor_of(path)) is not None:
            _write(os.dup(descriptor), "w", content)  # opening it by name would empty a log
        elif os.path.exists(path) and not os.path.isfile(path):
            _write(path, "w", content)  # a pipe or a device, which cannot be swapped
        else:
            _swap_in(os.path.realpath(path), content)
    except BrokenPipeError:
        return
    except OSError as error:
        raise _unwritable(path, error) from None


def _swap_in(target: str, content: Content) -> None:
    temporary = os.path.join(os.path.dirname(target), f".tide-{os.urandom(6).hex()}.tmp")
    try:
        _write(temporary, "x", content)
        with suppress(FileNotFoundError):
            os.chmod(temporary, os.stat(target).st_mode)
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(temporary)


def _write(place: str | int, mode: str, content: Content) -> None:
    if isinstance(content, bytes):
        with open(place, f"{mode}b") as binary:
            binary.write(content)
    else:
        with open(place, mode, encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(content)


def _unwritable(path: str, error: OSError) -> CommandError:
    help = "Name a file in a folder that exists, and that you may write to."
    if error.errno in (errno.ENOSPC, errno.EFBIG):
        help = "Free some space, or write to another disk."
    elif isinstance(error, PermissionError) and os.path.isfile(path):
        help = (
            "If it is open in another program, such as Excel, close it there. If it or its "
            "folder is read-only, name another file."
        )
    return CommandError(f"Cannot write {path}: {error.strerror}.", help)
