"""Read the files that the user names."""

import os
import sys

from tide.config.read_world import read_player_file
from tide.config.world import Player
from tide.source import SIZE_LIMIT, Document, read_bytes
from tide_cli.errors import CommandError
from tide_cli.output.console import tell_warnings
from tide_cli.output.files import STANDARD_STREAM, input_name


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


def read_players(path: str | None) -> tuple[Player, ...] | None:
    """None, for the config's own, if no file is named."""
    if path is None:
        return None
    players, warnings = read_player_file(read_document(path))
    tell_warnings(warnings)
    return players


def unreadable(error: OSError, path: str) -> CommandError:
    help = (
        "Name a file inside it." if os.path.isdir(path) else "Check the path and its permissions."
    )
    if isinstance(error, FileNotFoundError):
        help = "Check the path."
    return CommandError(f"Cannot read {path}: {error.strerror}.", help)
