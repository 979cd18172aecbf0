"""The keywords with which any question takes a log of play. This much loads no numpy."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, BinaryIO, TypeAlias, Union

from tide.common.stopping import Progress
from tide.config.arguments import Duration
from tide.config.world import World
from tide.planning.asking.question import Question, When
from tide.schedule import QuestionError
from tide.source.values import likeness

if TYPE_CHECKING:
    from tide.planning.players.reading import PlayLog
    from tide.planning.players.replay import ReplayedLog

# A path, a file opened with "rb", or what `tide.read_sessions` gave.
Sessions: TypeAlias = Union[str, os.PathLike[str], BinaryIO, "PlayLog"]
# "player=uid,start=login", or the same as a dict.
Columns: TypeAlias = str | Mapping[str, str | int]


def replay(
    question: Question,
    sessions: Sessions,
    *,
    columns: Columns | None = None,
    date_order: str | None = None,
    regular: Duration = "14d",
    by: str | None = None,
    progress: Progress | None = None,
    move_to: int | None = None,
) -> "ReplayedLog":
    """A log on the world's time line: on its own dates, unless the question names a time.

    Then, or if it begins before the origin, it moves by whole weeks to begin in the seven days
    from that time. `move_to` names the time outright.
    """
    from tide.planning.players.reading import PlayLog, read_sessions
    from tide.planning.players.replay import ReplayedLog

    zone = question.need_wall_clock("Logs of play").zone
    least_span = question.duration("regular", regular, least=0)
    if not isinstance(sessions, PlayLog):
        sessions = read_sessions(
            sessions, columns=columns, date_order=date_order, tz=zone, by=by, progress=progress
        )
    elif columns or date_order or (by and likeness(str(by)) != likeness(sessions.by or "")):
        raise QuestionError(
            "This log is already read, so its columns and dates are settled.",
            "Give columns=, date_order= and by= to tide.read_sessions instead.",
        )
    question.notes.extend(sessions.warnings)
    if move_to is None and not question.is_assumed:
        move_to = question.now
    return ReplayedLog.of(sessions, least_span, origin=question.world.origin, move_to=move_to)


def needing_no_time(when: When, world: World, at: object) -> When:
    """A log brings its own dates, so a question about one can do without the real time."""
    if at is None and when.get("now") is None and isinstance(world, World):
        return when | {"now": world.origin}
    return when


def refuse_strays(sessions: Sessions | None, players: object, **about_log: object) -> None:
    if sessions is not None and players is not None:
        message = "`sessions=` and `players=` cannot be used together."
        raise QuestionError(message, "Give one of them.")
    for keyword, value in about_log.items():
        if sessions is None and value is not None:
            raise QuestionError(f"`{keyword}=` is about a log of play.", "Add `sessions=FILE`.")


def note_unused_span(question: Question, span: Duration | None) -> None:
    if span is not None:
        question.notes.append("A log of play is replayed whole, so `span=` is not used.")
