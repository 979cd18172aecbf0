"""Tunings that run, but miss a target or play badly."""

from tide.common.wording import sentence
from tide.config.checks.examples import tide_example
from tide.config.checks.tuning import POOL_AND_SLOT, Complaint, check, window_and_gap
from tide.config.durations import Units
from tide.config.world import Targets
from tide.schedule import Tuning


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
    "round-too-long",
    "warning",
    summary="A round takes longer than the round_length target.",
    why="A round, in which every land docks once, is the average wait for a missed land.",
    example=tide_example(7, "sockets = 2", "[targets]", 'worst_case = "20d"'),
    reads=POOL_AND_SLOT,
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


@check(
    "worst-case-too-long",
    "warning",
    summary="The guaranteed longest wait for a land is over the worst_case target.",
    why="This is the figure in the promise to players: never longer than this.",
    example=tide_example(6, "sockets = 2"),
    reads=POOL_AND_SLOT,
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


@check(
    "violet-too-short",
    "warning",
    summary="The violet sky before a land leaves shows for less than the visible_violet target.",
    why="Violet is the only notice that a land is leaving, and should span an evening's play.",
    example=tide_example(3, "drift_out_window_frac = 0.2"),
    reads=("drift_out_window_frac", "dock_window"),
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


def _quicken(tuning: Tuning, most_lands: int, longest_slot: int, target: str, units: Units) -> str:
    fixes = []
    if most_lands > max(2, 2 * tuning.overlap):
        fixes.append(f"use at most {most_lands} lands")
    if longest_slot:
        fixes.append(f"bring window + gap within {units.spell(longest_slot * tuning.sockets)}")
    return _sentence([*fixes, f"raise {target} under [targets]"])


def _sentence(fixes: list[str]) -> str:
    return sentence(", or ".join(fixes))


CHECKS = (
    shore_can_empty,
    round_too_long,
    worst_case_too_long,
    violet_too_short,
    fixed_rotation,
    repetitive_deck,
    dense_deck,
)
