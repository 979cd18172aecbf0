"""On a game clock: the share of runs in which a thing happens within the contract."""

from collections.abc import Iterator

import numpy as np

from tide.config.world import GameTime
from tide.planning.batch import stable_hashes
from tide.planning.waits.chances.counting import Asked, Count
from tide.planning.waits.chances.dealt import Dealt
from tide.planning.waits.chances.estimates import share_sums
from tide.planning.waits.chances.exact import neighbours
from tide.planning.waits.dealing import effort_of_round, fresh_epoch, rounds_looked_back
from tide.schedule import Tuning
from tide.schedule.dealer import DENSE_DOCKINGS_LIMIT
from tide.schedule.hashing import SALT_LANDING

_RUNS = (100_000, 50_000, 20_000, 10_000, 5000, 2000, 1000, 500, 200, 100, 50, 20, 10)
_MOST_EFFORT = 1_000_000
_MOST_CARDS = 1 << 22


def affordable_runs(game: GameTime, tuning: Tuning) -> int:
    """0 if a contract holds too many dockings to sample."""
    calendar = game.calendar
    length = game.contract_days * calendar.ticks_per_day
    rounds = length // tuning.round_length + 3
    if (
        tuning.is_dense
        and calendar.ticks_per_year + length > DENSE_DOCKINGS_LIMIT * tuning.slot / 2
    ):
        return 0
    back = rounds_looked_back(fresh_epoch(tuning), calendar.ticks_per_year // tuning.round_length)
    for runs in _RUNS:
        landings = min(calendar.months_per_year if game.landing_month is None else 1, runs)
        effort = landings * (rounds + back) * effort_of_round(tuning, runs // landings)
        if effort <= _MOST_EFFORT and runs * rounds * len(tuning.pool) <= _MOST_CARDS:
            return runs
    return 0


def count_runs(
    game: GameTime, tuning: Tuning, asked: Asked, *, runs: int, away: bool
) -> Iterator[Count]:
    """Of seeds 1 to `runs`, each from its own landing."""
    calendar, size, slot = game.calendar, len(tuning.pool), tuning.slot
    seeds = np.arange(1, runs + 1, dtype=np.uint64)
    months = stable_hashes(seeds, SALT_LANDING) % np.uint64(calendar.months_per_year)
    if game.landing_month is not None:
        months[:] = game.landing_month - 1
    for month in set(months.tolist()):
        landing = month * calendar.ticks_per_month
        end = landing + game.contract_days * calendar.ticks_per_day
        first, last = (landing - tuning.dock_window) // slot + 1, (end - 1) // slot
        rounds = range(first // size, last // size + 2)
        dealt = Dealt.of(tuning, seeds[months == month], rounds)
        zero = rounds.start * size
        is_seen = (dealt.rows >= first - zero) & (dealt.rows <= last - zero)

        if asked.wait is not None:
            # Dock to dock, a land that is in at tick 0 begins its wait then.
            begins = dealt.rows if away else np.maximum(dealt.rows, max(-zero, 0))
            in_time = begins <= max((end - 1 - asked.wait) // slot - zero, -1)
            is_long = (
                is_seen & in_time & (dealt.returns - begins > min(asked.wait // slot, 2 * size))
            )
            if asked.land is not None:
                is_long &= dealt.cards == asked.land
            yield "runs with a long wait", share_sums(is_long.any(axis=0), 1)
        if asked.pair:
            turns, _ = dealt.turns_of(*asked.pair)
            seen = is_seen[turns, 0]
            meets = (np.diff(turns, axis=0) <= neighbours(tuning)) & seen[:-1] & seen[1:]
            yield "runs with a meeting", share_sums(meets.any(axis=0), 1)
        if asked.collect:
            has_come = np.zeros((size, len(dealt.seeds)), bool)
            np.put_along_axis(has_come, dealt.cards[is_seen[:, 0]], True, axis=0)
            yield "runs with the set", share_sums(has_come[list(asked.collect)].min(axis=0), 1)
