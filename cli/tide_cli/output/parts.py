"""The report of work that was stopped, marked as a part in every format."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tide_cli.render.blocks import Block, Text, web_page_of

STOPPED_EARLY = "Stopped early: this is only a part of the result."

_is_part = ContextVar("is_part", default=False)


@contextmanager
def showing_a_part() -> Iterator[None]:
    """Whatever report is shown inside this is of work that was stopped."""
    token = _is_part.set(True)
    try:
        yield
    finally:
        _is_part.reset(token)


def is_showing_a_part() -> bool:
    return _is_part.get()


class StoppedReport:
    """A report, with a line, a key or a column that says it is not whole."""

    def __init__(self, report: Any) -> None:
        self._report = report

    def __getattr__(self, name: str) -> Any:
        return getattr(self._report, name)

    def page(self) -> Iterator[Block]:
        yield Text(STOPPED_EARLY, "warning")
        yield from self._report.page()

    def web_page(self) -> Iterator[Block]:
        yield Text(STOPPED_EARLY, "warning")
        yield from web_page_of(self._report)

    def json(self) -> Mapping[str, object]:
        return dict(self._report.json()) | {"interrupted": True}

    def csv(self) -> Iterator[Sequence[object]]:
        return _marked(iter(self._report.csv()))

    def sheet(self) -> Iterator[Sequence[object]]:
        return _marked(iter(getattr(self._report, "sheet", self._report.csv)()))


def _marked(rows: Iterator[Sequence[object]]) -> Iterator[Sequence[object]]:
    header = next(rows, ())
    yield (*header, "interrupted")
    for row in rows:
        yield (*row, *[None] * (len(header) - len(row)), True)
