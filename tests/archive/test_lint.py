"""Reading a designer's files, and all that can be wrong with them."""

import json
from pathlib import Path

import pytest

from tests.archive.toys import THREAT, edited, game_files, write_folder
from tide import archive
from tide.archive.reading.loading import Choices, check, check_bytes
from tide.archive.rules import RULES
from tide.source import ConfigError

WALKER = '{ templateId = "The Walker", count = 1 },'
NO_HOOK = 'onCleared = { kind = "None" }'
NO_DISCARD_HOOK = 'onDiscarded = { kind = "None" }'
HEAL = '{ kind = "Heal", amount = 2 }'
DEAD_ENDS = "unwinnable-world", "unreachable-card"
ACT_3 = '[[deckComposition.acts]]\nname = "The Convergence"'


def checked(*swaps, **options):
    return check_bytes(edited(*swaps).encode(), "world.toml", Choices(**options))


def underlined(finding):
    return finding.excerpt[finding.column - 1 : finding.end_column - 1]


def nested(depth):
    return '{ kind = "Sequence", steps = [' * (depth - 1) + HEAL + "] }" * (depth - 1)


UNPLAYABLE = [
    ("format = 1", "format = 2", "bad-value", "2"),
    ("cost = 2", 'cost = "2"', "bad-value", '"2"'),
    ("cost = 2", "cots = 2", "unknown-key", "cots"),
    ("cost = 2", "", "missing-key", 'cardTemplates."Wandering Stacks"'),
    ("min = 1, max = 1", "min = 2, max = 1", "bad-value", "2"),
    ('"#7657ff"', '"violet"', "bad-value", '"violet"'),
    ('policy = "latest"', 'policy = "last"', "bad-value", '"last"'),
    (NO_HOOK, 'onCleared = "None"', "bad-value", '"None"'),
    (NO_HOOK, "", "missing-hook", 'cardTemplates."Wandering Stacks"'),
    ('["Obstructed"]', '["Hidden"]', "stale-name", '"Hidden"'),
    ('tag = "Slow"', 'tag = "Hidden"', "stale-name", '"Hidden"'),
    ('"AddWorldCardToDeck"', '"AddWorldCardToTop"', "stale-name", '"AddWorldCardToTop"'),
    ('["Creature"]', '["Slow", "Beast"]', "unknown-keyword", '"Beast"'),
    ('"Heal"', '"Heel"', "unknown-effect", '"Heel"'),
    ('template = "Shelf Map"', 'template = "Map"', "unknown-template", '"Map"'),
    ('Id = "Drowned Index"', 'Id = "Index"', "unknown-template", '"Index"'),
    (f'threat = "{THREAT}"', 'threat = "Foot"', "unknown-template", '"Foot"'),
    ('setId = "tidal-boons"', 'setId = "boons"', "unknown-set", '"boons"'),
    ('template = "Shelf Map"', 'template = "Door"', "wrong-card-kind", '"Door"'),
    ('    "Shelf Map",', '"Door",', "wrong-card-kind", '"Door"'),
    (f'threat = "{THREAT}"', "", "missing-threat", '"AddThreatToWorldDeck"'),
    ('    "Shelf Map",', '"Cross-Reference",', "duplicate-id", '"Cross-Reference"'),
    ('s."Drowned Index"]', 's."Wandering Stacks"]', "duplicate-id", "]"),
    (
        "# ---- Rewards",
        '[cardTemplates.Door]\nkind = "world"\n#',
        "redefined-shared-card",
        "cardTemplates.Door",
    ),
    ("count = 3", "count = 199", "over-limit", "starterDeck"),
    ("amount = 2", "amount = 1001", "over-limit", "1001"),
    (HEAL, nested(9), "over-limit", "effect"),
    (HEAL, '{ kind = "Modal", branches = [' + f"{HEAL}," * 64 + "] }", "over-limit", "effect"),
]


