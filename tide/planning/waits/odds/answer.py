"""What `tide.odds` was asked, and its answer. Durations are in the clock's unit."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import stdev
from typing import NamedTuple

from tide.common.answer import Answer, briefly
from tide.common.statistics import student, wilson
from tide.common.wording import first_seeds, listed, percent, some
from tide.config.durations import HOUR
from tide.config.players import Player
from tide.planning.asking.question import Question
from tide.planning.dockings.hours import Stretch
from tide.planning.players.audience import Audience, ReplayedLog
from tide.planning.waits.promises import bounds_keys, measure_crossings
from tide.schedule.epochs import NEVER, Period, period_at

_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True, slots=True)
class Chance:
    """A chance `measured` on the real hash, with a 95% interval; None if there was nothing to
    measure.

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


def _measured(chance: Chance) -> str:
    return (
        "unknown, as the sample has none"
        if chance.measured is None
        else percent(chance.measured, decimals=1)
    )


@dataclass(frozen=True, slots=True)
class ShareCurve:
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
    """A length with its 95% interval. None stands for longer than the sample could follow."""

    value: int | None
    low: int | None
    high: int | None


@dataclass(frozen=True, slots=True)
class Lengths:
    """Measured lengths of time. An `unfinished` share were still running when last seen.

    If it `is_cut_off`, the `longest` was one of those. `parts` are the curves of groups of seeds.
    """

    curve: ShareCurve
    median: Percentile
    p95: Percentile
    longest: int | None
    is_cut_off: bool
    unfinished: float
    parts: tuple[ShareCurve, ...] = field(default=(), repr=False, compare=False)

    def interval(self, over: int | None, up_to: int | None) -> tuple[float, float] | None:
        """A 95% interval for the share between two lengths; None with too few seeds to tell."""

        def share(curve: ShareCurve) -> float:
            before = 0 if over is None else curve.share_up_to(over)
            return (1 if up_to is None else curve.share_up_to(up_to)) - before

        if (groups := len(self.parts)) < 2:
            return None
        reach = student(groups - 1) * stdev(map(share, self.parts)) / math.sqrt(groups)
        return max(share(self.curve) - reach, 0), min(share(self.curve) + reach, 1)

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
            "within_contract": self.within_contract,
        }


class NextMeeting(NamedTuple):
    """A pair's next meeting; or how far a search for one looked, unless there is proved none."""

    meeting: Stretch | None
    searched_until: int | None = None


