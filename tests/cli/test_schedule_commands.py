"""forecast, status, deck, recurrence, calendar and init."""

import csv
import re
from collections import Counter
from datetime import datetime
from itertools import groupby

import pytest

from tests import reference
from tests.worlds import DAY, EXAMPLES, HOUR, NEW_YEAR, TIER1, C, W, config
from tide.planning.dockings import search
from tide_cli.inputs import options as when

JSON = ("--format", "json")
AT = ("--at", "2027-01-01")
UPGRADE = EXAMPLES / "upgrade.toml"


def test_the_header_names_the_world_the_seed_and_now(run, monkeypatch):
    monkeypatch.setattr(when, "real_now", lambda: NEW_YEAR)
    words = run("forecast", "--seed", "0x2A").words
    assert (
        "World tier1 preset (no tide.toml here) Seed 42 Now Fri 2027-01-01 00:00 UTC (the real"
        in words
    )


def test_tide_toml_is_the_default_and_a_future_origin_is_now(run, write):
    write("seed = 5\n" + config(origin=2**40), "tide.toml")
    status = run("status", *JSON).json
    assert (status["world"], status["seed"], status["t"]) == ("tide.toml", "5", 2**40)
    assert run("status", "--seed", "-1", *JSON).json["seed"] == str(2**64 - 1)


def test_tick_and_day_count_from_the_beginning(run, write):
    path = write("seed = 5\n" + config(origin=NEW_YEAR))
    assert run("status", path, "--tick", 90, *JSON).json["t"] == NEW_YEAR + 90
    assert run("status", path, "--day", 3, *JSON).json["t"] == NEW_YEAR + 2 * DAY
    assert run("status", "--preset", "colony", "--day", 3, *JSON).json["t"] == 132_000 + 2400


def test_an_hour_that_occurs_twice_shows_its_offset(run):
    table = run(
        "forecast", "--preset", "mvp", "--seed", 1, "--at", 1792886400, "--tz", "Europe/Amsterdam"
    )
    assert "Times are in Europe/Amsterdam." in table.words
    assert "Sun 25 Oct 02:00 +02:00 Mon 26 Oct 21:00 Mon 16:36" in table.words


def test_past_the_year_9999_tables_show_t(run):
    start = 10**15 - 10**15 % C
    words = run("forecast", "--preset", "mvp", "--seed", 1, "--at", f"@{start}").words.split()
    assert {f"t={start + C}", f"t={start + C + W}"} <= set(words)


def test_next_lists_the_first_to_start_however_far_off(run):
    everything = run("forecast", "--seed", 3, *AT, "--for", "3y", *JSON).json["dockings"]
    expected = [
        d
        for d in everything
        if d["start"] >= NEW_YEAR and (d["land"], d["socket"]) == ("ash-reef", 2)
    ]
    found = run(
        "forecast",
        EXAMPLES / "tier1.toml",
        "--seed",
        3,
        *AT,
        "--next",
        5,
        "--land",
        "Ash Reef",
        "--socket",
        2,
        *JSON,
    )
    assert found.json["dockings"] == expected[:5]
    assert found.json["to"] == expected[4]["end"]


def test_a_search_says_whether_none_is_proved_or_it_gave_up(run, write, monkeypatch):
    retired = write(config(changes=[{"at": 1, "pool": ["x", "y", "z"]}]))
    call = ("forecast", retired, "--seed", 1, "--land", "land0", "--next", 9)
    assert "No more will ever match: after change 1, the pool has no" in run(*call, "--at", 0).words
    assert run(*call, *AT).out.startswith("No docking will ever match: the pool has no such land.")

    monkeypatch.setattr(search, "_PATIENCE", 0)
    monkeypatch.setattr(search, "_LEAST_PATIENCE", 0)
    call = ("forecast", "--preset", "mvp", "--seed", 42, *AT, "--land", "salt-flats", "--next", 1)
    told = "The search gave up, with no match. It looked as far as Sat 2027-01-02 00:00 UTC"
    for format in ("table", "csv", "discord", "svg"):
        assert told in run(*call, "--format", format).words
    assert run(*call, *JSON).json["search"]["looked_until"] == NEW_YEAR + DAY


def test_a_long_search_is_listed_whole(run):
    call = ("forecast", "--preset", "mvp", "--seed", 1, "--at", 0, "--next", search.REMEMBERED + 9)
    result = run(*call, *JSON).json
    assert result["to"] == result["dockings"][-1]["end"] == (search.REMEMBERED + 8) * C + W
    assert len(re.findall(r"\d/3$", run(*call).out, re.MULTILINE)) == search.REMEMBERED + 9


