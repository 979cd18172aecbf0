"""The rules on one tuning: errors if the game cannot run it, and warnings if it plays badly."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from tide.common.wording import counted, listed, sentence
from tide.config.checks.slips import tide_example
from tide.config.durations import Units
from tide.config.keys import MOST_SOCKETS
from tide.config.targets import ROUND_LENGTH, VISIBLE_VIOLET, WORST_CASE, Target, Targets
from tide.schedule import Tuning
from tide.source.findings import Rule, Severity

# A message, and the fix.
Complaint = tuple[str, str] | None
Test = Callable[[Tuning, Targets, Units], Complaint]

_TIMING = ("sockets", "dock_window", "gap")
# "slot" is no key: it is unusable when the sockets do not divide the cycle.
POOL_AND_SLOT = ("pool", *_TIMING, "slot")


class Check(NamedTuple):
    """A rule with its test, which `reads` these knobs, the likeliest culprit first.

    It stands aside if one of them is bad. When it fires, the knob that it `invalidates` is bad too,
    so one fault gives one finding.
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


@check(
    "window-empty",
    "error",
    summary="The dock window is zero or less.",
    why="A socket with no window never has a land.",
    example=tide_example(3, 'dock_window = "0h"'),
    reads=("dock_window",),
    invalidates="dock_window",
)
def window_empty(tuning: Tuning, _: Targets, units: Units) -> Complaint:
    if tuning.dock_window > 0:
        return None
    return (
        f"The dock window is {units.spell(tuning.dock_window)}; it must be more than 0.",
        'Give lands time to stay, as in dock_window = "44h".',
    )


@check(
    "window-fills-cycle",
    "error",
    summary="The gap is zero or less, so the window fills the whole cycle (window + gap).",
    why="A socket would never stand empty, and absence is the point of the tide.",
    example=tide_example(3, 'gap = "0h"'),
    reads=("gap",),
    invalidates="gap",
)
def window_fills_cycle(tuning: Tuning, _: Targets, units: Units) -> Complaint:
    if tuning.gap > 0:
        return None
    return (
        f"The gap is {units.spell(tuning.gap)}; it must be more than 0, or the window fills "
        "the whole cycle.",
        'Give sockets time to stand empty, as in gap = "28h".',
    )


@check(
    "sockets-divide-cycle",
    "error",
    summary="The number of sockets does not divide the cycle (window + gap).",
    why="Sockets take turns at even intervals, which must be whole seconds or ticks.",
    example=tide_example(9, "sockets = 7"),
    reads=_TIMING,
    invalidates="slot",
)
def sockets_divide_cycle(tuning: Tuning, _: Targets, units: Units) -> Complaint:
    sockets, cycle = tuning.sockets, tuning.cycle
    if cycle % sockets == 0:
        return None
    divisors = [count for count in range(1, MOST_SOCKETS + 1) if cycle % count == 0]
    nearest = sorted(sorted(divisors, key=lambda count: abs(count - sockets))[:8])
    counts = listed(map(str, nearest), "or")
    gap, *round_gap = dict.fromkeys(
        gap for step in (1, units.hour) if (gap := _nearest_gap(tuning, step))
    )
    in_hours = f' (in whole hours, "{units.spell(round_gap[0])}")' if round_gap else ""
    return (
        f"{sockets} sockets do not divide the cycle of {units.spell(cycle)} "
        f"({cycle:,} {units.base}s).",
        f"Use {counts} sockets, or keep {sockets} with the nearest gap that works: "
        f'gap = "{units.spell(gap)}" ({gap} {units.base}s){in_hours}.',
    )


@check(
    "deck-too-small",
    "error",
    summary="The pool has too few lands for the number that are docked at once.",
    why="Each round deals every land once, and some are still docked when the next round "
    "begins. Unless the pool has more than twice that many, a land could be dealt while it "
    "is still in.",
    example=tide_example(4, "sockets = 4"),
    reads=("pool", *_TIMING),
    invalidates="pool",
)
def deck_too_small(tuning: Tuning, _: Targets, units: Units) -> Complaint:
    lands, overlap = len(tuning.pool), tuning.overlap
    if lands > 2 * overlap:
        return None
    most_overlap = (lands - 1) // 2
    longest = ((most_overlap + 1) * tuning.cycle - 1) // tuning.sockets
    help = f"Add {2 * overlap + 1 - lands} more"
    if window := longest // units.hour * units.hour or longest:
        help += (
            f", or keep the cycle with a window under {units.spell(longest + 1)}: "
            f"{window_and_gap(tuning, window, units)}"
        )
    return (
        f"The pool has {lands}, and needs at least {2 * overlap + 1} lands: with "
        f"{tuning.sockets} sockets and a window of {units.spell(tuning.dock_window)}, "
        f"{counted(overlap, 'land')} of one round can still be docked as the next round begins.",
        f"{help}.",
    )


