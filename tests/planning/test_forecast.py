"""`tide.forecast`, against the plain rules in tests/reference.py."""

import json
import random
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import numpy as np
import pytest

import tide
from tests import reference
from tests.worlds import DAY, HOUR, MVP, NEW_YEAR, TIER1, C, config, random_case, world
from tide.planning.dockings import search

SECRET = 0x9C3F_51A7_E20B_D846


def plain(dockings):
    return [tide.Docking(*(d[name] for name in tide.Docking._fields)) for d in dockings]


def with_player(plays, zone="UTC", size=3, **knobs):
    player = f'[[player]]\nname = "p"\ntimezone = "{zone}"\nplays = {json.dumps(plays)}\n'
    return tide.loads(config(size, **knobs) + player)


@pytest.mark.parametrize("number", range(25))
def test_spans_and_searches_match_the_reference(number):
    case, rng = random_case(number, most_changes=3), random.Random(number)
    checked, at = case.world, case.origin + rng.choice([0, rng.randrange(900)])
    stop, horizon = at + rng.randint(1, 1500), at + 9000
    lands = rng.choice([None, rng.sample(checked.lands, 1)])
    socket = rng.choice([None, rng.randrange(case.knobs["sockets"])])
    kept = [
        d
        for d in plain(case.play(horizon + 240).dockings)
        if (not lands or d.land in lands) and socket in (None, d.socket)
    ]
    asked = {"seed": case.seed, "at": at, "land": lands, "socket": socket}
    overlapping = [d for d in kept if d.end > at and d.start < stop]
    assert list(tide.forecast(checked, until=stop, **asked)) == overlapping
    assert list(tide.forecast(checked, span=stop - at, **asked)) == overlapping

    found = tide.forecast(checked, next=6, **asked)
    upcoming = [d for d in kept if at <= d.start < horizon]
    assert [d for d in found if d.start < horizon] == upcoming[:6]
    assert found.stop == max([at, *(d.end for d in found)])
    assert not found.search.gave_up
    assert (found.search.why_none is None) == (found.search.found == 6)


@pytest.mark.parametrize("number", range(12))
def test_a_player_catches_what_one_evening_overlaps_for_long_enough(number):
    rng, zone = random.Random(number), ZoneInfo("Europe/Amsterdam")
    weekday, hour, hours = rng.randrange(7), rng.randrange(4, 20), rng.randint(1, 3)
    window, visit = rng.choice([1, 2, 5, 44]) * HOUR, rng.choice([0, 1800, HOUR])
    knobs = {"sockets": 2, "dock_window": window, "gap": window + rng.choice([2, 6]) * HOUR}
    changes = [{"at": NEW_YEAR + 80 * DAY, "sockets": 1}]
    day = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"][weekday]
    plays = [f"{day} {hour:02}:00-{hour + hours:02}:00"]
    checked = with_player(plays, str(zone), origin=NEW_YEAR, changes=changes, **knobs)
    first = datetime(2026, 12, 28, hour, tzinfo=zone) + timedelta(days=weekday)
    evenings = [int((first + timedelta(weeks=n)).timestamp()) for n in range(32)]
    stop = NEW_YEAR + 200 * DAY
    history = reference.play(5, NEW_YEAR, knobs | {"pool": checked.lands}, changes, stop)
    caught = [
        d
        for d in plain(history.dockings)
        if d.start < stop
        and any(min(d.end, t + hours * HOUR) - max(d.start, t) >= max(visit, 1) for t in evenings)
    ]
    asked = {"seed": 5, "at": NEW_YEAR, "player": "p", "min_visit": visit}
    assert list(tide.forecast(checked, until=stop, **asked)) == caught
    assert list(tide.forecast(checked, next=max(len(caught), 1), **asked))[: len(caught)] == caught


def test_a_fast_tide_is_searched_as_far_as_the_players_next_evening():
    fast = with_player(["Sat 19:00-22:00"], dock_window=40, gap=20, eviction_grace=0)
    asked = {"seed": 1, "at": "2027-01-03", "player": "p", "min_visit": "10s"}
    (first,) = tide.forecast(fast, next=1, **asked)
    assert first.start == datetime(2027, 1, 9, 19, tzinfo=UTC).timestamp()
    assert len(list(tide.forecast(fast, span="7d", **asked))) == 180


# In from midnight to 02:00 UTC, every day.
NIGHTLY = {"dock_window": "2h", "gap": "22h"}
RETIRED = {"changes": [{"at": 1, "pool": ["x", "y", "z"]}]}


@pytest.mark.parametrize(
    ("checked", "asked", "why"),
    [
        (world(**RETIRED), {"land": "land0"}, "not-in-pool"),
        (world(5, sockets=2, changes=[{"at": 1, "sockets": 1}]), {"socket": 1}, "no-such-socket"),
        (with_player(["Sat 00:00-09:00"], **NIGHTLY), {"min_visit": "3h"}, "short-window"),
        (with_player(["Sat 01:31-09:00"], **NIGHTLY), {}, "hours"),
        (with_player(["Sat 04:00-09:00"], "Europe/Amsterdam", **NIGHTLY), {}, "hours"),
        (with_player(["Sat 19:00-19:20"]), {}, "hours"),
    ],
)
def test_none_comes_with_its_proof(checked, asked, why):
    player = "p" if checked.players else None
    found = tide.forecast(checked, seed=1, at=NEW_YEAR, next=1, player=player, **asked)
    assert list(found) == []
    assert found.to_dict()["search"] == {
        "wanted": 1,
        "found": 0,
        "why_none": why,
        "gave_up": False,
        "looked_until": None,
    }


