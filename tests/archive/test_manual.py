"""The manual's tables against the code and the tests."""

import re
from pathlib import Path
from typing import get_args

from tide.archive import Refusal
from tide.archive.effects import KINDS
from tide.archive.events import Event

HERE = Path(__file__).parent


def page(name):
    return next((HERE.parents[1] / "docs").rglob(name)).read_text("utf-8")


def test_every_requirement_has_a_real_test_or_is_outside():
    source = "".join(path.read_text("utf-8") for path in HERE.glob("test_*.py"))
    rows = re.findall(r"^\| REQ-TIDAL-(\d+) \|(.*)", page("archive-requirements.md"), re.MULTILINE)
    assert [int(number) for number, _ in rows] == list(range(1, 59))
    for _, row in rows:
        tests = re.findall(r"`(test_\w+)`", row)
        assert tests or "Outside" in row
        assert [test for test in tests if f"def {test}(" not in source] == []


def test_every_effect_refusal_and_event_is_documented():
    manual = page("archive-rules.md") + page("archive-files.md")
    names = [*KINDS, *Refusal, *(event.__name__ for event in get_args(Event))]
    assert [name for name in names if f"`{name}`" not in manual] == []
