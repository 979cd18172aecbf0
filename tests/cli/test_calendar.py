"""calendar and init."""

import re

import pytest

import tide
from tests.worlds import EXAMPLES, vectors

JSON = ("--format", "json")


@pytest.mark.parametrize("row", vectors("calendar"))
def test_calendar_vectors(run, row):
    result = run("calendar", "--seed", row["seed"], "--tick", row["run"]["tick"], *JSON).json
    assert {key: result[key] for key in row} == row


def test_the_calendar_answers_a_designers_questions(run):
    result = run(
        "calendar", "--tick", 24_000, "--until-day", 45, "--for", "10d", "--speed", "2x", *JSON
    ).json
    assert (result["hud"], result["ticks_until"], result["real_seconds_left"]) == (
        "Month 3 of 6",
        28_800,
        2400,
    )
    assert [(e["name"], e["start"] - 156_000, e["end"] - e["start"]) for e in result["events"]] == [
        ("tidal-peak", 2400, 300),
        ("eclipse", 5400, 150),
        ("tidal-peak", 8400, 300),
    ]
    assert result["per_contract"] == [
        {"name": "eclipse", "count": 6},
        {"name": "tidal-peak", "count": 12},
    ]
    assert "contract 72,000 2h 1h 40m" in run("calendar").words


@pytest.mark.parametrize(
    "date",
    [
        "Y2 M2 D5 12h",
        "2-2-5 12",
        "Y2/D5/h12/mid-spring",
        "mid spring, year 2, day 5, hour 12",
        "spring Y2 M2 D5 h12",
    ],
)
def test_a_date_leads_back_to_its_tick(run, date):
    result = run("calendar", "--date", date, *JSON).json
    assert (result["absolute_tick"], result["active_events"]) == (
        144_000 + 12_000 + 5400,
        ["eclipse"],
    )


def test_ticks_per_second_change_no_date_and_no_docking(run):
    text = (EXAMPLES / "colony.toml").read_text()
    faster = text.replace("ticks_per_second = 10", "ticks_per_second = 60")
    for command, key, same in [
        ("forecast", "dockings", True),
        ("calendar", "date", True),
        ("calendar", "pacing", False),
    ]:
        one, other = (
            run(command, "-", "--day", 9, *JSON, stdin=t).json[key] for t in (text, faster)
        )
        assert (one == other) == same


@pytest.mark.parametrize("preset", ["mvp", "tier1", "colony"])
def test_init_writes_its_preset_and_never_overwrites(run, tmp_path, preset):
    assert run("init", "--preset", preset).status == 0
    assert tide.load(tmp_path / "tide.toml") == tide.preset(preset)
    assert run("validate", "--strict").status == 0
    assert run("init", "--seed", 9).status == 2
    assert tide.load(tmp_path / "tide.toml") == tide.preset(preset)
    assert run("init", "--seed", 9, "--force").status == 0
    assert tide.load(tmp_path / "tide.toml").seed == 9


def test_only_a_threat_is_called_one(run):
    words = run("calendar").words
    assert "eclipse 10d 3h day 5 12h 6 threats tidal-peak 5d 6h day 3 00h 12 times" in words


def test_the_almanac_opens_on_its_first_day_with_what_is_under_way(run):
    words = run("calendar", "--for", "2d").words
    assert "day 1 00h 0 0s Y1 M12 D1 0h ash-reef at socket 1, for another 12h" in words
    assert "day -" not in words
    assert run("calendar", "--for", "2d", *JSON).json["almanac"][0]["start"] == 108_000


def test_pacing_draws_each_landing_that_differs(run):
    result = run("calendar", "--pacing", "--set", "calendar.event.eclipse.every=15d")
    strips = dict(re.findall(r"^(Month [\d, ]+?) +([·▲]{60})$", result.out, re.MULTILINE))
    # Months begin on days 0, 10 and 20 of each 30, and eclipses on days 4 and 19.
    assert {months: strip.index("▲") for months, strip in strips.items()} == {
        "Month 1, 4, 7, 10": 4,
        "Month 2, 5, 8, 11": 9,
        "Month 3, 6, 9, 12": 14,
    }
    assert result.out.startswith("The pacing depends on the landing: 4 threats")


def test_pacing_on_the_command_line_is_the_librarys(run):
    printed = run("calendar", "--pacing", "--landing", "late spring", *JSON).json
    assert printed == tide.pacing(tide.preset("colony"), landing=3).to_dict() | {"world": "colony"}
    assert len(run("calendar", "--pacing", "--format", "csv").out.splitlines()) == 1 + 12
    assert "paced alike" in run("calendar", "--pacing").words
    assert run("calendar", "--pacing", "--day", 3).status == 2


def test_pacing_says_when_only_the_dockings_differ(run):
    words = run("calendar", "--pacing", "--set", "gap=4d").words
    assert words.startswith("The threats come at the same times on every landing")
    assert "What differs is how many dockings they fall on" in words
