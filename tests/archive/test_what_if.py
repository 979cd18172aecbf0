"""`--set`, and the checks for what no game can reach."""

import pytest

from tests.archive.toys import THREAT, edited, game_files, write_folder
from tide import archive
from tide.archive.reading.loading import Choices, check, check_bytes

HURTS = '{ kind = "Damage", amount = 1 }'


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        ("Wandering Stacks.cost", "3", "cost = 2", "cost = 3"),
        ('cardTemplates."wandering stacks".cost', 3, "cost = 2", "cost = 3"),
        ("Waterproof Notes.effect.steps[1].base", "4", "base = 3", "base = 4"),
        ("starterDeck.Sprint", "5", "count = 2", "count = 5"),
        ("acts.1.cards.1.count", "4", 'Stacks", count = 3', 'Stacks", count = 4'),
        ("starterDeck.Shelf Map", "1", "\n]", '{ templateId = "Shelf Map", count = 1 }]'),
        ("Wandering Stacks.keywords", "Slow, Creature", '"Obstructed"]', '"Slow", "Creature"]'),
        (
            "Wandering Stacks.onCleared",
            HURTS,
            'onCleared = { kind = "None" }',
            f"onCleared = {HURTS}",
        ),
        ("passive", "None", "onEndOfTurnPassive", "#"),
        ("Anchor the Memory.exhaust", None, "exhaust = true", ""),
    ],
)
def test_a_value_that_is_set_equals_the_edited_file(tmp_path, key, value, old, new):
    expected = check_bytes(edited(old, new).encode(), "w.toml").world
    assert archive.preset(values={key: value}) == expected != archive.preset()
    from_json = archive.load(write_folder(tmp_path, game_files()), THREAT, values={key: value})
    assert (from_json.templates, from_json.starter_deck) == (
        expected.templates,
        expected.starter_deck,
    )


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("Sprnt.energyCost", "2", 'mean "Sprint"'),
        ("Sprint.cost", "2", 'mean "energyCost"'),
        ("Sprint.energyCost", "two", "whole number"),
        ("Sprint.energyCost.x", "2", "one value"),
        ("acts.0.cards.Door", "1", "from 1"),
        ("starterDeck.Sprnt", "1", 'mean "Sprint"'),
        ("Sprint.exhuast", None, "to take out"),
    ],
)
def test_a_bad_setting_is_blamed_and_not_the_file(key, value, words):
    result = check(None, Choices(values={key: value}))
    [found] = result.findings
    assert (result.world, found.path, key in found.excerpt) == (None, "--set", True)
    assert words in str(found)


def test_a_game_played_with_set_replays_only_with_it(run):
    edit = "--set", "Explore.effect.base=3"
    run("archive", "play", "--seed", 1, "--policy", "greedy", *edit)
    assert run("archive", "replay", "archive-1.json", *edit).status == 0
    assert "with --set Explore.effect.base=3" in run("archive", "replay", "archive-1.json").words
    assert run("archive", "validate", "--set", "Door.onCleared=None", "--strict").status == 1


NO_DRAWS = {
    "starterDeck": [{"templateId": "Explore", "count": 9}],
    "Drowned Index.onCleared": "None",
}
NO_DRAWS |= {
    f"{name}.onCleared": "None" for name in ("Borrowed Catastrophe", "Chained Books Rising", THREAT)
}


@pytest.mark.parametrize(
    ("values", "rule", "words"),
    [
        ({"Door.onCleared": "None"}, "unwinnable-world", "no card has SurviveWorld"),
        ({"acts.3.cards.The Walker": 0}, "unwinnable-world", "never comes into play"),
        ({"Door.keywords": "Concealed:2", "startLight": 2}, "unwinnable-world", "can hit it"),
        ({"Door.keywords": "Concealed:2", "startLight": 3}, "unwinnable-world", None),
        # Six Explores of 2 each are the best hand.
        ({**NO_DRAWS, "Door.cost": 13}, "unwinnable-world", "more than 12"),
        ({**NO_DRAWS, "Door.cost": 12}, "unwinnable-world", None),
        ({"The Walker.discardable": False}, "unwinnable-world", None),
        ({"boonSets.tidal-boons.1": None}, "unreachable-card", "Mark the Shelf"),
        ({"boonSets.tidal-boons.3": None}, "unreachable-card", None),
        ({"Door.onDiscarded": HURTS}, "dead-hook", "cannot be discarded"),
        (
            {"Bridge to Yesterday.cost": 1, "Bridge to Yesterday.onPartialClear": HURTS},
            "dead-hook",
            "every hit",
        ),
        (
            {"Bridge to Yesterday.cost": 2, "Bridge to Yesterday.onPartialClear": HURTS},
            "dead-hook",
            None,
        ),
    ],
)
def test_what_no_game_can_reach_is_found_and_nothing_else(values, rule, words):
    result = check(None, Choices(values=values))
    found = [finding.message for finding in result.findings if finding.rule == rule]
    assert result.world
    assert [words in message for message in found] == [True] if words else found == []
