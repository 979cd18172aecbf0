"""Playing many seeds, on as many cores as are asked for."""

import signal
from collections.abc import Callable, Iterator
from functools import partial

from tide.archive import limits
from tide.archive.bots import PolicyName, policies_for
from tide.archive.forecast.outcome import Outcome, Tally, play_game
from tide.archive.forecast.summary import Forecast, summarise
from tide.archive.world import World

_BATCH_GAMES = 50
_MOST_WORKERS = 61  # Windows allows no more.
_Batch = tuple[list[Outcome], Tally]


def simulate(
    world: World,
    policy: PolicyName = "greedy",
    seeds: range = range(1, limits.DEFAULT_GAMES + 1),
    *,
    action_cap: int = limits.DEFAULT_ACTION_CAP,
    jobs: int = 1,
    advance: Callable[[int], None] | None = None,
) -> Forecast:
    """One game for each seed. `advance` is told how many more are done, as they finish.

    A game depends on its seed alone, so `jobs` never changes the result.
    """
    if not 1 <= len(seeds) <= limits.GAMES:
        raise ValueError(f"A simulation plays 1 to {limits.GAMES:,} games, not {len(seeds):,}.")
    batches = [seeds[at : at + _BATCH_GAMES] for at in range(0, len(seeds), _BATCH_GAMES)]
    play = partial(_play_batch, world, policy, action_cap)
    outcomes: list[Outcome] = []
    tally = Tally()
    for played, counted in _spread_over(min(jobs, len(batches), _MOST_WORKERS), play, batches):
        outcomes += played
        tally.add(counted)
        if advance:
            advance(len(played))
    return summarise(world, policy, action_cap, outcomes, tally)


def _play_batch(world: World, policy: PolicyName, action_cap: int, seeds: range) -> _Batch:
    tally = Tally()
    policy_for = policies_for(policy, world)
    played = [play_game(world, seed, policy_for(seed), action_cap, tally) for seed in seeds]
    return played, tally


def _spread_over(
    jobs: int, play: Callable[[range], _Batch], batches: list[range]
) -> Iterator[_Batch]:
    if jobs <= 1:
        yield from map(play, batches)
        return
    from concurrent.futures import ProcessPoolExecutor

    # Ctrl-C reaches every process. The workers leave it to this one, which stops them.
    pool = ProcessPoolExecutor(jobs, None, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(play, batches)
    finally:
        pool.shutdown(cancel_futures=True)
