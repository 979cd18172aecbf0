"""Playing many seeds for several players at once, on as many cores as are asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from typing import SupportsIndex, TypeVar

from tide.archive import limits
from tide.archive.bots.player import Player
from tide.archive.forecast.outcome import PlayedGames
from tide.archive.forecast.summary import Forecast, summarise
from tide.archive.limits import checked_seed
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
    """`conclude` gets a forecast for each player. With no `seeds`, each plays its default number.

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
