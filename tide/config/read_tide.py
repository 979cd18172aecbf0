"""Read [tide] and each [[change]] into drafts of a tuning."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from tide.config import keys, rules
from tide.config.durations import HOUR, WALL_UNITS, Units
from tide.config.lint import TuningAsRead
from tide.config.times import moment_meant, read_moment, read_tick, spell_time, to_datetime
from tide.schedule import Tuning
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue, Rule, Section
from tide.source.rules import BAD_VALUE, OVER_LIMIT
from tide.source.values import likeness, quoted, read_integer, read_name, read_number

DURATION_KNOBS = ("dock_window", "gap", "preload_lead", "eviction_grace")

_BEYOND_CHANGE = {
    key: f"out: no change can alter the {key}, and a new one makes a different world"
    for key in ("seed", "origin")
}


def default_tuning(units: Units) -> Tuning:
    on_wall = units is WALL_UNITS
    return Tuning(
        pool=(),
        sockets=1,
        dock_window=44 * units.hour,
        gap=28 * units.hour,
        arrival_window_frac=0.15,
        drift_out_window_frac=0.25,
        preload_lead=600 if on_wall else 0,
        eviction_grace=20 if on_wall else 0,
    )


def read_drafts(root: Section, origin: int | None, units: Units | None) -> list[TuningAsRead]:
    """[tide], then each change. An origin or units of None means that they were bad."""
    tide = root.table("tide")
    tide.allow(keys.TIDE, keys.SPELLINGS, keys.HOMES)
    if "tide" in root.unusable or "pool" in root:
        tide.unusable.add("pool")
    tide.require("pool", '["tin-highlands", "salt-flats", "kelp-forest"]')

    spellings: dict[str, str] = {}
    defaults = TuningAsRead(0, default_tuning(units or WALL_UNITS), frozenset(), (), {})
    drafts = [_overlay(defaults, tide, origin or 0, units, spellings)]
    earlier, of_what = origin, "the origin"
    for table in root.tables("change", keys.MOST_CHANGES):
        table.allow(keys.CHANGE, keys.SPELLINGS, keys.HOMES | _BEYOND_CHANGE)
        on_wall = units is WALL_UNITS
        table.require("at", "2027-03-01T00:00:00Z" if on_wall else "144000")
        at = table.get("at", read_moment if on_wall else read_tick, None) if units else None
        if at is not None and earlier is not None and at <= earlier:
            spell = spell_time if on_wall else str
            table.report(
                rules.CHANGE_ORDER,
                "at",
                f"This change is at {spell(at)}, which is not after {of_what}, {spell(earlier)}.",
                "List changes earliest first, each with its own time after the origin.",
            )
        if on_wall:
            check_bare_time(table, "at")
        if at is None or origin is None:
            table.unusable.add("at")
        if at is not None:
            earlier, of_what = at, "the change before it"
        drafts.append(_overlay(drafts[-1], table, at or 0, units, spellings))
    return drafts


def read_length(units: Units, least: int, value: object) -> int:
    duration = units.read(value)
    if duration < least:
        bound = "more than 0" if least else "0 or more"
        raise BadValue(f"Found {quoted(value)}; it must be {bound}.", "Use a longer duration.")
    return duration


def read_names(table: Section, key: str, limit: int | None, repeated: Rule) -> tuple[str, ...]:
    """A list of one or more names, no two alike."""
    seen: dict[str, str] = {}

    def read_new_name(value: object) -> str:
        name = read_name(value)
        if (twin := seen.get(likeness(name))) is not None:
            help = "Remove one, or give it a name of its own."
            raise BadValue(_twins(name, twin), help, repeated)
        seen[likeness(name)] = name
        return name

    names = table.items(key, read_new_name, limit)
    if not names and key not in table.unusable:
        table.report(BAD_VALUE, key, f"{key}: The list is empty.", "List at least one name.")
    return tuple(names)


def check_bare_time(table: Section, key: str) -> None:
    t = table.data.get(key)
    if type(t) is int and key not in table.unusable and (meant := moment_meant(t)):
        when = spell_time(t) if to_datetime(t) else "after the year 9999"
        message = f"{key} = {t} is read as Unix seconds, which is {when}."
        help = f"If you mean {spell_time(meant)}, write that, with no quotes."
        table.problems.append(rules.BARE_TIME.at((*table.path, key), message, help))


def _overlay(
    before: TuningAsRead, table: Section, at: int, units: Units | None, spellings: dict[str, str]
) -> TuningAsRead:
    readers: dict[str, Callable[[Any], object]] = {
        "arrival_window_frac": _read_fraction,
        "drift_out_window_frac": _read_fraction,
    }
    if units:
        # A window or gap of zero or less has a rule of its own.
        readers |= dict.fromkeys(("dock_window", "gap"), units.read)
        readers |= dict.fromkeys(("preload_lead", "eviction_grace"), partial(read_length, units, 0))
    else:
        table.unusable.update(DURATION_KNOBS)

    knobs: dict[str, Any] = {
        knob: table.get(knob, read, None) for knob, read in readers.items() if knob in table
    }
    if "sockets" in table:
        knobs |= _read_sockets(table)
    if "pool" in table:
        knobs["pool"] = read_names(table, "pool", keys.MOST_LANDS, rules.DUPLICATE_LAND)
        _check_spellings(table, knobs["pool"], spellings)
    if units is WALL_UNITS:
        _check_bare_durations(table)

    tuning = replace(before.tuning, **{k: v for k, v in knobs.items() if k not in table.unusable})
    if tuning.cycle > LATEST_TIME and ("gap" in table or "dock_window" in table):
        message = "The cycle, window + gap, is past the limit of 2^62."
        table.report(OVER_LIMIT, "gap", message, "Shorten the window or the gap.")
    return TuningAsRead(
        at,
        tuning,
        unusable=before.unusable.difference(knobs).union(table.unusable),
        table=table.path,
        set_in=before.set_in | dict.fromkeys(knobs, table.path),
    )


def _read_sockets(table: Section) -> dict[str, Any]:
    if isinstance(table.data["sockets"], list):
        names = read_names(table, "sockets", keys.MOST_SOCKETS, BAD_VALUE)
        return {"sockets": len(names), "socket_names": names}
    count = table.get("sockets", partial(read_integer, least=1, most=keys.MOST_SOCKETS), 1)
    return {"sockets": count, "socket_names": ()}


def _read_fraction(value: object) -> float:
    number = read_number(value)
    if not 0 <= number <= 1:
        help = f"For {number:g}%, write {number / 100:g}." if 1 < number <= 100 else "Try 0.15."
        raise BadValue(f"Found {quoted(value)}, and a fraction runs from 0 to 1.", help)
    return number


def _check_spellings(table: Section, pool: Iterable[str], spellings: dict[str, str]) -> None:
    """A land respelt in a later pool would be a new land to the deck and to saves."""
    if "pool" in table.unusable:
        return
    for place, land in enumerate(pool):
        twin = spellings.setdefault(likeness(land), land)
        if twin != land:
            key = (*table.path, "pool", place)
            help = f"Spell it {quoted(twin)}, as the earlier pool does."
            table.problems.append(rules.DUPLICATE_LAND.at(key, _twins(land, twin), help))


def _twins(name: str, twin: str) -> str:
    if name == twin:
        return f"{quoted(name)} is listed twice."
    return f"{quoted(name)} and {quoted(twin)} differ only in case, spacing or Unicode form."


def _check_bare_durations(table: Section) -> None:
    for knob in ("dock_window", "gap"):
        value = table.data.get(knob)
        if type(value) is int and 0 < value < HOUR:
            table.problems.append(
                rules.BARE_DURATION.at(
                    (*table.path, knob),
                    f"{knob} = {value} means {value}s: a bare number is seconds.",
                    f'For hours, write "{value}h". If you do mean seconds, write "{value}s".',
                )
            )
