"""The designer's knobs, and what follows from them for every seed (F8)."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Tuning:
    """One setting of the `[tide]` table. Durations are in the clock's unit."""

    pool: tuple[str, ...]
    sockets: int
    dock_window: int
    gap: int
    arrival_window_frac: float
    drift_out_window_frac: float
    preload_lead: int
    eviction_grace: int
    socket_names: tuple[str, ...] = ()

    @property
    def cycle(self) -> int:
        """C = W + G."""
        return self.dock_window + self.gap

    @property
    def slot(self) -> int:
        """C / N: the time from one docking, on any socket, to the next."""
        return self.cycle // self.sockets

    @property
    def overlap(self) -> int:
        """M = floor(W·N / C): how many later lands dock before a land is clear of its socket."""
        return self.dock_window * self.sockets // self.cycle

    @property
    def round_length(self) -> int:
        """F8: the time to deal the whole pool once, which is also the mean wait."""
        return len(self.pool) * self.slot

    @property
    def worst_case(self) -> int:
        """F8: dock to dock, for a land dealt first in one round and last in the next."""
        return (2 * len(self.pool) - 1) * self.slot

    @property
    def longest_wait(self) -> int:
        """The longest wait that can happen: `worst_case`, but for two lands, which alternate."""
        return self.round_length if len(self.pool) <= 2 else self.worst_case

    @property
    def best_case(self) -> int:
        """The shortest wait, dock to dock, that the seam rules allow."""
        return self.slot if len(self.pool) == 1 else (max(self.overlap, 1) + 1) * self.slot

    @property
    def visible_violet(self) -> Fraction:
        """How long violet shows before a land leaves."""
        return visible_violet(self.drift_out_window_frac, self.dock_window)

    @property
    def is_dense(self) -> bool:
        """Whether the deck is too crowded for a short look-back to prove a round."""
        return self.overlap > 4 and len(self.pool) < self.overlap**2


@dataclass(frozen=True, slots=True)
class Change:
    """A `[[change]]`: the whole tuning that is asked for from `at` on.

    `accept` names the kinds of harm that the designer knows it to do. If it `waits`, even new
    sockets come only as a round begins.
    """

    at: int
    tuning: Tuning
    accept: frozenset[str] = frozenset()
    waits: bool = False


def visible_violet(drift_out: float, window: int) -> Fraction:
    # Through str, so that 0.1 is the tenth that the designer typed.
    return Fraction(2, 5) * Fraction(str(drift_out)) * window
