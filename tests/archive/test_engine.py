"""The base rules, above all those that no reference game reaches."""

from itertools import combinations, permutations, product

import pytest

from tests.archive.toys import card, hazard, ids, laid_out, names, only, rolls_used, world_with
from tide import archive
from tide.archive import (
    ChooseBoon,
    DiscardHazard,
    EndTurn,
    IllegalActionError,
    PlayCard,
    Refusal,
    step,
)
from tide.archive import effects as fx
from tide.archive.engine.dice import Dice, seeded
from tide.archive.engine.legal import count_legal
from tide.archive.events import GameEnded
from tide.archive.records import event_data, state_data

STOCK = ["Explore"] * 8
CALM = "Drowned Index"


def after_discarding(effect, *templates, world_fields=None, **piles):
    world = world_with(hazard("Trap", on_discarded=effect), *templates, **(world_fields or {}))
    before = laid_out(world, hand=["Trap"], **piles)
    return before, step(before, DiscardHazard("0")).state


def test_the_generator_gives_the_published_check_values():
    assert seeded(1) == (2527132011, 2339934983, 536059379, 3120657311)
    dice = Dice(seeded(1))
    assert [dice.roll() * 2**32 for _ in range(3)] == [3692757009, 1691299961, 1209510930]
    assert Dice(seeded(1)).shuffled(range(10)) == (4, 5, 7, 6, 1, 9, 0, 2, 3, 8)
    assert ids(archive.start(archive.preset(), 1).state.hand) == [14, 15, 4, 5, 7, 6]


@pytest.mark.parametrize("seed", [-1, 2**32])
def test_a_seed_has_32_bits(seed):
    with pytest.raises(ValueError, match="32 bits"):
        archive.start(archive.preset(), seed)


def test_a_step_leaves_the_old_state_as_it_was():
    before = archive.start(archive.preset(), 1).state
    snapshot = state_data(before)
    hit = PlayCard("4", target_id="14")
    assert step(before, hit) == step(before, hit)
    assert state_data(before) == snapshot


HAND = ["Door", CALM, "Explore", "Sprint", "Barricade", "Adrenaline", "Panic", "Summon Door"]


@pytest.mark.parametrize(
    ("action", "refusal"),
    [
        (ChooseBoon("Shelf Map"), "no-offer"),
        (PlayCard("99"), "not-in-hand"),
        (DiscardHazard("99"), "not-in-hand"),
        (PlayCard("0"), "not-a-player-card"),
        (DiscardHazard("2"), "not-a-hazard"),
        (DiscardHazard("0"), "not-discardable"),
        (PlayCard("7"), "not-enough-energy"),
        (PlayCard("3"), "bad-choice"),
        (PlayCard("3", choice=2), "bad-choice"),
        (PlayCard("2", choice=1, target_id="0"), "bad-choice"),
        (PlayCard("2"), "bad-target"),
        (PlayCard("2", target_id="3"), "bad-target"),
        (PlayCard("3", choice=1, target_id="0"), "bad-target"),
        (PlayCard("3", choice=0, target_id="0"), "bad-target"),
        (PlayCard("5"), "bad-discard"),
        (PlayCard("5", discard_id="5"), "bad-discard"),
        (PlayCard("5", discard_id="1"), "bad-discard"),
        (PlayCard("6"), "bad-return"),
        (PlayCard("6", return_ids=("1", "1")), "bad-return"),
        (PlayCard("4", target_id="0", return_ids=("2",)), "bad-return"),
        (PlayCard("2", target_id="0", recall_ids=("8",)), "bad-recall"),
    ],
)
def test_an_illegal_action_is_refused_by_name(action, refusal):
    with pytest.raises(IllegalActionError) as refused:
        step(laid_out(hand=HAND, discard=["Explore"]), action)
    assert refused.value.refusal == refusal


def test_a_refusal_says_what_would_be_allowed():
    with pytest.raises(IllegalActionError) as refused:
        step(laid_out(hand=HAND), PlayCard("2", target_id="3"))
    assert str(refused.value) == (
        "Explore needs 1 of Door [0], Drowned Index [1] as its targetId, and was given 3."
    )


def test_nothing_is_legal_once_the_game_is_over():
    with pytest.raises(IllegalActionError) as refused:
        step(laid_out(status="won"), EndTurn())
    assert refused.value.refusal is Refusal.GAME_OVER


