"""The files of one kind in a folder."""

import os
from collections.abc import Callable, Iterator

_OTHERS_FOLDERS = ("node_modules", "site-packages", "__pycache__")


def files_under(
    folder: str,
    suffix: str,
    *,
    deep: bool = True,
    on_error: Callable[[OSError], None] | None = None,
) -> Iterator[str]:
    """The paths that end so, in order of name, less hidden folders and installed packages.

    Links are followed, after the folders that are really here, and no folder is entered twice.
    A folder that cannot be listed goes to `on_error`, or else raises `OSError`.
    """
    entered: set[str] = set()
    roots = [folder]
    for root in roots:
        for parent, folders, files in os.walk(root, onerror=on_error or _raise):
            if (real := os.path.realpath(parent)) in entered:
                folders.clear()
                continue
            entered.add(real)
            folders[:] = sorted(name for name in folders if deep and not is_skipped(name))
            roots += filter(os.path.islink, (os.path.join(parent, name) for name in folders))
            for name in sorted(name for name in files if _is_wanted(name, suffix)):
                path = os.path.join(parent, name)
                yield _tidied(path) if deep else path


def is_skipped(folder_name: str) -> bool:
    """Whether a walk leaves out a folder of this name, as hidden or as installed packages."""
    return folder_name.startswith(".") or folder_name in _OTHERS_FOLDERS


def _is_wanted(name: str, suffix: str) -> bool:
    # A config may be hidden, as .tide.toml is. Hidden JSON is some tool's own.
    return name.lower().endswith(suffix) and (suffix == ".toml" or name[0] != ".")


def _tidied(path: str) -> str:
    # Where ".." follows a link, it leads somewhere else than its spelling says.
    return path if ".." in path else os.path.normpath(path)


def _raise(error: OSError) -> None:
    raise error
