"""Measured waits, dock to dock."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import add
from typing import NamedTuple


class Example(NamedTuple):
    """A wait that can be looked up: the land docks at one time and is back at another."""

    seed: int
    land: str
    docks: int
    returns: int

    @property
    def wait(self) -> int:
        return self.returns - self.docks

    def rank(self) -> tuple[int, int, int]:
        """Longest first; among equals the soonest, and then the lowest seed."""
        return -self.wait, self.docks, self.seed

    def json_keys(self) -> dict[str, object]:
        return self._asdict() | {"seed": str(self.seed), "wait": self.wait}


def longest_of(examples: Iterable[Example | None]) -> Example | None:
    return min(filter(None, examples), key=Example.rank, default=None)


class Percentiles(NamedTuple):
    shortest: int
    median: int
    p95: int
    longest: int


@dataclass(frozen=True, slots=True)
class WaitCounts:
    """How often each wait came up: `by_slots[n]` counts those of n slots."""

    slot: int
    by_slots: tuple[int, ...]

    @staticmethod
    def pooled(parts: "Iterable[WaitCounts]") -> "WaitCounts":
        first, *others = parts
        columns = zip(first.by_slots, *(other.by_slots for other in others), strict=True)
        return WaitCounts(first.slot, tuple(map(sum, columns)))

    def __add__(self, other: "WaitCounts") -> "WaitCounts":
        return WaitCounts(self.slot, tuple(map(add, self.by_slots, other.by_slots)))

    @property
    def total(self) -> int:
        return sum(self.by_slots)

    def items(self) -> Iterator[tuple[int, int]]:
        """Each wait that came up, shortest first, with its count."""
        return ((slots * self.slot, count) for slots, count in enumerate(self.by_slots) if count)

    def share_up_to(self, wait: int) -> float:
        return sum(self.by_slots[: max(wait // self.slot + 1, 0)]) / self.total

    def percentiles(self) -> Percentiles | None:
        """By nearest rank, so that each figure is a wait that happened."""
        running = list(accumulate(self.by_slots))
        if not (total := running[-1]):
            return None
        ranks = (1, -(-total // 2), -(-total * 95 // 100), total)
        return Percentiles(*(bisect_left(running, rank) * self.slot for rank in ranks))

    def json_keys(self) -> dict[str, object]:
        figures = self.percentiles() or (None,) * 4
        named = dict(zip(("min", "median", "p95", "max"), figures, strict=True))
        return {**named, "waits": dict(self.items())}
