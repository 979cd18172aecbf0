"""The limits that a designer sets under [targets], and how far a figure is past one."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import NamedTuple

from tide.config.durations import Units
from tide.schedule import Tuning

RHYTHM = ("pool", "sockets", "dock_window", "gap")


class Target(NamedTuple):
    """A limit on one figure of a tuning: the most that it may be, unless it `is_least`.

    `knobs` move the figure, and `rule` is what a tuning that misses it breaks. `missed` is worded
    around the figure, and `kept` around the limit.
    """

    key: str
    figure: str
    is_least: bool
    knobs: tuple[str, ...]
    rule: str
    missed: str
    kept: str

    def figure_of(self, tuning: Tuning) -> int | Fraction:
        figure: int | Fraction = getattr(tuning, self.figure)
        return figure


WORST_CASE = Target(
    key="worst_case",
    figure="longest_wait",
    is_least=False,
    knobs=RHYTHM,
    rule="worst-case-too-long",
    missed="a land can take {} to come back",
    kept="a land is back within {}",
)
ROUND_LENGTH = Target(
    key="round_length",
    figure="round_length",
    is_least=False,
    knobs=RHYTHM,
    rule="round-too-long",
    missed="a round takes {}",
    kept="a round takes at most {}",
)
VISIBLE_VIOLET = Target(
    key="visible_violet",
    figure="visible_violet",
    is_least=True,
    knobs=("drift_out_window_frac", "dock_window"),
    rule="violet-too-short",
    missed="violet shows for {}",
    kept="violet shows for at least {}",
)
# The linter has no rule for these two. They bind `tune`, and edits.
MIN_WINDOW = Target(
    key="min_window",
    figure="dock_window",
    is_least=True,
    knobs=("dock_window",),
    rule="min_window",
    missed="a land stays for {}",
    kept="a land stays for at least {}",
)
MIN_GAP = Target(
    key="min_gap",
    figure="gap",
    is_least=True,
    knobs=("gap",),
    rule="min_gap",
    missed="a socket stands empty for {}",
    kept="a socket stands empty for at least {}",
)
TIDE_TARGETS = (WORST_CASE, ROUND_LENGTH, VISIBLE_VIOLET, MIN_WINDOW, MIN_GAP)


@dataclass(frozen=True, slots=True)
class Targets:
    """A world's limits, each None if it has none. The last two are for a contract's pacing."""

    round_length: int | None = None
    worst_case: int | None = None
    visible_violet: int | None = None
    min_window: int | None = None
    min_gap: int | None = None
    threats: tuple[int, int] | None = None
    longest_lull: int | None = None

    def limit(self, target: Target) -> int | None:
        limit: int | None = getattr(self, target.key)
        return limit

    def excess(self, target: Target, tuning: Tuning) -> int | Fraction:
        """How far a tuning is past a limit; 0 if it is within it."""
        if (limit := self.limit(target)) is None:
            return 0
        over = target.figure_of(tuning) - limit
        return max(-over if target.is_least else over, 0)

    def missed_by(self, tuning: Tuning) -> list[Target]:
        return [target for target in TIDE_TARGETS if self.excess(target, tuning)]

    def pacing_excess(self, *, threats: int = 0, longest_lull: int = 0) -> dict[str, int]:
        """How far a contract's figures are past their limits, by key."""
        least, most = self.threats or (threats, threats)
        return {
            "threats": max(least - threats, threats - most, 0),
            "longest_lull": max(longest_lull - (self.longest_lull or longest_lull), 0),
        }

    def written(self, units: Units) -> dict[str, object]:
        """The limits that are set, as a config spells them."""
        return {
            name: list(value) if isinstance(value, tuple) else units.spell(value)
            for name, value in asdict(self).items()
            if value is not None
        }
