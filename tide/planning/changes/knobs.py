"""Which settings an edit changes, and which guarantees it gains or loses."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import pairwise
from typing import NamedTuple

from tide.config.durations import Units
from tide.config.times import spell_time
from tide.config.world import Targets, World
from tide.config.writing import changed_knobs, knobs_of
from tide.schedule import Tuning
from tide.schedule.deck import Deck


class KnobChange(NamedTuple):
    """Values as a config would spell them; None where one side does not have the key."""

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
    before, after = dict(_settings(old)), dict(_settings(new))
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


def guarantees(world: World, targets: Targets) -> set[str]:
    """What holds for every seed under the world's last tuning."""
    if world.tuning is None:
        return set()
    tuning = world.periods[-1].tuning
    # The JSON lists of guarantees do not hold the two floors; only a concern tells of those.
    kept = kept_targets(tuning, replace(targets, min_window=None, min_gap=None), world.units)
    return {*kept_by(tuning), *kept.values()}


def kept_by(tuning: Tuning) -> list[str]:
    holds = {
        "some land is always docked": tuning.dock_window >= tuning.slot,
        "no land docks twice running": len(tuning.pool) > 1,
        "the order varies from round to round": len(tuning.pool) > 2,
        "a query takes the same time at any date": not tuning.is_dense,
    }
    return [guarantee for guarantee, is_kept in holds.items() if is_kept]


def kept_targets(tuning: Tuning, targets: Targets, units: Units) -> dict[str, str]:
    """Each target that a tuning meets, by its key, and worded as a guarantee."""
    kept = {}
    if (limit := targets.round_length) and tuning.round_length <= limit:
        kept["round_length"] = f"a round takes at most {units.spell(limit)}"
    if (limit := targets.worst_case) and tuning.worst_case <= limit:
        kept["worst_case"] = f"a land is back within {units.spell(limit)}"
    if (limit := targets.visible_violet) and tuning.visible_violet >= limit:
        kept["visible_violet"] = f"violet shows for at least {units.spell(limit)}"
    if (limit := targets.min_window) and tuning.dock_window >= limit:
        kept["min_window"] = f"a land stays for at least {units.spell(limit)}"
    if (limit := targets.min_gap) and tuning.gap >= limit:
        kept["min_gap"] = f"a socket stands empty for at least {units.spell(limit)}"
    return kept


def _settings(world: World) -> Iterator[tuple[str, object]]:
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
    yield from ((f"tide.{knob}", value) for knob, value in knobs_of(base, world.units).items())
    for at, knobs in _knobs_by_time(world):
        yield from ((_change_key(world, at, knob), value) for knob, value in knobs.items())


def _knobs_by_time(world: World) -> Iterator[tuple[int, dict[str, object]]]:
    """What each change alters."""
    if world.tuning:
        tunings = pairwise([world.tuning, *(change.tuning for change in world.changes)])
        for change, (before, after) in zip(world.changes, tunings, strict=True):
            yield change.at, changed_knobs(before, after, world.units)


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
