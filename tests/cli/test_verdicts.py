"""First lines that once misled, each with its right value."""

import re

import pytest
import tomli_w

import tide
from tests.worlds import DAY, HOUR, NEW_YEAR, SMALL, TIER1, config

SATURDAYS = {"name": "saturdays", "timezone": "Asia/Tokyo", "plays": ["Sat 20:00-23:00"]}
LOCAL = "Europe/Amsterdam"
YULE = {"at": NEW_YEAR + 351 * DAY + 17 * HOUR, "pool": [*TIER1.lands, "yule"]}
NEW_YEARS_MORNING = NEW_YEAR + 365 * DAY + 5 * HOUR


def players(*hours):
    tables = [{"name": f"p{n}", "timezone": z, "plays": [h]} for n, (z, h) in enumerate(hours)]
    return tomli_w.dumps({"player": tables})


def holiday(*changes):
    origin = NEW_YEAR + 3 * DAY + 17 * HOUR
    return config(origin=origin, sockets=4, pool=list(TIER1.lands), changes=[YULE, *changes])


def opening(result):
    return " ".join(result.out.split("\n\n")[0].split())


def test_taking_out_a_restart_can_lengthen_a_wait_that_is_running(run, write):
    grows = {"at": NEW_YEAR + 8 * DAY, "pool": list("abcdefghij")}
    restart = {"at": NEW_YEAR + 14 * DAY, "sockets": 6}
    old, new = (
        write(config(origin=NEW_YEAR, sockets=4, pool=list("abcdefgh"), changes=changes), name)
        for name, changes in (("old.toml", [grows, restart]), ("new.toml", [grows]))
    )
    result = run("diff", old, new, "--seed", 8, "--at", "2027-01-14", "--strict")
    assert result.status == 1
    assert "a takes 12d 18h to come back" in result.words


def test_a_minute_of_violet_is_no_warning_until_it_is_accepted(run, write):
    at = "2027-01-06T15:37:00Z"
    old, change = write(SMALL, "old.toml"), f"[[change]]\nat = {at}\nsockets = 2\n"
    asked = ("--seed", 42, "--at", "2027-01-01")
    planned = run("plan", old, "--set", "sockets=2", "--from", at, "--by", at, *asked)
    new = write(SMALL + change)
    diffed = run("diff", old, new, *asked, "--strict")
    for result in (planned, diffed):
        assert "with only 1m of violet" in result.words
        assert 'accept = ["cut"]' in result.out
    assert (diffed.status, run("validate", new, "--strict").status) == (1, 1)

    write(SMALL + change + 'accept = ["cut"]\n')
    diffed = run("diff", old, new, *asked, "--strict", "--format", "json")
    assert (diffed.status, diffed.json["concerns"]) == (0, [])
    assert [each["kind"] for each in diffed.json["accepted"]] == ["cut"]
    assert "its only harm is accepted" in diffed.json["verdict"]
    checked = run("validate", new, "--strict", "--format", "json")
    assert (checked.status, len(checked.json["files"][0]["accepted"])) == (0, 1)


def test_a_wait_that_is_as_long_without_the_plan_is_no_concern():
    slower = {"at": NEW_YEAR + 17 * HOUR, "pool": list("cde"), "dock_window": "35h", "gap": "1h"}
    text = config(origin=NEW_YEAR, pool=["c", "d"], dock_window="6h", gap="6h", changes=[slower])
    asked = {"seed": 339344, "at": 1798840800, "add": "x", "docked": ("x", 1799161200)}
    best = tide.plan(tide.loads(text), **asked).plans[0]
    assert (best.concerns, best.crossing.broken.wait) == ((), 2 * DAY)


