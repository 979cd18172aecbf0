"""A forecast as a picture."""

from collections.abc import Iterator
from functools import partial

from tide.config.durations import DAY, WEEK
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.rounds import round_starts
from tide.planning.dockings.stays import leaves_early, tint_times
from tide.schedule import Docking
from tide.schedule.epochs import periods_in
from tide.schedule.errors import LATEST_TIME
from tide_cli.render.picture import Bar, Mark, Picture
from tide_cli.reports.axis import axis
from tide_cli.reports.common import change_names, socket_name
from tide_cli.reports.context import Context


def picture_of(context: Context, forecast: Forecast) -> Picture:
    world = context.world
    periods = periods_in(world.periods, forecast.start, forecast.stop)
    sockets = forecast.filter.sockets

    def bars(start: int, stop: int) -> Iterator[Bar]:
        return (_bar(context, forecast, docking) for docking in forecast.between(start, stop))

    def marks(start: int, stop: int) -> Iterator[Mark]:
        if start <= context.now < stop:
            yield Mark("now", context.now, "now")
        for period, number, t in round_starts(world, start, stop):
            if period.changes and t == period.start:
                yield Mark("change", t, change_names(period))
            else:
                yield Mark("round", t, f"round {number}")

    calendar = world.game and world.game.calendar
    lanes = {s: socket_name(p.tuning, s) for p in periods for s in range(p.tuning.sockets)}
    return Picture(
        start=forecast.start,
        stop=min(forecast.stop, LATEST_TIME + 1),
        cycle=min(period.tuning.cycle for period in periods),
        round_lengths=(calendar.ticks_per_month, calendar.ticks_per_day)
        if calendar
        else (WEEK, DAY),
        lanes={socket: lanes.get(socket, str(socket)) for socket in sorted(sockets or lanes)},
        labels=[world.label(land) for land in forecast.filter.lands or world.lands],
        bars=bars,
        marks=marks,
        axis=partial(axis, context.clock),
        when=context.clock.full,
    )


def _bar(context: Context, forecast: Forecast, docking: Docking) -> Bar:
    world, when = context.world, context.clock.full
    tuning = forecast.schedule.tuning_of(docking)
    amber_ends, violet = tint_times(world, docking)
    details = [
        f"{world.label(docking.land)}, socket {socket_name(tuning, docking.socket)}",
        f"Docks {when(docking.start)}",
        *([] if violet is None else [f"Violet from {when(violet)}"]),
        f"Leaves {when(docking.end)}",
        f"Round {docking.round}, card {docking.position + 1} of {len(tuning.pool)}",
        *(["Cut short by the start or end of an epoch"] * docking.cut),
    ]
    return Bar(
        docking.socket,
        docking.land,
        world.label(docking.land),
        docking.start,
        amber_ends,
        docking.end if violet is None else violet,
        docking.end,
        cut_start=docking.index < 0,
        cut_end=leaves_early(world, docking),
        details="\n".join(details),
    )