@check(
    "tint-overlap",
    "error",
    summary="The arrival and drift-out fractions add up to more than 1.",
    why="A land would be arriving and departing at once, and no blend of the two is defined.",
    example=tide_example(3, "arrival_window_frac = 0.8"),
    reads=("arrival_window_frac", "drift_out_window_frac"),
)
def tint_overlap(tuning: Tuning, _: Targets, __: Units) -> Complaint:
    arrival = Fraction(str(tuning.arrival_window_frac))
    drift_out = Fraction(str(tuning.drift_out_window_frac))
    if arrival + drift_out <= 1:
        return None
    return (
        f"arrival_window_frac {float(arrival)} and drift_out_window_frac {float(drift_out)} "
        f"add up to {float(arrival + drift_out)}; the most is 1.",
        f"Lower arrival_window_frac to {float(1 - drift_out)}, or drift_out_window_frac to "
        f"{float(1 - arrival)}.",
    )


def _nearest_gap(tuning: Tuning, step: int) -> int | None:
    """The multiple of `step` nearest today's gap that lets the sockets divide the cycle."""
    middle = tuning.gap // step
    gaps = (n * step for n in range(max(1, middle - tuning.sockets), middle + tuning.sockets + 1))
    working = (gap for gap in gaps if (tuning.dock_window + gap) % tuning.sockets == 0)
    return min(working, key=lambda gap: abs(gap - tuning.gap), default=None)


@check(
    "shore-can-empty",
    "warning",
    summary="With several sockets, the window is shorter than the time between dockings.",
    why="Several sockets are meant to keep some land in reach at all times.",
    example=tide_example(3, "sockets = 2", 'dock_window = "40h"', 'gap = "50h"'),
    reads=("dock_window", "gap", "sockets", "slot"),
)
def shore_can_empty(tuning: Tuning, _: Targets, units: Units) -> Complaint:
    if tuning.sockets < 2 or tuning.dock_window >= tuning.slot:
        return None
    return (
        f"The window is {units.spell(tuning.dock_window)} but lands dock "
        f"{units.spell(tuning.slot)} apart, so every socket is empty for "
        f"{units.spell(tuning.slot - tuning.dock_window)} before each docking.",
        f"To keep the cycle and close that hole, use {window_and_gap(tuning, tuning.slot, units)}.",
    )


