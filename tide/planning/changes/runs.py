"""On a game clock: the contract that a player meets, and its pacing, before and after an edit."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from game_calendar import AbsoluteTick, RecurringEvent, Run, RunTick
from tide.config.checks.pacing import PacingCheck
from tide.config.targets import Targets
from tide.config.world import World
from tide.planning.changes import concerns
from tide.planning.changes.concerns import Concern
from tide.planning.contract.pacing import Pacing, pacing
from tide.schedule import QuestionError

MOST_COMPARED = 20_000


class RunEntry(NamedTuple):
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
    """How the run differs, under one pair of seeds. `first_day` is when it first does.

    Dockings are held against each other only if it `is_shifted`: if the same tick is now another
    moment of the run.
    """

    old: Run
    new: Run
    seeds: tuple[int, int]
    is_shifted: bool
    old_dockings: list[RunEntry]
    new_dockings: list[RunEntry]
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
            "events": self.events,
        }


def compare_runs(
    old: World, new: World, pairs: Sequence[tuple[int, int]], *, sampled: bool
) -> tuple[RunChange | None, list[Concern]]:
    """How the run differs, under the seeds that show the most harm; None if it cannot."""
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
    shown = max(changes, key=lambda c: (len(list(_run_concerns(c, new))), c.first_day is not None))
    harms = list(_run_concerns(shown, new))

    landings_missed = any(
        len({landings[side] for landings in by_landing}) < len(game.landing_months)
        for side, game in enumerate((old.game, new.game))
    )
    has_many_lands = any(world.tuning and len(world.lands) > 1 for world in (old, new))
    could_differ = landings_missed or (has_many_lands and any(c.is_shifted for c in changes))
    if not harms and not all(change.is_whole for change in changes):
        harms.append(concerns.run_too_long(MOST_COMPARED))
    elif not harms and sampled and could_differ:
        harms.append(concerns.RUN_ONLY_SAMPLED)
    return shown, harms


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


def _run_concerns(change: RunChange, new: World) -> Iterator[Concern]:
    if change.differing and set(change.old_dockings) <= set(change.new_dockings):
        yield concerns.run_gains(change.differing)
    elif change.differing:
        total = len(change.old_dockings)
        yield concerns.run_differs(change.differing, total, is_whole=change.is_whole)
    events = new.game.events if new.game else ()
    for name, was, now in change.events:
        if now < was:
            places = (place for place, event in enumerate(events) if event.name == name)
            yield concerns.events_lost(name, was, now, places)


def _contract(run: Run) -> tuple[AbsoluteTick, AbsoluteTick]:
    return run.epoch_tick, run.absolute(RunTick(run.contract_ticks))


def _met(run: Run, stays: Iterable[tuple[int, int, str, int | None]]) -> list[RunEntry]:
    def day(tick: int) -> Fraction:
        since_landing = min(max(run.relative(AbsoluteTick(tick)), 0), run.contract_ticks)
        return Fraction(since_landing, run.calendar.ticks_per_day)

    first = islice(stays, MOST_COMPARED)
    return sorted(RunEntry(day(start), day(end), name, at) for start, end, name, at in first)


def _dockings(world: World, run: Run, seed: int) -> list[RunEntry]:
    dockings = world.schedule(seed).dockings(*_contract(run)) if world.tuning else ()
    return _met(run, ((d.start, d.end, d.land, d.socket) for d in dockings))


def _events_by_name(world: World) -> dict[str, list[RecurringEvent]]:
    by_name: dict[str, list[RecurringEvent]] = {}
    for event in world.game.events if world.game else ():
        by_name.setdefault(event.name, []).append(event)
    return by_name


def _occurrences(events: list[RecurringEvent], run: Run) -> list[RunEntry]:
    merged = heapq.merge(*(event.between(*_contract(run)) for event in events))
    return _met(run, ((start, end, name, None) for name, start, end in merged))


def _count(events: list[RecurringEvent], run: Run) -> int:
    """How many times a run meets these events. One that is under way at the landing counts."""
    start, stop = _contract(run)
    return sum(event.count(AbsoluteTick(start - event.lasts + 1), stop) for event in events)


def _first_differing_day(before: list[RunEntry], after: list[RunEntry]) -> Fraction | None:
    for was, now in zip_longest(before, after):
        if was != now:
            if was and now and was._replace(end=now.end) == now:
                return min(was.end, now.end)
            return min(entry.start for entry in (was, now) if entry)
    return None


class PacingChange(NamedTuple):
    old: Pacing
    new: Pacing

    def json_keys(self) -> dict[str, object]:
        return {"old": self.old.figures_keys(), "new": self.new.figures_keys()}


def compare_pacing(old: World, new: World) -> tuple[PacingChange | None, list[Concern]]:
    """Both sides' pacing; None unless both are on a game clock, and one has something to pace."""
    if old.game is None or new.game is None or not (_is_paced(old) or _is_paced(new)):
        return None, []
    try:
        change = PacingChange(pacing(old), pacing(new))
    except QuestionError as refusal:
        if (old.game, old.targets) == (new.game, new.targets):
            return None, []
        return None, [concerns.pacing_not_compared(refusal)]
    return change, list(_pacing_concerns(change, old, new))


def _pacing_concerns(change: PacingChange, old: World, new: World) -> Iterator[Concern]:
    """Each miss that is new or worse, and each target that was moved to let the edit through."""
    was, now = _excess(change.old, old.targets), _excess(change.new, new.targets)
    no_worse: dict[str, Any] = {key: None for key in now if now[key] <= was[key]}
    before = PacingCheck(change.old.game, old.targets, old.units).misses()
    after = PacingCheck(change.new.game, replace(new.targets, **no_worse), new.units).misses()
    yield from (concerns.pacing_missed(miss) for miss in after if miss not in before)
    for key, excess in _excess(change.new, old.targets).items():
        if excess and not was[key] and not now[key]:
            yield concerns.pacing_guarantee_lost(key, old.targets.written(old.units)[key])


def _excess(paced: Pacing, targets: Targets) -> dict[str, int]:
    """How far the worst landing is from each target."""
    each = [
        targets.pacing_excess(threats=landing.threats, longest_lull=landing.longest_lull)
        for landing in paced.landings
    ]
    return {key: max(excess[key] for excess in each) for key in each[0]}


def _is_paced(world: World) -> bool:
    game, targets = world.game, world.targets
    is_marked = game is not None and any((game.threats, game.day_events, game.night_events))
    return is_marked or targets.threats is not None or targets.longest_lull is not None