@pytest.mark.parametrize(("old", "new", "rule", "place"), UNPLAYABLE, ids=lambda text: text[:24])
def test_a_fault_that_stops_play_is_found_once_and_in_its_place(old, new, rule, place):
    result = checked(old, new)
    assert [(found.rule, underlined(found)) for found in result.findings] == [(rule, place)]
    assert result.world is None


PLAYABLE = [
    (
        ACT_3,
        f'[[deckComposition.acts]]\ncards = [{{ templateId = "Door", count = 1 }}]\n{ACT_3}',
        "act-count",
    ),
    (WALKER, "", "walker-closer"),
    (WALKER, WALKER.replace("1", "2"), "walker-closer"),
    (WALKER, WALKER + '{ templateId = "Door", count = 1 },', "walker-closer"),
    ('Id = "Drowned Index"', 'Id = "The Walker"', "walker-closer"),
    ('sharedTemplates."Door"', 'cardTemplates."Door"', "redefined-shared-card"),
    (NO_HOOK, 'onCleared = { kind = "ReturnWorldCards", min = 1, max = 1 }', "inert-on-hook"),
    ('"ForceDestroy"', '"Damage"', "inert-brace"),
    ('"Chained Books Rising", count = 2', '"Chained Books Rising", count = 0', "inert-brace"),
    ('["Creature"]', '["Spore"]', "foreign-keyword"),
    ('["Creature"]', '["Concealed:3"]', "foreign-keyword"),
    (NO_DISCARD_HOOK, 'onDiscarded = { kind = "GainCard", template = "Panic" }', "deck-pollution"),
    (HEAL, '{ kind = "SurviveWorld" }', "unplayable-card"),
    ("onEndOfTurnPassive", "#", "missing-passive"),
    (f'threat = "{THREAT}"', 'threat = "Misfiled Century"', "wrong-threat"),
    ('"ReturnPlayerDiscardToTop", min = 1, max = 1', '"GainLight", amount = 1', "light-reward"),
]


@pytest.mark.parametrize(("old", "new", "rule"), PLAYABLE, ids=lambda text: text[:24])
def test_a_fault_of_design_is_found_and_the_world_still_plays(old, new, rule):
    result = checked(old, new)
    assert [found.rule for found in result.findings if found.rule not in DEAD_ENDS] == [rule]
    assert archive.start(result.playable(), 1).state.status == "playing"


@pytest.mark.parametrize(("amount", "rules"), [(1, []), (2, ["no-cheap-discard"])])
def test_the_first_act_needs_a_hazard_that_is_cheap_to_discard(amount, rules):
    hurts = f'onDiscarded = {{ kind = "Damage", amount = {amount} }}'
    result = checked(NO_DISCARD_HOOK, hurts, NO_DISCARD_HOOK, hurts)
    assert [found.rule for found in result.findings] == rules


def test_a_limit_that_is_just_met_is_not_passed():
    assert checked(HEAL, nested(8), "count = 3", "count = 193").findings == ()


def test_recall_is_foreign_only_in_another_of_the_games_worlds():
    def rules(world_id):
        return {found.rule for found in checked('"the-tidal-archive"', f'"{world_id}"').findings}

    assert (rules("bird-building"), rules("my-own")) == ({"foreign-recall"}, set())


def test_light_is_no_fault_beside_another_effect_or_on_a_starter_card():
    light = '{ kind = "GainLight", amount = 1 }'
    assert checked(HEAL, light, '{ kind = "Draw", player = 1 }', light).findings == ()


