"""One game played by a policy, and what is kept of it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tide.archive.bots import Policy
from tide.archive.engine.actions import Action, IllegalActionError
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
from tide.archive.engine.game import carry_out, set_up
from tide.archive.engine.state import LossCause, Status, hazards_in, view_of
from tide.archive.engine.table import Table
from tide.archive.world import World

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
    """Counts by template id, over finished games. A hazard that is drawn twice is met once."""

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


class Run(NamedTuple):
    """`stall` is None if the game came to its end."""

    actions: list[Action]
    stall: Stall | None


def play_out(table: Table, policy: Policy, cap: int) -> Run:
    """Let a policy play on, until the game ends or `cap` actions have been taken.

    A policy picks among legal actions, and nobody looks at the states between them. So this
    keeps to one table, which is much quicker than `step`.
    """
    actions: list[Action] = []
    while table.status == "playing":
        if len(actions) >= cap:
            return Run(actions, _diagnose(table))
        action = policy(view_of(table))
        try:
            carry_out(table, action)
        except IllegalActionError:
            return Run(actions, Stall("pileOverLimit", _held_hazards(table)))
        actions.append(action)
    return Run(actions, None)


def play_game(world: World, seed: int, policy: Policy, cap: int, tally: Tally) -> Outcome:
    end = set_up(world, seed)
    actions, stall = play_out(end, policy, cap)
    if stall is None:
        tally.add_game(end.events)
    turns = end.turns_ended
    return Outcome(seed, end.status, end.cause, end.act, turns, end.hp, len(actions), stall)


def _diagnose(table: Table) -> Stall:
    """Why a game that is still going has not ended."""
    plays: list[tuple[str, str]] = []
    for event in reversed(table.events):
        if isinstance(event, TurnStarted) or len(plays) == _LAST_PLAYS:
            break
        if isinstance(event, CardPlayed):
            plays.append((event.card.id, event.card.template.id))
    repeats = Counter(plays)
    if max(repeats.values(), default=0) >= _ENDLESS_REPEATS:
        looping = {template for (_, template), count in repeats.items() if count > 1}
        return Stall("endlessTurn", tuple(sorted(looping)))
    return Stall("unfinished", _held_hazards(table))


def _held_hazards(table: Table) -> tuple[str, ...]:
    return tuple(sorted({hazard.template.id for hazard in hazards_in(table.hand)}))
