"""Does the promise hold? Waits under one tuning, and across each change."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import SupportsIndex, Unpack

from tide.common.answer import Answer
from tide.common.pool import in_order
from tide.common.stopping import LongWork, Progress
from tide.config.arguments import as_count, at_most_one
from tide.config.world import World
from tide.planning.asking.question import Question, Seed, When, ask
from tide.planning.dockings.rounds import round_in_flight
from tide.planning.waits.counts import WaitCounts, spread, tally_seed, tally_seeds
from tide.planning.waits.crossings import Crossing, measure_crossings, periods_keys
from tide.planning.waits.crossings import bounds_keys as bounds_keys
from tide.planning.waits.dealing import SAMPLE_SEEDS as SAMPLE_SEEDS
from tide.schedule import Time
from tide.schedule.epochs import NEVER, Period, period_at

MOST_ROUNDS = 10_000_000
MOST_SEEDS = 10**9

_MOST_SEEDS_ACROSS_A_CHANGE = 1000
_CARDS_IN_CHUNK = 1 << 25


@dataclass(frozen=True, slots=True)
class Recurrence(Answer):
    """What `tide.recurrence` gives. `counts` are sampled, over `rounds` rounds of `seeds`."""

    question: Question
    rounds: int
    seeds: range
    counts: WaitCounts
    crossings: tuple[Crossing, ...]
    interrupted: bool = False

    @property
    def period(self) -> Period:
        return period_at(self.question.world.periods, self.question.now)

    def json_keys(self) -> dict[str, object]:
        tuning = self.period.tuning
        observed = {
            **_measured_keys(self.counts.overall()),
            "rounds": self.rounds,
            "seeds": self.counts.seeds,
            "longest": self.counts.longest and self.counts.longest.json_keys(),
            "lands": {land: _measured_keys(waits) for land, waits in self.counts.by_land.items()},
        }
        return self.question.json_keys() | {
            "t": self.question.now,
            **bounds_keys(tuning),
            "observed": observed,
            "periods": periods_keys(self.question.world),
            "crossings": [crossing.json_keys() for crossing in self.crossings],
            "interrupted": self.interrupted,
        }


def recurrence(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    rounds: SupportsIndex = 1000,
    seeds: SupportsIndex | None = None,
    jobs: SupportsIndex | None = 1,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Recurrence:
    """How long a missed land takes to come back: the proved bounds, and a sample of waits.

    It measures `rounds` rounds (2 to 10,000,000) of the seed or, with none or with `seeds`, of
    seeds 1 to `seeds` (100; at most 10^9), on `jobs` cores (None for all). `at` is needed only
    for a world with changes. Raises `QuestionError` if it is asked wrongly.

    >>> import tide
    >>> waits = tide.recurrence(tide.preset("mvp"), seed=42).to_dict()
    >>> waits["worst_case"] // 86_400, waits["observed"]["median"] // 86_400
    (15, 9)
    """
    at_most_one(seed=seed, seeds=seeds)
    question = ask(world, seed, at, when, samples=True, timeless=True)
    rounds = as_count("rounds", rounds, 2, MOST_ROUNDS)
    jobs = None if jobs is None else as_count("jobs", jobs, least=1)
    if seeds is None and question.seed is not None:
        sample = range(question.seed, question.seed + 1)
    else:
        sample = (
            SAMPLE_SEEDS if seeds is None else range(1, as_count("seeds", seeds, 1, MOST_SEEDS) + 1)
        )
        question = replace(question, seed=None)

    counts = WaitCounts()
    crossings: list[Crossing] = []
    with LongWork(len(sample) + len(world.periods) - 1, progress) as work:
        with closing(measure_waits(world, question.now, rounds, sample, jobs)) as parts:
            for part in parts:
                counts.add(part)
                work.advance(part.seeds)
        for crossing in measure_crossings(world, sample[:_MOST_SEEDS_ACROSS_A_CHANGE]):
            crossings.append(crossing)
            work.advance()
    return work.finish(
        Recurrence(question, rounds, sample, counts, tuple(crossings), interrupted=work.was_stopped)
    )


def measure_waits(
    world: World, now: int, rounds: int, seeds: range, jobs: int | None = None
) -> Generator[WaitCounts, None, None]:
    """Tallies to add up, from the round in flight on, as if its tuning stayed in force."""
    period, first, _ = round_in_flight(world, now)
    epoch = world.epochs[period.epoch]
    so_far = (*epoch.periods[: epoch.periods.index(period)], replace(period, end=NEVER))
    lasting = replace(epoch, end=NEVER, periods=so_far)
    measured = range(first, first + rounds)
    if seeds.start + 1 == seeds.stop:
        yield tally_seed(lasting, measured, seeds.start)
        return

    from tide.planning.batch import chunk_size

    by_length = max(_CARDS_IN_CHUNK // (rounds * len(period.tuning.pool)), 16)
    size = min(chunk_size([period.tuning]), by_length)
    chunks = (seeds[first : first + size] for first in range(0, len(seeds), size))
    yield from in_order(partial(tally_seeds, lasting, measured, world.lands), chunks, jobs)


def _measured_keys(waits: Counter[int]) -> dict[str, object]:
    figures = spread(waits) if waits else (None,) * 4
    named = dict(zip(("min", "median", "p95", "max"), figures, strict=True))
    return {**named, "waits": dict(sorted(waits.items()))}
