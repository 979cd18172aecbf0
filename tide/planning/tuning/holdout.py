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
from tide.planning.dockings.hours import Stretch
from tide.planning.players.audience import Audience, ReplayedLog, mean_of
from tide.planning.players.play import Floats, Integers, Stays
from tide.planning.tuning.scoring import Candidate, Catch, best_trade_offs
from tide.schedule import Tuning
from tide.schedule.epochs import Epoch

_STRETCHES_TO_SHORTLIST_ON = 20_000
_LEAST_SAMPLE = 300
_RUNNERS_UP = 30
_PLAYERS_TO_RESAMPLE = 2000
_FEWEST_PLAYERS = 5
_RESAMPLES = 200
_PERCENTILES = {"worst": 0, "p10": 10, "median": 50}


class Holdout:
    """A log's regulars, split in time to pick on one half and check on the other.

    Half of their logins come before `split`. `rough` is a sample of `picking`, to shortlist on.
    """

    def __init__(self, replay: ReplayedLog, min_visit: int, score: str) -> None:
        regulars = Audience.of_log(replay, min_visit).among(replay.is_regular)
        play = regulars.play
        span = Stretch(int(play.start.min()), int(play.end.max()))
        self.split = int(np.median(play.start))
        self.later = later = Stretch(self.split, span.end)
        self.whole = replace(regulars, span=span)
        self.picking = self.whole.within(Stretch(span.start, self.split))
        self.checking = self.whole.within(later)
        share = _STRETCHES_TO_SHORTLIST_ON / max(len(self.picking.visits.start), 1)
        players = max(int(share * len(_judged(self.picking))), _LEAST_SAMPLE)
        self.rough = _sample(self.picking, players)
        self.replay = replay
        self._score = score
        self._resampled = _sample(self.checking, _PLAYERS_TO_RESAMPLE)
        self._parts = _weeks_of(later)
        draws = np.random.RandomState(0)  # the one whose stream numpy never changes
        self._part_draws, self._player_draws = (
            draws.multinomial(count, np.full(count, 1 / count), _RESAMPLES).astype(float)
            for count in (len(self._parts) + 1, max(len(_judged(self._resampled)), 1))
        )

    @property
    def shortlisted_on(self) -> int | None:
        return None if self.rough is self.picking else self.rough.play.players

    def judge(self, epochs: Sequence[Epoch]) -> Catch:
        return Catch(self.rough.caught_of(self._stays(epochs)).share)

    def check(
        self,
        today: Candidate,
        passed: Sequence[Candidate],
        tides_of: Callable[[Tuning, int], list[Sequence[Epoch]]],
        work: LongWork,
    ) -> list[Candidate]:
        """Today, and then the best trade-offs on the first half, each scored on the second."""

        def stays_of(row: Candidate) -> list[Stays]:
            return [*map(self._stays, tides_of(row.tuning, row.origin))]

        rows = best_trade_offs(passed)
        if self.shortlisted_on:
            runners_up = nsmallest(_RUNNERS_UP, passed, key=attrgetter("costs"))
            shortlist = list(dict.fromkeys([*rows, *runners_up]))
            work.total += len(shortlist) + 1
            picked = []
            for row in (today, *shortlist):
                share = mean_of(self.picking.caught_of(stays).share for stays in stays_of(row))
                picked.append(
                    replace(row, share=share, picked_score=getattr(share, self._score, 0))
                )
                work.advance()
            today, rows = picked[0], best_trade_offs(picked[1:])
        work.total += len(rows) + 1
        todays, checked = self._rescored_over(stays_of(today)), []
        for row in (today, *rows):
            tides = stays_of(row)
            later = [self.checking.caught_of(stays).share for stays in tides]
            least = min(getattr(share, self._score, 0.0) for share in later)
            checked.append(
                replace(
                    row,
                    share=mean_of(self.whole.caught_of(stays).share for stays in tides),
                    score=getattr(mean_of(later), self._score, None),
                    noise=_noise_between(self._rescored_over(tides), todays),
                    worst_save=least if len(tides) > 1 else None,
                )
            )
            work.advance()
        return checked

    def score_moved(self, epochs: Sequence[Epoch], lag: int) -> float:
        """The second half's score, on a sample of its players, had they all played `lag` later."""
        share = self._resampled.caught_of(self._stays(epochs, lag)).share
        return getattr(share, self._score, 0.0)

    def _stays(self, epochs: Sequence[Epoch], lag: int = 0) -> Stays:
        """A candidate's stays. Where its origin would move the log, they move back instead."""
        times = self.whole.times(epochs, lag=lag + self.replay.lag_for(epochs[0].origin))
        return Stays(*times, self.whole.min_visit)

    def _rescored_over(self, tides: list[Stays]) -> Floats | None:
        scores = [each for each in map(self._rescored, tides) if each is not None]
        return np.mean(scores, axis=0) if scores else None

    def _rescored(self, stays: Stays) -> Floats | None:
        """The second half's score, over and over, with its players and weeks drawn afresh.

        Weeks are drawn too because friends play together, so that one lucky evening lifts them
        all. Every candidate gets the same draws. None if there are too few players to draw from.
        """
        players = _judged(self._resampled)
        if len(players) < _FEWEST_PLAYERS:
            return None
        starts, ends = stays.starts.tolist(), stays.ends.tolist()
        cuts = [0, *(bisect_left(starts, t) for t in self._parts), len(starts)]
        parts = (Stays(starts[a:b], ends[a:b], stays.least) for a, b in pairwise(cuts))
        by_part = [(each.total, each.caught) for each in map(self._resampled.caught_of, parts)]
        total, caught = self._part_draws @ np.array(by_part).swapaxes(0, 1)[:, :, players]
        shares, weights = caught / np.maximum(total, 1), self._player_draws * (total > 0)
        if self._score == "mean":
            return np.asarray((shares * weights).sum(1) / np.maximum(weights.sum(1), 1))
        order = np.argsort(shares)
        so_far = np.take_along_axis(weights, order, 1).cumsum(1)
        wanted = np.maximum(so_far[:, -1:] * _PERCENTILES[self._score], 1)
        draw = np.arange(_RESAMPLES)
        return np.asarray(shares[draw, order[draw, (100 * so_far >= wanted).argmax(1)]])


def _judged(audience: Audience) -> Integers:
    """The players of a log whose own span could hold a visit."""
    return (audience.judged_spans or audience.play.spans).player


def _sample(audience: Audience, players: int) -> Audience:
    """So many of a log's players, the same ones every time; or all, if there are no more."""
    if players >= len(judged := _judged(audience)):
        return audience
    kept = np.zeros(audience.play.players, bool)
    kept[np.random.RandomState(0).choice(judged, players, replace=False)] = True
    return audience.among(kept)


def _noise_between(one: Floats | None, other: Floats | None) -> float | None:
    """Two standard errors of the difference between two candidates' scores."""
    return None if one is None or other is None else round(2 * float(np.std(one - other)), 9)


def _weeks_of(span: Stretch) -> Sequence[int]:
    """Where to cut it into at most 26 runs of whole weeks; or in four, if it is short."""
    length = span.end - span.start
    step = WEEK * -(-length // (26 * WEEK)) if length >= 3 * WEEK else max(-(-length // 4), 1)
    return range(span.start + step, span.end - step // 2, step)
