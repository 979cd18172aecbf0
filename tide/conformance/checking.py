"""Check one file's answers layer by layer, and name the classic mistake that gives them.

The file's own "expected" is never trusted.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from tide.config.export import Json
from tide.config.world import World
from tide.conformance.answers import (
    EXACT_IN_A_DOUBLE,
    Answers,
    WrongPart,
    agrees,
    differences,
    real_number,
    signed,
    whole_number,
)
from tide.conformance.layers import LAYERS, Bits, Case, ManualSection, section_for
from tide.conformance.mistakes import MISTAKES, UNWRAPPED_HASH, Cause
from tide.conformance.port import Port
from tide.conformance.reading import AnswerFile
from tide.conformance.suspects import FIRST_REACHES
from tide.schedule import ScheduleError
from tide.source import BadValue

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
    differences: tuple[WrongPart, ...]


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


def _is_rounded(fault: WrongPart) -> bool:
    expected, found = fault.expected, real_number(fault.found)
    if not isinstance(expected, int) or found is None or abs(expected) < EXACT_IN_A_DOUBLE:
        return False
    # A writer prints a double with 14 to 17 digits. A time that is off by a slot is not that.
    return any(
        found == float(f"{float(number):.{digits}e}")
        for number in (expected, signed(expected))
        for digits in range(13, 17)
    )


def _is_too_wide(fault: WrongPart) -> bool:
    """Whether no 64-bit integer, signed or not, could have held an answer."""
    found = whole_number(fault.found) or real_number(fault.found) or 0
    return isinstance(fault.expected, Bits) and (found > 1 << 64 or found < -(1 << 63))


def _is_close(fault: WrongPart) -> bool:
    found = real_number(fault.found)
    return (
        type(fault.expected) is float and found is not None and abs(found - fault.expected) < 1e-4
    )


@dataclass(frozen=True, slots=True)
class LayerResult:
    """How one layer's cases went.

    `missing` counts cases with no answer, and cases that are gone from the file.
    """

    layer: str
    agree: int
    differ: int
    missing: int

    @property
    def cases(self) -> int:
        return self.agree + self.differ + self.missing


@dataclass(frozen=True, slots=True)
class Wrong:
    """A case with a wrong answer. `number` is the case's place in the file, from 1."""

    number: int
    case: Case
    expected: Json
    found: Json
    differences: tuple[WrongPart, ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    """How one file's answers went.

    `causes` and `section` are for the layer of `first_wrong`, the earliest that differs.
    """

    layers: tuple[LayerResult, ...] = ()
    first_wrong: Wrong | None = None
    causes: tuple[Cause, ...] = ()
    section: ManualSection | None = None

    @property
    def ok(self) -> bool:
        return all(result.agree == result.cases for result in self.layers)


def check(file: AnswerFile, layers: Collection[str], on_case: Callable[[], object]) -> Verdict:
    """BadValue if a case asks what the world cannot answer."""
    answers = Answers(file.world)
    results: list[LayerResult] = []
    first_wrong: Wrong | None = None
    causes: tuple[Cause, ...] = ()
    section: ManualSection | None = None
    for layer in (name for name in LAYERS if name in layers):
        places = [place for place, case in enumerate(file.cases) if case.layer == layer]
        answered: list[Answered] = []
        wrong: list[Wrong] = []
        for place in places:
            on_case()
            case, found = file.cases[place], file.answers[place]
            if found is None:
                continue
            expected = _recompute(answers, case, place + 1)
            faults = tuple(differences(expected, found))
            answered.append(Answered(case, found, faults))
            if faults:
                wrong.append(Wrong(place + 1, case, expected, found, faults))

        different = {tuple(file.cases[place].inputs.values()) for place in places}
        lost = max(file.counts.get(layer, 0) - len(different), 0)
        if places or lost:
            missing = len(places) - len(answered) + lost
            results.append(LayerResult(layer, len(answered) - len(wrong), len(wrong), missing))
        if wrong and not first_wrong:
            first_wrong, causes = wrong[0], likely_causes(file.world, answered)
            fields = {fault.field: fault.expected for fault in first_wrong.differences}
            section = section_for(layer, fields, layer == "decks" and _are_far(file.world, wrong))
    return Verdict(tuple(results), first_wrong, causes, section)


def _are_far(world: World, wrong: Sequence[Wrong]) -> bool:
    nearest = min(each.case.inputs["round"] for each in wrong)
    return bool(nearest - world.periods[0].first_round >= FIRST_REACHES[0])


def _recompute(answers: Answers, case: Case, number: int) -> Json:
    try:
        return answers.to(case)
    except ScheduleError as refusal:
        raise BadValue(f"case {number}: {refusal}", "Fix that case, or take it out.") from None
