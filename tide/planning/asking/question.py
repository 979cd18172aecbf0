"""What a question is about: a world, a seed and a moment, read from its keywords."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from typing import Any, SupportsIndex, TypedDict

from tide.common.arguments import as_count, at_most_one
from tide.common.errors import WrongTypeError, wrong_type
from tide.common.wording import Keyword, Words
from tide.config.arguments import Duration, as_duration, as_wall_time, as_zone, reading
from tide.config.game_dates import month_doubt
from tide.config.players import Player, read_given_players
from tide.config.reading import read_landing, read_player_file
from tide.config.world import World
from tide.config.zones import zone_doubt
from tide.planning.asking import notes
from tide.planning.asking.clocks import Clock, TickClock, WallClock, run_day_in
from tide.planning.asking.notes import Note
from tide.schedule import QuestionError, Schedule, Time
from tide.schedule.errors import LATEST_TIME
from tide.schedule.saves import Save
from tide.source import Document, read_bytes
from tide.source.values import quoted, read_seed, suggestion

Seed = SupportsIndex | str
# A file of [[player]] tables, a world that has some, some of a world's `players`, or dicts with
# the keys of those tables.
Players = str | os.PathLike[str] | World | Mapping[str, Any] | Iterable[Player | Mapping[str, Any]]


_SWITCHES = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


class When(TypedDict, total=False):
    """The keywords that every question takes beside `at`."""

    tick: SupportsIndex | None
    day: SupportsIndex | None
    tz: str | tzinfo | None
    landing: str | SupportsIndex | None
    # The real time, if the caller has read it. It stands in for a missing `at`, and for "now".
    now: Time | None


@dataclass(frozen=True, slots=True)
class Question:
    """A world, a seed and a moment. `asked` is the time as it was given, which may be before the
    origin.

    The other keywords are read through it, so that it can keep a note of each doubtful one.
    """

    world: World
    seed: int | None
    clock: Clock
    asked: int
    is_assumed: bool
    counts_from_landing: bool = False
    _notes: list[Note] = field(default_factory=list, compare=False, repr=False)

    @property
    def now(self) -> int:
        return max(self.asked, self.world.origin)

    @property
    def earliest(self) -> int:
        """Internal: `asked` in the run that lands soonest, where the seed is left to pick."""
        game = self.world.game
        if game and game.landing_month is None and self.seed is None and self.counts_from_landing:
            return self.asked - self.clock.beginning
        return self.asked

    @property
    def notes(self) -> list[str]:
        """A sentence for each value that was read one way, but may be meant another."""
        return [note.words for note in self._notes]

    def note(self, *more: Note) -> None:
        """Internal: keep warnings for `notes`."""
        self._notes.extend(more)

    def switch(self, keyword: str, value: object) -> bool:
        """Internal: a yes or a no, which may be a word, though any text is true to Python."""
        if isinstance(value, str) and (word := value.strip().lower()) in _SWITCHES:
            return _SWITCHES[word]
        if isinstance(value, Iterable) or value not in (True, False, None):
            self.note(notes.not_a_switch(keyword, value))
        return bool(value)

    def json_keys(self) -> dict[str, object]:
        """The keys that every result about a world begins with."""
        keys: dict[str, object] = {"clock": self.world.clock}
        if isinstance(self.clock, TickClock):
            keys["run_epoch_tick"] = self.clock.run.epoch_tick
        if save := self.world.save or (self.world.saves and Save(self.world.origin, 0)):
            keys["save"] = save
        return keys | {"seed": None if self.seed is None else str(self.seed)}

    def schedule(self) -> Schedule:
        return self.world.schedule(self.needed_seed() if self.world.tuning else None)

    def needed_seed(self) -> int:
        if self.seed is None:
            raise _no_seed()
        return self.seed

    def duration(self, keyword: str, value: Duration, least: int = 1) -> int:
        duration = as_duration(keyword, value, self.world.units)
        if duration < least:
            bound = "more than 0" if least else "0 or more"
            message = f"{quoted(value)} must be {bound}."
            raise QuestionError(message, "Give a longer duration.", keyword)
        if isinstance(value, str):
            self.note(*notes.about_duration(keyword, value, duration, self.world.units))
        return duration

    def time(self, keyword: str, value: Time, *, early: bool = False) -> int:
        """A time in the clock's unit. Only an `early` one may be before the origin."""
        t, origin, clock = self.clock.read(keyword, value), self.world.origin, self.clock
        self.note(*notes.about_time(keyword, value, t, clock))
        if early:
            return t
        if t < origin and clock.iso(origin)[:10] == str(value).strip():
            self.note(notes.taken_as_origin(keyword, clock.full(origin)))
            return origin
        self.check_begun(t)
        return t

    def span_end(self, span: Duration) -> int:
        stop = self.now + self.duration("span", span)
        if stop > LATEST_TIME + 1:
            raise QuestionError("The span ends past the limit of t = 2^62.", "Shorten it.", "span")
        return stop

    def check_begun(self, t: int) -> None:
        if t < self.world.origin:
            origin = self.world.origin
            raise QuestionError(
                f"{self.clock.full(t)} is before the world's origin, {self.clock.full(origin)}.",
                f"Nothing has docked by then. Ask about {self.clock.option(origin)} or later.",
            )

    def players(self, given: Players | None) -> tuple[Player, ...]:
        """The players that are given, or else the config's."""
        if given is None:
            return self.world.players
        self.need_wall_clock("Players' hours")
        if isinstance(given, World):
            return given.players
        if isinstance(given, str | os.PathLike):
            players, warnings = read_player_file(Document(read_bytes(given), os.fspath(given)))
            self.note(*(Note(None, str(warning)) for warning in warnings))
            return players
        players, doubts = read_given_players(given)
        self.note(*(Note(None, doubt) for doubt in doubts))
        return players

    def need_wall_clock(self, what: str) -> WallClock:
        if isinstance(self.clock, TickClock):
            raise QuestionError(
                f"{what} need real dates, and this world is on a game clock, which runs only "
                "while someone plays, at any speed.",
                "Use a wall-clock world, or `tide calendar --for` for an almanac in play time.",
            )
        return self.clock


