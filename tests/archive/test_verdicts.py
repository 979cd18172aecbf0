"""Verdicts that are about the game, where hp goes, and reports on several variants."""

from dataclasses import replace

import pytest

import tide
from tests.archive import one_step
from tests.archive.test_balance import FEW, one_act
from tests.archive.toys import card, hazard
from tide import archive
from tide.archive import effects as fx
from tide.archive.bots import player, practice
from tide.archive.forecast.comparison import side_by_side
from tide.archive.forecast.easing import only_helps

WINS = {"discardable": False, "on_cleared": fx.SurviveWorld()}
GATE = hazard("Gate", 2, on_end_of_turn=fx.Damage(10), **WINS)
PUSH = card("Push", fx.DealProgress(2), 1)
LURE = card("Lure", fx.Sequence((fx.Heal(1), fx.DestroyCardInHand(1, 1), fx.Heal(1))), 9)


@pytest.fixture(autouse=True)
def short_practice(monkeypatch):
    monkeypatch.setattr(practice, "PRACTICE_GAMES", 10)
    monkeypatch.setattr(player, "_practices", {})


def edited(world, *templates):
    return replace(world, templates={**world.templates, **{t.id: t for t in templates}})


def compare(base, variant, policy="greedy", games=20, **how):
    worlds = base, variant
    return archive.compare(*(archive.simulate(w, policy, range(games), **how) for w in worlds))


def lure_world():
    """Push wins at once. Greedy plays a Lure that it can afford first, which destroys Push."""
    return one_act({PUSH: 1, LURE: 1}, {GATE: 1})


def test_an_option_that_only_the_bot_is_hurt_by_depends_on_the_player():
    base, cheap = lure_world(), edited(lure_world(), replace(LURE, energy_cost=0))
    for worlds, rates, habits in (
        ((base, cheap), (1, 0), "base"),
        ((cheap, base), (0, 1), "variant"),
    ):
        wins = compare(*worlds).to_dict()["wins"]
        assert (wins["base"], wins["variant"], wins["verdict"]) == (*rates, "depends-on-player")
        assert (wins["same_habits"]["habits"], wins["same_habits"]["value"]) == (habits, 0)


@pytest.mark.parametrize("policy", ["greedy", "search", "random"])
@pytest.mark.parametrize(
    "nerf",
    [replace(PUSH, energy_cost=2), replace(PUSH, effect=fx.DealProgress(1)), replace(GATE, cost=3)],
)
def test_a_real_nerf_is_lower_and_undoing_it_is_higher(nerf, policy):
    base, variant = lure_world(), edited(lure_world(), nerf)
    assert compare(base, variant, policy).verdicts.wins == "lower"
    assert compare(variant, base, policy).verdicts.wins == "higher"


def test_spare_energy_does_not_count_against_an_edit():
    """With a second energy, greedy pays to look at more cards, and that wakes the Doom."""
    spark = card("Spark", fx.Heal(1))
    peek = card("Peek", fx.Sequence((fx.Draw(player=9), fx.DealProgressAll(1))), 2)
    doom = hazard("Doom", 99, discardable=False, on_partial_clear=fx.Damage(99))
    clock = hazard("Clock", 99, discardable=False, on_end_of_turn=fx.SurviveWorld())
    base = one_act({spark: 1, peek: 1}, {clock: 1, doom: 1})
    richer = edited(base, replace(spark, effect=fx.Sequence((fx.Heal(1), fx.GainEnergy(1)))))
    difference = compare(base, richer)
    assert (difference.wins[:2], difference.verdicts.wins) == ((1, 0), "depends-on-player")


