"""What needs no sample: the guarantees, and the odds under a perfectly fair shuffle.

With fair draws, a round is any order whose first K cards avoid the last K of the round before,
where K = max(M, 1). So a land's next place depends only on whether it was among those last K.
"""

from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from tide.schedule import Tuning


def neighbours(tuning: Tuning) -> int:
    """How many later lands dock while a land is still in."""
    return (tuning.dock_window - 1) // tuning.slot


def longest_collection(tuning: Tuning) -> int:
    """The longest time from the instant that a land leaves to its return."""
    return tuning.longest_wait - tuning.dock_window


def longest_apart(tuning: Tuning) -> int | None:
    """The longest that two lands can go without meeting; None, as a rule, since there is no limit.

    A round may repeat for ever, with the two at opposite sides of it. But with D = 2n + 1 lands for
    n neighbours, two stay apart only while the first of them drifts back a place each round, which
    it can do n times.
    """
    size, near = len(tuning.pool), neighbours(tuning)
    if not near or size > 2 * near + 1:
        return None
    return ((near + 1) * size + 2 * near) * tuning.slot - tuning.dock_window


@lru_cache(maxsize=4)
def fair_waits(tuning: Tuning) -> tuple[Fraction, ...]:
    """The chance of a wait of each number of slots, from 0 to 2D - 1."""
    size, seam = len(tuning.pool), max(tuning.overlap, 1)
    if size <= 2:
        return tuple(Fraction(slots == size) for slots in range(2 * size))
    rest = size - seam
    # Places now, places next, and the chance of each such next place, in (D - K)².
    moves = [
        (range(rest, size), range(seam, size), rest),
        (range(rest), range(seam), rest),
        (range(rest), range(seam, size), size - 2 * seam),
    ]

    def ways(now: range, then: range, slots: int) -> int:
        shift = slots - size
        return max(min(now.stop + shift, then.stop) - max(now.start + shift, then.start), 0)

    return tuple(
        Fraction(sum(ways(now, then, slots) * share for now, then, share in moves), size * rest**2)
        for slots in range(2 * size)
    )


def fair_wait_over(tuning: Tuning, wait: int) -> Fraction:
    return sum(fair_waits(tuning)[wait // tuning.slot + 1 :], Fraction(0))


def unlucky_wait(tuning: Tuning, day: int, *, away: bool) -> int:
    """What about one wait in ten passes, or fewer: a whole number of days, if one fits."""
    so_far = accumulate(fair_waits(tuning))
    slots = next(slots for slots, share in enumerate(so_far) if share >= Fraction(9, 10))
    stay = tuning.dock_window if away else 0
    wait = slots * tuning.slot - stay
    in_days = -(-wait // day) * day
    return in_days if fair_wait_over(tuning, in_days + stay) >= Fraction(1, 40) else wait


def fair_time_share(tuning: Tuning) -> Fraction:
    """The chance that two given lands are both in: the mean of n(n - 1) / (D(D - 1)), for n lands
    in.
    """
    size, slot = len(tuning.pool), tuning.slot
    shared = sum(tuning.dock_window - apart * slot for apart in range(1, neighbours(tuning) + 1))
    return Fraction(2 * shared, slot * size * (size - 1))


def fair_visit_share(tuning: Tuning) -> Fraction:
    """The share of one land's visits that meet another, which may dock both before and after it."""
    near, waits = neighbours(tuning), fair_waits(tuning)
    twice = sum((2 * near + 1 - slots) * waits[slots] for slots in range(near + 1, 2 * near + 1))
    return Fraction(2 * near - twice, len(tuning.pool) - 1)
