"""What designers ask of a config that the game does not do: why not, and the nearest thing."""

import re
from typing import NamedTuple

from tide.source import Section
from tide.source.findings import BAD_VALUE, UNKNOWN_KEY


class MissingFeature(NamedTuple):
    """A feature that a config may ask for, and tide lacks.

    It shows in one of `tables` as a key like `stray`, or as one of `singles` given several values.
    `stray` is matched without case or underscores.
    """

    tables: tuple[str, ...]
    why_not: str
    nearest: str
    stray: str = "(?!)"
    singles: tuple[str, ...] = ()


_TUNINGS = ("tide", "change")
_MISSING_FEATURES = (
    MissingFeature(
        ("", "calendar"),
        "Months cannot differ in length: each is one orbit, so a date is plain division.",
        "Give days_per_month one number. A short festival can be a [[calendar.event]] with "
        'every = "1 year".',
        stray="month(lengths?|days)|intercalary.*",
        singles=("days_per_month",),
    ),
    MissingFeature(
        ("calendar",),
        "Seasons cannot differ in length, so that every date is plain division.",
        "Give months_per_season one number, and seasons a list of names. For a long winter, list "
        'two seasons: "winter" and "deep winter".',
        stray="seasonlengths?",
        singles=("months_per_season", "seasons"),
    ),
    MissingFeature(
        ("calendar",),
        "Every day is alike, in its length and its daylight, whatever the season.",
        "Give one value for the whole year. A dark spell can be a [[calendar.event]].",
        singles=("ticks_per_hour", "hours_per_day", "daylight"),
    ),
    MissingFeature(
        ("calendar",),
        "A year has no length of its own: it is the seasons, each of months_per_season months.",
        "Set seasons and months_per_season so that they multiply to the months that you want.",
        stray="months?(peryear|inyear|count)|(days|ticks)(per|in)year|yearlength",
    ),
    MissingFeature(
        ("calendar",),
        "This is worked out from the other units, so that they always divide evenly.",
        "Set ticks_per_hour, hours_per_day, days_per_month, months_per_season and seasons.",
        stray="(days|ticks|hours)perseason|(ticks|hours)permonth|seasonsperyear",
    ),
    MissingFeature(
        ("calendar",),
        "There are no leap days: every year is as long as the last, so a date is plain division.",
        'Something that comes every few years can be a [[calendar.event]] with every = "4 years".',
        stray="leap.*",
    ),
    MissingFeature(
        ("calendar",),
        "The calendar has no weeks or minutes: only ticks, hours, days, months, seasons and years.",
        'Something weekly can be a [[calendar.event]] with every = "7d".',
        stray=".*week.*|.*minute.*|daynames",
    ),
    MissingFeature(
        ("calendar",),
        "Months have no names or lengths of their own: each is days_per_month long, and is "
        "early, mid or late in its season.",
        "To name each month, set months_per_season = 1 and list the names as the seasons.",
        stray="months|monthnames",
    ),
    MissingFeature(
        ("", *_TUNINGS),
        "Lands have no weights: each docks exactly once a round, which is what guarantees the "
        "longest wait.",
        "List plain names in the pool. To make a land more common, add a variant under a second "
        "name; to make one rare, bring it in and out with [[change]] tables.",
        stray="(land|pool)?(weights?|rarit(y|ies)|probabilit(y|ies)|chances?|frequenc(y|ies)|odds)",
        singles=("pool",),
    ),
    MissingFeature(
        _TUNINGS,
        "Every land and socket has the same window and gap, with no chance in them, so that "
        "dockings stay evenly spaced.",
        "Give one duration. A [[change]] can alter it from a given time.",
        stray=".*(jitter|variance|random).*",
        singles=("dock_window", "gap"),
    ),
    MissingFeature(
        ("event",),
        "An event has no chance, first date or last date: it repeats evenly for ever, so that "
        "the tick alone says whether it is under way.",
        "Give one `every`, and place it with one `offset`. For an uneven rhythm, add a second "
        "event; for a single time, make `every` longer than a year and a contract together.",
        stray=".*(chance|probability|jitter|random).*|once|repeats?|until|times|count|first.*",
        singles=("every", "offset", "lasts"),
    ),
)
_LISTS = ("pool", "seasons", "daylight")


def refuse_unsupported(table: Section) -> None:
    name = next((part for part in reversed(table.path) if isinstance(part, str)), "")
    for key, value in table.data.items():
        letters = re.sub("[-_ ]", "", key.casefold())
        for feature in (feature for feature in _MISSING_FEATURES if name in feature.tables):
            message = f"{key}: {feature.why_not}"
            if key in feature.singles and _is_several(key, value):
                table.report(BAD_VALUE, key, message, feature.nearest)
            elif len(key) < 40 and re.fullmatch(feature.stray, letters):
                help = _months_advice(table, letters, value) or feature.nearest
                table.report(UNKNOWN_KEY, key, message, help, on_key=True)


def _is_several(key: str, value: object) -> bool:
    if not isinstance(value, list):
        return isinstance(value, dict) and bool(value)
    if key in _LISTS:
        return any(isinstance(item, list | dict) for item in value)
    return len(value) > 1


def _months_advice(table: Section, letters: str, months: object) -> str | None:
    if not letters.startswith("month") or type(months) is not int or not 0 < months < 10**6:
        return None
    names = table.data.get("seasons")
    seasons = len(names) if isinstance(names, list) and names else 4
    if months % seasons == 0:
        return f"With {seasons} seasons, write months_per_season = {months // seasons}."
    return (
        f"{months} months do not split into {seasons} equal seasons. Set months_per_season = 1 "
        f"and list {months} seasons, or take {months + -months % seasons} months, with "
        f"months_per_season = {-(-months // seasons)}."
    )
