"""`tide.vary`: each row against the question asked alone, and its figures against plain loops."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import BytesIO
from itertools import product

import pytest

import tide
from tests.archive.test_verdicts import LURE, edited, lure_world
from tests.worlds import DAY, EXAMPLES, HOUR, MVP, NEW_YEAR, TIER1, random_case
from tide import archive

SEEDED = MVP.with_values(seed=1)
COLONY = tide.preset("colony")
PLAYERS = {"players": EXAMPLES / "players.toml", "at": NEW_YEAR}
EVERY = "calendar.event.eclipse.every"


def texts(given, key):
    varied = tide.vary(tide.forecast, SEEDED, {key: given}, at="2027-06-01", span="1h")
    return [row.values[key] for row in varied.rows]


@pytest.mark.parametrize(
    ("question", "world", "values", "keywords"),
    [
        (tide.forecast, MVP, {"gap": "20h,28h", "sockets": "1,2"}, {"seed": 4, "at": NEW_YEAR}),
        (tide.recurrence, TIER1, {"dock_window": "40h..48h:4h"}, {"seeds": 3, "rounds": 9}),
        (tide.odds, MVP, {"gap": "20h,28h"}, {"wait": "10d", "seeds": 10}),
        (tide.coverage, MVP, {"dock_window": "40h,44h"}, PLAYERS),
        (tide.coverage, MVP, {"gap": "20h,28h"}, {"sessions": EXAMPLES / "sessions.csv"}),
        (tide.pacing, COLONY, {EVERY: "10d..16d:3d"}, {}),
    ],
)
def test_a_row_is_the_question_asked_with_that_value(question, world, values, keywords):
    rows = tide.vary(question, world, values, **keywords).to_dict()["vary"]
    assert len(rows) >= 2
    for row in rows:
        assert row["result"] == question(world.with_values(row["values"]), **keywords).to_dict()


def test_what_is_held_holds_in_every_row_even_if_it_is_rejected_alone():
    rows = tide.vary(
        tide.recurrence, MVP, {"dock_window": "20h..40h:10h"}, hold={"cycle": "40h"}, seed=1
    ).rows
    assert [row.world and row.world.tuning.gap for row in rows] == [20 * HOUR, 10 * HOUR, None]
    assert [row.rejected for row in rows] == [None, None, "bad-value"]


def test_every_row_gets_a_stream_and_a_generator_whole():
    log = BytesIO((EXAMPLES / "sessions.csv").read_bytes())
    rows = tide.vary(tide.coverage, MVP, {"gap": "20h,28h,36h"}, sessions=log).rows
    assert len({id(row.result.replay.log) for row in rows}) == 1
    games = tide.vary(archive.simulate, archive.preset(), {"Door.cost": [3, 4]}, seeds=iter([5, 6]))
    assert [row.result.seeds for row in games.rows] == [(5, 6), (5, 6)]
    assert [row.world.templates["Door"].cost for row in games.rows] == [3, 4]


@pytest.mark.parametrize(
    ("key", "given", "expected"),
    [
        ("gap", "36h..60h:12h", ["36h", "48h", "60h"]),
        ("gap", "20h..28h", ["20h", "24h", "28h"]),  # the step that tune takes
        ("gap", "1d..2d:12h", ["1d", "36h", "2d"]),
        ("gap", " 30h, 1d ,24h,20h..21h:1h", ["20h", "21h", "1d", "30h"]),
        ("gap", [timedelta(hours=30), "20h"], ["20h", "30h"]),
        ("sockets", "4,1..2", ["1", "2", "4"]),
        ("sockets", range(1, 3), ["1", "2"]),
        ("arrival_window_frac", "0.1..0.3:0.1", ["0.1", "0.2", "0.3"]),
        ("arrival_window_frac", ".05..0.1:0.025", ["0.050", "0.075", "0.100"]),
        ("seed", "-1..1", ["-1", "0", "1"]),
        ("seed", "0x10..0x11", ["16", "17"]),
        ("targets.worst_case", "14d..15d", ["14d", "15d"]),
        ("clock.origin", "2027-01-01..2027-01-02", ["2027-01-01", "2027-01-02"]),
        (
            "clock.origin",
            "2027-01-01T06:00..2027-01-01T18:00:12h",
            ["2027-01-01T06:00:00Z", "2027-01-01T18:00:00Z"],
        ),
        ("clock.origin", [datetime(2027, 1, 1, tzinfo=UTC)], ["2027-01-01T00:00:00Z"]),
        ("pool", "[a,b,c],[a,b,c,d]", ["[a,b,c]", "[a,b,c,d]"]),
        ("pool", [["a", "b", "c"]], ['["a", "b", "c"]']),
        ("name", 'Zed,Ann\'s,"a,..b"', ["Zed", "Ann's", '"a,..b"']),
    ],
)
def test_ranges_and_lists(key, given, expected):
    assert texts(given, key) == expected


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"gap": "1h..401h:1h"}, "limit of 400"),
        ({"gap": "1h..21h:1h", "sockets": "1..20"}, "420 rows, and the limit is 400"),
        ({"gap": "9h..1h"}, "runs backward"),
        ({"gap": "1h..9h:0h"}, "not more than 0"),
        ({"gap": "36..60h"}, "names no unit"),
        ({"gap": ","}, "no values"),
        ({"gap": "1h", "tide.gap": "2h"}, "given twice"),
        ({"gap": "1h", "sockets": "1", "seed": "1"}, "two for a grid"),
    ],
)
def test_a_wrong_range_is_refused_before_any_question(values, said):
    def recurrence(world):
        raise AssertionError("asked")

    with pytest.raises(tide.QuestionError, match=said):
        tide.vary(recurrence, MVP, values)


def test_a_fault_of_one_value_is_a_row_and_any_other_is_raised():
    ask = {"seed": 1, "at": NEW_YEAR, "land": "d"}
    rows = tide.vary(tide.forecast, MVP, {"pool": "[a,a,b],[a,b,c],[a,b,c,d]"}, **ask).rows
    assert [(row.rejected, bool(row.error), bool(row.result)) for row in rows] == [
        ("duplicate-land", True, False),
        (None, True, False),
        (None, False, True),
    ]
    with pytest.raises(tide.ConfigError, match="gapp"):
        tide.vary(tide.forecast, MVP, {"gapp": "1h,2h"}, **ask)
    with pytest.raises(tide.QuestionError, match="no land"):
        tide.vary(tide.forecast, MVP, {"gap": "1h,2h"}, **ask)


def test_today_is_the_configs_own_pair_whatever_is_held():
    values, hold = {"dock_window": "40h,1d 20h", "sockets": "4,2"}, {"cycle": "80h"}
    rows = tide.vary(tide.recurrence, TIER1, values, hold=hold, seed=1, rounds=2).rows
    assert [tuple(row.values.values()) for row in rows] == [*product(["40h", "1d 20h"], "24")]
    assert [row.is_today for row in rows] == [False, False, False, True]


def test_a_target_is_met_up_to_the_value_that_the_formula_gives():
    """Three lands on one socket wait at most five cycles, and a round takes three."""
    varied = tide.vary(tide.recurrence, MVP, {"gap": "20h..36h:4h"}, seed=1, rounds=50)
    for gap, row in zip(range(20, 37, 4), varied.rows, strict=True):
        assert row.figures["longest_ahead"].value == 5 * (44 + gap) * HOUR
        assert row.targets["worst_case"] == (5 * (44 + gap) <= 15 * 24)
        assert row.targets["round_length"] == (3 * (44 + gap) <= 9 * 24)
    assert (varied.lead.figure.name, varied.lead.way) == ("longest_ahead", "rises")


@pytest.mark.parametrize("number", range(10))
def test_a_forecasts_figures_are_those_of_the_plain_reference(number):
    case = random_case(number, most_changes=2)
    start, stop = case.origin + 77, case.origin + 1500
    varied = tide.vary(tide.forecast, case.world, {"seed": [7]}, at=start, until=stop)
    listed = [d for d in case._replace(seed=7).play(stop).dockings if d["end"] > start]
    listed = [d for d in listed if d["start"] < stop]
    seconds_in = sum(any(d["start"] <= t < d["end"] for d in listed) for t in range(start, stop))
    stays = sum(min(d["end"], stop) - max(d["start"], start) for d in listed)
    assert varied.to_dict()["vary"][0]["figures"] == {
        "dockings": len(listed),
        "time_in": seconds_in / (stop - start),
        "lands_in": round(stays / (stop - start), 2),
        "lands": len({d["land"] for d in listed}),
        "next_start": min(d["start"] for d in listed if d["start"] >= start),
    }


def test_which_way_a_figure_goes():
    def ways(question, values, **keywords):
        return tide.vary(question, MVP, values, **keywords).to_dict()["trends"]

    ahead = {"seed": 1, "at": NEW_YEAR, "span": 60 * DAY}
    assert ways(tide.forecast, {"gap": "4h,28h,100h"}, **ahead)["dockings"] == "falls"
    assert ways(tide.forecast, {"preload_lead": "1m,2m"}, **ahead)["dockings"] == "same"
    # A cycle of 84h meets the same evenings every week, and its neighbours do not.
    assert ways(tide.coverage, {"cycle": "72h..96h:4h"}, **PLAYERS)["mean_share"] == "uneven"
    # A wait of over 10 days is four cycles or more for both gaps, so only the names are dealt anew.
    pools = {"pool": "[a,b,c],[c,a,b]"}
    assert ways(tide.odds, pools, wait="10d", land="a", seeds=10)["wait_chance"] == "unclear"
    # With no wait named, each value has its own, and those chances cannot be compared.
    assert "wait_chance" not in ways(tide.odds, {"gap": "4h,100h"}, land="salt-flats", seeds=10)


@pytest.mark.parametrize(
    ("card", "costs", "way"),
    [("Lure", "0,9", "depends-on-player"), ("Push", "1,2", "falls"), ("Lure", "8,9", "untested")],
)
def test_a_curve_of_wins_is_about_the_game_and_not_the_bot(card, costs, way):

    def world_with(values):
        cards = (replace(lure_world().templates[card], energy_cost=int(n)) for n in values.values())
        return edited(lure_world(), LURE, *cards)

    assert tide.vary(archive.simulate, world_with, {card: costs}, seeds=range(20)).lead.way == way


def test_a_card_world_that_was_changed_by_hand_is_not_read_again_in_silence():
    with pytest.raises(tide.QuestionError, match="no longer"):
        tide.vary(archive.simulate, edited(archive.preset(), LURE), {"Door.cost": "3,4"})


def test_a_stop_keeps_the_rows_that_are_whole():
    def stop_after_two(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(tide.Interrupted) as stop:
        tide.vary(tide.recurrence, MVP, {"gap": "1h..9h:1h"}, seed=1, progress=stop_after_two)
    varied = stop.value.so_far
    assert (len(varied.rows), varied.interrupted, varied.lead.way) == (2, True, "rises")


@pytest.mark.parametrize(
    ("question", "key", "keywords"),
    [
        (tide.recurrence, "seed", {"seed": 7}),
        (tide.recurrence, "seed", {"seeds": 7}),
        (tide.odds, "seed", {}),
        (tide.pacing, "calendar.landing", {"landing": 5}),
    ],
)
def test_a_key_that_the_question_would_never_read_is_refused(question, key, keywords):
    with pytest.raises(tide.QuestionError) as refusal:
        tide.vary(question, COLONY, {key: "1..3"}, **keywords)
    assert refusal.value.keyword == "vary"


def test_durations_are_compared_in_days_and_not_in_ticks():
    varied = tide.vary(tide.pacing, COLONY, {"calendar.ticks_per_hour": "50,100"})
    assert varied.to_dict()["trends"]["most_longest_lull"] == "same"


def test_odds_lead_with_a_land_that_leaves_before_it_is_collected():
    """The land docks once in each round of 12 days, and leaves as a round begins."""
    text = """
        tide.pool = ["a", "b", "c", "yule"]
        change = [{ at = 1036800, pool = ["a", "b", "c"] }]
    """
    world, values = tide.loads(text), {"change.1.at": [12 * DAY, 24 * DAY]}
    varied = tide.vary(tide.odds, world, values, at=8 * DAY + HOUR, collect="yule", seeds=100)
    never = [row.figures["missed"].value for row in varied.rows]
    assert (varied.lead.figure.name, never[1]) == ("missed", 0)
    assert never[0] == pytest.approx(3 / 4, abs=0.15)
    assert varied.trends[1].figure.is_of_today


def test_four_hundred_rows_are_allowed():
    def forecast(world):
        raise KeyboardInterrupt

    with pytest.raises(tide.Interrupted):
        tide.vary(forecast, MVP, {"gap": "28h..47h:1h", "sockets": "1..20"})


def test_a_pacing_target_is_missed_if_any_landing_misses_it():
    """Sixty days hold 3 or 4 eclipses that are 16 days apart, and the target is 4 to 6."""
    rows = tide.vary(tide.pacing, COLONY, {EVERY: "15d,16d"}).to_dict()["vary"]
    counts = [(row["figures"]["least_threats"], row["figures"]["most_threats"]) for row in rows]
    assert counts == [(4, 4), (3, 4)]
    assert [row["targets"]["threats"] for row in rows] == [True, False]


def test_a_logs_figures_are_its_regulars_percentiles():
    log = {"sessions": EXAMPLES / "sessions.csv"}
    (row,) = tide.vary(tide.coverage, MVP, {"gap": "28h"}, **log).rows
    shares = sorted(each.caught / each.total for each in row.result.players if each.regular)
    assert len(shares) == 32
    assert [row.figures[name].value for name in ("p10_share", "median_share")] == shares[3:16:12]


def test_a_time_on_a_game_clock_is_compared_by_run_day():
    varied = tide.vary(tide.forecast, COLONY, {"calendar.landing": "1..3"}, seed=1)
    assert varied.to_dict()["trends"]["next_start"] == "same"


def test_a_forecast_leads_with_what_was_asked():
    """Seed 42 has the tin highlands dock on 2 and 8 January. The weekender is on at weekends."""

    def lead(at, **asked):
        varied = tide.vary(tide.forecast, MVP, {"gap": "28h"}, seed=42, at=at, **asked)
        return varied.lead.figure.name, varied.lead.figure.value

    assert lead("2027-01-03", land="tin-highlands", next=1) == ("wait", 5 * DAY)
    assert lead("2027-01-06", land="tin-highlands", last=1) == ("since_last", 4 * DAY)
    weekender = {"players": PLAYERS["players"], "player": "weekender", "missed": True}
    assert lead("2027-01-02", span="5d", **weekender) == ("missed", 1)
