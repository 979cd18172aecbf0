"""The parts of an answer about odds. Durations are in the clock's unit."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from tide.planning.players.hours import Stretch

_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True, slots=True)
class Chance:
    """`measured` on the real hash, with a 95% interval; None if there was nothing to measure.

    `fair` is exact, for a perfectly fair shuffle, where there is such a figure.
    """

    measured: float | None
    low: float = 0.0
    high: float = 1.0
    fair: Fraction | None = None

    @property
    def agrees(self) -> bool | None:
        if self.fair is None or self.measured is None:
            return None
        return self.low - _ROUNDING_ERROR <= self.fair <= self.high + _ROUNDING_ERROR

    def json_keys(self) -> dict[str, object]:
        fair = self.fair
        return {
            "fair": None if fair is None else float(fair),
            "fair_exact": None if fair is None else f"{fair.numerator}/{fair.denominator}",
            "measured": self.measured,
            "low": self.low,
            "high": self.high,
            "agrees": self.agrees,
        }


@dataclass(frozen=True, slots=True)
class Curve:
    """The share of some lengths of time that are no longer than each of `ends`.

    Each step is spread evenly over the `width` before its end. The last share falls short of 1
    if the longest were still running when the sample ended.
    """

    ends: tuple[int, ...] = field(repr=False)
    so_far: tuple[float, ...] = field(repr=False)
    width: int = 1

    def share_up_to(self, length: int) -> float:
        step = bisect_right(self.ends, length)
        before = self.so_far[step - 1] if step else 0.0
        if step == len(self.ends):
            return before
        part = max(length - self.ends[step] + self.width, 0) / self.width
        return before + part * (self.so_far[step] - before)

    def percentile(self, share: float) -> int | None:
        step = bisect_left(self.so_far, share - _ROUNDING_ERROR)
        if step == len(self.ends):
            return None
        before = self.so_far[step - 1] if step else 0.0
        part = min(max((share - before) / (self.so_far[step] - before), _ROUNDING_ERROR), 1)
        return max(self.ends[step] - self.width + math.ceil(part * self.width), 0)


class Percentile(NamedTuple):
    """With its 95% interval. None stands for longer than the sample could follow."""

    value: int | None
    low: int | None
    high: int | None


@dataclass(frozen=True, slots=True)
class Lengths:
    """Measured lengths of time. An `unfinished` share were still running when last seen.

    If it `is_cut_off`, the `longest` was one of those.
    """

    curve: Curve
    median: Percentile
    p95: Percentile
    longest: int | None
    is_cut_off: bool
    unfinished: float

    def json_keys(self) -> dict[str, object]:
        return {
            "median": self.median.value,
            "p95": self.p95.value,
            "longest": self.longest,
            "cut_off": self.is_cut_off,
            "unfinished": self.unfinished,
            "intervals": {"median": self.median[1:], "p95": self.p95[1:]},
        }


@dataclass(frozen=True, slots=True)
class WaitOdds:
    """The chance that a wait is `longer_than` so much: dock to dock, or if `away`, leave to dock.

    `within_contract` is the share of runs that hold at least one such wait.
    """

    longer_than: int
    land: str | None
    away: bool
    chance: Chance
    lengths: Lengths
    worst_case: int | None
    within_contract: Chance | None

    def json_keys(self) -> dict[str, object]:
        return {
            "longer_than": self.longer_than,
            "land": self.land,
            "away": self.away,
            **self.chance.json_keys(),
            **self.lengths.json_keys(),
            "worst_case": self.worst_case,
            "within_contract": self.within_contract and self.within_contract.json_keys(),
        }


class NextMeeting(NamedTuple):
    """With none found, `searched_until` says how far it looked; None proves that there is none."""

    meeting: Stretch | None
    searched_until: int | None = None


@dataclass(frozen=True, slots=True)
class PairOdds:
    """`apart` runs from the end of one meeting to the start of the next.

    `visit_share` is of the first land's visits. `next` is None without a seed.
    """

    lands: tuple[str, str]
    can_meet: bool
    time_share: Chance
    visit_share: Chance
    apart: Lengths
    worst_case: int | None
    next: NextMeeting | None
    within_contract: Chance | None

    def json_keys(self) -> dict[str, object]:
        meeting, searched_until = self.next or (None, None)
        return {
            "lands": self.lands,
            "can_meet": self.can_meet,
            "time_share": self.time_share.json_keys(),
            "visit_share": self.visit_share.json_keys(),
            "apart": self.apart.json_keys() | {"worst_case": self.worst_case},
            "next": meeting and meeting._asdict(),
            "searched_until": searched_until,
            "within_contract": self.within_contract and self.within_contract.json_keys(),
        }


@dataclass(frozen=True, slots=True)
class SetOdds:
    """From a random instant, the time until each of `lands` has been in."""

    lands: tuple[str, ...]
    lengths: Lengths
    worst_case: int | None
    within_contract: Chance | None

    def json_keys(self) -> dict[str, object]:
        return {
            "lands": self.lands,
            **self.lengths.json_keys(),
            "worst_case": self.worst_case,
            "within_contract": self.within_contract and self.within_contract.json_keys(),
        }


class UnevenPlace(NamedTuple):
    """A land takes this place in a round, counted from 0, `ratio` times its fair share."""

    land: str
    place: int
    ratio: float


class LandChance(NamedTuple):
    land: str
    chance: Chance


@dataclass(frozen=True, slots=True)
class Fairness:
    """`places` has each land's ratio for each place. `uneven` are past chance, the worst first.

    It is `fair` if no unevenness was found, in one ratio or in all of them together.
    A ratio within about `margin` of 1 could not have been told from it. `luckiest` and
    `unluckiest` are the lands that least and most often waited `longer_than` so much.
    """

    fair: bool
    places: tuple[tuple[str, tuple[float, ...]], ...] = field(repr=False)
    uneven: tuple[UnevenPlace, ...]
    margin: float
    longer_than: int
    luckiest: LandChance
    unluckiest: LandChance

    def json_keys(self) -> dict[str, object]:
        waits = {"luckiest": self.luckiest, "unluckiest": self.unluckiest}
        return {
            "fair": self.fair,
            "places": dict(self.places),
            "gains": [each._asdict() for each in self.uneven if each.ratio > 1],
            "losses": [each._asdict() for each in self.uneven if each.ratio < 1],
            "margin": self.margin,
            "waits": {"longer_than": self.longer_than}
            | {
                name: {"land": land, **chance.json_keys()} for name, (land, chance) in waits.items()
            },
        }
