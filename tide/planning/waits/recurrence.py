"""Does the promise hold? Waits under one tuning, and across each change."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import SupportsIndex, Unpack

from tide.common.answer import Answer, briefly
from tide.common.arguments import as_count, as_jobs, at_most_one
from tide.common.stopping import LongWork, Progress
from tide.config.world import World
from tide.planning.asking.question import Question, Seed, When, ask
from tide.planning.dockings.deck import round_in_flight
from tide.planning.sampling.costs import (
    MOST_SEEDS,
    SAMPLE_ROUNDS,
    SAMPLE_SEEDS,
    last_round_in_reach,
    seeds_across_changes,
)
from tide.planning.sampling.waits import Observed, Sample, WaitCounts, observe
from tide.planning.waits.promises import (
    Crossing,
    best_case_if_cut,
    bounds_keys,
    measure_crossings,
    periods_keys,
)
from tide.planning.waits.saves import AcrossSaves, across_saves
from tide.schedule import Time
from tide.schedule.dealer import check_reach
from tide.schedule.epochs import NEVER, Period, fresh_epoch
from tide.schedule.errors import LATEST_TIME

MOST_ROUNDS = 10_000_000

_MOST_SEEDS_ACROSS_A_CHANGE = 1000


@dataclass(frozen=True, slots=True)
class Recurrence(Answer):
    """What `tide.recurrence` gives.

    `observed` is the sample for the tuning in force, and `later` has one for each period to come
    that adds a land. `is_reduced` says that a default sample was cut down to keep it quick.
    With [saves], those are of the launch-day save, and `saves` judges each change over all of them.
    """

    question: Question
    observed: Observed
    later: tuple[Observed, ...]
    crossings: tuple[Crossing, ...]
    is_reduced: bool = False
    interrupted: bool = False
    saves: AcrossSaves | None = None

    def __repr__(self) -> str:
        spell = self.question.world.units.spell
        lines = [
            f"A missed land is typically back in about {spell(self.period.tuning.round_length)}. "
            f"While it stays in the pool, it never takes more than {spell(self.longest_ahead)}, "
            "whatever the seed."
        ]
        return briefly(lines, self.question.notes, interrupted=self.interrupted)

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
        """The changes that are still to come, or that a land may still be waiting across."""
        return tuple(each for each in self.crossings if each.over_by > self.question.earliest)

    @property
    def longest_ahead(self) -> int:
        """The proved longest wait from now on, in any run or save, of a land that stays."""
        periods = (p for p in self.question.world.periods if p.end > self.question.earliest)
        across = (crossing.at_most or 0 for crossing in self.crossings_ahead)
        longest = [*(period.tuning.longest_wait for period in periods), *across]
        for judged in self.saves.changes if self.saves else ():
            if judged.limits.over_by > self.question.now:
                longest += (judged.limits.at_most or 0, *self._promises_around(judged.change))
        return max(longest)

    def _promises_around(self, place: int) -> Iterator[int]:
        world = self.question.world
        tunings = [world.periods[0].tuning, *(change.tuning for change in world.changes)]
        return (tuning.longest_wait for tuning in tunings[place : place + 2])

    def best_case_if_cut(self, period: Period) -> int | None:
        """The shortest wait of a land that is in as a period opens, unless that was in 1970."""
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
                "longest": observed.longest,
                "lands": {
                    land: counts.json_keys() | {"from": period.start}
                    for land, period, counts in self.lands
                },
            },
            "periods": periods_keys(self.question.world),
            "crossings": self.crossings,
            "saves": self.saves,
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
    may_reduce = seeds is None and rounds is None
    return _measure(question, samples, may_reduce=may_reduce, jobs=jobs, progress=progress)


def _measure(
    question: Question,
    samples: list[Sample],
    *,
    may_reduce: bool,
    jobs: int | None,
    progress: Progress | None,
) -> Recurrence:
    world, usual = question.world, samples[0]
    across = asked = usual.seeds
    if may_reduce:
        later = samples[1:]
        samples = [usual.reduced(among=1), *(each.reduced(len(later)) for each in later)]
        across = seeds_across_changes(world, asked)
    check_reach(usual.period, samples[0].rounds[-1])
    is_reduced = samples[0] != usual or across != asked
    across = across[:_MOST_SEEDS_ACROSS_A_CHANGE]

    # What is proved stands even if the sampling is stopped.
    crossings = list(measure_crossings(world, ()))
    observed = [sample.nothing_observed() for sample in samples]
    saves = None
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
        saves = across_saves(world)
    result = Recurrence(
        question,
        observed=observed[0],
        later=tuple(observed[1:]),
        crossings=tuple(crossings),
        is_reduced=is_reduced,
        interrupted=work.was_stopped,
        saves=saves,
    )
    return work.finish(result)


def _samples(question: Question, seeds: range, rounds: int) -> Iterator[Sample]:
    """The rounds to measure: from the one under way, and from each period that adds a land."""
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
