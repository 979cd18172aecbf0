"""One tick of a contract: its date, what is left, and what comes next."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import SupportsIndex, Unpack

from game_calendar import AbsoluteTick, GameDate, RecurringEvent, Run, RunTick
from tide.common.answer import Answer
from tide.config import contracts
from tide.config.arguments import Duration, as_count, at_most_one, reading
from tide.config.game_dates import parse_game_date
from tide.config.world import GameTime, World
from tide.planning.asking.question import Question, Seed, When, ask
from tide.planning.contract.almanac import Entry, almanac
from tide.planning.contract.play_time import PlayTime, Speed, needed_game, read_speed
from tide.schedule import Time

USUAL_SPEEDS = (1, 2, 3)


@dataclass(frozen=True, slots=True)
class GameMoment(Answer):
    """`span` is the length of the almanac, if one was asked for."""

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

    def almanac(self) -> Iterator[Entry]:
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
        with reading("date"):
            asked = parse_game_date(date, game.calendar, question.notes)
        question = replace(question, asked=asked, is_assumed=False)
    return GameMoment(
        question=question,
        game=game,
        run=question.world.run(question.seed),
        play_time=PlayTime(game.ticks_per_second, read_speed(speed)),
        until_day=None if until_day is None else as_count("until_day", until_day),
        span=None if span is None else question.duration("span", span),
    )
