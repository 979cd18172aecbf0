"""Tunings that the game cannot run."""

from fractions import Fraction

from tide.common.wording import counted, listed
from tide.config.checks.examples import tide_example
from tide.config.checks.tuning import RHYTHM, Complaint, check, window_and_gap
from tide.config.durations import Units
from tide.config.keys import MOST_SOCKETS
from tide.config.world import Targets
from tide.schedule import Tuning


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
    reads=RHYTHM,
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
    reads=("pool", *RHYTHM),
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


CHECKS = (window_empty, window_fills_cycle, sockets_divide_cycle, deck_too_small, tint_overlap)
