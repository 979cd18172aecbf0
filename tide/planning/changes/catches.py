"""How many dockings the same players catch, before and after an edit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tide.config.arguments import Duration
from tide.config.world import Player, World
from tide.planning.asking.question import Players, Question
from tide.planning.players.hours import Availability, Stretch, stretches
from tide.planning.players.records import LARGEST_GROUP
from tide.planning.players.stays import check_span, starting_in
from tide.schedule import QuestionError, ScheduleError
from tide.schedule.epochs import period_at

if TYPE_CHECKING:
    from tide.planning.players.replay import ReplayedLog
    from tide.planning.players.shares import Audience


class Caught(NamedTuple):
    total: int
    caught: int


class PlayerChange(NamedTuple):
    name: str
    old: Caught
    new: Caught


@dataclass(frozen=True, slots=True)
class CoverageChange:
    """Both worlds over one span. `players` is empty for a log, which has a `replay` instead.

    `audience` sums up a log, or more players than can be listed, for the old world and the new.
    """

    span: Stretch
    min_visit: int
    players: tuple[PlayerChange, ...] = ()
    audience: "tuple[Audience, Audience] | None" = None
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
                {"name": name, "old": old._asdict(), "new": new._asdict()}
                for name, old, new in self.players
            ],
            "audience": self.audience
            and {"old": self.audience[0].json_keys(), "new": self.audience[1].json_keys()},
            "log": self.replay and self.replay.json_keys(),
        }


def check_can_be_played(question: Question, new: World) -> None:
    question.need_wall_clock("Players' hours")
    if new.game:
        message = "Players' hours need real dates, and the new world is on a game clock."
        raise QuestionError(message, "Leave the players out.")


def players_of(question: Question, new: World, given: Players | None) -> Sequence[Player]:
    """The same on both sides, so that only the schedule makes the difference."""
    old = question.world
    if old.game or new.game:
        return ()
    return (new.players or old.players) if given is None else question.players(given)


def log_moves_to(question: Question, new: World) -> int | None:
    """None if a log can keep its own dates."""
    since = _retimed_from(question, new)
    is_now = question.is_assumed and since == question.asked
    return None if is_now and new.origin <= question.world.origin else since


def catches_of_players(
    question: Question,
    new: World,
    players: Sequence[Player],
    *,
    span: Duration,
    min_visit: int,
    advance: Callable[[], None],
) -> CoverageChange | None:
    """Counted as `coverage` does. Past its limits, a note says so, and the verdict stands."""
    if not players:
        return None
    since = _retimed_from(question, new)
    counted = Stretch(since, since + question.duration("span", span))
    changes = []
    try:
        epochs = (world.epochs for world in (question.world, new))
        stays = [list(zip(*starting_in(each, counted), strict=True)) for each in epochs]
        # A docking that starts in the span may be caught after the span's end.
        reach = Stretch(since, max([counted.end, *(end for side in stays for _, end in side)]))
        check_span((), reach)
        for player in players:
            hours = Availability(stretches(player, *reach), min_visit)
            before, after = (Caught(len(side), hours.count_caught(side)) for side in stays)
            changes.append(PlayerChange(player.name, before, after))
            advance()
    except ScheduleError as refusal:
        question.notes.append(f"The players' coverage was not compared. {refusal}")
        return None
    audience = None
    if len(players) > LARGEST_GROUP:
        weights = [player.weight for player in players]
        old_counts, new_counts = [each.old for each in changes], [each.new for each in changes]
        audience = (_crowd(old_counts, weights), _crowd(new_counts, weights))
    return CoverageChange(counted, min_visit, tuple(changes), audience)


def catches_in_log(
    worlds: tuple[World, World], played: "ReplayedLog", min_visit: int
) -> CoverageChange:
    before, after = (played.audience(world, min_visit) for world in worlds)
    return CoverageChange(played.span, min_visit, audience=(before, after), replay=played)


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


def _crowd(counts: Sequence[Caught], weights: Sequence[float]) -> "Audience":
    import numpy as np

    from tide.planning.players.shares import Audience

    total, caught = np.array(counts, np.int64).T
    return Audience(total, caught, np.ones(len(counts), np.bool_), np.array(weights, np.float64))
