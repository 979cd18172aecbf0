"""What a check of one tuning is, and the words that such checks share."""

from collections.abc import Callable
from typing import NamedTuple

from tide.config.durations import Units
from tide.config.world import Targets
from tide.schedule import Tuning
from tide.source.findings import Rule, Severity

# A message, and the fix.
Complaint = tuple[str, str] | None
Test = Callable[[Tuning, Targets, Units], Complaint]

RHYTHM = ("sockets", "dock_window", "gap")
# "slot" is no key: it is unusable when the sockets do not divide the cycle.
POOL_AND_SLOT = ("pool", *RHYTHM, "slot")


class Check(NamedTuple):
    """It `reads` these knobs, the likeliest culprit first, and stands aside if one is bad.

    When it fires, the knob that it `invalidates` is bad too, so one fault gives one finding.
    """

    rule: Rule
    test: Test
    reads: tuple[str, ...]
    invalidates: str | None


def check(
    name: str,
    severity: Severity,
    *,
    summary: str,
    why: str,
    example: str,
    reads: tuple[str, ...],
    invalidates: str | None = None,
) -> Callable[[Test], Check]:
    rule = Rule(name, severity, summary, why, example)
    return lambda test: Check(rule, test, reads, invalidates)


def window_and_gap(tuning: Tuning, window: int, units: Units) -> str:
    return f'dock_window = "{units.spell(window)}" and gap = "{units.spell(tuning.cycle - window)}"'
