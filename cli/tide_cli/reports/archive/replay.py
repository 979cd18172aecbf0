"""A game, turn by turn."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from tide.archive.engine.actions import Action
from tide.archive.engine.game import Step
from tide.archive.engine.state import State
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.logs.log import Log
from tide.archive.logs.replay import Diverged, Fault, Miscounted, Refused, Replay
from tide.archive.records import action_data, effect_data, event_data, state_data
from tide.archive.wording import describe
from tide.common.wording import counted
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.output.files import input_name
from tide_cli.render.blocks import Block, Facts, Heading, Text
from tide_cli.reports.archive.common import OpenedCards
from tide_cli.reports.archive.narration import action_words, ending, labelled, narrate

_LONGEST_VALUE = 400


class _Move(NamedTuple):
    number: int
    before: State
    action: Action
    taken: Step

    @property
    def words(self) -> str:
        return narrate(self.before, self.action, self.taken)


@dataclass(frozen=True, slots=True)
class ReplayReport:
    opened: OpenedCards
    log: Log
    game: Replay

    title = "Card world replay"

    def json(self) -> Mapping[str, object]:
        end, moves = self.game.state, self.game.moves
        return {
            "world": self.opened.source,
            "threat": self.opened.threat,
            "fingerprint": fingerprint(self.opened.world).digest,
            "seed": str(self.log.seed),
            "policy": self.log.policy,
            **({"passive": effect_data(self.log.passive)} if self.log.passive else {}),
            "result": {
                "status": end.status,
                "cause": end.cause,
                "turns": end.turns_ended,
                "actions": len(moves),
                "act": end.act,
            },
            "fault": _fault_data(self.game.fault) if self.game.fault else None,
            "actions": (action_data(action) for action, _ in moves),
            "initial": state_data(self.game.opening.state),
            "states": (state_data(taken.state) for _, taken in moves),
            "events": ([*map(event_data, taken.events)] for _, taken in moves),
        }

    def csv(self) -> Iterator[Sequence[object]]:
        yield "action", "turn", "type", "hp", "energy", "act", "status", "story"
        for move in self._moves():
            after = move.taken.state
            what = move.number, move.before.turn, type(move.action).__name__
            yield *what, after.hp, after.energy, after.act, after.status, move.words

    def page(self) -> Iterator[Block]:
        log, end = self.log, self.game.state
        facts = [("World", self.opened.described), ("Seed", str(log.seed))]
        facts += [("Policy", log.policy)] if log.policy else []
        if log.passive:
            facts.append(("Passive", f"{describe(log.passive, end.world)} (set by the log)"))
        if self.game.fault is None:
            yield ending(self.game)
        yield Facts(facts)
        turns = [list(turn) for _, turn in groupby(self._moves(), lambda move: move.before.turn)]
        for moves in turns:
            yield from _turn(moves[0].before, moves)
        if end.status == "playing" and end.turn > len(turns):
            yield from _turn(end, [])
        checked = len(log.states or ()) + (log.initial is not None)
        if checked and self.game.fault is None:
            yield Text(f"Every state is the same as in the log ({checked:,} checked).")

    def _moves(self) -> Iterator[_Move]:
        before = self.game.opening.state
        for number, (action, taken) in enumerate(self.game.moves, 1):
            yield _Move(number, before, action, taken)
            before = taken.state


def _turn(state: State, moves: list[_Move]) -> Iterator[Block]:
    light = f", {state.light} light" if state.world.has_light else ""
    meters = f"{state.hp} hp, {state.energy} energy{light}"
    yield Heading(f"Turn {state.turn}: {meters}, act {state.act + 1}")
    hand = ", ".join(map(labelled, state.hand)) or "empty"
    yield Facts([("Hand", hand), *((str(move.number), move.words) for move in moves)])


def fault_error(path: str, game: Replay, fault: Fault) -> CommandError:
    check_the_world = "check that the world and its options are those that it was played with."
    match fault:
        case Refused(number, action, refusal, why):
            what = f"action {number} in turn {game.state.turn} ({action_words(game.state, action)})"
            message = f"{what} is illegal [{refusal}]. {why}"
            help = f"Fix that action or cut the log before it, or {check_the_world}"
        case Diverged(number, mismatches):
            where = (
                f"state after action {number} (states[{number - 1}])" if number else "initial state"
            )
            message = f"the {where} differs. " + " ".join(
                f"{key} is {_in_brief(logged)} in the log, and {_in_brief(replayed)} in the replay."
                for key, logged, replayed in mismatches
            )
            help = f"All before it agrees. If the log is right, {check_the_world}"
        case Miscounted(actions, states):
            message = f"there are {counted(actions, 'action')} and {counted(states, 'state')}."
            help = "Keep one state for each action, or remove the states."
    name = input_name(path)
    return CommandError(f"{name}: {message}", help, FOUND_SOMETHING)


def _in_brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def _fault_data(fault: Fault) -> Mapping[str, object]:
    match fault:
        case Refused(number, _, refusal, message):
            return {
                "kind": "illegalAction",
                "action": number,
                "refusal": refusal,
                "message": message,
            }
        case Diverged(number, mismatches):
            keys = [mismatch.key for mismatch in mismatches]
            return {"kind": "stateDiffers", "action": number, "keys": keys}
        case Miscounted(actions, states):
            return {"kind": "stateCount", "actions": actions, "states": states}
