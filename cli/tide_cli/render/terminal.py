"""A page of blocks as lines for a terminal."""

from collections.abc import Iterable, Iterator

from tide_cli.render.blocks import (
    Block,
    Code,
    Facts,
    Figure,
    Findings,
    Heading,
    Histogram,
    Line,
    Table,
    Text,
)
from tide_cli.render.figures import draw_histogram
from tide_cli.render.findings import finding_lines
from tide_cli.render.screen import Screen, pad, width_of, wrap
from tide_cli.render.table import table_lines

# Longer lines of prose are hard to read, however wide the screen.
_PROSE_WIDTH = 100


def render_terminal(page: Iterable[Block], screen: Screen) -> Iterator[str]:
    previous: Block | None = None
    for block in page:
        if previous and not isinstance(previous, Heading):
            yield "\n"
        for line in _lines(block, screen):
            yield f"{line}\n"
        previous = block


def _lines(block: Block, screen: Screen) -> Iterator[str]:
    prose_width = min(screen.width, _PROSE_WIDTH)
    match block:
        case Heading(text):
            yield from _lines(Text(text, "strong"), screen)
        case Text(text, style):
            yield from (screen.paint(line, style) for line in wrap(screen.safe(text), prose_width))
        case Facts(pairs):
            indent = max((width_of(screen.safe(label)) for label, _ in pairs), default=0) + 2
            for label, value in pairs:
                lead = screen.paint(pad(screen.safe(label), indent), "dim")
                for line in wrap(screen.safe(value), max(prose_width - indent, 20)):
                    yield f"{lead}{line}".rstrip()
                    lead = " " * indent
        case Code(text):
            yield from map(screen.safe, text.rstrip("\n").split("\n"))
        case Table():
            yield from table_lines(block, screen)
        case Findings(findings):
            for place, finding in enumerate(findings):
                if place:
                    yield ""
                yield from finding_lines(finding, screen)
        case Histogram():
            yield from _painted(draw_histogram(block, screen), screen)
        case Figure(draw):
            yield from _painted(draw(screen), screen)


def _painted(lines: Iterable[Line], screen: Screen) -> Iterator[str]:
    for pieces in lines:
        yield "".join(screen.paint(text, style) for text, style in pieces).rstrip()
