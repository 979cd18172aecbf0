"""What a report hands to the renderers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tide.source import Finding, Rule
from tide_cli.render.screen import Screen, Style


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Text:
    """A paragraph, wrapped to the screen."""

    text: str
    style: Style = None


@dataclass(frozen=True, slots=True)
class Facts:
    """Labels with their values, one a line."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Code:
    """Text to copy. It is never wrapped."""

    text: str
    language: str = ""


class Column(NamedTuple):
    """On a narrow screen, a column may `wrap` its words, or `fold` under the one before.

    A table too long to measure leaves room for the `widest` cell that may come.
    """

    title: str
    right: bool = False
    wrap: bool = False
    fold: bool = False
    least_width: int = 0
    widest: int = 0


@dataclass(frozen=True, slots=True)
class Note:
    """A remark across a table, between two rows."""

    text: str
    style: Style = "dim"


@dataclass(frozen=True, slots=True)
class Table:
    """Rows may be lazy and endless: they are streamed.

    A terminal takes the first of `narrower` that keeps a row on one line, if this one cannot.
    """

    columns: Sequence[Column]
    rows: Iterable[Sequence[str] | Note]
    narrower: Iterable["Table"] = ()


Line = Sequence[tuple[str, Style]]


@dataclass(frozen=True, slots=True)
class Figure:
    """A picture in characters, drawn to fit a screen."""

    draw: Callable[[Screen], Iterable[Line]]
    in_markdown: bool = False


class Bin(NamedTuple):
    """`so_far` is the share of this bar and all those before it."""

    label: str
    size: float
    share: str
    so_far: str = ""
    remark: str = ""


@dataclass(frozen=True, slots=True)
class Histogram:
    """`title` says what the labels are."""

    title: str
    bins: Sequence[Bin]


@dataclass(frozen=True, slots=True)
class Findings:
    findings: Sequence[Finding]


Block = Heading | Text | Facts | Code | Table | Figure | Histogram | Findings


# Pairs are asked for one at a time, so a value may depend on a list streamed before it.
JsonKeys = Mapping[str, object] | Iterator[tuple[str, object]]


class Moment(int):
    """A time in a row of `csv()`. CSV prints the integer, and a workbook has a date."""

    __slots__ = ()


class FindingsSource(Protocol):
    """A report that a code host can show on a pull request."""

    @property
    def findings(self) -> Sequence[Finding]: ...

    @property
    def rules(self) -> Mapping[str, Rule]: ...


class Report(Protocol):
    def json(self) -> JsonKeys:
        """The keys that follow "format". A value that is an iterator is streamed as a list."""

    def csv(self) -> Iterable[Sequence[object]]:
        """The header, then the rows. A workbook has the same, unless there is a `sheet()`."""

    def page(self) -> Iterable[Block]:
        """What a person reads, in a terminal or as Markdown."""
