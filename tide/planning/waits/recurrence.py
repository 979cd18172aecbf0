"""Does the promise hold? Waits under one tuning, and across each change."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import SupportsIndex, Unpack

from tide.common.answer import Answer
from tide.common.stopping import LongWork, Progress
from tide.config.arguments import as_count, as_jobs, at_most_one
from tide.config.world import World
from tide.planning.asking.question import Question, Seed, When, ask
from tide.planning.dockings.rounds import round_in_flight
from tide.planning.waits.counts import WaitCounts
from tide.planning.waits.crossings import (
    Crossing,
    affordable_seeds,
    best_case_if_cut,
    bounds_keys,
    measure_crossings,
    periods_keys,
)
from tide.planning.waits.dealing import MOST_SEEDS, SAMPLE_SEEDS, fresh_epoch, last_round_in_reach
from tide.planning.waits.observed import Observed, Sample, observe
from tide.schedule import Time
from tide.schedule.dealer import check_reach
from tide.schedule.epochs import NEVER, Period
from tide.schedule.errors import LATEST_TIME

SAMPLE_ROUNDS = 1000
MOST_ROUNDS = 10_000_000

_MOST_SEEDS_ACROSS_A_CHANGE = 1000
_EFFORT_OF_A_DEFAULT_SAMPLE = 2_500_000
_SMALLER_SIZES = (1000, 500, 200, 100, 50, 20, 10, 5, 2, 1)


@dataclass(frozen=True, slots=True)
class Recurrence(Answer):
    """What `tide.recurrence` gives.

    `observed` is the sample for the tuning in force, and `later` has one for each period to come
    that adds a land. `is_reduced` says that a default sample was cut down to keep it quick.
    """

    question: Question
    observed: Observed
    later: tuple[Observed, ...]
    crossings: tuple[Crossing, ...]
    is_reduced: bool = False
    interrupted: bool = False

    @property
    def period(self) -> Period:
        return self.observed.period

    @property
    def lands(self) -> tuple[tuple[str, Period, WaitCounts], ...]:
        """Each land that docks from now on, under the first tuning that deals it."""
        found: dict[str, tuple[str, Period, WaitCounts]] = {}
        for sample in (self.observed, *self.later):
            for land, counts in sample.lands:
                found.setdefault(land, (land, sample.period, counts))
        return tuple(found.values())

    @property
    def crossings_ahead(self) -> tuple[Crossing, ...]:
        """Those that are still to come, or that a land may still be waiting across."""
        return tuple(each for each in self.crossings if each.over_by > self.question.now)

    @property
    def longest_ahead(self) -> int:
        """Proved: no land that stays in the pool waits longer, from now on."""
        periods = (p for p in self.question.world.periods if p.end > self.question.now)
        across = (crossing.at_most or 0 for crossing in self.crossings_ahead)
        return max([*(period.tuning.worst_case for period in periods), *across])

    def best_case_if_cut(self, period: Period) -> int | None:
        """None also for the lands that were in at Unix 0, once they are long gone."""
        world = self.question.world
        is_history = period.start == 0 and self.question.now >= period.tuning.round_length
        return None if is_history and not world.game else best_case_if_cut(period)

    def json_keys(self) -> dict[str, object]:
        observed = self.observed
        return self.question.json_keys() | {
            "t": self.question.now,
            **bounds_keys(self.period.tuning),
            "best_case_if_cut": self.best_case_if_cut(self.period),
            "longest_ahead": self.longest_ahead,
            "observed": {
                **observed.overall.json_keys(),
                "rounds": observed.rounds,
                "seeds": len(observed.seeds),
                "reduced": self.is_reduced,
                "longest": observed.longest and observed.longest.json_keys(),
                "lands": {
                    land: counts.json_keys() | {"from": period.start}
                    for land, period, counts in self.lands
                },
            },
            "periods": periods_keys(self.question.world),
            "crossings": [crossing.json_keys() for crossing in self.crossings],
            "interrupted": self.interrupted,
        }


def recurrence(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    rounds: SupportsIndex | None = None,
    seeds: SupportsIndex | None = None,
    jobs: SupportsIndex | None = 1,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Recurrence:
    """How long a missed land takes to come back: the proved bounds, and a sample of waits.

    It measures `rounds` rounds (1,000; from 2 to 10,000,000) of the seed or, with none or with
    `seeds`, of seeds 1 to `seeds` (100; at most 10^9), on `jobs` cores (None for all). Given
    neither, a deck that is slow to deal takes fewer. `at` is needed only for a world with
    changes. Raises `QuestionError` if it is asked wrongly, and `ScheduleError` past a dense
    deck's reach.

    >>> import tide
    >>> waits = tide.recurrence(tide.preset("mvp"), seed=42)
    >>> waits.longest_ahead // 86_400, waits.observed.overall.percentiles().median // 86_400
    (15, 9)
    """
    at_most_one(seed=seed, seeds=seeds)
    question = ask(world, seed, at, when, samples=True, timeless=True)
    rounds = None if rounds is None else as_count("rounds", rounds, 2, MOST_ROUNDS)
    jobs = as_jobs(jobs)
    if seeds is not None:
        asked = range(1, as_count("seeds", seeds, 1, MOST_SEEDS) + 1)
        question = replace(question, seed=None)
    else:
        asked = SAMPLE_SEEDS if question.seed is None else range(question.seed, question.seed + 1)

    samples = list(_samples(question, asked, rounds or SAMPLE_ROUNDS))
    usual, across = samples[0], asked
    if seeds is None and rounds is None:
        later = samples[1:]
        samples = [_reduced(usual, among=1), *(_reduced(each, len(later)) for each in later)]
        across = affordable_seeds(world, asked)
    check_reach(usual.period, samples[0].rounds[-1])
    is_reduced = samples[0] != usual or across != asked
    across = across[:_MOST_SEEDS_ACROSS_A_CHANGE]

    # What is proved stands even if the sampling is stopped.
    crossings = list(measure_crossings(world, ()))
    observed = [sample.nothing_observed() for sample in samples]
    total = sum(len(sample.seeds) * (len(sample.rounds) - 1) for sample in samples)
    with LongWork(total + len(across) * len(crossings), progress) as work:
        for place, sample in enumerate(samples):
            with closing(observe(sample, jobs)) as steps:
                for so_far, more_rounds in steps:
                    observed[place] = so_far
                    work.advance(more_rounds)
        for place, crossing in enumerate(measure_crossings(world, across)):
            crossings[place] = crossing
            work.advance(len(across))
    result = Recurrence(
        question,
        observed=observed[0],
        later=tuple(observed[1:]),
        crossings=tuple(crossings),
        is_reduced=is_reduced,
        interrupted=work.was_stopped,
    )
    return work.finish(result)


def _samples(question: Question, seeds: range, rounds: int) -> Iterator[Sample]:
    """From the round under way; then from the start of each period that adds a land."""
    world = question.world
    in_force, first, _ = round_in_flight(world, question.now)
    yield Sample.of(world, in_force, seeds, range(first, first + rounds))
    known = set(in_force.tuning.pool)
    for period in world.periods:
        if question.now < period.start <= LATEST_TIME and not known.issuperset(period.tuning.pool):
            known.update(period.tuning.pool)
            if any(each.tuning.is_dense for each in world.epochs[period.epoch].periods):
                # Its real rounds may be out of reach, so take the first rounds of such a deck.
                epoch = fresh_epoch(period.tuning)
                in_reach = range(min(rounds, last_round_in_reach(epoch.periods[0])))
                yield Sample(period, epoch, seeds, in_reach, last_real_index=-NEVER)
            else:
                first = max(period.first_round, 0)
                yield Sample.of(world, period, seeds, range(first, first + rounds))


def _reduced(sample: Sample, among: int) -> Sample:
    """The largest part of it that is quick to deal, or else its first seed."""
    reach = last_round_in_reach(sample.epoch.periods[-1]) - sample.rounds.start + 1
    sample = sample._replace(rounds=sample.rounds[: max(reach, 2)])
    parts = (
        sample._replace(seeds=sample.seeds[:seeds], rounds=sample.rounds[:rounds])
        for seeds in _SMALLER_SIZES
        for rounds in _SMALLER_SIZES
        if rounds >= 50
    )
    least = sample.rounds[: max(SAMPLE_ROUNDS // among, 2)]
    return max(
        (part for part in parts if part.effort * among <= _EFFORT_OF_A_DEFAULT_SAMPLE),
        key=lambda part: len(part.seeds) * len(part.rounds),
        default=sample._replace(seeds=sample.seeds[:1], rounds=least),
    )
