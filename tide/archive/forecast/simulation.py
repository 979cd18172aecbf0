"""How a world plays: many games by a bot, on as many cores as asked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple, SupportsIndex, TypeVar

from tide.archive import limits
from tide.archive.bots.player import Player, Policy, PolicyName
from tide.archive.engine.game import checked_world
from tide.archive.forecast.outcome import PlayedGames
from tide.archive.forecast.summary import Forecast, summarise
from tide.archive.limits import checked_seed
from tide.archive.world import World
from tide.common.arguments import as_count, as_jobs
from tide.common.errors import wrong_type
from tide.common.pool import in_order
from tide.common.stopping import LongWork, Progress

Result = TypeVar("Result")
Seeds = Iterable[SupportsIndex]

_BATCH_GAMES, _SLOW_BATCH_GAMES = 50, 2
# A player's place in the list, and its seeds.
_Batch = tuple[int, Sequence[int]]


def play_all(
    players: Sequence[Player],
    seeds: Seeds | None,
    conclude: Callable[[list[Forecast]], Result],
    *,
    action_cap: int,
    jobs: int | None,
    progress: Progress | None,
    first_seed: int = 1,
) -> Result:
    """Play the seeds for each player.

    `conclude` gets a forecast for each player. With no `seeds`, each plays its default number.

    The players take turns, so that work which is stopped has the same seeds for all of them.
    """
    action_cap, jobs = as_count("action_cap", action_cap, least=1), as_jobs(jobs)
    if seeds is None:
        lists = [_checked(range(first_seed, first_seed + p.default_games)) for p in players]
    else:
        lists = [_checked(seeds)] * len(players)
    play = partial(_play, players, action_cap)
    if jobs != 1 and not _can_be_sent(play):
        jobs = 1
    batches: list[PlayedGames] = []
    with (
        LongWork(sum(map(len, lists)), progress) as work,
        closing(in_order(play, _batches(players, lists), jobs)) as results,
    ):
        for batch in results:
            batches.append(batch)
            work.advance(len(batch.outcomes))
    played = [PlayedGames() for _ in players]
    for at in range(len(batches) - len(batches) % len(players)):
        played[at % len(players)].add(batches[at])
    if not played[0].outcomes:
        work.finish(None)
    forecasts = [summarise(p, action_cap, games) for p, games in zip(players, played, strict=True)]
    return work.finish(conclude(forecasts))


def _checked(seeds: Seeds) -> Sequence[int]:
    if isinstance(seeds, str) or not isinstance(seeds, Iterable):
        raise wrong_type("seeds", seeds, "the seeds to play, such as range(1, 101)")
    over = limits.GAMES + 1
    numbers = (
        seeds[:over] if isinstance(seeds, range) else [*map(checked_seed, islice(seeds, over))]
    )
    if not 1 <= len(numbers) <= limits.GAMES:
        given = "more" if numbers else "0"
        raise ValueError(f"A simulation plays 1 to {limits.GAMES:,} games, not {given}.")
    for end in numbers[0], numbers[-1]:
        checked_seed(end)
    return numbers


def _batches(players: Sequence[Player], seeds: Sequence[Sequence[int]]) -> Iterator[_Batch]:
    done = 0
    while left := [p for p, own in zip(players, seeds, strict=True) if len(own) > done]:
        size = _SLOW_BATCH_GAMES if any(player.is_slow for player in left) else _BATCH_GAMES
        yield from ((place, own[done : done + size]) for place, own in enumerate(seeds))
        done += size


def _play(players: Sequence[Player], action_cap: int, batch: _Batch) -> PlayedGames:
    place, seeds = batch
    played = PlayedGames()
    for seed in seeds:
        played.play(players[place], seed, action_cap)
    return played


def _can_be_sent(work: object) -> bool:
    """False for a policy such as a lambda, which no worker process can be given."""
    import pickle

    try:
        pickle.dumps(work)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return True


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
