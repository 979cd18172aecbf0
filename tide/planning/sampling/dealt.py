"""Many seeds' dockings side by side: a row for each docking in turn, a column for each seed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tide.schedule import Tuning

Array = NDArray[Any]

# The row of a docking that is not in the sample.
NO_ROW = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Dealt:
    """Whole rounds of `cards` under one tuning. A land is its place in the pool."""

    tuning: Tuning
    seeds: Array
    cards: Array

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
        """For each docking, the row at which its land next docks among the rows that count."""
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

    @cached_property
    def places(self) -> Array:
        """The position of each land in its round, by round, land and seed."""
        places = np.empty(self.decks.shape, np.int16)
        positions, columns = np.arange(self.size)[:, None], np.arange(len(self.seeds))
        for place_of, deck in zip(places, self.decks, strict=True):
            place_of[deck, columns] = positions
        return places

    @cached_property
    def waits(self) -> Array:
        """The slots from each docking to its land's next, by round, land and seed."""
        waits: Array = np.diff(self.places, axis=0) + self.size
        return waits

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
