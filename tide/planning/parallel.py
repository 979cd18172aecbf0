"""Run chunks of work on several cores, with results in order and few chunks in hand."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import chain, islice
from typing import TypeVar

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


def in_order(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], jobs: int | None
) -> Generator[Result, None, None]:
    """`work` and the chunks must pickle. The first runs here: it is often all that is needed."""
    jobs = jobs or cores()
    remaining = iter(chunks)
    yield from map(work, islice(remaining, 1))
    ahead = list(islice(remaining, 2))
    if jobs == 1 or len(ahead) < 2:
        yield from map(work, chain(ahead, remaining))
        return

    from concurrent.futures import Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_leave_interrupts_to_parent)
    try:
        running: deque[Future[Result]] = deque()
        for chunk in chain(ahead, remaining):
            running.append(pool.submit(work, chunk))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
