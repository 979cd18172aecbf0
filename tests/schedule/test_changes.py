"""Changes to a live world, against the plain reference."""

import random
from itertools import combinations

import pytest

from tests import reference
from tests.worlds import DAY, C, lands, random_case, world
from tide import Docking
from tide.schedule import dealer

CASES = range(150)
SPAN = 6000


@pytest.mark.parametrize("number", CASES)
def test_dockings_sockets_and_boundaries_equal_the_reference(number):
    case = random_case(number, most_changes=5)
    history = case.play(case.origin + 3 * SPAN)
    schedule, rng = case.world.schedule(case.seed), random.Random(number)
    for start in (case.origin, case.origin + rng.randrange(2000)):
        stop = start + rng.randrange(1, SPAN)
        expected = [d for d in history.dockings if d["end"] > start and d["start"] < stop]
        assert list(schedule.dockings(start, stop)) == [
            tuple(d[k] for k in Docking._fields) for d in expected
        ]

    edges = {d[side] for d in history.dockings for side in ("start", "end")}
    near_changes = [
        t + step
        for t in history.effects
        for step in (-11, -1, 0, 4, 5, 99)
        if t + step >= case.origin
    ]
    times = near_changes + [case.origin + rng.randrange(SPAN) for _ in range(10)]
    for t in sorted(times) + times:
        found = [
            (s.cycle, s.phase, s.land, getattr(s, "progress", None))
            for s in schedule.docked_lands(t)
        ]
        assert found == reference.sockets_at(history, case.seed, t)
        assert schedule.next_boundary(t) == min(edge for edge in edges if edge > t)


@pytest.mark.parametrize("number", CASES)
def test_no_land_is_docked_twice_at_once(number):
    case = random_case(number, most_changes=5)
    dockings = list(case.world.schedule(case.seed).dockings(case.origin, case.origin + SPAN))
    for land in case.world.lands:
        own = [docking for docking in dockings if docking.land == land]
        assert all(a.end <= b.start for a, b in combinations(own, 2))


@pytest.mark.parametrize("number", CASES)
def test_a_change_alters_nothing_before_it_takes_effect(number):
    case = random_case(number, most_changes=4)
    changed, unchanged = case.world, case._replace(changes=case.changes[:-1]).world
    with_it, without = changed.schedule(case.seed), unchanged.schedule(case.seed)
    takes_effect = case.play(case.origin + 3 * SPAN).effects[-1]
    assert changed.periods[-1].start == takes_effect
    for t in range(takes_effect - 1, case.origin - 1, -7):
        before, after = ([(s.land, s.cycle) for s in x.docked_lands(t)] for x in (without, with_it))
        assert before == after


def test_ac34_a_new_pool_waits_for_the_round_boundary():
    changed = world(changes=[{"at": 10 * DAY, "pool": ["p", "q", "r", "s"]}])
    dockings = list(changed.schedule(1).dockings(9 * DAY, 30 * DAY))
    assert sorted(d.land for d in dockings[:3]) == lands(3)
    assert sorted(d.land for d in dockings[3:]) == ["p", "q", "r", "s"]
    assert [(p.start, p.tuning.worst_case) for p in changed.periods] == [
        (0, 5 * C),
        (18 * DAY, 7 * C),
    ]


def test_a_thousand_changes_do_not_lengthen_the_look_back(monkeypatch):
    changes = [{"at": 9 * DAY * n, "eviction_grace": n} for n in range(1, 1001)]
    expected = world().schedule(1).round(1000).deck
    shuffles, shuffle = [], dealer.bare_shuffle
    monkeypatch.setattr(dealer, "bare_shuffle", lambda *a: shuffles.append(a) or shuffle(*a))
    assert world(changes=changes).schedule(1).round(1000).deck == expected
    assert len(shuffles) <= 32
