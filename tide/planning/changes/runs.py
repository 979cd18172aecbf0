"""On a game clock: what a player meets in the contract, by run day, before and after an edit."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, zip_longest
from typing import NamedTuple

from game_calendar import AbsoluteTick, RecurringEvent, Run, RunTick
from tide.common.wording import counted
from tide.config.world import World
from tide.planning.changes.concerns import Concern

MOST_COMPARED = 20_000
_CALENDAR_KEYS = (
    "landing",
    "days_per_month",
    "hours_per_day",
    "ticks_per_hour",
    "contract_days",
    "calendar",
)


class Meeting(NamedTuple):
    """A docking or an event, as far as it lies in the contract. Times are days since landing."""

    start: Fraction
    end: Fraction
    name: str
    socket: int | None = None


class EventChange(NamedTuple):
    """How often a player meets an event that the edit adds, moves or takes away."""

    name: str
    old: int
    new: int


@dataclass(frozen=True, slots=True)
class RunChange:
    """Under one pair of seeds. Dockings are held against each other only if `is_shifted`: if
    the same tick is now another moment of the run. `first_day` is when the runs first differ.
    """

    old: Run
    new: Run
    seeds: tuple[int, int]
    is_shifted: bool
    old_dockings: list[Meeting]
    new_dockings: list[Meeting]
    events: list[EventChange]
    first_day: Fraction | None
    is_whole: bool

    @property
    def differing(self) -> int:
        """How many of the old run's dockings the new one lacks, or else how many it adds."""
        before, after = set(self.old_dockings), set(self.new_dockings)
        return len(before - after) or len(after - before)

    def dockings_part(self, now: int) -> int | None:
        """The first absolute tick of the old run, from now on, at which its dockings differ."""
        day = self.old.calendar.ticks_per_day
        today = Fraction(self.old.relative(AbsoluteTick(now)), day)
        sides = (self.old_dockings, self.new_dockings)
        first = _first_differing_day(*([d for d in side if d.end > today] for side in sides))
        return None if first is None else max(self.old.absolute(RunTick(int(first * day))), now)

    def json_keys(self) -> dict[str, object]:
        return {
            "old_landing": self.old.epoch_tick,
            "new_landing": self.new.epoch_tick,
            "first_day": None if self.first_day is None else int(self.first_day) + 1,
            "dockings_moved": self.differing,
            "events": [event._asdict() for event in self.events],
        }


def compare_runs(
    old: World, new: World, pairs: Sequence[tuple[int, int]], *, sampled: bool
) -> tuple[RunChange | None, list[Concern]]:
    """Under the seeds that show the most harm. None if the edit leaves the run's frame alone."""
    if old.game is None or new.game is None or _frame(old) == _frame(new):
        return None, []
    by_landing: dict[tuple[int, int], RunChange] = {}
    for pair in pairs:
        landings = (old.run(pair[0]).epoch_tick, new.run(pair[1]).epoch_tick)
        known = by_landing.get(landings)
        if known is None or (known.is_shifted and not known.differing and known.is_whole):
            by_landing[landings] = _run_change(old, new, pair)
        if sum(len(change.old_dockings) for change in by_landing.values()) >= MOST_COMPARED:
            break
    changes = by_landing.values()
    shown = max(changes, key=lambda c: (len(list(_concerns(c, new))), c.first_day is not None))
    concerns = list(_concerns(shown, new))

    landings_missed = any(
        len({landings[side] for landings in by_landing}) < len(game.landing_months)
        for side, game in enumerate((old.game, new.game))
    )
    has_many_lands = any(world.tuning and len(world.lands) > 1 for world in (old, new))
    could_differ = landings_missed or (has_many_lands and any(c.is_shifted for c in changes))
    if not concerns and not all(change.is_whole for change in changes):
        message = f"Only the first {MOST_COMPARED:,} dockings and events of the run were compared."
        concerns.append(Concern("unproved", message, keys=_CALENDAR_KEYS))
    elif not concerns and sampled and could_differ:
        message = "The sampled seeds show no harm to the run, but another seed might."
        concerns.append(Concern("unproved", message, share=0, keys=_CALENDAR_KEYS))
    return shown, concerns


def _frame(world: World) -> object:
    """All but the tide that decides what a player meets."""
    game = world.game
    if game is None:
        return None
    calendar = game.calendar
    lengths = (calendar.ticks_per_day, calendar.ticks_per_month, game.contract_days)
    return lengths, game.landing_months, set(game.events)


