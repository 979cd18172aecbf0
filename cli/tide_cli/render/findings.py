"""A finding for a person to read: the place, an underlined excerpt, why, and the fix."""

from collections.abc import Iterator

from tide.source import Finding
from tide_cli.render.screen import Screen, width_of, wrap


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
