import tomllib
from datetime import UTC, datetime, timedelta
from itertools import count, pairwise

import pytest

import tide
from tests.planning.wishes import (
    Wish,
    as_written,
    brute_force,
    case_and_possible_wish,
    case_and_wish,
    check_answer,
    check_plan,
    meets,
    planned,
)
from tests.worlds import DAY, HOUR, MVP, NEW_YEAR, TIER1, Case, lands, world
from tide.planning.plans import plan as planning

QUIET = {"preload_lead": 0, "eviction_grace": 0}


def small(seed, size, changes=(), sockets=1, window=4):
    knobs = {"sockets": sockets, "dock_window": window, "gap": 6 - window, "pool": lands(size)}
    return Case(seed, 0, knobs | QUIET, list(changes))


def wish(now=1, add=(), remove=(), knobs=None, from_=None, by=None, pins=()):
    pins = [(land, t, *(stop or [t + 1])) for land, t, *stop in pins]
    return Wish(now, list(add), list(remove), knobs or {}, from_, by, pins)


def waits_across(case, t):
    """(wait, promise) for each land, from the reference."""
    stays = case.play(t + 200).dockings
    last = {d["land"]: d for d in stays if d["start"] < t}
    back = {d["land"]: d["start"] for d in reversed(stays) if d["start"] >= t}
    return [back[land] - last[land]["start"] for land in last.keys() & back.keys()]


@pytest.mark.parametrize("number", range(30))
def test_a_plan_does_what_is_asked_and_a_refusal_agrees_with_brute_force(number):
    case, asked = case_and_wish(number, sizes=(1, 2, 3, 3, 3, 4))
    check_answer(case, asked, keep_order=number % 8 == 0)


@pytest.mark.parametrize("number", range(40, 90))
def test_wishes_that_some_change_meets_are_never_refused(number):
    case, asked = case_and_possible_wish(number, sizes=(2, 3, 4, 5, 5, 6, 7))
    found = planned(case, asked, top=1)
    assert found.refusal is None
    assert meets(as_written(case, found.config()).play(asked.horizon), asked)


def test_a_pin_behind_a_scheduled_pool_is_reached_through_the_seam():
    later = {"at": 36, "pool": lands(3)}
    found = [
        check_answer(small(seed, 3, [later]), wish(now=17, by=18, pins=[(land, 36)]))
        for seed in range(3)
        for land in lands(3)
    ]
    plans = [plan for each in found for plan in each.plans]
    assert plans
    assert not any(plan.later_edits for plan in plans)


def test_pins_on_both_sides_of_a_scheduled_pool_reorder_that_pool_too():
    case = small(1, 4, [{"at": 48, "pool": lands(4)}])
    today = {d["start"]: d["land"] for d in case.play(100).dockings}
    found = check_answer(case, wish(now=23, pins=[(today[36], 30), (today[84], 78)]))
    assert [edit.change for edit in found.plans[0].later_edits] == [0]


def test_two_pins_at_a_scheduled_seam_take_a_docking_from_each_side():
    case = small(1, 5, [{"at": 30, "pool": lands(5)}], sockets=3)
    asked = wish(now=19, remove=["land4"], add=["x"], by=28, pins=[("land0", 30), ("land1", 30)])
    assert planned(case, asked).plans
    check_answer(case, asked)


def test_a_land_stays_in_across_a_new_epoch():
    case = small(5, 3, window=5)
    found = check_answer(
        case,
        wish(
            now=1,
            knobs={"sockets": 2, "dock_window": 2, "gap": 4},
            pins=[(case.play(9).decks[0, 0][1], 6, 13)],
        ),
    )
    assert found.plans[0].at == 11


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("size", "by"), [(4, 50), (3, 54)])
def test_the_best_plan_has_the_shortest_wait_that_brute_force_finds(seed, size, by):
    case, asked = small(seed, size), wish(now=20, add=["new"], from_=21, by=by)
    least = min(max(waits_across(edited, at)) for at, edited in brute_force(case, asked))
    found = planned(case, asked)
    best = found.plans[0]
    assert max(waits_across(as_written(case, found.config()), best.at)) == least
    assert best.crossing.longest.wait == least
    assert min(plan.moved for plan in found.plans) == 0


