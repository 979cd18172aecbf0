import csv
from pathlib import Path

import pytest

import tide
from tests.worlds import EXAMPLES

LIVE = (EXAMPLES / "live.toml").read_text()
NOW = ("--at", "2027-02-10")
DROP = (*NOW, "--add", "storm-spire,coral-crown", "--by", "2027-03-15")


def test_what_it_writes_keeps_comments_and_passes_validate_and_diff(run, write):
    planned = run("plan", write(LIVE), *DROP, "--lead", "7d", "--write", "new.toml")
    assert planned.out.startswith("A change at ")
    assert Path("new.toml").read_text().startswith(LIVE)
    assert run("validate", "new.toml").status == 0
    assert run("diff", "world.toml", "new.toml", *NOW, "--lead", "7d", "--check").status == 0


def test_it_replaces_a_file_only_with_force(run, write):
    assert run("plan", write(LIVE), *DROP, "--write", "world.toml").status == 2
    assert Path("world.toml").read_text() == LIVE
    call = ("--write", "world.toml", "--force", "--pick", 2, "--format", "json")
    second = run("plan", "world.toml", *DROP, *call).json["plans"][1]
    assert Path("world.toml").read_text() == f"{LIVE}\n{second['toml']}"


def test_json_is_the_librarys_and_csv_has_a_row_for_each_plan(run, write):
    found = tide.plan(tide.loads(LIVE), at=NOW[1], add=DROP[3], by=DROP[5])
    shown = run("plan", write(LIVE), *DROP, "--format", "json").json
    assert shown == found.to_dict() | {"world": "world.toml"}
    rows = csv.DictReader(run("plan", "world.toml", *DROP, "--format", "csv").out.splitlines(True))
    assert [int(row["takes_effect"]) for row in rows] == [plan.at for plan in found.plans]


def test_a_bare_key_is_the_changes_and_a_dotted_or_top_level_one_the_worlds(run, write):
    settings = ("--set", "eviction_grace=1m", "--set", "tide.preload_lead=5m", "--set", "seed=9")
    run("plan", write(LIVE), "--at", "2027-01-01", *settings, "--write", "new.toml")
    new = tide.load("new.toml")
    assert (new.seed, new.tuning.preload_lead, new.tuning.eviction_grace) == (9, 300, 20)
    assert new.changes[0].tuning.eviction_grace == 60


def test_a_refusal_exits_1_writes_nothing_and_its_option_works(run, write):
    long_weekend = ("--throughout", "sunken-abbey,2027-12-24..2027-12-27")
    refused = run("plan", write(LIVE), *NOW, *long_weekend, "--write", "new.toml")
    assert refused.status == 1
    assert "No stay is that long" in refused.words
    assert not Path("new.toml").exists()
    option = next(line for line in refused.out.splitlines() if line.startswith("--throughout"))
    assert run("plan", "world.toml", *NOW, *option.replace("'", "").split()).status == 0


@pytest.mark.parametrize(
    ("setting", "status"), [("tide.gap=16h", 2), ("seed=", 2), ("targets.worst_case=30d", 0)]
)
def test_an_edit_of_the_world_is_saved_only_if_it_leaves_the_past_alone(
    run, write, setting, status
):
    result = run("plan", write(LIVE), *DROP, "--set", setting, "--write", "new.toml")
    assert (result.status, Path("new.toml").exists()) == (status, status == 0)


def test_a_knob_of_tide_alone_is_answered_with_how_to_plan_it(run, write):
    assert "--set sockets=3" in run("plan", write(LIVE), *NOW, "--set", "tide.sockets=3").err


def test_a_config_keeps_its_line_ends(run):
    saved = LIVE.replace("\n", "\r\n").encode()
    Path("crlf.toml").write_bytes(saved)
    run("plan", "crlf.toml", *DROP, "--write", "new.toml")
    new = Path("new.toml").read_bytes()
    assert new.startswith(saved)
    assert new.count(b"\n") == new.count(b"\r\n")
