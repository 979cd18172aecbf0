"""How a contract is paced, wherever the seed lands it."""

import heapq
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, SupportsIndex

from game_calendar import RecurringEvent
from tide.common.answer import Answer, briefly
from tide.common.stopping import LongWork, Progress
from tide.common.wording import Keyword, Words, counted
from tide.config import contracts
from tide.config.checks.pacing import PacingCheck
from tide.config.contracts import GameTime
from tide.config.world import World
from tide.planning.asking.question import Question, Seed, ask
from tide.planning.contract.moment import PlayTime, Speed, needed_game, read_speed
from tide.schedule import QuestionError, Schedule, ScheduleError
from tide.schedule.epochs import Epoch
from tide.schedule.stays import Stay, stays_overlapping

MOST_CLASHES_LISTED = 100


class DockingHit(NamedTuple):
    """A docking that is in during a threat. Its land is None if the seed is not known."""

    start: int
    end: int
    land: str | None


class Threat(NamedTuple):
    """One occurrence. It starts before 0 if it is under way at the landing."""

    name: str
    start: int
    end: int
    dockings: tuple[DockingHit, ...]


class Clash(NamedTuple):
    """Two events that are both under way from `start` up to `end`."""

    first: str
    second: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Landing:
    """The contract that one month of landing gives. Times are ticks since the landing.

    `threats` counts those that start in the contract, and `first_threat` is None if none do.
    `overlaps` counts the pairs of events that are under way together, and `clashes` lists the first
    100. `dockings_hit` counts the dockings that are in at some tick of a threat.
    """

    month: int
    threats: int
    first_threat: int | None
    longest_lull: int
    longest_lull_start: int
    overlaps: int
    dockings_hit: int
    timeline: tuple[Threat, ...]
    clashes: tuple[Clash, ...]

    @property
    def pace(self) -> object:
        """A key that is equal for landings paced alike, whichever lands the threats fall on."""
        threats = tuple((*threat[:3], len(threat.dockings)) for threat in self.timeline)
        return threats, self.clashes, self.overlaps, self.dockings_hit


def landing_in(
    game: GameTime, month: int, epochs: Sequence[Epoch], schedule: Schedule | None
) -> Landing:
    """One month's contract. `schedule` names the lands, if the seed is known."""
    contract = contracts.contract_from(game, month)
    landed = contract.start
    timeline = []
    hit: set[Stay] = set()
    for name, start, end in contracts.occurrences(game.threats, contract):
        during = max(start, landed), min(end, contract.stop)
        found = list(stays_overlapping(epochs, *during)) if epochs else []
        hit.update(found)
        dockings = tuple(
            DockingHit(stay.start - landed, stay.end - landed, _land(schedule, stay))
            for stay in found
        )
        timeline.append(Threat(name, start - landed, end - landed, dockings))
    starts = [threat.start for threat in timeline if threat.start >= 0]
    lull = contracts.longest_lull(game.threats, contract)
    overlaps, clashes = _clashes(game.events, contract)
    return Landing(
        month=month,
        threats=len(starts),
        first_threat=min(starts, default=None),
        longest_lull=len(lull),
        longest_lull_start=lull.start - landed,
        overlaps=overlaps,
        dockings_hit=len(hit),
        timeline=tuple(timeline),
        clashes=clashes,
    )


def effort_of_one(game: GameTime, epochs: Sequence[Epoch]) -> int:
    """A bound on the occurrences and dockings that one landing looks at."""
    effort = contracts.most_occurrences(game, (event.every for event in game.events))
    if epochs:
        sockets, slot = max(e.sockets for e in epochs), min(e.slot for e in epochs)
        length = len(contracts.contract_from(game, 1))
        for threat in game.threats:
            each = sockets + min(threat.lasts, length) // slot
            effort += contracts.most_occurrences(game, [threat.every]) * each
    return effort


def _land(schedule: Schedule | None, stay: Stay) -> str | None:
    with suppress(ScheduleError):  # a dense deck, too far from its origin to be dealt
        if schedule and (docking := schedule.docking(stay.index, stay.epoch)):
            return docking.land
    return None


