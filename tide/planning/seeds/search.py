"""Find the seeds that meet conditions, exactly, in chunks on all cores."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from tide.common.pool import in_order
from tide.config.world import World
from tide.planning.batch import (
    BatchDealer,
    Cards,
    Flags,
    Hashes,
    chunk_size,
    keep_freed_memory,
    socket_slots,
)
from tide.planning.seeds.conditions import Card, Condition, MaxWait, Sightings, place_of

_FIRST_CHUNK = 1 << 15
_CARDS_IN_CHUNK = 1 << 24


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
    """`seeds` are ranges or lists of unsigned seeds; results keep their order."""
    walked = max((len(c.cards) for c in conditions if isinstance(c, MaxWait)), default=0)
    size = min(
        chunk_size([period.tuning for period in world.periods]), _CARDS_IN_CHUNK // (walked + 1)
    )
    chunks = enumerate(chain.from_iterable(_chunks(some, size) for some in seeds))
    return in_order(partial(_search_chunk, world, conditions), chunks, jobs)


def _chunks(seeds: Sequence[int], size: int) -> Iterator[Sequence[int]]:
    """The first is small, since most searches end in it."""
    first, length = 0, min(size, _FIRST_CHUNK)
    while chunk := seeds[first : first + length]:
        yield chunk
        first, length = first + length, size


def _search_chunk(
    world: World, conditions: Sequence[Condition], numbered: tuple[int, Sequence[int]]
) -> Searched:
    number, chunk = numbered
    keep_freed_memory()
    if isinstance(chunk, range):
        seeds = np.arange(len(chunk), dtype=np.uint64) + np.uint64(chunk.start)
    else:
        seeds = np.array(chunk, np.uint64)
    if number == 0:
        verdicts = np.array([meets(world, condition, seeds) for condition in conditions])
        return Searched(chunk, seeds[verdicts.all(axis=0)].tolist(), verdicts.sum(axis=1).tolist())
    passed = []
    for condition in conditions:
        seeds = seeds[meets(world, condition, seeds)]
        passed.append(len(seeds))
    return Searched(chunk, seeds.tolist(), passed[:1])


def meets(world: World, condition: Condition, seeds: Hashes) -> Flags:
    if isinstance(condition, MaxWait):
        return _waits_within(world, condition, seeds)
    verdicts = _might_be_seen(world, condition, seeds)
    verdicts[verdicts] = _is_seen(world, condition, seeds[verdicts])
    return verdicts


def _might_be_seen(world: World, condition: Sightings, seeds: Hashes) -> Flags:
    """A cheap sieve that never drops a seed which passes."""
    pinned: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for land, cards, _ in condition.all_of:
        if len(cards) == 1:
            number, position = place_of(world, cards[0])
            pinned.setdefault((cards[0].epoch, number), []).append(
                (position, world.lands.index(land))
            )
    possible = np.ones(len(seeds), np.bool_)
    for (epoch, number), wanted in pinned.items():
        dealer = BatchDealer(seeds[possible], world.epochs[epoch], world.lands)
        possible[possible] = dealer.might_deal(number, wanted)
    return possible


def _is_seen(world: World, condition: Sightings, seeds: Hashes) -> Flags:
    needed = sorted({card for sighting in condition.all_of for card in sighting.cards})
    dealt = dict(_deal(world, needed, seeds))
    verdicts = np.ones(len(seeds), np.bool_)
    for land, cards, socket in condition.all_of:
        seen = np.zeros(len(seeds), np.bool_)
        for card in cards:
            seen |= (dealt[card] == world.lands.index(land)) & _is_at(world, card, socket, seeds)
        verdicts &= seen
    return verdicts


def _is_at(world: World, card: Card, socket: int | None, seeds: Hashes) -> Flags | bool:
    sockets = world.epochs[card.epoch].sockets
    if socket is None or socket >= sockets:
        return socket is None
    in_turn: Flags = socket_slots(seeds, sockets)[socket] == card.docking % sockets
    return in_turn


def _waits_within(world: World, condition: MaxWait, seeds: Hashes) -> Flags:
    starts = [world.epochs[epoch].start_of(index) for epoch, index in condition.cards]
    columns = np.arange(len(seeds))
    last_docked = np.full((len(world.lands), len(seeds)), np.iinfo(np.int64).max)
    verdicts = np.ones(len(seeds), np.bool_)
    for start, (_, lands) in zip(starts, _deal(world, condition.cards, seeds), strict=True):
        verdicts &= last_docked[lands, columns] >= start - condition.longest
        last_docked[lands, columns] = start
    return verdicts


def _deal(world: World, cards: Sequence[Card], seeds: Hashes) -> Iterator[tuple[Card, Cards]]:
    """Each card with its land under every seed. The cards must be in order."""
    for epoch, in_epoch in groupby(cards, key=lambda card: card.epoch):
        dealer = BatchDealer(seeds, world.epochs[epoch], world.lands)
        places = [(card, *place_of(world, card)) for card in in_epoch]
        rounds, decks = range(0), iter(list[Cards]())
        for number, in_round in groupby(places, key=lambda place: place[1]):
            if not rounds or number != rounds.start:
                rounds = range(number, places[-1][1] + 1)
                decks = dealer.decks(rounds)
            deck, rounds = next(decks), rounds[1:]
            yield from ((card, deck[position]) for card, _, position in in_round)
