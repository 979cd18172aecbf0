"""Every key of a config, once, with its reader and its default.

The loader, the JSON Schema and `tide init` all read this.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from game_calendar import GameCalendar
from tide.config import kinds
from tide.config.durations import WALL_UNITS, Units
from tide.config.kinds import MOST_LANDS as MOST_LANDS
from tide.config.kinds import MOST_SOCKETS as MOST_SOCKETS
from tide.config.kinds import Kind
from tide.config.unsupported import refuse_unsupported
from tide.source import Section

FORMAT = 1
MOST_CHANGES = 1000


class Key(NamedTuple):
    """One key of a config.

    Defaults are as a config would write them. `wall_default` wins on a wall clock.

    A key that must be given has an example in `required`.
    """

    about: str
    kind: Kind
    default: Any = None
    wall_default: Any = None
    required: str = ""

    def default_in(self, units: Units) -> Any:
        written = (self.wall_default if units is WALL_UNITS else None) or self.default
        is_duration = self.kind.needs_units and isinstance(written, str)
        return int(units.total(written)) if is_duration else written


Keys = Mapping[str, Key]

_USUAL = GameCalendar()

TOP = {
    "format": Key("The version of this file's format.", Kind({"const": FORMAT}), FORMAT),
    "name": Key("The world's name, for headings.", kinds.NAME),
    "seed": Key("The world's seed; --seed wins. Quote one of 2^63 or more.", kinds.SEED),
}
CLOCK = {
    "kind": Key(
        '"wall" for real time, or "ticks" for a game clock.', kinds.choice("wall", "ticks"), "wall"
    ),
    "origin": Key("When the world begins, on a wall clock. Default: Unix 0.", kinds.MOMENT, 0),
    "ticks_per_second": Key(
        "The pace of play at 1x. It changes no date and no docking.", kinds.RATE, 10.0
    ),
}
TIDE = {
    "sockets": Key("How many places lands dock at, or a list of their names.", kinds.SOCKETS, 1),
    "dock_window": Key("How long a land stays.", kinds.WINDOW_OR_GAP, "44h"),
    "gap": Key("How long its socket then stands empty.", kinds.WINDOW_OR_GAP, "28h"),
    "pool": Key(
        "The lands. Their order feeds the shuffle, so keep it once there are saves.",
        kinds.LANDS,
        required='["tin-highlands", "salt-flats", "kelp-forest"]',
    ),
    "arrival_window_frac": Key(
        "The first share of a stay, when the sky is amber.", kinds.FRACTION, 0.15
    ),
    "drift_out_window_frac": Key(
        "The last share; violet shows in its final 40%.", kinds.FRACTION, 0.25
    ),
    "preload_lead": Key(
        "How long a land is seen approaching before it docks.",
        kinds.DURATION,
        0,
        wall_default="10m",
    ),
    "eviction_grace": Key(
        "How long it is seen casting off after it leaves.", kinds.DURATION, 0, wall_default="20s"
    ),
}
NEXT_ROUND = "next-round"

ACCEPTABLE = ("promise", "cut", "target", "guarantee")

CHANGE = {
    "at": Key(
        "The earliest that this change may take effect.",
        kinds.MOMENT,
        required="2027-03-01T00:00:00Z",
    ),
    "starts": Key(
        '"next-round" makes even new sockets wait for a round to begin.',
        kinds.choice("at-once", NEXT_ROUND),
        "at-once",
    ),
    "accept": Key(
        "Kinds of concern that this change is known to raise, so that --strict passes.",
        kinds.some_of(*ACCEPTABLE),
        frozenset(),
    ),
    **{name: Key(key.about, key.kind) for name, key in TIDE.items()},
}
SAVES = {
    "own_origin": Key(
        "Whether each save begins when it is created, from the origin on.", kinds.FLAG, False
    ),
    "install_delay": Key("The longest that a change takes to reach a save.", kinds.DURATION, 0),
}

PACING_TARGETS = {
    "threats": Key(
        "Warn if a contract has fewer threats than the first, or more than the second.",
        kinds.LEAST_AND_MOST,
    ),
    "longest_lull": Key("Warn if a contract goes longer than this with no threat.", kinds.LENGTH),
}
TARGETS = {
    "round_length": Key(
        "Warn if a round, in which every land docks once, takes longer than this.",
        kinds.LENGTH,
        wall_default="9d",
    ),
    "worst_case": Key(
        "Warn if a land can be away longer than this, dock to dock.",
        kinds.LENGTH,
        wall_default="15d",
    ),
    "visible_violet": Key(
        "Warn if violet shows for less than this.", kinds.DURATION, wall_default="4h"
    ),
    "min_window": Key("The shortest window that tune may propose.", kinds.DURATION),
    "min_gap": Key("The shortest gap that tune may propose.", kinds.DURATION),
    **PACING_TARGETS,
}
LINT = {"ignore": Key("Warnings to silence in this file.", Kind({"type": "array"}))}
PLAYER = {
    "name": Key("What to call this player.", kinds.NAME, required='"weeknights"'),
    "timezone": Key(
        'A zone, such as "Europe/Amsterdam".', kinds.TEXT, required='"Europe/Amsterdam"'
    ),
    "plays": Key(
        'Weekly hours, such as "Mon-Thu 19:00-22:00".',
        kinds.TEXTS,
        required='["Mon-Thu 19:00-22:00"]',
    ),
    "weight": Key("How many people this player stands for. Default: 1.", kinds.WEIGHT, 1),
}
CALENDAR = {
    "ticks_per_hour": Key("Ticks in a game hour.", kinds.COUNT, _USUAL.ticks_per_hour),
    "hours_per_day": Key("Hours in a game day.", kinds.COUNT, _USUAL.hours_per_day),
    "days_per_month": Key(
        "Days in a month, which is one orbit.", kinds.COUNT, _USUAL.days_per_month
    ),
    "months_per_season": Key("Months in a season.", kinds.COUNT, _USUAL.months_per_season),
    "seasons": Key("The seasons of a year, in order.", kinds.NAMES, _USUAL.seasons),
    "daylight": Key(
        "Day lasts from the first hour up to the second.", kinds.HOURS, _USUAL.daylight
    ),
    "contract_days": Key("The length of a run.", kinds.COUNT, 60),
    "landing": Key(
        'The month of landing: "late winter", or its number. Default: from the seed.', kinds.MONTH
    ),
}
EVENT = {
    "name": Key("What to call this event.", kinds.NAME, required='"eclipse"'),
    "every": Key("From one start to the next.", kinds.LENGTH, required='"1 month"'),
    "offset": Key("From absolute tick 0 to one of its starts. Default: 0.", kinds.DURATION, 0),
    "lasts": Key("How long it is active. Default: one tick.", kinds.LENGTH, 1),
}
# These move no tick: they only tell the linter and `calendar --pacing` what an event is for.
EVENT_MARKS = {
    "threat": Key("Whether it counts as a threat, for pacing.", kinds.FLAG, False),
    "needs": Key(
        'Warn if it falls outside the "day", or the "night".', kinds.choice("day", "night")
    ),
}

TABLES = ("clock", "tide", "labels", "change", "saves", "targets", "lint", "player", "calendar")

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
    **dict.fromkeys(("threats", "isthreat"), "threat"),
    **dict.fromkeys(("threat", "threatcount"), "threats"),
    **dict.fromkeys(("lull", "maxlull"), "longest_lull"),
}

# Where a key belongs, for one that strays into another table.
HOMES = {
    **dict.fromkeys(EVENT_MARKS, "under a [[calendar.event]]"),
    **dict.fromkeys(CALENDAR, "under [calendar]"),
    **dict.fromkeys(TARGETS, "under [targets]"),
    **dict.fromkeys(CLOCK, "under [clock]"),
    **dict.fromkeys(SAVES, "under [saves]"),
    **dict.fromkeys(TIDE, "under [tide]"),
    **dict.fromkeys(TOP, "to the top of the file, above every [table]"),
    **dict.fromkeys(("C", "cycle"), "out: the cycle is always dock_window + gap"),
    "ticks_per_day": "out: a day is always ticks_per_hour times hours_per_day",
    "ignore": "under [lint]",
    "starts": "under the [[change]] that is to wait",
    "accept": "under the [[change]] that raises the concern",
}


def allow_only(table: Section, names: Collection[str], homes: Mapping[str, str] = HOMES) -> None:
    """Report every other key, with the best advice that there is for it."""
    refuse_unsupported(table)
    table.allow(names, SPELLINGS, homes)


def read(table: Section, declared: Keys, units: Units | None = WALL_UNITS) -> dict[str, Any]:
    """Each key's value, or its default if it is left out or bad.

    `units` is None if the config has them wrong. No duration is usable then.
    """
    values = {}
    for name, key in declared.items():
        if key.required:
            table.require(name, key.required)
        if key.kind.needs_units and units is None:
            table.unusable.add(name)
        if key.kind.read and name in table and name not in table.unusable:
            values[name] = key.kind.read(table, name, units or WALL_UNITS)
        if name not in values or name in table.unusable:
            values[name] = key.default_in(units or WALL_UNITS)
    return values
