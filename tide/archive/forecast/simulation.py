"""How a world plays: alone, beside other worlds, or against variants of itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tide.archive import limits
from tide.archive.bots.player import Player, Policy, PolicyName
from tide.archive.engine.game import checked_world
from tide.archive.forecast.batches import Seeds, play_all
from tide.archive.forecast.comparison import Difference, compare
from tide.archive.forecast.summary import Forecast
from tide.archive.world import World
from tide.common.stopping import Progress


def simulate(
    world: World,
    policy: PolicyName | Policy = "greedy",
    seeds: Seeds | None = None,
    *,
    mistakes: float = 0,
    action_cap: int = limits.DEFAULT_ACTION_CAP,
    jobs: int | None = 1,
    progress: Progress | None = None,
    advance: Callable[[int], object] | None = None,
) -> Forecast:
    """Play one game for each of 1 to 1,000,000 `seeds`, each from 0 to 2^32 - 1. By default they
    are 1 to 2,000, or 1 to 200 for the search policy.

    `policy` is "greedy", "search", "random", or a function from a `View` to a legal action.
    `mistakes`, from 0 to 1, is the share of its moves that are replaced by random ones. A game is
    stopped after `action_cap` actions. `jobs` is the number of cores, or None for all; it changes
    no result, unless your own policy remembers things from one game to the next. `progress` is
    told (done, total), and `advance` how many more games are done.

    Raises ValueError or TypeError for a wrong argument, and IllegalActionError if your policy
    takes an illegal action. Ctrl-C raises `tide.Interrupted`, whose `so_far` is a forecast of the
    games that were played, or None.

    >>> from tide import archive
    >>> def hasty(view):
    ...     return archive.legal_actions(view)[-1]
    >>> forecast = archive.simulate(archive.preset(), hasty, range(1, 11))
    >>> forecast.policy, forecast.won, forecast.lost
    ('hasty', 0, 10)
    """
    told = 0

    def tell_both(done: int, total: int) -> None:
        nonlocal told
        if advance:
            advance(done - told)
        if progress:
            progress(done, total)
        told = done

    return play_all(
        [Player(checked_world(world), policy, mistakes)],
        seeds,
        lambda forecasts: forecasts[0],
        action_cap=action_cap,
        jobs=jobs,
        progress=tell_both if advance else progress,
    )


@dataclass(frozen=True)
class SideBySide:
    """A forecast for each world. If compared, `differences` has each later one less the first."""

    forecasts: tuple[Forecast, ...]
    differences: tuple[Difference, ...]


def side_by_side(
    worlds: Sequence[World],
    policy: PolicyName,
    seeds: Seeds,
    *,
    compared: bool,
    mistakes: float,
    action_cap: int,
    jobs: int | None,
    progress: Progress | None,
) -> SideBySide:
    def conclude(forecasts: list[Forecast]) -> SideBySide:
        variants = forecasts[1:] if compared else []
        return SideBySide(tuple(forecasts), tuple(compare(forecasts[0], v) for v in variants))

    players = [Player(world, policy, mistakes) for world in worlds]
    return play_all(players, seeds, conclude, action_cap=action_cap, jobs=jobs, progress=progress)


class ExpectedWins(NamedTuple):
    """A range of win rates in percent, with both its ends."""

    low: Fraction
    high: Fraction

    def holds_for(self, forecast: Forecast) -> bool:
        return self.low <= Fraction(100 * forecast.won, forecast.games) <= self.high

    def is_close_for(self, forecast: Forecast) -> bool:
        """Whether other seeds could well give the other answer."""
        _, low, high = (100 * rate for rate in forecast.win_rate)
        return any(low < end < high for end in self)

    def capped_games_decide_for(self, forecast: Forecast) -> bool:
        at_best = Fraction(100 * (forecast.won + forecast.capped), forecast.games)
        if self.holds_for(forecast):
            return at_best > self.high
        return Fraction(100 * forecast.won, forecast.games) < self.low <= at_best
