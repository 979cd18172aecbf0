"""`--vary`, as a designer uses it."""

import csv
import io
import re

import openpyxl
import pytest

from tests.worlds import EXAMPLES

AT = ("--at", "2027-01-04")
MVP = ("--preset", "mvp", *AT)
WAITS = ("recurrence", *MVP, "--seed", 1, "--rounds", 20)
CARDS = ("archive", "simulate", "--games", 20, "--mistakes", 0.25, "--jobs", 1)
SAVE = (EXAMPLES / "saves.toml", "--created", "2027-04-01", "--at", "2027-05-01")


@pytest.mark.parametrize(
    ("call", "key", "values"),
    [
        (("forecast", *MVP, "--seed", 1, "--next", 2), "gap", "20h,28h"),
        ((*WAITS, "--set", "cycle=72h"), "dock_window", "40h,50h"),
        (("recurrence", *SAVE, "--seed", 1, "--rounds", 5), "gap", "20h,28h"),
        (("odds", *MVP, "--wait", "9d", "--seeds", 10, "--jobs", 1), "gap", "20h,28h"),
        (("coverage", *MVP, "--players", EXAMPLES / "players.toml"), "gap", "20h,28h"),
        (("coverage", *MVP, "--sessions", EXAMPLES / "sessions.csv"), "gap", "20h,28h"),
        (("calendar", "--pacing"), "calendar.event.eclipse.every", "9d,10d"),
        ((*CARDS, "--expect-wins", "1..100", "--set", "Sprint.energyCost=2"), "Door.cost", "3,5"),
    ],
)
def test_each_row_is_the_call_with_set(run, call, key, values):
    rows = run(*call, "--vary", f"{key}={values}", "--format", "json").json["vary"]
    assert [row["values"] for row in rows] == [{key: value} for value in values.split(",")]
    for row in rows:
        alone = run(*call, "--set", f"{key}={row['values'][key]}", "--format", "json").json
        assert (row["rejected"], row["result"]) == (None, alone)


def test_the_first_sentence_says_what_the_knob_does_and_where_a_target_is_lost(run):
    """Five cycles of 64h are 13d 8h, and of 88h are 18d 8h. The target is five of 72h."""
    shown = run(*WAITS, "--vary", "dock_window=36h..60h:4h")
    assert shown.words.startswith(
        "As dock_window goes from 36h to 60h, the proved longest wait rises from 13d 8h to 18d 8h; "
        "the worst_case target of 15d is met up to 44h, and missed from 48h."
    )
    assert [line.split()[0] for line in shown.out.splitlines() if line.endswith("today")] == ["44h"]
    assert "◆ today" in shown.out
    assert not shown.err


def test_a_rejected_value_is_a_row_in_every_format(run, tmp_path):
    call = (*WAITS, "--vary", "sockets=1,7")
    assert "rejected: sockets-divide-cycle" in run(*call).out
    row = run(*call, "--format", "json").json["vary"][1]
    assert (row["rejected"], row["result"]) == ("sockets-divide-cycle", None)
    rows = [*csv.DictReader(io.StringIO(run(*call, "--format", "csv").out))]
    assert [(r["sockets"], r["today"], r["rejected"], r["longest_ahead"]) for r in rows] == [
        ("1", "true", "", str(15 * 86_400)),
        ("7", "false", "sockets-divide-cycle", ""),
    ]
    run(*call, "-o", "waits.xlsx")
    assert openpyxl.load_workbook(tmp_path / "waits.xlsx")["Report"].max_row == 3


def test_two_keys_make_a_grid(run):
    shown = run(*WAITS, "--vary", "dock_window=44h,52h", "--vary", "gap=20h,28h")
    assert "44h 13d 8h * 15d 52h 15d ! 16d 16h" in shown.words
    assert "the worst_case target of 15d is met by 3 of them" in shown.words


