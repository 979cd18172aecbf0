"""Rounds as a designer sees them: the cards dealt, the cards left, and what can come next."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

from tide.common.answer import Answer
from tide.config.world import World
from tide.planning.asking.question import Question
from tide.schedule import Docking, Round, Schedule
from tide.schedule.epochs import Period, period_at
from tide.schedule.stays import epoch_at, latest_stay


class DealtRound(NamedTuple):
    """A round with its dockings. A card has none if its window lies wholly outside the epoch."""

    round: Round
    period: Period
    dockings: tuple[Docking | None, ...]


class Expectation(NamedTuple):
    """What can dock next, for one who knows the rules and all that has docked, but no seed."""

    lands: tuple[str, ...]
    ruled_out: tuple[str, ...]
    source: Literal["this round", "next round", "new epoch"]


def round_in_flight(world: World, t: int) -> tuple[Period, int, int]:
    """The period, round and position of the latest card to have been dealt by t."""
    latest = latest_stay(world.epochs, t)
    return latest.period, *latest.place


def round_starts(world: World, start: int, stop: int) -> Iterator[tuple[Period, int, int]]:
    """Each round that begins in [start, stop), with its period, number and time."""
    for period in world.periods:
        until = min(stop, period.end)
        number, first = period.round_boundary_from(max(start, period.start))
        for later, t in enumerate(range(first, until, period.tuning.round_length), number):
            yield period, later, t


def list_rounds(
    world: World, schedule: Schedule, now: int, epoch: int | None, first: int | None, count: int
) -> Iterator[DealtRound]:
    """The rounds from one on, lazily. A first round that does not exist raises at once.

    The list runs on into later epochs, unless an epoch is named.
    """
    in_force, in_flight, _ = round_in_flight(world, now)
    number = in_force.epoch if epoch is None else epoch
    if first is None:
        first = in_flight
        if number != in_force.epoch and 0 <= number < len(world.epochs):
            first = world.epochs[number].rounds.start
    schedule.round(first, number)

    places = ((number, r) for r in range(first, world.epochs[number].rounds.stop))
    later = ((e.number, r) for e in world.epochs[number + 1 :] for r in e.rounds if epoch is None)
    wanted = zip(range(count), chain(places, later), strict=False)
    return (dealt_round(world, schedule, *place) for _, place in wanted)


def expect_next(world: World, schedule: Schedule, t: int) -> Expectation:
    period, number, position = round_in_flight(world, t)
    epoch = epoch_at(world.epochs, t)
    if epoch.due(epoch.index_at(t) + 1) >= epoch.end:
        return Expectation(period_at(world.periods, epoch.end).tuning.pool, (), "new epoch")

    next_number, next_position = period.place_of(epoch.index_at(t) + 1)
    pool = epoch.period_of_round(next_number).tuning.pool
    dealt = schedule.round(number, epoch.number).deck[: position + 1] if next_position else ()
    seam = max(epoch.period_of_round(next_number - 1).tuning.overlap, 1)
    barred: tuple[str, ...] = ()
    if next_position < seam and len(pool) > 1:
        barred = schedule.round(next_number - 1, epoch.number).deck[-seam:]
    left = [land for land in pool if land not in dealt]
    return Expectation(
        tuple(land for land in left if land not in barred),
        tuple(land for land in left if land in barred),
        "this round" if next_position else "next round",
    )


def dealt_round(world: World, schedule: Schedule, epoch: int, number: int) -> DealtRound:
    period = world.epochs[epoch].period_of_round(number)
    dealt = schedule.round(number, epoch)
    indexes = range(period.index_of(number), period.index_of(number + 1))
    return DealtRound(dealt, period, tuple(schedule.docking(index, epoch) for index in indexes))


@dataclass(frozen=True, slots=True)
class Rounds(Answer):
    """The decks of `count` rounds from the `first` of an `epoch`; by default, the one under way."""

    question: Question
    schedule: Schedule
    epoch: int | None
    first: int | None
    count: int

    def __iter__(self) -> Iterator[DealtRound]:
        world, now = self.question.world, self.question.now
        return list_rounds(world, self.schedule, now, self.epoch, self.first, self.count)

    @property
    def expected(self) -> Expectation:
        return expect_next(self.question.world, self.schedule, self.question.now)

    def is_under_way(self, dealt: DealtRound) -> bool:
        period, number, _ = round_in_flight(self.question.world, self.question.now)
        return (dealt.round.epoch, dealt.round.round) == (period.epoch, number)

    def dealt_and_left(self, dealt: DealtRound) -> tuple[list[str], list[str]]:
        dockings = [docking for docking in dealt.dockings if docking]
        gone = sum(docking.start <= self.question.now for docking in dockings)
        return [d.land for d in dockings[:gone]], [d.land for d in dockings[gone:]]

    def state_of(self, docking: Docking | None) -> str:
        if docking is None:
            return "never docks"
        if self.question.now < docking.start:
            return "to come"
        return "docked" if self.question.now < docking.end else "gone"

    def json_keys(self) -> dict[str, object]:
        return self.question.json_keys() | {
            "t": self.question.now,
            "expected_next": self.expected.lands,
            "rounds": map(self._round_keys, self),
        }

    def _round_keys(self, dealt: DealtRound) -> dict[str, object]:
        gone, left = self.dealt_and_left(dealt)
        opens_period = dealt.round.round == dealt.period.first_round
        return dealt.round._asdict() | {
            "swaps": [{"rule": s.rule, "positions": s.positions} for s in dealt.round.swaps],
            "dealt": gone,
            "left": left,
            "cut": [docking.position for docking in dealt.dockings if docking and docking.cut],
            "changes": dealt.period.changes if opens_period else [],
        }


def rounds_at(question: Question, *, epoch: int | None, first: int | None, count: int) -> Rounds:
    rounds = Rounds(question, question.schedule(), epoch, first, count)
    iter(rounds)  # a first round that does not exist is refused now, not part of the way through
    return rounds
