"""A checked world, with its defaults filled in, and the ways to get one."""

import os
import tomllib
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

from game_calendar import Run
from tide.common.errors import wrong_type
from tide.config import keys
from tide.config.arguments import Duration, as_duration, as_tick, as_wall_time, reading
from tide.config.contracts import GameTime
from tide.config.durations import WALL_UNITS, Units, game_units
from tide.config.editing import Config, change_table, edit
from tide.config.players import Player
from tide.config.reading import read_fields
from tide.config.targets import Targets
from tide.config.times import spell_time, to_datetime
from tide.config.what_if import with_keys_set
from tide.schedule import Change, QuestionError, Schedule, ScheduleError, Time, Tuning
from tide.schedule.deck import Deck
from tide.schedule.epochs import Epoch, Period, group_epochs, plan_periods
from tide.schedule.hashing import SALT_LANDING, stable_hash
from tide.schedule.saves import Release, Save, Saves
from tide.source import Document, Finding, read_bytes
from tide.source.values import read_seed


@dataclass(frozen=True)
class World:
    """All that a config says, once checked. Get one from `tide.load`, `tide.loads` or
    `tide.preset`.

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
    # The warnings that a change waives with its `accept`.
    accepted: tuple[Finding, ...] = field(default=(), compare=False, repr=False)
    saves: Saves | None = None
    # For a world from `for_save`: which save it is, and how many changes it began with.
    save: Save | None = field(default=None, compare=False)
    folded: int = field(default=0, compare=False, repr=False)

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
        if not isinstance(values, Mapping | None):
            raise wrong_type(None, values, 'keywords, or a dict such as {"clock.origin": 0}')
        name = "<with_values>"
        edited = loads(with_keys_set(self.text, {**(values or {}), **more}, name), name)
        return replace(edited, save=self.save, folded=self.folded)

    def for_save(self, *, created: Time | None = None, late: Duration | None = None) -> "World":
        """The world of one group's save, as an ordinary world with no [saves].

        It was `created` at that time, from the origin on, and each change reaches it `late` after
        its `at`. By default it is the launch-day save that updates on time. Raises `QuestionError`
        on a game clock, and `ConfigError` if that save meets a tuning that would be rejected.

        >>> import tide
        >>> world = tide.load("examples/saves.toml")
        >>> [world.for_save(created=day).tuning.sockets for day in ("2027-02-01", "2027-04-01")]
        [1, 4]
        """
        save = self._read_save(created, late)
        arrived, config = self.in_save(save), self.config_data()
        config.pop("saves", None)
        if save.created != self.origin:
            config.setdefault("clock", {})["origin"] = to_datetime(save.created) or save.created
        tables = config.pop("change", [])
        for table in tables[: arrived.folded]:
            config["tide"] |= {knob: table[knob] for knob in keys.TIDE if knob in table}
        for table, change in zip(tables[arrived.folded :], arrived.changes, strict=True):
            at = change_table(change.at, {}, self.units) if save.late else {}
            config.setdefault("change", []).append(table | at)
        world = loads(edit(self.text, config), "<this save>")
        delay = f" Times are this save's: take {self.units.spell(save.late)} off for the config."
        warnings = tuple(
            replace(each, help=each.help + delay)
            if save.late and each.rule == "change-cuts-docking"
            else each
            for each in world.warnings
        )
        return replace(world, save=save, folded=arrived.folded, warnings=warnings)

    def in_save(self, save: Save) -> "World":
        """Internal: `for_save` unchecked and with no text, which is quick enough for a sample."""
        tuning, changes = save.history(self.periods[0].tuning, self.changes)
        folded = len(self.changes) - len(changes)
        return replace(
            self,
            origin=save.created,
            tuning=tuning,
            changes=changes,
            text="",
            saves=None,
            save=save,
            folded=folded,
        )

    @cached_property
    def release(self) -> Release | None:
        """Internal: the world as it ships to many saves; None if it has no [saves]."""
        if self.saves is None or self.tuning is None:
            return None
        violet = self.targets.visible_violet
        return Release(self.origin, self.tuning, self.changes, self.saves, violet)

    def with_waits_dated(self) -> "World":
        """Internal: the same schedule, with each change that `waits` dated when it takes effect."""
        if not any(change.waits for change in self.changes):
            return self
        changes: list[Change] = []
        for period in self.periods[1:]:
            parts = [self.changes[place] for place in period.changes]
            waits = any(part.waits for part in parts)
            changes += [Change(period.start, period.tuning)] if waits else parts
        return replace(self, changes=tuple(changes))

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

    def config_data(self) -> Config:
        """Internal: a copy of the tables and keys of `text`."""
        return deepcopy(self._config_data)

    def text_with_change(
        self, at: int, knobs: Mapping[str, Any], later_pools: Mapping[int, Deck] | None = None
    ) -> str:
        """Internal: its text with one more change. If it has one then, that one gains the knobs.

        `later_pools` retypes the pools of other changes, by their places from 0.
        """
        config = self.config_data()
        changes = config.setdefault("change", [])
        for place, pool in (later_pools or {}).items():
            changes[place]["pool"] = list(pool)
        place = sum(change.at < at for change in self.changes)
        if place < len(changes) and self.changes[place].at == at:
            changes[place].update(knobs)
        else:
            changes.insert(place, change_table(at, knobs, self.units))
        return edit(self.text, config)

    @cached_property
    def _config_data(self) -> Config:
        return tomllib.loads(self.text)

    def _read_save(self, created: Time | None, late: Duration | None) -> Save:
        if self.game:
            message = "A save's own first day and late updates are only for a wall clock."
            raise QuestionError(
                message, "Leave this out.", "late" if created is None else "created"
            )
        origin = self.origin if created is None else as_wall_time("created", created)
        delay = 0 if late is None else as_duration("late", late, self.units)
        if origin < self.origin:
            raise QuestionError(
                f"{spell_time(origin)} is before the launch, {spell_time(self.origin)}.",
                "No save is older than the origin. Give that time or a later one.",
                "created",
            )
        if delay < 0:
            raise QuestionError("An update cannot come early.", "Give 0 or more.", "late")
        return Save(origin, delay)

    def _seed(self, seed: int | None) -> int:
        if seed is not None:
            with reading("seed"):
                return read_seed(seed)
        if self.seed is None:
            raise ScheduleError("This world has no seed. Pass one, or put seed = 42 in its config.")
        return self.seed


PRESETS = ("mvp", "tier1", "colony")


def read_world(document: Document) -> World:
    """The world of a document. Raises `ConfigError` if it is rejected."""
    return World(**read_fields(document))


def load(path: str | os.PathLike[str]) -> World:
    """Read and check a config file of up to 1 MB.

    Raises `ConfigError` if it is rejected, and `OSError` if it cannot be read.

    >>> import tide
    >>> tide.load("examples/tier1.toml").tuning.sockets
    4
    """
    if not isinstance(path, str | bytes | os.PathLike):
        raise wrong_type("path", path, "a config file's path")
    return read_world(Document(read_bytes(path), os.fspath(path)))


def loads(text: str | bytes, name: str = "<text>") -> World:
    """Read and check a config's text, of up to 1 MB.

    Raises `ConfigError` if it is rejected. Findings give `name` as their path.

    >>> import tide
    >>> tide.loads('tide.pool = ["tin", "salt", "kelp"]').lands
    ('tin', 'salt', 'kelp')
    """
    if not isinstance(text, str | bytes | bytearray):
        raise wrong_type("text", text, "a config's text, or give its path to tide.load")
    raw = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
    return read_world(Document(raw, name))


def preset(name: str) -> World:
    """One of the worlds that come with tide: "mvp", "tier1" or "colony".

    Any other name raises `QuestionError`.

    >>> import tide
    >>> tide.preset("colony").clock
    'ticks'
    """
    return loads(preset_text(name), name)


def preset_text(name: str) -> bytes:
    if name not in PRESETS:
        help = f"The presets are {', '.join(PRESETS)}."
        raise QuestionError(f"There is no preset {name!r}.", help)
    return (Path(__file__).parent / "presets" / f"{name}.toml").read_bytes()
