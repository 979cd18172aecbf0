"""One game played by a bot, and what is kept of it."""

from collections import Counter
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import NamedTuple

from tide.archive import events as ev
from tide.archive.bots.player import Player
from tide.archive.bots.playing import Loop, Stall, play_out
from tide.archive.engine.game import deal
from tide.archive.engine.state import LossCause, Status
from tide.archive.world import Trigger


class Outcome(NamedTuple):
    """How one game went. `turns` counts the turns that were ended, as the game's simulator does.

    `stall` says why a capped game was stopped, and `loop` names cards that could be played without
    end. `was_stuck` is true if the bot got nowhere for five turns, and had to change its habits.
    `damage` is all the hp that was lost, whatever was healed.
    """

    seed: int
    status: Status
    cause: LossCause | None
    act: int
    turns: int
    hp: int
    actions: int
    stall: Stall | None
    loop: Loop | None = None
    was_stuck: bool = False
    damage: int = 0

    @property
    def is_won(self) -> bool:
        return self.status == "won" and not self.stall


class RecallReason(NamedTuple):
    """Why a card was recalled.

    `by` is the template whose effect it was, or None for the passive.
    """

    trigger: Trigger
    by: str | None
    source: ev.RecallSource


_reason = lru_cache(maxsize=256)(RecallReason)  # quicker than making one for each recall


@dataclass
class EventCounts:
    """Counts by template id. A hazard that is drawn twice is met once."""

    recalls: Counter[tuple[str, RecallReason]] = field(default_factory=Counter)
    met: Counter[str] = field(default_factory=Counter)
    cleared: Counter[str] = field(default_factory=Counter)
    discarded: Counter[str] = field(default_factory=Counter)
    offered: Counter[str] = field(default_factory=Counter)
    picked: Counter[str] = field(default_factory=Counter)
    given: Counter[str] = field(default_factory=Counter)
    played: Counter[str] = field(default_factory=Counter)

    def add(self, other: "EventCounts") -> None:
        for counter in fields(self):
            getattr(self, counter.name).update(getattr(other, counter.name))

    def add_game(self, events: list[ev.Event]) -> None:
        met, played = {}, []
        for event in events:
            if type(event) not in _COUNTED:
                continue
            if type(event) is ev.CardPlayed:
                played.append(event.card.template.id)
            elif type(event) is ev.HazardsDrawn:
                for hazard in event.cards:
                    met[hazard.id] = hazard.template.id
            elif type(event) is ev.PlayerDiscardRecalled:
                trigger, by = event.by
                reason = _reason(trigger, by.template.id if by else None, event.source)
                for card in event.cards:
                    self.recalls[card.template.id, reason] += 1
            elif type(event) is ev.HazardDiscarded:
                self.discarded[event.card.template.id] += 1
            elif type(event) is ev.HazardCleared:
                self.cleared[event.card.template.id] += 1
            elif type(event) is ev.CardAdded:
                self.given[event.card.template.id] += 1
            elif type(event) is ev.BoonOffered:
                self.offered.update([boon.id for boon in event.boons])
            elif type(event) is ev.BoonChosen:
                self.picked[event.card.template.id] += 1
        self.met.update(met.values())
        self.played.update(played)


_COUNTED = {
    *(ev.CardPlayed, ev.CardAdded, ev.PlayerDiscardRecalled, ev.BoonOffered, ev.BoonChosen),
    *(ev.HazardsDrawn, ev.HazardDiscarded, ev.HazardCleared),
}


@dataclass
class PlayedGames:
    outcomes: list[Outcome] = field(default_factory=list)
    in_finished: EventCounts = field(default_factory=EventCounts)
    in_capped: EventCounts = field(default_factory=EventCounts)
    # By card (None for the passive) and trigger, in the finished games that had no loop.
    hp_lost: Counter[tuple[str | None, Trigger]] = field(default_factory=Counter)
    hp_healed: Counter[tuple[str | None, Trigger]] = field(default_factory=Counter)

    def add(self, other: "PlayedGames") -> None:
        self.outcomes += other.outcomes
        self.in_finished.add(other.in_finished)
        self.in_capped.add(other.in_capped)
        self.hp_lost.update(other.hp_lost)
        self.hp_healed.update(other.hp_healed)

    def play(self, player: Player, seed: int, cap: int) -> None:
        game = deal(player.cards, seed)
        actions, stall, loop, was_stuck = play_out(game, player.bot_in(game, seed), cap)
        (self.in_capped if stall else self.in_finished).add_game(game.events)
        changes = [e for e in game.events if type(e) is ev.MeterChanged and e.meter == "hp"]
        if not stall and not loop:
            for event in changes:
                trigger, card = event.by
                totals = self.hp_lost if event.change < 0 else self.hp_healed
                totals[card.template.id if card else None, trigger] += abs(event.change)
        outcome = Outcome(
            seed,
            game.status,
            game.cause,
            act=game.act,
            turns=game.turns_ended,
            hp=game.hp,
            actions=len(actions),
            stall=stall,
            loop=loop,
            was_stuck=was_stuck,
            damage=-sum([event.change for event in changes if event.change < 0]),
        )
        self.outcomes.append(outcome)
