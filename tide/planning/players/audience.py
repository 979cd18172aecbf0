"""An audience, from weekly hours or a log of play, and how much of the tide it catches.

Every question about players asks an `Audience`, so none need know which kind it has.
"""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tide.common.statistics import nearest_rank
from tide.common.stopping import LongWork
from tide.common.wording import Keyword, Words
from tide.config.durations import WEEK
from tide.config.players import Player
from tide.config.times import to_datetime
from tide.planning.dockings.hours import PastLimitError, Stretch, least_overlap, stretches
from tide.planning.players.logs.reading import PlayLog
from tide.planning.players.play import FAR, Floats, Integers, Play, Stays, read_only
from tide.planning.sampling.draws import Flags
from tide.schedule import QuestionError
from tide.schedule.epochs import Epoch
from tide.schedule.stays import slots_in, starts_and_ends
from tide.source.values import likeness, quoted

# More players than this are a crowd, which is summed up and not listed.
LARGEST_GROUP = 12


class Shares(NamedTuple):
    """Shares of the dockings. Percentiles are by nearest rank, so each is some player's own."""

    p10: float
    median: float
    p90: float
    worst: float
    mean: float


def share_keys(share: Shares | None) -> dict[str, float | None]:
    return share._asdict() if share else dict.fromkeys(Shares._fields)


def mean_of(shares: Iterable[Shares | None]) -> Shares | None:
    """Each figure's mean over some saves; None if none has any."""
    known = list(filter(None, shares))
    if len(known) < 2:
        return known[0] if known else None
    return Shares(*(round(fmean(figures), 12) for figures in zip(*known, strict=True)))


HISTOGRAM_BARS = 5

MOST_DOCKINGS = 1_000_000
LONGEST_SPAN = 5300 * WEEK


@dataclass(frozen=True, eq=False)
class Catches:
    """How many dockings each player `caught`, of their `total`. `weights` is None if all count
    alike.
    """

    total: Integers = field(repr=False)
    caught: Integers = field(repr=False)
    is_regular: Flags = field(repr=False)
    weights: Floats | None = field(default=None, repr=False)
    skipped_rows: int = 0

    def __post_init__(self) -> None:
        for array in (self.total, self.caught, self.is_regular):
            read_only(array)

    @property
    def players(self) -> int:
        return len(self.total)

    @property
    def regulars(self) -> int:
        return int(self.is_regular.sum())

    @property
    def is_judged(self) -> Flags:
        """Whether each has a share: a regular who had a docking to catch."""
        return self.is_regular & (self.total > 0)

    @property
    def unjudged(self) -> int:
        return self.regulars - int(self.is_judged.sum())

    @cached_property
    def share(self) -> Shares | None:
        judged = self.is_judged
        if not judged.any():
            return None
        shares = self.caught[judged] / self.total[judged]
        weights = None if self.weights is None else self.weights[judged]
        p10, median, p90, worst = percentiles(shares, weights, (10, 50, 90, 0))
        mean = shares.mean() if weights is None else (shares * weights).sum() / weights.sum()
        return Shares(p10, median, p90, worst, round(float(mean), 12))

    @property
    def histogram(self) -> tuple[float, ...]:
        """The part of the regulars who catch under 20%, under 40%, and so on up to 100%."""
        judged = self.is_judged
        bars = self.caught[judged] * HISTOGRAM_BARS // self.total[judged]
        weights = None if self.weights is None else self.weights[judged]
        sizes = np.bincount(np.minimum(bars, HISTOGRAM_BARS - 1), weights, HISTOGRAM_BARS)
        return tuple((sizes / (sizes.sum() or 1)).tolist())

    def ratio(self, parts: Integers, wholes: Integers, members: Integers) -> float | None:
        """One count for each player over another, both added up by weight."""
        weights = 1 if self.weights is None else self.weights[members]
        whole = (wholes[members] * weights).sum()
        return float((parts[members] * weights).sum() / whole) if whole else None

    def among(self, members: Integers) -> "Catches":
        weights = None if self.weights is None else self.weights[members]
        return Catches(self.total[members], self.caught[members], self.is_regular[members], weights)

    def json_keys(self) -> dict[str, object]:
        return _audience_keys(self.players, self.regulars, self.skipped_rows, self.share)


def percentiles(
    values: Floats | Integers, weights: Floats | None, points: tuple[int, ...]
) -> list[float]:
    """For each point, the least value with at least that percent of the weight at or below it."""
    if weights is None:
        ranks = [nearest_rank(point, len(values)) - 1 for point in points]
        return list(np.sort(values)[ranks].tolist())
    order = np.argsort(values)
    so_far = np.cumsum(weights[order])
    # Weights such as 0.1 must rank as their whole multiples do.
    wanted = np.array(points) / 100 * so_far[-1] * (1 - 1e-12)
    return list(values[order[np.searchsorted(so_far, wanted)]].tolist())


