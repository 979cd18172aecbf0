"""How many dockings the same players catch, before and after an edit."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from tide.common.stopping import Progress
from tide.config.arguments import Duration
from tide.config.world import World
from tide.planning.asking import notes
from tide.planning.asking.question import Question
from tide.planning.dockings.hours import PastLimitError, Stretch
from tide.planning.players.who import Who, audience_of, longest_window
from tide.schedule import QuestionError
from tide.schedule.epochs import period_at

if TYPE_CHECKING:
    from tide.planning.players.audience import Catches, ReplayedLog


class Caught(NamedTuple):
    total: int
    caught: int


class PlayerChange(NamedTuple):
    name: str
    old: Caught
    new: Caught


@dataclass(frozen=True, slots=True)
class CoverageChange:
    """What the same players catch in both worlds, over one span.

    `players` is empty for a log, which has a `replay` instead. `audience` sums up a log, or more
    players than can be listed, for the old world and the new.
    """

    span: Stretch
    min_visit: int
    players: tuple[PlayerChange, ...] = ()
    audience: "tuple[Catches, Catches] | None" = None
    replay: "ReplayedLog | None" = None

    @property
    def falls(self) -> bool:
        """Whether a player, or a crowd's median player, catches a smaller share."""
        if self.audience:
            old, new = (side.share.median if side.share else 0 for side in self.audience)
            return new < old
        return any(new.caught * old.total < old.caught * new.total for _, old, new in self.players)

    def json_keys(self) -> dict[str, object]:
        return {
            "from": self.span.start,
            "to": self.span.end,
            "min_visit": self.min_visit,
            "players": [
                {"name": name, "old": old, "new": new._asdict()} for name, old, new in self.players
            ],
            "audience": self.audience
            and {"old": self.audience[0].json_keys(), "new": self.audience[1].json_keys()},
            "log": self.replay,
        }


def compare_catches(
    question: Question, new: World, who: Who, span: Duration, progress: Progress | None
) -> CoverageChange | None:
    """What players catch on each side, if there are any. Past the limits, a note says so."""
    old = question.world
    if who.players is not None or who.sessions is not None:
        question.need_wall_clock("Players' hours")
        if new.game:
            message = "Players' hours need real dates, and the new world is on a game clock."
            raise QuestionError(message, "Leave the players out.")
    if not old.game:
        question.duration("min_visit", who.min_visit, least=0)  # a slip is named, players or not
    if old.game or new.game:
        return None
    if who.players is None and who.sessions is None:
        who = replace(who, players=new.players or old.players)
    since = _retimed_from(question, new)
    has_own_dates = question.is_assumed and since == question.asked and new.origin <= old.origin
    try:
        audience = audience_of(
            question,
            who,
            start=since,
            usual_span=span,
            overhang=longest_window(old, new, start=since),
            move_to=None if has_own_dates else since,
            progress=progress,
        )
        if audience is None:
            return None
        before, after = (audience.caught(world.epochs) for world in (old, new))
    except PastLimitError as refusal:
        question.note(notes.coverage_not_compared(refusal))
        return None
    counts = (map(Caught, side.total.tolist(), side.caught.tolist()) for side in (before, after))
    return CoverageChange(
        audience.span,
        audience.min_visit,
        players=tuple(map(PlayerChange, (player.name for player in audience.weekly), *counts)),
        audience=(before, after) if audience.is_crowd else None,
        replay=audience.replay,
    )


def _retimed_from(question: Question, new: World) -> int:
    """When lands first come and go at other times, since only that moves coverage; else now."""
    old = question.world
    now = max(question.now, new.origin)

    def timing(world: World, t: int) -> object:
        period = period_at(world.periods, t)
        return period.origin, period.tuning.slot, period.tuning.dock_window

    starts = {period.start for world in (old, new) for period in world.periods}
    coming = sorted({now, *(t for t in starts if t > now)})
    return next((t for t in coming if timing(old, t) != timing(new, t)), now)
