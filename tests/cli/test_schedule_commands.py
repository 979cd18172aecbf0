"""forecast, status, deck, recurrence, calendar and init."""

import csv
import shlex
from collections import Counter
from itertools import pairwise

import pytest

import tide
from tests import reference
from tests.worlds import DAY, EXAMPLES, NEW_YEAR, SMALL, TIER1, C, W, config, lands, vectors
from tide_cli import subject

JSON = ("--format", "json")
AT = ("--at", "2027-01-01")
UPGRADE = EXAMPLES / "upgrade.toml"


def test_the_header_names_the_world_the_seed_and_now(run, monkeypatch):
    monkeypatch.setattr(subject, "real_now", lambda: NEW_YEAR)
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
    assert "Sun 2026-10-25 02:00 +02:00 Mon 16:36" in table.words
    assert "Mon 2026-10-26 21:00 +01:00" in table.words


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


def test_next_ends_when_nothing_more_can_match(run, write):
    retired = write(config(changes=[{"at": 1, "pool": ["x", "y", "z"]}]))
    assert (
        len(
            run(
                "forecast", retired, "--seed", 1, "--at", 0, "--land", "land0", "--next", 9, *JSON
            ).json["dockings"]
        )
        == 1
    )
    fixed = write(config(2, sockets=2, dock_window="1d", gap="2d"))
    counts = [
        len(
            run(
                "forecast", fixed, "--seed", 1, "--land", "land0", "--socket", s, "--next", 3, *JSON
            ).json["dockings"]
        )
        for s in (0, 1)
    ]
    assert sorted(counts) == [0, 3]


def test_a_change_and_its_cuts_are_marked(run):
    forecast = run("forecast", UPGRADE, "--at", "2027-03-01", "--for", "3d")
    assert "Change 1 takes effect Tue 2027-03-02 12:00 UTC, as epoch 1" in forecast.words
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
    assert "in 44h, when tin-highlands leaves" in status.words


def test_deck_explains_each_swap(run):
    rounds = run("deck", "--seed", 33, "--round", -1, "--rounds", 30, *JSON).json["rounds"]
    knobs = {"sockets": 4, "dock_window": W, "gap": C - W, "pool": list(TIER1.lands)}
    expected = reference.play(33, 0, knobs, [], 200 * DAY).decks
    assert [r["deck"] for r in rounds] == [expected[0, r] for r in range(-1, 29)]
    swaps = Counter(swap["rule"] for r in rounds for swap in r["swaps"])
    words = run("deck", "--seed", 33, "--round", -1, "--rounds", 30, "--explain").words
    assert swaps["a"] == words.count("no land docks twice running") > 0
    assert swaps["b"] == words.count("no land is docked twice at once") > 0


@pytest.mark.parametrize(("position", "choices"), list(enumerate([5, 6, 5, 4, 3, 2, 1, 6])))
def test_a_card_counter_knows_what_can_come_next(run, position, choices):
    t = (80 + position) * C // 4
    expected = run("deck", "--seed", 7, "--at", f"@{t}", *JSON).json["expected_next"]
    (coming,) = run("forecast", "--seed", 7, "--at", f"@{t + 1}", "--next", 1, *JSON).json[
        "dockings"
    ]
    assert len(expected) == choices
    assert coming["land"] in expected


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
    table = run("recurrence", "--preset", "mvp", *AT, "--rounds", 20).out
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
    ["Y2 M2 D5 12h", "2-2-5 12", "mid spring, year 2, day 5, hour 12", "spring Y2 M2 D5 h12"],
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


def test_a_game_clock_forecasts_the_rest_of_the_contract(run):
    result = run("forecast", "--preset", "colony", "--day", 21, *JSON).json
    assert [result[k] for k in ("clock", "run_epoch_tick", "from", "to")] == [
        "ticks",
        132_000,
        156_000,
        204_000,
    ]


@pytest.mark.parametrize("preset", ["mvp", "tier1", "colony"])
def test_init_writes_its_preset_and_never_overwrites(run, tmp_path, preset):
    assert run("init", "--preset", preset).status == 0
    assert tide.load(tmp_path / "tide.toml") == tide.preset(preset)
    assert run("validate", "--strict").status == 0
    assert run("init", "--seed", 9).status == 2
    assert tide.load(tmp_path / "tide.toml") == tide.preset(preset)
    assert run("init", "--seed", 9, "--force").status == 0
    assert tide.load(tmp_path / "tide.toml").seed == 9


@pytest.mark.parametrize(
    ("call", "status", "message"),
    [
        ("forecast", 2, "--seed 42"),
        ("forecast missing.toml", 2, "Cannot read missing.toml"),
        ("forecast .", 2, "Cannot read ."),
        ("forecast mvp", 2, "--preset mvp"),
        ("forecast world.toml --preset mvp", 2, "Give one"),
        ("forecast --preset tier2", 2, "tier1"),
        ("forecast --seed banana", 2, "not a seed"),
        ("forecast --seed 18446744073709551616", 2, "64 bits"),
        ("forecast --seed 1 --tz Mars/Olympus", 2, "not a time zone"),
        ("forecast --seed 1 --tz ../etc", 2, "not a time zone"),
        ("forecast --seed 1 --at 1792800000000", 2, "this looks like milliseconds"),
        ("forecast --seed 1 --at 1969-12-31", 2, "before the world's origin"),
        ("forecast --seed 1 --at now --day 2", 2, "--at and --day"),
        ("forecast --seed 1 --for 14", 2, "names no unit"),
        ("forecast --seed 1 --for 0d", 2, "more than 0"),
        ("forecast --seed 1 --land tin", 2, "no land"),
        ("forecast --seed 1 --socket 4", 2, "0 to 3"),
        ("forecast --seed 1 --format xml", 2, "markdown"),
        ("forecast --seed 1 --remind 1h", 2, "ics"),
        ("forecast --seed 1 --for 999y --format html", 2, "limit"),
        ("forecast --seed 1 -o nowhere/out.json", 2, "Cannot write"),
        ("forecast --preset colony --at 2027-01-01", 2, "--tick"),
        ("forecast --preset colony --format ics", 2, "game clock"),
        ("status --seed 1 --tick 99999999999999999999", 2, "2^62"),
        ("status --seed 1 -o out.ics", 2, "does not write"),
        ("status no-tide.toml", 2, "no [tide]"),
        ("recurrence no-tide.toml", 2, "no [tide]"),
        ("deck --seed 1 --round -2", 2, "begins with round -1"),
        ("deck --seed 1 --epoch 1", 2, "no epoch 1"),
        ("calendar --preset mvp", 2, "wall clock"),
        ("calendar --date 1-13-1", 2, "no month 13"),
        ("calendar --speed 0", 2, "not a speed"),
        ("status world.toml --seed 1", 1, "window-fills-cycle"),
        ("diff world.toml missing.toml", 2, "Cannot read"),
    ],
)
def test_bad_input_gets_one_clear_message(run, write, call, status, message):
    write(SMALL + "gap = 0")
    write('seed = 1\n[clock]\nkind = "ticks"', "no-tide.toml")
    result = run(*call.split())
    assert (result.status, result.out) == (status, "")
    assert message in result.words


@pytest.mark.parametrize("call", [("recurrence",), ("forecast", "--format", "html")])
def test_a_promise_that_a_change_will_end_says_until_when(run, call):
    told = run(*call, EXAMPLES / "upgrade.toml", "--at", "2027-02-25").words
    assert "holds until Tue 2027-03-02 12:00 UTC. After it, the most is 11d 6h" in told
