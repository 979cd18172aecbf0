import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, listed
from tide.conformance import Json, LayerResult, Verdict, Wrong, spelt
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text

_MOST_ROWS = 12
_LONGEST_VALUE = 200


@dataclass(frozen=True, slots=True)
class VerifyReport:
    path: str
    source: str | None
    verdict: Verdict

    def json(self) -> Mapping[str, object]:
        wrong = self.verdict.first_wrong
        return {
            "file": self.path,
            "world": self.source,
            "ok": self.verdict.ok,
            "layers": [dict(zip(_COUNTS, _row(r), strict=True)) for r in self.verdict.layers],
            "first_difference": wrong and _wrong_keys(wrong),
            "causes": [cause._asdict() for cause in self.verdict.causes],
        }

    def csv(self) -> Iterator[Sequence[object]]:
        yield _COUNTS
        yield from map(_row, self.verdict.layers)

    def page(self) -> Iterator[Block]:
        verdict = self.verdict
        yield Facts([("File", self.path), *([("World", self.source)] if self.source else [])])
        yield Table(
            [Column(title.capitalize(), right=title != "layer") for title in _COUNTS],
            [[str(cell or "-") for cell in _row(result)] for result in verdict.layers],
        )
        if verdict.first_wrong:
            yield from _difference(verdict.first_wrong)
            yield from self._causes(verdict.first_wrong.case.layer)
        if any(result.missing for result in verdict.layers):
            yield Text(self._missing(), "warning")
        if verdict.ok:
            total = sum(result.cases for result in verdict.layers)
            yield Text(
                f"The engine agrees with tide in {counted(total, 'case')} of {total:,}.", "good"
            )

    def _causes(self, layer: str) -> Iterator[Block]:
        for cause in self.verdict.causes:
            yield Heading(f"Likely cause: {cause.name}")
            yield Text(f"{cause.message} {cause.help}")
        if not self.verdict.causes:
            yield Text("These answers match none of the classic mistakes.")
        if sum(bool(result.differ) for result in self.verdict.layers) > 1:
            yield Text(f"Fix the {layer} layer first, since later layers build on earlier ones.")

    def _missing(self) -> str:
        layers = self.verdict.layers
        answered = [result.layer for result in layers if result.missing < result.cases]
        if not answered:
            return (
                'No case has an answer. Have the engine fill in each "answer", and check the '
                "file that it writes."
            )
        gaps = [result for result in layers if result.missing]
        total = sum(result.missing for result in gaps)
        text = (
            f"{counted(total, 'answer')} {'is' if total == 1 else 'are'} missing, "
            f"in {listed(result.layer for result in gaps)}."
        )
        if len(answered) < len(layers):
            return f"{text} To check only the answered layers, add --layers {','.join(answered)}"
        return f'{text} Keep every case in the file, and fill in its "answer".'


_COUNTS = ("layer", "cases", "agree", "differ", "missing")


def _row(result: LayerResult) -> list[object]:
    return [getattr(result, name) for name in _COUNTS]


def _wrong_keys(wrong: Wrong) -> dict[str, object]:
    return {
        "layer": wrong.case.layer,
        "case": wrong.number,
        "why": wrong.case.why,
        "inputs": spelt(wrong.case.inputs),
        "expected": spelt(wrong.expected),
        # NaN and Infinity, which some engines write, are not JSON.
        "found": json.loads(json.dumps(wrong.found), parse_constant=str),
        "fields": [_field(wrong, difference.field) for difference in wrong.differences],
    }


def _difference(wrong: Wrong) -> Iterator[Block]:
    case = wrong.case
    yield Heading(f"First difference: {case.layer}, case {wrong.number}")
    facts = [("Why", case.why)] if case.why else []
    facts.append(("Inputs", ", ".join(f"{key} {_shown(v)}" for key, v in case.inputs.items())))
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
    yield Table(
        [Column("Field"), Column("Expected", wrap=True), Column("Found", wrap=True)],
        [
            [_field(wrong, field), *_pair(*values)]
            for field, *values in wrong.differences[:_MOST_ROWS]
        ],
    )
    if more := len(wrong.differences[_MOST_ROWS:]):
        yield Text(f"{counted(more, 'more field differs', 'more fields differ')}.", "dim")


def _field(wrong: Wrong, field: str) -> str:
    return wrong.case.layer + field if field[:1] in ("[", "") else field


def _pair(expected: Json, found: Json) -> tuple[str, str]:
    """As plain words, unless only the quotes tell them apart."""
    if _shown(expected).strip() == _shown(found).strip():
        return json.dumps(expected, ensure_ascii=False), json.dumps(found, ensure_ascii=False)
    return _shown(expected), _shown(found)


def _shown(value: Json) -> str:
    if isinstance(value, list | tuple):
        if any(isinstance(item, dict | list) for item in value):
            return f"a list of {len(value):,}"
        text = f"[{', '.join(map(_shown, value))}]"
    elif isinstance(value, dict):
        return "an object"
    else:
        text = value if isinstance(value, str) and value else json.dumps(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