def _clashes(events: Sequence[RecurringEvent], contract: range) -> tuple[int, tuple[Clash, ...]]:
    count, listed = 0, list[Clash]()
    under_way: list[tuple[int, str]] = []
    for name, begins, ends in contracts.occurrences(events, contract):
        start, end = max(begins - contract.start, 0), min(ends, contract.stop) - contract.start
        while under_way and under_way[0][0] <= start:
            heapq.heappop(under_way)
        count += len(under_way)
        for other_end, other in heapq.nsmallest(MOST_CLASHES_LISTED - len(listed), under_way):
            listed.append(Clash(other, name, start, min(end, other_end)))
        heapq.heappush(under_way, (end, name))
    return count, tuple(listed)


FIGURES = ("threats", "first_threat", "longest_lull", "overlaps", "dockings_hit")
MOST_LANDINGS = 10_000


class Extreme(NamedTuple):
    """A figure's least or most, and the months of landing that give it."""

    value: int | None
    months: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Pacing(Answer):
    """What `tide.pacing` gives. `misses` has a sentence for each target or `needs` not met.

    `own_landing` is the month that the config, `landing` or the seed picks, if any does.
    """

    question: Question
    game: GameTime
    play_time: PlayTime
    landings: tuple[Landing, ...]
    own_landing: int | None
    misses: tuple[str, ...]
    interrupted: bool = False

    def __repr__(self) -> str:
        told = "No event is marked as a threat, so a contract has none."
        if self.game.threats and self.landings:
            least, most = (extreme.value or 0 for extreme in self.extremes("threats"))
            threats = ("" if least == most else f"{least:,} to ") + counted(most, "threat")
            lull = self.question.world.units.spell(self.extremes("longest_lull")[1].value or 0)
            told = (
                f"Over {counted(len(self.landings), 'landing')}, a contract has {threats}, and a "
                f"longest lull of {lull}."
            )
        lines = [told] if self.landings else []
        return briefly([*lines, *self.misses], self.question.notes, interrupted=self.interrupted)

    @property
    def groups(self) -> tuple[tuple[Landing, ...], ...]:
        """The landings, with those that are paced alike together."""
        groups: dict[object, list[Landing]] = {}
        for landing in self.landings:
            groups.setdefault(landing.pace, []).append(landing)
        return tuple(map(tuple, groups.values()))

    @property
    def alike(self) -> bool:
        """Whether every run has the same threats, overlaps and dockings hit, at the same ticks."""
        return len(self.groups) == 1 and not self.interrupted

    @property
    def threats_alike(self) -> bool:
        """Internal: whether the threats come at the same ticks, whatever they fall on."""
        return len({tuple(threat[:3] for threat in each.timeline) for each in self.landings}) == 1

    def extremes(self, figure: str) -> tuple[Extreme, Extreme]:
        """The least and the most of a figure of `Landing`. No first threat counts as the latest."""
        if figure not in FIGURES:
            raise QuestionError(f"There is no figure {figure!r}.", f"Use one of {FIGURES}.")
        months: dict[int | None, list[int]] = {}
        for landing in self.landings:
            months.setdefault(getattr(landing, figure), []).append(landing.month)
        values = sorted(months, key=lambda value: math.inf if value is None else value)
        least, most = (Extreme(value, tuple(months[value])) for value in (values[0], values[-1]))
        return least, most

    def varying_period(self) -> int | None:
        """Internal: an `every`, in whole days, with which the first threat would differ by run."""
        calendar = self.game.calendar
        if not self.game.threats or len(self.landings) == 1:
            return None
        days = self.game.threats[0].every // calendar.ticks_per_day + 1
        longer = range(days, min(self.game.contract_days, days + 100) + 1)
        return next(
            (n * calendar.ticks_per_day for n in longer if calendar.days_per_month % n), None
        )

    def figures_keys(self) -> dict[str, object]:
        """Internal: the figures alone, for a diff."""
        return {"alike": self.alike, "landings": [*map(_figures, self.landings)]}

    def json_keys(self) -> dict[str, object]:
        targets, own = self.question.world.targets, self.own_landing
        return self.question.json_keys() | {
            "run_epoch_tick": None if own is None else self.game.run_from(own).epoch_tick,
            "own_landing": own,
            "contract_ticks": self.game.run_from(1).contract_ticks,
            "speed": float(self.play_time.speed),
            "targets": {"threats": targets.threats, "longest_lull": targets.longest_lull},
            "misses": self.misses,
            "alike": self.alike,
            "least": {figure: self.extremes(figure)[0]._asdict() for figure in FIGURES},
            "most": {figure: self.extremes(figure)[1]._asdict() for figure in FIGURES},
            "landings": map(self._landing_keys, self.landings),
            "interrupted": self.interrupted,
        }

    def row(self, landing: Landing) -> dict[str, object]:
        """Internal: a landing's figures, with its play times."""
        first, seconds = landing.first_threat, self.play_time.seconds
        return _figures(landing) | {
            "name": " ".join(self.game.calendar.season_of(landing.month)),
            "longest_lull_start": landing.longest_lull_start,
            "first_threat_seconds": None if first is None else float(seconds(first)),
            "longest_lull_seconds": float(seconds(landing.longest_lull)),
        }

    def _landing_keys(self, landing: Landing) -> dict[str, object]:
        return self.row(landing) | {
            "timeline": [
                threat._asdict() | {"dockings": [each._asdict() for each in threat.dockings]}
                for threat in landing.timeline
            ],
            "clashes": landing.clashes,
        }


