"""The shipped world against the spec's figures (REQ-TIDAL-21 to 48, and 55)."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.archive.toys import THREAT
from tide import archive
from tide.archive import effects as fx
from tide.archive.reading.loading import check
from tide.archive.wording import describe
from tide.archive.world import HazardTemplate

NONE = fx.Nothing()
LATEST = fx.RecallPlayerDiscard(1, "latest")
THREATEN = fx.AddThreatToWorldDeck()
MISFILE = fx.AddWorldCardToDeck("Misfiled Century", b_top=True)


def steps(*effects):
    return fx.Sequence(effects)


REWARDS = {
    "Mark the Shelf": fx.ReturnPlayerDiscardToTop(1, 1),
    "Cross-Reference": fx.DiscardThenDraw(2),
    "Waterproof Notes": steps(fx.DealProgress(3), fx.ReturnWorldCards(0, 1)),
    "Anchor the Memory": steps(fx.Brace(1), fx.Draw(player=1)),
    "Shelf Map": steps(fx.DealProgress(1), fx.ReturnPlayerDiscardToTop(0, 1)),
}
# Cost, keywords, then onDiscarded, onCleared and onEndOfTurn.
HAZARDS = {
    "Wandering Stacks": (2, ("Obstructed",), NONE, NONE, LATEST),
    "Drowned Index": (
        4,
        ("Obstructed",),
        NONE,
        fx.OfferBoon("tidal-boons", 3, 1, "The Reading Room"),
        NONE,
    ),
    "Misfiled Century": (3, ("Obstructed",), fx.Damage(1), NONE, THREATEN),
    "Bridge to Yesterday": (3, (), fx.Damage(2), MISFILE, NONE),
    "Borrowed Catastrophe": (4, ("Slow",), fx.Damage(2), fx.GainCard("Waterproof Notes"), MISFILE),
    "Chained Books Rising": (
        4,
        ("Creature",),
        LATEST,
        fx.GainCard("Anchor the Memory"),
        steps(fx.ForceDestroy(1), fx.RecallPlayerDiscard(1, "lowestCost")),
    ),
    THREAT: (
        6,
        ("Slow",),
        fx.Damage(3),
        fx.GainCard("Shelf Map"),
        steps(fx.RecallPlayerDiscard(1, "panicFirst"), THREATEN),
    ),
}


def test_the_preset_has_no_findings():
    assert check(None).findings == ()


def test_the_world_has_its_id_threat_and_passive():
    world = archive.preset()
    assert (world.id, world.threat, world.passive) == ("the-tidal-archive", THREAT, LATEST)


@pytest.mark.parametrize("name", REWARDS)
def test_each_reward_is_as_specified(name):
    reward = archive.preset().templates[name]
    assert (reward.effect, reward.energy_cost) == (REWARDS[name], 1)
    assert reward.exhaust == (name == "Anchor the Memory")
    assert archive.preset().boon_sets == {"tidal-boons": tuple(REWARDS)}


@pytest.mark.parametrize("name", HAZARDS)
def test_each_hazard_is_as_specified(name):
    cost, keywords, discarded, cleared, end_of_turn = HAZARDS[name]
    expected = HazardTemplate(
        name, name, cost, keywords, True, discarded, cleared, NONE, end_of_turn
    )
    assert archive.preset().templates[name] == expected


def test_the_acts_are_as_specified():
    stacks, index, century, bridge, catastrophe, books, footprint = HAZARDS
    assert [(act.name, list(act.cards)) for act in archive.preset().acts] == [
        ("Misfiled Shores", [(stacks, 3), (index, 2), (bridge, 1)]),
        ("Borrowed Histories", [(century, 3), (bridge, 2), (catastrophe, 2), (index, 1)]),
        (
            "The Convergence",
            [(books, 2), (catastrophe, 2), (footprint, 1), (century, 1), ("The Walker", 1)],
        ),
    ]


def test_the_theme_and_asset_keys_are_as_specified():
    world = archive.preset()
    assert world.theme["intrusionHue"] == world.theme["doorGlowTint"] == "#7657ff"
    assert set(world.assets.values()) == {
        "the-tidal-archive-reality",
        "intrusion-overlay",
        "the-tidal-archive-cardfront",
    }


def test_the_story_and_help_cover_their_subjects():
    display = archive.preset().display
    assert all(word in display.story for word in ("memory", "Walker", "Door"))
    subjects = "Tidal Memory", "Hazards", "Rewards", "snatch"
    assert all(subject in " ".join(display.help) for subject in subjects)


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        (LATEST, "the tide returns your latest discard"),
        (fx.RecallPlayerDiscard(2, "latest"), "the tide returns your 2 latest discards"),
        (fx.RecallPlayerDiscard(1, "random"), "the tide returns a random discard"),
        (fx.RecallPlayerDiscard(1, "lowestCost"), "the tide returns your cheapest discard"),
        (fx.RecallPlayerDiscard(3, "highestCost"), "the tide returns your 3 costliest discards"),
        (
            fx.RecallPlayerDiscard(1, "panicFirst"),
            "the tide returns Panic, or else your latest discard",
        ),
        (fx.ReturnPlayerDiscardToTop(1, 1), "put 1 discard of your choice on top of your deck"),
        (
            fx.ReturnPlayerDiscardToTop(0, 2),
            "put up to 2 discards of your choice on top of your deck",
        ),
        (REWARDS["Anchor the Memory"], "anchor against the next snatch; draw 1 card"),
        (fx.DealProgress(0, fx.Bonus("Slow", 3)), "3 progress on a Slow hazard"),
        (fx.Modal((fx.Draw(3, 1), fx.Heal(2))), "either draw 3 cards and 1 hazard, or gain 2 hp"),
        (THREATEN, "put The Same Footprint on top of the world deck"),
    ],
)
def test_effects_in_a_players_words(effect, words):
    assert describe(effect, archive.preset()) == words


def test_no_card_but_panic_is_named_in_the_engine_or_the_bots():
    package = Path(archive.__file__).parent
    code = "".join(
        path.read_text("utf-8") for path in package.rglob("*.py") if path.parent.name != "reading"
    )
    code = re.sub(r'(?s)""".*?"""', "", code)
    assert [name for name in archive.preset().templates if name in code] == ["Panic"]


def test_the_lint_rules_load_without_the_engine():
    script = "import sys, tide.archive.rules; print('tide.archive.engine' in sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert loaded.stdout == "False\n"
