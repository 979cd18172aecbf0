"""Events that recur, such as eclipses: pure functions of the absolute tick."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from game_calendar.ticks import AbsoluteTick, make_whole, whole


class Occurrence(NamedTuple):
    """One time that an event happens: from `start` up to but not including `end`.

    >>> RecurringEvent("eclipse", every=100, lasts=5).next_after(AbsoluteTick(0))
    Occurrence(name='eclipse', start=100, end=105)
    """

    name: str
    start: AbsoluteTick
    end: AbsoluteTick


@dataclass(frozen=True, slots=True)
class RecurringEvent:
    """Starts at `offset` + k · `every` for every whole k, and lasts `lasts` ticks.

    k may be negative, so an offset is not a first date. `lasts` is from 1 to `every`, or it raises
    `ValueError`. Every method takes any tick, negative ones too.

    >>> eclipse = RecurringEvent("eclipse", every=100, offset=350, lasts=5)
    >>> eclipse.active_at(AbsoluteTick(54)), eclipse.active_at(AbsoluteTick(55))
    (True, False)
    """

    name: str
    every: int
    offset: int = 0
    lasts: int = 1

    def __post_init__(self) -> None:
        make_whole(self, "every", "offset", "lasts")
        if not 0 < self.lasts <= self.every:
            raise ValueError(
                f"{self.name} lasts {self.lasts} ticks; that must be from 1 to its "
                f"period of {self.every}"
            )

    def active_at(self, absolute_tick: AbsoluteTick) -> bool:
        """Whether it is under way at a tick."""
        return (whole(absolute_tick) - self.offset) % self.every < self.lasts

    def next_after(self, absolute_tick: AbsoluteTick) -> Occurrence:
        """The first occurrence to start later than a tick."""
        return self._occurrence(self._first_start_from(whole(absolute_tick) + 1))

    def between(self, start: AbsoluteTick, stop: AbsoluteTick) -> Iterator[Occurrence]:
        """Lazily, the occurrences that overlap [start, stop).

        >>> event = RecurringEvent("eclipse", every=100, lasts=5)
        >>> [each.start for each in event.between(AbsoluteTick(3), AbsoluteTick(200))]
        [0, 100]
        """
        start, stop = whole(start), whole(stop)
        first = self._first_start_from(start - self.lasts + 1)
        return map(self._occurrence, range(first, stop, self.every) if start < stop else ())

    def count(self, start: AbsoluteTick, stop: AbsoluteTick) -> int:
        """How many occurrences start in [start, stop): 0 if that is empty.

        >>> RecurringEvent("eclipse", every=100, lasts=5).count(AbsoluteTick(3), AbsoluteTick(200))
        1
        """
        start, stop = whole(start), whole(stop)
        return max(0, (self._first_start_from(stop) - self._first_start_from(start)) // self.every)

    def _first_start_from(self, tick: int) -> int:
        return tick + (self.offset - tick) % self.every

    def _occurrence(self, start: int) -> Occurrence:
        return Occurrence(self.name, AbsoluteTick(start), AbsoluteTick(start + self.lasts))