def test_launch_day_has_no_round_below_zero(run, write):
    words = run("forecast", write(config(8, origin=NEW_YEAR, sockets=4)), "--seed", 1, *AT).words
    assert ("-- opening deal --" in words, "round -1" in words) == (True, False)
    assert "* A short stay: it is already part-way through when the world opens." in words


def test_csv_gives_each_dockings_own_violet(run, write):
    changes = [{"at": 9 * DAY, "dock_window": "40h", "gap": "32h"}, {"at": 19 * DAY, "sockets": 2}]
    call = ("forecast", write(config(changes=changes)), "--seed", 1, "--at", 0, "--for", "30d")
    rows = list(csv.DictReader(run(*call, "--format", "csv").out.splitlines()))
    shown = [
        row["violet_from"]
        and int(row["end"]) - datetime.fromisoformat(row["violet_from"]).timestamp()
        for row in rows
    ]
    # The last tenth of each window; but the land that the new epoch sends away never gets there.
    assert [each for each, _ in groupby(shown)] == [W / 10, 4 * HOUR, "", 4 * HOUR]


def test_a_change_and_its_cuts_are_marked(run):
    forecast = run("forecast", UPGRADE, "--at", "2027-03-01", "--for", "3d")
    assert (
        "Change 1 takes effect Tue 2027-03-02 12:00 UTC, and restarts the schedule"
        in forecast.words
    )
    assert forecast.out.count("Tue 2027-03-02 12:00*") == 2
    deck = run("deck", UPGRADE, "--at", "2027-03-01", "--rounds", 2)
    assert "Change 1 takes effect" in deck.words
    assert (deck.out.count("never docks"), deck.out.count("cut short")) == (6, 2)


@pytest.mark.parametrize("seed", [9007199254740993, 18446744073709551615])
def test_large_seeds_are_exact(run, seed):
    assert run("forecast", "--seed", seed, *AT, *JSON).json["seed"] == str(seed)
    row = next(
        csv.DictReader(run("forecast", "--seed", seed, *AT, "--format", "csv").out.splitlines())
    )
    assert row["seed"] == f"0x{seed:016x}"
    assert (
        row["variation_seed"]
        == f"0x{reference.draw(seed, int(row['socket']), int(row['cycle']), 5):016x}"
    )


def test_status_says_what_comes_next(run):
    status = run("status", "--preset", "mvp", "--seed", 42, "--at", 0)
    assert "0 Fri 1970-01-02 20:00 salt-flats Sun 1970-01-04 00:00" in status.words
    assert "In 44h, at Fri 1970-01-02 20:00 UTC, tin-highlands leaves" in status.words


def test_deck_explains_each_swap(run):
    rounds = run("deck", "--seed", 33, "--round", -1, "--rounds", 30, *JSON).json["rounds"]
    knobs = {"sockets": 4, "dock_window": W, "gap": C - W, "pool": list(TIER1.lands)}
    expected = reference.play(33, 0, knobs, [], 200 * DAY).decks
    assert [r["deck"] for r in rounds] == [expected[0, r] for r in range(-1, 29)]
    swaps = Counter(swap["rule"] for r in rounds for swap in r["swaps"])
    words = run("deck", "--seed", 33, "--round", -1, "--rounds", 30, "--explain").words
    assert swaps["a"] == words.count("no land docks twice running") > 0
    assert swaps["b"] == words.count("must not be in twice at once") > 0


@pytest.mark.parametrize(("position", "choices"), list(enumerate([5, 6, 5, 4, 3, 2, 1, 6])))
def test_a_card_counter_knows_what_can_come_next(run, position, choices):
    t = (80 + position) * C // 4
    expected = run("deck", "--seed", 7, "--at", f"@{t}", *JSON).json["expected_next"]
    (coming,) = run("forecast", "--seed", 7, "--at", f"@{t + 1}", "--next", 1, *JSON).json[
        "dockings"
    ]
    assert len(expected) == choices
    assert coming["land"] in expected


def test_a_game_clock_forecasts_the_rest_of_the_contract(run):
    result = run("forecast", "--preset", "colony", "--day", 21, *JSON).json
    assert [result[k] for k in ("clock", "run_epoch_tick", "from", "to")] == [
        "ticks",
        132_000,
        156_000,
        204_000,
    ]
