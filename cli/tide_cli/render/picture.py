"""A timeline, ready to draw in characters or as SVG."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from string import ascii_uppercase
from typing import Literal, NamedTuple

LEGEND = {
    "amber": "amber: arriving",
    "neutral": "docked",
    "violet": "violet: leaving",
    "cut": "stay cut short",
    "unlisted": "in, but not listed",
    "round": "new round",
    "change": "change",
    "parting": "where they part",
    "night": "night",
}


class Bar(NamedTuple):
    """One docking. It is amber up to `amber_ends`, and violet from `violet_begins`.

    One that is not listed is drawn plain, only to show that its socket is taken.
    """

    socket: int
    land: str
    label: str
    land_number: int
    start: int
    amber_ends: int
    violet_begins: int
    end: int
    cut_start: bool
    cut_end: bool
    details: Callable[[], str]
    is_listed: bool = True


class Mark(NamedTuple):
    kind: Literal["now", "change", "round", "parting"]
    t: int
    text: str


class Band(NamedTuple):
    """Something else on the same axis: a season, an event, a player's evening."""

    lane: str
    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Picture:
    """A timeline to draw.

    A long span is drawn as strips, so its contents are asked for a strip at a time.
    """

    start: int
    stop: int
    cycle: int
    # Strips are cut at a multiple of the first of these that fits: a week, say, then a day.
    round_lengths: Sequence[int]
    # Each socket's name in a part of the span; and every name that any has.
    lanes: Callable[[int, int], dict[int, str]]
    lane_names: Collection[str]
    labels: Sequence[str]
    bars: Callable[[int, int], Iterable[Bar]]
    marks: Callable[[int, int], Iterable[Mark]]
    axis: Callable[[int, int, int], list[tuple[int, str]]]
    when: Callable[[int], str]

    def strips(self, most_cycles: float) -> Iterator[tuple[int, int]]:
        """The start and length of each strip. The last may run past `stop`, to keep the scale."""
        span, longest = self.stop - self.start, max(int(most_cycles * self.cycle), 1)
        unit = next((unit for unit in self.round_lengths if unit <= longest), 1)
        length = span if 0 < span <= longest else longest - longest % unit
        return ((start, length) for start in range(self.start, self.stop, length))


class LetterKeys:
    """Letters that stand for names with no room on a bar, to be spelt out in a legend."""

    def __init__(self, picture: Picture) -> None:
        names = {*picture.labels, *picture.lane_names}
        keys = (f"{letter}{lap or ''}" for lap in count() for letter in ascii_uppercase)
        self._unused = (key for key in keys if key not in names)
        self._by_name: dict[str, str] = {}

    def key_for(self, name: str) -> str:
        if name not in self._by_name:
            self._by_name[name] = next(self._unused)
        return self._by_name[name]

    def legend(self) -> list[str]:
        return [f"{key} = {name}" for name, key in self._by_name.items()]