def test_tune_tells_the_harm_of_its_change_and_a_gentler_time(run, write):
    hours = [("America/New_York", each) for each in ("Tue,Mon 13:00-14:00", "Wed,Thu 10:00-11:00")]
    who = write(players(*hours, (LOCAL, "Sun,Mon 09:00-10:00")), "players.toml")
    path = write(config(origin=NEW_YEAR, pool=list("abcde"), sockets=2))
    asked = ("--seed", 859, "--at", "2027-04-11", "--deck", 5, "--effective", "2027-04-18")
    result = run("tune", path, "--players", who, *asked, "--write", "tuned.toml")
    assert "makes a wait of 15d 1h 20m with seed 859" in opening(result)
    assert "lands sent away unwarned" in opening(result)
    assert "It does less harm at" in result.words
    assert "Its change brings a wait that can pass the promise" in result.err


def test_a_row_that_moves_only_the_origin_rewrites_the_past(run, write):
    who = write(players((LOCAL, "Mon 10:00-11:00")), "players.toml")
    held = ("--window", "44h", "--gap", "28h", "--sockets", 1, "--deck", 3, "--origin-hour", 5)
    result = run("tune", write(SMALL), "--players", who, *held, "--write", "tuned.toml")
    assert "This rewrites the past" in result.err


def test_tune_says_what_rests_on_the_week_and_on_the_season(run, write):
    who = write(players((LOCAL, "Thu 14:00-15:00"), (LOCAL, "Mon 10:00-11:00")), "players.toml")
    asked = ("--players", who, "--at", "2027-04-11")
    told = opening(run("tune", write(config(origin=NEW_YEAR)), *asked, "--deck", 3, "--write", "t"))
    assert "to 50%, over the 84d from Sun 2027-04-11" in told
    assert "It falls to 25% when the clocks change" in told

    tuned = tide.load("t")
    moved = (tuned.with_values({"clock.origin": tuned.origin + h * HOUR}) for h in range(168))
    shares = [tide.coverage(w, at="2027-04-11", players=who).audience.share.worst for w in moved]
    unlucky = f"from {shares.count(0.25)} of 168 origins through a week it gives about 25%"
    assert f"lock to the week: {unlucky}, and over them all {sum(shares) / 168:.0%}" in told


def test_the_window_can_be_swept_with_the_cycle_held(run):
    asked = ("tune", "--preset", "tier1", "--at", NEW_YEAR, "--sockets", 4, "--deck", 8)
    for swept, passed in ((("--window", "40h..72h:8h"), 3), (("--gap", "1d,32h"), 2)):
        found = run(*asked, *swept, "--cycle", "3d", "--format", "json").json
        assert found["passed"] == passed
        assert {row["dock_window"] + row["gap"] for row in found["rows"]} == {3 * DAY}
    assert re.search(r"\n1 +48h +24h ", run(*asked, "--window", "2d", "--cycle", "3d").out)
    refused = run(*asked, "--window", "2d", "--gap", "1d", "--cycle", "3d")
    assert (refused.status, "only two of the three" in refused.words) == (2, True)


def test_two_lands_are_held_to_the_wait_that_can_happen(run, write):
    text = config(2, dock_window="4d", gap="2d") + '[targets]\nworst_case = "11d"\n'
    assert "can take 12d" in run("validate", write(text)).words


def test_a_contract_is_dealt_through_its_changes(run, write):
    text = config(
        pool=list("abcd"), dock_window="2d", gap="4d", changes=[{"at": 4800, "sockets": 2}]
    )
    ticks = '[clock]\nkind = "ticks"\n[calendar]\nlanding = 2\ncontract_days = 12\n'
    path = write(text.replace("[clock]\norigin = 0\n", ticks))
    assert "in 483 of 2,000 runs" in run("odds", path, "--collect", "all", "--seeds", 2000).words