@check(
    ROUND_LENGTH.rule,
    "warning",
    summary="A round takes longer than the round_length target.",
    why="A round, in which every land docks once, is the average wait for a missed land.",
    example=tide_example(7, "sockets = 2", "[targets]", 'worst_case = "20d"'),
    reads=POOL_AND_SLOT,
)
def round_too_long(tuning: Tuning, targets: Targets, units: Units) -> Complaint:
    if not (target := targets.round_length) or not targets.excess(ROUND_LENGTH, tuning):
        return None
    return (
        _missed(ROUND_LENGTH, tuning, target, units),
        _quicken(tuning, target // tuning.slot, target // len(tuning.pool), "round_length", units),
    )


@check(
    WORST_CASE.rule,
    "warning",
    summary="The guaranteed longest wait for a land is over the worst_case target.",
    why="This is the figure in the promise to players: never longer than this.",
    example=tide_example(6, "sockets = 2"),
    reads=POOL_AND_SLOT,
)
def worst_case_too_long(tuning: Tuning, targets: Targets, units: Units) -> Complaint:
    if not (target := targets.worst_case) or not targets.excess(WORST_CASE, tuning):
        return None
    most_lands = (target // tuning.slot + 1) // 2
    longest_slot = target // (tuning.longest_wait // tuning.slot)
    return (
        _missed(WORST_CASE, tuning, target, units),
        _quicken(tuning, most_lands, longest_slot, "worst_case", units),
    )


@check(
    VISIBLE_VIOLET.rule,
    "warning",
    summary="The violet sky before a land leaves shows for less than the visible_violet target.",
    why="Violet is the only notice that a land is leaving, and should span an evening's play.",
    example=tide_example(3, "drift_out_window_frac = 0.2"),
    reads=("drift_out_window_frac", "dock_window"),
)
def violet_too_short(tuning: Tuning, targets: Targets, units: Units) -> Complaint:
    if not (target := targets.visible_violet) or not targets.excess(VISIBLE_VIOLET, tuning):
        return None
    fixes = []
    hundredths = -(-250 * target // tuning.dock_window)
    if hundredths / 100 + tuning.arrival_window_frac <= 1:
        fixes.append(f"raise drift_out_window_frac to {hundredths / 100}")
    if tuning.visible_violet:
        window = -(-target * tuning.dock_window // tuning.visible_violet)
        fixes.append(f"lengthen the window to {units.spell(window)}")
    fixes.append("lower visible_violet under [targets]")
    return _missed(VISIBLE_VIOLET, tuning, target, units), _sentence(fixes)


@check(
    "fixed-rotation",
    "warning",
    summary="The pool has only one or two lands.",
    why="Every round then repeats the one before, and there is nothing to discover.",
    example=tide_example(2),
    reads=("pool",),
)
def fixed_rotation(tuning: Tuning, _: Targets, __: Units) -> Complaint:
    if len(tuning.pool) > 2:
        return None
    rotation = (
        "1 land, which always returns" if len(tuning.pool) == 1 else "2 lands, which alternate"
    )
    return f"The pool has {rotation}.", "Use at least 3 lands for a deck that varies."


@check(
    "repetitive-deck",
    "warning",
    summary="The pool has no more lands than there are sockets.",
    why="Every land is then back about once a cycle, so none is ever missed.",
    example=tide_example(4, "sockets = 4", 'dock_window = "40h"', 'gap = "48h"'),
    reads=POOL_AND_SLOT,
)
def repetitive_deck(tuning: Tuning, _: Targets, __: Units) -> Complaint:
    if not 2 < len(tuning.pool) <= tuning.sockets:
        return None
    return (
        f"The pool has {len(tuning.pool)} lands for {tuning.sockets} sockets, so a whole round "
        "is dealt in each cycle.",
        f"Use at least {tuning.sockets + 1} lands, or fewer sockets.",
    )


@check(
    "dense-deck",
    "warning",
    summary="Over 4 lands stay docked from one round into the next, and the pool is smaller "
    "than that number squared.",
    why="Each round may then depend on all those before it, so working out what is docked "
    "gets slower as the world ages, here and in the game.",
    example=tide_example(11, "sockets = 9"),
    reads=POOL_AND_SLOT,
)
def dense_deck(tuning: Tuning, _: Targets, __: Units) -> Complaint:
    if not tuning.is_dense:
        return None
    return (
        f"The pool has {len(tuning.pool)} lands, and {tuning.overlap} stay docked from one round "
        f"into the next. It takes {tuning.overlap**2} lands to keep answers quick at any date.",
        f"Use at least {tuning.overlap**2} lands, a shorter window or fewer sockets. An origin "
        "near the launch keeps answers quick meanwhile.",
    )


def _missed(target: Target, tuning: Tuning, limit: int, units: Units) -> str:
    found = target.missed.format(units.spell(int(target.figure_of(tuning))))
    side = "short of" if target.is_least else "past"
    return sentence(f"{found}, {side} the target of {units.spell(limit)}")


def _quicken(tuning: Tuning, most_lands: int, longest_slot: int, target: str, units: Units) -> str:
    fixes = []
    if most_lands > max(2, 2 * tuning.overlap):
        fixes.append(f"use at most {most_lands} lands")
    if longest_slot:
        fixes.append(f"bring window + gap within {units.spell(longest_slot * tuning.sockets)}")
    return _sentence([*fixes, f"raise {target} under [targets]"])


def _sentence(fixes: list[str]) -> str:
    return sentence(", or ".join(fixes))


# In order: a check stands aside once an earlier one has found a knob that it reads to be bad.
CHECKS = (
    *(window_empty, window_fills_cycle, sockets_divide_cycle, deck_too_small, tint_overlap),
    *(shore_can_empty, round_too_long, worst_case_too_long, violet_too_short),
    *(fixed_rotation, repetitive_deck, dense_deck),
)
