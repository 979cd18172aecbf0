"""`tide.recurrence`, against the plain reference."""

import random
from collections import Counter
from itertools import pairwise

import pytest

import tide
from tests.worlds import DAY, MVP, NEW_YEAR, TIER1, lands, random_case, world
from tide.common.stopping import Interrupted
from tide.planning.sampling import costs
from tide.planning.sampling import waits as observed
from tide.planning.sampling.waits import WaitCounts


def waits_in(dockings):
    own = {}
    for docking in dockings:
        own.setdefault(docking["land"], []).append(docking)
    return [pair for same_land in own.values() for pair in pairwise(same_land)]


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(observed, "_CARDS_IN_A_STEP", 24)
    monkeypatch.setattr(observed, "_CARDS_IN_A_BATCH", 128 * 24)


@pytest.mark.parametrize("number", range(12))
def test_the_sample_is_the_waits_of_a_plain_loop(number, small_steps):
    case, seeds = random_case(number), 1 + number % 2 * 9
    found = tide.recurrence(case.world, at=case.origin, seeds=seeds, rounds=6).to_dict()["observed"]
    until = case.origin + 7 * case.world.tuning.round_length
    waits = [
        (a["start"] - b["start"], a["start"], seed, a["land"])
        for seed in range(1, seeds + 1)
        for a, b in waits_in(case._replace(seed=seed).play(until).dockings)
        if a["round"] >= 0 and b["round"] < 6
    ]
    for land, own in found["lands"].items():
        assert own["waits"] == Counter(str(-wait[0]) for wait in waits if wait[3] == land)
    longest = found["longest"]
    assert (-longest["wait"], longest["docks"], int(longest["seed"]), longest["land"]) == min(waits)
    assert (found["seeds"], found["rounds"], found["max"]) == (seeds, 6, longest["wait"])


@pytest.mark.parametrize("number", range(30))
def test_what_is_shown_really_happens_and_what_is_proved_holds(number):
    case, seeds = random_case(number, most_changes=4), 1 + number % 2
    now = random.Random(number).randint(case.origin, case.changes[-1]["at"] + 300)
    found = tide.recurrence(case.world, at=now, seeds=seeds, rounds=8)
    periods, real = case.world.periods, set()
    for seed in found.observed.seeds:
        for a, b in waits_in(case._replace(seed=seed).play(now + 9_000).dockings):
            real.add((seed, a["land"], a["start"], b["start"]))
            spanned = [p for p in periods if p.start <= b["start"] and p.end > a["start"]]
            if b["start"] > now and all(a["land"] in p.tuning.pool for p in spanned):
                assert b["start"] - a["start"] <= found.longest_ahead
                if len(spanned) == 1:
                    least = found.best_case_if_cut(spanned[0]) or spanned[0].tuning.best_case
                    assert b["start"] - a["start"] >= least
    assert found.observed.longest is None or found.observed.longest in real
    to_come = {land for p in periods if p.end > now for land in p.tuning.pool}
    assert {land for land, _, counts in found.lands if counts.total} == to_come


def test_a_change_that_is_past_counts_while_a_land_may_be_waiting_across_it():
    shrunk = world(5, changes=[{"at": 15 * DAY, "pool": lands(3)}])
    ahead = [tide.recurrence(shrunk, at=d * DAY, seed=1, rounds=2).longest_ahead for d in (20, 21)]
    assert ahead == [(5 + 3 - 1) * 3 * DAY, 15 * DAY]


def test_percentiles_are_by_nearest_rank():
    assert WaitCounts(10, (0, 10, 9, 1, 0)).percentiles() == (10, 10, 20, 30)
    assert WaitCounts(10, (0, 10, 9, 2, 0)).percentiles() == (10, 20, 30, 30)


def test_the_record_is_frozen_all_the_way_down():
    assert len({tide.recurrence(MVP, seed=1, rounds=3).observed for _ in range(2)}) == 1


@pytest.mark.parametrize(
    ("seeds", "steps", "so_far"), [(1, 2, (1, 7)), (300, 2, (128, 7)), (300, 5, (128, 10))]
)
def test_ctrl_c_keeps_a_whole_smaller_sample(seeds, steps, so_far, small_steps):
    calls = []

    def stop(done, total):
        calls.append((done, total))
        if len(calls) == steps:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        tide.recurrence(TIER1, seeds=seeds, rounds=10, progress=stop)
    smaller = tide.recurrence(TIER1, seeds=so_far[0], rounds=so_far[1])
    assert stopped.value.so_far.interrupted
    assert stopped.value.so_far.observed == smaller.observed
    assert calls[-1] == (steps * 3 * min(seeds, 128), seeds * 9)


def test_only_a_default_sample_shrinks(monkeypatch):
    monkeypatch.setattr(costs, "_EFFORT_OF_WAITS", 10_000)
    dense = world(11, origin=NEW_YEAR, sockets=10, dock_window="36h", gap="36h")
    reduced = tide.recurrence(dense).to_dict()["observed"]
    assert reduced["reduced"]
    assert sum(reduced["waits"].values()) == 11 * reduced["seeds"] * (reduced["rounds"] - 1) < 9_999
    chosen = tide.recurrence(dense, rounds=5).to_dict()["observed"]
    assert (chosen["reduced"], chosen["seeds"], chosen["rounds"]) == (False, 100, 5)
