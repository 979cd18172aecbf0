"""One tick of a contract: its date, what is left in real time, and an almanac of what comes."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Real
from typing import Literal, NamedTuple, SupportsFloat, SupportsIndex, Unpack

from game_calendar import AbsoluteTick, GameClock, GameDate, RecurringEvent, Run, RunTick
from tide.common.answer import Answer
from tide.common.arguments import as_count, at_most_one
from tide.common.errors import wrong_type
from tide.config import contracts
from tide.config.arguments import Duration, reading
from tide.config.contracts import GameTime
from tide.config.durations import WALL_UNITS
from tide.config.game_dates import parse_game_date
from tide.config.world import World
from tide.planning.asking.notes import Note
from tide.planning.asking.question import Question, Seed, When, ask
from tide.schedule import QuestionError, Schedule, Time
from tide.source.values import quoted

# A number, or text such as "1.5x".
Speed = SupportsFloat | str


class PlayTime(NamedTuple):
    ticks_per_second: float
    speed: Fraction

    def seconds(self, ticks: int) -> Fraction:
        return GameClock(self.ticks_per_second, self.speed).real_seconds(ticks)


def needed_game(world: World) -> GameTime:
    if not isinstance(world, World):
        raise wrong_type("world", world, "what tide.load, tide.loads or tide.preset gives")
    if world.game is None:
        raise QuestionError(
            "This world is on a wall clock, so it has no calendar.",
            'Set kind = "ticks" under [clock], or try the colony preset.',
        )
    return world.game


def read_speed(speed: Speed) -> Fraction:
    if isinstance(speed, bool) or not isinstance(speed, Real | str):
        raise wrong_type("speed", speed, "a number")
    try:
        number = float(speed.lower().removesuffix("x") if isinstance(speed, str) else speed)
    except (ValueError, OverflowError):
        number = 0
    if not 0.001 <= number <= 1_000_000:
        message = f"{quoted(speed)} is not a speed from 0.001 to 1,000,000."
        raise QuestionError(message, "Write it as in 2 or 1.5x.", "speed")
    return Fraction(str(number))


class AlmanacEntry(NamedTuple):
    """Something that lasts from `start` up to `end`, in absolute ticks."""

    kind: Literal["contract-end", "season", "month", "event", "docking"]
    name: str
    start: int
    end: int
    socket: int | None = None


def almanac(
    run: Run, events: Iterable[RecurringEvent], schedule: Schedule | None, start: int, stop: int
) -> Iterator[AlmanacEntry]:
    """Lazily and in order of start, all that overlaps [start, stop)."""
    calendar = run.calendar
    contract_end = run.absolute(RunTick(run.contract_ticks))
    ending = AlmanacEntry("contract-end", "", contract_end, contract_end)
    span = (AbsoluteTick(start), AbsoluteTick(stop))

    def each(length: int) -> Iterator[tuple[int, int, int]]:
        for begins in range(start - start % length, stop, length):
            yield calendar.date_at(AbsoluteTick(begins)).month, begins, begins + length

    streams: list[Iterable[AlmanacEntry]] = [
        [ending] if start <= contract_end <= stop else [],
        (
            AlmanacEntry("season", calendar.season_of(m)[1], begins, ends)
            for m, begins, ends in each(calendar.ticks_per_season)
        ),
        (
            AlmanacEntry("month", " ".join(calendar.season_of(m)), begins, ends)
            for m, begins, ends in each(calendar.ticks_per_month)
        ),
        *(
            (AlmanacEntry("event", *each_time) for each_time in event.between(*span))
            for event in events
        ),
    ]
    if schedule is not None and stop > 0:
        dockings = schedule.dockings(max(start, 0), stop)
        streams.append(AlmanacEntry("docking", d.land, d.start, d.end, d.socket) for d in dockings)
    return heapq.merge(*streams, key=lambda entry: entry.start)


USUAL_SPEEDS = (1, 2, 3)


@dataclass(frozen=True, slots=True)
class GameMoment(Answer):
    """What `tide calendar` shows. `span` is the length of the almanac, if one was asked for."""

    question: Question
    game: GameTime
    run: Run
    play_time: PlayTime
    until_day: int | None
    span: int | None

    @property
    def absolute(self) -> AbsoluteTick:
        return AbsoluteTick(self.question.asked)

    @property
    def now(self) -> RunTick:
        return self.run.relative(self.absolute)

    @property
    def date(self) -> GameDate:
        return self.run.date(self.now)

    @property
    def active_events(self) -> list[str]:
        return [event.name for event in self.game.events if event.active_at(self.absolute)]

    @property
    def ticks_left(self) -> int:
        return self.run.ticks_left(self.now)

    @property
    def ticks_until(self) -> int | None:
        return None if self.until_day is None else self.run.ticks_until(self.until_day, self.now)

    @property
    def has_dockings(self) -> bool:
        return self.question.world.tuning is not None and self.question.seed is not None

    def per_contract(self, *events: RecurringEvent) -> int:
        end = self.run.absolute(RunTick(self.run.contract_ticks))
        return contracts.count_starts(events, range(self.run.epoch_tick, end))

    def unit_lengths(self) -> Iterator[tuple[str, int, list[Fraction]]]:
        """Each unit's ticks, and its real seconds at the usual speeds."""
        sizes = self.question.world.units.sizes | {"contract": self.run.contract_ticks}
        paces = [self.play_time._replace(speed=Fraction(speed)) for speed in USUAL_SPEEDS]
        for unit, ticks in sizes.items():
            if unit != "tick":
                yield unit, ticks, [pace.seconds(ticks) for pace in paces]

    def almanac(self) -> Iterator[AlmanacEntry]:
        schedule = self.question.schedule() if self.has_dockings else None
        stop = self.absolute + (self.span or 0)
        return almanac(self.run, self.game.events, schedule, start=self.absolute, stop=stop)

    def run_keys(self) -> dict[str, int]:
        run, now = self.run, self.now
        return {"tick": now, "day": run.day(now), "month": run.month(now), "months": run.months}

    def date_keys(self) -> dict[str, object]:
        parts = ("year", "season", "month", "day", "hour", "phase")
        return {part: getattr(self.date, part) for part in parts}

    def json_keys(self) -> dict[str, object]:
        keys = self.question.json_keys() | {
            "absolute_tick": self.absolute,
            "run": self.run_keys(),
            "date": self.date_keys(),
            "season_part": self.date.part,
            "hud": self.run.hud(self.now),
            "active_events": self.active_events,
            "ticks_left": self.ticks_left,
            "speed": float(self.play_time.speed),
            "real_seconds_left": float(self.play_time.seconds(self.ticks_left)),
            "per_contract": [
                {"name": event.name, "count": self.per_contract(event)}
                for event in self.game.events
            ],
            "pacing": [
                {"unit": unit, "ticks": ticks, "real_seconds": [*map(float, seconds)]}
                for unit, ticks, seconds in self.unit_lengths()
            ],
        }
        if self.until_day is not None:
            keys["ticks_until"] = self.ticks_until
        if self.span is not None:
            events = (entry for entry in self.almanac() if entry.kind == "event")
            keys["events"] = ({"name": e.name, "start": e.start, "end": e.end} for e in events)
            keys["almanac"] = (entry._asdict() for entry in self.almanac())
        return keys


def game_moment(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    date: str | None = None,
    until_day: SupportsIndex | None = None,
    span: Duration | None = None,
    speed: Speed = 1,
    **when: Unpack[When],
) -> GameMoment:
    """What `tide calendar` shows. Raises `QuestionError` if it is asked wrongly."""
    at_most_one(at=at, tick=when.get("tick"), day=when.get("day"), date=date)
    needed_game(world)
    question = ask(world, seed, at, when, early=True)
    game = needed_game(question.world)
    if date is not None:
        doubts: list[str] = []
        with reading("date"):
            asked = parse_game_date(date, game.calendar, doubts)
        question.note(*(Note("date", doubt) for doubt in doubts))
        question = replace(question, asked=asked, is_assumed=False)
    return GameMoment(
        question=question,
        game=game,
        run=question.world.run(question.seed),
        play_time=PlayTime(game.ticks_per_second, read_speed(speed)),
        until_day=None if until_day is None else as_count("until_day", until_day),
        span=None if span is None else question.duration("span", span),
    )


def played(seconds: Fraction) -> str:
    """A length of real play, in words."""
    return f"{float(seconds):.3g}s" if seconds < 10 else WALL_UNITS.spell(round(seconds))
