"""Playing a log again, and checking it against the states that it recorded."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from tide.archive.engine.actions import Action, IllegalActionError, Refusal
from tide.archive.engine.game import Step, start, step
from tide.archive.engine.state import State
from tide.archive.logs.log import Log
from tide.archive.records import Data, state_data
from tide.archive.world import World


class Refused(NamedTuple):
    """Action `number` of the log, counted from 1, is illegal."""

    number: int
    action: Action
    refusal: Refusal
    message: str


class StateMismatch(NamedTuple):
    key: str
    logged: object
    replayed: object


class Diverged(NamedTuple):
    """The state after action `number` is not the log's. Number 0 is the opening."""

    number: int
    mismatches: tuple[StateMismatch, ...]


class Miscounted(NamedTuple):
    """The states agree as far as they go, but there is not one for each action."""

    actions: int
    states: int


Fault = Refused | Diverged | Miscounted


@dataclass(frozen=True)
class Replay:
    """The game as far as it went: to the end of the log, or to its first `fault`."""

    opening: Step
    moves: tuple[tuple[Action, Step], ...]
    fault: Fault | None

    @property
    def state(self) -> State:
        return self.moves[-1][1].state if self.moves else self.opening.state


def replay(world: World, log: Log) -> Replay:
    if log.passive is not None:
        world = replace(world, passive=log.passive)
    opening = start(world, log.seed)
    state, logged = opening.state, iter(log.states or ())
    moves = []
    fault: Fault | None = _compare(0, log.initial, state)
    for number, action in enumerate(log.actions, 1):
        if fault:
            break
        try:
            taken = step(state, action)
        except IllegalActionError as error:
            fault = Refused(number, action, error.refusal, error.message)
        else:
            moves.append((action, taken))
            state = taken.state
            fault = _compare(number, next(logged, None), state)
    if not fault and log.states is not None and len(log.states) != len(log.actions):
        fault = Miscounted(len(log.actions), len(log.states))
    return Replay(opening, tuple(moves), fault)


def _compare(number: int, logged: Data | None, state: State) -> Diverged | None:
    """Where a replayed state differs from a logged one, in the keys that the log has."""
    if logged is None:
        return None
    mismatches = tuple(
        StateMismatch(key, logged[key], value)
        for key, value in state_data(state, always_light=True).items()
        if key in logged and logged[key] != value
    )
    return Diverged(number, mismatches) if mismatches else None
