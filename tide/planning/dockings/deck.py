"""Rounds at one instant: the cards dealt, the cards left, and what can come next."""

from collections.abc import Iterator
from dataclasses import dataclass

from tide.common.answer import Answer
from tide.planning.asking.question import Question
from tide.planning.dockings.rounds import (
    DealtRound,
    Expectation,
    expect_next,
    list_rounds,
    round_in_flight,
)
from tide.schedule import Docking, Schedule


@dataclass(frozen=True, slots=True)
class Rounds(Answer):
    """`count` rounds from the `first` of an `epoch`; by default, from the one under way."""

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
