"""What a report hands to the renderers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from tide.common.wording import counted, listed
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
    """A table's column. On a narrow screen, it may `wrap` its words, or `fold` under the one
    before.

    A table too long to measure leaves room for the `widest` cell that may come.
    """

    title: str
    right: bool = False
    wrap: bool = False
    fold: bool = False
    least_width: int = 0
    widest: int = 0


def numbers(*titles: str) -> list[Column]:
    """Columns of figures, which are set to the right."""
    return [Column(title, right=True) for title in titles]


@dataclass(frozen=True, slots=True)
class TableNote:
    """A remark across a table, between two rows. One that `divides` names the rows below it."""

    text: str
    style: Style = "dim"
    divides: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    """Rows under titles. The rows may be lazy and endless: they are streamed.

    A terminal takes the first of `narrower` that keeps a row on one line, if this one cannot.
    """

    columns: Sequence[Column]
    rows: Iterable[Sequence[str] | TableNote]
    narrower: Iterable["Table"] = ()


Item = TypeVar("Item")

Line = Sequence[tuple[str, Style]]


class WebOnly:
    """A block that only the web page shows."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class OnTheWeb(WebOnly):
    """Blocks that are not even made unless the page is for the web."""

    blocks: Callable[[], Iterable["Block"]]


@dataclass(frozen=True, slots=True)
class Figure:
    """A picture in characters, drawn to fit a screen. The web page has its `charts` instead."""

    draw: Callable[[Screen], Iterable[Line]]
    in_markdown: bool = False
    charts: Sequence[WebOnly] = ()


class Bin(NamedTuple):
    """One bar of a histogram. `so_far` is the share of this bar and all those before it.

    Its `size` is its own share, which has a 95% `interval` if it is sampled.
    """

    label: str
    size: float
    share: str
    so_far: str = ""
    remark: str = ""
    interval: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Histogram:
    """Bars with their shares. `title` says what the labels are."""

    title: str
    bins: Sequence[Bin]


class Point(NamedTuple):
    """A point of a curve. `label` spells x, and `text` spells y. With no y, the line has a gap.

    The web page writes its `tag` beside it.
    """

    label: str
    x: float
    y: float | None
    text: str
    interval: tuple[float, float] | None = None
    is_marked: bool = False
    tag: str = ""


class Series(NamedTuple):
    name: str
    points: Sequence[Point]


@dataclass(frozen=True, slots=True)
class Curve:
    """One figure against another: lines, or a scatter if the points are not `joined`.

    `target` is the band of y that meets a target. Ticks fall on round multiples of `y_unit`.
    With `spell_x` so do those of x, by `x_unit`; without it, they fall on the points.
    `marked` says what a marked point is, and `interval` what an interval is. A curve that is not
    `in_text` is on the web page only.
    """

    x_title: str
    y_title: str
    series: Sequence[Series]
    spell_y: Callable[[float], str]
    target: tuple[float | None, float | None] | None = None
    y_unit: float = 1
    joined: bool = True
    in_text: bool = True
    marked: str = "today"
    interval: str = "95% interval"
    spell_x: Callable[[float], str] | None = None
    x_unit: float = 1


class Amount(NamedTuple):
    """A bar's value, which `text` spells. One that is sampled has a 95% `interval`."""

    label: str
    value: float
    text: str
    interval: tuple[float, float] | None = None
    remark: str = ""


@dataclass(frozen=True, slots=True)
class Bars(WebOnly):
    """A level bar for each of some amounts. `title` says what they are, and `axis` of what."""

    title: str
    axis: str
    amounts: Sequence[Amount]
    spell: Callable[[float], str]
    unit: float = 0.01


@dataclass(frozen=True, slots=True)
class WeekGrid(WebOnly):
    """A figure for each weekday and hour in a `zone`; None where nothing was measured."""

    title: str
    zone: str
    days: Sequence[Sequence[float | None]]


class Spell(NamedTuple):
    """A part of a strip, in days. `kind` is its place among the meanings of its `Strips`."""

    kind: int
    start: float
    end: float
    text: str


@dataclass(frozen=True, slots=True)
class Strips(WebOnly):
    """Named strips over the same run days. The first of the `meanings` is of a bare strip."""

    days: int
    strips: Mapping[str, Sequence[Spell]]
    meanings: Sequence[str]


@dataclass(frozen=True, slots=True)
class Sliders(WebOnly):
    """A slider for each of one or two keys, on the web page only.

    `pages` gives the whole report for one value of each key, and the sliders start at `first`.
    """

    keys: Mapping[str, Sequence[str]]
    pages: Callable[[tuple[str, ...]], Iterable["Block"]]
    first: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Findings:
    findings: Sequence[Finding]


@dataclass(frozen=True, slots=True)
class Details:
    """Blocks that text shows only with --details, and the web page always.

    `what` names them for one who did not ask, who sees the blocks that stand `instead`.
    """

    what: str
    blocks: Callable[[], Iterable["Block"]]
    instead: Sequence["Block"] = ()


Block = (
    Heading
    | Text
    | Facts
    | Code
    | Table
    | Figure
    | Histogram
    | Curve
    | Findings
    | Details
    | WebOnly
)


def in_brief(page: Iterable[Block]) -> Iterator[Block]:
    """A page less its details. A line names them all, where the last of them would stand."""
    blocks, rest = iter(page), []
    for block in blocks:
        if isinstance(block, Details):
            rest = [block, *blocks]
        else:
            yield block
    hidden = [block for block in rest if isinstance(block, Details)]
    for block in rest:
        yield from block.instead if isinstance(block, Details) else [block]
        if block is hidden[-1]:
            yield Text(f"--details adds {listed(dict.fromkeys(x.what for x in hidden))}.", "dim")


def in_text(page: Iterable[Block]) -> Iterator[Block]:
    """The blocks of a page, less those that only the web page shows."""
    for block in page:
        if isinstance(block, Details):
            yield from in_text(block.blocks())
        elif not isinstance(block, WebOnly) and getattr(block, "in_text", True):
            yield block


def web_page_of(report: "Report") -> Iterable[Block]:
    """A report's blocks for the web: its `web_page()` if it has one, or else its `page()`."""
    page: Callable[[], Iterable[Block]] = getattr(report, "web_page", report.page)
    return page()


def at_most(
    items: Sequence[Item], noun: str, most: int = 10, see: str = "--format json"
) -> tuple[Sequence[Item], list[Text]]:
    """The items that fit a page, and a line on where to `see` any others."""
    if len(items) <= most + 1:
        return items, []
    more = counted(len(items) - most, f"more {noun}")
    return items[:most], [Text(f"And {more}: {see} lists them all.", "dim")]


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
        """What a person reads, in a terminal, as Markdown or on the web.

        The web page also takes any `web_page()`, `title`, `footnotes` and `command` of a report.
        """
