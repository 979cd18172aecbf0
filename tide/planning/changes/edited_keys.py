"""Which keys of the new config were edited, so that a finding can point at one."""

import tomllib
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from tide.config.world import World
from tide.config.writing import knobs_of
from tide.source import KeyPath
from tide.source.values import are_tables


def edited_keys(old: World, new: World) -> list[KeyPath]:
    """A key that was taken out is listed too, and one that was only respelt is not.

    For a list, which may run over many lines, the path goes on to the first item that differs.
    """
    before, after = (tomllib.loads(world.text) for world in (old, new))
    written = list(_differing(before, after, ()))
    meant = set(_differing(_as_meant(before, old), _as_meant(after, new), ()))
    return [path for path in written if path in meant] or written


def likeliest(edited: Sequence[KeyPath], keys: Sequence[str], change: int | None) -> KeyPath:
    """The edited key that bears most on a finding about `keys`, as of the change at a place.

    That is one of those keys in that change, or else in the nearest table before it.
    """

    def rank(path: KeyPath) -> tuple[bool, int, int]:
        place = int(path[1]) if path[0] == "change" and len(path) > 1 else -1
        distance = (-1 if change is None else change) - place
        dotted = f".{'.'.join(map(str, path))}."
        order = next((order for order, key in enumerate(keys) if f".{key}." in dotted), len(keys))
        return order == len(keys) or distance < 0, abs(distance), order

    return min(edited, key=rank, default=())


def _as_meant(config: dict[str, Any], world: World) -> dict[str, Any]:
    """The config with one spelling for each seed, time and duration of the tide."""
    clock = config.get("clock", {}) | {"kind": world.clock, "origin": world.origin}
    meant = config | {"seed": world.seed, "clock": clock}
    if world.tuning:
        meant["tide"] = knobs_of(world.tuning, world.units)
        meant["change"] = [
            {
                key: value
                for key, value in knobs_of(change.tuning, world.units).items()
                if key in table
            }
            | {"at": change.at}
            for table, change in zip(config.get("change", ()), world.changes, strict=True)
        ]
    return meant


def _differing(before: Any, after: Any, path: KeyPath) -> Iterator[KeyPath]:
    if before == after:
        return
    if isinstance(before or after, dict) and isinstance(after or before, dict):
        before, after = before or {}, after or {}
        for key in after | before:
            yield from _differing(before.get(key), after.get(key), (*path, key))
    elif are_tables(before or after) and are_tables(after or before):
        # A table that only moved up or down the list was not edited.
        gone = [table for table in before or () if table not in (after or ())]
        fresh = [pair for pair in enumerate(after or ()) if pair[1] not in (before or ())]
        for place, table in fresh:
            yield from _differing(gone.pop(0) if gone else {}, table, (*path, place))
        for table in gone:
            yield from _differing(table, {}, (*path, before.index(table)))
    elif isinstance(before, list) and isinstance(after, list):
        pairs = enumerate(zip_longest(before, after))
        yield (*path, next(place for place, (was, now) in pairs if was != now))
    else:
        yield path
