"""A world's game time, and what happens within a contract, for the linter and `tide.pacing`.

A stretch of time is a range of absolute ticks.
"""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from game_calendar import AbsoluteTick, GameCalendar, Occurrence, RecurringEvent, Run

# The most occurrences, over all landings, that are looked at one by one.
MOST_OCCURRENCES = 1_000_000


@dataclass(frozen=True, slots=True)
class GameTime:
    """What a world on a game clock has, and one on a wall clock does not.

    `threats`, `day_events` and `night_events` are those of `events` that the config marks so.
    """

    calendar: GameCalendar
    contract_days: int
    landing_month: int | None
    events: tuple[RecurringEvent, ...]
    ticks_per_second: float
    threats: tuple[RecurringEvent, ...] = ()
    day_events: frozenset[RecurringEvent] = frozenset()
    night_events: frozenset[RecurringEvent] = frozenset()

    @property
    def landing_months(self) -> range:
        """Every month that a run can land in."""
        first = self.landing_month or 1
        return range(first, (self.landing_month or self.calendar.months_per_year) + 1)

    def run_from(self, month: int) -> Run:
        landing = AbsoluteTick((month - 1) * self.calendar.ticks_per_month)
        return Run(self.calendar, landing, self.contract_days)

    def marks(self, event: RecurringEvent) -> dict[str, object]:
        """An event's `threat` and `needs`, where the config gives them."""
        marks: dict[str, object] = {"threat": True} if event in self.threats else {}
        return marks | {"needs": light} if (light := self.light_needed(event)) else marks

    def light_needed(self, event: RecurringEvent) -> Literal["day", "night"] | None:
        if event in self.day_events:
            return "day"
        return "night" if event in self.night_events else None


def contract_from(game: GameTime, month: int) -> range:
    start = (month - 1) * game.calendar.ticks_per_month
    return range(start, start + game.contract_days * game.calendar.ticks_per_day)


def unlike_landings(game: GameTime, events: Iterable[RecurringEvent]) -> range:
    """The first months of landing. Any later one meets these events as one of them does."""
    month = game.calendar.ticks_per_month
    return game.landing_months[: math.lcm(month, *(event.every for event in events)) // month]


def most_occurrences(game: GameTime, periods: Iterable[int]) -> int:
    """A bound on how often things with these periods touch one contract."""
    length = game.contract_days * game.calendar.ticks_per_day
    return sum(length // period + 2 for period in periods)


def occurrences(events: Iterable[RecurringEvent], contract: range) -> Iterator[Occurrence]:
    """The occurrences in a contract, in order of start, with any under way at the landing."""
    each_event = (event.between(*_ends(contract)) for event in events)
    return heapq.merge(*each_event, key=attrgetter("start"))


def count_starts(events: Iterable[RecurringEvent], contract: range) -> int:
    return sum(event.count(*_ends(contract)) for event in events)


def lulls(threats: Iterable[RecurringEvent], contract: range) -> Iterator[range]:
    """Each stretch with no threat under way, those at the contract's two ends included."""
    calm_from = contract.start
    for threat in occurrences(threats, contract):
        if threat.start > calm_from:
            yield range(calm_from, threat.start)
        calm_from = max(calm_from, threat.end)
    if calm_from < contract.stop:
        yield range(calm_from, contract.stop)


def longest_lull(threats: Iterable[RecurringEvent], contract: range) -> range:
    return max(lulls(threats, contract), key=len, default=contract[:0])


def light_span(calendar: GameCalendar, light: str) -> range:
    """The ticks of the first day's daylight, or of the night that follows it."""
    dawn, dusk = (hour * calendar.ticks_per_hour for hour in calendar.daylight)
    return range(dawn, dusk) if light == "day" else range(dusk, dawn + calendar.ticks_per_day)


def in_wrong_light(game: GameTime, event: RecurringEvent, light: str) -> tuple[int, int] | None:
    """The first landing whose contract has the event under way outside `light`, and the tick."""
    day, lit = game.calendar.ticks_per_day, light_span(game.calendar, light)
    if len(lit) == day:
        return None
    for month in unlike_landings(game, [event]):
        contract = contract_from(game, month)
        # The times of day have all come round by then, each for an occurrence's whole length.
        telling = contract[: math.lcm(day, event.every) + event.every]
        for _, begins, ends in event.between(*_ends(telling)):
            start = max(begins, contract.start)
            light_left = max(len(lit) - (start - lit.start) % day, 0)
            if start + light_left < min(ends, contract.stop):
                return month, start + light_left
    return None


def too_many(game: GameTime, events: Sequence[RecurringEvent]) -> bool:
    return effort(game, events) > MOST_OCCURRENCES


def effort(game: GameTime, events: Sequence[RecurringEvent]) -> int:
    """A bound on the occurrences in all the contracts that differ."""
    periods = (event.every for event in events)
    return len(unlike_landings(game, events)) * most_occurrences(game, periods)


def _ends(stretch: range) -> tuple[AbsoluteTick, AbsoluteTick]:
    return AbsoluteTick(stretch.start), AbsoluteTick(stretch.stop)
