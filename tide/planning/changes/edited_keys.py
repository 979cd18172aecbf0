"""Which keys of the new config were edited, so that a finding can point at one."""

import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from tide.config.world import World
from tide.source import KeyPath


def edited_keys(old: World, new: World) -> list[KeyPath]:
    """A key that was taken out is listed too. Its place is that of the table it was in."""
    before, after = (tomllib.loads(world.text) for world in (old, new))
    return list(_differing(before, after, ()))


def likeliest(edited: Sequence[KeyPath], keys: Sequence[str], change: int | None) -> KeyPath:
    """The edited key that bears most on a finding about `keys`, as of the change at a place.

    That is one of those keys in that change, or else in the nearest table before it.
    """

    def rank(path: KeyPath) -> tuple[bool, int, int]:
        place = int(path[1]) if path[0] == "change" and len(path) > 1 else -1
        distance = (-1 if change is None else change) - place
        order = next((order for order, key in enumerate(keys) if key in path), len(keys))
        return order == len(keys) or distance < 0, abs(distance), order

    return min(edited, key=rank, default=())


def _differing(before: Any, after: Any, path: KeyPath) -> Iterator[KeyPath]:
    if before == after:
        return
    if isinstance(before or after, dict) and isinstance(after or before, dict):
        before, after = before or {}, after or {}
        for key in after | before:
            yield from _differing(before.get(key), after.get(key), (*path, key))
    elif _are_tables(before or after) and _are_tables(after or before):
        # A table that only moved up or down the list was not edited.
        gone = [table for table in before or () if table not in (after or ())]
        fresh = [pair for pair in enumerate(after or ()) if pair[1] not in (before or ())]
        for place, table in fresh:
            yield from _differing(gone.pop(0) if gone else {}, table, (*path, place))
        for table in gone:
            yield from _differing(table, {}, (*path, before.index(table)))
    else:
        yield path


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
