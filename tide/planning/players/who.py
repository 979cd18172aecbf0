"""Who plays: the keywords with which any question takes weekly hours or a log of play.

This much loads no numpy, so a question with no players never does.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo
from typing import TYPE_CHECKING, Any, BinaryIO, Protocol, TypeAlias, Union

from tide.common.arguments import at_most_one
from tide.common.stopping import LongWork, Progress
from tide.common.wording import Keyword, Words
from tide.config.arguments import Duration, as_zone
from tide.config.world import World
from tide.planning.asking import notes
from tide.planning.asking.notes import Note
from tide.planning.asking.question import Players, Question, When
from tide.planning.dockings.hours import USUAL_VISIT, LoggedPlayer, Stretch
from tide.schedule import QuestionError
from tide.schedule.epochs import NEVER, periods_in
from tide.source.values import likeness, quoted

if TYPE_CHECKING:
    from tide.planning.players.audience import Audience
    from tide.planning.players.logs.reading import PlayLog


class Frame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


# A path, a file opened with "rb", a frame, or what `tide.read_sessions` gave.
Sessions: TypeAlias = Union[str, os.PathLike[str], BinaryIO, Frame, "PlayLog"]
# "player=uid,start=login", or the same as a dict.
Columns: TypeAlias = str | Mapping[str, str | int]

USUAL_REGULAR = "14d"


@dataclass(frozen=True, slots=True)
class Who:
    """The keywords as they were given. Those that cannot go together raise `QuestionError`."""

    players: Players | None = None
    sessions: Sessions | None = None
    columns: Columns | None = None
    date_order: str | None = None
    regular: Duration = USUAL_REGULAR
    min_visit: Duration = USUAL_VISIT
    span: Duration | None = None
    by: str | None = None
    bridge: Duration | None = None

    def __post_init__(self) -> None:
        at_most_one(sessions=self.sessions, players=self.players)
        for keyword in ("columns", "date_order", "bridge"):
            if self.sessions is None and getattr(self, keyword) is not None:
                raise QuestionError(
                    Words(Keyword(keyword), " is about a log of play."),
                    Words("Add ", Keyword("sessions", "FILE"), "."),
                )

    def with_own_dates(self, when: When, world: World, at: object) -> When:
        """`when`, which need not give the real time if a log brings dates of its own."""
        is_undated = at is None and when.get("now") is None and isinstance(world, World)
        return when | {"now": world.origin} if self.sessions is not None and is_undated else when


def audience_of(
    question: Question,
    who: Who,
    *,
    start: int,
    usual_span: Duration,
    overhang: int,
    move_to: int | None = None,
    progress: Progress | None = None,
    work: LongWork | None = None,
) -> "Audience | None":
    """The log's players, or those given, or the config's; None if there are none.

    Weekly hours are judged over a span from `start`, in which a docking that begins may end as
    much as `overhang` after it. `work` counts those players, and if it is stopped the audience is
    those so far. A log is judged on its own dates, unless the question names a time or there is
    one to `move_to`. `progress` counts its rows.
    """
    players = () if who.sessions is not None else question.players(who.players)
    if who.sessions is None and not players:
        return None
    from tide.planning.players.audience import Audience, ReplayedLog

    zone = question.need_wall_clock("Players' hours" if players else "Logs of play").zone
    min_visit = question.duration("min_visit", who.min_visit, least=0)
    if who.sessions is None:
        length = question.duration("span", usual_span if who.span is None else who.span)
        span = Stretch(start, start + length)
        if question.world.saves:  # one that is created after the start is judged from then
            overhang += max(period.tuning.cycle for period in question.world.periods)
        return Audience.of_hours(players, span, overhang, min_visit, by=who.by, work=work)
    if who.span is not None:
        question.note(notes.SPAN_BESIDE_LOG)
    regular = question.duration("regular", who.regular, least=0)
    log = _read(who, who.sessions, zone, progress)
    question.note(*(Note(None, warning) for warning in log.warnings))
    if move_to is None and not question.is_assumed:
        move_to = question.now
    replay = ReplayedLog.of(log, regular, origin=question.world.origin, move_to=move_to)
    return Audience.of_log(replay, min_visit)


def logged_player(question: Question, who: Who, name: object) -> LoggedPlayer:
    """One player of the log, by their id, on the log's own dates."""
    assert who.sessions is not None
    log = _read(who, who.sessions, question.need_wall_clock("Logs of play").zone, None)
    question.note(*(Note(None, warning) for warning in log.warnings))
    if (wanted := str(name).strip()) not in log.names:
        help = "Give an id as the log spells it; `tide coverage --format csv` lists them."
        raise QuestionError(f"The log has no player {quoted(name)}.", help, "player")
    return LoggedPlayer(wanted, log.play.stretches_of(log.names.index(wanted)))


def with_log_read(keywords: Mapping[str, Any], tz: object) -> dict[str, Any]:
    """A question's keywords with any log read, so that it can be asked again."""
    asked = dict(keywords)
    if (sessions := asked.get("sessions")) is not None:
        how = {key: asked.pop(key) for key in ("columns", "date_order", "bridge") if key in asked}
        who = Who(sessions=sessions, by=asked.get("by"), **how)
        asked["sessions"] = _read(who, sessions, as_zone(tz), None)
    return asked


def longest_window(*worlds: World, start: int) -> int:
    """How long a docking that begins from `start` on can stay, in any of these worlds."""
    periods = (each for world in worlds for each in periods_in(world.periods, start, NEVER))
    return max(period.tuning.dock_window for period in periods)


def _read(who: Who, sessions: Sessions, zone: tzinfo, progress: Progress | None) -> "PlayLog":
    from tide.planning.players.logs.reading import PlayLog, read_sessions

    columns, date_order, by = who.columns, who.date_order, who.by
    if not isinstance(sessions, PlayLog):
        return read_sessions(
            sessions,
            columns=columns,
            date_order=date_order,
            bridge=who.bridge,
            tz=zone,
            by=by,
            progress=progress,
        )
    if columns or date_order or (by and likeness(str(by)) != likeness(sessions.by or "")):
        raise QuestionError(
            "This log is already read, so its columns and dates are settled.",
            "Give columns=, date_order= and by= to tide.read_sessions instead.",
        )
    return sessions.bridged(who.bridge)
