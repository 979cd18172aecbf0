"""The numpy path against the scalar one, and the search against plain forecasts."""

import random
from datetime import UTC
from itertools import islice, pairwise

import numpy as np
import pytest

import tide
from tests.worlds import TIER1, config, lands, random_case
from tide.planning.asking.clocks import WallClock
from tide.planning.sampling import batch as dealer
from tide.planning.sampling.batch import BatchDealer
from tide.planning.seeds import conditions
from tide.planning.seeds.conditions import why_impossible
from tide.planning.seeds.search import search


@pytest.mark.parametrize("number", range(50))
def test_batched_decks_equal_scalar_ones(number):
    a_world, rng = random_case(number, most_changes=number % 4).world, random.Random(number)
    seeds = [0, 2**63, 2**64 - 1, *(rng.getrandbits(64) for _ in range(21))]
    for epoch in a_world.epochs:
        first = rng.choice(epoch.rounds[:40])
        rounds = range(first, min(first + 3, epoch.rounds.stop))
        decks = list(BatchDealer(np.array(seeds, np.uint64), epoch, a_world.lands).decks(rounds))
        for column, schedule in enumerate(map(a_world.schedule, seeds)):
            found = [tuple(a_world.lands[card] for card in deck[:, column]) for deck in decks]
            assert found == [schedule.round(r, epoch.number).deck for r in rounds]


@pytest.mark.parametrize("number", range(40))
def test_the_sieve_keeps_every_seed_that_deals_the_card(number):
    a_world, seeds = random_case(number, most_changes=number % 3).world, np.arange(100, dtype="u8")
    schedules = [a_world.schedule(seed) for seed in range(100)]
    for period in a_world.periods:
        epoch = a_world.epochs[period.epoch]
        dealer = BatchDealer(seeds, epoch, a_world.lands)
        for r in range(period.first_round, min(period.first_round + 2, epoch.rounds.stop)):
            decks = [schedule.round(r, epoch.number).deck for schedule in schedules]
            for position, land in enumerate(decks[0]):
                kept = dealer.might_deal(r, [(position, a_world.lands.index(land))])
                assert all(kept[[deck[position] == land for deck in decks]])


@pytest.mark.parametrize(
    ("size", "sockets", "round"), [(9, 8, 200), (7, 6, 150), (10, 8, 90), (50, 48, 5), (600, 48, 2)]
)
def test_a_crowded_deck_is_dealt_as_a_plain_loop_deals_it(size, sockets, round):
    a_world = tide.loads(config(pool=lands(size), sockets=sockets, dock_window="36h", gap="36h"))
    seeds = np.arange(24, dtype=np.uint64)
    (deck,) = BatchDealer(seeds, a_world.epochs[0], a_world.lands).decks(range(round, round + 1))
    found = [tuple(a_world.lands[card] for card in column) for column in deck.T]
    schedules = [a_world.schedule(seed) for seed in range(24)]
    assert found == [[s.round(r).deck for r in range(round + 1)][-1] for s in schedules]


def test_batched_decks_equal_scalar_ones_for_tier1_today():
    (deck,) = BatchDealer(np.arange(2000, dtype=np.uint64), TIER1.epochs[0], TIER1.lands).decks(
        range(3470, 3471)
    )
    expected = [TIER1.schedule(seed).round(3470).deck for seed in range(2000)]
    assert [tuple(TIER1.lands[card] for card in column) for column in deck.T] == expected


def random_condition(a_world, rng, now):
    """A condition, and the same question put to a plain forecast."""
    land, stop = rng.choice(a_world.lands), now + rng.randrange(1, 900)
    match rng.randrange(5):
        case 0:
            wanted = rng.choices(a_world.lands, k=rng.randint(1, 3))

            def opens(schedule):
                starting = (d.land for d in schedule.dockings(now) if d.start >= now)
                return list(islice(starting, len(wanted))) == wanted

            return conditions.opening_with("", a_world, now, wanted), opens
        case 1:
            socket = rng.choice([None, 0, 1])
            return conditions.docked_at("", a_world, stop, land, socket), lambda schedule: any(
                s.land == land and socket in (None, s.socket) for s in schedule.docked_lands(stop)
            )
        case 2:
            return conditions.docked_within("", a_world, now, stop, land), lambda schedule: any(
                d.land == land for d in schedule.dockings(now, stop)
            )
        case 3:
            until = stop + rng.randint(1, a_world.tuning.dock_window)
            return conditions.docked_throughout("", a_world, stop, until, land), lambda s: all(
                land in (state.land for state in s.docked_lands(t)) for t in range(stop, until)
            )
    longest = rng.randrange(a_world.tuning.worst_case) + 1

    def patient(schedule):
        dockings = sorted((d.land, d.start) for d in schedule.dockings(now, stop))
        return all(a[0] != b[0] or b[1] - a[1] <= longest for a, b in pairwise(dockings))

    return conditions.waits_within("", a_world, now, stop, longest), patient


@pytest.mark.parametrize("number", range(120))
def test_a_seed_is_found_if_and_only_if_its_forecast_agrees(number):
    case, rng = random_case(number, most_changes=number % 3), random.Random(number)
    a_world, now = case.world, case.origin + rng.choice([0, rng.randrange(1500)])
    wanted, questions = zip(
        *(random_condition(a_world, rng, now) for _ in range(rng.randint(1, 2))), strict=True
    )
    expected = [seed for seed in range(60) if all(ask(a_world.schedule(seed)) for ask in questions)]
    chunks = search(a_world, wanted, [range(30), list(range(30, 60))], jobs=1)
    assert [seed for chunk in chunks for seed in chunk.found] == expected
    assert not (expected and why_impossible(a_world, WallClock(0, UTC), wanted))


def test_a_tight_decks_proof_is_sound_however_short_its_look_back(monkeypatch):
    monkeypatch.setattr(dealer, "_LONGEST_TIGHT_LOOK_BACK", 0)
    monkeypatch.setattr(dealer, "_TAILS_LOOK_BACK", 6)
    a_world = tide.loads(config(7, sockets=6, dock_window="36h", gap="36h"))
    seeds = np.arange(200, dtype=np.uint64)
    (deck,) = BatchDealer(seeds, a_world.epochs[0], a_world.lands).decks(range(30, 31))
    found = [tuple(a_world.lands[card] for card in column) for column in deck.T]
    assert found == [a_world.schedule(seed).round(30).deck for seed in range(200)]
