"""Months, seasons, events and dockings on one timeline."""

import heapq
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from game_calendar import AbsoluteTick, RecurringEvent, Run, RunTick
from tide.schedule import Schedule


class Entry(NamedTuple):
    """Something that lasts from `start` up to `end`, in absolute ticks."""

    kind: Literal["contract-end", "season", "month", "event", "docking"]
    name: str
    start: int
    end: int
    socket: int | None = None


def almanac(
    run: Run, events: Iterable[RecurringEvent], schedule: Schedule | None, start: int, stop: int
) -> Iterator[Entry]:
    """Lazily and in order of start, all that overlaps [start, stop)."""
    calendar = run.calendar
    contract_end = run.absolute(RunTick(run.contract_ticks))
    ending = Entry("contract-end", "", contract_end, contract_end)
    span = (AbsoluteTick(start), AbsoluteTick(stop))

    def each(length: int) -> Iterator[tuple[int, int, int]]:
        for begins in range(start - start % length, stop, length):
            yield calendar.date_at(AbsoluteTick(begins)).month, begins, begins + length

    streams: list[Iterable[Entry]] = [
        [ending] if start <= contract_end <= stop else [],
        (
            Entry("season", calendar.season_of(m)[1], begins, ends)
            for m, begins, ends in each(calendar.ticks_per_season)
        ),
        (
            Entry("month", " ".join(calendar.season_of(m)), begins, ends)
            for m, begins, ends in each(calendar.ticks_per_month)
        ),
        *((Entry("event", *each_time) for each_time in event.between(*span)) for event in events),
    ]
    if schedule is not None and stop > 0:
        dockings = schedule.dockings(max(start, 0), stop)
        streams.append(Entry("docking", d.land, d.start, d.end, d.socket) for d in dockings)
    return heapq.merge(*streams, key=lambda entry: entry.start)
