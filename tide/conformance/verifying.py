"""Check many files of answers, and whether each was written for a config as it now stands."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tide.common.stopping import Progress
from tide.common.wording import counted, listed
from tide.config.arguments import reading
from tide.config.export import differing_keys, fingerprint, schedule_numbers, spelt
from tide.config.world import World
from tide.conformance.checking import LayerResult, Verdict, check
from tide.conformance.layers import LAYERS, layers_of, parts_of, read_layers
from tide.conformance.problems import (
    DAMAGED_ANSWERS,
    lost_from_suite,
    missing,
    other_config,
    wrong_answers,
)
from tide.conformance.reading import SIZE_LIMIT, AnswerFile, read_answers, resembles_vectors
from tide.schedule import QuestionError
from tide.source import BadValue, Finding, Problem, Rule
from tide.source.json_document import JsonDocument


def stale_keys(file: AnswerFile, world: World, layers: Collection[str]) -> list[str]:
    """Where the file's world differs from this one. The numbers are compared one by one, since
    they are what the answers were checked against, and the fingerprint covers the rest."""
    ours, theirs = spelt(schedule_numbers(world)), spelt(schedule_numbers(file.world))
    held = _parts_held(file)
    # With no fingerprint, a file from before the first change looks like one cut with --layers.
    if file.world.tuning and not file.fingerprint and "changes" in layers:
        held.append("changes")
    keys = ["clock"] if file.clock != world.clock else []
    for part in dict.fromkeys(held):
        keys += differing_keys(ours.get(part), theirs[part], part)
    if keys or file.fingerprint == fingerprint(world):
        return keys
    seed = ["seed"] if file.seed != world.seed else []
    if not file.fingerprint:
        return seed if world.seed is not None else []
    return [" or ".join([*seed, *parts_left_out(file, world)]) or "fingerprint"]


def parts_left_out(file: AnswerFile, world: World) -> list[str]:
    return [part for part in parts_of(world) if part not in _parts_held(file)]


def _parts_held(file: AnswerFile) -> list[str]:
    return [*(["origin"] if file.world.tuning else []), *parts_of(file.world)]


class Source(NamedTuple):
    """A file that was only found in a folder is passed over if it is some other JSON."""

    path: str
    raw: bytes
    was_named: bool = True


@dataclass(frozen=True, slots=True)
class VerifiedFile:
    """One file of answers, checked.

    `world` is the one that the file names, and `stale` is where it differs from the config.
    """

    path: str
    world: str | None
    verdict: Verdict
    findings: tuple[Finding, ...]
    stale: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    def found(self, rule: Rule) -> list[Finding]:
        return [finding for finding in self.findings if finding.rule == rule.name]


@dataclass(frozen=True, slots=True)
class Verified:
    """Many files of answers, checked.

    `passed_over` has files with nothing to check, and blank ones answered in another file.
    `unchecked` has the layers of the config, if one was given, for which no case was checked.
    """

    files: tuple[VerifiedFile, ...]
    passed_over: tuple[str, ...]
    strict: bool
    unchecked: tuple[str, ...] = ()

    @property
    def findings(self) -> list[Finding]:
        return [finding for file in self.files for finding in file.findings]

    @property
    def ok(self) -> bool:
        return not self.findings if self.strict else all(file.ok for file in self.files)

    @property
    def layers(self) -> list[LayerResult]:
        """Summed over the files."""
        every = [result for file in self.files for result in file.verdict.layers]
        return [
            LayerResult(layer, *map(sum, zip(*counts, strict=True)))
            for layer in LAYERS
            if (counts := [(r.agree, r.differ, r.missing) for r in every if r.layer == layer])
        ]

    @property
    def first_wrong(self) -> VerifiedFile | None:
        """A file that differs in the earliest layer; of those, one with a likely cause."""
        wrong = [
            ([*LAYERS].index(first.case.layer), not file.verdict.causes, place)
            for place, file in enumerate(self.files)
            if (first := file.verdict.first_wrong)
        ]
        return self.files[min(wrong)[-1]] if wrong else None


def verify(
    sources: Sequence[Source],
    *,
    world: World | None = None,
    layers: str | None = None,
    strict: bool = False,
    progress: Progress | None = None,
) -> Verified:
    """Check files of answers.

    Raises `QuestionError` if no file has a case to check. A damaged file is a finding.
    """
    with reading("layers"):
        asked = [*LAYERS] if layers is None else read_layers(layers)
    read = {source: _read(source) for source in sources}
    files = [file for file in read.values() if isinstance(file, AnswerFile)]
    total, done = sum(case.layer in asked for file in files for case in file.cases), 0

    def on_case() -> None:
        nonlocal done
        done += 1
        # The reading came first, and would swamp the rate of the first few.
        if progress and done * 10 >= total:
            progress(done, total)

    checked: dict[Source, VerifiedFile] = {}
    for source, file in read.items():
        if isinstance(file, BadValue):
            checked[source] = _damaged(source, file)
        elif file and _is_due(source, file, asked, files):
            try:
                checked[source] = _verified(source, file, check(file, asked, on_case), world, asked)
            except BadValue as bad:
                checked[source] = _damaged(source, bad)
    if not checked:
        raise _nothing_to_check(sources, files, asked)
    first = next(iter(checked))
    if len(sources) > 1 or not first.was_named:
        lost = _findings(first, lost_from_suite(files))
        checked[first] = replace(checked[first], findings=checked[first].findings + lost)
    passed_over = tuple(source.path for source in sources if source not in checked)
    seen = {result.layer for file in checked.values() for result in file.verdict.layers}
    unchecked = tuple(layer for layer in layers_of(world) if layer not in seen) if world else ()
    return Verified(tuple(checked.values()), passed_over, strict, unchecked)


def _read(source: Source) -> AnswerFile | BadValue | None:
    document = JsonDocument(source.raw, source.path, SIZE_LIMIT)
    if not source.was_named and not resembles_vectors(document):
        return None
    try:
        return read_answers(document)
    except BadValue as bad:
        return bad


def _is_due(source: Source, file: AnswerFile, asked: list[str], files: list[AnswerFile]) -> bool:
    if {*file.counts, *(case.layer for case in file.cases)}.isdisjoint(asked):
        return False
    # A folder may hold the vectors beside the answers to them.
    twins = (other for other in files if (other.world, other.cases) == (file.world, file.cases))
    return source.was_named or not file.is_blank or all(twin.is_blank for twin in twins)


def _nothing_to_check(
    sources: Sequence[Source], files: list[AnswerFile], asked: list[str]
) -> QuestionError:
    if not files:
        others = f", only {counted(len(sources), 'other JSON file')}" if sources else ""
        help = "Name the files that the engine wrote, or their folder. They must end in .json."
        return QuestionError(f"Found no files of answers{others}.", help)
    has = {case.layer for file in files for case in file.cases}
    who, whose = (f"{sources[0].path} has", "Its") if len(sources) == 1 else ("These have", "Their")
    return QuestionError(
        f"{who} no cases for {listed(asked, 'or')}.",
        f"{whose} layers are {listed(layer for layer in LAYERS if layer in has)}.",
        "layers",
    )


def _verified(
    source: Source, file: AnswerFile, verdict: Verdict, world: World | None, asked: Collection[str]
) -> VerifiedFile:
    stale = stale_keys(file, world, asked) if world else []
    unseen = parts_left_out(file, world) if world and not file.fingerprint else []
    problems = [
        *other_config(file, stale, unseen),
        *wrong_answers(verdict),
        *missing(verdict.layers),
    ]
    return VerifiedFile(
        source.path, file.source, verdict, _findings(source, problems), tuple(stale)
    )


def _damaged(source: Source, bad: BadValue) -> VerifiedFile:
    findings = _findings(source, [DAMAGED_ANSWERS.at((), bad.message, bad.help)])
    return VerifiedFile(source.path, None, Verdict(), findings)


def _findings(source: Source, problems: list[Problem]) -> tuple[Finding, ...]:
    if not problems:
        return ()
    document = JsonDocument(source.raw, source.path, SIZE_LIMIT)
    spans = [problem.span for problem in document.problems if problem.rule.severity == "error"]
    document.problems = [replace(p, span=spans[0]) if spans else p for p in problems]
    return document.findings()
