"""A forecast's dockings for a spreadsheet."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tide.planning.asking.clocks import TickClock
from tide.planning.asking.quick_times import quick_iso
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.stays import tint_times
from tide.schedule import Docking
from tide_cli.render.blocks import Moment
from tide_cli.render.data import csv_cells, csv_seed
from tide_cli.reports.common import socket_name

_TIMES = ("docks", "leaves", "violet_from")


def csv_rows(forecast: Forecast) -> Iterator[Sequence[object]]:
    """Whole lines, from parts that are quoted once: there may be millions."""
    world, clock, public = forecast.world, forecast.question.clock, forecast.public
    if public:
        yield (*Docking._fields[:-1], "label", *_TIMES)
    else:
        yield (*Docking._fields, "label", *_TIMES, "seed")
    names = {land: (csv_cells(land), csv_cells(world.label(land))) for land in world.lands}
    iso = quick_iso(clock)
    time_cell = "%s"
    if isinstance(clock, TickClock):  # a game date holds a comma, and its season may hold a quote
        time_cell = '"%s"'
        if '"' in "".join(clock.run.calendar.seasons):
            iso = partial(_with_quotes_doubled, iso)
    variation_cell = "%.0s" if public else "0x%016x,"
    ending = "\n" if public else f",{csv_seed(forecast.schedule.seed)}\n"
    opening = f"%d,%d,%d,%d,%d,%d,%s,%d,%d,%s,{variation_cell}%s,{time_cell},{time_cell},"
    with_violet, without_violet = f"{opening}{time_cell}{ending}", f"{opening}%s{ending}"

    violet_after, alike_until, last_epoch = None, 0, None
    for docking in forecast:
        epoch, index, number, position, socket, cycle, land, start, end, cut, variation = docking
        # Whole stays under one tuning all turn violet at the same point.
        if cut or start >= alike_until or epoch != last_epoch:
            _, violet = tint_times(world, docking)
            violet_after, last_epoch = None if violet is None else violet - start, epoch
            alike_until = start if cut else world.epochs[epoch].period_of(index).end
        land_cell, label_cell = names[land]
        yield (without_violet if violet_after is None else with_violet) % (
            epoch, index, number, position, socket, cycle, land_cell, start, end,
            "true" if cut else "false", variation, label_cell, iso(start), iso(end),
            "" if violet_after is None else iso(start + violet_after),
        )  # fmt: skip


def _with_quotes_doubled(iso: Callable[[int], str], t: int) -> str:
    return iso(t).replace('"', '""')


def sheet_rows(forecast: Forecast) -> Iterator[Sequence[object]]:
    world, clock = forecast.world, forecast.question.clock
    when: Callable[[int], object] = clock.iso if isinstance(clock, TickClock) else Moment
    seeds = () if forecast.public else ("variation_seed", "seed")
    yield ("label", "socket_name", *_TIMES, *Docking._fields[:-1], *seeds)
    for docking in forecast:
        _, violet = tint_times(world, docking)
        yield (
            world.label(docking.land),
            socket_name(forecast.schedule.tuning_of(docking), docking.socket),
            when(docking.start),
            when(docking.end),
            None if violet is None else when(violet),
            *docking[:-1],
            *(() if forecast.public else (docking.variation_seed, forecast.schedule.seed)),
        )
