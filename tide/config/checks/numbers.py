"""Bare numbers that were probably meant in another unit."""

from tide.config.checks.examples import tide_example
from tide.config.durations import HOUR
from tide.config.times import moment_meant, spell_time, to_datetime
from tide.source import Rule, Section

BARE_DURATION = Rule(
    "bare-duration",
    "warning",
    "A wall-clock window or gap is a bare number under 3,600.",
    "A bare number is seconds, and hours were probably meant.",
    tide_example(3, "gap = 28"),
)


def check_bare_durations(table: Section) -> None:
    for knob in ("dock_window", "gap"):
        value = table.data.get(knob)
        if type(value) is int and 0 < value < HOUR:
            message = f"{knob} = {value} means {value}s: a bare number is seconds."
            help = f'For hours, write "{value}h". If you do mean seconds, write "{value}s".'
            table.warn(BARE_DURATION, knob, message, help)


BARE_TIME = Rule(
    "bare-time",
    "warning",
    "A wall-clock time is a bare number that looks like a year, a date or milliseconds.",
    "A bare number is Unix seconds, which puts these in 1970, or thousands of years off.",
    tide_example(3, "[clock]", "origin = 20270101"),
)


def check_bare_time(table: Section, key: str) -> None:
    t = table.data.get(key)
    if type(t) is int and key not in table.unusable and (meant := moment_meant(t)):
        when = spell_time(t) if to_datetime(t) else "after the year 9999"
        message = f"{key} = {t} is read as Unix seconds, which is {when}."
        help = f"If you mean {spell_time(meant)}, write that, with no quotes."
        table.warn(BARE_TIME, key, message, help)
