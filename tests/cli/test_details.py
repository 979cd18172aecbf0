"""Each report fits a screen unasked, and --details has the rest."""

import re
import sys

import pytest

import tide
from tests import reference
from tests.worlds import DAY, EXAMPLES, HOUR, MVP, NEW_YEAR, config, lands

AT = ("--at", "2027-02-01")
PLAYERS = ("--players", EXAMPLES / "players.toml")
UPGRADE = ("--set", "sockets=4", "--add", "a,b,c,d,e")
WIDE = ("--set", "pool=a,b,c,d,e,f,g,h,i,j,k")
SCREEN = 35


@pytest.mark.parametrize(
    ("call", "detail"),
    [
        (("recurrence", *AT, "--seeds", 3), "The longest: with seed"),
        (("recurrence", EXAMPLES / "upgrade.toml", *AT), "Each land, dock to dock"),
        (("recurrence", EXAMPLES / "saves.toml", *AT, "--seeds", 3), "Proved for every seed"),
        (("recurrence", *AT, "--seed", 1, *WIDE), "How often each wait comes"),
        (("coverage", "--preset", "mvp", *AT, "--seed", 1, *PLAYERS), "past the promise"),
        (("tune", "--preset", "mvp", *AT, *PLAYERS, "--deck", 3, "--sockets", 1), "how far the"),
        (("plan", EXAMPLES / "live.toml", *AT, "--add", "coral-crown"), "Plan 3"),
        (("diff", EXAMPLES / "tier1.toml", *AT, "--set", "gap=32h"), "Where the schedules part"),
        (("calendar", "--seed", 1, "--for", "5d"), "Play time, at"),
        (("rules",), "The dock window is zero or less."),
        (("archive", "simulate", "--games", 5), "Hp a game"),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_a_report_fits_a_screen_and_names_what_it_leaves_out(run, call, detail):
    brief, whole = run(*call), run(*call, "--details")
    assert len(brief.out.splitlines()) <= SCREEN
    assert (detail in brief.out, "--details adds" in brief.out) == (False, True)
    assert (detail in whole.out, "--details adds" in whole.out) == (True, False)


def test_a_web_page_has_the_details(run):
    assert "The longest: with seed" in run("recurrence", *AT, "--seed", 1, "--format", "html").out


def test_a_safe_edit_takes_a_screen(run, write):
    new = (EXAMPLES / "upgrade.toml").read_text()
    shown = run("diff", write(new.partition("[[change]]")[0], "old.toml"), write(new), *AT)
    assert shown.out.startswith("Safe")
    assert len(shown.out.splitlines()) <= SCREEN


def test_only_a_screen_gets_a_shorter_list_of_dockings(run, monkeypatch):
    def listed(*more):
        return len(re.findall(r"\d/8$", run("forecast", "--seed", 42, *AT, *more).out, re.M))

    whole = len(list(tide.forecast(tide.preset("tier1"), seed=42, at=AT[1])))
    assert listed() == whole
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert (listed(), listed("--details"), listed("--for", "14d")) == (6, whole, whole)


def test_the_same_block_at_another_time_is_not_a_second_plan(run):
    call = ("plan", EXAMPLES / "mvp.toml", *AT, *UPGRADE)
    plans = run(*call, "--format", "json").json["plans"]
    blocks = {re.sub("at = .*", "", plan["toml"]) for plan in plans}
    shown = run(*call, "--details").out
    assert shown.count("[[change]]") == len(blocks) < len(plans)
    assert "Plan 2 is plan 1 at" in shown
    assert "Plan 2 is plan 1 at" in run(*call, "--top", 3).out


def test_lands_that_all_wait_alike_are_a_sentence(run):
    shown = run("recurrence", "--preset", "mvp", *AT, "--seed", 1, "--details").out
    assert ("Every land has the same" in shown, "Each land," in shown) == (True, False)


def test_a_week_whose_days_are_alike_is_a_sentence(run):
    def week(*more):
        return run("coverage", "--preset", "mvp", *AT, *PLAYERS, "--details", *more).out

    assert ("Every day of the week is alike" in week(), "Sun ▓" in week()) == (True, False)
    assert "\nSun " in week("--set", "cycle=84h")


def test_seeds_speaks_of_all_seeds_only_to_one_who_has_sightings(run):
    def speaks(docked, *more):
        return "quintillion" in run("seeds", *AT, "--jobs", 1, "--docked", docked, *more).out

    assert not speaks("ash-reef,2027-03-01")
    assert speaks("ash-reef,2027-03-01", "--details")
    assert speaks("ash-reef,2027-01-05")


def test_the_card_worlds_rules_are_listed_only_when_asked_for(run):
    own, cards = run("rules", "--details").out, run("rules", "--cards").out
    assert ("missing-passive" in own, "deck-too-small" in own) == (False, True)
    assert ("missing-passive" in cards, "deck-too-small" in cards) == (True, False)


def test_help_has_a_commands_own_options_first(run):
    shown = run("tune", "--help").out.partition("Options:")[2]
    words = (
        "--window",
        "--top",
        "The world:",
        "--preset",
        "When:",
        "--at",
        "Who plays:",
        "--format",
    )
    places = [shown.index(word) for word in words]
    assert places == sorted(places)


def test_coverage_gives_a_players_chance_of_waiting_past_the_promise(run, write):
    """On at 12:00 on Mondays and Thursdays only, against the plain reference."""
    sam = {"name": "sam", "timezone": "UTC", "plays": ["Mon,Thu 12:00-13:00"]}
    knobs = {"sockets": 1, "dock_window": 44 * HOUR, "gap": 28 * HOUR, "pool": list(MVP.lands)}
    waits = []
    for seed in range(1, 13):
        last = {}
        for d in reference.play(seed, 0, knobs, [], 2100 * DAY).dockings:
            noons = range(-(-(d["start"] - 12 * HOUR) // DAY), (d["end"] - 12 * HOUR) // DAY + 1)
            if any(day % 7 in (0, 4) for day in noons):  # day 0 was a Thursday
                waits += [d["start"] - last[d["land"]]] if d["land"] in last else []
                last[d["land"]] = d["start"]
    (odds,) = tide.coverage(MVP, players=sam, at=NEW_YEAR).long_waits
    chance = odds.wait.chance.measured
    assert chance == pytest.approx(sum(wait > 15 * DAY for wait in waits) / len(waits), abs=0.03)
    text = '[[player]]\nname = "sam"\ntimezone = "UTC"\nplays = ["Mon,Thu 12:00-13:00"]'
    shown = run("coverage", "--preset", "mvp", "--at", "2027-01-01", "--players", write(text))
    assert re.search(rf"^sam .* {chance:.0%}$", shown.out, re.M)


def test_a_tide_too_fast_to_follow_for_weeks_has_no_odds_and_keeps_its_coverage():
    fast = MVP.with_values(dock_window="2s", gap="2s")
    caught = tide.coverage(fast, players=EXAMPLES / "players.toml", at=NEW_YEAR, span="1h")
    assert (caught.total, caught.long_waits) == (900, ())


def test_a_change_that_can_break_the_promise_is_never_a_detail(run, write):
    tints = [{"at": NEW_YEAR + n * 20 * DAY, "arrival_window_frac": n / 10} for n in (2, 3)]
    more = {"at": NEW_YEAR + 90 * DAY, "pool": lands(9)}
    shown = run("recurrence", write(config(3, [*tints, more])), *AT, "--seeds", 20, "--rounds", 2)
    assert "The promise of 15d is broken" in shown.words


def test_many_warnings_take_a_line_each_and_errors_stay_whole(run, write):
    files = [write('tide.pool = ["a", "b"]', f"{n}.toml") for n in range(4)]
    shown = run("validate", *files, write("tide.pool = 1", "bad.toml")).out
    assert (shown.count("fixed-rotation"), shown.count("  why: ")) == (4, 1)
    assert run("validate", *files, "--details").out.count("  why: ") == 4
