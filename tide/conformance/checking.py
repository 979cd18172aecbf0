"""Check one file's answers, layer by layer. The file's own "expected" is never trusted."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from tide.config.export import Json
from tide.config.world import World
from tide.conformance.answers import Answers
from tide.conformance.comparing import Difference, differences
from tide.conformance.diagnosis import Answered, likely_causes
from tide.conformance.layers import LAYERS, Case
from tide.conformance.manual import ManualSection, section_for
from tide.conformance.mistakes import Cause
from tide.conformance.reading import AnswerFile
from tide.conformance.suspects import FIRST_REACHES
from tide.schedule import ScheduleError
from tide.source import BadValue


@dataclass(frozen=True, slots=True)
class LayerResult:
    """`missing` counts cases with no answer, and cases that are gone from the file."""

    layer: str
    agree: int
    differ: int
    missing: int

    @property
    def cases(self) -> int:
        return self.agree + self.differ + self.missing


@dataclass(frozen=True, slots=True)
class Wrong:
    """`number` is the case's place in the file, from 1."""

    number: int
    case: Case
    expected: Json
    found: Json
    differences: tuple[Difference, ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    """`causes` and `section` are for the layer of `first_wrong`, the earliest that differs."""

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
