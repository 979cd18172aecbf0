"""One wrong answer, beside the right one."""

import json
from collections.abc import Iterator

from tide.common.wording import counted
from tide.config.export import Json, spelt
from tide.conformance.checking import Wrong
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text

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
