"""Every key of a config, once: the loader, the JSON Schema and `tide init` all read this."""

from typing import Any, NamedTuple

FORMAT = 1
MOST_SOCKETS = 64
MOST_LANDS = 1000
MOST_CHANGES = 1000


class Key(NamedTuple):
    about: str
    schema: dict[str, Any]


def _list_of(item: dict[str, Any], most: int | None = None) -> dict[str, Any]:
    limit = {"maxItems": most} if most else {}
    return {"type": "array", "items": item, "minItems": 1, "uniqueItems": True, **limit}


NAME = {"type": "string", "pattern": r"\S"}
_COUNT = {"type": "integer", "minimum": 1}
_DURATION = {"type": ["string", "integer"], "minimum": 0, "pattern": r"\d.*[A-Za-z]"}
_LENGTH = {**_DURATION, "minimum": 1}
_FRACTION = {"type": "number", "minimum": 0, "maximum": 1}
_MOMENT = {"type": ["string", "integer"], "format": "date-time"}

TOP = {
    "format": Key("The version of this file's format.", {"const": FORMAT}),
    "name": Key("The world's name, for headings.", NAME),
    "seed": Key(
        "The world's seed; --seed wins. Quote one of 2^63 or more.",
        {"type": ["integer", "string"], "pattern": r"^\s*[+-]?(0[xX][0-9a-fA-F]+|\d+)\s*$"},
    ),
}
CLOCK = {
    "kind": Key('"wall" for real time, or "ticks" for a game clock.', {"enum": ["wall", "ticks"]}),
    "origin": Key("When the world begins, on a wall clock. Default: Unix 0.", _MOMENT),
    "ticks_per_second": Key(
        "The pace of play at 1x. It changes no date and no docking.",
        {"type": "number", "exclusiveMinimum": 0},
    ),
}
TIDE = {
    "sockets": Key(
        "How many places lands dock at, or a list of their names.",
        {"anyOf": [{**_COUNT, "maximum": MOST_SOCKETS}, _list_of(NAME, MOST_SOCKETS)]},
    ),
    "dock_window": Key("How long a land stays.", _LENGTH),
    "gap": Key("How long its socket then stands empty.", _LENGTH),
    "pool": Key(
        "The lands. Their order feeds the shuffle, so keep it once there are saves.",
        _list_of(NAME, MOST_LANDS),
    ),
    "arrival_window_frac": Key("The first share of a stay, when the sky is amber.", _FRACTION),
    "drift_out_window_frac": Key("The last share; violet shows in its final 40%.", _FRACTION),
    "preload_lead": Key("How long a land is seen approaching before it docks.", _DURATION),
    "eviction_grace": Key("How long it is seen casting off after it leaves.", _DURATION),
}
CHANGE = {"at": Key("The earliest that this change may take effect.", _MOMENT), **TIDE}
TARGETS = {
    "round_length": Key("Warn if a round takes longer than this.", _LENGTH),
    "worst_case": Key("Warn if a land can be away longer than this, dock to dock.", _LENGTH),
    "visible_violet": Key("Warn if violet shows for less than this.", _DURATION),
    "min_window": Key("The shortest window that tune may propose.", _DURATION),
    "min_gap": Key("The shortest gap that tune may propose.", _DURATION),
}
LINT = {"ignore": Key("Warnings to silence in this file.", {"type": "array"})}
PLAYER = {
    "name": Key("What to call this player.", NAME),
    "timezone": Key('An IANA zone, such as "Europe/Amsterdam".', NAME),
    "plays": Key(
        'Weekly hours, such as "Mon-Thu 19:00-22:00".',
        {"type": "array", "items": NAME, "minItems": 1},
    ),
    "weight": Key(
        "How many people this player stands for. Default: 1.",
        {"type": "number", "exclusiveMinimum": 0},
    ),
}
CALENDAR = {
    "ticks_per_hour": Key("Ticks in a game hour.", _COUNT),
    "hours_per_day": Key("Hours in a game day.", _COUNT),
    "days_per_month": Key("Days in a month, which is one orbit.", _COUNT),
    "months_per_season": Key("Months in a season.", _COUNT),
    "seasons": Key("The seasons of a year, in order.", _list_of(NAME)),
    "daylight": Key(
        "Day lasts from the first hour up to the second.",
        {"type": "array", "items": {"type": "integer", "minimum": 0}, "minItems": 2, "maxItems": 2},
    ),
    "contract_days": Key("The length of a run.", _COUNT),
    "landing": Key(
        'The month of landing: "late winter", or its number. Default: from the seed.',
        {"anyOf": [_COUNT, NAME]},
    ),
}
EVENT = {
    "name": Key("What to call this event.", NAME),
    "every": Key("From one start to the next.", _LENGTH),
    "offset": Key("From absolute tick 0 to one of its starts. Default: 0.", _DURATION),
    "lasts": Key("How long it is active. Default: one tick.", _LENGTH),
}

TABLES = ("clock", "tide", "labels", "change", "targets", "lint", "player", "calendar")

# Other names for our keys, such as the design document's, without case or underscores.
SPELLINGS = {
    **dict.fromkeys(("w", "window", "dockwindowseconds", "dockduration"), "dock_window"),
    **dict.fromkeys(("g", "gapseconds"), "gap"),
    **dict.fromkeys(("n", "socketcount"), "sockets"),
    **dict.fromkeys(("d", "deck", "decksize", "lands", "templates", "templatepool"), "pool"),
    **dict.fromkeys(("preloadleadtime", "lead"), "preload_lead"),
    **dict.fromkeys(("tz", "zone"), "timezone"),
    "grace": "eviction_grace",
    "hours": "plays",
    "tps": "ticks_per_second",
    "recurrenceworstcase": "worst_case",
    "version": "format",
}

# Where a key belongs, for one that strays into another table.
HOMES = {
    **dict.fromkeys(CALENDAR, "under [calendar]"),
    **dict.fromkeys(TARGETS, "under [targets]"),
    **dict.fromkeys(CLOCK, "under [clock]"),
    **dict.fromkeys(TIDE, "under [tide]"),
    **dict.fromkeys(TOP, "to the top of the file, above every [table]"),
    **dict.fromkeys(("C", "cycle"), "out: the cycle is always dock_window + gap"),
    "ticks_per_day": "out: a day is always ticks_per_hour times hours_per_day",
    "ignore": "under [lint]",
}
