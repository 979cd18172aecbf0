"""An event whose timing does not mean what it seems to."""

from game_calendar import RecurringEvent
from tide.config.checks.examples import event_example
from tide.config.durations import Units
from tide.source import Rule, Section

OFFSET_PAST_PERIOD = Rule(
    "offset-past-period",
    "warning",
    "An event's offset is as long as its `every`, or longer.",
    "An offset is not a first date: the event also repeats before it, back to the first day.",
    event_example('every = "10d"', 'offset = "35d"'),
)


def check_offset(table: Section, event: RecurringEvent, units: Units) -> None:
    if event.offset < event.every:
        return
    first, spell = event.offset % event.every, units.spell
    table.warn(
        OFFSET_PAST_PERIOD,
        "offset",
        f"An offset is not a first date: {event.name} comes every {spell(event.every)} before "
        f"{spell(event.offset)} too, first on day {first // units.day + 1} of the calendar.",
        f'Write offset = "{spell(first)}", which gives the same times. To hold an event back, '
        "make `every` longer than its offset.",
    )
