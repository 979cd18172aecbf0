"""A forecast's dockings for a spreadsheet."""

from collections.abc import Callable, Iterator, Sequence

from tide.planning.asking.clocks import TickClock
from tide.planning.dockings.forecast import Forecast
from tide.schedule import Docking
from tide.schedule.stays import stay_of
from tide_cli.render.blocks import Moment
from tide_cli.render.data import csv_seed
from tide_cli.reports.common import socket_name

_TIMES = ("docks", "leaves", "violet_from")


def csv_rows(forecast: Forecast) -> Iterator[Sequence[object]]:
    world, iso, public = forecast.world, forecast.question.clock.iso, forecast.public
    variation, seed = ((), ()) if public else (("variation_seed",), ("seed",))
    yield (*Docking._fields[:-1], *variation, "label", *_TIMES, *seed)
    for docking in forecast:
        violet = stay_of(world.epochs, docking).violet_from
        yield (
            *docking[:-1],
            *(() if public else (csv_seed(docking.variation_seed),)),
            world.label(docking.land),
            iso(docking.start),
            iso(docking.end),
            None if violet is None else iso(violet),
            *(() if public else (csv_seed(forecast.schedule.seed),)),
        )


def sheet_rows(forecast: Forecast) -> Iterator[Sequence[object]]:
    world, clock = forecast.world, forecast.question.clock
    when: Callable[[int], object] = clock.iso if isinstance(clock, TickClock) else Moment
    seeds = () if forecast.public else ("variation_seed", "seed")
    yield ("label", "socket_name", *_TIMES, *Docking._fields[:-1], *seeds)
    for docking in forecast:
        violet = stay_of(world.epochs, docking).violet_from
        yield (
            world.label(docking.land),
            socket_name(forecast.schedule.tuning_of(docking), docking.socket),
            when(docking.start),
            when(docking.end),
            None if violet is None else when(violet),
            *docking[:-1],
            *(() if forecast.public else (docking.variation_seed, forecast.schedule.seed)),
        )
