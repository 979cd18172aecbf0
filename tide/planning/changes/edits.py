"""What an edit changes in a config: its settings, its pools, and the keys that were retyped."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from tide.config.editing import changed_knobs, tide_table
from tide.config.keys import NEXT_ROUND
from tide.config.times import spell_time
from tide.config.world import World
from tide.schedule import Tuning
from tide.schedule.deck import Deck
from tide.source import KeyPath
from tide.source.values import are_tables


class KnobChange(NamedTuple):
    """A key that differs, with its values as a config spells them; None on a side that lacks it."""

    key: str
    old: object
    new: object


class PoolEdit(NamedTuple):
    """What happens to the pool under a `KnobChange`'s key. A side that lacks the key has the
    pool that it inherits.
    """

    key: str
    added: list[str]
    removed: list[str]
    moved: list[str]


class Redated(NamedTuple):
    """A change that only has another `at`. `keys` are the `KnobChange`s that it accounts for."""

    old: int
    new: int
    keys: frozenset[str]


def knob_changes(old: World, new: World) -> list[KnobChange]:
    before, after = dict(_key_values(old)), dict(_key_values(new))
    return [
        KnobChange(key, before.get(key), after.get(key))
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def pool_edits(old: World, new: World) -> list[PoolEdit]:
    pools, new_pools = dict(_pools(old)), dict(_pools(new))
    edits = []
    for key, (inherited, _) in (pools | new_pools).items():
        before, after = (side[key][1] if key in side else inherited for side in (pools, new_pools))
        if before != after:
            had, has = set(before), set(after)
            edits.append(
                PoolEdit(
                    key,
                    added=[land for land in after if land not in had],
                    removed=[land for land in before if land not in has],
                    moved=moved_lands(before, after),
                )
            )
    return edits


def moved_lands(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """The fewest lands, of those in both pools, that must move to give the new order."""
    rank = {land: place for place, land in enumerate(before)}
    kept = [land for land in after if land in rank]
    ends: list[str] = []  # the land that ends the best run in the old order, for each length
    follows: dict[str, str | None] = {}
    for land in kept:
        length = bisect_left(ends, rank[land], key=rank.__getitem__)
        follows[land] = ends[length - 1] if length else None
        ends[length : length + 1] = [land]
    staying, last = set(), ends[-1] if ends else None
    while last is not None:
        staying.add(last)
        last = follows[last]
    return [land for land in kept if land not in staying]


def redated_changes(old: World, new: World) -> list[Redated]:
    before, after = dict(_knobs_by_time(old)), dict(_knobs_by_time(new))
    fresh = {at: knobs for at, knobs in after.items() if at not in before}
    found = []
    for was, knobs in before.items():
        now = next((at for at in fresh if fresh[at] == knobs), None)
        if was not in after and now is not None and knobs:
            del fresh[now]
            times = ((old, was), (new, now))
            keys = frozenset(_change_key(*time, knob) for time in times for knob in knobs)
            found.append(Redated(was, now, keys))
    return found


def edited_changes(old: World, new: World) -> set[int]:
    """The places of the new world's changes that the old one lacks, or has with other knobs."""
    before = dict(_knobs_by_time(old))
    return {n for n, (at, knobs) in enumerate(_knobs_by_time(new)) if before.get(at) != knobs}


def _key_values(world: World) -> Iterator[tuple[str, object]]:
    spell = world.units.spell
    yield "name", world.name
    yield "seed", None if world.seed is None else str(world.seed)
    yield "clock.kind", world.clock
    if game := world.game:
        yield "clock.ticks_per_second", game.ticks_per_second
        yield from ((f"calendar.{key}", value) for key, value in asdict(game.calendar).items())
        yield "calendar.contract_days", game.contract_days
        yield "calendar.landing", game.landing_month
        events: dict[str, list[str]] = {}
        for e in game.events:
            timing = f"every {spell(e.every)} from {spell(e.offset)} for {spell(e.lasts)}"
            events.setdefault(f"event {e.name}", []).append(timing)
        yield from events.items()
        for e in game.events:
            yield from ((f"event {e.name}: {key}", mark) for key, mark in game.marks(e).items())
    else:
        yield "clock.origin", spell_time(world.origin)
    if world.tuning:
        yield from _tunings(world, world.tuning)
    yield from ((f"labels.{land}", label) for land, label in world.labels.items())
    targets = world.targets.written(world.units)
    yield from ((f"targets.{key}", value) for key, value in targets.items())
    yield "lint.ignore", sorted(world.ignored_rules) or None
    for player in world.players:
        yield f"player {player.name}", [str(player.zone), *map(str, player.hours)]
        yield f"player {player.name}: weight", None if player.weight == 1 else player.weight


def _tunings(world: World, base: Tuning) -> Iterator[tuple[str, object]]:
    yield from ((f"tide.{knob}", value) for knob, value in tide_table(base, world.units).items())
    for at, knobs in _knobs_by_time(world):
        yield from ((_change_key(world, at, knob), value) for knob, value in knobs.items())
    for change in world.changes:
        yield _change_key(world, change.at, "accept"), sorted(change.accept) or None
    if world.saves:
        yield "saves.own_origin", world.saves.own_origin
        yield "saves.install_delay", world.units.spell(world.saves.install_delay)


def _knobs_by_time(world: World) -> Iterator[tuple[int, dict[str, object]]]:
    """What each change alters."""
    if world.tuning:
        tunings = pairwise([world.tuning, *(change.tuning for change in world.changes)])
        for change, (before, after) in zip(world.changes, tunings, strict=True):
            starts = {"starts": NEXT_ROUND} if change.waits else {}
            yield change.at, starts | changed_knobs(before, after, world.units)


def _pools(world: World) -> Iterator[tuple[str, tuple[Deck, Deck]]]:
    """Each key that sets a pool, with the pool before it and its own."""
    if world.tuning:
        pool = world.tuning.pool
        yield "tide.pool", ((), pool)
        for change in world.changes:
            if change.tuning.pool != pool:
                yield _change_key(world, change.at, "pool"), (pool, change.tuning.pool)
            pool = change.tuning.pool


def _change_key(world: World, at: int, knob: str) -> str:
    return f"change at {at if world.game else spell_time(at)}: {knob}"


def edited_keys(old: World, new: World) -> list[KeyPath]:
    """The paths of the keys that were edited or taken out, but not of those only respelt.

    For a list, which may run over many lines, the path goes on to the first item that differs.
    """
    before, after = old.config_data(), new.config_data()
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
        meant["tide"] = tide_table(world.tuning, world.units)
        meant["change"] = [
            {
                key: value
                for key, value in tide_table(change.tuning, world.units).items()
                if key in table
            }
            | {"at": change.at, "accept": change.accept, "starts": change.waits}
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
