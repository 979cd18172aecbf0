"""What `tide.odds` was asked, and its answer."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tide.common.answer import Answer
from tide.config.world import Player
from tide.planning.asking.question import Question
from tide.planning.waits.chances.exact import longest_wait
from tide.planning.waits.chances.records import Fairness, PairOdds, SetOdds, WaitOdds
from tide.planning.waits.crossings import bounds_keys, measure_crossings
from tide.schedule.epochs import NEVER, Period, period_at

if TYPE_CHECKING:
    from tide.planning.players.replay import ReplayedLog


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
    player: Player | None = None
    log: "ReplayedLog | None" = None
    min_visit: int = 0

    @property
    def needs_catching(self) -> bool:
        return self.player is not None or self.log is not None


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
        longest = max(limits, default=0)
        return longest if longest > longest_wait(period.tuning) else None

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
            "wait": self.wait and self.wait.json_keys(),
            "together": self.together and self.together.json_keys(),
            "collect": self.collect and self.collect.json_keys(),
            "fairness": self.fairness and self.fairness.json_keys(),
            "interrupted": self.interrupted,
        }
