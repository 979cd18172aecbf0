"""Long work on the command line: its progress, and its results so far if it is stopped."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tide.common.stopping import Interrupted, Progress, WorkerLostError
from tide.config.durations import WALL_UNITS
from tide_cli.output.console import tell, write_err
from tide_cli.output.parts import showing_a_part

Result = TypeVar("Result")

_BAR_COLUMNS = 20


def work_and_show(
    noun: str, work: Callable[[Progress], Result], show: Callable[[Result], None]
) -> Result:
    """Do long work with a progress line, and show its report.

    If the work is stopped, what it has found is shown, and the command then ends.
    """
    try:
        with progress_line(noun) as progress:
            result = work(progress)
    except (Interrupted, WorkerLostError) as stop:
        if stop.so_far is not None:
            with showing_a_part():
                show(stop.so_far)
            tell("This is only what was found so far.")
        raise
    show(result)
    return result


@contextmanager
def progress_line(noun: str) -> Iterator[Progress]:
    """Silent until the work proves long. A terminal gets one moving line; a log, a few lines."""
    on_terminal = sys.stderr.isatty()
    began = time.monotonic()
    drawn, next_draw = 0, began + (0.3 if on_terminal else 1.0)

    def draw(done: int, total: int) -> None:
        nonlocal drawn, next_draw
        now = time.monotonic()
        if now < next_draw or not 0 < done < total:
            return
        rate = done / (now - began)
        left = WALL_UNITS.spell(round((total - done) / rate))
        line = f"{done:,} of {total:,} {noun}, {rate:,.0f}/s, {left} left"
        if on_terminal:
            line = f"[{'#' * (_BAR_COLUMNS * done // total):{_BAR_COLUMNS}}] {line}"
            write_err(f"\r{line:{drawn}}")
            drawn = len(line)
        else:
            tell(line)
        next_draw = now + (0.1 if on_terminal else 5.0)

    try:
        yield draw
    finally:
        if drawn:
            write_err(f"\r{'':{drawn + 2}}\r")
