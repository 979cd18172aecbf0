"""A game calendar: ticks to dates and back, a tick clock, a run's contract, recurring events.

It stands alone and needs only the standard library.
"""

from game_calendar.clock import GameClock
from game_calendar.dates import GameCalendar, GameDate
from game_calendar.events import Occurrence, RecurringEvent
from game_calendar.run import Run
from game_calendar.ticks import AbsoluteTick, RunTick

__all__ = [
    "AbsoluteTick",
    "GameCalendar",
    "GameClock",
    "GameDate",
    "Occurrence",
    "RecurringEvent",
    "Run",
    "RunTick",
]
