"""A checked world: all that a config says, with the defaults filled in."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import tzinfo
from functools import cached_property, partial
from typing import Literal, NamedTuple

from game_calendar import AbsoluteTick, GameCalendar, RecurringEvent, Run
from tide.config.arguments import as_tick, as_wall_time, reading, wrong_type
from tide.config.durations import WALL_UNITS, Units, game_units
from tide.config.seeds import read_seed
from tide.config.times import time_of_day, time_of_week
from tide.schedule import Change, Schedule, ScheduleError, Tuning
from tide.schedule.epochs import Epoch, Period, group_epochs, plan_periods
from tide.schedule.hashing import SALT_LANDING, stable_hash
from tide.source import Finding


class WeeklyHours(NamedTuple):
    """Seconds on the player's own clock since Monday 00:00. `end` may pass the week's end."""

    start: int
    end: int

    def __str__(self) -> str:
        return f"{time_of_week(self.start)}-{time_of_day(self.end)}"


@dataclass(frozen=True, slots=True)
class Player:
    """`weight`, which is above 0, is how many people this one stands for."""

    name: str
    zone: tzinfo
    hours: tuple[WeeklyHours, ...]
    weight: float = 1


@dataclass(frozen=True, slots=True)
class Targets:
    """`tune` stays above `min_window` and `min_gap`; the linter warns if any other is missed."""

    round_length: int | None = None
    worst_case: int | None = None
    visible_violet: int | None = None
    min_window: int | None = None
    min_gap: int | None = None
    threats: tuple[int, int] | None = None
    longest_lull: int | None = None

    def written(self, units: Units) -> dict[str, object]:
        """Those that are set, as a config spells them."""
        return {
            name: list(value) if isinstance(value, tuple) else units.spell(value)
            for name, value in asdict(self).items()
            if value is not None
        }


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


@dataclass(frozen=True)
class World:
    """Get one from `tide.load`, `tide.loads` or `tide.preset`, which check it first.

    >>> import tide
    >>> world = tide.preset("mvp")
    >>> world.tuning.worst_case // 86_400, len(world.lands)
    (15, 3)
    """

    name: str | None
    seed: int | None
    origin: int
    tuning: Tuning | None
    changes: tuple[Change, ...]
    labels: Mapping[str, str]
    targets: Targets
    players: tuple[Player, ...]
    game: GameTime | None
    ignored_rules: frozenset[str] = frozenset()
    warnings: tuple[Finding, ...] = field(default=(), compare=False)
    text: str = field(default="", compare=False, repr=False)

    @property
    def clock(self) -> Literal["wall", "ticks"]:
        return "ticks" if self.game else "wall"

    @cached_property
    def units(self) -> Units:
        return game_units(self.game.calendar) if self.game else WALL_UNITS

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        """Each tuning that comes into force, in order."""
        if self.tuning is None:
            raise ScheduleError(
                "This world has a calendar but no [tide] table, so no lands dock. "
                'Add [tide] with a pool, such as pool = ["tin", "salt", "kelp"].'
            )
        return plan_periods(self.origin, self.tuning, self.changes)

    @cached_property
    def epochs(self) -> tuple[Epoch, ...]:
        return group_epochs(self.periods)

    @cached_property
    def lands(self) -> tuple[str, ...]:
        """Every land of every period, in the order of first mention."""
        pools = {id(period.tuning.pool): period.tuning.pool for period in self.periods}
        return tuple(dict.fromkeys(land for pool in pools.values() for land in pool))

    def label(self, land: str) -> str:
        return self.labels.get(land, land)

    def schedule(self, seed: int | None = None) -> Schedule:
        """The tide under a seed, from -2^63 to 2^64 - 1; by default the config's own.

        Raises `ScheduleError` if there is no seed, or no [tide].

        >>> import tide
        >>> tide.preset("mvp").schedule(seed=42).next_boundary(0)
        158400
        """
        read_time = partial(as_tick if self.game else as_wall_time, "t")
        return Schedule(self.epochs, self._seed(seed), read_time)

    def with_values(self, values: Mapping[str, object] | None = None, /, **more: object) -> "World":
        """The world that this config would give with some keys set otherwise.

        A bare key is [tide]'s. Others are dotted, as in "targets.worst_case" or "change.1.at",
        or come in a dict, as in targets={...}. `cycle` works out the gap, and None takes a key
        out. Raises `ConfigError` if the result would be rejected.

        >>> import tide
        >>> tide.preset("mvp").with_values(dock_window="40h", cycle="72h").tuning.gap // 3600
        32
        """
        from tide.config.loading import loads
        from tide.config.what_if import edited

        if not isinstance(values, Mapping | None):
            raise wrong_type(None, values, 'keywords, or a dict such as {"clock.origin": 0}')
        name = "<with_values>"
        return loads(edited(self.text, {**(values or {}), **more}, name), name)

    def run(self, seed: int | None = None) -> Run:
        """The contract on a game clock. The seed picks the landing unless the config names it.

        Raises `ScheduleError` on a wall clock, or if a seed is needed and there is none.

        >>> import tide
        >>> tide.preset("colony").run(seed=42).contract_days
        60
        """
        if self.game is None:
            raise ScheduleError(
                'This world is on a wall clock, so it has no calendar. Set kind = "ticks" '
                "under [clock], or try the colony preset."
            )
        calendar = self.game.calendar
        month = self.game.landing_month
        if month is None:
            month = stable_hash(self._seed(seed), SALT_LANDING) % calendar.months_per_year + 1
        return self.game.run_from(month)

    def _seed(self, seed: int | None) -> int:
        if seed is not None:
            with reading("seed"):
                return read_seed(seed)
        if self.seed is None:
            raise ScheduleError("This world has no seed. Pass one, or put seed = 42 in its config.")
        return self.seed
