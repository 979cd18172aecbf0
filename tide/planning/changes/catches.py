"""How many dockings the same players catch, before and after an edit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tide.config.world import Player, World
from tide.planning.players.hours import Availability, Stretch, stretches
from tide.planning.players.stays import starting_in
from tide.schedule.epochs import period_at

if TYPE_CHECKING:
    from tide.planning.players.replay import Replay
    from tide.planning.players.shares import Audience

MOST_LISTED = 12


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
    replay: "Replay | None" = None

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


def retimed_from(old: World, new: World, now: int) -> int:
    """When lands first come and go at other times, since only that moves coverage; else now."""
    now = max(now, old.origin, new.origin)

    def timing(world: World, t: int) -> object:
        period = period_at(world.periods, t)
        return period.origin, period.tuning.slot, period.tuning.dock_window

    starts = {period.start for world in (old, new) for period in world.periods}
    coming = sorted({now, *(t for t in starts if t > now)})
    return next((t for t in coming if timing(old, t) != timing(new, t)), now)


def catches_of_players(
    worlds: tuple[World, World],
    players: Sequence[Player],
    span: Stretch,
    min_visit: int,
    advance: Callable[[], None],
) -> CoverageChange:
    """Counted as `coverage` does: of the dockings that start in the span."""
    stays = [list(zip(*starting_in(world.epochs, span), strict=True)) for world in worlds]
    last_leaves = max([span.end, *(end for side in stays for _, end in side)])
    changes = []
    for player in players:
        hours = Availability(stretches(player, span.start, last_leaves), min_visit)
        old, new = (Caught(len(side), hours.count_caught(side)) for side in stays)
        changes.append(PlayerChange(player.name, old, new))
        advance()
    audience = None
    if len(players) > MOST_LISTED:
        weights = [player.weight for player in players]
        before, after = [each.old for each in changes], [each.new for each in changes]
        audience = (_crowd(before, weights), _crowd(after, weights))
    return CoverageChange(span, min_visit, tuple(changes), audience)


def catches_in_log(worlds: tuple[World, World], played: "Replay", min_visit: int) -> CoverageChange:
    before, after = (played.audience(world, min_visit) for world in worlds)
    return CoverageChange(played.span, min_visit, audience=(before, after), replay=played)


def _crowd(counts: Sequence[Caught], weights: Sequence[float]) -> "Audience":
    import numpy as np

    from tide.planning.players.shares import Audience

    total, caught = np.array(counts, np.int64).T
    return Audience(total, caught, np.ones(len(counts), np.bool_), np.array(weights, np.float64))
