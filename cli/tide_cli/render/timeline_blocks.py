"""The blocks of a forecast's web page: its timeline, its dockings, and the ways about them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tide_cli.render.blocks import Block, TableNote, WebOnly
from tide_cli.render.svg import Drawing, Strip


class Land(NamedTuple):
    id: str
    label: str
    colour: str


class TimeCell(NamedTuple):
    """A time in the table. `iso` is empty where the reader's zone has no say."""

    text: str
    iso: str
    is_cut: bool = False


class DockingRow(NamedTuple):
    """A docking from `start` up to `end`. `more` has a cell for each further column."""

    land: Land
    socket: str
    start: int
    end: int
    docks: TimeCell
    leaves: TimeCell
    violet: TimeCell | None
    card: str
    more: Sequence[str]


class DealtCard(NamedTuple):
    """A card of a round, whose stay lasts up to `end`; None if it never docks."""

    land: Land
    end: int | None


class Jump(NamedTuple):
    """A link to a time in a long list or timeline."""

    t: int
    text: str


@dataclass(frozen=True, slots=True)
class Present(WebOnly):
    """What is in by the reader's own clock, and a switch between their zone and the maker's.

    The page covers `start` up to `stop`. `only` says what it is narrowed to, if it is.
    """

    zone: str
    start: int
    stop: int
    only: str | None


@dataclass(frozen=True, slots=True)
class PageSection(WebOnly):
    """Blocks under a title. One whose times are in a `zone` says so."""

    title: str
    blocks: Sequence[Block]
    zone: str | None = None


@dataclass(frozen=True, slots=True)
class Contents(WebOnly):
    sections: Sequence[PageSection]


@dataclass(frozen=True, slots=True)
class LandChooser(WebOnly):
    lands: Sequence[Land]


@dataclass(frozen=True, slots=True)
class Timeline(WebOnly):
    """Strips of bars, with a notice under the strip in which each of the `changes` falls.

    Timelines that are `paired` share an axis, and so scroll together.
    """

    drawing: Drawing
    changes: Sequence[tuple[int, str]] = ()
    jumps: Sequence[Jump] = ()
    paired: bool = False


@dataclass(frozen=True, slots=True)
class Dockings(WebOnly):
    rows: Iterable[DockingRow | TableNote]
    has_cards: bool
    more_titles: Sequence[str]
    cut_notes: Sequence[str]
    jumps: Sequence[Jump]


@dataclass(frozen=True, slots=True)
class Decks(WebOnly):
    rounds: Sequence[tuple[str, Sequence[DealtCard]]]


def with_jumps(
    items: Iterable[Strip | DockingRow | TableNote], jumps: Sequence[Jump]
) -> Iterator[tuple[Strip | DockingRow | TableNote | None, range]]:
    """Each item with the numbers of the jumps that land on it; then None, with any left over."""
    done = 0
    for item in items:
        first = done
        if not isinstance(item, TableNote):
            reach = item.stop if isinstance(item, Strip) else item.start + 1
            while done < len(jumps) and jumps[done].t < reach:
                done += 1
        yield item, range(first, done)
    yield None, range(done, len(jumps))