def _run_change(old: World, new: World, seeds: tuple[int, int]) -> RunChange:
    runs = (old.run(seeds[0]), new.run(seeds[1]))
    sides = list(zip((old, new), runs, seeds, strict=True))
    is_shifted = len({(run.epoch_tick, run.calendar.ticks_per_day) for run in runs}) > 1
    before, after = (_dockings(*side) if is_shifted else [] for side in sides)
    compared = [(before, after)]

    events = []
    named = [_events_by_name(world) for world in (old, new)]
    is_reframed = is_shifted or runs[0].contract_days != runs[1].contract_days
    for name in named[0] | named[1]:
        was, now = (by_name.get(name, []) for by_name in named)
        if is_reframed or was != now:
            met = (_occurrences(was, runs[0]), _occurrences(now, runs[1]))
            counts = (_count(was, runs[0]), _count(now, runs[1]))
            compared.append(met)
            if met[0] != met[1] or counts[0] != counts[1]:
                events.append(EventChange(name, *counts))

    days = [day for pair in compared if (day := _first_differing_day(*pair)) is not None]
    if runs[0].contract_days != runs[1].contract_days:
        days.append(Fraction(min(run.contract_days for run in runs)))
    return RunChange(
        *runs,
        seeds=seeds,
        is_shifted=is_shifted,
        old_dockings=before,
        new_dockings=after,
        events=events,
        first_day=min(days, default=None),
        is_whole=all(len(side) < MOST_COMPARED for pair in compared for side in pair),
    )


def _concerns(change: RunChange, new: World) -> Iterator[Concern]:
    if change.differing:
        total = len(change.old_dockings)
        differ = f"{change.differing:,} of the run's {'' if change.is_whole else 'first '}"
        differ += f"{counted(total, 'docking')} would be another land, or come at another time"
        if set(change.old_dockings) <= set(change.new_dockings):
            differ = f"the run gains {counted(change.differing, 'docking')}"
        message = f"Counting days from the landing, {differ}."
        yield Concern("run", message, keys=_CALENDAR_KEYS)
    for name, was, now in change.events:
        if now < was:
            message = f"The run loses {was - now:,} of its {was:,} {name} events."
            events = enumerate(new.game.events if new.game else ())
            own = (f"event.{place}" for place, event in events if event.name == name)
            yield Concern("event", message, keys=(*own, *_CALENDAR_KEYS))


def _contract(run: Run) -> tuple[AbsoluteTick, AbsoluteTick]:
    return run.epoch_tick, run.absolute(RunTick(run.contract_ticks))


def _met(run: Run, stays: Iterable[tuple[int, int, str, int | None]]) -> list[Meeting]:
    def day(tick: int) -> Fraction:
        since_landing = min(max(run.relative(AbsoluteTick(tick)), 0), run.contract_ticks)
        return Fraction(since_landing, run.calendar.ticks_per_day)

    first = islice(stays, MOST_COMPARED)
    return sorted(Meeting(day(start), day(end), name, at) for start, end, name, at in first)


def _dockings(world: World, run: Run, seed: int) -> list[Meeting]:
    dockings = world.schedule(seed).dockings(*_contract(run)) if world.tuning else ()
    return _met(run, ((d.start, d.end, d.land, d.socket) for d in dockings))


def _events_by_name(world: World) -> dict[str, list[RecurringEvent]]:
    by_name: dict[str, list[RecurringEvent]] = {}
    for event in world.game.events if world.game else ():
        by_name.setdefault(event.name, []).append(event)
    return by_name


def _occurrences(events: list[RecurringEvent], run: Run) -> list[Meeting]:
    merged = heapq.merge(*(event.between(*_contract(run)) for event in events))
    return _met(run, ((start, end, name, None) for name, start, end in merged))


def _count(events: list[RecurringEvent], run: Run) -> int:
    """One that is under way at the landing counts."""
    start, stop = _contract(run)
    return sum(event.count(AbsoluteTick(start - event.lasts + 1), stop) for event in events)


def _first_differing_day(before: list[Meeting], after: list[Meeting]) -> Fraction | None:
    for was, now in zip_longest(before, after):
        if was != now:
            if was and now and was._replace(end=now.end) == now:
                return min(was.end, now.end)
            return min(meeting.start for meeting in (was, now) if meeting)
    return None
