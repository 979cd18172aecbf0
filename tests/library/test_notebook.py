"""The library at a prompt: plain values go in, and a record prints as its answer."""

import tomllib
from zoneinfo import ZoneInfo

import pytest

import tide
from tests.worlds import EXAMPLES, MVP, NEW_YEAR
from tide import archive
from tide.archive.forecast.ladder import Rung

SAM = {"name": "sam", "timezone": "Europe/Amsterdam", "plays": ["daily 19:00-22:00"]}


def covered(players):
    return tide.coverage(MVP, players=players, at=NEW_YEAR)


def test_dicts_are_players_as_tables_are():
    path = EXAMPLES / "players.toml"
    data = tomllib.loads(path.read_text())
    by_name = {table["name"]: table for table in data["player"]}
    for players in (data, data["player"], by_name):
        assert covered(players).to_dict() == covered(path).to_dict()
    loose = SAM | {"timezone": ZoneInfo("Europe/Amsterdam"), "plays": "daily 19:00-22:00"}
    assert covered(loose).players[0][:3] == ("sam", 28, 28)


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        ([SAM, SAM], "Player 2: Two players are named"),
        ([{"name": "sam"}], 'Player 1 needs "timezone". A player is a dict'),
        ([SAM | {"wieght": 2}], 'Did you mean "weight"'),
        ([SAM, "bo"], "dicts such as"),
    ],
)
def test_a_wrong_dict_is_refused_with_the_cause(players, cause):
    with pytest.raises(tide.QuestionError, match=cause):
        covered(players)


def cards(policy="greedy"):
    return archive.simulate(archive.load(EXAMPLES / "archive-small.toml"), policy, [1, 2])


# The preset's promise is 15d, and it docks a land for 44h of every 72h.
@pytest.mark.parametrize(
    ("ask", "answer"),
    [
        (
            lambda: tide.forecast(MVP, seed=42, at=NEW_YEAR, span="1000y"),
            "Sat 2027-01-02 00:00 to Sun 2027-01-03 20:00 (UTC): tin-highlands",
        ),
        (lambda: covered(SAM), "sam: 28 of 28"),
        (lambda: covered(SAM | {"plays": "Sat 9:00-5:00"}), "Warning: Player 1: plays"),
        (lambda: tide.recurrence(MVP, seeds=1, rounds=2), "never takes more than 15d"),
        (lambda: tide.odds(MVP, wait="15d", seeds=10), "takes over 15d to return is 0%"),
        (lambda: tide.odds(MVP, seeds=10), "are never in together"),
        (lambda: tide.diff(MVP, MVP.with_values(gap="30h"), seed=1, at=NEW_YEAR), "Breaking"),
        (lambda: tide.plan(MVP, seed=1, at=NEW_YEAR, add="x", top=1), "[[change]]"),
        (lambda: tide.plan(MVP, seed=1, at=NEW_YEAR, add="x", by=NEW_YEAR + 1), "No plan"),
        (
            lambda: tide.tune(MVP, at=NEW_YEAR, window="44h", gap="28h", sockets=1, deck=3),
            "Row 1: window 44h, gap 28h, 1 socket, 3 lands; longest wait 15d",
        ),
        (
            lambda: tide.find_seeds(MVP, at=NEW_YEAR, opens_with="tin-highlands", range=[42]),
            "Found 1 seed in 1 tried: 42.",
        ),
        (lambda: tide.pacing(tide.preset("colony")), "Over 12 landings, a contract has 6 threats"),
        (lambda: tide.export(MVP, seed=42), "seed 42"),
        (lambda: tide.read_sessions(EXAMPLES / "sessions.csv"), "605 rows and 40 players"),
        (cards, "won 2 of 2 games"),
        (lambda: archive.compare(cards(), cards()), "wins 100% to 100% (same)"),
        (lambda: archive.Ladder((Rung("skilled", cards()),)), "skilled: The greedy policy won 2"),
        (
            lambda: archive.worth(archive.preset(), seeds=[1], action_cap=2),
            "- Mark the Shelf: wins",
        ),
    ],
)
def test_a_record_prints_as_its_answer(ask, answer):
    record = ask()
    assert answer in str(record)
    assert repr(record) == str(record)
    assert len(str(record).splitlines()) <= 12


def test_printing_a_public_forecast_hides_its_seed_and_uses_up_nothing():
    found = tide.forecast(MVP, seed=10**18 + 7, at=NEW_YEAR, next=12, public=True)
    assert str(10**18 + 7) not in str(found)
    assert len(list(found)) == 12
