"""Progress on standard error, with a rate and the time left, once work proves to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

import typer

from tide.config.durations import WALL_UNITS
from tide_cli.console import tell, write_err
from tide_cli.errors import INTERRUPTED

_BAR_COLUMNS = 20


@contextmanager
def progress(total: int, noun: str) -> Iterator[Callable[[int], None]]:
    """Yields `advance(count)`. A terminal gets one moving line; a log, a line now and then."""
    on_terminal = sys.stderr.isatty()
    began = time.monotonic()
    done, drawn, next_draw = 0, 0, began + (0.3 if on_terminal else 1.0)

    def advance(count: int) -> None:
        nonlocal done, drawn, next_draw
        done += count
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
        yield advance
    finally:
        if drawn:
            write_err(f"\r{'':{drawn + 2}}\r")


class Interruption:
    """Lets Ctrl-C end the work inside `with`, so that what was found can still be shown."""

    happened = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        self.happened = kind is KeyboardInterrupt
        return self.happened

    def finish(self) -> None:
        if self.happened:
            tell("Interrupted: this is what was found so far.")
            raise typer.Exit(INTERRUPTED)
