"""A forecast as events for a calendar."""

import hashlib
from collections.abc import Iterator
from datetime import datetime

from tide.config.times import to_datetime
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.stays import tint_times
from tide.schedule import Docking
from tide.schedule.epochs import periods_in
from tide_cli.errors import CommandError
from tide_cli.render.ics import CalendarEvent, render_ics
from tide_cli.reports.common import socket_name
from tide_cli.reports.context import Context


def calendar_file(context: Context, forecast: Forecast, remind: int | None) -> Iterator[str]:
    world = context.world
    windows = (
        p.tuning.dock_window for p in periods_in(world.periods, forecast.start, forecast.stop)
    )
    reach = max([*windows, remind or 0])
    if not (to_datetime(forecast.start - reach) and to_datetime(forecast.stop + reach)):
        raise CommandError("A calendar file holds only the years 1 to 9999.", "Ask about those.")
    identity = _identity(context, forecast.schedule.seed)
    events = (_event(context, forecast, identity, docking) for docking in forecast)
    name = f"{world.name or 'Tide'} (seed {forecast.schedule.seed})"
    return render_ics(name, _moment(context.now), events, remind)


def _identity(context: Context, seed: int) -> str:
    """Labels and later changes are left out, so that an edited world updates its old events."""
    world = context.world
    first = world.periods[0].tuning
    facts = (
        world.name,
        seed,
        world.origin,
        first.pool,
        first.sockets,
        first.dock_window,
        first.gap,
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:20]


def _event(context: Context, forecast: Forecast, identity: str, docking: Docking) -> CalendarEvent:
    world = context.world
    tuning = forecast.schedule.tuning_of(docking)
    _, violet = tint_times(world, docking)
    notes = [
        *([] if violet is None else [f"Violet from {context.clock.full(violet)}."]),
        f"Round {docking.round}, card {docking.position + 1} of {len(tuning.pool)}.",
        *(["Cut short by the start or end of an epoch."] * docking.cut),
    ]
    return CalendarEvent(
        uid=f"tide-{identity}-e{docking.epoch}-d{docking.index}",
        title=world.label(docking.land),
        place=f"Socket {socket_name(tuning, docking.socket)}",
        notes="\n".join(notes),
        start=_moment(docking.start),
        end=_moment(docking.end),
    )


def _moment(t: int) -> datetime:
    moment = to_datetime(t)
    assert moment is not None
    return moment
