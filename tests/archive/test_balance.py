"""The search policy, comparisons, rewards, the gate, and work that is stopped."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import tide
from tests.archive.toys import card, hazard, laid_out, world_with
from tide import archive
from tide.archive import effects as fx
from tide.archive import events
from tide.archive.bots import player, practice
from tide.archive.bots.search import imagine
from tide.archive.engine.dice import Dice, seeded
from tide.archive.world import Act, Copies, World

FEW = "archive", "simulate", "--games", 10, "--jobs", 1


@pytest.fixture(autouse=True)
def short_practice(monkeypatch):
    monkeypatch.setattr(practice, "PRACTICE_GAMES", 40)
    monkeypatch.setattr(player, "_practices", {})


def first_action(view):
    return archive.legal_actions(view)[0]


def one_act(starter, hazards, *others, **fields):
    templates = {each.id: each for each in (*starter, *hazards, *others)}
    starter, hazards = (
        tuple(Copies(each.id, copies) for each, copies in deck.items())
        for deck in (starter, hazards)
    )
    return World("toy", templates, starter, (Act(hazards),), **fields)


def shelf_world():
    """The Key lands in the discards of a long deck, and the Gate kills in three turns."""
    gifts = fx.Sequence((fx.GainCard("Key"), fx.OfferBoon("gifts", 2, 1)))
    hooks = {"on_cleared": fx.SurviveWorld(), "on_end_of_turn": fx.Damage(4)}
    return one_act(
        {card("Dud", fx.DestroySelf()): 40},
        {hazard("Chest", on_discarded=gifts): 1, hazard("Gate", 5, discardable=False, **hooks): 1},
        card("Key", fx.DealProgress(5)),
        card("Snack", fx.Heal(1)),
        archive.preset().templates["Mark the Shelf"],
        boon_sets={"gifts": ("Snack", "Mark the Shelf")},
    )


def counts_of(forecast, name):
    return next(row for row in forecast.cards if row.card == name)


def test_search_takes_and_plays_mark_the_shelf_where_it_wins_the_game():
    greedy, search = (archive.simulate(shelf_world(), p, range(4)) for p in ("greedy", "search"))
    assert (greedy.won, counts_of(greedy, "Mark the Shelf")[1:4]) == (0, (4, 0, 0))
    assert (search.won, counts_of(search, "Mark the Shelf")[1:3]) == (4, (4, 4))


BLOOD = card("Blood", fx.Sequence((fx.Damage(2), fx.GainEnergy(2))))
SWEAT = card("Sweat", fx.Sequence((fx.Damage(3), fx.GainEnergy(4))))
KEY = card("Key", fx.DealProgress(9), 7)
WINS = {"discardable": False, "on_cleared": fx.SurviveWorld()}
GATE = hazard("Gate", 9, on_end_of_turn=fx.Damage(20), **WINS)
CHEST = hazard("Chest", 3, on_cleared=fx.Sequence((fx.Damage(3), fx.AddPlayerCardToTop("Key"))))


@pytest.mark.parametrize(
    "world",
    [
        one_act({BLOOD: 3, KEY: 1}, {GATE: 1}),
        one_act({BLOOD: 1, SWEAT: 1, KEY: 1}, {GATE: 1}),
        one_act(
            {card("Push", fx.DealProgress(1)): 4},
            {replace(GATE, on_end_of_turn=fx.Damage(3)): 1, CHEST: 1},
            replace(KEY, energy_cost=0),
        ),
    ],
    ids=["copies of a card", "different cards", "a hazard"],
)
def test_search_follows_through_on_moves_that_greedy_counts_as_losses(world):
    assert [archive.simulate(world, p, range(6)).won for p in ("greedy", "search")] == [0, 6]


def test_the_ladder_runs_from_mistakes_to_search():
    rungs = archive.ladder(shelf_world(), range(3)).to_dict()["ladder"]
    assert [(rung["policy"], rung["mistakes"]) for rung in rungs] == [
        *(("greedy", share) for share in (0.75, 0.5, 0.25, 0)),
        ("search", 0),
    ]
    assert [rung["won"] for rung in rungs[-2:]] == [0, 3]


def test_an_imagined_game_looks_the_same_and_keeps_what_the_player_saw_put_on_top():
    world = world_with(
        hazard("Fog", keywords=("Concealed:3",)), hazard("Mist", keywords=("Concealed:3",))
    )
    piles = {"draw": ["Sprint", "Panic", "Explore"], "discard": ["Med Kit"], "later": [["Door"]]}
    state = laid_out(world, hand=["Fog", "Mark the Shelf"], world_draw=["Mist", "Door"], **piles)
    view = archive.step(state, archive.PlayCard("1", recall_ids=("5",))).state.view()
    deals = [imagine(world, view, Dice(seeded(seed))) for seed in range(40)]
    assert all(deal.view()[:-1] == view[:-1] for deal in deals)
    assert {deal.player_draw[0].template.id for deal in deals} == {"Med Kit"}
    assert {deal.player_draw[1].template.id for deal in deals} == {"Sprint", "Panic", "Explore"}
    assert {deal.hand[0].template.id for deal in deals} == {"Fog", "Mist"}


def test_counts_of_cards_and_acts_match_games_played_step_by_step():
    def choose(view):  # local, so that no worker can be sent it
        return archive.legal_actions(view)[0]

    seen, reached, cleared = Counter(), Counter(), Counter()
    for seed in range(8):
        state, actions = archive.start(archive.preset(), seed).state, 0
        while state.status == "playing" and actions < 60:
            (state, happened), actions = archive.step(state, choose(state.view())), actions + 1
            for event in happened:
                if isinstance(event, events.BoonOffered):
                    seen.update((boon.id, "offered") for boon in event.boons)
                elif isinstance(event, events.BoonChosen | events.CardPlayed):
                    what = "picked" if isinstance(event, events.BoonChosen) else "played"
                    seen[event.card.template.id, what] += 1
        reached.update(range(state.act + 1))
        cleared.update(range(state.act + (state.status == "won")))
    data = archive.simulate(archive.preset(), choose, range(8), action_cap=60, jobs=2).to_dict()
    assert {what for _, what in seen} == {"offered", "picked", "played"}
    for row in data["cards"]:
        assert all(row[what] == seen[row["card"], what] for what in ("offered", "picked", "played"))
    assert data["acts"] == [
        {"act": a, "reached": reached[a], "cleared": cleared[a]} for a in range(3)
    ]


def test_mistakes_replace_their_share_of_moves():
    view = laid_out(hand=["Med Kit"]).view()
    bot = player.Player(archive.preset(), first_action, mistakes=0.4).bot_for(1)
    # A random move is the right one half the time. The deviation of the count is 13.
    assert sum(bot.choose(view) == archive.EndTurn() for _ in range(1000)) == pytest.approx(
        200, abs=40
    )


def verdict_on(values, cap=500, games=30):
    worlds = archive.preset(), archive.preset(values=values)
    return archive.compare(
        *(archive.simulate(w, seeds=range(games), action_cap=cap) for w in worlds)
    )


def test_a_verdict_says_when_the_edited_card_was_never_played():
    dear = {"Mark the Shelf.energyCost": 99}
    assert verdict_on(dear, games=5).verdicts == ("untested",) * 3
    assert verdict_on({}, games=5).verdicts == ("same",) * 3
    both = verdict_on({**dear, "Med Kit.energyCost": 99}, games=10)
    assert (both.verdicts.hp, both.never_played) == ("lower", ("Mark the Shelf",))
    assert both.never_played_in_variant == ("Med Kit",)


def test_an_unplayed_card_is_named_when_only_its_count_or_rarity_is_edited():
    more = verdict_on({"starterDeck.Panic": 4, "starterDeck.Explore": 4}, games=3)
    assert (more.never_played, more.verdicts.wins) == (("Panic",), "unclear")
    rarer = verdict_on({"Mark the Shelf.rarity": "rare"}, games=3)
    assert (rarer.never_played, rarer.verdicts.wins) == (("Mark the Shelf",), "untested")


def test_an_edit_to_a_hook_that_never_ran_is_not_passed_off_as_tested(run):
    words = run(*FEW, "--vs", "The Walker.onCleared=None").words
    assert "ends every game of the variant just as in the base" in words
    assert "untested" in words


def test_a_new_boon_that_is_never_played_is_untested():
    dud = {"kind": "player", "name": "Dud", "effect": {"kind": "None"}}
    assert (
        verdict_on({"Dud": dud, "boonSets.tidal-boons.6": "Dud"}, games=5).verdicts.wins
        == "untested"
    )


def test_a_verdict_says_when_capped_games_decide_it():
    longer = verdict_on({"acts.1.cards.Wandering Stacks": 9}, cap=75)
    assert (longer.wins.change.high < 0, longer.verdicts.wins) == (True, "capped")


def test_a_reward_is_forced_and_banned_on_the_same_seeds():
    world = shelf_world()
    world = replace(world, templates={**world.templates, "Snack": card("Snack", fx.Heal(3))})
    [snack, shelf] = archive.worth(world, "greedy", range(4)).to_dict()["worth"]
    # Without the Snack, the Gate's 4 a turn leave -2 hp.
    assert (snack["gained"], snack["hp"]["banned"], snack["hp"]["forced"]) == (4, -2, -3)
    assert (shelf["gained"], shelf["played"], shelf["wins"]["verdict"]) == (4, 0, "untested")


def test_a_reward_that_is_given_outright_is_withheld_when_banned():
    world = one_act(
        {card("Push", fx.DealProgress(1)): 2},
        {
            hazard("Box", 1, on_cleared=fx.GainCard("Wings"), on_discarded=fx.Damage(9)): 1,
            hazard("Doom", 99, discardable=False, on_end_of_turn=fx.Damage(5)): 1,
        },
        card("Wings", fx.Sequence((fx.Heal(1), fx.SurviveWorld()))),
    )
    [wings] = archive.worth(world, "greedy", range(10)).rewards
    assert (wings.difference.wins[:2], wings.difference.verdicts.wins) == ((0, 1), "higher")


def test_the_report_keeps_its_longer_tables_for_details(run):
    short, long = run(*FEW).out, run(*FEW, "--details").out
    assert len(short.splitlines()) <= 30
    assert all(title in long and title not in short for title in ("Turns ended", "Discarded"))


def test_every_vs_is_compared(run):
    edits = "Med Kit.effect.amount=0", "Med Kit.effect.amount=9"
    arguments = *FEW, "--vs", edits[0], "--vs", edits[1]
    data = run(*arguments, "--format", "json").json
    assert [each["difference"]["hp"]["verdict"] for each in data["comparisons"]] == [
        "lower",
        "higher",
    ]
    assert data["difference"] == data["comparisons"][1]["difference"]
    assert all(edit in run(*arguments).words for edit in edits)


@pytest.mark.parametrize(
    ("expected", "status"),
    [
        ("100..100", 0),
        ("90%..", 0),
        ("..99.9", 1),
        ("0.5..1", 1),
        ("90..80", 2),
        ("90", 2),
        ("..", 2),
    ],
)
def test_the_gate_includes_both_its_ends(run, expected, status):
    result = run(*FEW, "--expect-wins", expected, "--format", "json")
    assert result.status == status
    assert status == 2 or result.json["expect_wins"]["ok"] == (status == 0)
    assert ("50..100" in result.err) == (expected == "0.5..1")


def test_the_gate_holds_a_variant_too(run):
    result = run(*FEW, "--expect-wins", "90..100", "--vs", "Door.cost=999", "--max-actions", 90)
    assert (result.status, result.out.startswith("Failed: ")) == (1, True)


@pytest.mark.parametrize("stop", [KeyboardInterrupt, tide.WorkerLostError])
def test_stopped_work_keeps_the_seeds_that_every_world_has_played(stop):
    def progress(done, total):
        if done > total // 10:
            raise stop

    with pytest.raises(stop) as stopped:
        archive.worth(shelf_world(), "greedy", range(500), progress=progress)
    assert stopped.value.so_far == archive.worth(shelf_world(), "greedy", range(50))


def test_numpy_integers_are_seeds():
    world = archive.preset()
    assert archive.start(world, np.uint32(2**32 - 1)) == archive.start(world, 2**32 - 1)
    given = archive.simulate(world, "random", np.arange(3, dtype=np.int32), action_cap=np.int64(9))
    assert given.to_dict() == archive.simulate(world, "random", range(3), action_cap=9).to_dict()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda w: archive.simulate(w, "gredy"), ValueError, 'mean "greedy"'),
        (lambda w: archive.simulate(w, 3), TypeError, "a function"),
        (lambda w: archive.simulate(w, seeds=100), TypeError, "range"),
        (lambda w: archive.simulate(w, seeds=[]), ValueError, "not 0"),
        (lambda w: archive.simulate(w, seeds=range(2**99)), ValueError, "1,000,000"),
        (lambda w: archive.simulate(w, seeds=range(-1, 5)), ValueError, "32 bits"),
        (lambda w: archive.simulate(w, mistakes=25), ValueError, "0 to 1"),
        (lambda w: archive.simulate(w, lambda view: None), TypeError, "legal_actions"),
        (lambda w: archive.simulate(w, lambda v: archive.PlayCard(4)), ValueError, "as a string"),
        (lambda w: archive.simulate("archive.toml"), TypeError, "archive.load"),
        (lambda w: archive.start(w, 1.5), TypeError, "an integer"),
        (lambda w: archive.step(archive.start(w, 1), archive.EndTurn()), TypeError, "`state`"),
        (lambda w: archive.compare(w, w), TypeError, "simulate"),
    ],
)
def test_misuse_is_told_what_to_do(call, error, words):
    with pytest.raises(error, match=words):
        call(archive.preset())
