"""Find the seeds that meet conditions, exactly, in chunks on all cores."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, count, groupby, islice
from typing import NamedTuple

import numpy as np

from tide.common.pool import in_order
from tide.config.world import World
from tide.planning.sampling.batch import BatchDealer, chunk_size, keep_freed_memory
from tide.planning.sampling.draws import Cards, Flags, Hashes, socket_slots
from tide.planning.seeds.conditions import Condition, MaxWait, Sightings
from tide.schedule.stays import Stay

_FIRST_CHUNK = 1 << 15
_LARGE_CHUNK = 1 << 17
_CHUNKS_AT_ONCE = 3
_CARDS_IN_CHUNK = 1 << 24


class _Batch(NamedTuple):
    is_first: bool
    chunks: list[Sequence[int]]


class Searched(NamedTuple):
    """One chunk's result. `passed` counts each condition that was tried on all of its seeds.

    In the first chunk that is every one. Later, the rest see only what the first lets through.
    """

    seeds: Sequence[int]
    found: list[int]
    passed: list[int]


def search(
    world: World, conditions: Sequence[Condition], seeds: Iterable[Sequence[int]], jobs: int | None
) -> Generator[Searched, None, None]:
    """The result of each chunk of some ranges or lists of unsigned seeds, in their order."""
    walked = max((len(c.stays) for c in conditions if isinstance(c, MaxWait)), default=0)
    size = min(
        chunk_size([period.tuning for period in world.periods]), _CARDS_IN_CHUNK // (walked + 1)
    )
    chunks = chain.from_iterable(_chunks(some, size) for some in seeds)
    # A look-back has a fixed cost, which several chunks share where the sieve leaves few seeds.
    is_sieved = isinstance(first := conditions[0], Sightings) and len(
        _pinned_by_round(world, first)
    )
    batches = _batches(chunks, _CHUNKS_AT_ONCE if is_sieved and size >= _LARGE_CHUNK else 1)
    with closing(in_order(partial(_search_batch, world, conditions), batches, jobs)) as results:
        for batch in results:
            yield from batch


def _batches(chunks: Iterator[Sequence[int]], most: int) -> Iterator[_Batch]:
    """Groups of chunks, which start small and grow, so that a short search wastes little."""
    for number in count():
        if not (some := list(islice(chunks, min(max(number - 1, 1), most)))):
            return
        yield _Batch(is_first=number == 0, chunks=some)


def _chunks(seeds: Sequence[int], size: int) -> Iterator[Sequence[int]]:
    """The seeds in chunks. The first is small, since most searches end in it."""
    first, length = 0, min(size, _FIRST_CHUNK)
    while chunk := seeds[first : first + length]:
        yield chunk
        first, length = first + length, size


def _search_batch(world: World, conditions: Sequence[Condition], batch: _Batch) -> list[Searched]:
    keep_freed_memory()
    seeds = np.concatenate([_as_array(chunk) for chunk in batch.chunks])
    if batch.is_first:
        verdicts = np.array([meets(world, condition, seeds) for condition in conditions])
        found = seeds[verdicts.all(axis=0)].tolist()
        return [Searched(batch.chunks[0], found, verdicts.sum(axis=1).tolist())]
    passing = places = np.flatnonzero(meets(world, conditions[0], seeds))
    for condition in conditions[1:]:
        places = places[meets(world, condition, seeds[places])]
    edges = np.cumsum([len(chunk) for chunk in batch.chunks[:-1]], dtype=np.int64)
    found_in, passed_in = (np.split(each, each.searchsorted(edges)) for each in (places, passing))
    return [
        Searched(chunk, seeds[found].tolist(), [len(passed)])
        for chunk, found, passed in zip(batch.chunks, found_in, passed_in, strict=True)
    ]


def _as_array(chunk: Sequence[int]) -> Hashes:
    if isinstance(chunk, range):
        return np.arange(len(chunk), dtype=np.uint64) + np.uint64(chunk.start)
    return np.array(chunk, np.uint64)


def meets(world: World, condition: Condition, seeds: Hashes) -> Flags:
    if isinstance(condition, MaxWait):
        return _waits_within(world, condition, seeds)
    verdicts = _might_be_seen(world, condition, seeds)
    verdicts[verdicts] = _is_seen(world, condition, seeds[verdicts])
    return verdicts


def _might_be_seen(world: World, condition: Sightings, seeds: Hashes) -> Flags:
    """Which seeds get through a cheap sieve, that never drops one which passes."""
    possible = np.ones(len(seeds), np.bool_)
    for (epoch, number), wanted in _pinned_by_round(world, condition).items():
        for first in range(0, len(seeds), _LARGE_CHUNK):  # so much fits the processor's cache
            part = slice(first, first + _LARGE_CHUNK)
            some, kept = seeds[part], possible[part]
            dealer = BatchDealer(some[kept], world.epochs[epoch], world.lands)
            kept[kept] = dealer.might_deal(number, wanted)
    return possible


def _pinned_by_round(
    world: World, condition: Sightings
) -> dict[tuple[int, int], list[tuple[int, int]]]:
    """For each epoch and round, the (position, land) that a sighting leaves no choice about."""
    pinned: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for land, stays, _ in condition.all_of:
        if len(stays) == 1:
            number, position = stays[0].place
            wanted = pinned.setdefault((stays[0].epoch, number), [])
            wanted.append((position, world.lands.index(land)))
    return pinned


def _is_seen(world: World, condition: Sightings, seeds: Hashes) -> Flags:
    needed = sorted({stay for sighting in condition.all_of for stay in sighting.stays})
    dealt = dict(_deal(world, needed, seeds))
    verdicts = np.ones(len(seeds), np.bool_)
    for land, stays, socket in condition.all_of:
        seen = np.zeros(len(seeds), np.bool_)
        for stay in stays:
            seen |= (dealt[stay] == world.lands.index(land)) & _is_at(stay, socket, seeds)
        verdicts &= seen
    return verdicts


def _is_at(stay: Stay, socket: int | None, seeds: Hashes) -> Flags | bool:
    sockets = stay.grid.sockets
    if socket is None or socket >= sockets:
        return socket is None
    in_turn: Flags = socket_slots(seeds, sockets)[socket] == stay.index % sockets
    return in_turn


def _waits_within(world: World, condition: MaxWait, seeds: Hashes) -> Flags:
    starts = [stay.start for stay in condition.stays]
    columns = np.arange(len(seeds))
    last_docked = np.full((len(world.lands), len(seeds)), np.iinfo(np.int64).max)
    verdicts = np.ones(len(seeds), np.bool_)
    for start, (_, lands) in zip(starts, _deal(world, condition.stays, seeds), strict=True):
        verdicts &= last_docked[lands, columns] >= start - condition.longest
        last_docked[lands, columns] = start
    return verdicts


def _deal(world: World, stays: Sequence[Stay], seeds: Hashes) -> Iterator[tuple[Stay, Cards]]:
    """Each stay with its land under every seed. The stays must be in order."""
    for epoch, in_epoch in groupby(stays, key=lambda stay: stay.epoch):
        dealer = BatchDealer(seeds, world.epochs[epoch], world.lands)
        places = [(stay, *stay.place) for stay in in_epoch]
        rounds, decks = range(0), iter(list[Cards]())
        for number, in_round in groupby(places, key=lambda place: place[1]):
            if not rounds or number != rounds.start:
                rounds = range(number, places[-1][1] + 1)
                decks = dealer.decks(rounds)
            deck, rounds = next(decks), rounds[1:]
            yield from ((stay, deck[position]) for stay, _, position in in_round)
