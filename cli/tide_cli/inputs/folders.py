"""The TOML files in a folder."""

import os
from collections.abc import Callable, Iterator, Sequence

_OTHERS_FOLDERS = ("node_modules", "site-packages", "__pycache__")


def toml_files(folder: str, on_error: Callable[[OSError], None]) -> Iterator[str]:
    """In order of name, leaving out hidden folders and installed packages.

    Links are followed, after the folders that are really here, and no folder is entered twice.
    """
    entered: set[str] = set()
    roots = [folder]
    for root in roots:
        for parent, folders, files in os.walk(root, onerror=on_error):
            if (real := os.path.realpath(parent)) in entered:
                folders.clear()
                continue
            entered.add(real)
            folders[:] = sorted(f for f in folders if f[0] != "." and f not in _OTHERS_FOLDERS)
            roots += filter(os.path.islink, (os.path.join(parent, name) for name in folders))
            names = sorted(name for name in files if name.lower().endswith(".toml"))
            yield from (_tidied(os.path.join(parent, name)) for name in names)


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


def _tidied(path: str) -> str:
    """Where ".." follows a link, it leads somewhere else than its spelling says."""
    return path if ".." in path else os.path.normpath(path)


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
