"""What `tide odds` says."""

import csv
import io

import pytest

import tide
from tests.worlds import DAY, EXAMPLES, TIER1, config, lands
from tide.common.wording import share

ASK = ("odds", "--at", "2027-01-01", "--seeds", 200)
PAIR = ("--together", "tin-highlands,ash-reef")


def test_the_command_gives_the_librarys_answer(run):
    options = ("--wait", "8d", "--land", "ash-reef", "--away", *PAIR, "--fairness", "--seed", 4)
    collect = ("--collect", "ash-reef", "--collect", "salt-flats")
    found = run(*ASK, *options, *collect, "--format", "json").json
    expected = tide.odds(
        TIER1,
        at="2027-01-01",
        seeds=200,
        seed=4,
        wait="8d",
        land="ash-reef",
        away=True,
        together=["tin-highlands", "ash-reef"],
        collect=["ash-reef", "salt-flats"],
        fairness=True,
    )
    assert found == expected.to_dict() | {"world": "tier1"}
    rows = csv.DictReader(io.StringIO(run(*ASK, *options, *collect, "--format", "csv").out))
    measured = {(row["question"], row["figure"]): row["measured"] for row in rows}
    assert float(measured["wait", "chance"]) == found["wait"]["measured"]
    assert int(measured["collect", "p95"]) == found["collect"]["p95"]


def test_with_no_option_one_screen_has_each_headline(run):
    result = run(*ASK)
    assert len(result.out.splitlines()) <= 24
    for phrase in (
        "more than 9d to come back, dock to dock (in seeds 1 to 200).",
        "A perfectly fair shuffle gives 1/12.",
        "Guaranteed: never more than 11d 6h.",
        "the pair that met least",
        "Nothing guarantees a meeting",
        "until all 8 lands have been in",
        "Guaranteed: it never takes more than 9d 10h.",
        "The shuffle is not quite fair",
    ):
        assert phrase in result.words


def test_it_says_when_measured_and_fair_odds_disagree(run):
    assert "(1/4) Measured is with" in run(*ASK, "--preset", "mvp", "--wait", "10d").words
    assert "They agree." in run(*ASK, "--preset", "mvp", "--wait", "10d").words
    assert "They disagree" in run(*ASK[:-1], 2000, "--wait", "9d", "--land", "cinder-isle").words


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("--wait 12d", "There is no chance that"),
        ("--wait 1h", "After a full stay, it is certain"),
        ("--wait 15d --set sockets=2", "Guaranteed: never more than 22d 12h."),
        ("--set sockets=1", "No two lands are ever in together"),
        ("--together ash-reef,salt-flats", "Add --seed to find their next meeting."),
        ("--together ash-reef,salt-flats --seed 1", "With seed 1, their next meeting is from"),
        ("--together ash-reef", "--together: This takes two different lands."),
    ],
)
def test_words(run, asked, told):
    assert told in run(*ASK, *asked.split()).words


def test_a_guarantee_does_not_reach_across_a_change(run, write):
    path = write(config(changes=[{"at": 20 * DAY, "pool": lands(5)}]))
    told = run("odds", path, "--at", 0, "--wait", "15d", "--seeds", 10).words
    assert "There is no chance within the tuning in force on" in told
    assert "it changes Wed 1970-01-28" in told
    # First of three lands, then last of five: 7 slots of 3 days.
    assert "A wait that spans a change may last up to 21d" in told


def test_a_wait_from_before_the_last_change_is_told_until_it_must_be_over(run, write):
    path = write(config(5, changes=[{"at": 10 * DAY, "pool": lands(3)}]))
    # The change acts on day 15, and the last of the three lands docks on day 21.
    for day, is_told in ((20, True), (21, False)):
        told = run("odds", path, "--at", f"@{day * DAY}", "--wait", "10d", "--seeds", 10).words
        assert ("spans a change may last up to 21d" in told) == is_told


def test_never_in_together_allows_for_a_stay_from_before_the_change(run, write):
    shorter = {"at": DAY, "dock_window": "24h", "gap": "48h"}
    path = write(config(4, sockets=2, dock_window="60h", gap="12h", changes=[shorter]))
    # The change acts on day 6. The land before docks on day 4.5, and leaves on day 7.
    for day, is_told in ((6, True), (7, False)):
        told = run("odds", path, "--at", f"@{day * DAY}", "--seeds", 10).words
        assert ("a stay from before the change may overlap" in told) == is_told


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("--seed 4", "--seed does not alter them"),
        ("--min-visit 1h", "--min-visit is used only with --player"),
        ("--player weekender --min-visit 5h", "No docking at all is caught"),
        ("--player weekender --min-visit 4h", ""),
    ],
)
def test_it_warns_of_an_option_that_does_nothing_or_leaves_nothing(run, asked, told):
    players = ("--players", EXAMPLES / "players.toml") if "--player" in asked else ()
    warned = " ".join(run(*ASK[:-1], 10, "--wait", "9d", *players, *asked.split()).err.split())
    assert told in warned if told else not warned


def test_a_player_is_guaranteed_nothing(run):
    players = ("--players", EXAMPLES / "players.toml", "--player", "weekender")
    told = run(*ASK[:-1], 10, *players).words
    assert "until weekender has caught all 8 lands" in told
    assert "Guaranteed" not in told
    assert "weekender once went" in told


def test_a_game_clock_adds_the_contract(run):
    told = run("odds", "--preset", "colony", "--collect", "all", "--seeds", 30).words
    assert "Within the contract of 60 days, the set is complete in all 30 runs sampled." in told
    change = ("--set", "change.1.at=140000", "--set", "change.1.pool=a,b,c,d")
    told = run("odds", "--preset", "colony", *change, "--collect", "all", "--seeds", 30).words
    assert told.startswith("tin-highlands, salt-flats, kelp-forest and ash-reef leave the pool")


def test_a_share_is_never_rounded_to_none_or_all():
    shown = [share(part) for part in (0, 1e-9, 0.0004, 0.0833, 0.99999, 1)]
    assert shown == ["0%", "<0.0001%", "0.04%", "8.3%", "99.9%", "100%"]
