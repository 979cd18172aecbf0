"""How many seeds and rounds are measured, and whose play they are held against."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tide.common.wording import Keyword, Words
from tide.config.durations import WEEK
from tide.planning.dockings.hours import Stretch
from tide.planning.players.audience import Audience
from tide.planning.sampling.costs import seeds_for_odds
from tide.planning.sampling.dealing import SampleDealer
from tide.planning.sampling.dealt import Dealt
from tide.planning.waits.odds.counting import (
    CaughtDockings,
    Count,
    EveryDocking,
    ToCount,
    count_places,
)
from tide.planning.waits.odds.estimates import GROUPS
from tide.planning.waits.odds.exact import neighbours
from tide.schedule import QuestionError, Tuning
from tide.schedule.epochs import Period, fresh_epoch

_FEWEST_ROUNDS = 64
_QUICK_ROUNDS = 2000
_CARDS_IN_A_WORLD = 1 << 18
_CARDS_IN_A_VISITED_WORLD = 1 << 20
_CARDS_IN_A_CHUNK = 1 << 20
_CARDS_IN_A_WIDE_CHUNK = 1 << 22
_USUAL_WEEKS, _MOST_WEEKS = 312, 5200
_MOST_REGULARS = 1000
_CARDS_FOR_A_LOG = 1 << 25


class _Chunk(NamedTuple):
    """Some seeds to count, shared out evenly and in order among the visitors from the `first`."""

    seeds: range
    visitors: tuple[Audience, ...]
    first: int = 0


@dataclass(frozen=True)
class Sampling:
    """A sample: `rounds` rounds of each of `seeds`, under a tuning that stays."""

    tuning: Tuning
    rounds: int
    visitors: tuple[Audience, ...] = ()
    seeds: range = range(0)
    # The visitors take turns at this many saves, if they are averaged over any.
    saves: int = 0

    @classmethod
    def plain(cls, tuning: Tuning) -> "Sampling":
        """A sampling long enough to follow a pair from one meeting to the next, if any can be."""
        size, near = len(tuning.pool), neighbours(tuning)
        rounds = max(8 * size // near, 2 * near) if near else 0
        return cls(tuning, max(min(rounds, _CARDS_IN_A_WORLD // size), _FEWEST_ROUNDS))

    @classmethod
    def of_audience(cls, period: Period, audience: Audience, origins: Sequence[int]) -> "Sampling":
        """A sampling against its regulars, or in a large log an even spread of them.

        Each meets a tide from each of the `origins`, which stand for saves; or else the period's
        own.
        """
        regulars = np.flatnonzero(audience.is_regular).tolist()
        if not regulars:
            raise QuestionError(
                "No player in this log is a regular: each one's first login and last logout are "
                "too close together.",
                Words(
                    "Use a longer log, or count more players with ", Keyword("regular", "1d"), "."
                ),
                "sessions",
            )
        start = audience.span.start
        end = min(audience.span.end, start + _weeks_within_limit(period.tuning) * WEEK)
        zero, rounds = _rounds_around(period, Stretch(start, end))
        affordable = cls(period.tuning, rounds).sized(None, cards=_CARDS_FOR_A_LOG).seeds
        zeros = [zero - (zero - origin) % period.tuning.slot for origin in origins] or [zero]
        most = max(min(_MOST_REGULARS, len(affordable)) // len(zeros), 1)
        kept = min(len(regulars), most)
        spread = (regulars[n * len(regulars) // kept] for n in range(kept))
        visitors = (audience.visitor(each, zero=t, until=end) for each in spread for t in zeros)
        return cls(period.tuning, rounds + bool(origins), tuple(visitors), saves=len(origins))

    @property
    def measured_rounds(self) -> range:
        """The rounds that count. The first has had no seam rule, which a tight deck is slow to
        forget.
        """
        tuning = self.tuning
        skipped = 2 + (tuning.overlap if len(tuning.pool) < 3 * tuning.overlap else 0)
        return range(skipped, skipped + self.rounds)

    @property
    def catches_nothing(self) -> bool:
        """Whether no visitor catches any docking, which is the same for every seed."""
        if not self.visitors:
            return False
        starts = np.arange(self._cards_in_a_world) * self.tuning.slot
        ends = starts + self.tuning.dock_window
        return not any(visitor.is_there_for(starts, ends).any() for visitor in self.visitors)

    @property
    def _cards_in_a_world(self) -> int:
        return self.rounds * len(self.tuning.pool)

    @property
    def _chunk_size(self) -> int:
        """How many seeds fit the cache, and are still worth each of numpy's calls."""
        cards = self._cards_in_a_world
        return max(_CARDS_IN_A_CHUNK // cards, min(_CARDS_IN_A_WIDE_CHUNK // cards, 1024), 1)

    def sized(self, seeds: int | None, *, cards: int) -> "Sampling":
        """The sampling with so many seeds; by default about that many cards, if they are quick to
        deal.
        """
        turns = max(len(self.visitors), 1)
        if seeds is None:
            quick = seeds_for_odds(self.tuning, self.measured_rounds.stop, self._chunk_size)
            # Each chunk takes a pass for each visitor.
            few_passes = self._chunk_size // turns * turns * (_MOST_REGULARS // turns)
            seeds = max(min(cards // self._cards_in_a_world, quick, few_passes), GROUPS)
        return replace(self, seeds=range(1, 1 + -(-seeds // turns) * turns))

    def chunks(self) -> Iterator[_Chunk]:
        """The parts of the work, each with every visitor if it can, so a stop leaves none out."""
        seeds, turns = self.seeds, max(len(self.visitors), 1)
        size = self._chunk_size // turns * turns
        if size:
            for first in range(0, len(seeds), size):
                yield _Chunk(seeds[first : first + size], self.visitors)
            return
        for lap in range(0, len(seeds), turns):
            for first in range(0, turns, self._chunk_size):
                visitors = self.visitors[first : first + self._chunk_size]
                yield _Chunk(seeds[lap + first :][: len(visitors)], visitors, first)

    def deal(self, seeds: range) -> Dealt:
        return SampleDealer(seeds).deal(fresh_epoch(self.tuning), self.measured_rounds)

    def trial(self) -> Dealt:
        """Decks of other seeds, from which to choose the pair that meets least.

        On the sample itself, what was chosen for being least would measure too low.
        """
        cards = min(2 * _CARDS_IN_A_CHUNK, 8 * _CARDS_IN_A_CHUNK // max(neighbours(self.tuning), 1))
        short = replace(self, rounds=_FEWEST_ROUNDS, visitors=())
        count = min(len(short.sized(None, cards=cards).seeds), len(self.seeds))
        return short.deal(range(self.seeds.stop, self.seeds.stop + count))


def count_chunk(sampling: Sampling, asked: ToCount, chunk: _Chunk) -> dict[str, Any]:
    dealt = sampling.deal(chunk.seeds)
    counts: list[Count] = [("seeds", len(chunk.seeds))]
    if asked.fairness_wait is not None:
        counts += count_places(dealt, asked.fairness_wait)
    if not chunk.visitors:
        counts += EveryDocking(dealt).count(asked)
    for turn, visitor in enumerate(chunk.visitors):
        width = len(chunk.seeds) // len(chunk.visitors)
        own = slice(turn * width, (turn + 1) * width)
        theirs = Dealt(dealt.tuning, dealt.seeds[own], np.ascontiguousarray(dealt.cards[:, own]))
        own_counts = list(CaughtDockings(theirs, visitor).count(asked))
        counts += own_counts
        if sampling.saves:
            save = (chunk.first + turn) % sampling.saves
            counts += ((in_save(name, save), copy(count)) for name, count in own_counts)
    return add_counts({}, counts)


def in_save(name: str, save: int) -> str:
    """The name of a count that is kept for one save alone."""
    return f"{name} in save {save}"


def add_counts(counts: Mapping[str, Any], more: Iterable[Count]) -> dict[str, Any]:
    """The sum of two sets of counts, as a copy, so that Ctrl-C never finds them half added."""
    total = {name: copy(count) for name, count in counts.items()}
    for name, count in more:
        if name not in total:
            total[name] = count
        elif isinstance(count, Counter):
            total[name].update(count)
        else:
            total[name] += count
    return total


def weeks_to_follow(tuning: Tuning) -> int:
    """How long a player's weekly hours are held against the dockings."""
    length = tuning.round_length
    usual = max(Sampling.plain(tuning).rounds * length // WEEK, _USUAL_WEEKS)
    quick = max(_QUICK_ROUNDS * length // WEEK, 2)
    return min(usual, quick, _MOST_WEEKS, _weeks_within_limit(tuning))


def _weeks_within_limit(tuning: Tuning) -> int:
    weeks = _CARDS_IN_A_VISITED_WORLD * tuning.slot // WEEK
    if weeks < 1 or tuning.round_length > _MOST_WEEKS * WEEK:
        raise QuestionError(
            f"A player's odds need a round of at most 100 years, and a week of at most "
            f"{_CARDS_IN_A_VISITED_WORLD:,} dockings. This world is past that limit.",
            "Ask without a player or a log.",
        )
    return weeks


def _rounds_around(period: Period, span: Stretch) -> tuple[int, int]:
    """When the first round begins, and how many reach two rounds past either end of a span."""
    length = period.tuning.round_length
    _, following = period.round_boundary_from(span.start)
    zero = following - 3 * length
    return zero, (span.end - zero) // length + 3
