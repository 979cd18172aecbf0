"""Checks of one tuning. Each says whether its rule is broken, and how to fix it."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from tide.common.wording import listed, sentence
from tide.config import rules
from tide.config.durations import Units
from tide.config.keys import MOST_SOCKETS
from tide.config.world import Targets
from tide.schedule import Tuning
from tide.source import Rule

# A message, and the fix.
Complaint = tuple[str, str] | None


class Check(NamedTuple):
    """`knobs` are what it reads, the likeliest culprit first. It stands aside if one is bad.

    When it fires, `invalidates` become bad too, so that one fault gives one finding.
    """

    rule: Rule
    test: Callable[[Tuning, Targets, Units], Complaint]
    knobs: tuple[str, ...]
    invalidates: tuple[str, ...] = ()


def window_empty(tuning: Tuning, _: Targets, units: Units) -> Complaint:
    if tuning.dock_window > 0:
        return None
    return (
        f"The dock window is {units.spell(tuning.dock_window)}; it must be more than 0.",
        'Give lands time to stay, as in dock_window = "44h".',
    )


def window_fills_cycle(tuning: Tuning, _: Targets, units: Units) -> Complaint:
    if tuning.gap > 0:
        return None
    return (
        f"The gap is {units.spell(tuning.gap)}; it must be more than 0, or the window fills "
        "the whole cycle.",
        'Give sockets time to stand empty, as in gap = "28h".',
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
            f"{_split(tuning, window, units)}"
        )
    return (
        f"The pool has {lands}, and needs at least {2 * overlap + 1} lands: with "
        f"{tuning.sockets} sockets and a window of {units.spell(tuning.dock_window)}, the last "
        f"{overlap} of a round are still in as the next begins.",
        f"{help}.",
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


def shore_can_empty(tuning: Tuning, _: Targets, units: Units) -> Complaint:
    if tuning.sockets < 2 or tuning.dock_window >= tuning.slot:
        return None
    return (
        f"The window is {units.spell(tuning.dock_window)} but lands dock "
        f"{units.spell(tuning.slot)} apart, so every socket is empty for "
        f"{units.spell(tuning.slot - tuning.dock_window)} before each docking.",
        f"To keep the cycle and close that hole, use {_split(tuning, tuning.slot, units)}.",
    )


def round_too_long(tuning: Tuning, targets: Targets, units: Units) -> Complaint:
    target = targets.round_length
    if target is None or tuning.round_length <= target:
        return None
    return (
        f"A round takes {units.spell(tuning.round_length)}, past the target of "
        f"{units.spell(target)}.",
        _quicken(tuning, target // tuning.slot, target // len(tuning.pool), "round_length", units),
    )


def worst_case_too_long(tuning: Tuning, targets: Targets, units: Units) -> Complaint:
    target = targets.worst_case
    if target is None or tuning.worst_case <= target:
        return None
    most_lands = (target // tuning.slot + 1) // 2
    longest_slot = target // (2 * len(tuning.pool) - 1)
    return (
        f"A land can take {units.spell(tuning.worst_case)} to come back, past the target of "
        f"{units.spell(target)}.",
        _quicken(tuning, most_lands, longest_slot, "worst_case", units),
    )


def violet_too_short(tuning: Tuning, targets: Targets, units: Units) -> Complaint:
    target = targets.visible_violet
    if target is None or tuning.visible_violet >= target:
        return None
    fixes = []
    hundredths = -(-250 * target // tuning.dock_window)
    if hundredths / 100 + tuning.arrival_window_frac <= 1:
        fixes.append(f"raise drift_out_window_frac to {hundredths / 100}")
    if tuning.visible_violet:
        window = -(-target * tuning.dock_window // tuning.visible_violet)
        fixes.append(f"lengthen the window to {units.spell(window)}")
    fixes.append("lower visible_violet under [targets]")
    return (
        f"Violet shows for {units.spell(int(tuning.visible_violet))}, short of the target of "
        f"{units.spell(target)}.",
        _sentence(fixes),
    )


def fixed_rotation(tuning: Tuning, _: Targets, __: Units) -> Complaint:
    if len(tuning.pool) > 2:
        return None
    rotation = (
        "1 land, which always returns" if len(tuning.pool) == 1 else "2 lands, which alternate"
    )
    return f"The pool has {rotation}.", "Use at least 3 lands for a deck that varies."


def repetitive_deck(tuning: Tuning, _: Targets, __: Units) -> Complaint:
    if not 2 < len(tuning.pool) <= tuning.sockets:
        return None
    return (
        f"The pool has {len(tuning.pool)} lands for {tuning.sockets} sockets, so a whole round "
        "is dealt in each cycle.",
        f"Use at least {tuning.sockets + 1} lands, or fewer sockets.",
    )


def dense_deck(tuning: Tuning, _: Targets, __: Units) -> Complaint:
    if not tuning.is_dense:
        return None
    return (
        f"The pool has {len(tuning.pool)} lands, and {tuning.overlap} overlap each seam; "
        f"a quick look-back needs {tuning.overlap**2}.",
        f"Use at least {tuning.overlap**2} lands, a shorter window or fewer sockets. An origin "
        "near the launch keeps queries quick meanwhile.",
    )


# "slot" is no key: it is unusable when the sockets do not divide the cycle.
_RHYTHM = ("sockets", "dock_window", "gap")
CHECKS = (
    Check(rules.WINDOW_EMPTY, window_empty, ("dock_window",), invalidates=("dock_window",)),
    Check(rules.WINDOW_FILLS_CYCLE, window_fills_cycle, ("gap",), invalidates=("gap",)),
    Check(rules.SOCKETS_DIVIDE_CYCLE, sockets_divide_cycle, _RHYTHM, invalidates=("slot",)),
    Check(rules.DECK_TOO_SMALL, deck_too_small, ("pool", *_RHYTHM), invalidates=("pool",)),
    Check(rules.TINT_OVERLAP, tint_overlap, ("arrival_window_frac", "drift_out_window_frac")),
    Check(rules.SHORE_CAN_EMPTY, shore_can_empty, ("dock_window", "gap", "sockets", "slot")),
    Check(rules.ROUND_TOO_LONG, round_too_long, ("pool", *_RHYTHM, "slot")),
    Check(rules.WORST_CASE_TOO_LONG, worst_case_too_long, ("pool", *_RHYTHM, "slot")),
    Check(rules.VIOLET_TOO_SHORT, violet_too_short, ("drift_out_window_frac", "dock_window")),
    Check(rules.FIXED_ROTATION, fixed_rotation, ("pool",)),
    Check(rules.REPETITIVE_DECK, repetitive_deck, ("pool", *_RHYTHM, "slot")),
    Check(rules.DENSE_DECK, dense_deck, ("pool", *_RHYTHM, "slot")),
)


def _nearest_gap(tuning: Tuning, step: int) -> int | None:
    """The multiple of `step` nearest today's gap that lets the sockets divide the cycle."""
    middle = tuning.gap // step
    gaps = (n * step for n in range(max(1, middle - tuning.sockets), middle + tuning.sockets + 1))
    working = (gap for gap in gaps if (tuning.dock_window + gap) % tuning.sockets == 0)
    return min(working, key=lambda gap: abs(gap - tuning.gap), default=None)


def _split(tuning: Tuning, window: int, units: Units) -> str:
    return f'dock_window = "{units.spell(window)}" and gap = "{units.spell(tuning.cycle - window)}"'


def _quicken(tuning: Tuning, most_lands: int, longest_slot: int, target: str, units: Units) -> str:
    fixes = []
    if most_lands > max(2, 2 * tuning.overlap):
        fixes.append(f"use at most {most_lands} lands")
    if longest_slot:
        fixes.append(f"bring window + gap within {units.spell(longest_slot * tuning.sockets)}")
    return _sentence([*fixes, f"raise {target} under [targets]"])


def _sentence(fixes: list[str]) -> str:
    return sentence(", or ".join(fixes))
