"""Picking a save, and the reports on all of them."""

import shlex

import pytest

from tests.worlds import DAY, EXAMPLES, NEW_YEAR

SHIPPED = EXAMPLES / "saves.toml"
ASKED = ("--seed", 7, "--at", "2027-02-20")
PLAYERS = ("--players", EXAMPLES / "players.toml")
QUESTIONS = {
    "forecast": ASKED,
    "status": ASKED,
    "deck": ASKED,
    "recurrence": (*ASKED, "--rounds", 2),
    "odds": (*ASKED[2:], "--seeds", 10, "--jobs", 1),
    "coverage": (*ASKED, *PLAYERS),
    "tune": (*ASKED, "--window", "44h"),
    "seeds": (*ASKED[2:], "--opens-with", "salt-flats", "--range", "0..50", "--jobs", 1),
    "plan": (*ASKED, "--add", "reef"),
    "diff": (*ASKED, "--set", "name=Other"),
}


@pytest.mark.parametrize("command", QUESTIONS)
def test_every_question_takes_a_save_and_names_it(run, command):
    asked = (command, SHIPPED, *QUESTIONS[command], "--created", "2027-02-03T01:00", "--late", "2d")
    told = run(*asked, "--tz", "Europe/Amsterdam").words
    assert "Save the save created Wed 2027-02-03 01:00 +01:00, which updates 2d late" in told
    save = run(*asked, "--tz", "Europe/Amsterdam", "--format", "json").json["save"]
    assert save == {"created": NEW_YEAR + 33 * DAY, "late": 2 * DAY}


def test_with_no_save_picked_one_world_is_the_launch_day_save(run):
    assert "Save the launch-day save, which updates on time" in run("status", SHIPPED, *ASKED).words


def test_a_save_that_begins_after_a_change_is_no_error(run):
    save = ("--created", "2027-06-01")
    assert run("validate", SHIPPED, *save, "--strict").status == 0
    exported = run("export", SHIPPED, *save).json
    assert (exported["tide"]["sockets"], exported["changes"]) == (4, [])
    assert run("vectors", SHIPPED, *save, "--layers", "decks").json["origin"] == exported["origin"]


def test_an_export_dates_a_change_that_waits_when_it_takes_effect(run):
    exported = run("export", SHIPPED).json
    assert exported["changes"][0]["at"] == str(NEW_YEAR + 63 * DAY)


def test_validate_opens_with_the_share_and_its_command_shows_the_worst_save(run):
    result = run("validate", SHIPPED, "--set", "change.1.starts=at-once", "--strict")
    assert (result.status, "change 1 harms 6" in result.out.split("\n\n")[0]) == (1, True)
    (command,) = (line for line in result.out.splitlines() if line.startswith("tide forecast"))
    first, second = run(*shlex.split(command)[1:], "--format", "json").json["dockings"]
    assert second["start"] - first["start"] > 19 * DAY


def test_one_saves_plan_is_never_written_as_the_config(run):
    result = run("plan", SHIPPED, *QUESTIONS["plan"], "--late", "1d", "--write", "planned.toml")
    assert (result.status, "ships to every save" in result.words) == (2, True)
