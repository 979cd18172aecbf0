"""Waits and their odds, as whole processes."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import TIDE, TODAY, Row, best_processes


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        yield _recurrence(Path(name))


def _recurrence(folder: Path) -> Row:
    call = (*TIDE, "recurrence", "--seeds", 20_000, "--at", TODAY, "--jobs")
    one, two = best_processes(2, folder, (*call, 1), (*call, 2))
    measured = f"{two:.1f} s on two cores, {one:.1f} s on one"
    return Row("`recurrence`, 20,000 seeds", measured, "faster on two", two < one)
