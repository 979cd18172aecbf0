"""What players catch on average over saves, each of which meets their week at another hour."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from tide.config.world import World
from tide.planning.players.audience import Audience, Shares, mean_of, share_keys
from tide.planning.sampling.saves import TIMES_FOR_A_LOG, TIMES_FOR_HOURS, saves_to_average
from tide.schedule.epochs import period_at


class PlayerInSaves(NamedTuple):
    """One player's mean `share` of the dockings, and the share and creation of their worst save."""

    name: str
    share: float
    worst_share: float
    worst_created: int


@dataclass(frozen=True, slots=True)
class CaughtInSaves:
    """Each figure of the players' `share`, as a mean over `sampled` saves, and in the worst for it.

    `players` is empty for a crowd.
    """

    sampled: int
    share: Shares | None
    worst_share: Shares | None
    players: tuple[PlayerInSaves, ...]

    def json_keys(self) -> dict[str, object]:
        return {
            "sampled": self.sampled,
            "share": share_keys(self.share),
            "worst_share": share_keys(self.worst_share),
            "players": self.players,
        }


def caught_in_saves(world: World, audience: Audience) -> CaughtInSaves | None:
    """None if the tide comes and goes at the same times in every save."""
    start, count = audience.span.start, 3 * TIMES_FOR_A_LOG if audience.replay else TIMES_FOR_HOURS
    saves = saves_to_average(world, start, period_at(world.periods, start).tuning.slot, count)
    if not saves:
        return None
    caught = [audience.caught(world.in_save(save).epochs) for save in saves]
    shares = [each.share for each in caught if each.share]
    players = []
    for place, name in enumerate(() if audience.is_crowd else audience.names):
        own = [float(each.caught[place] / max(each.total[place], 1)) for each in caught]
        least, save = min(zip(own, saves, strict=True))
        players.append(PlayerInSaves(name, fmean(own), least, save.created))
    worst = Shares(*map(min, zip(*shares, strict=True))) if shares else None
    return CaughtInSaves(len(saves), mean_of(shares), worst, tuple(players))
