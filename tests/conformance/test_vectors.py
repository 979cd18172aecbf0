import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conformance.engine import fill
from tests.conformance.worlds import CALENDARS, CHANGES, COLONY, MVP, TIDES, TIER1, on_ticks, pool

TIDE_LAYERS = ["hash", "offsets", "shuffles", "decks", "sockets", "boundaries", "variation"]
ROOMY = {name: TIDES[name] for name in ("mvp", "tier1", "origin", "changes", "one land", "vast")}


def cases(file, layer):
    return [case for case in file["cases"] if case["layer"] == layer]


def numbers_in(value, key=""):
    if isinstance(value, dict):
        return {found for name, inner in value.items() for found in numbers_in(inner, name)}
    if isinstance(value, list):
        return {found for inner in value for found in numbers_in(inner, key)}
    return {key} if type(value) is int else set()


@pytest.mark.parametrize("world", (ROOMY | CALENDARS).values(), ids=ROOMY | CALENDARS)
def test_an_independent_port_agrees_with_every_case(vectors, verify, world):
    result = verify(fill(vectors(world)))
    assert result.status == 0, result.out


@pytest.mark.parametrize("world", [MVP, TIER1], ids=["mvp", "tier1"])
def test_ac2_a_table_of_twenty_rows_or_more_matches_field_by_field(vectors, world):
    rows = cases(fill(vectors(world)), "sockets")
    assert len({(row["seed"], row["t"]) for row in rows}) >= 20
    phases = set()
    for row in rows:
        for expected, found in zip(row["expected"], row["answer"], strict=True):
            found = dict.fromkeys(expected) | found | {"cycle": str(found["cycle"])}
            assert expected == pytest.approx(found, abs=1e-9)
            phases.add(expected["phase"])
    assert phases == {"approaching", "arriving", "steady", "departing", "casting-off", "absent"}


def test_the_worked_examples_of_the_design_are_among_the_cases(vectors):
    examples = {
        case["layer"]: case["expected"]
        for case in vectors(TIER1)["cases"]
        if case["why"] == "the worked example"
    }
    assert examples == {
        "hash": "14033465927329997495",
        "offsets": ["129600", "0", "194400", "64800"],
        "boundaries": "612000",
    }


def test_the_cases_bite(vectors):
    file = vectors(TIER1)
    for layer in TIDE_LAYERS:
        assert any(int(case["seed"]) >= 2**63 for case in cases(file, layer)), layer
    for layer in ("shuffles", "decks"):
        assert any(int(case["round"]) < 0 for case in cases(file, layer))
    sockets = [socket for case in cases(file, "sockets") for socket in case["expected"]]
    assert any(socket["progress"] == 158399 / 158400 for socket in sockets)
    assert any(socket["cycle"] == "-1" and socket["docked"] for socket in sockets)


@pytest.mark.parametrize(
    ("why", "mistake"),
    [
        ("rule (a) acts alone", "no-repeat-rule"),
        ("rule (b) acts alone", "no-overlap-rule"),
        ("a look-back of one round goes wrong", "one-round-look-back"),
        ("a look-back that leaves out rule (a)'s card goes wrong", "missing-suspect"),
    ],
)
def test_a_seam_is_what_its_reason_says(vectors, why, mistake):
    file = fill(vectors(TIER1, "--layers", "decks"), mistake)
    seams = [case for case in file["cases"] if case["why"] == why]
    assert seams
    assert all(case["answer"] != case["expected"] for case in seams)


@pytest.mark.parametrize("world", [CHANGES, COLONY], ids=["changes", "colony"])
def test_only_small_counts_are_json_numbers(vectors, world):
    file = vectors(world)
    assert numbers_in(file) <= {"format", "sockets", "socket", "epoch", *file["layers"]}


@pytest.mark.parametrize(
    ("world", "layers"),
    [
        (MVP, TIDE_LAYERS),
        (CHANGES, [*TIDE_LAYERS, "changes"]),
        (CALENDARS["no seed"], ["hash", "calendar"]),
        (TIDES["two lands"], [*TIDE_LAYERS, "changes", "calendar"]),
    ],
    ids=["mvp", "changes", "no tide", "everything"],
)
def test_a_world_gets_the_layers_that_it_has_in_order(vectors, world, layers):
    file = vectors(world)
    assert list(file["layers"]) == layers
    assert file["layers"] == {layer: len(cases(file, layer)) for layer in layers}


