import json
from pathlib import Path

import pytest

from tests.conformance.engine import fill
from tests.conformance.worlds import TIER1
from tide.conformance import verifying
from tide_cli.reports.verify import VerifyReport

FORMAT_1 = Path(__file__).with_name("format-1.json")


@pytest.fixture
def file():
    """One right answer for each layer, as release 1.0 wrote the file. Never regenerate it."""
    return json.loads(FORMAT_1.read_text())


def case(file, layer):
    return next(case for case in file["cases"] if case["layer"] == layer)


def test_a_format_1_file_still_opens(run):
    result = run("verify", FORMAT_1)
    assert result.status == 0
    assert "agrees with tide in 9 cases of 9" in result.words


def test_a_newer_format_is_refused_by_name(verify):
    result = verify({"format": 2})
    assert result.status == 1
    assert "format 2, and this tide reads format 1" in result.words


def test_vectors_with_no_answers_do_not_pass(vectors, verify):
    result = verify(vectors(TIER1))
    assert result.status == 1
    assert "No case has an answer" in result.words


def test_answers_are_recomputed_whatever_the_file_expects(file, verify):
    case(file, "hash").update(expected="1", answer="1")
    result = verify(file)
    assert result.status == 1
    assert (
        "Inputs seed 123456789, parts [2, 5] Expected 14033465927329997495 Found 1" in result.words
    )


def test_the_earliest_layer_is_shown_wherever_it_stands_in_the_file(file, verify):
    case(file, "boundaries")["answer"] = "0"
    case(file, "decks")["answer"].reverse()
    file["cases"].reverse()
    result = verify(file)
    assert "First difference: decks, case 6" in result.out
    assert "Fix the decks layer first" in result.words


def test_the_fields_that_differ_are_listed(file, verify):
    case(file, "calendar")["answer"]["date"]["season"] = "[red]\x1b"
    assert "date.season winter [red]\\u001b" in verify(file).words
    report = verify(file, "--format", "json").json
    assert (report["ok"], report["first_difference"]["fields"]) == (False, ["date.season"])


def test_a_missing_answer_fails_unless_its_layer_is_left_out(file, verify):
    del case(file, "calendar")["answer"]
    result = verify(file)
    assert result.status == 1
    assert "1 answer is missing, in calendar" in result.words
    assert verify(file, "--layers", result.words.split("--layers ")[1]).status == 0


@pytest.mark.parametrize("stand_ins", [0, 1], ids=["dropped", "replaced by a copy"])
def test_a_case_that_is_gone_counts_as_missing(vectors, verify, stand_ins):
    file = fill(vectors(TIER1, "--layers", "hash"))
    file["cases"][-1:] = file["cases"][:stand_ins]
    result = verify(file, "--format", "json")
    assert (result.status, result.json["layers"][0]["missing"]) == (1, 1)


def test_layers_with_no_cases_are_a_wrong_call(vectors, verify):
    result = verify(fill(vectors(TIER1, "--layers", "hash")), "--layers", "decks")
    assert result.status == 2
    assert "has no cases for decks" in result.words


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (14033465927329997495, 0),
        (str(14033465927329997495 - 2**64), 0),
        (hex(14033465927329997495), 0),
        ("14033465927329997496", 1),
        (str(14033465927329997495 + 2**64), 1),
        *((odd, 1) for odd in ("", True, [], {}, [[1]], float("nan"), "9" * 5000)),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_hash_may_be_spelt_in_any_exact_way(file, verify, answer, status):
    case(file, "hash")["answer"] = answer
    assert verify(file).status == status
    assert "NaN," not in verify(file, "--format", "json").out


@pytest.mark.parametrize(("error", "status"), [(5e-10, 0), (2e-9, 1), (float("nan"), 1)])
def test_doubles_agree_within_a_billionth(file, verify, error, status):
    docked = next(socket for socket in case(file, "sockets")["answer"] if socket["docked"])
    docked["progress"] += error
    assert verify(file).status == status


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_any_encoding_line_end_and_key_order_is_read(file, run, encoding):
    text = json.dumps(file, indent="\t", sort_keys=True).replace("\n", "\r\n")
    assert run("verify", "-", stdin=text.encode(encoding)).status == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"seed": "123456789"', '"seed": 1.8e19', "case 1: seed: 18000000000000000000 has lost"),
        ('"seed": "123456789", ', "", 'case 1: The key "seed" is missing'),
        ('"parts": ["2", "5"]', '"parts": []', "at least one part"),
        ('"layer": "decks"', '"layer": "deck"', 'Did you mean "decks"?'),
        ('"answer"', '"Answer"', 'It has "Answer", but no "answer"'),
        ('"answer"', '"answer": null, "answer"', "is given twice"),
        ('"t": "', '"t": "-', "is before the world's origin"),
        ('"sockets": 2', '"sockets": 7', "numbers are wrong at tide.pool"),
        ('"gap": "2400", ', "", 'tide: The key "gap" is missing'),
        ('"calendar": {', '"other": {', 'needs the file\'s "calendar"'),
        ('"cases"', '"rows"', "not a vectors file"),
        ("{", "Godot Engine v3\n{", "nothing printed before it"),
        ("\n  ]\n}", "", "ends too soon"),
    ],
)
def test_a_damaged_file_is_explained(verify, old, new, words):
    text = FORMAT_1.read_text()
    assert old in text
    result = verify(text.replace(old, new))
    assert (result.status, result.out) == (1, "")
    assert words in result.words


def test_keys_of_an_engines_own_are_passed_over(file, verify):
    for holder in (file, file["tide"], case(file, "changes"), case(file, "changes")["answer"]):
        holder["remarks"] = "checked"
    assert verify(file).status == 0


def places_in(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            if key != "expected":
                yield from places_in(value[key])


def test_no_value_of_another_kind_ends_in_a_traceback(file):
    odd = [None, [], {"a": None}, "-1", 1.5, [[None]], "\ud800"]
    file |= {"fingerprint": "0", "suite": {"name": "a", "names": "a b"}}
    for turn, (holder, key) in enumerate(list(places_in(file))):
        kept, holder[key] = holder[key], odd[turn % len(odd)]
        source = verifying.Source("answers.json", json.dumps(file).encode())
        report = VerifyReport(verifying.verify([source]), is_one_file=True, config=None)
        assert list(report.page())
        assert json.dumps(report.json(), allow_nan=False)
        holder[key] = kept


def test_a_file_that_cannot_be_read_or_would_be_overwritten_is_a_wrong_call(run, file, verify):
    assert run("verify", "nowhere.json").status == 2
    assert verify(file, "-o", "answers.json").status == 2
    assert json.loads(Path("answers.json").read_text()) == file


def test_csv_has_a_row_for_each_layer(file, verify):
    lines = verify(file, "--format", "csv").out.splitlines()
    assert lines[:2] == ["layer,cases,agree,differ,missing", "hash,1,1,0,0"]
    assert len(lines) == 10
