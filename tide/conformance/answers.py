"""The right answer to each case, from the scheduler and the calendar, and where another differs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from game_calendar import Run, RunTick
from tide.config.export import Json, Small
from tide.config.world import World
from tide.conformance.histories import History
from tide.conformance.layers import Bits, Case
from tide.schedule import AbsentSocket, Schedule, SocketState, stable_hash
from tide.schedule.deck import bare_shuffle
from tide.schedule.epochs import Epoch, group_epochs, plan_periods
from tide.schedule.hashing import MASK, socket_slots, variation_seed

_SEEDS_KEPT = 16


class Answers:
    """One method for each layer, named after it. Those before `changes` heed no change."""

    def __init__(self, world: World) -> None:
        self.world = world
        kept = lru_cache(_SEEDS_KEPT)
        self.unchanged = kept(lambda seed: Schedule([self.epoch], seed))
        self.changed = kept(lambda seed: Schedule(self.epochs, seed))
        self._in_save = kept(lambda history: type(self)(self.save(history)))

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

    def saves(self, seed: int, created: int, installed: Sequence[int], t: int) -> dict[str, Json]:
        return self._in_save(History(created, tuple(installed))).changes(seed, t)

    def save(self, history: History) -> World:
        return history.world(self.world)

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
    """A socket's state, as `tide status` prints it."""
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


TOLERANCE = 1e-9
EXACT_IN_A_DOUBLE = 1 << 53

_WHOLE = re.compile(r"([+-]?[0-9]{1,400})|0[xX]([0-9a-fA-F]{1,400})")


class WrongPart(NamedTuple):
    """One place where an answer is wrong.

    `field` is a path into the answer, such as sockets[2].land; "" is the whole of it.
    """

    field: str
    expected: Json
    found: Json


def differences(expected: Json, found: Json, field: str = "") -> Iterator[WrongPart]:
    """A key that is left out counts as null, and a key of the engine's own is passed over."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, inner in expected.items():
            yield from differences(inner, found.get(key), f"{field}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for place, pair in enumerate(zip(expected, found, strict=True)):
            yield from differences(pair[0], pair[1], f"{field}[{place}]")
    elif not _same(expected, found):
        yield WrongPart(field, expected, found)


def agrees(expected: Json, found: Json) -> bool:
    return next(differences(expected, found), None) is None


def whole_number(value: Json) -> int | None:
    """From a JSON number, or from a string of digits or of hex."""
    if isinstance(value, str) and (written := _WHOLE.fullmatch(value.strip())):
        return int(written[1]) if written[1] else int(written[2], 16)
    return value if type(value) is int else None


def real_number(value: Json) -> float | None:
    try:
        return None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def _same(expected: Json, found: Json) -> bool:
    match expected:
        case bool():
            return found is expected
        case Bits():
            return whole_number(found) in (expected, signed(expected))
        case int():
            return whole_number(found) == expected
        case float():
            number = real_number(found)
            return number is not None and abs(number - expected) <= TOLERANCE
        case []:
            return found in (None, [], {})  # as some libraries write an empty list
    return bool(found == expected)


def signed(bits: int) -> int:
    """The same 64 bits, as two's complement."""
    return (bits + (1 << 63) & MASK) - (1 << 63)