def test_a_kept_promise_outranks_a_small_edit():
    """Seven more lands can double a wait, unless the old ones are dealt first."""
    case, asked = small(2, 3), wish(now=30, add=list("abcdefg"), from_=36, by=96)
    kept = planned(case, asked).plans[0]
    assert max(waits_across(as_written(case, kept.world.text), kept.at)) <= 5 * 6
    assert "promise" not in [concern.kind for concern in kept.concerns]
    plain = planned(case, asked, keep_order=True).plans[0]
    assert "promise" in [concern.kind for concern in plain.concerns]


def test_no_second_for_new_sockets_has_an_outcome_that_the_dates_tried_lack():
    knobs = {"sockets": 1, "dock_window": 37, "gap": 83, "pool": lands(3)} | QUIET
    case = Case(1, 0, knobs, [{"at": 911, "dock_window": 53, "gap": 67}])
    asked = wish(knobs={"sockets": 2}, from_=200, by=400, pins=[("land0", 1507)])

    def outcome(at):
        stays = case._replace(changes=[{"at": at, "sockets": 2}, *case.changes]).play(1507).dockings
        return (
            sum(d["cut"] and d["start"] < at for d in stays),
            next(d["round"] for d in stays if d["knobs"]["dock_window"] == 53),
            *(d["index"] for d in stays if d["start"] <= 1507 < d["end"]),
        )

    tried = planned(case, asked).tried
    assert len(tried) < 30
    assert set(map(outcome, tried)) == set(map(outcome, range(200, 401)))


def test_new_sockets_come_when_the_shore_is_empty():
    docks = NEW_YEAR + -NEW_YEAR % (72 * HOUR)
    found = tide.plan(MVP, seed=1, at=NEW_YEAR, set={"sockets": 2}, from_=docks + HOUR)
    assert {plan.at % (72 * HOUR) for plan in found.plans} == {44 * HOUR}
    assert not any(plan.cut_short or plan.concerns for plan in found.plans)


def test_a_cut_that_no_time_avoids_is_as_small_as_can_be():
    # Lands dock 18h apart for 44h, so two or three are in, and at most the third is violet.
    best = tide.plan(TIER1, seed=1, at=NEW_YEAR, set={"sockets": 3}).plans[0]
    assert len(best.cut_short) == 2
    assert "shorten the window to 18h" in best.remarks[0]


def test_a_knob_that_leaves_the_deal_alone_moves_no_land():
    found = tide.plan(TIER1, seed=1, at=NEW_YEAR, set={"dock_window": "40h", "cycle": "72h"})
    assert [(plan.at, plan.moved) for plan in found.plans] == [(at, 0) for at in found.tried[:3]]
    assert tomllib.loads(found.plans[0].toml)["change"][0].keys() == {"at", "dock_window", "gap"}


@pytest.mark.parametrize("number", range(8))
def test_with_no_seed_a_deadline_holds_for_every_seed(number):
    case, asked = case_and_wish(number, sizes=(1, 2, 3))
    asked = asked._replace(pins=[], add=["new"], from_=None, by=asked.now + 30)
    found = planned(case, asked, seed=None, top=1)
    for plan in found.plans:
        for seed in range(5):
            check_plan(case._replace(seed=seed), asked, plan)
    if found.refusal:
        assert not list(brute_force(case, asked, reorder=False, seeds=range(100)))


def test_with_no_seed_the_deadline_is_the_end_of_the_first_round():
    # A round of nine begins at a multiple of 6 days, and its last land docks 8 slots later.
    begins = NEW_YEAR + -NEW_YEAR % (6 * DAY)
    last = begins + 8 * 18 * HOUR
    assert tide.plan(TIER1, at=begins - 1, add="x", by=last).plans[0].debuts == (("x", None, last),)
    refusal = tide.plan(TIER1, at=begins - 1, add="x", by=last - 1).refusal
    assert refusal.kind == "too-soon"
    assert datetime.fromisoformat(refusal.nearest[0].value).timestamp() == last