def test_standard_input_is_read_once(run):
    log = (EXAMPLES / "sessions.csv").read_text()
    shown = run("coverage", *MVP, "--sessions", "-", "--vary", "gap=20h,28h", stdin=log)
    assert (shown.status, shown.err.count("Left out of the log")) == (0, 1)
    config = (EXAMPLES / "mvp.toml").read_text()
    assert run("recurrence", "-", "--vary", "gap=20h,28h", "--seed", 1, stdin=config).status == 0


def test_the_values_inside_the_expected_wins_are_named(run):
    call = (*CARDS, "--vary", "Door.cost=2,40", "--expect-wins")
    assert "the expected 50% to 100% is met up to 2, and missed from 40" in run(*call, "50..").words
    assert run(*call, "40..41").status == 1


@pytest.mark.parametrize(
    ("call", "status", "said"),
    [
        ((*WAITS, "--vary", "gap"), 2, "not a key and a value"),
        ((*WAITS, "--vary", "gap="), 2, "has no values"),
        ((*WAITS, "--vary", "gap=1h", "--vary", "gap=2h"), 2, "one key twice"),
        ((*WAITS, "--vary", "gap=1h", "--set", "gap=2h"), 2, "given twice"),
        ((*WAITS, "--vary", "gap=1h..900h:1h"), 2, "limit of 400"),
        ((*WAITS, "--vary", "gapp=1h"), 1, 'Did you mean "gap"'),
        ((*WAITS, "--vary", "gap=20h..30h:4h"), 0, "pass over 30h"),
        (("calendar", "--vary", "gap=1d"), 2, "Add --pacing"),
        (("forecast", *MVP, "--vary", "seed=1,2", "--public"), 2, "--public"),
        (("forecast", *MVP, "--vary", "seed=1,2", "--format", "ics"), 2, "--vary"),
        ((*CARDS, "--vary", "Door.cost=1", "--worth"), 2, "cannot be used together"),
        ((*CARDS, "--vary", "Dor.cost=1,2"), 1, 'Did you mean "Door"'),
    ],
)
def test_slips(run, call, status, said):
    shown = run(*call)
    assert (shown.status, said in shown.words) == (status, True), shown.words


def test_a_page_has_a_slider_and_each_values_whole_forecast(run, tmp_path):
    log = (EXAMPLES / "sessions.csv").read_text()
    call = ("forecast", *MVP, "--seed", 1, "--vary", "gap=20h,28h,0h", "--sessions", "-")
    assert run(*call, "-o", "gaps.html", stdin=log).status == 0
    page = (tmp_path / "gaps.html").read_text()
    assert (page.count('type="range"'), page.count('<details class="choice"')) == (1, 3)
    assert (page.count("The median regular catches"), page.count('-timeline"')) == (2, 4)
    too_long = run(*call, "--for", "100y", "-o", "long.html", stdin=log)
    assert (too_long.status, "These values hold over 20,000" in too_long.err) == (2, True)


def test_a_row_with_other_keys_held_is_not_called_today(run):
    shown = run(*WAITS, "--vary", "dock_window=40h,44h", "--set", "cycle=96h")
    assert [line[:3] for line in shown.out.splitlines() if "  today's value" in line] == ["44h"]


def test_a_warning_that_only_some_values_draw_is_never_hidden(run):
    call = ("recurrence", EXAMPLES / "upgrade.toml", *AT, "--rounds", 2)
    dates = ("--vary", "change.1.at=2027-03-01,2027-03-02")
    assert re.search(
        r"2027-03-01 .* change-cuts-docking\n2027-03-02 +15d\n", run(*call, *dates).out
    )
    grid = run(*call, *dates, "--vary", "preload_lead=1m,2m")
    assert "Some pairs draw a warning: change-cuts-docking." in grid.out


def test_every_miss_is_marked_and_every_rejected_value_counted(run):
    shown = run(*WAITS, "--set", "targets.worst_case=5d", "--vary", "gap=0h,20h,28h")
    assert shown.out.count("off target") == 2
    grid = run(*WAITS, "--vary", "gap=20h,28h", "--vary", "sockets=1,7")
    assert grid.out.startswith("Over 2 of the 4 pairs")
