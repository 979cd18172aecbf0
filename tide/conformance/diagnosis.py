"""Name the classic mistake that gives an engine's answers."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from tide.config.export import Json
from tide.config.world import World
from tide.conformance.comparing import (
    EXACT_IN_A_DOUBLE,
    Difference,
    agrees,
    real_number,
    signed,
    whole_number,
)
from tide.conformance.layers import Bits, Case
from tide.conformance.mistakes import MISTAKES, UNWRAPPED_HASH, Cause
from tide.conformance.port import Port
from tide.schedule import ScheduleError

ROUNDED_ANSWER = Cause(
    "rounded-answer",
    "A 64-bit answer is right, but passed through a double on its way to the file.",
    "Write it as a string, straight from the integer.",
)
LOW_PRECISION = Cause(
    "low-precision",
    "Progress and tints are close, but not within 1e-9.",
    "Work in doubles, not floats, and write at least 10 decimal places.",
)

# Of two mistakes, one must show by itself in one of the first few wrong answers.
_WRONG_ANSWERS_TRIED = 4


class Answered(NamedTuple):
    case: Case
    found: Json
    differences: tuple[Difference, ...]


def likely_causes(world: World, answered: Sequence[Answered]) -> tuple[Cause, ...]:
    """The one mistake, or else the two, that would give every one of a layer's answers."""
    faults = [difference for answer in answered for difference in answer.differences]
    if all(map(_is_rounded, faults)):
        return (ROUNDED_ANSWER,)
    if any(map(_is_too_wide, faults)):
        return (UNWRAPPED_HASH,)
    if all(map(_is_close, faults)):
        return (LOW_PRECISION,)

    wrong = [answer for answer in answered if answer.differences]
    wrong_first = [*wrong, *(answer for answer in answered if not answer.differences)]
    for causes, port in _suspects(world, wrong[:_WRONG_ANSWERS_TRIED]):
        against = next((answer for answer in wrong_first if not _gives(port, answer)), None)
        if against is None:
            return causes
        # What rules out one suspect is likely to rule out the next.
        wrong_first = [against, *(answer for answer in wrong_first if answer is not against)]
    return ()


def _suspects(world: World, wrong: list[Answered]) -> Iterator[tuple[tuple[Cause, ...], Port]]:
    ports = [(cause, port(world)) for cause, port in MISTAKES]
    if wrong[0].case.layer != "hash":
        ports = [pair for pair in ports if pair[0] != UNWRAPPED_HASH]  # its forms are many
    yield from (((cause,), port) for cause, port in ports)
    showing = {port for _, port in ports if any(_gives(port, answer) for answer in wrong)}
    for (one, first), (other, second) in combinations(ports, 2):
        if one.name != other.name and showing & {first, second}:
            yield (one, other), type("Both", (type(first), type(second)), {})(world)


def _gives(port: Port, answer: Answered) -> bool:
    try:
        return agrees(port.to(answer.case), answer.found)
    except (ScheduleError, ArithmeticError, IndexError):
        return False  # a port with this mistake would have crashed here


def _is_rounded(fault: Difference) -> bool:
    expected, found = fault.expected, real_number(fault.found)
    if not isinstance(expected, int) or found is None or abs(expected) < EXACT_IN_A_DOUBLE:
        return False
    # A writer prints a double with 14 to 17 digits. A time that is off by a slot is not that.
    return any(
        found == float(f"{float(number):.{digits}e}")
        for number in (expected, signed(expected))
        for digits in range(13, 17)
    )


def _is_too_wide(fault: Difference) -> bool:
    """No 64-bit integer, signed or not, could have held it."""
    found = whole_number(fault.found) or real_number(fault.found) or 0
    return isinstance(fault.expected, Bits) and (found > 1 << 64 or found < -(1 << 63))


def _is_close(fault: Difference) -> bool:
    found = real_number(fault.found)
    return (
        type(fault.expected) is float and found is not None and abs(found - fault.expected) < 1e-4
    )
