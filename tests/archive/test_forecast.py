"""Policies, simulations and their statistics."""

import multiprocessing
from collections import Counter

import pytest

from tests.archive.toys import card, hazard, laid_out, world_with
from tide import archive
from tide.archive import effects as fx
from tide.archive.bots.player import Player
from tide.archive.bots.playing import play_out
from tide.archive.engine.game import set_up
from tide.archive.engine.legal import count_legal
from tide.archive.world import Act, Copies, World
from tide.common import statistics


@pytest.fixture(scope="module")
def greedy():
    return archive.simulate(archive.preset(), "greedy", range(1, 201))


def toy_world(cards, hazards, *others):
    def deck(templates, copies):
        return tuple(Copies(template.id, copies) for template in templates)

    templates = {template.id: template for template in (*cards, *hazards, *others)}
    return World("toy", templates, deck(cards, 4), (Act(deck(hazards, 2)),))


def test_the_greedy_policy_wins_nearly_always(greedy):
    assert greedy.won > 0.95 * 200
    assert greedy.turns.mean == pytest.approx(9.8, abs=1.5)


def test_the_random_policy_loses_nearly_always():
    forecast = archive.simulate(archive.preset(), "random", range(1, 401))
    assert forecast.won < 0.03 * 400
    assert forecast.turns.mean == pytest.approx(12.4, abs=0.6)
    assert sum(losses.games for losses in forecast.losses) == forecast.lost == 400 - forecast.won


def test_the_random_policy_is_uniform_over_legal_actions():
    world = world_with(card("Sort", fx.ReturnPlayerDiscardToTop(0, 2)))
    hand = ["Door", "Drowned Index", "Barricade", "Adrenaline", "Sort"]
    view = laid_out(world, hand=hand, discard=["Panic", "Sprint"]).view()
    policy = Player(world, "random").bot_for(1).choose
    # Barricade 2 × 4, Adrenaline 2, Sort 5, one discard and the end of the turn.
    counts = Counter(policy(view) for _ in range(17 * 200))
    assert len(counts) == count_legal(view) == 17
    # 39.25 is the 99.9% point of chi-squared with 16 degrees of freedom.
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 39.25


def test_a_policy_cannot_see_the_piles_or_the_generator():
    state = archive.start(archive.preset(), 1).state
    other = state._replace(
        player_draw=state.player_draw[::-1], world_draw=state.world_draw[::-1], rng=(1, 2, 3, 4)
    )
    assert other.view() == state.view()


def test_the_greedy_policy_finds_the_way_out_of_a_world_it_has_never_seen():
    gate = hazard("Gate", 3, discardable=False, on_cleared=fx.SurviveWorld())
    guard = hazard("Guard", 99, on_discarded=fx.AddCard("Gate", "worldDrawTop"))
    world = toy_world([card("Push", fx.DealProgress(1))], [guard], gate)
    forecast = archive.simulate(world, "greedy", range(5))
    assert (forecast.won, forecast.turns.most) == (5, 1)
    assert forecast.hazards == (("Guard", 10, 0, 10), ("Gate", 10, 5, 0))


@pytest.mark.parametrize("policy", ["greedy", "random"])
def test_a_policy_takes_only_legal_actions_even_with_awkward_cards(policy):
    selections = fx.ReturnWorldCards(2, 3), fx.ReturnPlayerDiscardToTop(2, 9)
    cards = [
        card("Knot", fx.Sequence((fx.DealProgress(2), *selections, fx.DiscardThenDraw(1)))),
        card("Fork", fx.Modal((fx.Damage(4), fx.SurviveWorld(), fx.Draw(1, 1))), 4),
        card("Pick", fx.Sequence((fx.DealProgress(0, fx.Bonus("Slow", 1)), fx.Draw(2))), 1),
        card("Axe", fx.Sequence((fx.DestroyCardInHand(1, 2), fx.DealProgressAll(2)))),
        card("Dig", fx.Modal((fx.ExileTopWorldCards(1), fx.DealProgress(1))), 1),
        card("Dud", fx.DestroySelf()),
    ]
    hazards = [
        hazard("Log", keywords=("Slow",), discardable=False),
        hazard("Rock", 5, keywords=("Concealed:1",)),
    ]
    for world in toy_world(cards, hazards), archive.preset():
        for seed in range(12):
            # A simulation does not check a built-in bot's actions, so each is put to `step` here.
            game, state = set_up(world, seed), archive.start(world, seed).state
            for action in play_out(game, Player(world, policy).bot_for(seed), 60).actions:
                state, _ = archive.step(state, action)
            assert state == game.state()


def echoing_world():
    return world_with(
        hazard("Wall", 99, discardable=False, on_end_of_turn=fx.SurviveWorld()),
        card("Echo", fx.Draw(player=2)),
        starter_deck=(Copies("Echo", 1), Copies("Med Kit", 1)),
        acts=(Act((Copies("Wall", 1),)),),
    )