@pytest.mark.parametrize("command", ["validate", "simulate"])
@pytest.mark.parametrize(
    "path",
    ["data", "data/allCards.json", "data/worlds", "data/worlds/a", "data/worlds/a/cards.json"],
)
def test_a_later_versions_layout_is_named_as_newer(run, command, path):
    Path("data/worlds").mkdir(parents=True)
    files = game_files()
    write_folder(Path("data"), {"allCards.json": files["basic.json"], "boonPools.json": {"a": []}})
    write_folder(Path("data/starterDecks"), {"starter.json": files["starter.json"]})
    write_folder(Path("data/worlds/a"), {"cards.json": files["world.json"]})
    result = run("archive", command, path)
    words = " ".join((result.out + result.err).split())
    assert (result.status, words.count("newer than what tide plays")) == (1, 1)
    assert "unknown-key" not in words


@pytest.mark.parametrize(
    ("key", "rule"),
    [("onDraw", "newer-game"), ("canDestroy", "newer-game"), ("whoKnows", "unknown-key")],
)
def test_a_key_that_the_game_may_have_is_never_to_be_removed(key, rule):
    [found] = checked("cost = 2", f"cost = 2\n{key} = true").findings
    assert (found.rule, underlined(found), "Remove" in found.help) == (rule, key, False)
    assert "newer than what tide plays" in found.message + found.help


def test_a_comment_silences_a_warning():
    assert checked('["Creature"]', '["Spore"]  # tide: ignore[foreign-keyword]').findings == ()


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_each_rule_is_broken_by_its_example(rule, tmp_path):
    if rule.example.startswith("{"):
        result = check(
            write_folder(tmp_path, game_files() | {"x.json": rule.example}), Choices(THREAT)
        )
    else:
        result = check_bytes(rule.example.encode(), "example.toml", Choices(assets=tmp_path))
    assert rule.name in [found.rule for found in result.findings]


def test_asset_keys_are_looked_for_among_images(tmp_path):
    (tmp_path / "insets").mkdir()
    for name in "the-tidal-archive-reality.webp", "intrusion-overlay.txt", "insets/tidal-a.PNG":
        (tmp_path / name).touch()
    insets = "cost = 2", 'cost = 2\ninsetKey = "tidal-a"', "cost = 6", 'cost = 6\ninsetKey = "b"'
    result = checked(*insets, assets=tmp_path)
    assert {found.rule for found in result.findings} == {"missing-asset"}
    missing = ['"intrusion-overlay"', '"the-tidal-archive-cardfront"', '"b"']
    assert [underlined(found) for found in result.findings] == missing


def test_the_games_files_are_held_to_the_usual_three_images(tmp_path):
    folder = write_folder(tmp_path, game_files())
    assert len(check(folder, Choices(THREAT, assets=folder)).findings) == 3
    for key in "the-tidal-archive-reality", "intrusion-overlay", "the-tidal-archive-cardfront":
        (folder / f"{key}.webp").touch()
    assert check(folder, Choices(THREAT, assets=folder)).findings == ()


def test_a_folder_merges_into_the_same_world(tmp_path):
    files = game_files() | {"game.json": {"seed": 1, "actions": []}, "notes.txt": "{"}
    result = check(write_folder(tmp_path, files), Choices(THREAT))
    assert result.findings == ()
    for part in "templates", "starter_deck", "boon_sets", "passive", "threat":
        assert getattr(result.world, part) == getattr(archive.preset(), part)


def test_a_folder_needs_its_threat_to_be_given(tmp_path):
    with pytest.raises(ConfigError, match=r"missing-threat.*--threat NAME"):
        archive.load(write_folder(tmp_path, game_files()))


def test_a_world_that_never_adds_a_threat_needs_none():
    result = checked(f'threat = "{THREAT}"', "", *['"AddThreatToWorldDeck"', '"None"'] * 3)
    assert (result.findings, result.world.threat) == ((), None)


@pytest.mark.parametrize(
    ("name", "rule"), [("Door", "redefined-shared-card"), ("Shelf Map", "duplicate-id")]
)
def test_a_card_in_two_files_is_laid_at_the_worlds_door(tmp_path, name, rule):
    files = game_files()
    files["world.json"]["cardTemplates"][name] = {"kind": "player"}
    [found] = check(write_folder(tmp_path, files), Choices(THREAT)).findings
    assert (found.rule, Path(found.path).name, underlined(found)) == (
        rule,
        "world.json",
        f'"{name}"',
    )


