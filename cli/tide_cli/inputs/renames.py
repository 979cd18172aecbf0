"""Tell which old world each new file is."""

import os
from collections.abc import Iterator, Mapping
from itertools import product

from tide.source import Document


def pair_names(
    old: Mapping[str, Document], new: Mapping[str, Document], renames: Mapping[str, str]
) -> list[tuple[str | None, str | None]]:
    """Pair old files with new: by path, then as git says, then by what names a world.

    Git sees no rename that is not staged, or that comes with a large edit, or through a filter.
    """
    names: list[tuple[str | None, str | None]] = [(path, path) for path in old if path in new]
    gone, added = old.keys() - new.keys(), new.keys() - old.keys()
    signs = {
        (was, now): (renames.get(was) == now, *_signs_of_one_world(old[was], new[now]))
        for was, now in product(sorted(gone), sorted(added))
    }
    likeliest = sorted(
        signs,
        key=lambda pair: (signs[pair], len({*map(os.path.basename, pair)}) == 1),
        reverse=True,
    )
    for was, now in likeliest:
        if any(signs[was, now]) and was in gone and now in added:
            names.append((was, now))
            gone.remove(was)
            added.remove(now)
    for was, now in likeliest:
        # A copy that was kept may have taken the place of the world itself.
        if now in added and any(signs[was, now]) and _is_called_alike(old[was], new[now]):
            names.append((was, now))
            added.remove(now)
    for was, now in product(sorted(old.keys() & new.keys()), sorted(added)):
        # The old name is still in use, so it takes two signs that its world has moved.
        has_left = old[was].text != new[was].text and not any(_same_keys(old[was], new[was]))
        has_come = any(_same_keys(old[was], new[now]))
        if now in added and has_left + has_come + (renames.get(was) == now) >= 2:
            names.append((was, now))
            added.remove(now)
    return [*names, *((was, None) for was in gone), *((None, now) for now in added)]


def _signs_of_one_world(old: Document, new: Document) -> tuple[bool, ...]:
    """The same text, name, seed, and half of the lands: the surest sign first."""
    before, after = old.data or {}, new.data or {}
    could_be = any(before.get(key) == after.get(key) for key in ("name", "seed"))
    was, now = _lands(before), _lands(after)
    return (
        old.text == new.text,
        *_same_keys(old, new),
        could_be and 2 * len(was & now) >= len(was | now),
    )


def _is_called_alike(old: Document, new: Document) -> bool:
    """Whether they have one name; or one seed, if the old world had no name."""
    before, after = old.data or {}, new.data or {}
    key = "name" if "name" in before else "seed"
    return before.get(key) == after.get(key)


def _same_keys(old: Document, new: Document) -> Iterator[bool]:
    before, after = old.data or {}, new.data or {}
    return (key in before and before[key] == after.get(key) for key in ("name", "seed"))


def _lands(data: Mapping[str, object]) -> set[str]:
    table = data.get("tide")
    pool = table.get("pool") if isinstance(table, dict) else None
    return set(map(str, pool)) if isinstance(pool, list) else set()
