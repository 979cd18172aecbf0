"""Who catches what: players' real hours against the dockings of a span."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property, partial
from itertools import repeat
from typing import Any, Unpack

from tide.common.answer import Answer, briefly
from tide.common.stopping import LongWork, Progress
from tide.common.wording import Keyword, Words, counted, percent
from tide.config.arguments import Duration
from tide.config.durations import WEEK
from tide.config.world import World
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.dockings.hours import USUAL_VISIT, Stretch
from tide.planning.players.audience import Catches, ReplayedLog, share_keys
from tide.planning.players.saves import CaughtInSaves, caught_in_saves
from tide.planning.players.survey import (
    Cohort,
    CrowdWaits,
    Group,
    LivedWait,
    PlayerCoverage,
    Survey,
    Visits,
)
from tide.planning.players.week import Week, find_lock
from tide.planning.players.who import (
    USUAL_REGULAR,
    Columns,
    Sessions,
    Who,
    audience_of,
    longest_window,
)
from tide.planning.waits.odds.answer import Odds
from tide.planning.waits.odds.odds import FEWEST_SEEDS, odds
from tide.planning.waits.odds.sample import weeks_to_follow
from tide.schedule import QuestionError, ScheduleError, Time
from tide.schedule.epochs import Period, periods_in

_SAMPLE_SEED = 1
# Enough for a player's chance to within a point.
_DOCKINGS_FOR_ODDS, _MOST_SEEDS_FOR_ODDS = 150_000, 100

_HOW_TO_GIVE_PLAYERS = Words(
    'Add [[player]] tables, each with a name, a timezone and plays = ["Mon-Thu 19:00-22:00"], ',
    "or name a file of them with ",
    Keyword("players", "FILE"),
    ", or a log of play with ",
    Keyword("sessions", "FILE"),
    ".",
)


@dataclass(frozen=True, eq=False)
class Coverage(Answer):
    """What `tide.coverage` gives. `replay` is the log of play, if there is one."""

    question: Question = field(repr=False)
    start: int
    stop: int
    min_visit: int
    replay: ReplayedLog | None
    by: str | None
    interrupted: bool
    _survey: Survey = field(repr=False)

    def __repr__(self) -> str:
        return briefly(self._lines(), self.question.notes, interrupted=self.interrupted)

    def _lines(self) -> Iterator[str]:
        first, last = (self.question.clock.iso(t)[:10] for t in (self.start, self.stop))
        visit = self.question.world.units.spell(self.min_visit)
        who = "regular" if self.replay else "player"
        scope = f"visits of {visit} or more, from {first} to {last}"
        if (share := self.audience.share) is None:
            yield f"No {who} has a docking to catch, counting {scope}."
            return
        save = ", in the launch-day save" if self.question.world.saves else ""
        yield (
            f"The median {who} catches {percent(share.median)} of the dockings, counting "
            f"{scope}{save}."
        )
        if self.replay or self.is_crowd:
            yield (
                f"Among {counted(self.audience.regulars, who)}, the 10th percentile is "
                f"{percent(share.p10)} and the 90th {percent(share.p90)}."
            )
        else:
            yield from (f"- {p.name}: {p.caught:,} of {p.total:,}" for p in self.players)

    @property
    def total(self) -> int:
        """The dockings that start in the span; for a log, those that overlap it."""
        return len(self._survey.dockings)

    @property
    def audience(self) -> Catches:
        return self._survey.catches

    @property
    def is_crowd(self) -> bool:
        return self._survey.audience.is_crowd

    @cached_property
    def players(self) -> tuple[PlayerCoverage, ...]:
        return tuple(map(PlayerCoverage._make, self.player_rows()))

    def player_rows(self) -> Iterator[tuple[Any, ...]]:
        """Internal: `players` as plain tuples, which are far cheaper to stream."""
        return self._survey.players(self.question.seed is not None)

    @cached_property
    def cohorts(self) -> tuple[Cohort, ...]:
        return tuple(self._survey.cohorts())

    @cached_property
    def saves(self) -> CaughtInSaves | None:
        """With [saves], the means over creation times. All else is the launch-day save's."""
        return caught_in_saves(self.question.world, self._survey.audience)

    @cached_property
    def long_waits(self) -> tuple[Odds, ...]:
        """For each of a few players with weekly hours, the odds of a wait past the promise.

        That is the promise of the tuning in force, and they are what `tide.odds` gives for a small
        sample of seeds. There are none for a tide too fast to follow for weeks.
        """
        question, weekly = self.question, self._survey.audience.weekly
        tuning = self.periods[0].tuning
        in_budget = _DOCKINGS_FOR_ODDS * tuning.slot // (weeks_to_follow(tuning) * WEEK)
        if self.is_crowd or self.replay or not in_budget:
            return ()
        seeds = min(max(in_budget, FEWEST_SEEDS), _MOST_SEEDS_FOR_ODDS)
        ask = partial(odds, question.world, at=self.start, wait=tuning.longest_wait, seeds=seeds)
        with suppress(ScheduleError):  # odds follow a player further than any span, so may refuse
            return tuple(ask(player=player, min_visit=self.min_visit) for player in weekly)
        return ()

    @cached_property
    def group(self) -> Group:
        return self._survey.group()

    @cached_property
    def visits(self) -> Visits:
        return self._survey.visits()

    @cached_property
    def lived_wait(self) -> CrowdWaits:
        """The regulars' waits from catch to catch. With no seed, they are a sample seed's."""
        return self._survey.waits.of_regulars(self._survey.seed)

    def waits_of(self, player: int) -> tuple[LivedWait, ...]:
        """Each land's waits for one of `players`, by their place. It needs a seed."""
        self.question.needed_seed()
        player, span = range(self.audience.players)[player], Stretch(self.start, self.stop)
        if self.replay:
            span = Stretch(int(self.replay.first[player]), int(self.replay.last[player]))
        return self._survey.waits_by_land(player, span)

    @property
    def zone(self) -> tzinfo:
        return self.question.need_wall_clock("Players' hours").zone

    @property
    def periods(self) -> list[Period]:
        return periods_in(self.question.world.periods, self.start, self.stop)

    @property
    def promise(self) -> int:
        return max(period.tuning.longest_wait for period in self.periods)

    @cached_property
    def week(self) -> Week:
        """The mean number of lands in, for each weekday and hour."""
        return self._survey.lands_by_hour(self.zone)

    @cached_property
    def play_week(self) -> Week:
        """The mean number of players on, for each weekday and hour."""
        return self._survey.players_by_hour(self.zone)

    def json_keys(self) -> dict[str, object]:
        return self.question.json_keys() | {
            "from": self.start,
            "to": self.stop,
            "min_visit": self.min_visit,
            "worst_case": max(period.tuning.worst_case for period in self.periods),
            "log": self.replay,
            "audience": self.audience.json_keys()
            | {"histogram": self.audience.histogram, "lived_wait": self.lived_wait._asdict()}
            | self.visits._asdict(),
            "saves": self.saves,
            "by": self.by,
            "cohorts": [c._asdict() | {"share": share_keys(c.share)} for c in self.cohorts],
            "players": self._player_keys(),
            "group": self.group,
            "locks": [
                {"from": p.start, **lock._asdict()} for p in self.periods if (lock := find_lock(p))
            ],
            "week": self.week,
            "play_week": self.play_week,
            "interrupted": self.interrupted,
        }

    def _player_keys(self) -> Iterator[dict[str, object]]:
        """Each player's JSON. A log has too many players to give each land's waits for each."""
        by_land = self.question.seed is not None and not self.replay
        everyone = map(dict, map(zip, repeat(PlayerCoverage._fields), self.player_rows()))
        for place, keys in enumerate(everyone):
            keys["waits"] = [wait._asdict() for wait in self.waits_of(place)] if by_land else None
            yield keys