@pytest.mark.parametrize(
    ("effect", "playable"),
    [
        (fx.SurviveWorld(), False),
        (fx.Sequence((fx.GainCard("Panic"), fx.Heal(1))), False),
        (fx.Sequence((fx.Heal(1), fx.GainCard("Panic"))), True),
        (fx.Modal((fx.ForceDestroy(1), fx.DestroySelf())), False),
        (fx.Modal((fx.ForceDestroy(1), fx.Heal(1))), True),
        (fx.Draw(player=1, world=1), True),
    ],
)
def test_a_card_that_opens_with_a_hook_only_effect_is_unplayable(effect, playable):
    state = laid_out(world_with(card("Odd", effect)), hand=["Odd"])
    assert (count_legal(state.view()) > 1) == playable
    if not playable:
        with pytest.raises(IllegalActionError) as refused:
            step(state, PlayCard("0"))
        assert refused.value.refusal is Refusal.NOT_PLAYABLE


def test_the_legal_actions_are_those_that_step_accepts():
    tangle = fx.Sequence(
        (
            fx.Modal((fx.DiscardThenDraw(1), fx.DealProgress(0, fx.Bonus("Slow", 1)))),
            fx.ReturnWorldCards(0, 2),
            fx.ReturnWorldCards(1, 3),
            fx.ReturnPlayerDiscardToTop(0, 2),
        )
    )
    hand = ["Tangle", "Med Kit", "Door", "Borrowed Catastrophe"]
    state = laid_out(world_with(card("Tangle", tangle)), hand=hand, discard=["Panic", "Sprint"])
    sets = [chosen for size in range(4) for chosen in combinations("123", size)]
    lists = [chosen for size in range(3) for chosen in permutations("045", size)]
    plays = product("01", [None, 0, 1], [None, *"123"], [None, *"012"], sets, lists)
    accepted = []
    for action in [*(PlayCard(*play) for play in plays), *map(DiscardHazard, "0123"), EndTurn()]:
        try:
            step(state, action)
        except IllegalActionError:
            continue
        accepted.append(action)
    # Tangle: 2 branches × 3 sets of hazards × 5 lists of discards. Then three plain actions.
    listed = archive.legal_actions(state)
    assert len(accepted) == len(listed) == count_legal(state.view()) == 2 * 3 * 5 + 3
    assert set(listed) == set(accepted)


def test_a_card_can_redraw_itself():
    before = laid_out(hand=["Adrenaline", "Med Kit"])
    assert sorted(ids(step(before, PlayCard("0", discard_id="1")).state.hand)) == [0, 1]


def test_an_exhausting_card_leaves_the_game():
    after, _ = step(laid_out(hand=["Summon Door"], energy=6), PlayCard("0"))
    assert (after.hand, after.player_discard, after.energy) == ((), (), 0)
    assert names(after.world_draw) == ["Door"]


def test_clearing_the_walker_gives_summon_door():
    before = laid_out(hand=["The Walker", "Explore"], progress={"0": 9})
    assert names(step(before, PlayCard("1", target_id="0")).state.player_draw) == ["Summon Door"]


def test_a_hit_that_falls_short_runs_on_partial_clear():
    thorn = hazard("Thorn", 3, keywords=("Obstructed:2",), on_partial_clear=fx.Damage(1))
    state = laid_out(world_with(thorn), hand=["Thorn", "Explore", "Explore"])
    state, _ = step(state, PlayCard("1", target_id="0"))
    assert (state.hp, state.progress) == (9, {"0": 2})
    state, _ = step(state, PlayCard("2", target_id="0"))
    assert (state.hp, state.hand) == (9, ())


def test_progress_stays_on_a_hazard_that_is_returned_and_redrawn():
    state = laid_out(hand=[CALM, "Explore", "Panic", "Explore"])
    state, _ = step(state, PlayCard("1", target_id="0"))
    state, _ = step(state, PlayCard("2", return_ids=("0",)))
    state, _ = step(state, PlayCard("3", target_id="0"))
    assert (state.hand, len(state.offers)) == ((), 1)


def test_destroy_self_runs_no_other_hook():
    hurt = fx.Damage(5)
    mist = hazard("Mist", on_end_of_turn=fx.DestroySelf(), on_cleared=hurt, on_discarded=hurt)
    before = laid_out(world_with(mist), hand=["Mist", CALM], draw=STOCK)
    after, _ = step(before, EndTurn())
    assert "Mist" not in names(after.hand)
    assert after.hp == 10