def pacing(
    world: World,
    *,
    seed: Seed | None = None,
    landing: str | SupportsIndex | None = None,
    speed: Speed = 1,
    progress: Progress | None = None,
) -> Pacing:
    """The threats, lulls and clashes of a contract, for every landing that the world can have.

    That is each month of the year, unless the config or `landing` names one. The figures are
    exact, and no seed moves them: it only names the lands on its own landing. `speed` (0.001 to
    1,000,000) scales the play times. Raises `QuestionError` for a world on a wall clock, and
    past 10,000 landings or 1,000,000 events and dockings in all their contracts.

    >>> import tide
    >>> colony = tide.preset("colony")
    >>> tide.pacing(colony).alike
    True
    >>> paced = tide.pacing(colony.with_values({"calendar.event.eclipse.every": "16d"}))
    >>> paced.extremes("threats")[0]
    Extreme(value=3, months=(5, 8))
    """
    needed_game(world)
    question = ask(world, seed, None, {"landing": landing}, samples=True)
    world, game = question.world, needed_game(question.world)
    play_time = PlayTime(game.ticks_per_second, read_speed(speed))
    epochs = world.epochs if world.tuning else ()
    _refuse_too_many(game.landing_months, effort_of_one(game, epochs))

    own_landing = game.landing_month
    if question.seed is not None:
        own_landing = game.calendar.date_at(world.run(question.seed).epoch_tick).month
    schedule = question.schedule() if epochs and question.seed is not None else None

    misses = tuple(miss.message for miss in PacingCheck(game, world.targets, world.units).misses())
    coming = (
        landing_in(game, month, epochs, schedule if month == own_landing else None)
        for month in game.landing_months
    )
    landings = [next(coming)]  # before the work can be stopped, so a result is never empty
    with LongWork(len(game.landing_months), progress) as work:
        work.advance()
        for each in coming:
            landings.append(each)
            work.advance()
    return work.finish(
        Pacing(
            question=question,
            game=game,
            play_time=play_time,
            landings=tuple(landings),
            own_landing=own_landing,
            misses=misses,
            interrupted=work.was_stopped,
        )
    )


def _refuse_too_many(months: range, effort_each: int) -> None:
    if len(months) > MOST_LANDINGS:
        message = f"There are {len(months):,} landings, and the limit is {MOST_LANDINGS:,}."
        raise QuestionError(message, Words("Pick one, as with ", Keyword("landing", "1"), "."))
    if (effort := len(months) * effort_each) > contracts.MOST_OCCURRENCES:
        or_one = (
            Words(" Or pick one landing, as with ", Keyword("landing", "1"), ".")
            if len(months) > 1
            else ""
        )
        raise QuestionError(
            f"This means looking at up to {effort:,} events and dockings, and the limit is "
            f"{contracts.MOST_OCCURRENCES:,}.",
            f"Shorten the contract, or make the most frequent event rarer.{or_one}",
        )


def _figures(landing: Landing) -> dict[str, object]:
    return {name: getattr(landing, name) for name in ("month", *FIGURES)}
