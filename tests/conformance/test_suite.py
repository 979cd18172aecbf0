"""A quick sample of the proof by mutation. The whole of it is mutation/sweep.py."""

import json
from pathlib import Path

import pytest

from tests.conformance.engine import fill
from tests.conformance.mutation.bench import Bench, questions_in, watch_over
from tests.conformance.mutation.misreadings import MISREADINGS
from tests.conformance.mutation.mutants import mechanical, misread
from tide.conformance.answers import agrees
from tide.conformance.suite import suite

# For each, a world that is there to catch it.
SAMPLE = {
    "suspects leave out rule (a)'s card": "four-sockets",
    "suspects end by the old M": "overlaps",
    "tails with the same cards are one": "seven-lands",
    "tails are listed in one order": "seven-lands",
    "tails stop at one head": "seven-lands",
    "the look-back gives up at 64 rounds": "nine-lands",
    "the look-back is 128 rounds": "nine-lands",
    "two lands take their first bare shuffle": "small-pools",
    "the minus is outside the division": "two-lands",
    "lands are compared by their beginnings": "more-sockets-than-lands",
    "a round's first slot is its boundary": "round-boundaries",
    "naming the sockets changes them": "round-boundaries",
    "only two changes merge": "merging",
    "a merged change loses its knobs": "merging",
    "a change that turns nothing is dropped": "odds-and-ends",
    "departing wins over arriving": "odds-and-ends",
    "grace is the one in force": "grace-and-lead",
    "lead stops at an epoch": "grace-and-lead",
    "grace stops where the socket is retired": "fewer-sockets",
    "lead crosses only two epochs": "fewer-sockets",
    "arrival is judged in time": "fractions",
    "drift-out is judged by a sum": "fractions",
    **{name: "saves-merging" for name in MISREADINGS if name.startswith("a save ")},
    "an event does not wrap its period": "odd-calendar",
    "the months are rounded down, plus one": "colony",
}


@pytest.fixture(scope="module")
def files():
    return {file.name: file for file in suite()}


def bench_of(file):
    return Bench(questions_in(file.to_dict()))


@pytest.mark.thorough
def test_the_plain_port_passes_and_the_sample_of_misreadings_does_not(files):
    benches = {name: bench_of(file) for name, file in files.items()}
    for name, bench in benches.items():
        for expected, question in zip(files[name].vectors.expected, bench.questions, strict=True):
            found = question.expected
            assert expected == found or agrees(expected, found), (name, question)

    outcomes = {name: benches[world].first_wrong(misread(name)) for name, world in SAMPLE.items()}
    assert {name: wrong and wrong[1] for name, wrong in outcomes.items()} == dict.fromkeys(
        SAMPLE, "differs"
    )

    events = [q for name in ("odd-calendar", "vast-calendar") for q in benches[name].questions]
    seen = {key: kind for key, kind in watch_over(events).items() if key[0] == "event_at"}
    mutants, bench = list(mechanical(seen)), Bench(events)
    assert len(mutants) > 100
    (survivor,) = [mutant.name for mutant in mutants if not bench.first_wrong(mutant)]
    assert "-> int64((absolute - event.offset))" in survivor  # which always fits in 64 bits


@pytest.mark.thorough
def test_a_port_with_no_saves_meets_them_in_no_other_file(files):
    others = {name: file for name, file in files.items() if not name.startswith("saves-")}
    assert len(others) == 44
    for file in others.values():
        assert (file.names, file.vectors.world.saves) == (tuple(others), None)


def test_every_misreading_still_fits_the_plain_port():
    assert all(misread(name).code for name in MISREADINGS)


def test_the_suite_is_ordinary_files_and_a_lost_one_is_noticed(run):
    assert run("vectors", "--suite", "a/suite", "--layers", "calendar", "--random", "2").status == 0
    paths = sorted(Path("a/suite").iterdir())
    assert "No case has an answer" in run("verify", "a").words
    for path in paths:
        file = json.loads(path.read_text(encoding="utf-8"))
        assert [case["why"] for case in file["cases"]].count("a random case") == 2
        path.write_text(json.dumps(fill(file)))
    assert run("verify", "a", "--strict").status == 0

    kept = paths[1].read_bytes()
    assert "holds an engine's answers" in run("vectors", "--suite", "a/suite").err
    assert (paths[1].read_bytes(), sorted(Path("a/suite").iterdir())) == (kept, paths)

    paths[0].unlink()
    result = run("verify", "a")
    assert (result.status, run("verify", "a", "--strict").status) == (0, 1)
    assert f"no answers for 1 of the suite's worlds: {paths[0].stem}" in result.words


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--suite", "taken"], "is not a folder"),
        (["--suite", "new", "--random", "5000"], "Give at most"),
        (["--suite", "new", "--seed", "many"], "is not a seed"),
    ],
)
def test_a_wrong_call_is_refused_with_nothing_made(run, write, options, words):
    write("", "taken")
    result = run("vectors", *options)
    assert (result.status, words in result.words, Path("new").exists()) == (2, True, False)
