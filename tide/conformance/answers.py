"""The right answer to each case, from the scheduler and the calendar themselves."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property, lru_cache

from game_calendar import Run, RunTick
from tide.config.export import Json, Small
from tide.config.world import World
from tide.conformance.layers import Bits, Case
from tide.schedule import AbsentSocket, Schedule, SocketState, stable_hash
from tide.schedule.deck import bare_shuffle
from tide.schedule.epochs import Epoch, group_epochs, plan_periods
from tide.schedule.hashing import socket_slots, variation_seed

_SEEDS_KEPT = 16


class Answers:
    """One method for each layer, named after it. Only `changes` heeds the world's changes."""

    def __init__(self, world: World) -> None:
        self.world = world
        kept = lru_cache(_SEEDS_KEPT)
        self.unchanged = kept(lambda seed: Schedule([self.epoch], seed))
        self.changed = kept(lambda seed: Schedule(self.epochs, seed))

    @cached_property
    def epoch(self) -> Epoch:
        """The world as it would run for ever with no changes."""
        return group_epochs(plan_periods(self.world.origin, self.world.periods[0].tuning, ()))[0]

    @cached_property
    def epochs(self) -> Sequence[Epoch]:
        return self.world.epochs

    def to(self, case: Case) -> Json:
        return getattr(self, case.layer)(**case.inputs)

    def hash(self, seed: int, parts: Sequence[int]) -> int:
        return Bits(stable_hash(seed, *parts))

    def offsets(self, seed: int) -> list[int]:
        return [slot * self.epoch.slot for slot in socket_slots(seed, self.epoch.sockets)]

    def shuffles(self, seed: int, round: int) -> list[str]:
        return list(bare_shuffle(seed, round, self.epoch.periods[0].tuning.pool))

    def decks(self, seed: int, round: int) -> list[str]:
        return list(self.unchanged(seed).round(round).deck)

    def sockets(self, seed: int, t: int) -> list[Json]:
        return [socket_keys(state) for state in self.unchanged(seed).docked_lands(t)]

    def boundaries(self, seed: int, t: int) -> int:
        return self.unchanged(seed).next_boundary(t)

    def variation(self, seed: int, socket: int, cycle: int) -> int:
        return Bits(variation_seed(seed, socket, cycle))

    def changes(self, seed: int, t: int) -> dict[str, Json]:
        schedule = self.changed(seed)
        states = schedule.docked_lands(t)
        return {
            "epoch": Small(states[0].epoch),
            "next_boundary": schedule.next_boundary(t),
            "sockets": [socket_keys(state) for state in states],
        }

    def calendar(self, seed: int, tick: int, until_day: int) -> dict[str, Json]:
        run, now = self.run(seed), RunTick(tick)
        absolute = run.absolute(now)
        return {
            "run_epoch_tick": run.epoch_tick,
            "absolute_tick": absolute,
            "run": {"day": run.day(now), "month": run.month(now), "months": run.months},
            "date": asdict(run.date(now)),
            "ticks_until": run.ticks_until(until_day, now),
            "events": [
                {
                    "name": event.name,
                    "active": event.active_at(absolute),
                    "next_start": event.next_after(absolute).start,
                }
                for event in (self.world.game.events if self.world.game else ())
            ],
        }

    def run(self, seed: int) -> Run:
        return self.world.run(seed)


def socket_keys(state: SocketState) -> dict[str, Json]:
    """As `tide status` prints a socket."""
    return {
        "socket": Small(state.socket),
        "docked": state.docked,
        "cycle": state.cycle,
        "phase": state.phase,
        "land": state.land,
        "progress": None if isinstance(state, AbsentSocket) else state.progress,
        "amber": None if isinstance(state, AbsentSocket) else state.amber,
        "violet": state.violet,
    }
