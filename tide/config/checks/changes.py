"""A [[change]] that is out of order, or changes nothing."""

from tide.common.wording import listed
from tide.config.checks.examples import tide_example
from tide.config.durations import WALL_UNITS, Units
from tide.config.times import spell_time
from tide.schedule import Tuning
from tide.source import Rule, Section

CHANGE_ORDER = Rule(
    "change-order",
    "error",
    "A change is not later than the origin, or than the change before it.",
    "Each change builds on the one before, so their order must be the order of time.",
    tide_example(
        3,
        *("[[change]]", "at = 2027-06-01T00:00:00Z", "eviction_grace = 30"),
        *("[[change]]", "at = 2027-03-01T00:00:00Z", "eviction_grace = 15"),
    ),
)


def check_order(table: Section, at: int, *, earlier: int, of_what: str, units: Units) -> None:
    if at <= earlier:
        spell = spell_time if units is WALL_UNITS else str
        table.report(
            CHANGE_ORDER,
            "at",
            f"This change is at {spell(at)}, which is not after {of_what}, {spell(earlier)}.",
            "List changes earliest first, each with its own time after the origin.",
        )


EMPTY_CHANGE = Rule(
    "empty-change",
    "warning",
    "A change sets nothing, or only values that are already set.",
    "The new values were probably left out, or written under another heading.",
    tide_example(3, "[[change]]", "at = 2027-03-01T00:00:00Z"),
)


def check_something_changes(table: Section, before: Tuning, after: Tuning) -> None:
    if after != before:
        return
    message = "This change has a time, but sets nothing."
    if knobs := [key for key in table.data if key != "at"]:
        message = f"This change leaves {listed(knobs)} as before, so it changes nothing."
    help = "Below `at`, give the keys of [tide] that should differ from then on; or remove it."
    table.warn(EMPTY_CHANGE, "at", message, help)