@dataclass(frozen=True, eq=False)
class ReplayedLog:
    """A log of play, laid on a world's time line.

    A regular's first login and last logout are at least `regular` seconds apart.
    """

    log: PlayLog
    play: Play = field(repr=False)
    weeks_moved: int
    regular: int
    move_to: int | None

    @classmethod
    def of(cls, log: PlayLog, regular: int, *, origin: int, move_to: int | None) -> "ReplayedLog":
        play = log.play
        first, last = int(play.start.min()), int(play.end.max())
        if last - first > LONGEST_SPAN:
            message = f"The log's rows lie over 100 years apart, past the limit. {log.extremes}"
            raise QuestionError(message, "Remove the rows whose dates are wrong.", "sessions")
        if weeks := _weeks_to_move(first, origin, move_to):
            shift = weeks * WEEK
            if not to_datetime(first + shift - WEEK) or not to_datetime(last + shift + WEEK):
                message = "A log of play needs dates in the years 1 to 9999."
                raise QuestionError(message, "Ask about those.")
            play = Play(play.player, play.start + shift, play.end + shift, play.players)
        return cls(log, play, weeks, regular, move_to)

    def lag_for(self, origin: int) -> int:
        """How much later the log would lie in a world with another origin."""
        first = self.span.start - self.weeks_moved * WEEK
        return (_weeks_to_move(first, origin, self.move_to) - self.weeks_moved) * WEEK

    @property
    def first(self) -> Integers:
        return self.play.spans.start

    @property
    def last(self) -> Integers:
        return self.play.spans.end

    @cached_property
    def is_regular(self) -> Flags:
        return read_only(self.last - self.first >= self.regular)

    @property
    def names(self) -> tuple[str, ...]:
        return self.log.names

    @property
    def players(self) -> int:
        return self.play.players

    @property
    def regulars(self) -> int:
        return int(self.is_regular.sum())

    @cached_property
    def span(self) -> Stretch:
        return Stretch(int(self.first.min()), int(self.last.max()))

    def stretches_of(self, player: int) -> list[Stretch]:
        return self.play.stretches_of(player)

    def audience_keys(self, share: Shares | None) -> dict[str, object]:
        return _audience_keys(self.players, self.regulars, self.log.skipped_rows, share)

    def json_keys(self) -> dict[str, object]:
        """What was read, and how. It names no player."""
        log = self.log
        return {
            "rows": log.rows,
            "columns": dict(log.columns),
            "date_order": log.date_order,
            "zone": log.zone and str(log.zone),
            "skipped": log.skipped,
            "weeks_moved": self.weeks_moved,
            "regular": self.regular,
            "bridge": log.bridge,
        }


def _audience_keys(
    players: int, regulars: int, skipped_rows: int, share: Shares | None
) -> dict[str, object]:
    counts = {"players": players, "regulars": regulars, "skipped_rows": skipped_rows}
    return {**counts, "share": share_keys(share)}


