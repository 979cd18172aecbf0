"""iCalendar, streamed an event at a time; and a file of ours, read back."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from icalendar import Alarm, Calendar, Event, Timezone, TimezoneStandard

from tide.config.times import to_datetime, to_seconds
from tide.source.text import as_text
from tide_cli.errors import CommandError

_PRODUCT = "-//tide-forecast//tide//EN"
_END = "END:VCALENDAR\r\n"
_LEFT_OUT = "X-TIDE-LEFT-OUT"


class EventContent(NamedTuple):
    """All that a reader of an event sees. Times are Unix seconds."""

    title: str
    place: str
    notes: str
    start: int
    end: int
    alarm: int | None = None
    is_cancelled: bool = False


class CalendarEvent(NamedTuple):
    uid: str
    content: EventContent
    stamp: int
    sequence: int = 0


class LeftOut(NamedTuple):
    """An event that was once exported, and that a reader's calendar may hold until `end`."""

    sequence: int
    end: int


class CalendarFile(NamedTuple):
    name: str
    events: Iterable[CalendarEvent]
    left_out: Mapping[str, LeftOut]


def render_ics(export: CalendarFile) -> Iterator[str]:
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", _PRODUCT)
    calendar.add("x-wr-calname", export.name)
    for uid, (sequence, end) in export.left_out.items():
        calendar.add(_LEFT_OUT, f"{uid} {sequence} {end}")
    yield calendar.to_ical().decode().removesuffix(_END)
    is_empty = True
    for event in export.events:
        is_empty = False
        yield _component(event).to_ical().decode()
    if is_empty:
        yield _utc().to_ical().decode()
    yield _END


def read_ics(raw: bytes) -> CalendarFile | None:
    """A file's events; None if `tide` did not write it. ValueError if it is ours, and damaged."""
    text = as_text(raw)
    if _PRODUCT not in text[:1000]:
        return None
    try:
        calendar: Any = Calendar.from_ical(text.encode())
        lines = calendar.get(_LEFT_OUT, [])
        notes = (str(line).split() for line in (lines if isinstance(lines, list) else [lines]))
        left_out = {uid: LeftOut(int(sequence), int(end)) for uid, sequence, end in notes}
        events = [_event(component) for component in calendar.walk("VEVENT")]
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(str(error)) from None
    return CalendarFile(str(calendar.get("x-wr-calname", "")), events, left_out)


def reads_back_as(content: EventContent, earlier: EventContent) -> bool:
    """A few sequences of characters do not survive a file, and that is no change."""
    if content == earlier:
        return True
    written = _component(CalendarEvent("", content, stamp=0)).to_ical()
    return _event(Event.from_ical(written)).content == earlier


def _component(event: CalendarEvent) -> Event:
    component, content = Event(), event.content
    if to_datetime(content.end) is None:
        raise CommandError("Calendar files hold only the years 1 to 9999.", "Ask about those.")
    for name, value in {
        "uid": event.uid,
        "dtstamp": to_datetime(event.stamp),
        "sequence": event.sequence,
        "dtstart": to_datetime(content.start),
        "dtend": to_datetime(content.end),
        "summary": content.title,
        "location": content.place,
        "description": content.notes,
        "transp": "TRANSPARENT",  # a docking does not make anyone busy
    }.items():
        component.add(name, value)
    if content.is_cancelled:
        component.add("status", "CANCELLED")
    if content.alarm is not None:
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", f"{content.title} leaves soon")
        # Outlook counts a duration from the start, even when it is told to count from the end.
        alarm.add("trigger", to_datetime(content.alarm), parameters={"VALUE": "DATE-TIME"})
        component.add_component(alarm)
    return component


def _event(component: Any) -> CalendarEvent:
    triggers = (alarm.decoded("trigger") for alarm in component.walk("VALARM"))
    content = EventContent(
        title=str(component.get("summary", "")),
        place=str(component.get("location", "")),
        notes=str(component.get("description", "")),
        start=to_seconds(component.decoded("dtstart")),
        end=to_seconds(component.decoded("dtend")),
        alarm=next((to_seconds(t) for t in triggers if isinstance(t, datetime)), None),
        is_cancelled=component.get("status") == "CANCELLED",
    )
    stamp, sequence = to_seconds(component.decoded("dtstamp")), int(component.get("sequence", 0))
    return CalendarEvent(str(component["uid"]), content, stamp, sequence)


def _utc() -> Timezone:
    """A zone that adds nothing, since a calendar must hold at least one component."""
    standard = TimezoneStandard()
    standard.add("dtstart", datetime(1970, 1, 1))
    standard.add("tzoffsetfrom", timedelta())
    standard.add("tzoffsetto", timedelta())
    zone = Timezone()
    zone.add("tzid", "UTC")
    zone.add_component(standard)
    return zone
