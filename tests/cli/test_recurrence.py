"""What `tide recurrence` says."""

import re
import shlex
from collections import Counter
from itertools import pairwise

import pytest

from tests.worlds import DAY, EXAMPLES, NEW_YEAR, TIER1, C, config, lands

JSON = ("--format", "json")
AT = ("--at", "2027-01-01")


def test_recurrence_counts_the_waits_that_a_forecast_shows(run):
    result = run("recurrence", "--seed", 5, "--at", 0, "--rounds", 50, *JSON).json
    dockings = [
        d
        for d in run("forecast", "--seed", 5, "--at", 0, "--for", "300d", *JSON).json["dockings"]
        if d["index"] >= 0
    ]
    starts = ([d["start"] for d in dockings if d["land"] == land] for land in TIER1.lands)
    assert result["observed"]["waits"] == Counter(
        str(b - a) for own in starts for a, b in pairwise(own)
    )
    assert [result[key] for key in ("round_length", "worst_case", "best_case", "overlap")] == [
        518_400,
        972_000,
        194_400,
        2,
    ]


def test_with_no_seed_mvp_waits_come_in_their_long_run_shares(run):
    waits = run("recurrence", "--preset", "mvp", *AT, *JSON).json["observed"]["waits"]
    assert sum(waits.values()) == 100 * 999 * 3
    shares = [waits[str(days * DAY)] / 299_700 for days in (6, 9, 12, 15)]
    assert shares == pytest.approx([1 / 3, 5 / 12, 1 / 6, 1 / 12], abs=0.005)


def test_the_printed_command_reproduces_the_longest_wait(run):
    table = run("recurrence", "--preset", "mvp", *AT, "--rounds", 20, "--details").out
    command = shlex.split(table[table.index("tide forecast") :].replace("\\\n", ""))
    first, second = run(*command[1:], *JSON).json["dockings"]
    assert second["start"] - first["start"] == 15 * DAY


def test_a_wait_across_a_new_epoch_can_break_the_promise(run, write):
    path = write(config(changes=[{"at": 27 * DAY - 3600, "sockets": 4, "pool": lands(8)}]))
    result = run("recurrence", path, "--at", 0, "--rounds", 2, *JSON).json
    assert [(p["from"], p["worst_case"]) for p in result["periods"]] == [
        (0, 15 * DAY),
        (27 * DAY - 3600, 972_000),
    ]
    # The round of day 18 is whole, so no wait beats its first card to the new round's last.
    assert result["crossings"][0]["longest"]["wait"] <= 9 * DAY - 3600 + 7 * C // 4
    late = write(config(changes=[{"at": 33 * DAY - 3600, "sockets": 4, "pool": lands(8)}]))
    assert (
        "The promise of 15d is broken in" in run("recurrence", late, "--at", 0, "--rounds", 2).words
    )


def test_a_wait_across_a_new_pool_reaches_its_bound(run, write):
    path = write(config(changes=[{"at": 20 * DAY, "pool": lands(5)}]))
    (crossing,) = run("recurrence", path, "--at", 0, "--rounds", 2, *JSON).json["crossings"]
    assert crossing["bound"] == crossing["longest"]["wait"] == (3 + 5 - 1) * C


@pytest.mark.parametrize("call", [("recurrence",), ("forecast", "--format", "html")])
def test_a_promise_that_a_change_will_end_says_until_when(run, call):
    shown = run(*call, EXAMPLES / "upgrade.toml", "--at", "2027-02-25").words
    told = re.sub("</?time[^>]*>", "", shown)
    assert "holds until Tue 2027-03-02 12:00 UTC. After it, the most is 11d 6h" in told


def test_a_larger_pool_does_not_excuse_a_wait_that_began_under_the_smaller(run, write):
    changes = [{"at": NEW_YEAR + 45 * DAY, "pool": [*lands(14), "spire", "crown", "wreck"]}]
    path = write(config(14, changes, origin=NEW_YEAR, sockets=4))
    asked = ("recurrence", path, "--at", "2027-01-20", "--rounds", 5)
    told = run(*asked, "--details").words
    assert "is back 22d 12h later. The promise of 20d 6h is broken in" in told
    assert "none is longer than 24d 18h" in told
    assert re.search(r"Added by change 1.*spire \d.*crown \d.*wreck \d", told)
    assert "\nwreck," in run(*asked, "--format", "csv").out


def test_a_retired_land_is_promised_nothing(run, write):
    path = write(config(changes=[{"at": 20 * DAY, "pool": lands(4)[1:]}]))
    told = run("recurrence", path, "--at", 0, "--rounds", 2).words
    assert told.startswith("A missed land that stays in the pool is")
    assert "It adds land3. It retires land0." in told
    assert "Every seed keeps the promise" in told


def test_at_least_allows_for_the_lands_that_are_in_at_the_origin(run, write):
    told = run("recurrence", write(config(8, origin=NEW_YEAR, sockets=4)), *AT, "--rounds", 2).words
    assert "Dock to dock 36h 6d 11d 6h Leave to dock 10h" in told
    assert "Dock to dock 54h 6d 11d 6h" in run("recurrence", *AT, "--rounds", 2).words


def test_bars_end_on_whole_days_and_add_up(run, write):
    asked = ("recurrence", write(config(24, sockets=4)), *AT, "--seed", 1, "--rounds", 9)
    waits = run(*asked, *JSON).json["observed"]["waits"]
    rows = re.findall(r"(\d+)d to (\d+)d  +\S+ +([\d.]+)%", run(*asked, "--details").out)
    assert [(int(a), int(b)) for a, b, _ in rows] == list(pairwise(range(3, 36)))
    for _, days, so_far in rows:
        within = sum(count for wait, count in waits.items() if int(wait) <= int(days) * DAY)
        assert float(so_far) == pytest.approx(100 * within / (8 * 24), abs=0.51)


@pytest.mark.parametrize("landing", [(), ("--landing", 3)])
def test_an_example_on_a_game_clock_is_on_the_run_day_that_its_forecast_shows(run, landing):
    told = run(
        "recurrence", "--preset", "colony", "--seeds", 30, "--rounds", 3, *landing, "--details"
    )
    docks = re.search(r"docks (run day .*?\))", told.words)[1]
    assert docks in run(*shlex.split(told.out.splitlines()[-1])[1:]).words
