"""Pick on the first half of a log and check on the second, so that luck cannot pass for a gain."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import pairwise
from operator import attrgetter

import numpy as np

from tide.common.stopping import LongWork
from tide.config.durations import WEEK
from tide.planning.players.arrays import Floats
from tide.planning.players.hours import Stretch
from tide.planning.players.play import Play
from tide.planning.players.replay import ReplayedLog
from tide.planning.players.stays import check_span, overlapping
from tide.planning.tuning.judging import Catch, LogJudge
from tide.planning.tuning.ranking import best_trade_offs
from tide.planning.tuning.scoring import Candidate
from tide.schedule.epochs import Epoch

_STRETCHES_TO_SHORTLIST_ON = 20_000
_LEAST_SAMPLE = 300
_RUNNERS_UP = 30
_PLAYERS_TO_RESAMPLE = 2000
_FEWEST_PLAYERS = 5
_RESAMPLES = 200
_PERCENTILES = {"worst": 0, "p10": 10, "median": 50}


class Holdout:
    """Half of the regulars' logins come before `split`. `rough` is a sample of `picking`."""

    def __init__(self, replay: ReplayedLog, min_visit: int, score: str) -> None:
        play = replay.play.of_players(replay.is_regular)
        self.span = Stretch(int(play.start.min()), int(play.end.max()))
        self.split = int(np.median(play.start))
        earlier, later = Stretch(self.span.start, self.split), Stretch(self.split, self.span.end)
        self.whole = LogJudge(play, play.spans, min_visit)
        self.picking, self.checking = (
            LogJudge(_within(play, part), _within(play.spans, part), min_visit)
            for part in (earlier, later)
        )
        share = _STRETCHES_TO_SHORTLIST_ON / max(len(self.picking.play.start), 1)
        players = int(share * len(self.picking.spans.player))
        self.rough = (
            self.picking if share >= 1 else self.picking.sample(max(players, _LEAST_SAMPLE))
        )

        self._replay = replay
        self._score = score
        self._resampled = self.checking.sample(_PLAYERS_TO_RESAMPLE)
        self._parts = _weeks_of(later)
        draws = np.random.RandomState(0)  # the one whose stream numpy never changes
        self._part_draws, self._player_draws = (
            draws.multinomial(count, np.full(count, 1 / count), _RESAMPLES).astype(float)
            for count in (len(self._parts) + 1, max(len(self._resampled.spans.player), 1))
        )

    @property
    def shortlisted_on(self) -> int | None:
        return None if self.rough is self.picking else self.rough.play.players

    def judge(self, epochs: Sequence[Epoch]) -> Catch:
        return Catch(self.rough.share(*self._stays(epochs)))

    def check(
        self,
        today: Candidate,
        passed: Sequence[Candidate],
        epochs_of: Callable[[Candidate], Sequence[Epoch]],
        work: LongWork,
    ) -> list[Candidate]:
        """Today, and then the best trade-offs on the first half, each scored on the second."""
        rows = best_trade_offs(passed)
        if self.shortlisted_on:
            runners_up = nsmallest(_RUNNERS_UP, passed, key=attrgetter("costs"))
            shortlist = list(dict.fromkeys([*rows, *runners_up]))
            work.total += len(shortlist) + 1
            picked = []
            for row in (today, *shortlist):
                share = self.picking.share(*self._stays(epochs_of(row)))
                picked.append(
                    replace(row, share=share, picked_score=getattr(share, self._score, 0))
                )
                work.advance()
            today, rows = picked[0], best_trade_offs(picked[1:])
        work.total += len(rows) + 1
        todays, checked = self._rescored(*self._stays(epochs_of(today))), []
        for row in (today, *rows):
            stays = self._stays(epochs_of(row))
            checked.append(
                replace(
                    row,
                    share=self.whole.share(*stays),
                    score=getattr(self.checking.share(*stays), self._score, None),
                    noise=_noise_between(self._rescored(*stays), todays),
                )
            )
            work.advance()
        return checked

    def _stays(self, epochs: Sequence[Epoch]) -> tuple[list[int], list[int]]:
        """Another origin can move the log by a week. Moving the dockings back is cheaper."""
        lag = self._replay.lag_for(epochs[0].origin)
        span = Stretch(self.span.start + lag, self.span.end + lag)
        check_span(epochs, span)
        starts, ends = overlapping(epochs, span)
        return [t - lag for t in starts], [t - lag for t in ends]

    def _rescored(self, starts: list[int], ends: list[int]) -> Floats | None:
        """The second half's score, over and over, with its players and weeks drawn afresh.

        Weeks are drawn too because friends play together, so that one lucky evening lifts them
        all. Every candidate gets the same draws. None if there are too few players to draw from.
        """
        players = self._resampled.spans.player
        if len(players) < _FEWEST_PLAYERS:
            return None
        cuts = [0, *(bisect_left(starts, t) for t in self._parts), len(starts)]
        by_part = [self._resampled.counts(starts[a:b], ends[a:b]) for a, b in pairwise(cuts)]
        total, caught = self._part_draws @ np.array(by_part).swapaxes(0, 1)[:, :, players]
        shares, weights = caught / np.maximum(total, 1), self._player_draws * (total > 0)
        if self._score == "mean":
            return np.asarray((shares * weights).sum(1) / np.maximum(weights.sum(1), 1))
        order = np.argsort(shares)
        so_far = np.take_along_axis(weights, order, 1).cumsum(1)
        wanted = np.maximum(so_far[:, -1:] * _PERCENTILES[self._score], 1)
        draw = np.arange(_RESAMPLES)
        return np.asarray(shares[draw, order[draw, (100 * so_far >= wanted).argmax(1)]])


def _noise_between(one: Floats | None, other: Floats | None) -> float | None:
    """Two standard errors of the difference between two candidates' scores."""
    return None if one is None or other is None else round(2 * float(np.std(one - other)), 9)


def _within(play: Play, part: Stretch) -> Play:
    some = play.where((play.end > part.start) & (play.start < part.end))
    start, end = np.maximum(some.start, part.start), np.minimum(some.end, part.end)
    return Play(some.player, start, end, play.players)


def _weeks_of(span: Stretch) -> Sequence[int]:
    """Where to cut it into at most 26 runs of whole weeks; or in four, if it is short."""
    length = span.end - span.start
    step = WEEK * -(-length // (26 * WEEK)) if length >= 3 * WEEK else max(-(-length // 4), 1)
    return range(span.start + step, span.end - step // 2, step)
