"""iCalendar, streamed an event at a time."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from icalendar import Alarm, Calendar, Event, Timezone, TimezoneStandard

_END = "END:VCALENDAR\r\n"


class CalendarEvent(NamedTuple):
    uid: str
    title: str
    place: str
    notes: str
    start: datetime
    end: datetime


def render_ics(
    name: str, stamp: datetime, events: Iterable[CalendarEvent], remind: int | None
) -> Iterator[str]:
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//tide-forecast//tide//EN")
    calendar.add("x-wr-calname", name)
    yield calendar.to_ical().decode().removesuffix(_END)
    is_empty = True
    for event in events:
        is_empty = False
        yield _component(event, stamp, remind).to_ical().decode()
    if is_empty:
        yield _utc().to_ical().decode()
    yield _END


def _component(event: CalendarEvent, stamp: datetime, remind: int | None) -> Event:
    component = Event()
    for name, value in {
        "uid": event.uid,
        "dtstamp": stamp,
        "dtstart": event.start,
        "dtend": event.end,
        "summary": event.title,
        "location": event.place,
        "description": event.notes,
        "transp": "TRANSPARENT",  # a docking does not make anyone busy
    }.items():
        component.add(name, value)
    if remind is not None:
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", f"{event.title} leaves soon")
        alarm.add("trigger", -timedelta(seconds=remind), parameters={"RELATED": "END"})
        component.add_component(alarm)
    return component


def _utc() -> Timezone:
    """A calendar must hold at least one component, and this one adds nothing to it."""
    standard = TimezoneStandard()
    standard.add("dtstart", datetime(1970, 1, 1))
    standard.add("tzoffsetfrom", timedelta())
    standard.add("tzoffsetto", timedelta())
    zone = Timezone()
    zone.add("tzid", "UTC")
    zone.add_component(standard)
    return zone