def test_destroy_self_does_nothing_once_the_hazard_has_gone():
    before, after = after_discarding(fx.DestroySelf())
    assert after == before._replace(hand=())


@pytest.mark.parametrize(
    ("template", "dest", "pile", "order"),
    [
        ("Panic", "playerDiscard", "player_discard", [5, 2]),
        ("Panic", "playerDrawTop", "player_draw", [5, 1]),
        ("Door", "worldDrawTop", "world_draw", [5, 3, 4]),
        # Seed 1 rolls 0.860 and 0.394: place 2 stays, then places 1 and 0 swap.
        ("Door", "worldDraw", "world_draw", [3, 5, 4]),
    ],
)
def test_add_card_mints_to_each_destination(template, dest, pile, order):
    piles = {"draw": ["Sprint"], "discard": ["Sprint"], "world_draw": [CALM, CALM]}
    _, after = after_discarding(fx.AddCard(template, dest), **piles)
    assert ids(getattr(after, pile)) == order


def test_the_threat_is_world_data():
    add = fx.AddThreatToWorldDeck()
    assert names(after_discarding(add)[1].world_draw) == ["The Same Footprint"]
    assert after_discarding(add, world_fields={"threat": None})[1].world_draw == ()


@pytest.mark.parametrize(
    "effect",
    [
        fx.ReturnWorldCards(1, 1),
        fx.ReturnPlayerDiscardToTop(1, 1),
        fx.DealProgress(1),
        fx.DiscardThenDraw(1),
    ],
)
def test_a_hook_has_no_selections_not_even_those_of_the_card_that_set_it_off(effect):
    world = world_with(
        hazard("Trap", 1, on_cleared=effect),
        card("All", fx.Sequence((fx.DealProgress(1), fx.ReturnWorldCards(0, 1)))),
    )
    before = laid_out(world, hand=["Trap", "All", CALM], draw=STOCK, discard=["Panic"])
    _, events = step(before, PlayCard("1", target_id="0", return_ids=("2",)))
    assert [type(event).__name__ for event in events] == [
        "CardPlayed",
        "ProgressDealt",
        "HazardCleared",
        "WorldCardsReturned",
    ]


def test_a_modal_in_a_hook_takes_its_first_branch():
    assert after_discarding(fx.Modal((fx.Damage(1), fx.Damage(5))))[1].hp == 9


def test_a_sequence_runs_on_after_the_game_is_lost():
    _, after = after_discarding(fx.Sequence((fx.Damage(12), fx.Heal(5))))
    assert (after.hp, after.status, after.cause) == (3, "lost", "hp")


def test_two_picks_from_one_offer_may_be_the_same_boon():
    _, state = after_discarding(fx.OfferBoon("tidal-boons", 9, 2, b_to_discard=True))
    assert len(state.offers[0].boons) == count_legal(state.view()) == 5
    for action, refusal in (EndTurn(), "boon-pending"), (ChooseBoon("Panic"), "not-offered"):
        with pytest.raises(IllegalActionError) as refused:
            step(state, action)
        assert refused.value.refusal == refusal
    for _ in range(2):
        state, _ = step(state, ChooseBoon("Shelf Map"))
    assert (state.offers, state.hand) == ((), ())
    assert ids(state.player_discard) == [2, 1]


def test_offers_are_taken_oldest_first():
    both = fx.Sequence((fx.OfferBoon("a", 1, 1), fx.OfferBoon("b", 1, 1)))
    sets = {"a": ("Panic",), "b": ("Sprint",)}
    _, state = after_discarding(both, world_fields={"boon_sets": sets})
    assert state_data(state)["offer"] == ["Panic"]
    assert state_data(step(state, ChooseBoon("Panic")).state)["offer"] == ["Sprint"]


@pytest.mark.parametrize(("set_id", "rolls"), [("empty", 1), ("unknown", 0)])
def test_an_empty_or_unknown_set_offers_nothing(set_id, rolls):
    fields = {"boon_sets": {"empty": ()}}
    before, after = after_discarding(fx.OfferBoon(set_id, 3, 1), world_fields=fields)
    assert (after.offers, rolls_used(before, after)) == ((), rolls)