def coverage(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    span: Duration | None = None,
    min_visit: Duration = USUAL_VISIT,
    players: Players | None = None,
    sessions: Sessions | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
    bridge: Duration | None = None,
    regular: Duration = USUAL_REGULAR,
    by: str | None = None,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Coverage:
    """Which dockings each player can catch, with a visit of at least `min_visit`.

    The players are the world's, or `players`, over a `span` of 12 weeks; or those of a log of play,
    `sessions`, which is read as `tide.read_sessions` says and replayed whole. A span holds at most
    100 years and 1,000,000 dockings. Raises `QuestionError` on a game clock, with no players, or
    if it is asked wrongly.

    >>> import tide
    >>> mvp = tide.preset("mvp")
    >>> tide.coverage(mvp, players="examples/players.toml", at="2027-01-04").players[0].caught
    16
    """
    who = Who(players, sessions, columns, date_order, regular, min_visit, span, by, bridge=bridge)
    question = ask(world, seed, at, who.with_own_dates(when, world, at), samples=True)
    question.need_wall_clock("Players' hours")
    world, now = question.world, question.now
    work = LongWork(0, progress)
    audience = audience_of(
        question,
        who,
        start=now,
        usual_span="12w",
        overhang=longest_window(world, start=now),
        progress=progress,
        work=work,
    )
    if audience is None:
        raise QuestionError("This world has no players.", _HOW_TO_GIVE_PLAYERS)
    # When lands are in is the same for every seed; only which land it is differs.
    survey = Survey(world, _SAMPLE_SEED if question.seed is None else question.seed, audience)
    return work.finish(
        Coverage(
            question,
            *audience.span,
            min_visit=audience.min_visit,
            replay=audience.replay,
            by=audience.by,
            interrupted=work.was_stopped,
            _survey=survey,
        )
    )
