"""The ticks since a landing at which a calendar is likeliest to be wrong, each with the reason."""

from collections.abc import Iterable, Iterator

from game_calendar import AbsoluteTick, Run, RunTick
from tide.config.contracts import GameTime
from tide.conformance.instants import FAR, Instant
from tide.schedule.errors import LATEST_TIME

_MOST_EVENTS = 8
_MOST_MONTHS = 24


def run_ticks(game: GameTime, run: Run) -> Iterator[Instant]:
    """Ticks since the landing."""
    calendar, landing = game.calendar, run.epoch_tick
    dawn, dusk = (hour * calendar.ticks_per_hour for hour in calendar.daylight)
    edges = [
        ("the landing", 0),
        ("dawn", dawn),
        ("dusk", dusk),
        ("day 2", calendar.ticks_per_day),
        ("the run's second month", calendar.ticks_per_month),
        ("the contract's end", run.contract_ticks),
        ("absolute tick 0", -landing),
        ("a new season", calendar.ticks_per_season - landing % calendar.ticks_per_season),
        ("a new year", calendar.ticks_per_year - landing),
    ]
    for event in game.events[:_MOST_EVENTS]:
        _, start, end = event.next_after(landing)
        edges.append((f"the start of {event.name}", start - landing))
        edges.append((f"the end of {event.name}", end - landing))
    yield from _both_sides(edges)
    yield "long before year 1", -3 * calendar.ticks_per_year - dusk - 7
    yield from ((f"a tick {why}", tick) for why, tick in FAR[:-1])


def month_ticks(run: Run) -> Iterator[Instant]:
    """Each month has its own season and part."""
    calendar = run.calendar
    for month in range(min(calendar.months_per_year, _MOST_MONTHS)):
        tick = month * (calendar.ticks_per_month + 1) + calendar.ticks_per_month // 2
        yield f"about month {month + 1} of year 1", tick - run.epoch_tick


def far_ticks(game: GameTime, run: Run) -> Iterator[Instant]:
    """A division through a double rounds the last tick before an edge up to that edge."""
    year, landing = game.calendar.ticks_per_year, run.epoch_tick
    last_year = (LATEST_TIME - landing) // year * year
    for where, begins in (("near 2^62", last_year), ("near -2^62", -last_year)):
        edges = [(f"a new year {where}", begins - landing)]
        for event in game.events[:2]:
            near = AbsoluteTick(begins - 2 * event.every if begins > 0 else begins)
            _, start, end = event.next_after(near)
            edges.append((f"the start of {event.name} {where}", start - landing))
            edges.append((f"the end of {event.name} {where}", end - landing))
        yield from _both_sides(edges)


def can_be_asked(run: Run, tick: int, until_day: int) -> bool:
    """Whether the case, and each integer of its answer, is within the limits."""
    until = (until_day - 1) * run.calendar.ticks_per_day - tick
    return max(abs(tick), abs(run.absolute(RunTick(tick)))) <= LATEST_TIME and abs(until) < 1 << 63


def _both_sides(edges: Iterable[Instant]) -> Iterator[Instant]:
    for what, tick in edges:
        yield f"the tick before {what}", tick - 1
        yield what, tick
