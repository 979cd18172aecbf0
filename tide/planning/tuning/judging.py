"""Turn what each player catches into one score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tide.config.world import Player
from tide.planning.players.arrays import Integers
from tide.planning.players.hours import Stretch, stretches
from tide.planning.players.play import Play, Stays
from tide.planning.players.records import Shares
from tide.planning.players.shares import Audience
from tide.planning.players.stays import check_span, starting_in
from tide.planning.players.survey import weights_of
from tide.schedule.epochs import Epoch


class Catch(NamedTuple):
    """`total` and `caught`, which has a count for each player, are only for weekly hours."""

    share: Shares | None
    total: int | None = None
    caught: tuple[int, ...] = ()


class WeeklyJudge:
    """Scores the dockings that start in a span. `reach` holds all of any such docking."""

    def __init__(
        self, players: Sequence[Player], span: Stretch, reach: Stretch, min_visit: int
    ) -> None:
        check_span((), reach)
        self._span = span
        self._play = Play.of([stretches(player, *reach) for player in players]).lasting(min_visit)
        self._weights = weights_of(players)
        self._min_visit = min_visit

    def judge(self, epochs: Sequence[Epoch]) -> Catch:
        start = max(self._span.start, epochs[0].origin)
        span = Stretch(start, start + self._span.end - self._span.start)
        check_span(epochs, span)
        starts, ends = starting_in(epochs, span)
        caught = Stays(starts, ends, self._min_visit).count(self._play)
        total, everyone = np.full(len(caught), len(starts) or 1), np.ones(len(caught), bool)
        share = Audience(total, caught, everyone, self._weights).share
        return Catch(share, len(starts), tuple(caught.tolist()))

    def too_brief(self) -> list[int]:
        """The players who never stay for the minimum visit."""
        return list(np.flatnonzero(np.diff(self._play.edges) == 0).tolist())


class LogJudge:
    """Scores some regulars' play, each over their own part of `spans`."""

    def __init__(self, play: Play, spans: Play, min_visit: int) -> None:
        self.play, self.spans = play.lasting(min_visit), spans.lasting(min_visit)
        self._min_visit = min_visit

    def share(self, starts: Sequence[int], ends: Sequence[int]) -> Shares | None:
        total, caught = self.counts(starts, ends)
        return Audience(total, caught, np.ones(len(total), bool)).share

    def counts(self, starts: Sequence[int], ends: Sequence[int]) -> tuple[Integers, Integers]:
        stays = Stays(starts, ends, self._min_visit)
        return stays.count(self.spans), stays.count(self.play)

    def too_brief(self) -> list[int]:
        has_no_play = np.diff(self.play.edges) == 0
        return list(self.spans.player[has_no_play[self.spans.player]].tolist())

    def sample(self, players: int) -> "LogJudge":
        """The same players every time; all of them, if there are no more than this."""
        if players >= len(self.spans.player):
            return self
        kept = np.zeros(self.play.players, bool)
        kept[np.random.RandomState(0).choice(self.spans.player, players, replace=False)] = True
        return LogJudge(self.play.of_players(kept), self.spans.of_players(kept), self._min_visit)
