"""Waits across changes, against the plain reference."""

from itertools import pairwise

import pytest

from tests import reference
from tests.worlds import DAY, HOUR, NEW_YEAR, lands, random_case, world
from tide.planning.sampling.costs import seeds_across_changes
from tide.planning.waits.promises import best_case_if_cut, measure_crossing, measure_crossings


def plain_waits(case, seed):
    """Each land's dockings, two by two."""
    own = {}
    for docking in case._replace(seed=seed).play(case.changes[-1]["at"] + 9_000).dockings:
        own.setdefault(docking["land"], []).append(docking)
    return [pair for dockings in own.values() for pair in pairwise(dockings)]


def promise_of(docking):
    knobs = docking["knobs"]
    return (2 * len(knobs["pool"]) - 1) * reference.cycle_of(knobs) // knobs["sockets"]


def check_crossings(case, seeds):
    waits = {seed: plain_waits(case, seed) for seed in seeds}
    for crossing in measure_crossings(case.world, seeds):
        shared = set(crossing.before.tuning.pool) & set(crossing.after.tuning.pool)
        across = {
            (seed, a["land"], a["start"], b["start"]): promise_of(a)
            for seed in seeds
            for a, b in waits[seed]
            if a["land"] in shared and a["start"] < crossing.after.start <= b["start"]
        }
        broken = [wait for wait, promise in across.items() if wait[3] - wait[2] > promise]
        for example, among in ((crossing.longest, across), (crossing.broken, broken)):
            assert (example and example.wait) == max((w[3] - w[2] for w in among), default=None)
            assert example is None or example in among
        assert crossing.seeds_over_promise == len({seed for seed, *_ in broken})
        assert crossing.can_break or not broken
        assert not across or crossing.longest.wait <= crossing.at_most
        keeps_turns = len(crossing.before.tuning.pool) == 2
        assert not across or keeps_turns or crossing.bound in (None, crossing.at_most)


@pytest.mark.parametrize("number", range(60))
def test_each_wait_across_a_change_is_judged_by_the_promise_under_which_it_began(number):
    case = random_case(number, most_changes=4)
    check_crossings(case, [case.seed] if number % 12 else [case.seed, *range(17)])


@pytest.mark.parametrize(("epoch_day", "bound"), [(24, None), (60, 13 * 36 * HOUR)])
def test_an_epoch_within_a_round_of_a_change_leaves_no_bound(epoch_day, bound):
    changes = [
        {"at": NEW_YEAR + 19 * DAY, "dock_window": "48h", "gap": "24h"},
        {"at": NEW_YEAR + epoch_day * DAY, "sockets": 1},
    ]
    changed = world(7, origin=NEW_YEAR, sockets=2, changes=changes)
    assert [crossing.bound for crossing in measure_crossings(changed, [43])] == [bound, None]


def test_the_limit_across_a_new_epoch_is_reached():
    changed = world(3, changes=[{"at": 33 * DAY - HOUR, "sockets": 4, "pool": lands(8)}])
    crossing = measure_crossing(changed, 1, range(400))
    # From the round of day 18, the last whole one, to the eighth card of the new epoch.
    assert crossing.longest.wait == crossing.at_most == 15 * DAY - HOUR + 7 * 18 * HOUR


@pytest.mark.parametrize("window", [10, 18, 19, 36, 44, 54])
def test_the_shortest_wait_from_a_cut_docking_is_exact(window):
    knobs = {"sockets": 4, "dock_window": window, "gap": 72 - window}
    waits = set()
    for seed in range(30):
        dockings = reference.play(seed, 0, {"pool": lands(7), **knobs}, [], 100).dockings
        cut = [d["land"] for d in dockings if d["index"] < 0]
        waits |= {d["start"] for d in dockings if d["round"] == 0 and d["land"] in cut}
    assert best_case_if_cut(world(7, **knobs).periods[0]) == min(waits, default=None)


def test_a_dense_deck_takes_fewer_seeds_and_none_past_its_reach():
    def dense(at):
        changes = [{"at": at, "pool": lands(130)}]
        return world(129, sockets=64, dock_window="63h", gap="1h", changes=changes)

    assert len(seeds_across_changes(dense(NEW_YEAR), range(100))) < 4
    far_off = measure_crossing(dense(10 * NEW_YEAR), 1, [1])
    assert (far_off.seeds, far_off.at_most) == (0, (129 + 130 - 1) * HOUR)
