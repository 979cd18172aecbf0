"""The text of a file that git stores through a filter, such as LFS or git-crypt."""

import os
from collections.abc import Mapping
from pathlib import PurePosixPath
from tempfile import TemporaryDirectory

from tide.config.world import read_world
from tide.source import ConfigError, Document
from tide_cli.errors import CommandError
from tide_cli.inputs.files import seal_on
from tide_cli.inputs.git import GitError, Repository, Tracked

# Else git reads no attributes from the folders that are left out.
_NOT_SPARSE = "core.sparseCheckout=false"


def checked_out(repository: Repository, files: Mapping[str, Tracked], path: str) -> bytes:
    """One of a commit's `files`, or the index's, as a checkout of them would write it."""
    stored = repository.git("cat-file", "blob", files[path].object)
    name, today = _filter_among(repository, files, path), _filter_of(repository, path)
    if not name and (not today or _is_world(stored)):
        return stored
    name = name or today
    try:
        if today not in ("", name):
            raise GitError(f"git would now apply the filter {today}.")
        return _smudged(repository, name, path, files[path].object)
    except GitError as error:
        if _is_world(stored) or _only_cleans(repository, name):
            return stored
        message = f"It is stored through the filter {name}, and {error.message}"
        help = "Set that filter up in this clone, or compare by name: tide diff OLD NEW."
        raise CommandError(message, (seal_on(stored) or CommandError("", help)).help) from None


def _filter_of(repository: Repository, path: str, *options: str) -> str:
    asked = ("check-attr", *options, "-z", "filter", "--", path)
    name = repository.words(*asked, settings=[_NOT_SPARSE])[-1]
    return "" if name in ("unspecified", "unset", "set") else name


def _filter_among(repository: Repository, files: Mapping[str, Tracked], path: str) -> str:
    """The filter by the attributes among `files`. Those on disk may be newer, or left out."""
    above = (str(folder / ".gitattributes") for folder in PurePosixPath(path).parents)
    rows = [f"{files[at].mode} {files[at].object}\t{at}\0" for at in above if at in files]
    if not rows:
        return ""
    with TemporaryDirectory() as folder:
        scratch = repository.with_index(os.path.join(folder, "index"))
        apart = ["core.splitIndex=false", _NOT_SPARSE, f"core.hooksPath={folder}"]
        given = os.fsencode("".join(rows))
        scratch.git("update-index", "-z", "--index-info", given=given, settings=apart)
        return _filter_of(scratch, path, "--cached")


def _smudged(repository: Repository, name: str, path: str, stored: str) -> bytes:
    with TemporaryDirectory() as folder:
        attributes = os.path.join(folder, "attributes")
        with open(attributes, "wb") as file:
            file.write(os.fsencode(f"* filter={name}\n"))
        # Unless it is required, git answers for a failed filter with what it has stored.
        settings = [f"core.attributesFile={attributes}", f"filter.{name}.required=true"]
        return repository.git("cat-file", "--filters", f"--path={path}", stored, settings=settings)


def _only_cleans(repository: Repository, name: str) -> bool:
    clean, smudge, process = (
        repository.line("config", f"filter.{name}.{step}", may_say_no=True)
        for step in ("clean", "smudge", "process")
    )
    return bool(clean) and not (smudge or process)


def _is_world(raw: bytes) -> bool:
    try:
        read_world(Document(raw, ""))
    except ConfigError:
        return False
    return True
