"""A world's numbers with nothing left to work out, for a game's build, and their fingerprint."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex

from tide.common.answer import JSON_FORMAT, Answer
from tide.common.errors import wrong_type
from tide.config.arguments import reading
from tide.config.contracts import GameTime
from tide.config.keys import CHANGE, NEXT_ROUND
from tide.config.world import World
from tide.schedule import Tuning
from tide.schedule.epochs import Period
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue
from tide.source.findings import first_error
from tide.source.json_document import JsonDocument
from tide.source.values import are_tables, read_format, read_seed

Json = Any

# Spelt out here, so that a key added to the config for planning changes no stored file.
KNOBS = (
    *("pool", "sockets", "dock_window", "gap"),
    *("arrival_window_frac", "drift_out_window_frac", "preload_lead", "eviction_grace"),
)
CALENDAR_UNITS = (
    *("ticks_per_hour", "hours_per_day", "days_per_month", "months_per_season"),
    *("seasons", "daylight"),
)
EVENT_KEYS = ("name", "every", "offset", "lasts")


class Small(int):
    """A socket, an epoch or a count, which JSON holds as a number. Other integers are strings."""


def spelt(value: Json) -> Json:
    """A value with each 64-bit integer as a string, since most JSON readers would round it."""
    match value:
        case bool() | Small():
            return value
        case int():
            return str(value)
        case Mapping():
            return {key: spelt(inner) for key, inner in value.items()}
        case list() | tuple():
            return [spelt(inner) for inner in value]
    return value


def tuning_numbers(tuning: Tuning) -> dict[str, Json]:
    return {knob: getattr(tuning, knob) for knob in KNOBS} | {
        "sockets": Small(tuning.sockets),
        # Adding 0.0 gives 0, 0.0 and -0.0 one spelling.
        "arrival_window_frac": tuning.arrival_window_frac + 0.0,
        "drift_out_window_frac": tuning.drift_out_window_frac + 0.0,
    }


def calendar_of(game: GameTime) -> dict[str, Json]:
    return {unit: getattr(game.calendar, unit) for unit in CALENDAR_UNITS} | {
        "contract_days": game.contract_days,
        "landing": game.landing_month,
        "events": [{key: getattr(event, key) for key in EVENT_KEYS} for event in game.events],
    }


def landing_tick(world: World, seed: int | None) -> int | None:
    """The absolute tick of the landing.

    None on a wall clock, and where the landing is drawn from a seed that is not known.
    """
    if world.game is None or (seed is None and world.game.landing_month is None):
        return None
    return world.run(seed).epoch_tick


def saves_of(
    world: World, knobs: Callable[[Tuning], dict[str, Json]] = tuning_numbers
) -> dict[str, Json]:
    """The key "saves", with every change as it ships. It is empty for a world with no [saves].

    The key "changes" stays the launch-day save's, so a port that knows no saves reads it rightly.
    """
    if world.saves is None or world.tuning is None:
        return {}
    changes = [
        {"at": change.at, "starts": NEXT_ROUND if change.waits else CHANGE["starts"].default}
        | knobs(change.tuning)
        for change in world.changes
    ]
    return {"saves": {"own_origin": world.saves.own_origin, "changes": changes}}


def schedule_numbers(world: World) -> dict[str, Json]:
    """All that bears on a docking or a date. Labels, socket names and the pace of play do not."""
    changes = world.with_waits_dated().changes
    return {
        "clock": world.clock,
        "seed": world.seed,
        "origin": world.origin,
        "tide": world.tuning and tuning_numbers(world.tuning),
        "changes": [{"at": change.at} | tuning_numbers(change.tuning) for change in changes],
        "calendar": world.game and calendar_of(world.game),
        **saves_of(world),
    }


def fingerprint(world: World) -> str:
    """Saves and builds store this, so what goes into it must never change."""
    text = json.dumps(spelt(schedule_numbers(world)), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def differing_keys(ours: Json, theirs: Json, key: str = "") -> Iterator[str]:
    """Where two JSON values differ, as in tide.gap or changes[2].at, counting from 1."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for name in ours | theirs:
            inner = f"{key}.{name}" if key else name
            if name in ours and name in theirs:
                yield from differing_keys(ours[name], theirs[name], inner)
            else:
                yield inner
    elif are_tables(ours) and are_tables(theirs) and len(ours) == len(theirs):
        for number, pair in enumerate(zip(ours, theirs, strict=True), 1):
            yield from differing_keys(pair[0], pair[1], f"{key}[{number}]")
    elif ours != theirs:
        yield key


