"""Who catches what: players' real hours against the dockings of a span."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, Unpack

from tide.common.answer import Answer
from tide.common.stopping import LongWork, Progress
from tide.config.arguments import Duration
from tide.config.world import World
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.players import sessions as logs
from tide.planning.players.hours import Stretch, stretches
from tide.planning.players.records import (
    LARGEST_GROUP,
    Cohort,
    CrowdWaits,
    Group,
    LivedWait,
    PlayerCoverage,
    Visits,
    share_keys,
)
from tide.planning.players.stays import check_span
from tide.planning.players.week import Week, find_lock
from tide.schedule import QuestionError, Time
from tide.schedule.epochs import Period, periods_in
from tide.source.values import likeness, quoted

if TYPE_CHECKING:
    from tide.planning.players.replay import ReplayedLog
    from tide.planning.players.shares import Audience
    from tide.planning.players.survey import Survey

_SAMPLE_SEED = 1


@dataclass(frozen=True, eq=False)
class Coverage(Answer):
    """What `tide.coverage` gives. `replay` is the log of play, if there is one."""

    question: Question = field(repr=False)
    start: int
    stop: int
    min_visit: int
    replay: "ReplayedLog | None"
    by: str | None
    interrupted: bool
    _cohort_of: tuple[str, ...] = field(repr=False)
    _survey: "Survey" = field(repr=False)

    @property
    def total(self) -> int:
        """The dockings that start in the span; for a log, those that overlap it."""
        return len(self._survey.dockings)

    @property
    def audience(self) -> "Audience":
        return self._survey.audience

    @property
    def is_crowd(self) -> bool:
        return self.replay is not None or self.audience.players > LARGEST_GROUP

    @cached_property
    def players(self) -> tuple[PlayerCoverage, ...]:
        return tuple(map(PlayerCoverage._make, self.player_rows()))

    def player_rows(self) -> Iterator[tuple[Any, ...]]:
        """Internal: `players` as plain tuples, which are far cheaper to stream."""
        return self._survey.players(self._cohort_of, self.question.seed is not None)

    @cached_property
    def cohorts(self) -> tuple[Cohort, ...]:
        return tuple(self._survey.cohorts(self._cohort_of))

    @cached_property
    def group(self) -> Group:
        return self._survey.group()

    @cached_property
    def visits(self) -> Visits:
        return self._survey.visits()

    @cached_property
    def lived_wait(self) -> CrowdWaits:
        """If the world has no seed, these are on a sample one."""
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
        return max(period.tuning.worst_case for period in self.periods)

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
            "worst_case": self.promise,
            "log": self.replay and self.replay.json_keys(),
            "audience": self.audience.json_keys()
            | {"histogram": self.audience.histogram, "lived_wait": self.lived_wait._asdict()}
            | self.visits._asdict(),
            "by": self.by,
            "cohorts": [c._asdict() | {"share": share_keys(c.share)} for c in self.cohorts],
            "players": self._player_keys(),
            "group": self.group._asdict(),
            "locks": [
                {"from": p.start, **lock._asdict()} for p in self.periods if (lock := find_lock(p))
            ],
            "week": self.week,
            "play_week": self.play_week,
            "interrupted": self.interrupted,
        }

    def _player_keys(self) -> Iterator[dict[str, object]]:
        """A log has too many players to give each land's waits for each."""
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
    min_visit: Duration = "30m",
    players: Players | None = None,
    sessions: logs.Sessions | None = None,
    columns: logs.Columns | None = None,
    date_order: str | None = None,
    regular: Duration = "14d",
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
    from tide.planning.players.survey import Survey

    logs.refuse_strays(sessions, players, columns=columns, date_order=date_order)
    if sessions is not None:
        when = logs.needing_no_time(when, world, at)
    question = ask(world, seed, at, when, samples=True)
    question.need_wall_clock("Players' hours")
    world = question.world
    # When lands are in is the same for every seed; only which land it is differs.
    dealt_by = _SAMPLE_SEED if question.seed is None else question.seed
    visit = question.duration("min_visit", min_visit, least=0)
    if sessions is not None:
        logs.note_unused_span(question, span)
        replay = logs.replay(
            question,
            sessions,
            columns=columns,
            date_order=date_order,
            regular=regular,
            by=by,
            progress=progress,
        )
        survey = Survey(world, dealt_by, replay.span, visit, of_log=True)
        survey.take_log(replay)
        return Coverage(
            question,
            *replay.span,
            min_visit=visit,
            replay=replay,
            by=replay.log.by,
            interrupted=False,
            _cohort_of=replay.log.cohorts,
            _survey=survey,
        )

    everyone = question.players(players)
    _check_players(len(everyone), by)
    weeks = Stretch(question.now, question.span_end("12w" if span is None else span))
    survey = Survey(world, dealt_by, weeks, visit, of_log=False)
    check_span((), survey.reach)
    hours = []
    with LongWork(len(everyone), progress) as work:
        for player in everyone:
            hours.append(stretches(player, *survey.reach))
            work.advance()
    everyone = everyone[: len(hours)]
    survey.take_players(everyone, hours)
    return work.finish(
        Coverage(
            question,
            *weeks,
            min_visit=visit,
            replay=None,
            by=by and "timezone",
            interrupted=work.was_stopped,
            _cohort_of=tuple(str(player.zone) for player in everyone) if by else (),
            _survey=survey,
        )
    )


def _check_players(players: int, by: str | None) -> None:
    if not players:
        raise QuestionError(
            "This world has no players.",
            'Add [[player]] tables, each with a name, a timezone and plays = ["Mon-Thu '
            '19:00-22:00"], or name a file of them with `players=FILE`, or a log of play with '
            "`sessions=FILE`.",
        )
    if by is not None and likeness(str(by)) not in ("timezone", "zone", "tz"):
        message = f"[[player]] tables have no column {quoted(by)}."
        raise QuestionError(message, 'Split them with `by="timezone"`, or use a log of play.', "by")
