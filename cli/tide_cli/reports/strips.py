"""A contract as one line of characters, for each way that it can be paced."""

from collections.abc import Iterator, Mapping

from tide.planning.contract.pacing import MOST_CLASHES_LISTED, Landing
from tide_cli.render.blocks import Line
from tide_cli.render.screen import Screen, pad, wrap

_MEANINGS = ("no threat", "a threat", "a threat with a land in", "events overlap")
_CALM, _THREAT, _ON_A_DOCKING, _OVERLAP = range(4)
_MOST_COLUMNS = 120
_LONGEST_LABEL = 18


def draw_strips(
    landings: Mapping[str, Landing], screen: Screen, *, days: int, ticks_per_day: int
) -> Iterator[Line]:
    marks = screen.pick("·△▲×", ".!#x")
    indent = max(len(label) for label in ("Run day", *landings) if len(label) <= _LONGEST_LABEL) + 2
    room = min(max(screen.width - indent, 10), _MOST_COLUMNS)
    days_per_column = -(-days // room)
    columns = -(-days // days_per_column) * (max(room // days, 1) if days < 30 else 1)
    length = -(-days // days_per_column) * days_per_column * ticks_per_day

    def column(tick: int) -> int:
        return min(max(tick, 0), days * ticks_per_day - 1) * columns // length

    scale = ""
    step = 10 * days_per_column if days >= 30 else 5 if days > 10 else 1
    for day in range(0, days, step):
        if (place := column(day * ticks_per_day)) >= len(scale) and place < columns - 1:
            scale = f"{scale:{place}}{day + 1} "
    yield [(pad("Run day", indent) + scale, "dim")]

    used = set()
    for label, landing in landings.items():
        cells = [_CALM] * columns
        spans = [
            (_ON_A_DOCKING if t.dockings else _THREAT, t.start, t.end) for t in landing.timeline
        ]
        for mark, start, end in (*spans, *((_OVERLAP, c.start, c.end) for c in landing.clashes)):
            for place in range(column(start), column(end - 1) + 1):
                cells[place] = max(cells[place], mark)
        used.update(cells)
        if len(label) > _LONGEST_LABEL:
            for line in wrap(label, screen.width):
                yield [(line, "strong")]
        lead = pad(label if len(label) <= _LONGEST_LABEL else "", indent)
        yield [(lead, "strong"), ("".join(marks[cell] for cell in cells), None)]
    key = "   ".join(f"{marks[mark]} {_MEANINGS[mark]}" for mark in sorted(used))
    if any(landing.overlaps > len(landing.clashes) for landing in landings.values()):
        key += f" (the first {MOST_CLASHES_LISTED} of each landing)"
    for line in wrap(key, screen.width):
        yield [(line, "dim")]
