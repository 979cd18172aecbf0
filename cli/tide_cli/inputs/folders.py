"""The files in a folder that the user names: the one walk of `validate`, `verify` and `diff`."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from tide.source.folders import files_under
from tide_cli.errors import CommandError
from tide_cli.inputs.files import unreadable
from tide_cli.output.console import tell_warning

_OWN_FOLDERS = ("examples", "tests", "tide")
_OWN_MARKS = ("pyproject.toml", "tide/conformance/suite.toml")


class Listing(NamedTuple):
    """A folder's `files`, and those left out: what git `ignored`, and tide's own `samples`.

    `errors` has each folder inside that could not be listed.
    """

    files: list[str]
    ignored: list[str]
    samples: list[str]
    errors: dict[str, CommandError]


def list_folder(folder: str, suffix: str, *, heeds_git: bool = True) -> Listing:
    """The files that end so, always in the same order."""
    errors: list[OSError] = []
    paths = list(files_under(folder, suffix, on_error=errors.append))
    names = {path: PurePath(os.path.relpath(path, folder)).as_posix() for path in paths}
    ignored = _ignored_by_git(folder, [*names.values()]) if heeds_git else set()
    listing = Listing(
        [], [], [], {each.filename: unreadable(each, each.filename) for each in errors}
    )
    for path, name in names.items():
        if name in ignored:
            listing.ignored.append(path)
        elif copy_of_tide(name, lambda mark: os.path.isfile(os.path.join(folder, mark))):
            listing.samples.append(path)
        else:
            listing.files.append(path)
    return listing


def copy_of_tide(name: str, exists: Callable[[str], bool]) -> str | None:
    """The subfolder with tide's own source, if a file is one of the samples that come with it."""
    parts = name.split("/")
    above = ("/".join(parts[:n]) for n in range(1, len(parts)) if parts[n] in _OWN_FOLDERS)
    return next((top for top in above if all(exists(f"{top}/{x}") for x in _OWN_MARKS)), None)


def _ignored_by_git(folder: str, names: Sequence[str]) -> set[str]:
    """Those that git ignores; none if the folder is itself ignored, or in no repository."""
    real = Path(os.path.realpath(folder))
    if not names or not any(os.path.lexists(above / ".git") for above in (real, *real.parents)):
        return set()
    from tide_cli.inputs.git import SUBMODULE, GitError, Repository

    here = Repository(folder)
    try:
        submodules = {name for name, each in here.index().items() if each.mode == SUBMODULE}
        asked = {name: _as_far_as_git_sees(folder, name, submodules) for name in names}
        answer = here.ignored(sorted({".", *asked.values()}))
    except GitError as error:
        tell_warning(f"No file in {folder} is taken as ignored, since {error.message}")
        return set()
    # A pattern such as * matches "." too, so it counts only if nothing here is spared.
    if "." in answer and answer.issuperset(asked.values()):
        return set()
    ignored = {name for name in names if asked[name] in answer}
    for inner in sorted(set(asked.values()) - answer):
        if os.path.lexists(os.path.join(folder, inner, ".git")):
            held = [name.removeprefix(f"{inner}/") for name in names if asked[name] == inner]
            ignored |= {f"{inner}/{x}" for x in _ignored_by_git(os.path.join(folder, inner), held)}
    return ignored


def _as_far_as_git_sees(folder: str, name: str, submodules: set[str]) -> str:
    """A name up to its first link or repository, beyond which git refuses to answer."""
    for above in reversed(PurePath(name).parents[:-1]):
        path = Path(folder, above)
        if above.as_posix() in submodules or path.is_symlink() or os.path.lexists(path / ".git"):
            return above.as_posix()
    return name