def test_layers_keeps_those_named_and_only_the_numbers_they_need(vectors):
    file = vectors(on_ticks(2, 3, 3, 4), "--layers", "Calendar, hash")
    assert list(file["layers"]) == ["hash", "calendar"]
    assert "tide" not in file


def test_a_layer_that_the_world_lacks_is_noted(run):
    result = run("vectors", "--preset", "mvp", "--layers", "hash,changes")
    assert (result.status, list(result.json["layers"])) == (0, ["hash"])
    assert "no [[change]], so no cases for changes" in result.err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--layers", "deck"], 'Did you mean "decks"?'),
        (["--layers", ","], "No layer is named"),
        (["--layers", "calendar"], "no game clock"),
        (["--seed", "many"], "is not a seed"),
        (["--random", "30000"], "too large for `tide verify` to read"),
        (["--landing", "3"], "Only a world on a game clock"),
        (["--suite", "folder"], "writes worlds of its own"),
        (["-o", "vectors.csv"], "which this command does not write"),
    ],
)
def test_a_wrong_call_is_explained(run, options, words):
    result = run("vectors", "--preset", "mvp", *options)
    assert (result.status, result.out) == (2, "")
    assert words in result.words


def test_a_dense_deck_with_no_origin_still_gets_to_its_change(run, write):
    change = "[[change]]\nat = 2027-01-01T00:00:00Z\npreload_lead = 9"
    config = f"[tide]\nsockets = 12\npool = {pool(30)}\n{change}"
    result = run("vectors", write(config), "--layers", "changes")
    assert "just before change 1 takes effect" in result.out
    assert "left out" in result.words


def test_the_seed_option_wins(vectors):
    file = vectors(CHANGES, "--layers", "offsets", "--seed", "-1")
    assert file["seed"] == file["cases"][0]["seed"] == str(2**64 - 1)


def test_vectors_are_replaced_but_an_engines_answers_are_not(run):
    call = "vectors", "--preset", "mvp", "--layers", "hash", "-o", "v.json"
    assert [run(*call).status, run(*call).status] == [0, 0]
    answers = json.dumps(fill(json.loads(Path("v.json").read_text())))
    Path("v.json").write_text(answers)
    assert "holds an engine's answers" in run(*call).err
    assert Path("v.json").read_text() == answers
    assert run(*call, "--force").status == 0


def test_the_bytes_are_the_same_in_another_process_and_locale(run, write):
    path = write(TIDES["odd names"])
    environment = os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "tide_cli", "vectors", path]
    other = subprocess.run(command, env=environment, capture_output=True, check=True)
    assert other.stdout == run("vectors", path).out.encode()


@pytest.mark.parametrize(
    "world", [CHANGES, COLONY, TIDES["vast"]], ids=["changes", "colony", "vast"]
)
def test_random_cases_are_added_to_the_usual_ones_and_follow_the_seed(vectors, verify, world):
    def drawn(file):
        return [case for case in file["cases"] if case["why"] == "a random case"]

    file = vectors(world, "--random", "90")
    assert [case for case in file["cases"] if case not in drawn(file)] == vectors(world)["cases"]
    assert len(drawn(file)) == 90
    assert {case["layer"] for case in drawn(file)} == set(file["layers"])
    assert verify(fill(file)).status == 0
    one, other = (vectors(world, "--layers", "hash", "--random", "3", "--seed", s) for s in "12")
    assert drawn(one) != drawn(other)


def test_set_and_landing_reach_the_file(vectors):
    options = "--set", "calendar.contract_days=25", "--landing", "mid summer"
    file = vectors(COLONY, *options)
    assert (file["calendar"]["landing"], file["run_epoch_tick"]) == ("5", "48000")
    assert {case["expected"]["run"]["months"] for case in cases(file, "calendar")} == {"3"}


@pytest.mark.parametrize(
    ("misreading", "window"), [("suspects move by the new M", 3), ("suspects end by the old M", 7)]
)
def test_a_worlds_own_vectors_catch_the_wrong_overlap_across_its_change(
    vectors, misreading, window
):
    change = f"[[change]]\nat = 9000\ndock_window = {window}\ngap = {8 - window}"
    file = vectors(on_ticks(4, 5, 3, 9, change), "--layers", "changes")
    right, wrong = (
        [case["answer"] for case in fill(file, *m)["cases"]] for m in ([], [misreading])
    )
    assert right != wrong