@pytest.mark.parametrize(
    ("plays", "zone", "month"),
    [
        ("Sat 01:30-09:00", "UTC", 1),
        ("Fri 20:00-00:30", "UTC", 1),
        ("Sat 03:30-09:00", "Europe/Amsterdam", 4),
    ],
)
def test_a_bare_half_hour_or_summer_time_alone_defeats_the_proof(monkeypatch, plays, zone, month):
    monkeypatch.setattr(search, "_MISSES_BEFORE_PROOF", 1)
    checked = with_player([plays], zone, **NIGHTLY)
    found = list(tide.forecast(checked, seed=1, at=NEW_YEAR, next=3, player="p"))
    assert [datetime.fromtimestamp(d.start, UTC).month for d in found] == [month] * 3


def test_a_visit_may_be_the_whole_window():
    checked = with_player(["Sat 00:00-02:00"], **NIGHTLY)
    (first,) = tide.forecast(checked, seed=1, at=NEW_YEAR, next=1, player="p", min_visit="2h")
    assert first.start == NEW_YEAR + DAY


def test_two_lands_on_two_sockets_each_keep_to_one():
    fixed = world(2, sockets=2, dock_window="1d", gap="2d")
    ends = [
        tide.forecast(fixed, seed=1, at=0, land="land0", socket=s, next=3).search for s in (0, 1)
    ]
    assert {(end.found, end.why_none) for end in ends} == {(3, None), (0, "fixed-rotation")}


def test_a_search_that_gives_up_says_how_far_it_looked(monkeypatch):
    # It docks a second later each week, so it reaches the player's hour in some 70 years.
    drifting = with_player(["Thu 03:00-04:00"], dock_window="2h", gap=7 * DAY - 2 * HOUR + 1)
    asked = {"seed": 1, "at": 0, "next": 1, "player": "p", "min_visit": "1s"}
    (first,) = tide.forecast(drifting, **asked)
    assert first.index == 3601
    monkeypatch.setattr(search, "_LEAST_PATIENCE", 100)
    end = tide.forecast(drifting, **asked).search
    assert (end.found, end.gave_up, end.why_none) == (0, True, None)
    assert 100 * 7 * DAY < end.looked_until < first.start


def test_a_long_answer_is_dealt_only_as_it_is_read():
    for asked in ({"next": 10**15}, {"span": 10**15}):
        assert len(list(islice(tide.forecast(TIER1, seed=1, at=0, **asked), 3))) == 3


@pytest.mark.parametrize("asked", [{"next": 3000}, {"span": 3000 * C}])
def test_progress_runs_up_to_the_total(asked):
    told = []
    found = tide.forecast(MVP, seed=1, at=0, progress=lambda *both: told.append(both), **asked)
    assert told == []
    assert sum(1 for _ in found) == 3000
    assert told == [(1023, 3000), (2047, 3000), (3000, 3000)]


def test_pythons_own_types_are_read():
    typed = tide.forecast(
        MVP, seed=np.int64(42), at=datetime(2027, 1, 1, tzinfo=UTC), span=timedelta(days=10)
    )
    as_text = tide.forecast(MVP, seed="42", at="2027-01-01", until="2027-01-11")
    assert typed.to_dict() == as_text.to_dict()


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ({"until": NEW_YEAR}, "is not after the forecast's start"),
        ({"until": "2027-02-01", "span": "3d"}, "cannot be used together"),
        ({"until": "2027-02-01", "next": 3}, "cannot be used together"),
        ({"next": 0}, "too few"),
        ({"progress": True}, "a function"),
    ],
)
def test_misuse_is_named(asked, told):
    with pytest.raises(tide.QuestionError, match=told):
        tide.forecast(MVP, seed=1, at=NEW_YEAR, **asked)


def test_a_dense_deck_out_of_reach_is_refused_before_any_is_dealt():
    with pytest.raises(tide.ScheduleError, match="dense"):
        tide.forecast(world(11, sockets=10, dock_window="1d", gap="1d"), seed=1, at=0, next=10**7)


def test_a_public_answer_has_the_same_dockings_and_no_seed():
    private, public = (
        tide.forecast(TIER1, seed=SECRET, at=NEW_YEAR, public=each) for each in (False, True)
    )
    assert list(public) == [d._replace(variation_seed=0) for d in private]
    assert "seed" not in json.dumps(public.to_dict()) + repr(public)
    assert public.question.notes == []


@pytest.mark.parametrize("seed", [42, -1, 10**12])
def test_a_seed_that_could_be_found_draws_a_warning(seed):
    (note,) = tide.forecast(MVP, seed=seed, at=0, public=True).question.notes
    assert "small enough" in note


def test_hours_shorter_than_the_minimum_visit_catch_nothing():
    brief = with_player(["daily 12:00-12:20", "Mon 22:00-23:00"])  # no land is in that Monday
    ask = {"seed": 1, "at": NEW_YEAR, "span": "9d", "player": "p"}
    assert len(list(tide.forecast(brief, **ask, min_visit="20m"))) == 3
    assert list(tide.forecast(brief, **ask, min_visit="21m")) == []


def test_a_chart_of_the_next_dockings_has_the_last_of_them():
    found = tide.forecast(TIER1, seed=1, at=NEW_YEAR, next=3)
    assert list(found.between(found.start, found.stop)) == list(found)
