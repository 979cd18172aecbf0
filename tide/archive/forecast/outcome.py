"""One game played by a policy, and what is kept of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tide.archive.bots import Policy
from tide.archive.engine.actions import Action, IllegalActionError, Refusal
from tide.archive.engine.events import (
    CardPlayed,
    Event,
    HazardCleared,
    HazardDiscarded,
    HazardsDrawn,
    PlayerDiscardRecalled,
    RecallSource,
    Trigger,
    TurnStarted,
)
from tide.archive.engine.game import Step, step
from tide.archive.engine.state import LossCause, State, Status, hazards_in

# A turn counts as endless if, among its last plays, one card comes round this often.
_LAST_PLAYS = 40
_ENDLESS_REPEATS = 5


class Stall(NamedTuple):
    """Why a game had to be stopped.

    `cards` are those that loop in an endless turn, and otherwise the hazards in hand.
    """

    kind: Literal["endlessTurn", "unfinished", "pileOverLimit"]
    cards: tuple[str, ...]


class Outcome(NamedTuple):
    """`turns` counts the turns that were ended, as the game's own simulator does."""

    seed: int
    status: Status
    cause: LossCause | None
    act: int
    turns: int
    hp: int
    actions: int
    stall: Stall | None


class RecallReason(NamedTuple):
    """`by` is the template whose effect it was, or None for the passive."""

    trigger: Trigger
    by: str | None
    source: RecallSource


@dataclass
class Tally:
    """Counts by template id, over any number of games. A hazard is met once, if drawn twice."""

    recalls: Counter[tuple[str, RecallReason]] = field(default_factory=Counter)
    met: Counter[str] = field(default_factory=Counter)
    cleared: Counter[str] = field(default_factory=Counter)
    discarded: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.recalls.update(other.recalls)
        self.met.update(other.met)
        self.cleared.update(other.cleared)
        self.discarded.update(other.discarded)

    def add_game(self, events: list[Event]) -> None:
        met = {}
        for event in events:
            if type(event) is HazardsDrawn:
                for hazard in event.cards:
                    met[hazard.id] = hazard.template.id
            elif type(event) is PlayerDiscardRecalled:
                trigger, by = event.by
                reason = RecallReason(trigger, by.template.id if by else None, event.source)
                for card in event.cards:
                    self.recalls[card.template.id, reason] += 1
            elif type(event) is HazardCleared:
                self.cleared[event.card.template.id] += 1
            elif type(event) is HazardDiscarded:
                self.discarded[event.card.template.id] += 1
        self.met.update(met.values())


def play_out(state: State, policy: Policy, cap: int) -> Iterator[tuple[Action, Step]]:
    """A policy's actions from `state` on, until the game ends or `cap` have been taken."""
    for _ in range(cap):
        if state.status != "playing":
            return
        action = policy(state.view())
        taken = step(state, action)
        yield action, taken
        state = taken.state


def play_game(seed: int, opening: Step, policy: Policy, cap: int, tally: Tally) -> Outcome:
    state, events = opening.state, list(opening.events)
    actions = 0
    stall = None
    try:
        for _, (state, news) in play_out(opening.state, policy, cap):  # noqa: B007
            events += news
            actions += 1
    except IllegalActionError as error:
        if error.refusal is not Refusal.PILE_OVER_LIMIT:
            raise
        stall = Stall("pileOverLimit", _held_hazards(state))
    if state.status == "playing" and stall is None:
        stall = diagnose_stall(state, events)
    tally.add_game(events)
    turns = state.turns_ended
    return Outcome(seed, state.status, state.cause, state.act, turns, state.hp, actions, stall)


def diagnose_stall(state: State, events: list[Event]) -> Stall:
    """Why a game that is still going after `events` has not ended."""
    plays: list[tuple[str, str]] = []
    for event in reversed(events):
        if isinstance(event, TurnStarted) or len(plays) == _LAST_PLAYS:
            break
        if isinstance(event, CardPlayed):
            plays.append((event.card.id, event.card.template.id))
    repeats = Counter(plays)
    if max(repeats.values(), default=0) >= _ENDLESS_REPEATS:
        looping = {template for (_, template), count in repeats.items() if count > 1}
        return Stall("endlessTurn", tuple(sorted(looping)))
    return Stall("unfinished", _held_hazards(state))


def _held_hazards(state: State) -> tuple[str, ...]:
    return tuple(sorted({hazard.template.id for hazard in hazards_in(state.hand)}))
