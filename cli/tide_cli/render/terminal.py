"""A page of blocks as lines for a terminal."""

from collections.abc import Iterable, Iterator

from tide.source import Finding
from tide_cli.render.blocks import (
    Block,
    Code,
    Curve,
    Facts,
    Figure,
    Findings,
    Heading,
    Histogram,
    Line,
    Table,
    Text,
    in_text,
)
from tide_cli.render.curve import draw_curve
from tide_cli.render.figures import draw_histogram
from tide_cli.render.screen import Screen, pad, width_of, wrap
from tide_cli.render.table import table_lines

# Longer lines of prose are hard to read, however wide the screen.
_PROSE_WIDTH = 100


def render_terminal(page: Iterable[Block], screen: Screen) -> Iterator[str]:
    previous: Block | None = None
    for block in in_text(page):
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
        case Curve():
            yield from _painted(draw_curve(block, screen), screen)
        case Figure(draw):
            yield from _painted(draw(screen), screen)


def _painted(lines: Iterable[Line], screen: Screen) -> Iterator[str]:
    for pieces in lines:
        yield "".join(screen.paint(text, style) for text, style in pieces).rstrip()


def finding_lines(finding: Finding, screen: Screen) -> Iterator[str]:
    place = screen.safe(f"{finding.path}:{finding.line}:{finding.column}:")
    kind = screen.paint(f"{finding.severity}[{finding.rule}]", finding.severity)
    yield f"{screen.paint(place, 'strong')} {kind}"
    yield from _hanging("  ", finding.message, screen)
    if finding.excerpt.strip():
        gutter = f"  {finding.line} | "
        before, marked, after = _excerpt(finding, screen, screen.width - len(gutter))
        underline = screen.paint("^" * max(width_of(marked), 1), finding.severity)
        yield f"{screen.paint(gutter, 'dim')}{before}{marked}{after}"
        yield f"{screen.paint('| '.rjust(len(gutter)), 'dim')}{' ' * width_of(before)}{underline}"
    yield from _hanging("  why: ", finding.why, screen)
    yield from _hanging("  help: ", finding.help, screen)


def _hanging(lead: str, text: str, screen: Screen) -> Iterator[str]:
    for line in wrap(screen.safe(text), min(screen.width, 100) - len(lead)):
        yield f"{screen.paint(lead, 'strong')}{line}"
        lead = " " * len(lead)


def _excerpt(finding: Finding, screen: Screen, room: int) -> list[str]:
    """The line in three parts. A long one is shortened, with dots to say so."""
    line, start = finding.excerpt, finding.column - 1
    stop = finding.end_column - 1 if finding.end_line == finding.line else len(line)
    first, last = 0, len(line)
    if last > room:
        first = max(0, start - room // 3)
        last = min(last, first + max(room - 6, 20))
    parts = [
        ("..." if first else "") + line[first:start],
        line[start : min(stop, last)],
        line[stop:last] + ("..." if last < len(line) else ""),
    ]
    return [screen.safe(part.replace("\t", "    ")) for part in parts]
