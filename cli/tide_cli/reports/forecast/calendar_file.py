"""A forecast as events for a calendar, which update those of the export that it replaces."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from tide.config.durations import DAY
from tide.planning.dockings.forecast import Forecast
from tide.schedule import Docking, ScheduleError
from tide.schedule.epochs import NEVER
from tide_cli.render.ics import (
    CalendarEvent,
    CalendarFile,
    EventContent,
    LeftOut,
    reads_back_as,
    render_ics,
)
from tide_cli.reports.common import socket_name
from tide_cli.reports.context import Context
from tide_cli.reports.forecast import words

_UID = re.compile(r"(?P<world>tide-(?P<public>public-)?\w+)-e(?P<epoch>\d+)-d(?P<index>-?\d+)")


@dataclass(frozen=True, slots=True)
class CalendarOptions:
    """How to write a calendar file.

    `earlier` is the `own_part` of the export that this one replaces.
    """

    remind: int | None = None
    earlier: CalendarFile | None = None


def calendar_file(context: Context, forecast: Forecast, options: CalendarOptions) -> Iterator[str]:
    return render_ics(_Revision(context, forecast, options).export())


def own_part(forecast: Forecast, earlier: CalendarFile) -> CalendarFile:
    """What is of the same world. A private UID is made from the seed, so it is never public."""
    identity = _identity(forecast)
    is_retuned = bool(forecast.world.name) and earlier.name == _calendar_name(forecast)

    def is_ours(uid: str) -> bool:
        parts = _UID.fullmatch(uid)
        if parts is None or bool(parts["public"]) != forecast.public:
            return False
        return parts["world"] == identity or is_retuned

    return earlier._replace(
        events=[event for event in earlier.events if is_ours(event.uid)],
        left_out={uid: note for uid, note in earlier.left_out.items() if is_ours(uid)},
    )


class _Revision:
    def __init__(self, context: Context, forecast: Forecast, options: CalendarOptions) -> None:
        self._context = context
        self._forecast = forecast
        self._options = options
        self._name = _calendar_name(forecast)
        self._identity = _identity(forecast)
        # A stamp may not lie in the future. Today's start keeps the file the same all day.
        real_time = context.question.need_wall_clock("Calendar files").real_time
        self._real_time = context.now if real_time is None else real_time
        today = self._real_time - self._real_time % DAY
        self._stamp = context.now if context.now <= self._real_time else today
        earlier = options.earlier or CalendarFile("", (), {})
        self._earlier = {event.uid: event for event in earlier.events}
        self._left_out = earlier.left_out

    def export(self) -> CalendarFile:
        if not self._earlier and not self._left_out:
            return CalendarFile(self._name, map(self._event, self._forecast), {})
        events = [self._event(docking) for docking in self._forecast]
        listed = {event.uid for event in events}
        left_out = {uid: note for uid, note in self._left_out.items() if uid not in listed}
        for old in (old for uid, old in self._earlier.items() if uid not in listed):
            if self._is_gone(old):
                cancelled = old.content._replace(is_cancelled=True, alarm=None)
                events.append(self._revised(old.uid, cancelled))
            else:
                left_out[old.uid] = LeftOut(old.sequence, old.content.end)
        past = min(self._forecast.start, self._real_time)
        return CalendarFile(self._name, events, {u: n for u, n in left_out.items() if n.end > past})

    def _is_gone(self, old: CalendarEvent) -> bool:
        """Within the span, and no longer as it was. One that is only filtered out still happens."""
        forecast, content = self._forecast, old.content
        search = forecast.search
        stop = NEVER if search and search.why_none else forecast.stop
        if content.end <= forecast.start or content.start >= stop:
            return False
        docking = self._docking(old.uid)
        if content.is_cancelled or docking is None:
            return True
        if search and docking.start < forecast.start < docking.end:
            return False  # in already, which a list of the next dockings does not speak of
        now = (self._context.world.label(docking.land), docking.start, docking.end)
        return now != (content.title, content.start, content.end)

    def _docking(self, uid: str) -> Docking | None:
        parts = _UID.fullmatch(uid)
        if parts is None or parts["world"] != self._identity:
            return None
        try:
            return self._forecast.schedule.docking(int(parts["index"]), int(parts["epoch"]))
        except ScheduleError:  # its epoch is no more
            return None

    def _event(self, docking: Docking) -> CalendarEvent:
        context, forecast, remind = self._context, self._forecast, self._options.remind
        content = EventContent(
            title=context.world.label(docking.land),
            place=f"Socket {socket_name(forecast.schedule.tuning_of(docking), docking.socket)}",
            notes="\n".join(words.remarks(context, forecast, docking)),
            start=docking.start,
            end=docking.end,
            alarm=None if remind is None else max(docking.end - remind, docking.start),
        )
        return self._revised(f"{self._identity}-e{docking.epoch}-d{docking.index}", content)

    def _revised(self, uid: str, content: EventContent) -> CalendarEvent:
        real_time = self._real_time
        if (old := self._earlier.get(uid)) and reads_back_as(content, old.content):
            stamp = old.stamp if old.stamp <= real_time else self._stamp
            return CalendarEvent(uid, content, stamp, old.sequence)
        if before := old or self._left_out.get(uid):
            return CalendarEvent(uid, content, real_time, before.sequence + 1)
        return CalendarEvent(uid, content, self._stamp)


def _calendar_name(forecast: Forecast) -> str:
    name = forecast.world.name or "Tide"
    return name if forecast.public else f"{name} (seed {forecast.schedule.seed})"


def _identity(forecast: Forecast) -> str:
    """Labels and later changes are left out, so that an edited world updates its old events."""
    world = forecast.world
    first = world.periods[0].tuning
    seed = None if forecast.public else forecast.schedule.seed
    facts = (
        world.name,
        seed,
        world.origin,
        first.pool,
        first.sockets,
        first.dock_window,
        first.gap,
    )
    digest = hashlib.sha256(ascii(facts).encode()).hexdigest()[:20]
    return f"tide-public-{digest}" if forecast.public else f"tide-{digest}"
