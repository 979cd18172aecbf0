"""An engine's answers against the right ones, and the first that is wrong."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, listed, some
from tide.config.export import Json, spelt
from tide.conformance.checking import LayerResult, Wrong
from tide.conformance.problems import (
    DAMAGED_ANSWERS,
    MISSING_ANSWER,
    RULES,
    STALE_ANSWERS,
    WRONG_ANSWER,
    missing,
)
from tide.conformance.verifying import Verified, VerifiedFile
from tide.source import Finding, Rule
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text, at_most

_COUNTS = ("layer", "cases", "agree", "differ", "missing")
_FINDING_KEYS = ("rule", "severity", "line", "column", "message", "help")
_MOST_REMARKS = 4


@dataclass(frozen=True, slots=True)
class VerifyReport:
    """An engine's answers, checked.

    `config` names the world that the answers were compared with, if one was given.
    """

    result: Verified
    is_one_file: bool
    config: str | None

    title = "Tide verification"

    @property
    def findings(self) -> Sequence[Finding]:
        return self.result.findings

    @property
    def rules(self) -> Mapping[str, Rule]:
        return RULES

    def json(self) -> Mapping[str, object]:
        result = self.result
        if self.is_one_file:
            return _file_keys(result.files[0]) | {"ok": result.ok, "unchecked": result.unchecked}
        return {
            "ok": result.ok,
            "layers": _layer_keys(result.layers),
            "files": list(map(_file_keys, result.files)),
            "passed_over": result.passed_over,
            "unchecked": result.unchecked,
        }

    def csv(self) -> Iterator[Sequence[object]]:
        if self.is_one_file:
            yield _COUNTS
            yield from map(_row, self.result.layers)
            return
        yield (*_COUNTS, "file", "ok")
        for file in self.result.files:
            rows = list(map(_row, file.verdict.layers)) or [[None] * len(_COUNTS)]
            yield from ([*row, file.path, file.ok] for row in rows)

    def page(self) -> Iterator[Block]:
        result = self.result
        yield Text(self._answer(), "good" if result.ok else "error")
        yield Facts(list(self._facts()))
        if result.layers:
            yield Table(
                [Column(title.capitalize(), right=title != "layer") for title in _COUNTS],
                [[r.layer, *(f"{n:,}" if n else "-" for n in _row(r)[1:])] for r in result.layers],
            )
        if result.first_wrong:
            yield from self._first_difference(result.first_wrong)
        told_once = (WRONG_ANSWER.name, MISSING_ANSWER.name)
        remarks = [finding for finding in result.findings if finding.rule not in told_once]
        shown, more = at_most(remarks, "finding", _MOST_REMARKS)
        for finding in shown:
            where = "" if self.is_one_file or finding.key == "suite" else f"{finding.path}: "
            yield Text(f"{where}{finding.message} {finding.help}", "warning")
        yield from more
        for gap in missing(result.layers):
            yield Text(f"{gap.message} {gap.help}", "warning")

    def _answer(self) -> str:
        files, layers = self.result.files, self.result.layers
        cases = sum(layer.cases for layer in layers)
        differ, blank = sum(r.differ for r in layers), sum(r.missing for r in layers)
        faults = []
        if damaged := sum(bool(file.found(DAMAGED_ANSWERS)) for file in files):
            faults.append(f"{counted(damaged, 'file is', 'files are')} damaged.")
        if stale := sum(bool(file.found(STALE_ANSWERS)) for file in files):
            which = (
                "These answers" if self.is_one_file else f"The answers in {counted(stale, 'file')}"
            )
            faults.append(f"{which} are stale: they were not made for {self.config} as it is now.")
        if differ:
            faults.append(
                f"The engine differs from tide in {counted(differ, 'case')} of {cases:,}."
            )
        if blank:
            faults.append(f"The engine left {counted(blank, 'case')} of {cases:,} unanswered.")
        agrees = f"The engine agrees with tide in {counted(cases, 'case')} of {cases:,}"
        if self.findings:
            fails = ", which fails under --strict" if self.result.strict else ""
            agrees += f", but not everything was checked{fails}"
        return " ".join(faults) or f"{agrees}."

    def _facts(self) -> Iterator[tuple[str, str]]:
        files = self.result.files
        if self.is_one_file:
            yield "File", files[0].path
            if files[0].world:
                yield "World", files[0].world
        else:
            yield "Files", f"{len(files):,} checked"
            if failing := [file.path for file in files if not file.ok]:
                yield "Failing", some(failing, 3)
            if self.result.passed_over:
                yield "Passed over", some(self.result.passed_over, 3)
        if self.config:
            yield "Config", self.config
        if self.result.unchecked:
            yield "Not checked", listed(self.result.unchecked)

    def _first_difference(self, file: VerifiedFile) -> Iterator[Block]:
        verdict = file.verdict
        if verdict.first_wrong is None or verdict.section is None:
            return
        yield from difference(verdict.first_wrong, None if self.is_one_file else file.path)
        for cause in verdict.causes:
            yield Heading(f"Likely cause: {cause.name}")
            yield Text(f"{cause.message} {cause.help}")
        if not verdict.causes:
            yield Text(
                "These answers match none of the classic mistakes. Compare the port with "
                f"{verdict.section}."
            )
        differing = [result.layer for result in self.result.layers if result.differ]
        if len(differing) > 1:
            yield Text(f"Fix the {differing[0]} layer first, since later ones may build on it.")


def _file_keys(file: VerifiedFile) -> dict[str, object]:
    wrong, section = file.verdict.first_wrong, file.verdict.section
    return {
        "file": file.path,
        "world": file.world,
        "ok": file.ok,
        "layers": _layer_keys(file.verdict.layers),
        "first_difference": wrong and wrong_keys(wrong),
        "causes": [cause._asdict() for cause in file.verdict.causes],
        "section": section and section._asdict() | {"link": section.link},
        "stale": file.stale,
        "findings": [{key: getattr(f, key) for key in _FINDING_KEYS} for f in file.findings],
    }


def _layer_keys(layers: Iterable[LayerResult]) -> list[dict[str, object]]:
    return [dict(zip(_COUNTS, _row(result), strict=True)) for result in layers]


def _row(result: LayerResult) -> list[object]:
    return [getattr(result, name) for name in _COUNTS]


_MOST_ROWS = 12
_LONGEST_VALUE = 200


def wrong_keys(wrong: Wrong) -> dict[str, object]:
    return {
        "layer": wrong.case.layer,
        "case": wrong.number,
        "why": wrong.case.why,
        "inputs": spelt(wrong.case.inputs),
        "expected": spelt(wrong.expected),
        # NaN and Infinity, which some engines write, are not JSON.
        "found": json.loads(json.dumps(wrong.found), parse_constant=str),
        "fields": [_field(wrong, fault.field) for fault in wrong.differences],
    }


def difference(wrong: Wrong, path: str | None) -> Iterator[Block]:
    case = wrong.case
    yield Heading(f"First difference: {case.layer}, case {wrong.number}")
    facts = [(label, text) for label, text in (("File", path), ("Why", case.why)) if text]
    facts.append(("Inputs", ", ".join(f"{key} {_in_brief(v)}" for key, v in case.inputs.items())))
    is_short_list = (
        isinstance(wrong.expected, list)
        and len(wrong.expected) <= _MOST_ROWS
        and not isinstance(wrong.expected[0], dict)
    )
    if is_short_list or not wrong.differences[0].field:
        yield Facts(
            [*facts, *zip(("Expected", "Found"), _pair(wrong.expected, wrong.found), strict=True)]
        )
        return
    yield Facts(facts)
    differences, more = at_most(wrong.differences, "field", _MOST_ROWS)
    yield Table(
        [Column("Field"), Column("Expected", wrap=True), Column("Found", wrap=True)],
        [[_field(wrong, field), *_pair(*values)] for field, *values in differences],
    )
    yield from more


def _field(wrong: Wrong, field: str) -> str:
    return wrong.case.layer + field if field[:1] in ("[", "") else field


def _pair(expected: Json, found: Json) -> tuple[str, str]:
    """Two values as plain words, unless only the quotes tell them apart."""
    if _in_brief(expected).strip() == _in_brief(found).strip():
        return json.dumps(expected, ensure_ascii=False), json.dumps(found, ensure_ascii=False)
    return _in_brief(expected), _in_brief(found)


def _in_brief(value: Json) -> str:
    if isinstance(value, list | tuple):
        if any(isinstance(item, dict | list) for item in value):
            return f"a list of {len(value):,}"
        text = f"[{', '.join(map(_in_brief, value))}]"
    elif isinstance(value, dict):
        return "an object"
    else:
        text = value if isinstance(value, str) and value else json.dumps(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
