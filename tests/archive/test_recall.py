"""The core slice: both recall effects and the passive (REQ-TIDAL-9 to 18 and 52 to 54)."""

import pytest

from tests.archive.toys import card, hazard, ids, laid_out, names, only, rolls_used, world_with
from tide.archive import DiscardHazard, EndTurn, IllegalActionError, PlayCard, Refusal, step
from tide.archive import effects as fx
from tide.archive.engine.legal import openings
from tide.archive.engine.outlook import tide_outlook
from tide.archive.events import PlayerDiscardRecalled
from tide.archive.records import event_data

# Ids 1 to 6 when one hazard is in hand. Their costs are 1, 0, 0, 6, 0 and 6.
PILE = ["Sprint", "Explore", "Panic", "Summon Door", "Panic", "Summon Door"]
STOCK = ["Explore"] * 6
HAZARDS = ["Drowned Index"] * 4


def holding_wave(effect, discard=PILE):
    world = world_with(hazard("Wave", on_discarded=effect))
    return laid_out(world, hand=["Wave"], discard=discard)


def marked(state):
    """The top discard becomes unlike any fresh copy of its template."""
    special = state.player_discard[0]._replace(modified=True, exhaust=True)
    return state._replace(player_discard=(special, *state.player_discard[1:])), special


def test_a_chosen_discard_goes_on_top_as_the_same_card():
    before, special = marked(
        laid_out(hand=["Mark the Shelf"], draw=["Sprint"], discard=["Explore", "Panic"])
    )
    after, _ = step(before, PlayCard("0", recall_ids=("2",)))
    assert after.player_draw[0] is special
    assert ids(after.player_draw) == [2, 1]
    assert ids(after.player_discard) == [0, 3]
    assert after.next_id == before.next_id


def test_chosen_discards_keep_the_order_of_choosing():
    world = world_with(card("Sort", fx.ReturnPlayerDiscardToTop(1, 3)))
    before = laid_out(world, hand=["Sort"], discard=PILE)
    after, events = step(before, PlayCard("0", recall_ids=("3", "1", "4")))
    assert ids(after.player_draw) == [3, 1, 4]
    assert [event_data(event) for event in only(events, PlayerDiscardRecalled)] == [
        {
            "type": "PlayerDiscardRecalled",
            "cardIds": ["3", "1", "4"],
            "templateIds": ["Panic", "Sprint", "Summon Door"],
            "source": "playerSelected",
            "dest": "playerDrawTop",
            "by": {"trigger": "played", "cardId": "0", "templateId": "Sort"},
        }
    ]


@pytest.mark.parametrize("recall_ids", [(), ("0",)])
def test_a_card_is_unplayable_if_its_min_cannot_be_met(recall_ids):
    state = laid_out(hand=["Mark the Shelf"])
    assert openings(state.view()) == []
    with pytest.raises(IllegalActionError) as refused:
        step(state, PlayCard("0", recall_ids=recall_ids))
    assert refused.value.refusal is Refusal.BAD_RECALL


@pytest.mark.parametrize("discard", [[], ["Explore"]])
def test_choosing_no_discard_does_nothing(discard):
    before = laid_out(hand=["Shelf Map", "Door"], discard=discard)
    after, events = step(before, PlayCard("0", target_id="1"))
    assert after.player_draw == ()
    assert only(events, PlayerDiscardRecalled) == []


def test_a_chosen_discard_that_was_shuffled_away_is_skipped():
    effect = fx.Sequence((fx.Draw(player=1), fx.ReturnPlayerDiscardToTop(1, 1)))
    before = laid_out(world_with(card("Dig", effect)), hand=["Dig"], discard=["Explore"])
    after, events = step(before, PlayCard("0", recall_ids=("1",)))
    assert sorted(ids(after.hand + after.player_draw)) == [0, 1]
    assert only(events, PlayerDiscardRecalled) == []


