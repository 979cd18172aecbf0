"""A world's numbers, as an export and a vectors file both hold them, and their fingerprint."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from tide.config.world import GameTime, World
from tide.schedule import Tuning
from tide.source.values import are_tables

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
    """With each 64-bit integer as a string, since most JSON readers would round it."""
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


def knobs_of(tuning: Tuning) -> dict[str, Json]:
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
    """None on a wall clock, and where the landing is drawn from a seed that is not known."""
    if world.game is None or (seed is None and world.game.landing_month is None):
        return None
    return world.run(seed).epoch_tick


def schedule_numbers(world: World) -> dict[str, Json]:
    """All that bears on a docking or a date. Labels, socket names and the pace of play do not."""
    return {
        "clock": world.clock,
        "seed": world.seed,
        "origin": world.origin,
        "tide": world.tuning and knobs_of(world.tuning),
        "changes": [{"at": change.at} | knobs_of(change.tuning) for change in world.changes],
        "calendar": world.game and calendar_of(world.game),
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