def _weeks_to_move(first_login: int, origin: int, move_to: int | None) -> int:
    if move_to is None and first_login >= origin:
        return 0
    return -((first_login - (origin if move_to is None else move_to)) // WEEK)


@dataclass(frozen=True, eq=False)
class Audience:
    """Some players, when they `play`, and the dockings that they are judged on.

    With weekly hours, those are the dockings that start in `span`. In a log, each player has the
    dockings that overlap their part of `own_spans`, from their first login to their last logout.
    """

    play: Play
    span: Stretch
    min_visit: int
    is_regular: Flags
    weights: Floats | None = None
    own_spans: Play | None = None
    names: Sequence[str] = ()
    by: str | None = None
    cohorts: Sequence[str] = ()
    weekly: tuple[Player, ...] = ()
    replay: ReplayedLog | None = None

    @classmethod
    def of_hours(
        cls,
        players: Sequence[Player],
        span: Stretch,
        overhang: int,
        min_visit: int,
        *,
        by: str | None,
        work: LongWork | None,
    ) -> "Audience":
        if by is not None and likeness(str(by)) not in ("timezone", "zone", "tz"):
            help = Words("Split them with ", Keyword("by", '"timezone"'), ", or use a log of play.")
            raise QuestionError(f"[[player]] tables have no column {quoted(by)}.", help, "by")
        reach = Stretch(span.start, span.end + overhang)
        _check_limits((), reach)
        hours = []
        if work:
            work.total += len(players)
        with work or nullcontext():
            for player in players:
                hours.append(stretches(player, *reach))
                if work:
                    work.advance()
        players = tuple(players[: len(hours)])
        weights = np.array([player.weight for player in players], float)
        return cls(
            Play.of(hours),
            span,
            min_visit,
            is_regular=np.ones(len(players), bool),
            weights=weights if (weights != 1).any() else None,
            names=[player.name for player in players],
            by=by and "timezone",
            cohorts=[str(player.zone) for player in players] if by else (),
            weekly=players,
        )

    @classmethod
    def of_log(cls, replay: ReplayedLog, min_visit: int) -> "Audience":
        return cls(
            replay.play,
            replay.span,
            min_visit,
            is_regular=replay.is_regular,
            own_spans=replay.play.spans,
            names=replay.names,
            by=replay.log.by,
            cohorts=replay.log.cohorts,
            replay=replay,
        )

    @property
    def is_crowd(self) -> bool:
        """Whether it is summed up, and not listed player by player."""
        return self.replay is not None or self.play.players > LARGEST_GROUP

    @property
    def least(self) -> int:
        return min(least_overlap(self.min_visit), FAR)

    @cached_property
    def visits(self) -> Play:
        """The stretches of play that are long enough to catch anything."""
        return self.play.lasting(self.min_visit)

    @cached_property
    def judged_spans(self) -> Play | None:
        """In a log, the players' own spans that are long enough to hold a visit."""
        return self.own_spans and self.own_spans.lasting(self.min_visit)

    @cached_property
    def evenings(self) -> Play:
        """The stretches of play that begin in the span, however short."""
        return self.play if self.own_spans else self.play.where(self.play.start < self.span.end)

    def times(self, epochs: Sequence[Epoch], lag: int = 0) -> tuple[list[int], list[int]]:
        """The starts and ends of the dockings that count, as if the play came `lag` later."""
        start = self.span.start + lag
        if not self.own_spans:
            start = max(start, epochs[0].origin)
        span = Stretch(start, start + self.span.end - self.span.start)
        _check_limits(epochs, span)
        starts, ends = starts_and_ends(epochs, *span, under_way=self.own_spans is not None)
        return ([t - lag for t in starts], [t - lag for t in ends]) if lag else (starts, ends)

    def caught(self, epochs: Sequence[Epoch]) -> Catches:
        """What each player catches in a world with these epochs, under any seed."""
        return self.caught_of(Stays(*self.times(epochs), self.min_visit))

    def caught_of(self, stays: Stays) -> Catches:
        spans, players = self.judged_spans, self.play.players
        return Catches(
            total=stays.count(spans) if spans else np.full(players, len(stays.starts)),
            caught=stays.count(self.visits),
            is_regular=self.is_regular,
            weights=self.weights,
            skipped_rows=self.replay.log.skipped_rows if self.replay else 0,
        )

    def too_brief(self) -> list[int]:
        """The players who are judged, but never stay for the minimum visit."""
        judged = self.judged_spans.player if self.judged_spans else np.arange(self.play.players)
        return list(judged[np.diff(self.visits.edges)[judged] == 0].tolist())

    def among(self, kept: Flags) -> "Audience":
        """Only these players, numbered afresh and nameless."""
        return Audience(
            self.play.of_players(kept),
            self.span,
            self.min_visit,
            is_regular=self.is_regular[kept],
            weights=None if self.weights is None else self.weights[kept],
            own_spans=self.own_spans and self.own_spans.of_players(kept),
        )

    def within(self, part: Stretch) -> "Audience":
        """A log's players, judged on only a part of it."""
        own_spans = self.own_spans and self.own_spans.within(part)
        return replace(self, play=self.play.within(part), own_spans=own_spans)

    def visitor(self, player: int, *, zero: int, until: int) -> "Audience":
        """One player's visits in their own span, up to a time, with all times counted from zero."""
        start, end = self.own_spans.stretches_of(player)[0] if self.own_spans else self.span
        span = Stretch(min(start, until) - zero, min(end, until) - zero)
        own = [Stretch(s - zero, e - zero) for s, e in self.play.stretches_of(player)]
        visits = Play.of([own]).within(span).lasting(self.min_visit)
        return Audience(visits, span, self.min_visit, is_regular=np.ones(1, bool))

    def is_there_for(self, starts: Integers, ends: Integers) -> Flags:
        """Whether a `visitor` catches each of some stays, in an array of any shape."""
        is_there: Flags = self.visits.next_visit(starts, self.least) <= ends - self.least
        return is_there


def _check_limits(epochs: Sequence[Epoch], span: Stretch) -> None:
    periods = [period for epoch in epochs for period in epoch.periods]
    if slots_in(periods, *span) > MOST_DOCKINGS or span.end - span.start > LONGEST_SPAN:
        raise PastLimitError(
            f"Players' hours are matched for at most 100 years and {MOST_DOCKINGS:,} dockings, "
            "and this is past that limit.",
            "Use a shorter span.",
        )