def test_odds_open_with_a_land_that_leaves_the_pool(run, write):
    path = write(holiday({"at": NEW_YEARS_MORNING, "pool": list(TIER1.lands)}))
    who = write(tomli_w.dumps({"player": [SATURDAYS]}), "players.toml")
    asked = ("--collect", "yule", "--at", "2027-12-19", "--players", who, "--seeds", 10)
    told = opening(run("odds", path, *asked))
    world = tide.load(path)
    saturdays = [NEW_YEARS_MORNING + 6 * HOUR - weeks * 7 * DAY for weeks in (0, 1)]
    missed = sum(
        not any(
            d.land == "yule" and min(d.end, t + 3 * HOUR) - max(d.start, t) >= HOUR / 2
            for t in saturdays
            for d in world.schedule(seed).dockings(t, t + 3 * HOUR)
        )
        for seed in range(1, 2001)
    )
    assert told.startswith("yule leaves the pool on Sat 2028-01-01 05:00 UTC")
    assert f"in {missed / 2000:.0%} of seeds 1 to 2,000, saturdays never catches it" in told


def test_a_land_named_twice_counts_once(run, write):
    assert "A land counts once" in opening(run("odds", write(SMALL), "--collect", "a,a,b"))


def test_a_plan_by_run_day_holds_only_for_some_landings(run, write):
    text = config(pool=list("abcd"), sockets=2, dock_window="3d", gap="2d")
    path = write(text.replace("origin = 0", 'kind = "ticks"'))
    told = opening(run("plan", path, "--add", "x", "--by", "day 40"))
    assert "it holds for 12 of seeds 1 to 100" in told
    assert "every seed" not in told


@pytest.mark.parametrize("is_planned", [False, True])
def test_a_plan_says_when_a_removed_land_last_leaves(run, write, is_planned):
    gone = [{"at": NEW_YEARS_MORNING, "pool": list(TIER1.lands)}] if is_planned else []
    bounds = ("--from", "2027-12-26", "--by", "2028-01-01T06:00", "--at", "2027-11-01")
    told = opening(run("plan", write(holiday(*gone)), "--remove", "yule", *bounds))
    # The last card of the round docks one slot, 18h, before the change, and stays for 44h.
    assert "yule last leaves by Sun 2028-01-02 07:00 UTC, which can be after --by." in told


def test_a_search_that_stops_early_settles_nothing(run):
    seen = tide.forecast(TIER1, seed=9000001, at="2027-01-08", next=9)
    sightings = [word for d in seen for word in ("--docked", f"{d.land},@{d.start},{d.socket}")]
    asked = ("seeds", "--preset", "tier1", "--at", "2027-01-08", "--limit", 1, "--jobs", 1)
    certainty = run(*asked, *sightings, "--format", "json").json["certainty"]
    assert int(certainty["fit_least"]) <= 13 <= int(certainty["fit_most"])
    assert certainty["more_sightings"] > 0


def test_a_rare_seed_gets_an_interval_that_holds_the_count():
    asked = {"at": "2027-01-04", "max_wait": "9d", "span": "12w", "range": "0..1000000"}
    certainty = tide.find_seeds(TIER1, limit=1, **asked).certainty
    assert certainty.fit_least <= 22 <= certainty.fit_most


def test_diff_tells_a_new_pace_and_each_side_in_its_own_calendar(run):
    colony = ("diff", "--preset", "colony", "--set")
    assert "from 2h of play to 1h" in opening(run(*colony, "clock.ticks_per_second=20"))
    told = run(*colony, "calendar.ticks_per_hour=100", "--details").words
    assert ("3d (7,200 ticks)" in told, " 6d" in told) == (True, False)


def test_recurrence_rows_name_their_tuning(run, write):
    asked = ("--at", "2027-11-01", "--seed", 1, "--format", "csv")
    header, *rows = (
        line.split(",") for line in run("recurrence", write(holiday()), *asked).out.split()
    )
    assert header[-1] == "from"
    assert {row[-1] for row in rows if row[0] == "yule"} == {str(YULE["at"])}