@pytest.mark.parametrize(
    "values",
    [
        {"Sprint.effect.branches.2.base": 1},
        {"Sprint.energyCost": 0},
        {"Adrenaline.effect.steps.2.amount": 2},
        {"Barricade.effect.steps.2.max": 4},
        {
            "Explore.effect": '{ kind = "Modal", branches = [{ kind = "Damage", amount = 2 }, '
            '{ kind = "DealProgress", base = 1, bonus = { tag = "Obstructed", amount = 1 } }] }'
        },
    ],
)
def test_an_edit_that_only_helps_is_never_lower(values):
    difference = compare(archive.preset(), archive.preset(values=values), games=60, mistakes=0.5)
    assert difference.verdicts.wins != "lower"
    if "Explore.effect" in values:
        assert difference.verdicts.wins == "depends-on-player"
        assert difference.to_dict()["wins"]["same_habits"]["value"] == 0


def test_no_sampled_one_step_help_is_lower():
    found = dict(one_step.verdicts(archive.preset(), edits=5, games=30, mistakes=0.5))
    assert len(found) > 2
    assert "lower" not in found.values()


@pytest.mark.parametrize(
    ("values", "helps"),
    [
        ({"Wandering Stacks.cost": 1, "Med Kit.effect.amount": 3, "Sprint.energyCost": 0}, True),
        ({"Bridge to Yesterday.onDiscarded.amount": 1}, True),
        ({"Bridge to Yesterday.cost": 1}, False),  # clearing it brings another hazard
        ({"Med Kit.effect.amount": 3, "Door.cost": 5}, False),
        ({"Med Kit.effect.amount": 3, "Med Kit.exhaust": True}, False),
        ({"Med Kit.effect.amount": 3, "starterDeck.Panic": 4}, False),
        ({"Sprint.effect.branches.1.world": 2}, False),
        ({}, False),
    ],
)
def test_only_numbers_moved_the_players_way_are_read_as_help(values, helps):
    assert only_helps(archive.preset(), archive.preset(values=values)) == helps
    assert not only_helps(archive.preset(values=values), archive.preset())


def test_help_that_the_old_habits_also_waste_depends_on_the_player():
    """At 12 hp greedy dares to play Rash, which destroys Push, whatever it believes of Tea."""
    rash = card("Rash", fx.Sequence((fx.Heal(20), fx.Damage(11), fx.DestroyCardInHand(1, 1))))
    base = one_act(
        {card("Tea", fx.Heal(1)): 1, rash: 1, PUSH: 1},
        {replace(GATE, on_end_of_turn=fx.Damage(99)): 1},
    )
    wins = compare(base, edited(base, card("Tea", fx.Heal(2)))).to_dict()["wins"]
    assert (wins["same_habits"]["value"], wins["verdict"]) == (-1, "depends-on-player")


def test_a_doubled_penalty_is_not_reported_as_good_for_the_player(run):
    arguments = *FEW, "--games", 150, "--vs", "Bridge to Yesterday.onDiscarded.amount=4"
    difference = run(*arguments, "--format", "json").json["difference"]
    assert difference["hp"]["value"] > 0 > difference["damage"]["value"]
    assert {difference[name]["verdict"] for name in ("hp", "damage")} == {"depends-on-player"}


def test_the_first_line_says_when_the_player_made_the_difference(run):
    trap = 'Med Kit.effect={ kind = "Modal", branches = [{ kind = "Heal", amount = 2 }, '
    trap += '{ kind = "Damage", amount = 20 }] }'
    out = run(*FEW, "--games", 30, "--mistakes", 0.5, "--vs", trap).out
    assert out.startswith("It depends on the player")
    assert ("Damage taken" in out, "Hp at the end" in out) == (True, False)


def test_games_that_all_end_alike_are_the_same(run):
    arguments = *FEW, "--vs", "Door.keywords=Obstructed,Creature"
    difference = run(*arguments, "--format", "json").json["difference"]
    assert {difference[name]["verdict"] for name in ("wins", "turns", "hp", "damage")} == {"same"}
    assert "+0.00" not in run(*arguments).out


