"""The one process pool: chunks of work on several cores, with results in order.

It is not `concurrent.futures`, which cannot stop a busy worker, and whose workers outlive a
parent that is killed. These end at once when the work does, however it ends.
"""

import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from tide.common.stopping import WorkerLostError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

_MOST_WORKERS = 61  # Windows can wait on no more
_CHUNKS_AHEAD_FOR_EACH_WORKER = 4


def in_order(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], jobs: int | None
) -> Generator[Result, None, None]:
    """The result of `work` for each chunk, in order, from several processes.

    `work` and the chunks must pickle. With `jobs` None, every core is used.

    The first chunk runs here, since it is often all that is needed. Close the generator
    (`contextlib.closing`) to stop the workers. Raises `WorkerLostError` if one dies.
    """
    remaining = iter(chunks)
    yield from map(work, islice(remaining, 1))
    ahead = list(islice(remaining, min(jobs or cores(), _MOST_WORKERS)))
    if len(ahead) < 2:
        yield from map(work, chain(ahead, remaining))
        return
    with _workers(len(ahead)) as workers:
        yield from _share_out(work, chain(ahead, remaining), workers)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _share_out(work: object, chunks: Iterator[Any], workers: "list[Connection]") -> Iterator[Any]:
    from multiprocessing.connection import wait

    idle = list(workers)
    busy_with: dict[Any, int] = {}
    finished: dict[int, Any] = {}
    sent = given = 0
    for worker in workers:
        with _noticing_loss():
            worker.send(work)
    while True:
        room = given + _CHUNKS_AHEAD_FOR_EACH_WORKER * len(workers) - sent
        for chunk in islice(chunks, min(len(idle), room)):
            busy_with[worker := idle.pop()] = sent
            sent += 1
            with _noticing_loss():
                worker.send(chunk)
        if given == sent:
            return
        if given in finished:
            result, error = finished.pop(given)
            if error:
                raise error
            given += 1
            yield result
            continue
        ready: list[Any] = wait(busy_with)
        for worker in ready:
            with _noticing_loss():
                finished[busy_with.pop(worker)] = worker.recv()
            idle.append(worker)


@contextmanager
def _noticing_loss() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise WorkerLostError from None


@contextmanager
def _workers(count: int) -> "Iterator[list[Connection]]":
    import multiprocessing

    context = multiprocessing.get_context()
    if os.name == "posix" and context.get_start_method() != "fork":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # it lets signals through as it starts, so do that now
    processes, connections = [], []
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            with _signals_held(), _noticing_loss(), theirs:
                process.start()
                processes.append(process)
                connections.append(ours)
        yield connections
    finally:
        with _signals_held():
            for process in processes:
                process.kill()
            for process, connection in zip(processes, connections, strict=True):
                process.join()
                connection.close()


@contextmanager
def _signals_held() -> Iterator[None]:
    """Ctrl-C waits until this is over. A worker inherits that, so it starts undisturbed."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(connection: "Connection") -> None:
    import threading

    # Ctrl-C reaches every process. The workers leave it to their parent, which stops them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        work = connection.recv()
        while True:
            connection.send(_attempt(work, connection.recv()))


def _attempt(work: Callable[[Chunk], Result], chunk: Chunk) -> tuple[Result | None, object]:
    try:
        return work(chunk), None
    except Exception as error:
        return None, error


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