def ask(
    world: World,
    seed: Seed | None,
    at: Time | None,
    when: When,
    *,
    samples: bool = False,
    every_seed: bool = False,
    early: bool = False,
    timeless: bool = False,
) -> Question:
    """The question that these keywords ask.

    One that `samples` needs no seed, and one about `every_seed` takes none. An `early` one takes a
    time before the origin. One that is `timeless` has much the same answer at any time, so it needs
    none on a wall clock, unless the world has changes.
    """
    if not isinstance(world, World):
        raise wrong_type("world", world, "what tide.load, tide.loads or tide.preset gives")
    for keyword in when.keys() - When.__annotations__.keys():
        help = suggestion(keyword, When.__annotations__, "help() on the function lists them.")
        raise WrongTypeError(f"This question has no keyword {quoted(keyword)}.", help)
    tick, day, now = when.get("tick"), when.get("day"), when.get("now")
    at_most_one(at=at, tick=tick, day=day)
    world = landed(world, when.get("landing"))
    with reading("seed"):
        chosen = world.seed if seed is None else read_seed(seed)
    real_time = None if now is None else as_wall_time("now", now)
    clock = _clock(world, 1 if chosen is None and samples else chosen, when.get("tz"), real_time)

    if every_seed:
        chosen = None
        if isinstance(clock, TickClock) and world.game and world.game.landing_month is None:
            clock = replace(clock, is_one_of_many=True)
    is_assumed = at is None and tick is None and day is None
    question = Question(world, chosen, clock, clock.beginning, is_assumed)
    if doubt := zone_doubt(when.get("tz")):
        question.note(Note("tz", doubt))
    if world.game and (doubt := month_doubt(world.game.calendar, when.get("landing"))):
        question.note(Note("landing", doubt))
    if at is not None:
        asked = question.time("at", at, early=early)
    elif tick is not None:
        asked = clock.beginning + as_count("tick", tick)
    elif day is not None:
        asked = clock.beginning + (as_count("day", day) - 1) * world.units.day
    elif world.game or (real_time is None and timeless and not world.changes):
        asked = clock.beginning
    elif real_time is not None:
        asked = real_time
    else:
        raise QuestionError(
            "This needs a time, and the library never reads the real clock.",
            'Pass at="2027-01-01", at=datetime.now(UTC), or at=world.origin.',
        )
    if abs(asked) > LATEST_TIME:
        raise QuestionError("That time is past the limit of t = 2^62.", "Ask about an earlier one.")
    if not is_assumed and not early:
        question.check_begun(asked)
    return replace(question, asked=asked, counts_from_landing=at is None or bool(run_day_in(at)))


def landed(world: World, landing: str | SupportsIndex | None) -> World:
    """The world with its month of landing picked, by number or by name."""
    if landing is None:
        return world
    if world.game is None:
        message = "Only a world on a game clock has a landing."
        raise QuestionError(message, "Leave this out, or try the colony preset.", "landing")
    if not isinstance(landing, str):
        landing = as_count("landing", landing)
    elif landing.strip().isdecimal():
        landing = int(landing.strip()[:30])
    with reading("landing"):
        month = read_landing(world.game.calendar, landing)
    return replace(world, game=replace(world.game, landing_month=month))


def _clock(world: World, seed: int | None, tz: object, real_time: int | None) -> Clock:
    zone = as_zone(tz)
    if world.game is None:
        return WallClock(world.origin, zone, real_time)
    if seed is None and world.game.landing_month is None:
        raise _no_seed()
    return TickClock(world.run(seed))


def _no_seed() -> QuestionError:
    return QuestionError(
        "This needs a seed, and the world has none.",
        Words(
            "Add ",
            Keyword("seed", "42"),
            " (any whole number), or put seed = 42 at the top of the config.",
        ),
    )
