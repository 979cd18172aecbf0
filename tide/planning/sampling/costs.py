"""What dealing costs, and so how large each default sample is.

Costs are counted, never timed, so that every machine takes the same sample. The sizes show in
answers, so a change to a figure here changes what users see.
"""

from collections.abc import Iterable
from itertools import product

from tide.config.contracts import GameTime
from tide.config.world import World
from tide.schedule import Tuning
from tide.schedule.dealer import DENSE_DOCKINGS_LIMIT
from tide.schedule.epochs import (
    NEVER,
    Epoch,
    Period,
    fresh_epoch,
    period_at,
)
from tide.schedule.stays import epoch_at, latest_stay

SAMPLE_SEEDS = range(1, 101)
SAMPLE_ROUNDS = 1000

MOST_SEEDS = 10**9

_CARDS_ACROSS_CHANGES = 1_000_000
_CARDS_IN_A_COMPARISON = 500_000
_EFFORT_OF_WAITS = 2_500_000
_EFFORT_OF_ODDS = 2_000_000
_EFFORT_OF_RUNS, _CARDS_IN_RUNS = 1_000_000, 1 << 22
_TIDY_SIZES = (
    100_000,
    50_000,
    20_000,
    10_000,
    5000,
    2000,
    1000,
    500,
    200,
    100,
    50,
    20,
    10,
    5,
    2,
    1,
)
_FEWEST_RUNS, _FEWEST_ROUNDS = 10, 50
# Past this, the batch dealer would give up and deal each seed by itself.
LONGEST_BATCH_LOOK_BACK = 128


def last_round_in_reach(period: Period) -> int:
    """The last round that the dealer will give, which only a dense deck has."""
    if not period.tuning.is_dense:
        return NEVER
    return period.first_round + DENSE_DOCKINGS_LIMIT // len(period.tuning.pool)


def effort_one_by_one(tuning: Tuning, seeds: int) -> float:
    """Rough microseconds to deal one round for each of so many seeds in turn."""
    return seeds * (20 + 0.7 * len(tuning.pool) + tuning.overlap**2 / 25)


def effort_in_batch(tuning: Tuning, seeds: int) -> float:
    size, overlap = len(tuning.pool), tuning.overlap
    return 150 + 50 * overlap + seeds * (0.06 * size + size**2 / 10_000 + overlap**2 / 500)


def effort_of_round(tuning: Tuning, seeds: int) -> float:
    return min(effort_one_by_one(tuning, seeds), effort_in_batch(tuning, seeds))


def rounds_looked_back(epoch: Epoch, number: int) -> int:
    """About how many rounds must be dealt to prove one."""
    tuning = epoch.period_of_round(number).tuning
    return min(_rounds_to_forget(tuning), number - epoch.rounds.start + 1)


def _rounds_to_forget(tuning: Tuning) -> int:
    """About how many rounds pass before a shuffle's head holds no card that may be in the tail."""
    size, overlap = len(tuning.pool), tuning.overlap
    if overlap <= 4:
        return 32 if size < overlap**2 else 4
    clear = 1.0
    for place in range(overlap):
        clear *= max(size - 2 * overlap - place, 0) / (size - place)
    return int(4 / max(clear, 1e-12))


def is_dealt_one_by_one(epoch: Epoch, number: int, seeds: int) -> bool:
    """Whether the scalar dealer is the quicker, for the rounds from this one on."""
    tuning = epoch.period_of_round(number).tuning
    return (
        seeds == 1  # which must not load numpy
        or rounds_looked_back(epoch, number) > LONGEST_BATCH_LOOK_BACK
        or effort_one_by_one(tuning, seeds) < effort_in_batch(tuning, seeds)
    )


def seeds_across_changes(world: World, seeds: range) -> range:
    """As many of a default sample as can be taken across every change in about a second."""
    cards = 0
    for period in world.periods[1:]:
        last = latest_stay(world.epochs, period.start - 1)
        tuning, (number, _) = last.tuning, last.place
        if number <= last_round_in_reach(last.period):
            cost = len(tuning.pool) * rounds_looked_back(last.grid, number)
            cards += cost if tuning.is_dense else cost // 8
        cards += len(tuning.pool) + len(period.tuning.pool)
    return seeds[: max(_CARDS_ACROSS_CHANGES // max(cards, 1), 1)]


def seeds_to_compare(worlds: Iterable[World], now: int) -> range:
    """Seeds 1 to 100, or fewer where a deck is so large or dense that they would take long."""
    cards, sample = 1, SAMPLE_SEEDS
    for world in (world for world in worlds if world.tuning):
        sample = seeds_across_changes(world, sample)
        coming = (period.start for period in world.periods if period.start > now)
        for t in {max(now, world.origin), next(coming, world.origin)}:
            period = period_at(world.periods, t)
            number, _ = period.round_boundary_from(t)
            cards += len(period.tuning.pool) * rounds_looked_back(epoch_at(world.epochs, t), number)
    return sample[: max(_CARDS_IN_A_COMPARISON // cards, 1)]


def seeds_and_rounds_for_waits(
    epoch: Epoch, seeds: range, rounds: range, among: int
) -> tuple[range, range] | None:
    """The largest part of a sample that is quick to deal, as one `among` several; if any is."""
    tuning, back = epoch.periods[-1].tuning, rounds_looked_back(epoch, rounds.start)

    def effort(seeds: int, rounds: int) -> float:
        if seeds > 1 and not tuning.is_dense:
            return (rounds + back) * effort_in_batch(tuning, seeds)
        joining = seeds * len(tuning.pool) ** 2 / 3
        return (rounds + back) * effort_one_by_one(tuning, seeds) + joining

    sizes = product(_TIDY_SIZES, (size for size in _TIDY_SIZES if size >= _FEWEST_ROUNDS))
    parts = ((seeds[:width], rounds[:length]) for width, length in sizes)
    quick = (part for part in parts if effort(*map(len, part)) * among <= _EFFORT_OF_WAITS)
    return max(quick, key=lambda part: len(part[0]) * len(part[1]), default=None)


def seeds_for_odds(tuning: Tuning, rounds: int, at_once: int) -> int:
    """How many seeds are quick to deal for so many rounds, in chunks of `at_once`."""
    return int(_EFFORT_OF_ODDS / (effort_of_round(tuning, at_once) / at_once * rounds))


def runs_for_odds(game: GameTime, tuning: Tuning) -> int:
    """How many whole contracts are quick to deal; 0 if one holds too many dockings."""
    calendar = game.calendar
    length = game.contract_days * calendar.ticks_per_day
    rounds = length // tuning.round_length + 3
    reach = DENSE_DOCKINGS_LIMIT * tuning.slot / 2
    if tuning.is_dense and calendar.ticks_per_year + length > reach:
        return 0
    back = rounds_looked_back(fresh_epoch(tuning), calendar.ticks_per_year // tuning.round_length)
    for runs in (size for size in _TIDY_SIZES if size >= _FEWEST_RUNS):
        landings = min(len(game.landing_months), runs)
        effort = landings * (rounds + back) * effort_of_round(tuning, runs // landings)
        if effort <= _EFFORT_OF_RUNS and runs * rounds * len(tuning.pool) <= _CARDS_IN_RUNS:
            return runs
    return 0
