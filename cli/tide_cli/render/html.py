"""A page of blocks as one HTML file, and the SVG template. Users' text stays text in both."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tide.common.wording import SpeltTime, parts_of
from tide.source.values import visible
from tide_cli.render import plots
from tide_cli.render.blocks import Block, Column, Figure, Sliders, Table, TableNote
from tide_cli.render.screen import Screen, width_of, wrap
from tide_cli.render.svg import WIDTH
from tide_cli.render.timeline_blocks import with_jumps

# Valid in a TOML string, but not in XML.
_NOT_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}
_LETTERS_ACROSS_A_PHONE = 42
_BOLD = 1.15
_LONGEST_WORD = 32


class _Choice(NamedTuple):
    """One setting of the sliders: a value for each key, and the page for those."""

    values: tuple[str, ...]
    name: str
    page: Iterable[Block]


class _WholeTable(NamedTuple):
    """A table with all its rows. One that `stacks` has a few lines for each row on a phone."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[str] | TableNote]
    stacks: bool


def render_html(page: Iterable[Block], title: str, command: str = "") -> Iterator[str]:
    return render_template("page.html.jinja", page=page, title=title, command=command)


def render_template(name: str, **values: object) -> Iterator[str]:
    return _environment().get_template(name).generate(**values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("tide_cli.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_writable,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "lines": wrap,
        "timed": _timed,
        "unbroken": _unbroken,
        "drawn": _drawn,
        "choices": _choices,
        "whole": _whole,
        "with_jumps": with_jumps,
    }
    environment.globals |= {"WIDTH": WIDTH, "plots": plots}
    return environment


def light_style() -> str:
    """The timeline's CSS with its light colours written in: document tools lack variables."""
    css = (Path(__file__).parent / "templates" / "timeline.css").read_text(encoding="utf-8")
    light, _, rest = css.partition("@media")
    colours = dict(re.findall(r"(--[a-z]+): (#\w+)", light))
    return re.sub(r"var\((.*?)\)", lambda name: colours[name[1]], rest[rest.index("svg text") :])


def _timed(text: str) -> Markup:
    """Escaped, with each time marked so that the page can show it in the reader's zone."""
    return Markup().join(
        Markup('<time datetime="{}">{}</time>').format(part.iso, part)
        if isinstance(part, SpeltTime)
        else str(_writable(str(part)))
        for part in parts_of(text)
    )


def _unbroken(cell: str) -> Markup:
    """A table's cell or a fact, in which no line ends at the hyphen of a name or a date."""
    if "-" not in cell or any(isinstance(part, SpeltTime) for part in parts_of(cell)):
        return _timed(cell)
    return Markup(" ").join(
        Markup('<span class="word">{}</span>').format(word)
        if "-" in word[1:] and width_of(word) <= _LONGEST_WORD
        else word
        for word in str(_writable(cell)).split(" ")
    )


def _choices(sliders: Sliders) -> Iterator[_Choice]:
    for values in product(*sliders.keys.values()):
        name = ", ".join(map("{} = {}".format, sliders.keys, values))
        yield _Choice(values, name, sliders.pages(values))


def _whole(table: Table) -> _WholeTable:
    rows = list(table.rows)
    cells = [row for row in rows if not isinstance(row, TableNote)]
    letters = 0.0
    for place, column in enumerate(table.columns):
        texts = [row[place] for row in cells]
        # A figure keeps to one line, and other text may take a few.
        least = max(map(width_of, texts), default=0) // (1 if column.right else 3)
        bold = max(map(width_of, column.title.split(" "))) * _BOLD
        letters += max(least, bold, *map(width_of, " ".join(texts).split(" "))) + 1
    return _WholeTable(table.columns, rows, stacks=letters > _LETTERS_ACROSS_A_PHONE)


def _drawn(figure: Figure) -> str:
    return "\n".join("".join(text for text, _ in line).rstrip() for line in figure.draw(Screen()))


def _writable(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return "\n".join(visible(line) for line in value.split("\n")).translate(_NOT_XML)
    return value
