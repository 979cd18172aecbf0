"""A folder that a command fills with files."""

import os

from tide_cli.errors import CommandError
from tide_cli.output.files import STANDARD_STREAM


def check_folder(folder: str, flag: str) -> None:
    if folder in ("", STANDARD_STREAM) or (os.path.lexists(folder) and not os.path.isdir(folder)):
        raise CommandError(f"{flag}: {folder or 'That'} is not a folder.", "Name one, new or not.")


def make_folder(folder: str) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        help = "Name a folder that you may write to."
        raise CommandError(f"Cannot make {folder}: {error.strerror}.", help) from None
