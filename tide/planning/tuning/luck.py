"""How much of a row's score rests on where the tide happens to fall against the players' week.

The tide is moved through a week, an hour at a time, and the players' clocks through the seasons of
a year. A row that is picked as the best of thousands has often only met a lucky hour.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta, timezone
from math import lcm
from statistics import fmean
from typing import NamedTuple

from tide.config.durations import DAY, HOUR, WEEK
from tide.config.players import Player
from tide.config.times import to_datetime
from tide.planning.players.audience import Audience
from tide.planning.players.play import Stays
from tide.planning.tuning.holdout import Holdout
from tide.schedule.epochs import Epoch

# A share that falls by less than this has not been lucky.
_MARGIN = 0.05
_WEEKS_OF_A_SEASON = 4
_EVERY_HOUR = range(0, WEEK, HOUR)
# A log is slow to score. These fall on each hour of the day, and on each day of the week.
_SOME_HOURS = range(0, WEEK, 7 * HOUR)


class Luck(NamedTuple):
    """What a row scores without its luck. A part that does it no harm is None.

    From `unlucky_origins` of `origins`, spread through a week, it gives about `unlucky_score`; and
    over them all, `over_origins`. If it `is_locked`, the same hours come round every week or two.
    `other_season` is its least score once the players' clocks have changed.
    """

    origins: int
    unlucky_origins: int
    unlucky_score: float | None
    over_origins: float | None
    is_locked: bool
    other_season: float | None

    @property
    def score_without(self) -> float:
        return min(score for score in (self.over_origins, self.other_season) if score is not None)


class LuckFinder:
    """Finds the luck in rows that were scored on weekly hours, or on a `holdout`'s log."""

    def __init__(
        self, audience: Audience, holdout: Holdout | None, score: str, longest_window: int
    ) -> None:
        self._audience, self._holdout, self._score = audience, holdout, score
        self._seasons = [
            Audience.of_hours(
                players, audience.span, longest_window, audience.min_visit, by=None, work=None
            )
            for players in _in_each_season(audience.weekly, audience.span.start)
        ]

    def of(self, epochs: Sequence[Epoch]) -> Luck | None:
        """The luck in a tide's score; None if it has none to speak of."""
        score, lags = self._moved(epochs, 0), _SOME_HOURS if self._holdout else _EVERY_HOUR
        scores = [self._moved(epochs, lag) for lag in lags]
        unlucky = [each for each in scores if each <= score - _MARGIN]
        rests_on_origin = fmean(scores) <= score - _MARGIN
        if self._holdout:  # which cannot tell whose clocks change, so all are moved
            seasons = [self._moved(epochs, lag) for lag in (HOUR, WEEK - HOUR)]
        else:
            seasons = [self._scored(season, epochs, 0) for season in self._seasons]
        fallen = min((each for each in seasons if each <= score - _MARGIN), default=None)
        if not rests_on_origin and fallen is None:
            return None
        return Luck(
            origins=len(lags),
            unlucky_origins=len(unlucky),
            unlucky_score=fmean(unlucky) if rests_on_origin else None,
            over_origins=fmean(scores) if rests_on_origin else None,
            is_locked=lcm(epochs[-1].slot, WEEK) <= 3 * WEEK,
            other_season=fallen,
        )

    def _moved(self, epochs: Sequence[Epoch], lag: int) -> float:
        if self._holdout:
            return self._holdout.score_moved(epochs, lag)
        return self._scored(self._audience, epochs, lag)

    def _scored(self, audience: Audience, epochs: Sequence[Epoch], lag: int) -> float:
        catches = audience.caught_of(Stays(*audience.times(epochs, lag), audience.min_visit))
        return getattr(catches.share, self._score, 0.0)


def _in_each_season(players: Sequence[Player], start: int) -> Iterator[list[Player]]:
    """The players with their clocks held as they stand in each season of the year from `start`."""
    zones = list({player.zone for player in players})
    weeks = (to_datetime(t) for t in range(start, start + 52 * WEEK, WEEK) if to_datetime(t + DAY))
    seasons = Counter(
        tuple(week.astimezone(zone).utcoffset() for zone in zones) for week in weeks if week
    )
    for offsets, length in seasons.items() if len(seasons) > 1 else ():
        if length >= _WEEKS_OF_A_SEASON:
            held = {
                z: timezone(offset or timedelta()) for z, offset in zip(zones, offsets, strict=True)
            }
            yield [replace(player, zone=held[player.zone]) for player in players]
