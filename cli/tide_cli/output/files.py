"""The one guard for every file that is written, and writing that never leaves half a file.

A command must `claim` a path before its work begins, and can write only through that claim, which
holds for as long as the file stays as it was.
"""

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from tide.source import SIZE_LIMIT, Document, read_bytes
from tide.source.text import as_text
from tide_cli.errors import CommandError

STANDARD_STREAM = "-"

_MOST_LINKS = 40
_LOCK_TRIES = 200

Content = Iterable[str] | bytes


class Claim:
    """A path that the guard has let through, and what was there at that moment."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._target = os.path.realpath(path)
        self._found = _state_of(self._target) if is_replaced(path) else None

    def write(
        self, content: Content, rescue: Callable[[Iterable[str]], None] | None = None
    ) -> None:
        """Write beside the file and then swap it in, so that a failure leaves the old one whole.

        If the file has changed since it was claimed it stays, and `rescue` is given the text.
        """
        path = self.path
        _check_writable(path)
        try:
            if (descriptor := _descriptor_of(path)) is not None:
                _write(os.dup(descriptor), "w", content)  # opening it by name would empty a log
            elif os.path.exists(path) and not os.path.isfile(path):
                _write(path, "w", content)  # a pipe or a device, which cannot be swapped
            else:
                self._swap_in(content, rescue)
        except BrokenPipeError:
            return
        except OSError as error:
            raise _unwritable(path, error) from None

    def _swap_in(self, content: Content, rescue: Callable[[Iterable[str]], None] | None) -> None:
        folder = os.path.dirname(self._target)
        temporary = os.path.join(folder, f".tide-{os.urandom(6).hex()}.tmp")
        try:
            _write(temporary, "x", content)
            with suppress(FileNotFoundError):
                os.chmod(temporary, os.stat(self._target).st_mode)
            written = _state_of(temporary)
            with _locked(folder):
                there = _state_of(self._target)
                if there == self._found and os.path.realpath(self.path) == self._target:
                    if os.name == "nt" and there:  # Windows replaces no read-only file
                        os.chmod(self._target, stat.S_IWRITE)
                    os.replace(temporary, self._target)
                    self._found = written
                    return
            if rescue and not isinstance(content, bytes):
                with open(temporary, encoding="utf-8", newline="") as text:
                    rescue(text)
            what = "made" if self._found is None else "changed" if there else "removed"
            raise CommandError(
                f"{self.path} was {what} while this ran, so it is not written.",
                "Run this again, or name another file.",
            )
        finally:
            with suppress(FileNotFoundError):
                if os.name == "nt":
                    os.chmod(temporary, stat.S_IWRITE)
                os.remove(temporary)


def anything(path: str) -> str | None:
    """Why no file that is there may be replaced."""
    return "already exists" if os.path.lexists(path) else None


def claim(
    path: str,
    flag: str,
    *,
    inputs: Iterable[str | None] = (),
    beside: Claim | None = None,
    is_report: bool = False,
    precious: Callable[[str], str | None] = anything,
    force: bool | None = None,
) -> Claim:
    """A claim to write here, unless that would lose something. `flag` is how the path was given.

    Nothing replaces one of the `inputs`, or the other output `beside` it, and a report replaces no
    config. `precious` says why a file that is there must stay, which `force` overrules, as it does
    a file's being read-only. `force` is None where the command has no --force.
    """
    _check_writable(path)
    claimed = Claim(path)
    named, another = f"{flag} {path}".lstrip(), "Name another file."
    if beside and os.path.realpath(beside.path) == os.path.realpath(path):
        raise CommandError(f"-o and {flag} both name {path}.", "Give each its own file.")
    if is_report and _is_toml(path):
        help = "Use another ending. `tide init` and `tide tune --write FILE` save configs."
        raise CommandError(f"{named} names a config, but {flag} writes a report.", help)
    if is_replaced(path) and any(same_file(path, other) for other in inputs if other):
        raise CommandError(f"{named} would replace an input.", another)
    if is_report and os.path.islink(path) and _is_toml(target := os.path.realpath(path)):
        raise CommandError(f"{named} is a link to the config {target}.", another)
    if is_report and _holds_config(path):
        raise CommandError(f"{named} would replace a config.", another)
    why = precious(path) or ("is read-only" if _is_read_only(path) else None)
    if why and not force:
        help = another if force is None else "Name a new file, or add --force to replace it."
        raise CommandError(f"{path} {why}.", help)
    return claimed


def same_file(one: str, other: str) -> bool:
    """Whether two paths lead to one regular file, where "-" is the one on standard input."""
    try:
        first, second = (
            os.fstat(sys.stdin.fileno()) if path == STANDARD_STREAM and sys.stdin else os.stat(path)
            for path in (one, other)
        )
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)


def with_line_ends_of(source: str, text: str) -> str:
    """A config with the line ends of `source`, if that is a file, so that only its edit shows."""
    is_crlf = is_replaced(source) and "\r\n" in as_text(read_bytes(source))
    return text.replace("\n", "\r\n") if is_crlf else text


def _is_toml(path: str) -> bool:
    return os.path.splitext(path)[1].lower() == ".toml"


def input_name(path: str) -> str:
    return "<stdin>" if path == STANDARD_STREAM else path


def _descriptor_of(path: str) -> int | None:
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
    return os.path.isfile(path) and _descriptor_of(path) is None


def _holds_config(path: str) -> bool:
    """Whether a file is a config, whatever it is called."""
    from tide.config.sniffing import holds_only_players, resembles_world

    if not is_replaced(path) or not os.access(path, os.R_OK):
        return False
    document = Document(read_bytes(path), path)
    return document.data is not None and (resembles_world(document) or holds_only_players(document))


def work_held_in(path: str, limit: int = SIZE_LIMIT) -> str | None:
    """Why a file must stay, if its first bytes show work that no command could write again."""
    if not is_replaced(path) or not os.access(path, os.R_OK):
        return None
    head = as_text(read_bytes(path, limit))
    if re.search(r'"answer"\s*:\s*+(?!null)', head):
        return "holds an engine's answers"
    is_replay = re.search(r'"result"\s*:', head)
    is_game = re.search(r'"actions"\s*:\s*\[', head) and not is_replay
    return "holds a saved game" if is_game else None


def _check_writable(path: str) -> None:
    """Refuse now, before any work, a place that is sure to fail."""
    if os.path.basename(path) in ("", ".", "..") or os.path.isdir(path):
        example = os.path.join(path, "report.txt")
        message = f"Cannot write {path}: that names a folder."
        raise CommandError(message, f"Name a file in a folder that exists, as in {example}.")
    try:
        if is_replaced(path) and os.name == "nt" and not _is_read_only(path):
            os.close(os.open(path, os.O_WRONLY))  # it fails if Excel, say, has the file open
        elif not os.path.exists(path):
            with suppress(FileNotFoundError):
                os.stat(path)  # a name too long, or links in a circle
            os.stat(os.path.dirname(path) or ".")
            if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
                raise OSError(errno.EROFS, "its folder is missing or read-only")
    except OSError as error:
        raise _unwritable(path, error) from None


def _is_read_only(path: str) -> bool:
    # The mode counts too, since the superuser has access to any file.
    return is_replaced(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK))


def _state_of(path: str) -> object:
    """What tells one version of a file from the next; None if there is no file.

    A small file is known by its bytes, since two saves can have one size and one time.
    """
    try:
        about = os.stat(path)
    except FileNotFoundError:
        return None
    if stat.S_ISREG(about.st_mode) and about.st_size <= SIZE_LIMIT and os.access(path, os.R_OK):
        return about.st_mode, read_bytes(path)
    return about.st_mode, about.st_size, about.st_mtime_ns, about.st_ino


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Keep other runs from swapping a file in between a check and a swap, where a disk allows."""
    descriptor = None
    try:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY)
                for _ in range(_LOCK_TRIES):  # another program may hold it for good
                    with suppress(BlockingIOError):
                        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    time.sleep(0.01)
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)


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
