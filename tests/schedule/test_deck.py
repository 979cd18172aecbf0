"""The deck: the recurrence promises, and a look-back that equals the plain loop."""

import random
import tracemalloc
from itertools import pairwise, permutations

import pytest

from tests import reference
from tests.worlds import MVP, NEW_YEAR, TIER1, C, Case, lands, random_case, world
from tide import ScheduleError
from tide.schedule import dealer
from tide.schedule.deck import deal


def decks(a_world, seed, rounds):
    schedule = a_world.schedule(seed)
    return [schedule.round(number).deck for number in rounds]


@pytest.mark.parametrize("number", range(120))
def test_decks_equal_the_plain_loop_in_any_order(number):
    case = random_case(number)
    rounds = 150 * len(case.knobs["pool"]) * reference.cycle_of(case.knobs) // case.knobs["sockets"]
    expected = case.play(case.origin + rounds).decks
    a_world = case.world
    shared = a_world.schedule(case.seed)
    for _, r in random.Random(number).sample(sorted(expected), 12):
        assert list(shared.round(r).deck) == expected[0, r]
        assert list(a_world.schedule(case.seed).round(r).deck) == expected[0, r]


@pytest.mark.parametrize(("size", "sockets"), [(3, 1), (8, 4), (5, 4), (7, 5), (16, 8), (64, 16)])
def test_every_round_is_right_from_a_cold_start(size, sockets):
    window = 140_000 if sockets == 16 else 158_400
    knobs = {"sockets": sockets, "dock_window": window, "gap": C - window, "pool": lands(size)}
    expected = reference.play(7, 0, knobs, [], 300 * size * C // sockets).decks
    a_world = world(**knobs)
    for (_, r), deck in expected.items():
        assert list(a_world.schedule(7).round(r).deck) == deck


@pytest.mark.parametrize("number", range(200, 260))
def test_the_three_promises_and_the_bounds_hold(number):
    case = random_case(number)
    tuning, start = case.world.tuning, 10**5
    dockings = list(
        case.world.schedule(case.seed).dockings(start, start + 60 * tuning.round_length)
    )
    for land in tuning.pool:
        own = [docking for docking in dockings if docking.land == land]
        for earlier, later in pairwise(own):
            assert later.round == earlier.round + 1
            assert later.index > earlier.index + 1 or len(tuning.pool) == 1
            assert earlier.end <= later.start
            assert tuning.best_case <= later.start - earlier.start <= tuning.worst_case


def test_ac12_each_round_deals_every_land_once():
    assert {tuple(sorted(deck)) for deck in decks(TIER1, 4, range(-1, 60))} == {
        tuple(sorted(TIER1.tuning.pool))
    }


@pytest.mark.parametrize("a_world", [MVP, TIER1])
def test_ac13_no_land_docks_twice_running(a_world):
    assert all(a[-1] != b[0] for a, b in pairwise(decks(a_world, 4, range(500))))


def test_ac14_ac28b_tail_and_head_are_disjoint_from_the_negative_round_on():
    for seed in range(20):
        dealt = decks(TIER1, seed, range(-1, 60))
        assert all(set(a[-2:]).isdisjoint(b[:2]) for a, b in pairwise(dealt))
        assert {s.land for s in TIER1.schedule(seed).docked_lands(0)} == {
            *dealt[0][-2:],
            dealt[1][0],
            None,
        }


def test_ac14b_the_tightest_deck_always_has_a_candidate():
    for previous in permutations("abcde", 2):
        for shuffled in permutations("abcde"):
            assert set(deal(1, 0, shuffled, previous, 2)[:2]).isdisjoint(previous)
    with pytest.raises(AssertionError, match="candidate"):
        deal(1, 0, tuple("abc"), ("b", "a"), 3)


def test_ac15_rule_b_does_nothing_with_one_socket():
    schedule = MVP.schedule(4)
    assert {swap.rule for r in range(100) for swap in schedule.round(r).swaps} == {"a"}


def test_swaps_lead_from_the_shuffle_to_the_deck():
    schedule = TIER1.schedule(4)
    for dealt in map(schedule.round, range(100)):
        cards = reference.shuffled(TIER1.tuning.pool, 4, 2, dealt.round)
        assert cards == list(dealt.shuffled)
        for _, (here, there), land in dealt.swaps:
            assert cards[here] == land
            cards[here], cards[there] = cards[there], cards[here]
        assert cards == list(dealt.deck)


@pytest.mark.parametrize(("a_world", "bound"), [(MVP, 1_296_000), (TIER1, 972_000)])
def test_ac19_ac19b_the_longest_wait_is_the_bound(a_world, bound):
    dockings = list(a_world.schedule(4).dockings(NEW_YEAR, NEW_YEAR + 200 * bound))
    starts = ([d.start for d in dockings if d.land == land] for land in a_world.lands)
    assert max(b - a for own in starts for a, b in pairwise(own)) == bound


def test_ac20_one_land_always_returns():
    assert decks(world(1), 4, [-1, 0, 10**9]) == [("land0",)] * 3


@pytest.mark.parametrize(
    ("size", "sockets", "most"), [(3, 1, 12), (8, 4, 14), (9, 8, 130), (2, 1, 1)]
)
def test_ac33_the_far_future_costs_no_more_shuffles_than_today(monkeypatch, size, sockets, most):
    shuffles, shuffle = [], dealer.bare_shuffle
    monkeypatch.setattr(dealer, "bare_shuffle", lambda *a: shuffles.append(a) or shuffle(*a))
    a_world = world(size, sockets=sockets)

    def mean_cost(t):
        shuffles.clear()
        for seed in range(20):
            a_world.schedule(seed).docked_lands(t)
        return len(shuffles) / 20

    # Both are 10 hours into a docking, so that a deck is needed.
    today, far = (
        mean_cost(NEW_YEAR - NEW_YEAR % C + 36_000),
        mean_cost(10**15 - 10**15 % C + 36_000),
    )
    assert 0 < today <= most
    assert far <= min(2 * today, most)


def test_a_dense_deck_is_refused_far_from_its_origin_and_answered_near_it():
    with pytest.raises(ScheduleError, match=r"at least 25 lands, or set an origin"):
        world(11, sockets=9).schedule(1).docked_lands(10**15)
    near = world(11, sockets=9, origin=10**15 - 10**7).schedule(1).docked_lands(10**15)
    assert [s.land for s in near] == [
        s.land for s in world(11, sockets=9).schedule(1).docked_lands(10**7)
    ]


def test_ac45_a_schedule_retains_nothing_as_time_advances():
    schedule = TIER1.schedule(1)

    def held_after(times):
        for t in times:
            schedule.docked_lands(t)
            schedule.next_boundary(t)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        warmed = held_after(range(NEW_YEAR, NEW_YEAR + 10**8, 10**5))
        assert held_after(range(NEW_YEAR + 10**8, NEW_YEAR + 5 * 10**8, 10**5)) - warmed < 10_000
    finally:
        tracemalloc.stop()


def test_worlds_share_a_dense_past_only_as_far_as_it_is_the_same():
    knobs = {"sockets": 10, "dock_window": 110, "gap": 10, "pool": lands(19)}
    reordered = {"pool": lands(19)[::-1]}
    for changes in ([], [{"at": 22_000, **reordered}], [{"at": 500, **reordered}], []):
        case = Case(5, 0, knobs, changes)
        decks, dense = case.play(25_000).decks, case.world
        for number in (100, 99, 90):
            assert list(dense.schedule(5).round(number).deck) == decks[0, number]