def test_rarity_is_rolled_among_those_in_the_set():
    # Seed 1 rolls 0.860, which is past rare's share of 12 / (12 + 3).
    gems = [card(rarity, fx.Heal(1), rarity=rarity) for rarity in ("rare", "legendary")]
    fields = {"boon_sets": {"gems": ("rare", "legendary")}}
    before, after = after_discarding(fx.OfferBoon("gems", 2, 1), *gems, world_fields=fields)
    assert (state_data(after)["offer"], rolls_used(before, after)) == (["legendary", "rare"], 4)


@pytest.mark.parametrize(
    ("held", "hazards", "status"),
    [(0, 2, "playing"), (1, 3, "playing"), (2, 3, "playing"), (5, 6, "lost"), (6, 6, "lost")],
)
def test_the_hazards_drawn_depend_on_those_held(held, hazards, status):
    before = laid_out(hand=[CALM] * held, draw=STOCK, world_draw=[CALM] * 3)
    after, _ = step(before, EndTurn())
    assert (names(after.hand).count(CALM), len(after.hand), after.status) == (hazards, 6, status)
    assert after.cause == ("noPlayerCards" if status == "lost" else None)


@pytest.mark.parametrize(
    ("brace", "snatch", "cards", "brace_left"),
    [(0, 1, 4, 0), (3, 1, 5, 2), (1, 3, 3, 0), (0, 9, 0, 0)],
)
def test_brace_cancels_snatches_one_for_one(brace, snatch, cards, brace_left):
    after, _ = step(laid_out(hand=[CALM], draw=STOCK, brace=brace, snatch=snatch), EndTurn())
    assert (len(after.hand) - 1, after.brace, after.snatch) == (cards, brace_left, 0)
    assert ids(after.hand) == sorted(ids(after.hand))
    assert (after.status, after.player_discard) == ("playing", ())


def test_brace_stops_no_damage():
    after, _ = step(laid_out(hand=["Misfiled Century"], brace=1), DiscardHazard("0"))
    assert (after.hp, after.brace) == (9, 1)


def test_a_hook_that_ends_the_game_skips_the_rest_of_the_turn():
    world = world_with(hazard("Doom", on_end_of_turn=fx.Damage(10)))
    before = laid_out(world, hand=["Doom", "Misfiled Century", "Explore"])
    after, events = step(before, EndTurn())
    assert (after.hand, after.world_draw) == (before.hand, ())
    assert event_data(events[-1]) == {"type": "GameEnded", "status": "lost", "cause": "hp"}


def test_a_passive_that_ends_the_game_starts_no_turn():
    before = laid_out(world_with(passive=fx.SurviveWorld()), hand=["Explore"], draw=STOCK)
    after, events = step(before, EndTurn())
    assert (after.hand, after.energy) == ((), 1)
    assert only(events, GameEnded) == [GameEnded("won", None)]


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        (["Wall", "Mark the Shelf"], "exhausted"),
        (["Wall", "Summon Door"], None),
        ([CALM, "Mark the Shelf"], None),
    ],
)
def test_exhausted_is_nothing_left_to_draw_play_or_discard(hand, cause):
    before = laid_out(world_with(hazard("Wall", discardable=False)), hand=hand)
    assert step(before, EndTurn()).state.cause == cause


DOOR = fx.AddWorldCardToDeck("Door")


@pytest.mark.parametrize(
    ("effect", "cause"),
    [
        (fx.Heal(1), "worldLivelock"),
        (DOOR, None),
        (fx.Modal((fx.Heal(1), DOOR)), None),
        (fx.Sequence((fx.Sequence((DOOR,)),)), "worldLivelock"),
    ],
)
def test_livelock_is_no_hazard_left_and_no_card_to_bring_one(effect, cause):
    before = laid_out(world_with(card("Key", effect)), draw=[*STOCK, "Key"])
    assert step(before, EndTurn()).state.cause == cause


def test_an_act_begins_only_when_a_hazard_is_needed():
    before = laid_out(draw=STOCK, world_draw=[CALM, CALM], later=[["Door"]])
    first, _ = step(before, EndTurn())
    second, _ = step(first, EndTurn())
    assert (first.act, first.world_draw, second.act) == (0, (), 1)


def test_a_pile_may_not_grow_past_its_limit():
    with pytest.raises(IllegalActionError, match="1,000") as refused:
        after_discarding(fx.GainCard("Panic"), discard=["Panic"] * 1000)
    assert refused.value.refusal is Refusal.PILE_OVER_LIMIT
