"""Folders, --world, the CI formats, and the manual's sections."""

import json
import re
from pathlib import Path

import pytest

from tests.conformance.engine import fill
from tests.conformance.worlds import CHANGES, COLONY, MVP, pool
from tests.worlds import EXAMPLES, ROOT

FORMAT_1 = Path(__file__).with_name("format-1.json")
WRONG = EXAMPLES / "ports" / "wrong-answers.json"


def test_a_folder_fails_with_any_of_its_files_and_passes_over_the_rest(run, write, vectors):
    blank = vectors(MVP, "--layers", "hash")
    write(json.dumps(blank), "in/vectors.json")
    write(json.dumps(fill(blank)), "in/deep/answers.JSON")
    write(FORMAT_1.read_text(), "in/released.json")
    write('{"name": "game"}', "in/package.json")
    Path("in/deep/loop").symlink_to(Path("in").resolve())
    result = run("verify", "in", "in/released.json", "--format", "json")
    assert result.status == 0
    assert [file["file"] for file in result.json["files"]] == [
        "in/deep/answers.JSON",
        "in/released.json",
    ]
    assert result.json["passed_over"] == ["in/package.json", "in/vectors.json"]
    assert run("verify", "in", "--layers", "calendar").status == 0

    for content, words in [
        (WRONG.read_text(), "Likely cause: one-round-look-back"),
        (json.dumps(vectors(MVP, "--layers", "offsets")), "answers are missing, in offsets"),
        ("", "in/z.json: line 1, column 1: The file is empty"),
        ('{"format": 1, "cl', "1 file is damaged"),
    ]:
        write(content, "in/z.json")
        result = run("verify", "in")
        assert (result.status, words in result.words) == (1, True), result.words
        assert run("verify", "in", "--format", "csv").out.endswith("in/z.json,false\n")


def test_a_folder_with_no_answers_does_not_pass(run, write):
    write("{}", "in/other.json")
    result = run("verify", "in")
    assert (result.status, "Found no files of answers" in result.err) == (2, True)


CHANGE = f"\n[[change]]\nat = 2027-01-01T00:00:00Z\npool = {pool(4)}"


@pytest.mark.parametrize("is_released", [False, True], ids=["fingerprint", "none"])
@pytest.mark.parametrize(
    ("made_for", "now", "stale"),
    [
        (MVP, f'name = "x"\n{MVP}\ngap = "1d 4h" # same\n[labels]\nland-0 = "Tin"', []),
        (MVP, f"{MVP}\neviction_grace = 21", ["tide.eviction_grace"]),
        (MVP, MVP + CHANGE, ["changes"]),
        (MVP + CHANGE, MVP + CHANGE.replace("land-3", "x"), ["changes[1].pool"]),
        (MVP, f"[clock]\norigin = 2027-01-01T00:00:00Z\n{MVP}", ["origin"]),
        (f"seed = 1\n{MVP}", f"seed = 2\n{MVP}", ["seed"]),
        (COLONY, COLONY.replace("4d", "5d"), ["calendar.events[1].offset"]),
    ],
    ids=["respelt", "grace", "first change", "change", "origin", "seed", "event"],
)
def test_world_fails_answers_for_another_config(
    vectors, verify, write, made_for, now, stale, is_released
):
    file = fill(vectors(made_for))
    if is_released:
        del file["fingerprint"]
    result = verify(file, "--world", write(now, "now.toml"), "--format", "json")
    assert (result.status, result.json["stale"]) == (int(bool(stale)), stale)


def test_world_allows_for_the_options_that_the_vectors_were_written_with(vectors, verify, write):
    world = "--world", write(COLONY, "now.toml")
    assert verify(fill(vectors(COLONY, "--seed", "9", "--layers", "hash")), *world).status == 0
    options = "--landing", "2", "--set", "calendar.contract_days=9"
    file = fill(vectors(COLONY, *options))
    assert (verify(file, *world, *options).status, verify(file, *world).status) == (0, 1)
    assert verify(file, *options).status == 2


def test_a_fingerprint_does_not_vouch_for_numbers_that_were_edited(vectors, verify, write):
    file = vectors(MVP, "--layers", "offsets")
    file["tide"]["gap"] = "5"
    assert "differs in tide.gap" in verify(fill(file), "--world", write(MVP, "now.toml")).words


def test_the_ci_formats_point_at_the_answer(run, write):
    lines = WRONG.read_text().splitlines()
    line = [number for number, text in enumerate(lines, 1) if '"layer"' in text][19]
    path = write(WRONG.read_text(), "answers.json")
    github = run("verify", path, "--format", "github")
    assert github.status == 1
    assert github.out.startswith(f"::error file=answers.json,line={line},")
    assert "one-round-look-back" in github.out
    (issue,) = run("verify", path, "--format", "gitlab").json
    assert (issue["check_name"], issue["location"]["lines"]["begin"]) == ("wrong-answer", line)
    (result,) = run("verify", write("{", "cut.json"), "--format", "sarif").json["runs"][0][
        "results"
    ]
    assert result["ruleId"] == "damaged-answers"
    assert run("verify", FORMAT_1, "--format", "github")[:2] == (0, "")


@pytest.mark.parametrize(
    ("world", "layer", "misreading", "heading"),
    [
        (MVP, "hash", "the last shift is after the loop", "The hash (F0)"),
        (MVP, "shuffles", "the shuffle runs upwards", "Decks (F4)"),
        (MVP, "decks", "suspects leave out the moved cards", "Looking back"),
        (MVP, "sockets", "drift-out is judged late", "Tints"),
        (
            MVP,
            "sockets",
            "an empty socket has the next cycle",
            "Sockets at an instant (F2, F3, F7)",
        ),
        (MVP, "sockets", "grace is the lead", "Empty sockets"),
        (MVP, "boundaries", "grace makes a boundary", "The next boundary (F6)"),
        (CHANGES, "changes", "an epoch is numbered by its change", "When a change takes effect"),
        (CHANGES, "changes", "a boundary leaves out the epoch's end", "When a change takes effect"),
        (CHANGES, "changes", "drift-out is judged late", "Tints"),
        (CHANGES, "changes", "grace stops at an epoch", "Grace and lead across a change"),
        (CHANGES, "changes", "rounds restart at a change", "Decks across a change"),
        (COLONY, "calendar", "there is no year 0", "Dates"),
        (COLONY, "calendar", "the run ends with its contract", "A run"),
        (COLONY, "calendar", "an event that starts now is next", "Events"),
    ],
    ids=lambda value: value[:30].strip(),
)
def test_the_manuals_section_is_named(vectors, verify, world, layer, misreading, heading):
    file = fill(vectors(world, "--layers", layer), misreading)
    report = verify(file, "--format", "json").json
    section = report["section"]
    assert (section["part"] or section["title"]) == heading
    page = (ROOT / section["link"].partition("#")[0]).read_text(encoding="utf-8")
    assert {heading, section["title"]} <= set(re.findall(r"^#+ (.*)", page, re.MULTILINE))
    assert report["causes"] or f'"{heading}"' in verify(file).words