def test_a_key_given_twice_in_json_is_found_at_the_second(tmp_path):
    text = '{"worldId": "a",\n "starterDeck": [],\n "worldId": "b"}'
    findings = check(
        write_folder(tmp_path, game_files() | {"starter.json": text}), Choices(THREAT)
    ).findings
    assert [(f.rule, f.line, f.column) for f in findings] == [
        ("bad-value", 2, 17),
        ("duplicate-id", 3, 2),
    ]


@pytest.mark.parametrize("name", ["world.json", "starter.json", "boons.json"])
def test_a_second_world_starter_or_set_is_not_picked_between(tmp_path, name):
    files = game_files()
    result = check(write_folder(tmp_path, files | {"z.json": files[name]}), Choices(THREAT))
    assert (result.world, {found.rule for found in result.findings}) == (None, {"duplicate-id"})


def test_one_of_the_games_files_alone_asks_for_the_folder(tmp_path):
    [found] = check(write_folder(tmp_path, game_files()) / "world.json", Choices(THREAT)).findings
    assert (found.rule, "folder" in found.help) == ("missing-key", True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_positions_hold_however_the_file_was_saved(tmp_path, encoding):
    files = game_files()
    files["world.json"]["cardTemplates"][THREAT] |= {"name": "潮", "keywords": ["Slow", "Hidden"]}
    text = json.dumps(files["world.json"], indent=1, ensure_ascii=False)
    folder = write_folder(tmp_path, files)
    (folder / "world.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    [found] = [f for f in check(folder, Choices(THREAT)).findings if f.rule != "not-portable"]
    assert (found.line, underlined(found)) == (
        text.count("\n", 0, text.index("Hid")) + 1,
        '"Hidden"',
    )


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        (b"", "empty"),
        (b'{"a": 1,}', "no comma"),
        (b'{"a": [1', "ends too soon"),
        (b'{// why\n"a": 1}', "no comments"),
        ("{“a”: 1}".encode(), "Curly"),
        (b'{"a": "caf\xe9"}', "Windows-1252"),
        (b"[1]", "one object"),
        (b"[" * 100_000, "nested deeper"),
        (b'{"a": ' + b"9" * 5000 + b"}", "digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_json_is_told_its_cause(raw, words):
    [found] = check_bytes(raw, "world.json").findings
    assert words in found.message


def every_key(data, path=()):
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield (*path, key)
            yield from every_key(value, (*path, key))


def test_no_value_in_any_place_causes_a_crash():
    world = {
        "worldId": "w",
        "threat": "H",
        "display": {"help": ["h"]},
        "theme": {"hue": "#fff"},
        "assets": {"backdropKey": "k"},
        "boonSets": {"s": ["C"]},
        "starterDeck": [{"templateId": "C", "count": 5}],
        "deckComposition": {"acts": [{"cards": [{"templateId": "H", "count": 3}]}]},
        "cardTemplates": {
            "C": game_files()["basic.json"]["cardTemplates"]["Sprint"],
            "H": game_files()["world.json"]["cardTemplates"]["Drowned Index"],
        },
    }
    text = json.dumps(world).replace("tidal-boons", "s")
    played = 0
    for *parents, last in every_key(world):
        for odd in None, -1, "x", [], {}, [[]], True:
            data = inner = json.loads(text)
            for key in parents:
                inner = inner[key]
            inner[last] = odd
            result = check_bytes(json.dumps(data).encode(), "w.json")
            if result.world:
                played += archive.simulate(result.world, "random", range(1), action_cap=20).games
            else:
                assert any(found.severity == "error" for found in result.findings)
    assert played > 10