def test_a_bot_leaves_a_loop_and_plays_on_and_the_loop_is_an_exploit():
    forecast = archive.simulate(echoing_world(), "greedy", [7])
    # Thirty actions are fifteen heals of 2. Its hp says nothing about the world, so is left out.
    assert forecast.to_dict()["exploits"] == [
        {"seed": "7", "turn": 1, "cards": ["Echo", "Med Kit"], "hp_gained": 30, "energy_gained": 0}
    ]
    assert (forecast.won, forecast.capped, forecast.turns.games, forecast.hp) == (1, 0, 1, None)


def test_a_policy_of_ones_own_is_left_in_its_loop():
    def first(view):
        return archive.legal_actions(view)[0]

    [game] = archive.simulate(echoing_world(), first, [7], action_cap=80).stalled
    assert (game.actions, game.stall) == (80, ("endlessTurn", ("Echo", "Med Kit")))


def test_the_seeds_that_greedy_could_not_finish_by_habit_come_to_an_end():
    forecast = archive.simulate(archive.preset(), "greedy", [494, 571, 1247, 1324])
    assert forecast.capped == 0
    assert [(game.seed, game.status) for game in forecast.exploits] == [(571, "won")]
    assert [game.seed for game in forecast.stuck] == [494, 1247, 1324]


def test_a_soft_lock_is_reported_with_the_hazards_in_hand():
    world = toy_world([card("Push", fx.DealProgress(1))], [hazard("Wall", 99, discardable=False)])
    [game] = archive.simulate(world, "greedy", range(1), action_cap=50).stalled
    assert (game.turns, game.stall) == (50, ("unfinished", ("Wall",)))


def test_a_world_that_floods_a_pile_is_stopped():
    flood = fx.Sequence((fx.AddCard("Push", "playerDrawTop"),) * 60)
    wall = hazard("Wall", 99, discardable=False, on_end_of_turn=flood)
    world = toy_world([card("Push", fx.DealProgress(1))], [wall])
    assert archive.simulate(world, "greedy", range(1)).stalled[0].stall.kind == "pileOverLimit"


def test_recalls_are_counted_by_card_and_reason():
    # Wave takes 2 of the 10 hp a turn, and the fifth blow comes before the passive.
    wave = hazard("Wave", 99, discardable=False, on_end_of_turn=fx.Damage(2))
    decks = {"starter_deck": (Copies("Explore", 4),), "acts": (Act((Copies("Wave", 1),)),)}
    forecast = archive.simulate(world_with(wave, **decks), "greedy", range(3))
    assert forecast.recalls == (("Explore", ("onEndOfTurnPassive", None, "latest"), 3 * 4),)
    assert (forecast.losses, forecast.turns.mean) == ((("hp", 0, 3),), 5)


def test_spawned_workers_give_the_same_result(greedy, monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda: spawn)
    done = []
    forecast = archive.simulate(archive.preset(), seeds=range(1, 201), jobs=2, advance=done.append)
    assert (forecast, sum(done)) == (greedy, 200)


def test_a_comparison_is_the_variant_less_the_base(greedy):
    same = archive.compare(greedy, greedy)
    assert (same.wins.change.value, same.turns.change, same.hp.change) == (0, (0, 0, 0), (0, 0, 0))
    assert same.wins.change.low < 0 < same.wins.change.high

    def ended_by(*passive):
        return archive.simulate(world_with(passive=fx.Sequence(passive)), seeds=range(20))

    difference = archive.compare(ended_by(fx.SurviveWorld()), ended_by(fx.Damage(99)))
    assert (difference.wins.change.value, difference.won_only_in_base) == (-1, 20)
    assert (difference.turns, difference.hp.change) == ((1, 1, (0, 0, 0)), (-99, -99, -99))


# The roots of (won / games - p)² = 1.96² × p(1 - p) / games.
@pytest.mark.parametrize(
    ("won", "games", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_wilson_intervals(won, games, low, high):
    assert statistics.wilson(won / games, 1 / games) == pytest.approx(
        (won / games, low, high), abs=5e-5
    )


def test_paired_rates():
    # (10.5 - 4.5) / 102 ± 1.96 × sqrt(15 - 36 / 102) / 102
    assert statistics.paired_rates(10, 4, 100) == pytest.approx((0.06, -0.0147, 0.1324), abs=5e-5)


@pytest.mark.parametrize(("pairs", "t"), [(2, 12.706), (6, 2.571), (10, 2.262), (100, 1.984)])
def test_paired_means_use_students_t(pairs, t):
    # Half are 1 and half are 3, so the standard error is 1 / sqrt(pairs - 1).
    half = t / (pairs - 1) ** 0.5
    estimate = statistics.paired_means([1, 3] * (pairs // 2))
    assert estimate == pytest.approx((2, 2 - half, 2 + half), abs=1e-3)


def test_percentiles_are_by_nearest_rank():
    values = [15, 20, 35, 40, 50]
    assert [statistics.percentile(values, p) for p in (5, 30, 40, 50, 100)] == [15, 20, 20, 35, 50]