@pytest.mark.parametrize(
    ("policy", "count", "top_first"),
    [
        ("latest", 1, [1]),
        ("latest", 9, [1, 2, 3, 4, 5, 6]),
        ("lowestCost", 4, [2, 3, 5, 1]),
        ("highestCost", 3, [4, 6, 1]),
        ("panicFirst", 1, [3]),
        ("panicFirst", 3, [3, 1, 2]),
        # Seed 1 rolls 0.860, 0.394 and 0.282: places 5 of 6, 1 of 5 and 1 of 4.
        ("random", 3, [6, 2, 3]),
    ],
)
def test_each_policy_picks_in_its_order(policy, count, top_first):
    before = holding_wave(fx.RecallPlayerDiscard(count, policy))
    after, events = step(before, DiscardHazard("0"))
    assert ids(after.player_draw) == top_first
    assert ids(after.player_discard) == [n for n in range(1, 7) if n not in top_first]
    assert rolls_used(before, after) == (count if policy == "random" else 0)
    [recalled] = map(event_data, only(events, PlayerDiscardRecalled))
    assert recalled["cardIds"] == [str(n) for n in top_first]
    assert recalled["templateIds"] == [PILE[n - 1] for n in top_first]
    assert (recalled["source"], recalled["dest"]) == (policy, "playerDrawTop")


def test_the_default_is_one_latest_card_kept_whole():
    before, special = marked(holding_wave(fx.RecallPlayerDiscard()))
    after, _ = step(before, DiscardHazard("0"))
    assert len(after.player_draw) == 1
    assert after.player_draw[0] is special


def test_panic_first_falls_back_to_the_latest():
    before = holding_wave(fx.RecallPlayerDiscard(policy="panicFirst"), ["Sprint", "Explore"])
    assert names(step(before, DiscardHazard("0")).state.player_draw) == ["Sprint"]


def test_a_random_recall_rolls_even_for_a_lone_card():
    before = holding_wave(fx.RecallPlayerDiscard(2, "random"), ["Sprint"])
    assert rolls_used(before, step(before, DiscardHazard("0")).state) == 1


@pytest.mark.parametrize("policy", ["latest", "random", "lowestCost", "highestCost", "panicFirst"])
def test_an_empty_discard_is_left_alone(policy):
    before = holding_wave(fx.RecallPlayerDiscard(policy=policy), [])
    after, events = step(before, DiscardHazard("0"))
    assert after == before._replace(hand=())
    assert only(events, PlayerDiscardRecalled) == []


def test_the_passive_returns_a_card_of_the_turn_just_ended():
    hand = ["Wandering Stacks", "Med Kit", "Sprint"]
    before = laid_out(hand=hand, draw=STOCK, discard=["Panic"], world_draw=HAZARDS)
    after, events = step(before, EndTurn())
    assert [type(event).__name__ for event in events] == [
        "TurnEnded",
        "PlayerDiscardRecalled",
        "CardsDiscarded",
        "PlayerDiscardRecalled",
        "TurnStarted",
        "HazardsDrawn",
        "CardsDrawn",
    ]
    by_hook, by_passive = only(events, PlayerDiscardRecalled)
    assert (names(by_hook.cards), by_hook.by.trigger) == (["Panic"], "onEndOfTurn")
    assert (ids(by_passive.cards), by_passive.by.trigger) == ([1], "onEndOfTurnPassive")
    assert names(after.hand)[3:] == ["Med Kit", "Panic", "Explore"]


def test_a_world_with_no_passive_recalls_nothing():
    world = world_with(passive=fx.Nothing())
    before = laid_out(world, hand=["Med Kit"], draw=STOCK, world_draw=HAZARDS)
    after, events = step(before, EndTurn())
    assert only(events, PlayerDiscardRecalled) == []
    assert names(after.player_discard) == ["Med Kit"]


def test_the_outlook_names_what_ending_the_turn_would_return():
    state = laid_out(hand=["Wandering Stacks", "Med Kit"], discard=["Panic"], world_draw=HAZARDS)
    outlook = tide_outlook(state)
    assert [names(recall.cards) for recall in outlook.certain] == [["Panic"], ["Med Kit"]]
    assert outlook.by_chance == 0


@pytest.mark.parametrize(
    ("hook", "hidden"), [(fx.RecallPlayerDiscard(policy="random"), 2), (fx.Draw(player=1), 1)]
)
def test_the_outlook_gives_away_no_roll_and_no_draw(hook, hidden):
    world = world_with(hazard("Wave", on_end_of_turn=hook))
    assert tide_outlook(laid_out(world, hand=["Wave"], draw=STOCK, discard=PILE)) == ((), hidden)