# The most changes, each with the most lands, written twice.
SIZE_LIMIT = 256 << 20


@dataclass(frozen=True, slots=True)
class Export(Answer):
    """What `tide.export` gives. Its `world` has the seed that was asked for."""

    world: World

    def __repr__(self) -> str:
        seed = "no seed" if self.world.seed is None else f"seed {self.world.seed}"
        return f"An export with {seed} and fingerprint {self.fingerprint}. `to_dict()` has it all."

    @property
    def fingerprint(self) -> str:
        """Sixteen hex digits, which change with any number that bears on a docking or a date."""
        return fingerprint(self.world)

    def values(self) -> dict[str, Json]:
        """The keys of `to_dict()` after "format", with integers as integers."""
        world, game = self.world.with_waits_dated(), self.world.game
        periods = world.periods if world.tuning else ()
        lands = (land for change in self.world.changes for land in change.tuning.pool)
        return {
            "fingerprint": self.fingerprint,
            "name": world.name,
            "clock": world.clock,
            "seed": world.seed,
            "origin": world.origin,
            "tide": world.tuning and _named_knobs(world.tuning),
            "labels": {
                land: world.label(land)
                for land in ((*world.tuning.pool, *lands) if world.tuning else ())
            },
            "changes": [{"at": c.at} | _named_knobs(c.tuning) for c in world.changes],
            "periods": [_period_keys(period) for period in periods if period.start <= LATEST_TIME],
            "calendar": game and calendar_of(game),
            "run_epoch_tick": landing_tick(world, world.seed),
            "ticks_per_second": game and float(game.ticks_per_second),
            **saves_of(self.world, _named_knobs),
        }

    def json_keys(self) -> dict[str, object]:
        return {key: spelt(value) for key, value in self.values().items()}

    def stale_keys(self, saved: bytes) -> list[str]:
        """Internal: where a saved JSON export differs, however it has been laid out since."""
        document = JsonDocument(saved, "", SIZE_LIMIT)
        data = document.data
        if data is None or any(p.rule.severity == "error" for p in document.problems):
            fault = first_error(document.findings())
            raise BadValue(f"line {fault.line}: {fault.message}", "Export it again.")
        if type(version := data.get("format")) is int and version > 0:
            read_format(version, JSON_FORMAT)
        if "fingerprint" not in data or "cases" in data:
            raise BadValue("This is not an export.", "Name a file that `tide export` wrote.")
        keys = list(differing_keys(self.to_dict(), data))
        # These follow from the others, so they are worth naming only by themselves.
        causes = [k for k in keys if not k.startswith(("fingerprint", "periods", "run_epoch_tick"))]
        return causes or keys


def export(world: World, *, seed: SupportsIndex | str | None = None) -> Export:
    """The world with every default filled in, and every duration and time as an integer.

    `seed`, from -2^63 to 2^64 - 1, wins over the config's; any other raises `QuestionError`.

    >>> import tide
    >>> tide.export(tide.preset("mvp")).to_dict()["tide"]["dock_window"]
    '158400'
    """
    if not isinstance(world, World):
        raise wrong_type("world", world, "a world from tide.load or tide.preset")
    with reading("seed"):
        return Export(world if seed is None else replace(world, seed=read_seed(seed)))


def _named_knobs(tuning: Tuning) -> dict[str, Json]:
    return tuning_numbers(tuning) | {"socket_names": tuning.socket_names}


def _period_keys(period: Period) -> dict[str, Json]:
    tuning = period.tuning
    return {
        "start": period.start,
        "end": period.end if period.end <= LATEST_TIME else None,
        "epoch": Small(period.epoch),
        "origin": period.origin,
        "first_round": period.first_round,
        "first_index": period.first_index,
        "changes": [place + 1 for place in period.changes],
        "cycle": tuning.cycle,
        "slot": tuning.slot,
        "overlap": tuning.overlap,
        **_named_knobs(tuning),
    }
