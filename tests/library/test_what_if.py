"""`with_values` and --set, against the same edit made to the file."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

import tide
from tests.worlds import DAY, HOUR, MVP, NEW_YEAR, TIER1, random_case

LIVE = """# Our world.
name = "Live"
[tide]
pool = ["a", "b", "c"]  # keep this order
dock_window = "44h"
[labels]
c = "Sea"
[[change]]
at = 2027-03-01T00:00:00Z
gap = "30h"  # tide: ignore[round-too-long, worst-case-too-long]
[[player]]
name = "Ana"
timezone = "UTC"
plays = ["Mon 19:00-22:00"]
"""


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        ("dock_window", "40h", '"44h"', '"40h"'),
        ("tide.dock_window", timedelta(hours=40), '"44h"', '"40h"'),
        ("dock_window", np.int64(40 * HOUR), '"44h"', '"40h"'),
        ("dock_window", None, 'dock_window = "44h"', ""),
        ("cycle", "70h", '"44h"', '"44h"\ngap = "26h"'),
        ("sockets", "2", '"44h"', '"44h"\nsockets = 2'),
        ("sockets", "north, south", '"44h"', '"44h"\nsockets = ["north", "south"]'),
        ("pool", "c,b,a", '"a", "b", "c"', '"c", "b", "a"'),
        ("pool", '["c", "b, d", "a"]', '"a", "b", "c"', '"c", "b, d", "a"'),
        ("pool", ("c", "b", "a"), '"a", "b", "c"', '"c", "b", "a"'),
        ("arrival_window_frac", "0.2", '"44h"', '"44h"\narrival_window_frac = 0.2'),
        ("name", "2027", '"Live"', '"2027"'),
        ("seed", 2**64 - 1, "# Our world.", "seed = -1"),
        ("seed", None, "# Our world.", ""),
        ("labels.a", "No. 1", "[labels]", '[labels]\na = "No. 1"'),
        ("targets", {"min_gap": "1d"}, "[labels]", '[targets]\nmin_gap = "1d"\n[labels]'),
        ("clock.origin", "2027-01-01", "[labels]", f"[clock]\norigin = {NEW_YEAR}\n[labels]"),
        ("change.1.at", datetime(2027, 4, 1, tzinfo=UTC), "03-01", "04-01"),
        ("change", [{"at": "2027-04-01", "gap": "30h"}], "03-01", "04-01"),
        ("change[1].gap", "20h", '"30h"', '"20h"'),
        ("change.1.cycle", "3d", '"30h"', '"28h"'),
        ("player.ana.timezone", "Asia/Tokyo", '"UTC"', '"Asia/Tokyo"'),
        (
            "player.1.plays",
            "Sat,Sun 9:00-12:00, Mon 19:00-22:00",
            '["Mon',
            '["Sat,Sun 9:00-12:00", "Mon',
        ),
    ],
)
def test_a_value_that_is_set_equals_the_edited_file(key, value, old, new):
    assert old in LIVE
    world = tide.loads(LIVE).with_values({key: value})
    assert world == tide.loads(LIVE.replace(old, new))
    assert "# keep this order" in world.text


@pytest.mark.parametrize("number", range(15))
def test_setting_every_knob_gives_the_other_world(number):
    one, other = random_case(number), random_case(number + 100)
    assert one.world.with_values({"clock.origin": other.origin}, **other.knobs) == other.world


def test_the_cycle_is_held_by_whichever_knob_was_not_set():
    for values, window, gap in (
        ({"cycle": "72h", "dock_window": "40h"}, 40, 32),
        ({"gap": "30h", "cycle": "72h"}, 42, 30),
        ({"gap": "30h", "cycle": "3d", "dock_window": "42h"}, 42, 30),
    ):
        tuning = TIER1.with_values(values).tuning
        assert (tuning.dock_window, tuning.gap) == (window * HOUR, gap * HOUR)


def test_a_game_clock_reads_the_cycle_in_its_new_units():
    world = tide.preset("colony").with_values(
        {"calendar.days_per_month": 12, "calendar.event.eclipse.offset": "3d"}, cycle="1 month"
    )
    assert (world.tuning.cycle, world.game.events[0].offset) == (12 * 1200, 3 * 1200)


def test_what_ifs_add_up_and_leave_the_world_alone():
    later = {"change.1.at": NEW_YEAR, "change.1.gap": "1d"}
    world = MVP.with_values(dock_window="2d").with_values(later)
    assert [(p.tuning.dock_window, p.tuning.gap) for p in world.periods] == [
        (2 * DAY, 28 * HOUR),
        (2 * DAY, DAY),
    ]
    assert tide.preset("mvp") == MVP


def test_a_land_that_is_dropped_takes_its_label_along():
    assert tide.loads(LIVE).with_values(pool="a,b,d").labels == {}


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"sockets": 7}, "do not divide"),
        ({"dock_windo": "1d"}, 'Did you mean "dock_window"'),
        ({"worst_case": "20d"}, "Write targets.worst_case"),
        ({"cycle": "44h"}, "leaves no gap"),
        ({"cycle": "3"}, "names no unit"),
        ({"cycle": "3d", "gap": "1d", "dock_window": "1d"}, "make a cycle of 2d"),
        ({"change.3.gap": "1d"}, "no change"),
        ({"change.gap": "1d"}, "which change"),
        ({"player.Bob.name": "x"}, "no player"),
        ({"tide.pool.0": "x"}, "no keys of its own"),
        ({"clock.origin": datetime(2027, 1, 1)}, "no offset"),
        ({"clock.origin": "soon"}, "not a time"),
        ({"sockets": object()}, "cannot hold"),
        ({"sockets": 1.0}, "whole number"),
        ({"name": "\udc80"}, "cannot hold"),
    ],
)
def test_a_bad_value_is_rejected_with_its_fix(values, said):
    with pytest.raises(tide.ConfigError, match=said):
        tide.loads(LIVE).with_values(values)


def test_set_equals_the_edited_file_and_the_header_says_what_moved(run, write):
    call = ("forecast", "--seed", 42, "--at", "2027-01-01")
    edited = write(TIER1.text.replace("[tide]", '[tide]\ndock_window = "40h"'))
    tried = run(*call, "--set", "dock_window=40h", "--format", "json").json
    assert tried | {"world": edited} == run(*call, edited, "--format", "json").json
    assert "Set dock_window = 40h So cycle 3d becomes 68h" in (
        run(*call, "--set", "dock_window=40h").words
    )
    held = run(*call, "--set", "dock_window=40h", "--set", "cycle=72h").words
    assert "So gap 28h becomes 32h Seed" in held


def test_set_can_repair_a_file_or_break_it(run, write):
    write(LIVE.replace('"44h"', '"0h"'), "tide.toml")
    assert run("validate").status == 1
    assert run("validate", "--set", "dock_window=44h").status == 0
    assert run("status", "--seed", 1, "--set", "dock_window=44h").status == 0
    assert run("validate", "--preset", "tier1", "--set", "sockets=7").status == 1
    assert run("status", "--set", "dock_window").status == 2


def test_init_writes_what_is_set_and_nothing_that_is_rejected(run, tmp_path):
    assert run("init", "--set", "sockets=7").status == 1
    assert list(tmp_path.iterdir()) == []
    run("init", "--preset", "colony", "--set", "gap=7d", "--landing", "late winter")
    world = tide.load("tide.toml")
    assert (world.tuning.gap, world.game.landing_month) == (7 * 1200, 12)
