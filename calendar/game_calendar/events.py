"""Events that recur, such as eclipses: pure functions of the absolute tick."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from game_calendar.ticks import AbsoluteTick


class Occurrence(NamedTuple):
    """From `start` up to but not including `end`."""

    name: str
    start: AbsoluteTick
    end: AbsoluteTick


@dataclass(frozen=True, slots=True)
class RecurringEvent:
    """Starts at `offset` + k · `every` for every whole k, and lasts `lasts` ticks."""

    name: str
    every: int
    offset: int = 0
    lasts: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.lasts <= self.every:
            raise ValueError(
                f"{self.name} lasts {self.lasts} ticks; that must be from 1 to its "
                f"period of {self.every}"
            )

    def active_at(self, absolute_tick: AbsoluteTick) -> bool:
        return (absolute_tick - self.offset) % self.every < self.lasts

    def next_after(self, absolute_tick: AbsoluteTick) -> Occurrence:
        """The first occurrence to start later than a tick."""
        return self._occurrence(self._first_start_from(absolute_tick + 1))

    def between(self, start: AbsoluteTick, stop: AbsoluteTick) -> Iterator[Occurrence]:
        """Lazily, the occurrences that overlap [start, stop)."""
        first = self._first_start_from(start - self.lasts + 1)
        return map(self._occurrence, range(first, stop, self.every) if start < stop else ())

    def count(self, start: AbsoluteTick, stop: AbsoluteTick) -> int:
        """How many occurrences start in [start, stop)."""
        return max(0, (self._first_start_from(stop) - self._first_start_from(start)) // self.every)

    def _first_start_from(self, tick: int) -> int:
        return tick + (self.offset - tick) % self.every

    def _occurrence(self, start: int) -> Occurrence:
        return Occurrence(self.name, AbsoluteTick(start), AbsoluteTick(start + self.lasts))
