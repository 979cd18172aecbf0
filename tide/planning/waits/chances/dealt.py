"""Many seeds' dockings side by side: a row for each docking in turn, a column for each seed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from tide.planning.batch import BatchDealer, keep_freed_memory
from tide.planning.waits.chances.estimates import Array
from tide.planning.waits.dealing import (
    effort_in_batch,
    effort_one_by_one,
    fresh_epoch,
    rounds_looked_back,
)
from tide.schedule import Tuning
from tide.schedule.dealer import Dealer

# The row of a docking that is not in the sample.
NO_ROW = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Dealt:
    """`cards` holds whole rounds. A land is its place in the pool."""

    tuning: Tuning
    seeds: Array
    cards: Array

    @classmethod
    def of(cls, tuning: Tuning, seeds: Array, rounds: range) -> "Dealt":
        """In a world that has only ever had this tuning."""
        keep_freed_memory()
        epoch = fresh_epoch(tuning)
        if effort_one_by_one(tuning, len(seeds)) < effort_in_batch(tuning, len(seeds)):
            numbers = {land: number for number, land in enumerate(tuning.pool)}
            columns = [
                np.array(
                    [numbers[land] for r in rounds for land in dealer.deck(epoch, r)], np.int16
                )
                for dealer in map(Dealer, seeds.tolist())
            ]
            return cls(tuning, seeds, np.stack(columns, axis=1))
        first = rounds.start
        if rounds_looked_back(epoch, first) > first - epoch.rounds.start:
            first = epoch.rounds.start
        decks = BatchDealer(seeds, epoch, tuning.pool).decks(range(first, rounds.stop))
        return cls(tuning, seeds, np.concatenate(list(islice(decks, rounds.start - first, None))))

    @property
    def size(self) -> int:
        return len(self.tuning.pool)

    @property
    def rows(self) -> Array:
        return np.arange(len(self.cards), dtype=np.int32)[:, None]

    @property
    def decks(self) -> Array:
        return self.cards.reshape(-1, self.size, len(self.seeds))

    @cached_property
    def returns(self) -> Array:
        """For each docking, the row at which its land next docks."""
        return self.returns_among(None)

    def returns_among(self, counts: Array | None) -> Array:
        """The same, where only some rows count."""
        width = len(self.seeds)
        # Each docking's cell in a table that has, for each round, a row for each land.
        cells = np.multiply(self.cards + self.rows // self.size * self.size, width, dtype=np.intp)
        cells += np.arange(width)
        by_land = np.full((len(self.decks) + 1, self.size * width), NO_ROW, np.int32)
        by_land.ravel()[cells] = (
            self.rows if counts is None else np.where(counts, self.rows, NO_ROW)
        )
        if counts is not None:
            np.minimum.accumulate(by_land[::-1], out=by_land[::-1])
        returns: Array = by_land[1:].take(cells)
        return returns

    def rows_of(self, land: int) -> Array:
        """Where a land docks in each round."""
        places = np.arange(self.size, dtype=self.cards.dtype)[:, None]
        found: Array = ((self.decks == land) * places).max(axis=1) + self.rows[:: self.size]
        return found

    def turns_of(self, one: int, other: int) -> tuple[Array, Array]:
        """The rows of two lands' dockings, in order, and which of them are the first land's.

        Two dockings can overlap only if they are neighbours here, and are then not of one land.
        """
        ours, theirs = self.rows_of(one), self.rows_of(other)
        turns = np.stack([np.minimum(ours, theirs), np.maximum(ours, theirs)], axis=1)
        width = len(self.seeds)
        return turns.reshape(-1, width), (turns == ours[:, None]).reshape(-1, width)