@dataclass(frozen=True, slots=True)
class PairOdds:
    """How often two lands are both in, and how long they are `apart` from one meeting to the next.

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
            "time_share": self.time_share,
            "visit_share": self.visit_share,
            "apart": self.apart.json_keys() | {"worst_case": self.worst_case},
            "next": meeting,
            "searched_until": searched_until,
            "within_contract": self.within_contract,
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
            "within_contract": self.within_contract,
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
    """Whether each land takes each place in a round as often as it should.

    `places` has each land's ratio for each place. `uneven` are past chance, the worst first. It is
    `fair` if no unevenness was found, in one ratio or in all of them together. A ratio within about
    `margin` of 1 could not have been told from it. `luckiest` and `unluckiest` are the lands that
    least and most often waited `longer_than` so much.
    """

    fair: bool
    places: tuple[tuple[str, tuple[float, ...]], ...] = field(repr=False)
    uneven: tuple[UnevenPlace, ...]
    margin: float
    longer_than: int
    luckiest: LandChance
    unluckiest: LandChance
    rounds: int = field(repr=False)

    def interval(self, share: float) -> tuple[float, float]:
        """A 95% interval for the share of its `rounds` in which a land takes some places."""
        return wilson(min(share, 1), 1 / self.rounds)[1:]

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


class WorstSave(NamedTuple):
    """Each headline figure in the save that is worst for it, of the `sampled` that are averaged."""

    sampled: int
    wait_chance: float | None
    time_share: float | None
    collect_median: int | None


class Leaving(NamedTuple):
    """Some lands that were asked about leave the pool `at` a change, which the odds leave out.

    Of a set, one of them is `missed` for good in that share of seeds 1 to `seeds`. That is None if
    it was not measured.
    """

    lands: tuple[str, ...]
    at: int
    missed: float | None
    seeds: int


@dataclass(frozen=True, slots=True)
class OddsAsked:
    """The keywords, read and checked. An overview chooses its own pair."""

    is_overview: bool
    longer_than: int
    wait: bool
    land: str | None
    away: bool
    together: tuple[str, str] | None
    collect: tuple[str, ...] | None
    fairness: bool
    finds_meeting: bool
    names_a_land_twice: bool = False
    audience: Audience | None = None

    @property
    def player(self) -> Player | None:
        return self.audience.weekly[0] if self.audience and self.audience.weekly else None

    @property
    def log(self) -> ReplayedLog | None:
        return self.audience.replay if self.audience else None

    @property
    def min_visit(self) -> int:
        return self.audience.min_visit if self.audience else 0

    @property
    def needs_catching(self) -> bool:
        return self.audience is not None


@dataclass(frozen=True, slots=True)
class Odds(Answer):
    """What `tide.odds` gives. A part that was not asked for is None.

    It measured `rounds` rounds of each of `seeds` seeds, against `visitors` players' hours, if
    any; and on a game clock the contracts of `runs` seeds.
    """

    question: Question
    request: OddsAsked
    seeds: int
    rounds: int
    visitors: int
    runs: int
    wait: WaitOdds | None = None
    together: PairOdds | None = None
    collect: SetOdds | None = None
    fairness: Fairness | None = None
    interrupted: bool = False
    leaving: Leaving | None = None
    saves: WorstSave | None = None

    def __repr__(self) -> str:
        return briefly(self._lines(), self.question.notes, interrupted=self.interrupted)

    def _lines(self) -> Iterator[str]:
        world = self.question.world
        label, spell = world.label, world.units.spell
        counting = ""
        if self.request.needs_catching:
            who = self.request.player.name if self.request.player else "a regular"
            counting = f", counting only what {who} catches"
        yield f"Under the tuning in force, over {first_seeds(self.seeds)}{counting}:"
        if wait := self.wait:
            land = label(wait.land) if wait.land else "a land"
            length = spell(wait.longer_than)
            event = f"is away for over {length}" if wait.away else f"takes over {length} to return"
            yield f"- The chance that {land} {event} is {_measured(wait.chance)}."
        if pair := self.together:
            both, time = listed(map(label, pair.lands)), _measured(pair.time_share)
            time = f"The share of the time that {both} are both in is {time}"
            yield f"- {time if pair.can_meet else f'{both} are never in together'}."
        if collect := self.collect:
            median = collect.lengths.median.value
            takes = "longer than the sample could follow"
            if median is not None:
                hour = world.game.calendar.ticks_per_hour if world.game else HOUR
                takes = f"about {spell(round(median / hour) * hour or median)}"
            yield f"- Collecting {some([*map(label, collect.lands)])} typically takes {takes}."
        if self.fairness:
            found = "No unfairness was" if self.fairness.fair else "Some unfairness was"
            yield f"- {found} found in the shuffle."
        if leaving := self.leaving:
            lands, at = some([*map(label, leaving.lands)]), self.question.clock.full(leaving.at)
            yield f"These odds leave out that the pool loses {lands} on {at}."

    @property
    def period(self) -> Period:
        return period_at(self.question.world.periods, self.question.now)

    @property
    def longest_across_a_change(self) -> int | None:
        """The proved limit on waits into or out of this tuning, if it is past the tuning's own."""
        now, period = self.question.now, self.period
        limits = (
            crossing.at_most or 0
            for crossing in measure_crossings(self.question.world, ())
            if crossing.over_by > now and crossing.after.start <= period.end
        )
        release = self.question.world.release
        in_saves = (x.at_most or 0 for x in release.limits() if x.over_by > now) if release else ()
        longest = max([*limits, *in_saves], default=0)
        return longest if longest > period.tuning.longest_wait else None

    @property
    def has_older_stays(self) -> bool:
        """Whether a land that the tuning before dealt is still in, and overstays its slot."""
        period = self.period
        if period.opens_epoch:
            return False
        before = period_at(self.question.world.periods, period.start - 1).tuning
        leaves = period.start - before.slot + before.dock_window
        return leaves > self.question.now

    def json_keys(self) -> dict[str, object]:
        period, request, log = self.period, self.request, self.request.log
        return self.question.json_keys() | {
            "t": self.question.now,
            **bounds_keys(period.tuning),
            "until": None if period.end == NEVER else period.end,
            "longest_across_a_change": self.longest_across_a_change,
            "sample": {"seeds": self.seeds, "rounds": self.rounds, "runs": self.runs},
            "player": request.player and request.player.name,
            "log": log and log.json_keys() | {"regulars": log.regulars, "sampled": self.visitors},
            "min_visit": request.min_visit if request.needs_catching else None,
            "leaving": self.leaving,
            "saves": self.saves,
            "wait": self.wait,
            "together": self.together,
            "collect": self.collect,
            "fairness": self.fairness,
            "interrupted": self.interrupted,
        }