def test_a_verdict_is_unchecked_if_work_stops_before_its_check():
    def progress(done, total):
        if done > 40:
            raise KeyboardInterrupt

    worlds = lure_world(), edited(lure_world(), replace(GATE, cost=3))
    how = {"are_variants": True, "mistakes": 0, "action_cap": 50, "jobs": 1}
    with pytest.raises(tide.Interrupted) as stopped:
        side_by_side(worlds, "greedy", range(20), progress=progress, **how)
    assert stopped.value.so_far.differences[0].verdicts.wins == "unchecked"


def test_hp_is_traced_to_its_card_and_trigger():
    wave = hazard("Wave", 99, discardable=False, on_end_of_turn=fx.Damage(4))
    world = one_act({card("Tea", fx.Heal(1)): 1}, {wave: 1}, passive=fx.Damage(1))
    forecast = archive.simulate(world, "greedy", range(2))
    # 10 hp fall to 6 and 2. In turn three, the Wave ends the game before the passive.
    assert forecast.to_dict()["hp_by_source"] == [
        {"card": "Wave", "trigger": "onEndOfTurn", "lost": 24, "healed": 0},
        {"card": None, "trigger": "onEndOfTurnPassive", "lost": 4, "healed": 0},
        {"card": "Tea", "trigger": "played", "lost": 0, "healed": 6},
    ]
    assert [game.damage for game in forecast.outcomes] == [14, 14]


def test_the_report_names_what_hurts_and_what_heals(run):
    assert "100% from Med Kit, played" in run(*FEW).words
    assert "Bridge to Yesterday, discarded" in run(*FEW, "--details").words


def test_a_reward_is_not_charged_for_the_pick_that_it_displaced():
    box = hazard("Box", 1, on_cleared=fx.OfferBoon("gifts", 2, 1), on_discarded=fx.Damage(9))
    doom = hazard("Doom", 99, discardable=False, on_end_of_turn=fx.Damage(20))
    gifts = card("Wings", fx.Sequence((fx.Heal(1), fx.SurviveWorld()))), card("Tea", fx.Heal(1))
    world = one_act({PUSH: 1}, {box: 1, doom: 1}, *gifts, boon_sets={"gifts": ("Wings", "Tea")})
    wings, tea = archive.worth(world, "greedy", range(10)).to_dict()["worth"]
    assert (tea["wins"]["value"], tea["against_nothing"]["wins"]["value"]) == (-1, 0)
    assert wings["against_nothing"]["wins"]["verdict"] == "higher"


def test_worth_leads_with_the_figures_against_nothing(run):
    out = run(*FEW, "--games", 2, "--worth").out
    assert out.index("Against nothing") < out.index("Against other picks")


@pytest.mark.parametrize(
    "edits",
    [
        ["Door.keywords=Slow,Creature", "Sprint.energyCost=2"],
        ['Med Kit.effect={ kind = "Heal", amount = 3 }', "Door.cost=3"],
        ['Door.name="a,b=c"', "Explore.effect.bonus=", "Door.cost=3"],
    ],
)
@pytest.mark.parametrize("mark", [",", "; "])
def test_one_vs_holds_several_edits(run, edits, mark):
    data = run(*FEW, "--games", 1, "--vs", mark.join(edits), "--format", "json").json
    assert [each["variant"]["set"] for each in data["comparisons"]] == [edits]


def test_several_variants_share_one_table(run):
    out = run(*FEW, "--vs", "Door.cost=3", "--vs", "Door.cost=5").out
    assert (out.count("95% interval"), out.count("Wins in 100")) == (1, 2)


@pytest.mark.thorough
def test_each_rung_of_a_ladder_is_compared_as_its_bot_alone_would_be(run):
    arguments = *FEW, "--games", 3, "--vs", "Med Kit.effect.amount=0"
    [ladder] = run(*arguments, "--ladder", "--format", "json").json["comparisons"]
    alone = run(*arguments, "--mistakes", 0.5, "--format", "json").json["difference"]
    assert ladder["differences"][1] == {"level": "beginner", **alone}
    assert "Expert" in run(*arguments, "--ladder").out
