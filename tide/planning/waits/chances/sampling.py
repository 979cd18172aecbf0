"""How many seeds and rounds are measured, and whose play they are held against."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tide.config.durations import WEEK
from tide.config.world import Player
from tide.planning.players.hours import Stretch, stretches
from tide.planning.waits.chances.counting import Always, Asked, Count, Visiting
from tide.planning.waits.chances.dealt import Dealt
from tide.planning.waits.chances.estimates import GROUPS
from tide.planning.waits.chances.exact import neighbours
from tide.planning.waits.chances.fairness import count_places
from tide.planning.waits.chances.visitor import Visitor
from tide.planning.waits.dealing import effort_of_round
from tide.schedule import QuestionError, Tuning
from tide.schedule.epochs import Period

if TYPE_CHECKING:
    from tide.planning.players.replay import ReplayedLog

_FEWEST_ROUNDS = 64
_QUICK_ROUNDS = 2000
_CARDS_IN_A_WORLD = 1 << 18
_CARDS_IN_A_VISITED_WORLD = 1 << 20
_CARDS_IN_A_CHUNK = 1 << 20
_CARDS_IN_A_WIDE_CHUNK = 1 << 22
_MOST_EFFORT = 2_000_000
_USUAL_WEEKS, _MOST_WEEKS = 312, 5200
_MOST_REGULARS = 1000
_CARDS_FOR_A_LOG = 1 << 25


class Chunk(NamedTuple):
    """The seeds are shared out evenly, in order, among the visitors."""

    seeds: range
    visitors: tuple[Visitor, ...]


@dataclass(frozen=True)
class Sampling:
    """`rounds` rounds of each of `seeds`, under a tuning that stays."""

    tuning: Tuning
    rounds: int
    visitors: tuple[Visitor, ...] = ()
    seeds: range = range(0)

    @classmethod
    def plain(cls, tuning: Tuning) -> "Sampling":
        """Long enough to follow a pair from one meeting to the next, as far as can be."""
        size, near = len(tuning.pool), neighbours(tuning)
        rounds = max(8 * size // near, 2 * near) if near else 0
        return cls(tuning, max(min(rounds, _CARDS_IN_A_WORLD // size), _FEWEST_ROUNDS))

    @classmethod
    def of_player(cls, period: Period, player: Player, *, now: int, min_visit: int) -> "Sampling":
        length = period.tuning.round_length
        usual = max(cls.plain(period.tuning).rounds * length // WEEK, _USUAL_WEEKS)
        quick = max(_QUICK_ROUNDS * length // WEEK, 2)
        weeks = min(usual, quick, _MOST_WEEKS, _weeks_within_limit(period.tuning))
        span = Stretch(now, now + weeks * WEEK)
        zero, rounds = _rounds_around(period, span)
        visitor = Visitor(stretches(player, *span), span, zero=zero, min_visit=min_visit)
        return cls(period.tuning, rounds, (visitor,))

    @classmethod
    def of_log(cls, period: Period, log: "ReplayedLog", *, min_visit: int) -> "Sampling":
        """Its regulars, or in a large log an even spread of them."""
        if not log.regulars:
            raise QuestionError(
                "No player in this log is a regular: each one's first login and last logout are "
                "too close together.",
                "Use a longer log, or count more players with `regular=1d`.",
                "sessions",
            )
        start = log.span.start
        end = min(log.span.end, start + _weeks_within_limit(period.tuning) * WEEK)
        zero, rounds = _rounds_around(period, Stretch(start, end))
        regulars = np.flatnonzero(log.is_regular).tolist()
        affordable = cls(period.tuning, rounds).sized(None, cards=_CARDS_FOR_A_LOG).seeds
        kept = min(len(regulars), _MOST_REGULARS, len(affordable))
        visitors = []
        for player in (regulars[n * len(regulars) // kept] for n in range(kept)):
            span = Stretch(min(int(log.first[player]), end), min(int(log.last[player]), end))
            visitors.append(Visitor(log.stretches_of(player), span, zero=zero, min_visit=min_visit))
        return cls(period.tuning, rounds, tuple(visitors))

    @property
    def measured_rounds(self) -> range:
        """The first round has had no seam rule, and a tight deck is slow to forget that."""
        tuning = self.tuning
        skipped = 2 + (tuning.overlap if len(tuning.pool) < 3 * tuning.overlap else 0)
        return range(skipped, skipped + self.rounds)

    @property
    def catches_nothing(self) -> bool:
        """When lands dock is the same for every seed."""
        if not self.visitors:
            return False
        starts = np.arange(self._cards_in_a_world) * self.tuning.slot
        ends = starts + self.tuning.dock_window
        return not any(visitor.catches(starts, ends).any() for visitor in self.visitors)

    @property
    def _cards_in_a_world(self) -> int:
        return self.rounds * len(self.tuning.pool)

    @property
    def _chunk_size(self) -> int:
        """Small enough for the cache, but wide enough to be worth each of numpy's calls."""
        cards = self._cards_in_a_world
        return max(_CARDS_IN_A_CHUNK // cards, min(_CARDS_IN_A_WIDE_CHUNK // cards, 1024), 1)

    def sized(self, seeds: int | None, *, cards: int) -> "Sampling":
        """By default, about that many cards, if they are quick to deal."""
        turns = max(len(self.visitors), 1)
        if seeds is None:
            each = effort_of_round(self.tuning, self._chunk_size) / self._chunk_size
            quick = int(_MOST_EFFORT / (each * self.measured_rounds.stop))
            # Each chunk takes a pass for each visitor.
            few_passes = self._chunk_size // turns * turns * (_MOST_REGULARS // turns)
            seeds = max(min(cards // self._cards_in_a_world, quick, few_passes), GROUPS)
        return replace(self, seeds=range(1, 1 + -(-seeds // turns) * turns))

    def chunks(self) -> Iterator[Chunk]:
        """Each has every visitor if it can, so that stopping early leaves none out."""
        seeds, turns = self.seeds, max(len(self.visitors), 1)
        size = self._chunk_size // turns * turns
        if size:
            for first in range(0, len(seeds), size):
                yield Chunk(seeds[first : first + size], self.visitors)
            return
        for lap in range(0, len(seeds), turns):
            for first in range(0, turns, self._chunk_size):
                visitors = self.visitors[first : first + self._chunk_size]
                yield Chunk(seeds[lap + first :][: len(visitors)], visitors)

    def deal(self, seeds: range) -> Dealt:
        numbers = np.arange(seeds.start, seeds.stop, dtype=np.uint64)
        return Dealt.of(self.tuning, numbers, self.measured_rounds)

    def trial(self) -> Dealt:
        """Other seeds, to choose from. What was chosen for being least would measure too low."""
        cards = min(2 * _CARDS_IN_A_CHUNK, 8 * _CARDS_IN_A_CHUNK // max(neighbours(self.tuning), 1))
        short = replace(self, rounds=_FEWEST_ROUNDS, visitors=())
        count = min(len(short.sized(None, cards=cards).seeds), len(self.seeds))
        return short.deal(range(self.seeds.stop, self.seeds.stop + count))


def count_chunk(sampling: Sampling, asked: Asked, chunk: Chunk) -> dict[str, Any]:
    dealt = sampling.deal(chunk.seeds)
    counts: list[Count] = [("seeds", len(chunk.seeds))]
    if asked.fairness_wait is not None:
        counts += count_places(dealt, asked.fairness_wait)
    if not chunk.visitors:
        counts += Always(dealt).count(asked)
    for turn, visitor in enumerate(chunk.visitors):
        width = len(chunk.seeds) // len(chunk.visitors)
        own = slice(turn * width, (turn + 1) * width)
        theirs = Dealt(dealt.tuning, dealt.seeds[own], np.ascontiguousarray(dealt.cards[:, own]))
        counts += Visiting(theirs, visitor).count(asked)
    return add_counts({}, counts)


def add_counts(counts: Mapping[str, Any], more: Iterable[Count]) -> dict[str, Any]:
    """It leaves `counts` alone, so that Ctrl-C never finds them half added."""
    total = {name: copy(count) for name, count in counts.items()}
    for name, count in more:
        if name not in total:
            total[name] = count
        elif isinstance(count, Counter):
            total[name].update(count)
        else:
            total[name] += count
    return total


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
