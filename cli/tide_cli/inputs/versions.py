"""Pair each world under some paths with its version at a merge base, or say why it cannot be."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tide.config.sniffing import holds_only_players, resembles_world
from tide.source import Document
from tide.source.folders import is_skipped
from tide_cli.errors import CommandError
from tide_cli.inputs.folders import copy_of_tide, list_folder
from tide_cli.inputs.git import SUBMODULE, MergeBase
from tide_cli.inputs.renames import pair_names
from tide_cli.inputs.snapshots import OUTSIDE, STRAY, GitEntry, Snapshot, folded, is_toml
from tide_cli.reports.diff_against import NotChecked

_FETCH = "Run `git submodule update --init --recursive`, and fetch its whole history."


class Versions(NamedTuple):
    """One world, before and after. A new world has no `old`, and a deleted one no `new`.

    `new` is on disk, unless it `is_staged` or is `at_head`.
    """

    old: Document | None
    new: Document | None
    is_staged: bool = False
    at_head: bool = False

    @property
    def path(self) -> str:
        return next(side.path for side in (self.new, self.old) if side)

    @property
    def texts(self) -> tuple[str | None, ...]:
        return (self.path, *(side.text if side else None for side in (self.old, self.new)))


class Account(NamedTuple):
    """All that could be a world under some paths, and the `copies` of tide that are passed over.

    `at_head` are the committed edits that the working folder has since changed or undone.
    """

    worlds: list[Versions | NotChecked]
    at_head: list[Versions | NotChecked]
    copies: list[str]


def find_versions(base: MergeBase, paths: Sequence[str]) -> Account:
    """The versions of each world under the paths, by either of its names if it was renamed."""
    working = Snapshot.of_working_folder(base.repository)
    then = working.stored(base.commit)
    comparison = _Comparison(base, then, working, is_staged=False)
    worlds = comparison.under(paths)
    for path in paths:
        comparison.check_found(path)
    if base.repository.is_committing or working.stale:
        # What will be merged is not all on disk.
        staged = _Comparison(base, then, working.stored(None), is_staged=True)
        within = ["."] if base.repository.is_committing else working.stale
        worlds = _with_staged(worlds, staged.under(paths), [*map(staged.shown, within)])
    return Account(
        sorted(worlds, key=lambda world: world.path),
        _at_head(base, then, working, paths),
        sorted(map(comparison.shown, comparison.copies)),
    )


def _at_head(
    base: MergeBase, then: Snapshot, working: Snapshot, paths: Sequence[str]
) -> list[Versions | NotChecked]:
    """The edits that a push would send, and that the disk does not show."""
    repository = base.repository
    if repository.is_committing or repository.is_merging:  # HEAD is about to be replaced
        return []
    if (commit := repository.commit_named("HEAD")) == base.commit:
        return []
    head = working.stored(commit)

    def differs(name: str) -> bool:
        ours, on_disk = head.find(name), working.find(name)
        return (ours and ours.object) != (on_disk and (on_disk.object or "edited"))

    edits = filter(_is_edit, _Comparison(base, then, head, is_staged=True).under(paths))
    return [
        edit._replace(is_staged=False, at_head=True)
        if isinstance(edit, Versions)
        else edit._replace(reason=f"At HEAD: {edit.reason}", is_error=False)
        for edit in edits
        if differs(repository.name_of(edit.path))
    ]


def _is_edit(world: Versions | NotChecked) -> bool:
    if isinstance(world, NotChecked):
        return True
    return world.old is not None and (world.new is None or world.new.text != world.old.text)


def _with_staged(
    on_disk: list[Versions | NotChecked], staged: list[Versions | NotChecked], within: list[str]
) -> list[Versions | NotChecked]:
    """The worlds on disk, and the staged edits in some folders that the disk does not show."""

    def key(world: Versions | NotChecked) -> object:
        return world.texts if isinstance(world, Versions) else world.path

    seen = set(map(key, on_disk))
    folders = tuple(os.path.join(os.path.abspath(folder), "") for folder in within)
    more = [
        world
        for world in filter(_is_edit, staged)
        if key(world) not in seen and f"{os.path.abspath(world.path)}{os.sep}".startswith(folders)
    ]
    paths = {world.path for world in more}
    return [*(world for world in on_disk if _is_edit(world) or world.path not in paths), *more]


class _Comparison:
    """Two snapshots, read by name."""

    def __init__(self, base: MergeBase, then: Snapshot, now: Snapshot, *, is_staged: bool) -> None:
        self._base, self._then, self._now, self._is_staged = base, then, now, is_staged
        self._named: set[str] = set()
        self._names_under: dict[str, set[str]] = {}
        self._read: dict[str, Versions | NotChecked | None] = {}
        self.copies: set[str] = set()

    def under(self, paths: Sequence[str]) -> list[Versions | NotChecked]:
        self._names_under = {path: set(self._names(path)) for path in paths}
        wanted = self._each_once(set[str]().union(*self._names_under.values()))
        is_changed = any(map(self._is_changed, wanted))
        elsewhere, renames = self._moves(wanted) if is_changed else (set(), {})
        read = {name: self._versions(name) for name in sorted(wanted | elsewhere)}
        old = {name: x.old for name, x in read.items() if isinstance(x, Versions) and x.old}
        new = {name: x.new for name, x in read.items() if isinstance(x, Versions) and x.new}
        pairs = [pair for pair in pair_names(old, new, renames) if not wanted.isdisjoint(pair)]
        # A file that is gone, and cannot be read, may be the past of a world that looks new.
        if any(was is None for was, _ in pairs):
            wanted |= {name for name in elsewhere if self._sides(name)[1] is None}
        gaps = {
            x.path: x for name, x in read.items() if isinstance(x, NotChecked) and name in wanted
        }
        found = (Versions(old.get(a or ""), new.get(b or ""), self._is_staged) for a, b in pairs)
        return [*found, *gaps.values()]

    def check_found(self, path: str) -> None:
        if os.path.isfile(path) or any(map(self._versions, self._names_under[path])):
            return
        name, ref = self._base.repository.name_of(path), self._base.ref
        if (entry := self._now.find(name)) and entry.mode == SUBMODULE:
            raise CommandError(f"The submodule {self.shown(entry.name)} is not fetched.", _FETCH)
        if os.path.isdir(path) or self._now.is_folder(name) or entry:
            raise CommandError(
                f"Found no worlds in {path}, now or at {ref}.",
                "Name a folder that holds a config with a [tide] table, or the config itself.",
            )
        message = f"There is no {path}, now or at {ref}."
        raise CommandError(message, "Name the worlds, or a folder of them, after the branch.")

    def shown(self, name: str) -> str:
        path = os.path.normpath(os.path.join(self._now.root, name))
        try:
            return os.path.relpath(path)
        except ValueError:  # on another Windows drive
            return path

    def _names(self, path: str) -> Iterator[str]:
        """The names that a path stands for: git's own, and any on disk that git does not list."""
        top = self._base.repository.name_of(path)
        if not (os.path.isdir(path) or self._then.is_folder(top) or self._now.is_folder(top)):
            self._named.add(top)
            yield top
            return
        names = {*self._then.names_under(top), *self._now.names_under(top)}
        names |= {top for entry in self._sides(top) if entry and entry.mode == SUBMODULE}
        if os.path.isdir(path) and not self._is_staged:
            listing = list_folder(path, ".toml")
            for error in listing.errors.values():
                raise error
            if strays := set(map(self._base.repository.name_of, listing.files)) - names:
                inner = (x for x in self._base.repository.worktrees() if x not in (".", top))
                elsewhere = tuple(f"{folder}/" for folder in inner)
                names |= {name for name in strays if not name.startswith(elsewhere)}
        minor = set()
        for name in sorted(names):
            inside, (was, now) = posixpath.relpath(name, top), self._sides(name)
            is_out_of_sight = any(map(is_skipped, inside.split("/")[:-1]))
            if copy := self._copy_of_tide(inside, top):
                self.copies.add(posixpath.normpath(f"{top}/{copy}"))
            elif self._is_changed(name):
                if was or not is_out_of_sight:
                    yield name
            elif now and not is_out_of_sight:
                minor.add(name)
        # Reading what a sparse checkout leaves out may mean fetching it, and it is unchanged.
        on_disk = {name for name in minor if (now := self._sides(name)[1]) and now.file}
        if not self._is_staged:
            yield from on_disk if any(map(self._versions, on_disk)) else minor

    def _copy_of_tide(self, name: str, top: str = ".") -> str | None:
        return copy_of_tide(name, lambda mark: any(self._sides(posixpath.join(top, mark))))

    def _each_once(self, names: Iterable[str]) -> set[str]:
        """One name for a file that is reached by several, through linked folders or by case."""
        chosen: dict[object, str] = {}
        for name in sorted(
            names, key=lambda x: (x not in self._named, x not in self._now.entries, x)
        ):
            reached = (entry and entry.name for entry in self._sides(name))
            chosen.setdefault((folded(posixpath.basename(name)), *reached), name)
        return set(chosen.values())

    def _moves(self, wanted: set[str]) -> tuple[set[str], dict[str, str]]:
        """The other files that a wanted world may have come from or gone to, and git's renames."""
        then, now = self._then.entries, self._now.entries
        if not any(is_toml(name) or name in wanted for name in then.keys() ^ now.keys()):
            return set(), {}
        renames = {
            store.prefix + was: store.prefix + name
            for store in self._then.stores
            if store.commit and store.repository.is_checked_out
            for was, name in store.repository.renames(store.commit).items()
        }
        names = {name for name in then.keys() | now.keys() if is_toml(name)} | wanted
        names |= {name for pair in renames.items() if names.intersection(pair) for name in pair}
        reached = {entry.name for name in wanted for entry in self._sides(name) if entry}
        changed = filter(self._is_changed, names - wanted - reached)
        return {name for name in changed if not self._copy_of_tide(name)}, renames

    def _sides(self, name: str) -> tuple[GitEntry | None, GitEntry | None]:
        was, now = self._then.find(name), self._now.find(name)
        if now is None or now.mode == OUTSIDE:
            file = os.path.join(self._now.root, name)
            is_on_disk = not self._is_staged and os.path.lexists(file) and not os.path.isdir(file)
            now = GitEntry(name, STRAY, file=file) if is_on_disk else None
            was = None if was and was.mode == OUTSIDE and self._is_staged else was
        elif was is None:  # a new link may lead to a world that has a past
            was = self._then.find(now.name)
        return was, now

    def _is_changed(self, name: str) -> bool:
        was, now = self._sides(name)
        return bool(was or now) and not (was and now and was.object and was.object == now.object)

    def _versions(self, name: str) -> Versions | NotChecked | None:
        """A file's two versions; None if it is no world."""
        if name not in self._read:
            self._read[name] = self._read_both(name)
        return self._read[name]

    def _read_both(self, name: str) -> Versions | NotChecked | None:
        was, now = self._sides(name)
        path, is_named, is_changed = self.shown(name), name in self._named, self._is_changed(name)
        for side in (now, was):
            if side and side.mode == SUBMODULE:
                is_world = is_named and name != side.name
                return self._unopened(side, was, now, is_world) if is_changed else None
        which, past = "", f"Its version at {self._base.ref} cannot be read. "
        try:
            new = now and Document(now.read(), path)
            if was and was.mode == OUTSIDE and new and not _is_world([new], is_named):
                return None
            which = past
            old = was and Document(was.read(), path) if is_changed else new
        except CommandError as error:
            if is_changed or is_named or resembles_world(Document(b"", path)):
                return NotChecked(path, which + error.message, error.help, is_changed)
            return None
        if not _is_world([side for side in (old, new) if side], is_named):
            return None
        if was is None and now and now.mode == STRAY:
            return NotChecked(
                path,
                "Git does not know its past: it is ignored, or belongs to another repository.",
                "Commit it here, or compare by name: tide diff OLD NEW.",
            )
        if is_changed and old and new and old.data is None and not _reads_as_world(old):
            reason = f"{past}It is not TOML, and nothing in it looks like a world."
            return NotChecked(path, reason, "Compare by name: tide diff OLD NEW.")
        return Versions(old, new)

    def _unopened(
        self, submodule: GitEntry, was: GitEntry | None, now: GitEntry | None, is_world: bool
    ) -> NotChecked:
        happened = "is new" if was is None else "is removed" if now is None else "has changed"
        lacking = "its files" if submodule is now else f"its commit at {self._base.ref}"
        reason = f"This submodule {happened}, and this clone lacks {lacking}."
        return NotChecked(self.shown(submodule.name), reason, _FETCH, is_world)


def _is_world(sides: Sequence[Document], is_named: bool) -> bool:
    if all(map(holds_only_players, sides)):
        return False
    if any(map(resembles_world, sides)):
        return True
    if not is_named:
        return False
    from tide.archive.reading.fields import is_card_world

    return not all(map(is_card_world, sides))


def _reads_as_world(document: Document) -> bool:
    """Whether its text resembles a world's, whatever it is called."""
    return resembles_world(Document(document.text.encode(errors="replace"), ""))
