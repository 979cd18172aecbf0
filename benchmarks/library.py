"""The scheduler's calls, inside one process."""

import gc
import sys
import time
from collections import deque
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from dateutil.rrule import HOURLY, rrule

import tide
from baselines.plain_loop import deck_of
from tide.common.wording import counted
from timing import TODAY, Row, best_of

TIER1 = tide.preset("tier1")


def measure() -> Iterator[Row]:
    yield from _warmed()
    yield _retained()
    yield from _first_answers()
    yield _listing()


def _schedule(sockets: int) -> tide.Schedule:
    pool = [f"land-{n}" for n in range(2 * sockets + 1)]
    return tide.loads(f"[tide]\nsockets = {sockets}\npool = {pool}").schedule(42)


def _warmed() -> Iterator[Row]:
    for sockets in (1, 4, 8):
        schedule, times = _schedule(sockets), []
        schedule.docked_lands(TODAY)
        for t in range(TODAY, TODAY + 600 * 200_000, 600):
            began = time.perf_counter()
            schedule.docked_lands(t)
            schedule.next_boundary(t)
            times.append(time.perf_counter() - began)
        mean, tail = sum(times) / len(times), sorted(times)[len(times) * 999 // 1000]
        deal = best_of(5, lambda: deck_of(42, 999))[0] / 1000
        yield Row(
            f"warmed query, {counted(sockets, 'socket')}",
            f"mean {mean / deal:.2f}x ({1e6 * mean:.1f} µs), 99.9% {tail / deal:.1f}x",
            "3.5x and 14x a plain deal",
            mean <= 3.5 * deal and tail <= 14 * deal,
        )


def _retained() -> Row:
    schedule = _schedule(8)

    def blocks_after(times: range) -> int:
        for t in times:
            schedule.docked_lands(t)
            schedule.next_boundary(t)
        gc.collect()
        return sys.getallocatedblocks()

    start = TODAY + 600 * 100_000
    before = blocks_after(range(TODAY, start, 600))
    grown = blocks_after(range(start, start + 600 * 10**6, 600)) - before
    # The cache holds from 9 to 16 decks, of three objects each, as it fills and is trimmed.
    return Row(
        "memory kept by a million queries",
        f"{grown:+} objects",
        "none beyond the cache",
        grown <= 24,
    )


def _first_answers() -> Iterator[Row]:
    seeds, round_length = range(2000), TIER1.tuning.round_length
    number = TODAY // round_length
    assert [TIER1.lands[card] for card in deck_of(1, number)] == list(
        TIER1.schedule(1).round(number).deck
    )

    def first_answers(t: int) -> None:
        # Each seed asks at another point of the round, as some points need two decks.
        for seed in seeds:
            TIER1.schedule(seed).docked_lands(t + seed * round_length // len(seeds))

    loop, today, far = best_of(
        5, lambda: deck_of(42, number), lambda: first_answers(TODAY), lambda: first_answers(10**15)
    )
    each = today / len(seeds)
    yield Row(
        "first answer for a new seed",
        f"{loop / each:.0f}x faster ({1e6 * each:.0f} µs, loop {1e3 * loop:.0f} ms)",
        "200x the plain loop",
        loop / each >= 200,
    )
    yield Row(
        "first answer at t = 10^15", f"{far / today:.2f}x today's", "1.5x", far / today <= 1.5
    )


def _listing() -> Row:
    count = 100_000
    ours, theirs = best_of(
        5,
        lambda: deque(islice(TIER1.schedule(42).dockings(TODAY), count), 0),
        lambda: deque(rrule(HOURLY, datetime(2027, 1, 1), interval=18, count=count), 0),
    )
    return Row(
        "listing a docking",
        f"{ours / theirs:.2f}x ({1e6 * ours / count:.1f} µs, rrule {1e6 * theirs / count:.1f} µs)",
        "1.5x rrule",
        ours / theirs <= 1.5,
    )
