"""A page of blocks as Markdown, for a pull request or a chat."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from tide.source.values import visible
from tide_cli.render.blocks import (
    Block,
    Code,
    Column,
    Curve,
    Facts,
    Figure,
    Findings,
    Heading,
    Histogram,
    Table,
    TableNote,
    Text,
    in_text,
)
from tide_cli.render.curve import draw_curve
from tide_cli.render.screen import Screen

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_LINE_OPENER = re.compile(r"^(\d+(?=[.)] )|(?=[-+#=]))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def render_markdown(page: Iterable[Block]) -> Iterator[str]:
    blocks = (each for each in in_text(page) if not isinstance(each, Figure) or each.in_markdown)
    for place, block in enumerate(blocks):
        if place:
            yield "\n"
        yield from (f"{line}\n" for line in _lines(block))


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"### {_escape(text)}"
        case Text(text):
            yield _LINE_OPENER.sub(r"\1\\", _escape(text))
        case Facts(pairs):
            for label, value in pairs:
                yield (
                    f"- **{_escape(label)}:** {_escape(value)}" if label else f"- {_escape(value)}"
                )
        case Code(text, language):
            fence = max(["``", *re.findall("`+", text)], key=len) + "`"
            yield f"{fence}{language}\n{text.rstrip()}\n{fence}"
        case Figure(draw):
            lines = ("".join(text for text, _ in line).rstrip() for line in draw(Screen()))
            yield from _lines(Code("\n".join(lines), "text"))
        case Curve():
            yield from _lines(Figure(partial(draw_curve, block)))
        case Histogram(title, bins):
            columns = [Column(title), Column("Share", right=True)]
            if any(each.so_far for each in bins):
                columns.append(Column("So far", right=True))
            shares = [
                (f"{b.label} ({b.remark})" if b.remark else b.label, b.share, b.so_far)
                for b in bins
            ]
            yield from _lines(Table(columns, [row[: len(columns)] for row in shares]))
        case Findings(findings):
            columns = [Column(title) for title in ("Where", "Level", "Rule", "Finding", "Fix")]
            found = [
                (f"{f.path}:{f.line}:{f.column}", f.severity, f.rule, f.message, f.help)
                for f in findings
            ]
            yield from _lines(Table(columns, found))
        case Table():
            yield _row(_escape(column.title) for column in block.columns)
            yield _row("---:" if column.right else "---" for column in block.columns)
            for row in block.rows:
                if isinstance(row, TableNote):
                    yield _row([f"*{_escape(row.text)}*", *[""] * (len(block.columns) - 1)])
                else:
                    yield _row(map(_escape, row))


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", visible(text)).translate(_ENTITIES)
