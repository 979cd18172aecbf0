"""A repository's files at one moment, as git lists them, through its links and submodules."""

import os
import posixpath
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from tide.source import SIZE_LIMIT, read_bytes
from tide_cli.errors import CommandError
from tide_cli.inputs.files import seal_on
from tide_cli.inputs.filters import checked_out
from tide_cli.inputs.git import LINK, SUBMODULE, GitError, Repository, Tracked, repository_of

OUTSIDE, STRAY = "outside", "stray"

_FILE = "100644"
_MOST_LINKS = 40
_MOST_LINKED_FOLDERS = 3


class Store(NamedTuple):
    """The `files` of one repository at a `commit` or in its index. Names begin with `prefix`."""

    repository: Repository
    prefix: str
    files: Mapping[str, Tracked]
    commit: str | None = None


class GitEntry(NamedTuple):
    """A file, a link, or a submodule that could not be opened.

    It is read from its `file` on disk, or else from its `store`. Its `object` is None unless git
    vouches that it holds just that. Beside git's modes, it may lie `OUTSIDE` the repository, or be
    a `STRAY` that git does not list.
    """

    name: str
    mode: str
    object: str | None = None
    store: Store | None = None
    file: str | None = None

    def read(self) -> bytes:
        """Its text as bytes, or a `CommandError` that says why there is none."""
        if self.file:
            try:
                raw = read_bytes(self.file)
            except OSError as error:
                help = "Check the path and its permissions."
                raise CommandError(f"It cannot be read: {error.strerror}.", help) from None
        elif store := self.store:
            raw = checked_out(store.repository, store.files, self.name.removeprefix(store.prefix))
        else:
            raise CommandError(
                "It was a link out of the repository, so git does not know what it held.",
                "Compare the two files by name: tide diff OLD NEW.",
            )
        if seal := seal_on(raw):
            raise seal
        return raw[: SIZE_LIMIT + 1]