@pytest.mark.parametrize(
    ("text", "span"), [(config(dock_window=1, gap=1), "2y"), (SMALL, "1000000y")]
)
def test_a_verdict_stands_where_players_are_past_the_limit(run, write, text, span):
    who = write(tomli_w.dumps({"player": [SATURDAYS]}), "players.toml")
    asked = ("--at", "2027-01-04", "--set", "gap=2s", "--players", who, "--for", span)
    result = run("diff", write(text), *asked)
    assert (result.status, result.out[:8], "past that limit" in result.err) == (0, "Breaking", True)


def on_the_game_clock(**keys):
    text = config(pool=list("abcd"), sockets=2, dock_window="3d", **keys)
    return text.replace("origin = 0", 'kind = "ticks"')


def test_with_no_seed_a_verdict_covers_the_earliest_landing(run, write):
    path = write(on_the_game_clock(gap="2d", changes=[{"at": 60000, "sockets": 1}]))
    told = opening(run("recurrence", path, "--seeds", 50))
    # On one socket, a land can be first in one round and last in the next: 7 cycles of 5d.
    assert "for every seed and landing, through every change, it takes at most 35d" in told


def three_lands_then(*changes):
    at = (NEW_YEAR + days * DAY for days in (31, 59))
    dated = [{"at": t, **change} for t, change in zip(at, changes, strict=False)]
    return config(origin=NEW_YEAR, pool=list("abc"), changes=dated)


FIVE_LANDS = {"pool": list("abcde"), "accept": ["target", "promise"]}


@pytest.mark.parametrize("later", [[], [{"pool": list("abcdf")}]])
def test_harm_accepted_for_a_month_is_not_accepted_for_good(run, write, later):
    old = write(three_lands_then(FIVE_LANDS, {"pool": list("abc")}), "old.toml")
    new = write(three_lands_then(FIVE_LANDS, *later), "new.toml")
    result = run("diff", old, new, "--seed", 1, "--at", "2027-01-05", "--strict")
    assert (result.status, "2 targets missed" in opening(result)) == (1, True)


@pytest.mark.parametrize("accepting", [0, 1])
def test_changes_that_act_together_share_what_they_accept(run, write, accepting):
    changes = [
        {"at": NEW_YEAR + 31 * DAY, "gap": "30h"},
        {"at": NEW_YEAR + 32 * DAY, "preload_lead": "5m"},
    ]
    world = {"origin": NEW_YEAR, "sockets": 4, "changes": changes}
    assert run("validate", write(config(8, **world)), "--strict").status == 1
    changes[accepting]["accept"] = ["cut"]
    assert run("validate", write(config(8, **world)), "--strict").status == 0


def test_a_lost_guarantee_can_be_accepted(run, write):
    for accept, status in ((["cut"], 1), (["guarantee"], 0)):
        path = write(three_lands_then({"pool": list("ab"), "accept": accept}))
        assert run("validate", path, "--strict").status == status


def test_a_plan_says_when_a_later_change_undoes_it(run, write):
    path = write(three_lands_then({"pool": list("abe")}, {"pool": list("abce")}))
    told = opening(run("plan", path, "--remove", "c", "--by", "2027-01-30", "--at", "2027-01-05"))
    assert "But a later change undoes that" in told


def test_taking_out_a_lands_return_is_told_as_its_leaving(run, write):
    leaves = {"pool": list("abe")}
    old = write(three_lands_then(leaves, {"pool": list("abce")}), "old.toml")
    told = opening(run("diff", old, write(three_lands_then(leaves)), "--at", "2027-01-05"))
    assert "It takes c out of the pool" in told


def test_tune_opens_with_the_row_that_was_picked(run, write):
    path = write(config(origin=NEW_YEAR))
    told = opening(run("tune", path, "--at", "2027-03-01", "--pick", 3, "--write", "tuned.toml"))
    assert told.startswith("Row 3 ")
    assert "would rewrite its past" in told
