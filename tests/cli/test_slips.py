"""Everyday slips on the command line, and the files that they must not harm."""

import subprocess
import sys

import pytest

from tests.worlds import EXAMPLES, SMALL

PLAYERS = (EXAMPLES / "players.toml").read_text()


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("init mvp", "Write --preset mvp"),
        ("simulate", "`tide archive simulate`"),
        ("tune -o tuned.toml", "`tide tune --write FILE`"),
        ("rules --format md", 'Did you mean "markdown"?'),
        ("forecast --seed 1 --next 0", "--next: 0 is too few. help: Give 1 or more."),
        ("status --seed 1 --day 2.5", '--day: "2.5" is not a whole number.'),
        ("status --seed 1 --tick 2,5", '--tick: "2,5" is not a whole number.'),
        ("recurrence --jobs 257", "Give at most 256."),
        ("status --seed 1 --tz EST", '"America/New_York"'),
        ("archive simulate a.toml --world b.toml", "Both a.toml and --world b.toml"),
    ],
)
def test_a_slip_is_named_with_its_fix(run, tmp_path, call, said):
    result = run(*call.split())
    assert (result.status, said in result.words) == (2, True), result.err
    assert list(tmp_path.iterdir()) == []


def test_ticks_and_dates_can_be_typed_back_as_they_are_shown(run):
    assert run("calendar", "--tick", "24,000", "--format", "json").json["run"]["tick"] == 24_000
    dated = run("calendar", "--date", "Y2-M2-D5", "--format", "json")
    assert dated.json["absolute_tick"] == 144_000 + 12_000 + 4 * 1200


def test_a_file_of_another_kind_gets_one_finding_that_names_its_command(run, write):
    run("archive", "init")
    for call, said in (
        (("forecast", "archive.toml"), "`tide archive validate`"),
        (("archive", "validate", write(SMALL)), "`tide validate`"),
        (("coverage", write(PLAYERS, "players.toml")), "--players"),
    ):
        result = run(*call)
        assert (result.status, result.words.count("error["), said in result.words) == (1, 1, True)


def test_a_card_world_can_be_named_without_its_flag(run):
    run("archive", "init")
    result = run("archive", "simulate", "archive.toml", "--games", 2, "--format", "json")
    assert result.json["world"] == "archive.toml"


def test_no_report_replaces_work_that_cannot_be_made_again(run, write, tmp_path):
    run("archive", "play", "--seed", 1, "--policy", "random", "--log", "game.json")
    write('{"cases": [{"answer": "12"}]}'.encode("utf-16"), "answers.json")
    write(PLAYERS, "players.toml")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for call in (
        "forecast --seed 1 -o game.json",
        "forecast --seed 1 -o answers.json",
        "vectors --seed 1 -o game.json",
        "tune --players players.toml --write players.toml --force",
    ):
        assert run(*call.split()).status == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    for _ in range(2):
        assert run("archive", "replay", "game.json", "-o", "replay.json").status == 0


def test_a_closed_standard_error_does_not_change_the_status(tmp_path):
    (tmp_path / "tide.toml").write_text('[tide]\npool = ["a", "b"]\n')  # it draws a warning
    call = [sys.executable, "-m", "tide_cli", "status", "--seed", "1"]
    with subprocess.Popen(call, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as it:
        it.stderr.close()
        assert (b"What comes next" in it.stdout.read(), it.wait()) == (True, 0)
