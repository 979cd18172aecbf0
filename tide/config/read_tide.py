"""Read [tide] and each [[change]] into tunings, as far as they can be read."""

from dataclasses import replace
from typing import Any

from tide.config import keys
from tide.config.checks.changes import check_order, check_something_changes
from tide.config.checks.names import check_spellings
from tide.config.checks.numbers import check_bare_durations, check_bare_time
from tide.config.durations import WALL_UNITS, Units
from tide.config.lint import TuningAsRead
from tide.schedule import Tuning
from tide.schedule.errors import LATEST_TIME
from tide.source import Section
from tide.source.rules import OVER_LIMIT

DURATION_KNOBS = tuple(name for name, key in keys.TIDE.items() if key.kind.needs_units)

_HOMES_FROM_A_CHANGE = keys.HOMES | {
    key: f"out: no change can alter the {key}, and a new one makes a different world"
    for key in ("seed", "origin")
}


def read_tunings(root: Section, origin: int | None, units: Units | None) -> list[TuningAsRead]:
    """[tide], then each change. An origin or units of None means that they were bad."""
    tide = root.table("tide")
    keys.allow_only(tide, keys.TIDE)
    if "tide" in root.unusable or "pool" in root:
        tide.unusable.add("pool")
    knobs = keys.read(tide, keys.TIDE, units)
    defaults = {name: key.default_in(units or WALL_UNITS) for name, key in keys.TIDE.items()}
    defaults["pool"] = ()
    unread = TuningAsRead(origin or 0, Tuning(**defaults), frozenset(), (), {})
    spellings: dict[str, str] = {}
    tunings = [_overlay(unread, tide, knobs, units=units, spellings=spellings)]

    earlier, of_what = origin, "the origin"
    for table in root.tables("change", keys.MOST_CHANGES):
        keys.allow_only(table, keys.CHANGE, _HOMES_FROM_A_CHANGE)
        if units is not WALL_UNITS:
            table.require("at", "144000")
        knobs = keys.read(table, keys.CHANGE, units)
        at = knobs.pop("at")
        if at is not None and earlier is not None and units:
            check_order(table, at, earlier=earlier, of_what=of_what, units=units)
        if units is WALL_UNITS:
            check_bare_time(table, "at")
        if origin is None:
            table.unusable.add("at")
        if at is not None:
            earlier, of_what = at, "the change before it"
        before = replace(tunings[-1], at=at or 0)
        tunings.append(_overlay(before, table, knobs, units=units, spellings=spellings))
        if not table.unusable and before.unusable.isdisjoint(table.data):
            check_something_changes(table, before.tuning, tunings[-1].tuning)
    return tunings


def _overlay(
    before: TuningAsRead,
    table: Section,
    knobs: dict[str, Any],
    *,
    units: Units | None,
    spellings: dict[str, str],
) -> TuningAsRead:
    given = [knob for knob in knobs if knob in table]
    good = {knob: knobs[knob] for knob in given if knob not in table.unusable}
    if isinstance(sockets := good.get("sockets"), tuple):
        good |= {"sockets": len(sockets), "socket_names": sockets}
    elif sockets:
        good["socket_names"] = ()
    check_spellings(table, good.get("pool", ()), spellings)
    if units is WALL_UNITS:
        check_bare_durations(table)

    tuning = replace(before.tuning, **good)
    if tuning.cycle > LATEST_TIME and ("gap" in table or "dock_window" in table):
        message = "The cycle, window + gap, is past the limit of 2^62."
        table.report(OVER_LIMIT, "gap", message, "Shorten the window or the gap.")
    return TuningAsRead(
        before.at,
        tuning,
        unusable=before.unusable.difference(given).union(table.unusable),
        table=table.path,
        set_in=before.set_in | dict.fromkeys(given, table.path),
    )