def test_later_pools_keep_the_edit_unless_they_decide_that_land_themselves():
    pools = [["land0", "land1", "land2", "x"], ["land1", "land2", "x"], ["land0", "land1", "land2"]]
    case = small(1, 3, [{"at": 60 * n, "pool": pool} for n, pool in enumerate(pools, 1)])
    plan = planned(case, wish(add=["x", "y"], remove=["land0"], by=50), keep_order=True).plans[0]
    assert [change["pool"] for change in as_written(case, plan.world.text).changes] == [
        ["land1", "land2", "x", "y"],
        ["land1", "land2", "x", "y"],
        ["land1", "land2", "x", "y"],
        ["land0", "land1", "land2", "y"],
    ]
    assert {"Change 3 takes out x again.", "Change 3 brings back land0."} <= set(plan.remarks)


def test_adding_a_land_that_is_due_to_leave_says_how_to_keep_it():
    case = small(1, 4, [{"at": 48, "pool": lands(3)}])
    found = planned(case, wish(add=["land3"]))
    assert found.already
    assert "`from_=1970-01-01T00:00:48Z`" in found.question.notes[-1]
    assert "land3" in planned(case, wish(add=["land3"], from_=48)).plans[0].toml


@pytest.mark.parametrize(
    ("kind", "asked"),
    [
        ("shore-empty", wish(pins=[("land0", 40)])),
        ("stay-too-short", wish(pins=[("land0", 36, 41)])),
        ("no-stay-covers", wish(pins=[("land0", 38, 41)])),
        ("round-dealt", wish(add=["x"], by=17)),
        ("round-dealt", wish(pins=[("land0", 6), ("land0", 12)])),
        ("too-soon", wish(add=["x", "y"], by=23)),
        ("not-in-pool", wish(remove=["land0"], by=18, pins=[("land0", 42)])),
        ("pins-clash", wish(pins=[("land0", 36), ("land1", 37)])),
        ("deck-too-small", wish(remove=lands(3))),
    ],
)
def test_a_refusal_names_its_reason_and_something_that_works(kind, asked):
    refusal = check_answer(small(1, 3), asked).refusal
    assert refusal.kind == kind
    assert refusal.nearest


def test_a_search_that_is_cut_short_claims_no_proof(monkeypatch):
    monkeypatch.setattr(planning, "MOST_STEPS", 100)
    refusal = planned(small(1, 3), wish(add=["x"], pins=[("x", 42)])).refusal
    assert (refusal.kind, refusal.proved) == ("search-limit", False)


def test_ctrl_c_keeps_the_plans_that_were_found():
    calls = count()

    def progress(done, total):
        if next(calls) == 300:
            raise KeyboardInterrupt

    with pytest.raises(tide.Interrupted) as stop:
        tide.plan(TIER1, seed=1, at=NEW_YEAR, set={"sockets": 3}, progress=progress)
    assert stop.value.so_far.plans
    assert stop.value.so_far.to_dict()["interrupted"]


def test_the_lead_and_the_bounds_take_pythons_own_times():
    now = datetime(2027, 1, 1, tzinfo=UTC)
    found = tide.plan(MVP, seed=1, at=now, lead=timedelta(days=20), add=["x"], top=4)
    assert min(found.tried) - 9 * DAY <= NEW_YEAR + 20 * DAY < min(found.tried)
    assert all(later - sooner == 9 * DAY for sooner, later in pairwise(found.tried))


def test_a_pin_on_a_game_clock_and_at_a_socket():
    colony = tide.preset("colony").with_values(sockets=2)
    land, t = colony.lands[0], colony.run(7).epoch_tick + 40 * colony.units.day
    for state in colony.schedule(7).docked_lands(t):
        found = tide.plan(colony, seed=7, docked=(land, t, state.socket))
        if state.docked:
            assert tide.loads(found.config()).schedule(7).docked_lands(t)[state.socket].land == land
        else:
            assert found.refusal.kind == "shore-empty"


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({}, "Nothing is asked"),
        ({"docked": "land0,2027-02-01"}, "needs the seed"),
        ({"add": "x", "from_": "2027-03-01", "by": "2027-02-01"}, "is before"),
        ({"add": "land0", "remove": "land0"}, "both added and removed"),
        ({"add": "x,,y"}, "blank"),
        ({"add": [7]}, "type int"),
        ({"remove": "lnad0"}, "Did you mean"),
        ({"set": {"window": "4h"}}, "dock_window"),
        ({"set": {"gap": "soon"}}, "soon"),
        ({"set": {"pool": ["a"]}}, "works out the pool"),
        ({"set": "sockets=2"}, "a dict of knobs"),
        ({"add": "x", "top": 0}, "too few"),
    ],
)
def test_misuse_says_what_to_do(keywords, words):
    with pytest.raises(tide.QuestionError, match=words):
        tide.plan(world(3), at=NEW_YEAR, **keywords)