class Snapshot:
    """The files of a repository and its submodules, by their names from its root.

    `stale` are the names at which the disk may hide what git has recorded: a submodule that is
    checked out at another commit, or a file that git is told not to look at.
    """

    def __init__(self, root: str, ignores_case: bool) -> None:
        self.root = root
        self.entries: dict[str, GitEntry] = {}
        self.stores: list[Store] = []
        self.stale: list[str] = []
        self._ignores_case = ignores_case
        self._targets: dict[str, str] = {}

    @classmethod
    def of_working_folder(cls, repository: Repository) -> "Snapshot":
        """What is on disk, with what a sparse checkout leaves in the index."""
        setting = repository.line("config", "--bool", "core.ignoreCase", may_say_no=True)
        ignores_case = setting == "true" or os.path.lexists(os.path.join(repository.root, ".GIT"))
        snapshot = cls(repository.root, ignores_case)
        snapshot._add_working(repository, "")
        return snapshot

    def stored(self, commit: str | None) -> "Snapshot":
        """The same repository at a commit, or with None as it is staged."""
        snapshot, top = Snapshot(self.root, self._ignores_case), self.stores[0]
        files = top.files if commit is None else top.repository.tree(commit)
        snapshot._targets = self._targets
        snapshot._add_stored(Store(top.repository, "", files, commit), self)
        return snapshot

    def find(self, name: str) -> GitEntry | None:
        """What a name leads to. Inside a submodule that is not open, that is the submodule."""
        real = self._resolved(name)
        return GitEntry(name, OUTSIDE) if real is None else self.entries.get(real)

    def is_folder(self, name: str) -> bool:
        return self._resolved(name) in self._folders

    def names_under(self, folder: str, links: int = _MOST_LINKED_FOLDERS) -> Iterator[str]:
        """The TOML files and unopened submodules in a folder, by the names that reach them."""
        real = self._resolved(folder)
        if real is None:
            return
        start, given = (f"{each}/" if each != "." else "" for each in (real, folder))
        for entry in self._leads:
            if entry.name.startswith(start):
                name = given + entry.name.removeprefix(start)
                target = self._resolved(entry.name) if entry.mode == LINK else None
                if target in self._folders:
                    if links and target != "." and not entry.name.startswith(f"{target}/"):
                        yield from self.names_under(name, links - 1)
                elif is_toml(name) or ((found := self.find(name)) and found.mode == SUBMODULE):
                    yield name

    def _add_working(self, repository: Repository, prefix: str) -> None:
        store = Store(repository, prefix, repository.index())
        edited = set(repository.unstaged())
        untracked = repository.untracked()
        self.stores.append(store)
        for path, tracked in (dict.fromkeys(untracked, Tracked("", "")) | {**store.files}).items():
            name, file = prefix + path, os.path.join(repository.root, path)
            entry = GitEntry(name, tracked.mode, tracked.object, store)
            if tracked.mode == SUBMODULE:
                self._add_submodule(entry, file)
            elif tracked.mode and not (path in edited or tracked.is_sparse or tracked.is_assumed):
                self.entries[name] = entry._replace(file=file)
                if tracked.mode == LINK and os.path.islink(file):  # spares a call to git
                    self._targets[tracked.object] = os.readlink(file)
            elif _is_there(file):
                mode = LINK if os.path.islink(file) else _FILE
                self.entries[name] = GitEntry(name, mode, file=file)
                self.stale += [name] if tracked.is_sparse or tracked.is_assumed else []
            elif tracked.is_sparse:
                self.entries[name] = entry

    def _add_submodule(self, entry: GitEntry, folder: str) -> None:
        with suppress(GitError):
            if os.path.lexists(os.path.join(folder, ".git")):
                inner = repository_of(folder)
                if os.path.samefile(inner.root, folder):
                    if inner.commit_named("HEAD") != entry.object:
                        self.stale.append(entry.name)
                    self._add_working(inner, f"{entry.name}/")
                    return
        self.entries[entry.name] = entry

    def _add_stored(self, store: Store, working: "Snapshot") -> None:
        self.stores.append(store)
        for path, tracked in store.files.items():
            entry = GitEntry(store.prefix + path, tracked.mode, tracked.object, store)
            if tracked.mode == SUBMODULE and (inner := working._opened(store, path)):
                self._add_stored(inner, working)
            else:
                self.entries[entry.name] = entry

    def _opened(self, outer: Store, path: str) -> Store | None:
        """The files of a submodule that `outer` records, from whichever clone here has them.

        It may since have been moved, or removed, which leaves its clone in git's own folder.
        """
        name, commit = outer.prefix + path, outer.files[path].object
        if name in self.entries and self.entries[name].mode == SUBMODULE:
            return None
        fetched = sorted(self.stores[1:], key=lambda store: store.prefix != f"{name}/")
        for clone in (*(store.repository for store in fetched), outer.repository.module(path)):
            with suppress(GitError):
                return Store(clone, f"{name}/", clone.tree(commit), commit)
        return None

    def _resolved(self, name: str) -> str | None:
        """A name as git spells it, with no link in it; None if it leaves the repository."""
        here, ahead, links = ".", name.split("/"), 0
        while ahead:
            here = posixpath.normpath(f"{here}/{ahead.pop(0)}")
            if here == ".." or links > _MOST_LINKS:
                return None
            if self._ignores_case and here not in self.entries and here not in self._folders:
                here = self._spellings.get(folded(here), here)
            entry = self.entries.get(here)
            if entry and entry.mode == SUBMODULE:
                break
            if entry and entry.mode == LINK:
                target, here, links = self._target(entry), posixpath.dirname(here) or ".", links + 1
                if os.path.isabs(target):
                    inside = os.path.join(self.root, "")
                    if not (target := os.path.realpath(target)).startswith(inside):
                        return None
                    target, here = target.removeprefix(inside), "."
                ahead[:0] = target.replace(os.sep, "/").split("/")
        return here

    def _target(self, link: GitEntry) -> str:
        if not (link.object and link.store):
            return os.readlink(os.path.join(self.root, link.name))
        if link.object not in self._targets:
            self._targets[link.object] = link.store.repository.line("cat-file", "blob", link.object)
        return self._targets[link.object]

    @cached_property
    def _leads(self) -> list[GitEntry]:
        """The entries that may be worlds, or lead to some."""
        entries = self.entries.values()
        return [each for each in entries if each.mode in (LINK, SUBMODULE) or is_toml(each.name)]

    @cached_property
    def _folders(self) -> set[str]:
        folders = {"."}
        for name in self.entries:
            while (name := name.rpartition("/")[0]) and name not in folders:
                folders.add(name)
        return folders

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(name): name for name in sorted([*self._folders, *self.entries])}


def is_toml(name: str) -> bool:
    return name.lower().endswith(".toml")


def folded(name: str) -> str:
    """The same for all the spellings of a name on a disk that ignores case."""
    return unicodedata.normalize("NFC", name).casefold()


def _is_there(file: str) -> bool:
    """Whether a file or link has this name, or might in a folder that cannot be searched."""
    try:
        os.lstat(file)
    except OSError as error:
        return isinstance(error, PermissionError)
    return os.path.islink(file) or not os.path.isdir(file)
