"""The classic mistakes of a port. Each replaces one step of a right one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from game_calendar import Run
from tide.config.export import Json
from tide.config.world import World
from tide.conformance.answers import signed
from tide.conformance.histories import History
from tide.conformance.layers import Bits
from tide.conformance.port import Port
from tide.conformance.suspects import FIRST_REACHES, LOOK_BACKS, REPEAT_CARD, SlippingDealer
from tide.schedule import Change
from tide.schedule.epochs import Epoch, Period, group_epochs, plan_periods
from tide.schedule.hashing import MASK, SALT_DECK

_LARGEST_SIGNED = (1 << 63) - 1


class Cause(NamedTuple):
    name: str
    message: str
    help: str


# One cause may have several ports, where it has several forms.
MISTAKES: list[tuple[Cause, type[Port]]] = []


def _mistake(name: str, message: str, help: str) -> Callable[[type[Port]], type[Port]]:
    def register(port: type[Port]) -> type[Port]:
        MISTAKES.append((Cause(name, message, help), port))
        return port

    return register


@_mistake(
    "arithmetic-shift",
    "The hash's >> copies the sign bit.",
    "Shift an unsigned integer, or clear the top bits after each shift.",
)
class _ArithmeticShift(Port):
    def shift_right(self, bits: int, places: int) -> int:
        return signed(bits) >> places & MASK


UNWRAPPED_HASH = Cause(
    "unwrapped-hash",
    "The hash is not wrapped to 64 bits at each step, as happens with BigInt or Python's integers.",
    "Keep only the low 64 bits of the product, before it is shifted.",
)


class _Unwrapped(Port):
    """Each form wraps in some places, but not between the product and the shift."""

    wraps: tuple[str, ...] = ()

    def hash(self, seed: int, parts: Sequence[int]) -> int:
        def wrapped(place: str, number: int) -> int:
            return number & MASK if place in self.wraps else number

        state = seed ^ self.golden
        for part in parts:
            mixed = wrapped("part", part) + self.golden + (state << 6) + (state >> 2)
            state = wrapped("xor", state ^ wrapped("sum", mixed)) * self.multiplier
            state = wrapped("step", state ^ state >> 31)
        return Bits(wrapped("end", state))


for _wraps in product(("", "part", "sum", "xor"), ("", "step", "end")):
    _mistake(*UNWRAPPED_HASH)(type("_Unwrapped", (_Unwrapped,), {"wraps": _wraps}))


@_mistake(
    "clamped-constants",
    "The hash's two constants are clamped to 2^63 - 1, as GDScript clamps a long hex literal.",
    "Write them as -7046029254386353131 and -4658895280553007687.",
)
class _ClampedConstants(Port):
    golden = multiplier = _LARGEST_SIGNED


@_mistake(
    "clamped-seed",
    "A seed of 2^63 or more is clamped to 2^63 - 1 as it is read.",
    "Parse it as unsigned, or digit by digit so that it wraps.",
)
class _ClampedSeed(Port):
    def read_seed(self, seed: int) -> int:
        return min(seed, _LARGEST_SIGNED)


@_mistake(
    "rounded-seed",
    "The seed passes through a double, which keeps only 53 of its 64 bits.",
    "Keep it a string or a 64-bit integer from end to end.",
)
class _RoundedSeed(Port):
    def read_seed(self, seed: int) -> int:
        return min(int(float(seed)), MASK)


@_mistake(
    "narrow-parts",
    "The parts of the hash are cut to 32 bits.",
    "Make each part a signed 64-bit integer.",
)
class _NarrowParts(Port):
    def read_part(self, part: int) -> int:
        return _signed_32(part)


_signed_remainder = _mistake(
    "signed-remainder",
    "The hash is taken as signed where it is reduced with mod, so half the draws can be wrong.",
    "Take the remainder of the unsigned hash. Neither a floor mod nor abs of a signed one is that.",
)


@_signed_remainder
class _FloorModOfSigned(Port):
    def remainder(self, hashed: int, count: int) -> int:
        return signed(hashed) % count


@_signed_remainder
class _AbsOfSigned(Port):
    def remainder(self, hashed: int, count: int) -> int:
        return abs(signed(hashed)) % count


@_mistake(
    "exclusive-draw",
    "The shuffle draws mod i, so no card can stay in its place.",
    "Draw mod (i + 1).",
)
class _ExclusiveDraw(Port):
    def swap_choices(self, i: int) -> int:
        return i


@_mistake(
    "inverse-slots",
    "The socket shuffle is read as the socket of each slot.",
    "It is the slot of each socket: socket s has the offset shuffled[s] * C / N.",
)
class _InverseSlots(Port):
    def slots(self, seed: int, sockets: int) -> list[int]:
        return [*map(super().slots(seed, sockets).index, range(sockets))]


_misplaced_salt = _mistake(
    "misplaced-salt",
    "A draw has its salt in the wrong place among the parts.",
    "Use H(2, r, i) to shuffle, H(r, 3) and H(r, 4, j) at a seam, and H(socket, cycle, 5).",
)


@_misplaced_salt
class _SaltAlwaysFirst(Port):
    def place_of_salt(self, salt: int, place: int) -> int:
        return 0


@_misplaced_salt
class _RoundBeforeSalt(Port):
    def place_of_salt(self, salt: int, place: int) -> int:
        return 1 if salt == SALT_DECK else place


@_mistake(
    "one-round-look-back",
    "The seam rules are judged against the bare shuffle of the round before.",
    "Judge them against that round as it was really dealt, with its own swaps.",
)
class _OneRoundLookBack(Port):
    fixed_look_back = 1


for _depth in LOOK_BACKS[1:]:
    _mistake(
        "fixed-look-back",
        f"Dealing starts from the bare shuffle about {_depth} rounds back, with no proof.",
        "No fixed depth is enough. Look back until every possible tail leads to one deck.",
    )(type("_FixedLookBack", (Port,), {"fixed_look_back": _depth}))


class _MissingSuspect(Port):
    first_reach = 0

    def dealt(self, seed: int, epoch: Epoch, round: int) -> list[str]:
        guess = SlippingDealer(seed, epoch, REPEAT_CARD).deck(round, self.first_reach)
        return list(guess or super().dealt(seed, epoch, round))


for _reach in FIRST_REACHES:
    _mistake(
        "missing-suspect",
        "The look-back leaves out the card that rule (a) brings to the front.",
        "If the first card is a suspect, the card that it would swap with is movable too.",
    )(type("_MissingSuspect", (_MissingSuspect,), {"first_reach": _reach}))


@_mistake(
    "no-repeat-rule",
    "Seam rule (a) is not applied.",
    "If a round opens with the land that closed the round before, swap it away before rule (b).",
)
class _NoRepeatRule(Port):
    keeps_rule_a = False


@_mistake(
    "no-overlap-rule",
    "Seam rule (b) is not applied.",
    "Swap away each of the first M cards that is among the last M of the round before.",
)
class _NoOverlapRule(Port):
    keeps_rule_b = False


@_mistake(
    "anchor-at-zero",
    "The chain of decks starts at round 0.",
    "Start it at round floor(-N / D), so that round 0 has a seam like any other.",
)
class _AnchorAtZero(Port):
    def anchor(self, epoch: Epoch) -> int:
        return 0


_truncating_division = _mistake(
    "truncating-division",
    "A division rounds toward zero, which is wrong below zero.",
    "Use floor division and its remainder: -5 div 3 is -2, and -5 mod 3 is 1.",
)


@_truncating_division
class _Truncated(Port):
    def divide(self, number: int, by: int) -> tuple[int, int]:
        return _truncated(number, by)

    def calendar(self, seed: int, tick: int, until_day: int) -> dict[str, Json]:
        """Less what follows from a negative remainder, which differs from language to language."""
        answer = super().calendar(seed, tick, until_day)
        events = self.world.game.events if self.world.game else ()
        if answer["absolute_tick"] < 0:
            answer["date"] = {key: answer["date"][key] for key in ("year", "month", "day", "hour")}
        if any(answer["absolute_tick"] < event.offset for event in events):
            del answer["events"]
        return answer


@_truncating_division
class _TruncatedQuotient(_Truncated):
    def divide(self, number: int, by: int) -> tuple[int, int]:
        return _truncated(number, by)[0], number % by


@_mistake(
    "closed-window",
    "A land is still docked at the instant when its window ends.",
    "It is docked while (t - offset) mod C < W, not <= W.",
)
class _ClosedWindow(Port):
    def is_docked(self, into: int, window: int) -> bool:
        return into <= window


@_mistake(
    "origin-ignored",
    "The formulas run on t itself.",
    "Run them on t - origin.",
)
class _OriginIgnored(Port):
    def elapsed(self, t: int) -> int:
        return t


@_mistake(
    "departures-missed",
    "The next boundary is always the next docking.",
    "Take the earliest of that and the next departure at every socket.",
)
class _DeparturesMissed(Port):
    def next_ends(self, elapsed: int) -> list[int]:
        return []


@_mistake(
    "boundary-not-later",
    "At a boundary, the next boundary is that same instant.",
    "It must be strictly later than t.",
)
class _BoundaryNotLater(Port):
    def boundaries(self, seed: int, t: int) -> int:
        return super().boundaries(seed, t - 1)


@_mistake(
    "changes-ignored",
    "The first tuning stays in force for ever.",
    'Apply the file\'s "changes", or leave this layer out with --layers.',
)
class _ChangesIgnored(Port):
    @cached_property
    def epochs(self) -> Sequence[Epoch]:
        return [self.epoch]


@_mistake(
    "epoch-at-once",
    "A change of the cycle starts its epoch at its own time.",
    "Only a new number of sockets acts at once. A new cycle waits for the next round boundary.",
)
class _EpochAtOnce(Port):
    @cached_property
    def epochs(self) -> Sequence[Epoch]:
        periods: list[Period] = []
        asked: list[Change] = []
        origin, tuning = self.world.origin, self.world.periods[0].tuning
        for change in self.world.changes:
            planned = plan_periods(origin, tuning, [*asked, change])
            if planned[-1].opens_epoch:
                periods += [*planned[:-2], replace(planned[-2], end=change.at)]
                origin, tuning, asked = change.at, change.tuning, []
            else:
                asked.append(change)
        periods += plan_periods(origin, tuning, asked)
        epoch = -1
        return group_epochs([replace(p, epoch=(epoch := epoch + p.opens_epoch)) for p in periods])


@_mistake(
    "new-overlap-at-seam",
    "The seam into a changed round uses the new M.",
    "Use the M of the round before: its lands are the ones still docked.",
)
class _NewOverlapAtSeam(Port):
    def seam_overlap(self, epoch: Epoch, round: int) -> int:
        return epoch.period_of_round(round).tuning.overlap


@_mistake(
    "starts-ignored",
    'New sockets act as they arrive, even with starts = "next-round".',
    "Such a change waits for the save's next round boundary, as a new cycle does.",
)
class _StartsIgnored(Port):
    def save(self, history: History) -> World:
        save = super().save(history)
        return replace(save, changes=tuple(replace(c, waits=False) for c in save.changes))


@_mistake(
    "late-update-ignored",
    "Each change arrives at its own date, however late the save installed it.",
    'It arrives at the later of its "at" and its time in "installed".',
)
class _LateUpdateIgnored(Port):
    def save(self, history: History) -> World:
        on_time = (self.world.origin,) * len(history.installed)
        return super().save(history._replace(installed=on_time))


@_mistake(
    "landing-ignored",
    "The date is worked out from the run's tick.",
    "Dates and events take the absolute tick: run_epoch_tick + the run's tick.",
)
class _LandingIgnored(Port):
    def absolute(self, run: Run, tick: int) -> int:
        return tick


@_mistake(
    "counted-from-zero",
    "The date's year, month and day count from 0.",
    "They count from 1. Only hours and ticks count from 0.",
)
class _CountedFromZero(Port):
    first_of_a_date = 0


def _truncated(number: int, by: int) -> tuple[int, int]:
    quotient = -(-number // by) if number < 0 else number // by
    return quotient, number - quotient * by


def _signed_32(number: int) -> int:
    return (number + (1 << 31)) % (1 << 32) - (1 << 31)
