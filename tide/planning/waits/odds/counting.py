"""What is counted in dealt decks, for a player who is always there or for one visitor."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tide.config.durations import MINUTE
from tide.planning.players.audience import Audience
from tide.planning.players.play import FAR
from tide.planning.sampling.dealt import NO_ROW, Array, Dealt
from tide.planning.waits.odds.estimates import count_lengths, share_sums
from tide.planning.waits.odds.exact import neighbours

# A named count, of a kind that adds up from one sample to the next.
Count = tuple[str, Any]

_INSTANTS_FOR_A_SEED = 16
_GOLDEN_RATIO = 0.6180339887498949


class ToCount(NamedTuple):
    """What to count. Lands are their places in the pool, and waits are dock to dock."""

    wait: int | None = None
    land: int | None = None
    pair: tuple[int, int] | None = None
    collect: tuple[int, ...] = ()
    fairness_wait: int | None = None


@dataclass(frozen=True)
class EveryDocking:
    """The counts for a player who is always there."""

    dealt: Dealt

    def count(self, asked: ToCount) -> Iterator[Count]:
        if asked.wait is not None:
            slots = min(asked.wait // self.dealt.tuning.slot, len(self.dealt.cards))
            yield from self._waits(slots, asked.land)
        if asked.pair:
            yield from self._meetings(*asked.pair)
        if asked.collect:
            yield from self._collections(asked.collect)

    @property
    def _returns(self) -> Array:
        return self.dealt.returns

    @property
    def _last_row(self) -> int:
        return len(self.dealt.cards) - 1

    def _waits(self, most_slots: int, land: int | None) -> Iterator[Count]:
        dealt = self.dealt
        waits = dealt.waits if land is None else dealt.waits[:, land]
        slots = waits.reshape(-1, len(dealt.seeds))
        yield "long waits", share_sums((slots > most_slots).sum(axis=0), len(slots))
        yield "waits", count_lengths(slots, dealt.seeds)

    def _meetings(self, one: int, other: int) -> Iterator[Count]:
        dealt, tuning = self.dealt, self.dealt.tuning
        turns, is_ours = dealt.turns_of(one, other)
        between = np.diff(turns, axis=0)
        meets = between <= neighbours(tuning)
        shared = ((tuning.dock_window / tuning.slot - between) * meets)[:-1].sum(axis=0)
        yield "time together", share_sums(shared, len(dealt.cards) - dealt.size)
        yield from self._visits_and_partings(turns, meets, is_ours)

    def _visits_and_partings(self, turns: Array, meets: Array, visits: Array) -> Iterator[Count]:
        """The counts of visits that meet, and of the times apart.

        `meets[n]` is of turns n and n + 1. The first and last rounds' visits lack neighbours.
        """
        visits = visits[2:-2]
        met = visits & (meets[1:-2] | meets[2:-1])
        yield "visits that meet", share_sums(met.sum(axis=0), visits.sum(axis=0))

        column, turn = np.nonzero(meets.T)
        is_last = column != np.append(column[1:], -1)
        following = np.where(is_last, self._last_row, np.roll(turns[turn + 1, column], -1))
        slots = np.maximum(following - turns[turn, column], 0)
        yield "apart", count_lengths(slots, self.dealt.seeds[column], is_last)

    def _completions(self, lands: tuple[int, ...]) -> Array:
        """For each row, the docking that completes the set, counting from the next."""
        returns = self._returns
        if len(lands) < self.dealt.size:
            wanted = np.zeros(self.dealt.size, bool)
            wanted[list(lands)] = True
            returns = returns * wanted[self.dealt.cards]
        return np.maximum.accumulate(returns, axis=0)

    def _collections(self, lands: tuple[int, ...]) -> Iterator[Count]:
        """The slots that the set takes, from each docking that has just left."""
        size = self.dealt.size
        slots = (self._completions(lands) - self.dealt.rows)[size:-size]
        yield "collections", count_lengths(slots, self.dealt.seeds)


@dataclass(frozen=True)
class CaughtDockings(EveryDocking):
    """The counts for one player, to whom a land counts only when it is caught."""

    visitor: Audience

    @cached_property
    def _caught(self) -> Array:
        starts = np.arange(len(self.dealt.cards)) * self.dealt.tuning.slot
        return self.visitor.is_there_for(starts, starts + self.dealt.tuning.dock_window)

    @cached_property
    def _returns(self) -> Array:
        return self.dealt.returns_among(self._caught[:, None])

    @property
    def _last_row(self) -> int:
        return max(self.visitor.span.end - self.visitor.least, 0) // self.dealt.tuning.slot

    def _waits(self, most_slots: int, land: int | None) -> Iterator[Count]:
        """The counts of the waits that begin early enough to tell whether they are long."""
        dealt = self.dealt
        begins = self._caught[:, None] & (dealt.rows <= self._last_row - most_slots)
        begins = begins & (
            np.ones(dealt.cards.shape, bool) if land is None else dealt.cards == land
        )
        is_long = begins & (self._returns - dealt.rows > most_slots)
        yield "long waits", share_sums(is_long.sum(axis=0), begins.sum(axis=0))
        row, column = np.nonzero(begins)
        returns = self._returns[row, column]
        slots = np.minimum(returns, self._last_row) - row
        yield "waits", count_lengths(slots, dealt.seeds[column], returns == NO_ROW)

    def _meetings(self, one: int, other: int) -> Iterator[Count]:
        tuning, visitor = self.dealt.tuning, self.visitor
        turns, is_ours = self.dealt.turns_of(one, other)
        docks = turns.astype(np.int64) * tuning.slot
        starts, ends = docks[1:], docks[:-1] + tuning.dock_window
        meets = visitor.is_there_for(starts, ends)
        shared = ((visitor.visits.played_by(ends) - visitor.visits.played_by(starts)) * meets).sum(
            axis=0
        )
        yield "time together", share_sums(shared, (visitor.visits.end - visitor.visits.start).sum())
        yield from self._visits_and_partings(turns, meets, is_ours & self._caught[turns])

    def _collections(self, lands: tuple[int, ...]) -> Iterator[Count]:
        """The minutes that the set takes, from instants spread evenly to the visit that completes
        it.
        """
        dealt, tuning, visitor = self.dealt, self.dealt.tuning, self.visitor
        start, end = visitor.span
        numbers = dealt.seeds * float(_INSTANTS_FOR_A_SEED)
        parts = (numbers + np.arange(_INSTANTS_FOR_A_SEED)[:, None]) * _GOLDEN_RATIO % 1
        instants = start + (parts * (end - start)).astype(np.int64)

        first_visit = np.minimum(visitor.visits.next_visit(instants, visitor.least), end)
        last_gone = (first_visit + visitor.least - tuning.dock_window - 1) // tuning.slot
        rows = np.minimum(last_gone, len(dealt.cards) - 1)
        completing = np.take_along_axis(self._completions(lands), rows, axis=0).astype(np.int64)
        docks = np.minimum(completing, len(dealt.cards)) * tuning.slot
        done = visitor.visits.next_visit(np.maximum(docks, instants), visitor.least)
        minutes = -((instants - np.minimum(done, end)) // MINUTE)
        yield "collections", count_lengths(minutes, dealt.seeds, done >= FAR)


def count_places(dealt: Dealt, wait: int) -> Iterator[Count]:
    size = dealt.size
    # One or two lands keep their order for ever, so a world's later rounds tell nothing new.
    decks = dealt.decks[:1] if size <= 2 else dealt.decks
    by_place = [np.bincount(decks[:, place].ravel(), minlength=size) for place in range(size)]
    yield "places", np.stack(by_place, axis=1)

    is_long = dealt.waits > min(wait // dealt.tuning.slot, 2 * size)
    yield "long waits by land", share_sums(is_long.sum(axis=0), len(is_long))


def least_meeting_pair(dealt: Dealt) -> tuple[int, int]:
    size, tuning = dealt.size, dealt.tuning
    shared = np.zeros(size * size)
    earlier = np.multiply(dealt.cards, size, dtype=np.intp)
    for apart in range(1, neighbours(tuning) + 1):
        pairs = earlier[:-size] + dealt.cards[apart : apart - size]
        counts = np.bincount(pairs.ravel(), minlength=size * size)
        shared += counts * (tuning.dock_window / tuning.slot - apart)
    both_ways = shared.reshape(size, size) + shared.reshape(size, size).T
    np.fill_diagonal(both_ways, np.inf)
    return divmod(int(both_ways.argmin()), size)
