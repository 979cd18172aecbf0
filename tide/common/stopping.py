"""Long work that reports its progress, and keeps what it has found when it is stopped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from tide.common.errors import wrong_type

Result = TypeVar("Result")

# Told how much of the work is done, and how much there is in all.
Progress = Callable[[int, int], object]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped long work. `so_far` is the result of the part that was done, or None."""

    so_far: Any = None


class WorkerLostError(RuntimeError):
    """A worker process died. `so_far` is the result of the part that was done, if any was."""

    so_far: Any = None

    def __str__(self) -> str:
        return (
            "A worker process was stopped, perhaps for want of memory. Try again with jobs=1. "
            'A script that uses several jobs must do so under `if __name__ == "__main__":`.'
        )


class LongWork:
    """Work that can be stopped: do it inside `with`, and then return `finish(result)`.

    If the work was stopped, `finish` raises that again, with the result attached.
    """

    def __init__(self, total: int, progress: Progress | None) -> None:
        self.total = total
        self.done = 0
        self._progress = as_progress(progress)
        self._stop: Interrupted | WorkerLostError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, KeyboardInterrupt):
            self._stop = Interrupted()
        elif isinstance(error, WorkerLostError):
            self._stop = error
        return self.was_stopped

    @property
    def was_stopped(self) -> bool:
        return self._stop is not None

    def advance(self, count: int = 1) -> None:
        self.done += count
        if self._progress:
            self._progress(self.done, self.total)

    def finish(self, result: Result) -> Result:
        if self._stop:
            self._stop.so_far = result
            raise self._stop
        return result


@contextmanager
def all_or_nothing(total: int, progress: Progress | None) -> Iterator[LongWork]:
    """Long work of which a part would mislead, so that a stop keeps no result."""
    with LongWork(total, progress) as work:
        yield work
    work.finish(None)


def as_progress(progress: Progress | None) -> Progress | None:
    if progress is not None and not callable(progress):
        raise wrong_type("progress", progress, "a function of two integers, done and total")
    return progress