def notes_of(live, **keywords):
    return " ".join(tide.plan(live, seed=1, at=NEW_YEAR, top=1, **keywords).question.notes)


def test_run_days_are_read_as_the_report_shows_them():
    colony, day = tide.preset("colony"), 1200
    landed = colony.run(1).epoch_tick
    asked = tide.plan(
        colony,
        from_="day 2",
        by="Run day 30 16h+40",
        docked="ash-reef,day 41 06h",
        throughout="kelp-forest,day 52..day 53",
    ).request
    assert (asked.from_ - landed, asked.by - landed) == (day, 29 * day + 840)
    assert [(pin.start - landed, pin.stop - landed) for pin in asked.pins] == [
        (40 * day + 300, 40 * day + 301),
        (51 * day, 52 * day),
    ]
    assert "absolute tick" in tide.plan(colony, add="x", from_="20").question.notes[0]
    with pytest.raises(tide.QuestionError, match="24 hours"):
        tide.plan(colony, add="x", by="day 3 24h")


def test_a_pin_may_name_a_socket_that_the_plan_adds():
    case = small(1, 3)
    found = tide.plan(
        case.world, seed=1, at=1, set={"sockets": ["old", "new"]}, docked=("land0", 40, "new")
    )
    stays = as_written(case, found.config().replace('["old", "new"]', "2")).play(40).dockings
    assert ("land0", 1) in [(d["land"], d["socket"]) for d in stays if d["start"] <= 40 < d["end"]]


def test_an_edit_that_is_scheduled_already_is_named_and_keeps_the_sockets_names():
    live = world(5, changes=[{"at": NEW_YEAR + 40 * DAY, "sockets": ["north", "south"]}])
    june = {"set": {"sockets": 2}, "from_": NEW_YEAR + 41 * DAY, "by": NEW_YEAR + 70 * DAY}
    assert tide.plan(live, seed=1, at=NEW_YEAR, **june).already
    assert notes_of(live, **june).startswith("Change 1 already makes this edit")
    one = june | {"set": {"sockets": 1, "gap": "30h"}, "by": NEW_YEAR + 42 * DAY}
    assert notes_of(live, **one).endswith('sockets="north".')


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"add": "kelp-forrest"}, 'the world has "kelp-forest"'),
        ({"add": "kelp-forrest", "remove": "kelp-forest"}, ""),
        ({"add": "kelp-forest-2,salt-marsh"}, ""),
        ({"docked": "kelp-forest,2027-12-25"}, "A date alone"),
        ({"docked": "kelp-forest,2027-12-25T00:00"}, ""),
    ],
)
def test_a_likely_slip_draws_a_warning(keywords, words):
    notes = notes_of(TIER1, **keywords)
    assert words in notes if words else not notes


def test_a_restart_for_a_new_window_offers_the_gap_that_avoids_it():
    def best(**knobs):
        return tide.plan(TIER1, seed=1, at=NEW_YEAR, set=knobs, top=1).plans[0]

    assert best(dock_window="40h").remarks[-1].endswith('set gap = "32h" too.')
    assert not best(dock_window="40h", gap="32h").new_epoch


def test_a_time_that_is_tried_lies_within_the_stretch_that_it_stands_for():
    # The land leaves on the hour, so no whole hour is left once its 4h of violet have shown.
    leaves = NEW_YEAR + -NEW_YEAR % (72 * HOUR) + 44 * HOUR
    found = tide.plan(MVP, seed=1, at=NEW_YEAR, set={"sockets": 2}, from_=leaves - 1800, by=leaves)
    assert found.tried == (leaves - 1800, leaves - 1440, leaves)
