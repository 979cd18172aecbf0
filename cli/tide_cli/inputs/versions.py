"""Pair each world under some paths with its version at a merge base, through renames."""

import os
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from tide.config.sniffing import holds_only_players, resembles_world
from tide.source import Document
from tide_cli.errors import CommandError
from tide_cli.inputs.files import files_in, ignored_by_git, read_document
from tide_cli.inputs.git import MergeBase

_LEAST_LIKENESS = 0.5


class Versions(NamedTuple):
    """One world, before and after. A new world has no `old`, and a deleted one no `new`."""

    old: Document | None
    new: Document | None


def find_versions(base: MergeBase, paths: Sequence[str]) -> list[Versions]:
    """The two versions of each world under the paths.

    A renamed world is taken if either of its names is under the paths.
    """
    changes = base.changes()
    named = {base.path_of(path) for path in paths if not os.path.isdir(path)}
    under = {path: set(_now_or_then(base, path, changes)) for path in paths}
    wanted = set[str]().union(*under.values())
    renames = base.renames() if {"A", "D"} & set(changes.values()) else {}
    # An edited file may be a name that one world has left and another has taken.
    kinds = "ADM" if "A" in changes.values() else "D"
    maybe_moved = {
        path
        for path, how in changes.items()
        if how in kinds and (path.lower().endswith(".toml") or path in wanted)
    }
    maybe_moved |= {p for pair in renames.items() if maybe_moved & set(pair) for p in pair}

    old: dict[str, Document] = {}
    new: dict[str, Document] = {}
    for path in sorted(wanted | maybe_moved):
        before, after = _read_both(base, path, is_wanted=path in wanted)
        sides = [document for document in (before, after) if document]
        if all(map(holds_only_players, sides)):
            continue
        if any(map(resembles_world, sides)) or (path in named and not _are_card_worlds(sides)):
            old |= {path: before} if before else {}
            new |= {path: after} if after else {}

    names = _match(old, new, renames)
    for given, files in under.items():
        _check_found(base, given, found=not files.isdisjoint({*old, *new}))
    return [
        Versions(old.get(was or ""), new.get(now or ""))
        for was, now in sorted(names, key=lambda pair: pair[1] or pair[0] or "")
        if not wanted.isdisjoint((was, now))
    ]


def _now_or_then(base: MergeBase, path: str, changes: dict[str, str]) -> Iterator[str]:
    """The TOML files under a path, now or at the merge base."""

    if os.path.isdir(path):
        files = files_in(path, ".toml")
        yield from map(base.path_of, set(files) - ignored_by_git(path, files))
    else:
        yield base.path_of(path)
    for folder in {base.path_of(path), base.path_of(os.path.realpath(path))}:
        prefix = "" if folder == "." else f"{folder}/"
        for gone, how in changes.items():
            is_inside = gone.startswith(prefix) and "/." not in f"/{gone[len(prefix) :]}"
            if how == "D" and is_inside and gone.lower().endswith(".toml"):
                yield gone


def _read_both(base: MergeBase, path: str, *, is_wanted: bool) -> Versions:
    try:
        shown = os.path.relpath(os.path.join(base.root, path))
    except ValueError:  # on another Windows drive
        shown = os.path.join(base.root, path)
    try:
        raw = base.read(path)
        now = read_document(shown) if os.path.lexists(shown) else None
    except CommandError:
        if is_wanted:
            raise
        return Versions(None, None)
    return Versions(None if raw is None else Document(raw, shown), now)


def _are_card_worlds(documents: Sequence[Document]) -> bool:
    from tide.archive.reading.fields import is_card_world

    return all(map(is_card_world, documents))


def _check_found(base: MergeBase, path: str, *, found: bool) -> None:
    if found or os.path.isfile(path):
        return
    if os.path.isdir(path):
        raise CommandError(
            f"Found no worlds in {path}, now or at {base.ref}.",
            "Name a folder that holds a config with a [tide] table, or the config itself.",
        )
    message = f"There is no {path}, now or at {base.ref}."
    raise CommandError(message, "Name the worlds, or a folder of them, after the branch.")


def _match(
    old: dict[str, Document], new: dict[str, Document], renames: dict[str, str]
) -> list[tuple[str | None, str | None]]:
    """Pair old files with new.

    By path; then as git says; then by likeness, since git misses a small file much edited.
    """
    names: list[tuple[str | None, str | None]] = [(path, path) for path in old if path in new]
    gone, added = old.keys() - new.keys(), new.keys() - old.keys()
    candidates = sorted(
        (-2.0 if renames.get(was) == now else -_likeness(old[was], new[now]), was, now)
        for was in gone
        for now in added
    )
    for unlikeness, was, now in candidates:
        if -unlikeness >= _LEAST_LIKENESS and was in gone and now in added:
            names.append((was, now))
            gone.remove(was)
            added.remove(now)
    for was, now in product(sorted(old.keys() & new.keys()), sorted(added)):
        # The world that took over a name is still held against the one that had it.
        has_moved = _is_one_world(old[was], new[now]) and not _is_one_world(old[was], new[was])
        if now in added and (has_moved or renames.get(was) == now):
            names.append((was, now))
            added.remove(now)
    return [*names, *((was, None) for was in gone), *((None, now) for now in added)]


def _likeness(old: Document, new: Document) -> float:
    """Up to 1 for alike text, and at least enough where the two say they are one world."""
    was, now = ([*filter(None, map(str.strip, d.text.splitlines()))] for d in (old, new))
    alike = SequenceMatcher(None, was, now).ratio()
    before, after = old.data or {}, new.data or {}
    if _is_one_world(old, new):
        return _LEAST_LIKENESS + alike
    if os.path.basename(old.path) == os.path.basename(new.path):
        return max(alike, _LEAST_LIKENESS)
    if all(before.get(key) != after.get(key) for key in ("name", "seed")):
        return 0
    lands = [_lands(data) for data in (before, after)]
    shared = len(lands[0] & lands[1]) / max(len(lands[0] | lands[1]), 1)
    return max(alike, shared) if before.get("name") == after.get("name") else alike


def _is_one_world(old: Document, new: Document) -> bool:
    before, after = old.data or {}, new.data or {}
    return any(key in before and before[key] == after.get(key) for key in ("name", "seed"))


def _lands(data: dict[str, object]) -> set[str]:
    table = data.get("tide")
    pool = table.get("pool") if isinstance(table, dict) else None
    return set(map(str, pool)) if isinstance(pool, list) else set()
