"""What a command is asked about: a world, a seed and a moment, settled from the options."""

from dataclasses import dataclass

from tide.config.read_world import read_player_file
from tide.config.seeds import read_seed
from tide.config.times import parse_t
from tide.config.world import Player, World
from tide.schedule import Schedule
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue
from tide.source.values import quoted
from tide_cli.clocks import Clock, TickClock, WallClock, parse_zone, real_now
from tide_cli.errors import CommandError, at_most_one, reading_option
from tide_cli.files import read_document
from tide_cli.opening import Opened
from tide_cli.views.findings import tell_findings


@dataclass(frozen=True, slots=True)
class When:
    at: str | None = None
    tick: int | None = None
    day: int | None = None
    zone: str | None = None

    @property
    def is_given(self) -> bool:
        return (self.at, self.tick, self.day) != (None, None, None)


@dataclass(frozen=True, slots=True)
class Subject(Opened):
    """`asked` is the time as given or read from the clock, which may be before the origin."""

    seed: int | None
    clock: Clock
    asked: int
    is_assumed: bool

    @property
    def now(self) -> int:
        return max(self.asked, self.world.origin)

    def schedule(self) -> Schedule:
        return self.world.schedule(self.needed_seed() if self.world.tuning else None)

    def needed_seed(self) -> int:
        if self.seed is None:
            raise no_seed()
        return self.seed

    def duration(self, flag: str, text: str, least: int = 1) -> int:
        """A duration from an option. Only on a game clock may it be a bare number."""
        with reading_option(flag):
            ticks = parse_t(text) if self.world.game else None
            duration = self.world.units.parse(text) if ticks is None else ticks
            if duration < least:
                bound = "more than 0" if least else "0 or more"
                raise BadValue(f"{quoted(text)} must be {bound}.", "Give a longer duration.")
        return duration

    def time(self, flag: str, text: str) -> int:
        with reading_option(flag):
            t = self.clock.parse(text)
        self.check_begun(t)
        return t

    def span_end(self, text: str) -> int:
        stop = self.now + self.duration("--for", text)
        if stop > LATEST_TIME + 1:
            raise CommandError("--for: The span ends past the limit of t = 2^62.", "Shorten it.")
        return stop

    def check_begun(self, t: int) -> None:
        if t < self.world.origin:
            origin = self.world.origin
            raise CommandError(
                f"{self.clock.full(t)} is before the world's origin, {self.clock.full(origin)}.",
                f"Nothing has docked by then. Ask about {self.clock.option(origin)} or later.",
            )

    def players(self, path: str | None) -> tuple[Player, ...]:
        """Those of a file of their own if one is named, or else the config's."""
        if path is None:
            return self.world.players
        self.need_wall_clock("Players' hours")
        players, warnings = read_player_file(read_document(path))
        tell_findings(warnings)
        return players

    def need_wall_clock(self, what: str) -> WallClock:
        if isinstance(self.clock, TickClock):
            raise CommandError(
                f"{what} need real dates, and this world is on a game clock, which runs only "
                "while someone plays, at any speed.",
                "Use a wall-clock world, or `tide calendar --for` for an almanac in play time.",
            )
        return self.clock


def no_seed() -> CommandError:
    return CommandError(
        "This needs a seed, and the world has none.",
        "Add --seed 42 (any whole number), or put seed = 42 at the top of the config.",
    )


def settle(
    opened: Opened, seed: str | None, when: When, *, samples: bool = False, early: bool = False
) -> Subject:
    """A command that `samples` needs no seed. An `early` one takes a time before the origin."""
    world = opened.world
    with reading_option("--seed"):
        chosen = world.seed if seed is None else read_seed(seed)
    clock = _clock(world, 1 if chosen is None and samples else chosen, when.zone)

    at_most_one(at=when.at, tick=when.tick, day=when.day)
    if when.at is not None:
        with reading_option("--at"):
            asked = clock.parse(when.at)
    elif when.tick is not None:
        asked = clock.beginning + when.tick
    elif when.day is not None:
        asked = clock.beginning + (when.day - 1) * world.units.day
    else:
        asked = clock.beginning if world.game else real_now()
    if abs(asked) > LATEST_TIME:
        raise CommandError("That time is past the limit of t = 2^62.", "Ask about an earlier one.")

    subject = Subject(
        world,
        opened.source,
        opened.described,
        opened.is_preset,
        chosen,
        clock,
        asked,
        not when.is_given,
    )
    if when.is_given and not early:
        subject.check_begun(asked)
    return subject


def _clock(world: World, seed: int | None, zone: str | None) -> Clock:
    with reading_option("--tz"):
        parsed = parse_zone(zone)
    if world.game is None:
        return WallClock(world.origin, parsed)
    if seed is None and world.game.landing_month is None:
        raise no_seed()
    return TickClock(world.run(seed))
