"""Keys of [calendar] that do not mean what they seem to."""

from game_calendar import GameCalendar, RecurringEvent
from tide.config.checks.examples import event_example
from tide.config.durations import Units
from tide.config.game_dates import month_doubt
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


AMBIGUOUS_LANDING = Rule(
    "ambiguous-landing",
    "warning",
    "The landing is given by a name that several months share.",
    'In a season of four months or more, all but the first and the last are "mid".',
    '[clock]\nkind = "ticks"\n[calendar]\nmonths_per_season = 4\nlanding = "mid summer"\n',
)


def check_landing(table: Section, calendar: GameCalendar) -> None:
    if doubt := month_doubt(calendar, table.data.get("landing")):
        table.warn(AMBIGUOUS_LANDING, "landing", doubt, "Write the month's number instead.")
