"""The rules that the game's other worlds need, and its layout of folders."""

import json
from pathlib import Path

import pytest

from tests.archive.toys import (
    THREAT,
    card,
    edited,
    game_files,
    hazard,
    ids,
    laid_out,
    names,
    only,
    world_with,
    write_folder,
)
from tide import archive
from tide.archive import DiscardHazard, EndTurn, IllegalActionError, PlayCard, events, step
from tide.archive import effects as fx
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.reading.loading import check_bytes

SPORES = fx.KeywordInHand("Spore")
STOCK = ["Explore"] * 12


def refusal(state, action):
    with pytest.raises(IllegalActionError) as refused:
        step(state, action)
    return refused.value.refusal


def test_light_falls_by_one_each_turn_from_set_up_on():
    state = archive.start(world_with(start_light=2), 1).state
    lights = [state.light]
    for _ in range(2):
        lights.append((state := step(state, EndTurn()).state).light)
    assert lights == [1, 0, 0]


@pytest.mark.parametrize(
    ("keywords", "light", "is_concealed"),
    [
        (("Concealed:2",), 1, True),
        (("Concealed:2",), 2, False),
        (("Concealed",), 0, False),
        (("Concealed:1", "Concealed:5"), 1, False),
    ],
)
def test_a_concealed_hazard_cannot_be_aimed_at_or_read(keywords, light, is_concealed):
    world = world_with(hazard("Fog", keywords=keywords))
    state = laid_out(world, hand=["Fog", "Explore"], light=light)
    hit = PlayCard("1", target_id="0")
    assert (hit in archive.legal_actions(state)) != is_concealed
    assert ("Fog" in repr(state.view().hazards)) != is_concealed
    assert DiscardHazard("0") in archive.legal_actions(state)
    if is_concealed:
        assert refusal(state, hit) == "bad-target"


def test_a_view_does_not_tell_which_hazard_is_concealed():
    world = world_with(*(hazard(n, keywords=("Concealed:3",)) for n in ("Fog", "Mist")))
    one = laid_out(world, hand=["Fog"], world_draw=["Mist"])
    assert one.view() == laid_out(world, hand=["Mist"], world_draw=["Fog"]).view()


def test_scaled_effects_count_both_kinds_of_card_but_not_the_one_played():
    both = fx.Sequence((fx.DealProgressScaled(1, 2, SPORES), fx.DamageScaled(1, 3, SPORES)))
    world = world_with(
        card("Bloom", both, keywords=("Spore",)), hazard("Moss", 9, keywords=("Spore:4",))
    )
    state = laid_out(world, hand=["Bloom", "Bloom", "Moss", "Door"])
    after, _ = step(state, PlayCard("0", target_id="3"))
    assert (after.progress, after.hp) == ({"3": 1 + 2 * 2}, 10 - (1 + 3 * 2))


def test_a_sweep_hits_in_hand_order_even_for_0_and_stops_when_the_game_ends():
    world = world_with(
        card("Sweep", fx.Sequence((fx.DealProgressAll(0, fx.Bonus("Hidden", 4)), fx.Heal(5)))),
        hazard("Thorn", keywords=("Concealed:9",), on_partial_clear=fx.Damage(1)),
    )
    after, seen = step(laid_out(world, hand=["Thorn", "Door", "Thorn", "Sweep"]), PlayCard("3"))
    hits = [(hit.card.id, hit.amount) for hit in only(seen, events.ProgressDealt)]
    assert (hits, after.status, after.hp) == ([("0", 0), ("1", 4)], "won", 14)


def test_a_sweep_skips_a_hazard_that_has_left():
    world = world_with(
        card("Sweep", fx.DealProgressAll(1)),
        hazard("Bomb", 1, on_cleared=fx.DealProgressAll(5)),
        hazard("Crate", on_cleared=fx.Heal(1)),
    )
    assert step(laid_out(world, hand=["Bomb", "Crate", "Sweep"]), PlayCard("2")).state.hp == 11


def test_a_sweep_that_sets_itself_off_for_ever_is_refused():
    echo = hazard("Echo", on_partial_clear=fx.DealProgressAll(0))
    state = laid_out(world_with(echo), hand=["Echo", "Explore"])
    assert refusal(state, PlayCard("1", target_id="0")) == "endless-effect"


@pytest.mark.parametrize("effect", [fx.DealProgressAll(1), fx.ExileTopWorldCards(1)])
@pytest.mark.parametrize(
    ("shape", "plays"),
    [
        (lambda it: it, 0),
        (lambda it: fx.Sequence((it, fx.Heal(1))), 0),
        (lambda it: fx.Sequence((fx.Heal(1), it)), 1),
        (lambda it: fx.Modal((it, fx.Heal(1))), 2),
        (lambda it: fx.Modal((it, fx.DealProgress(1))), 0),
    ],
)
def test_only_a_cards_opening_needs_something_to_work_on(effect, shape, plays):
    world = world_with(card("Odd", shape(effect)))
    state = laid_out(world, hand=["Odd"], world_draw=["Door"], later=[["Drowned Index"]])
    assert len(archive.legal_actions(state)) == plays + 1
    if not plays:
        choice = world.templates["Odd"].ways[0].choice
        assert refusal(state, PlayCard("0", choice)) == "not-playable"


def test_exile_passes_over_what_cannot_be_exiled_and_begins_no_act():
    world = world_with(card("Flee", fx.ExileTopWorldCards(3)))
    piles = {"world_draw": ["Door", THREAT, "The Walker", THREAT], "later": [[THREAT]]}
    after, _ = step(laid_out(world, hand=["Flee"], **piles), PlayCard("0"))
    assert (names(after.world_draw), after.act) == (["Door", "The Walker"], 0)


def test_only_other_player_cards_can_be_destroyed():
    world = world_with(card("Cut", fx.DestroyCardInHand(1, 2)))
    state = laid_out(world, hand=["Panic", "Cut", "Door", "Sprint", "Explore"])
    after, _ = step(state, PlayCard("1", destroy_ids=("4", "0")))
    assert (ids(after.hand), ids(after.player_discard)) == ([2, 3], [1])
    for wrong in (), ("1",), ("0", "2"), ("0", "0"), ("0", "3", "4"):
        assert refusal(state, PlayCard("1", destroy_ids=wrong)) == "bad-destroy"


def test_a_card_that_opens_with_a_sweep_cannot_bring_the_last_hazard():
    gun = card("Gun", fx.Sequence((fx.DealProgressAll(2), fx.AddWorldCardToDeck("Door"))))
    state = laid_out(world_with(gun), draw=[*STOCK, "Gun"])
    assert step(state, EndTurn()).state.cause == "worldLivelock"


def test_the_new_rules_are_in_a_fingerprint_only_where_they_bear_on_play():
    def digest(**values):
        return fingerprint(archive.preset(values=values)).digest

    # The digest that logs of the preset have always had.
    assert (
        digest()
        == digest(**{"Door.canExile": True, "Panic.keywords": "Slow"})
        == "0323c875f349bb37"
    )
    exiles = {"Panic.effect": {"kind": "ExileTopWorldCards", "amount": 1}}
    assert digest(**exiles) != digest(**exiles, **{"Door.canExile": True})
    assert digest(startLight=1) != digest()
    assert digest(startLight=1, **{"Door.keywords": "Concealed:1"}) != digest(
        startLight=1, **{"Door.keywords": "Concealed:2"}
    )


@pytest.fixture
def worlds(run):
    """Two worlds in the game's layout. Only the first has a threat that tide knows."""
    files = json.loads(json.dumps(game_files()).replace("Obstructed", "Hidden"))
    Path("worlds").mkdir()
    fast = {"worldId": "runner", "starterDeck": [{"templateId": "Sprint", "count": 7}]}
    shared = {name: files[name] for name in ("basic.json", "starter.json")} | {"fast.json": fast}
    write_folder(Path("worlds/starters"), shared)
    for name, threat in ("zombie-big-box", "Zombie"), ("new", THREAT):
        cards = json.dumps(files["world.json"] | {"worldId": name}).replace(THREAT, threat)
        write_folder(Path("worlds", name), {"cards.json": cards, "boons.json": files["boons.json"]})


def test_a_worlds_folder_finds_the_shared_files_and_its_threat(worlds, run, monkeypatch):
    def rules_broken(*paths):
        files = run("archive", "validate", *paths, "--format", "json").json["files"]
        return {finding["rule"] for file in files for finding in file["findings"]}

    # These are the Tidal Archive's cards under another world's id.
    assert rules_broken("worlds/zombie-big-box") == {"foreign-recall"}
    assert "--threat NAME" in run("archive", "validate", "worlds").words
    listed = sorted(Path("worlds").glob("[sz]*/*.json"))
    assert rules_broken(*listed) == {"foreign-recall"}
    monkeypatch.chdir("worlds/zombie-big-box")
    world = archive.load(".")
    assert (world.threat, world.starter_deck) == ("Zombie", archive.preset().starter_deck)


def test_a_starter_deck_is_picked_by_its_name_or_its_path(worlds, run):
    for starter in "fast", "Runner", "worlds/starters/fast.json":
        assert archive.load("worlds/zombie-big-box", starter=starter).starter_deck == (
            ("Sprint", 7),
        )
    arguments = "archive", "simulate", "--games", 1, "--starter"
    assert "the choice is fast or starter" in run(*arguments, "slow", "worlds/new").words
    assert run(*arguments, "fast").status == 2
    data = run(*arguments, "worlds/starters/fast.json", "--format", "json").json
    assert {row["card"] for row in data["cards"] if row["played"]} == {"Sprint"}


def test_several_worlds_get_a_row_each_and_keep_their_own_threats(worlds, run):
    arguments = "archive", "simulate", "--games", 5, "--threat", THREAT, "--format", "json"
    rows = run(*arguments, "the-tidal-archive", *sorted(Path("worlds").iterdir())).json["worlds"]
    assert [Path(row["world"]).name for row in rows] == [
        "the-tidal-archive",
        "new",
        "zombie-big-box",
    ]
    # Hidden is Obstructed, so these are one world under three names.
    assert rows[0]["hp"] == rows[1]["hp"] == rows[2]["hp"]


def test_an_emptied_world_is_not_passed_over(worlds, run):
    Path("worlds/zombie-big-box/cards.json").write_text("")
    assert "The file is empty" in run("archive", "validate", "worlds", "--threat", THREAT).words


def test_no_output_replaces_a_shared_file(worlds, run):
    assert run("archive", "validate", "worlds/new", "-o", "worlds/starters/basic.json").status == 2


@pytest.mark.parametrize(
    "edit",
    [
        ('["Creature"]', '["Spore", "Concealed:0", "Hidden"]'),
        (
            'onDiscarded = { kind = "None" }',
            'onDiscarded = { kind = "GainCard", template = "Panic" }',
        ),
        ('"The Walker", count = 1', '"The Walker", count = 2'),
    ],
)
def test_the_tidal_spec_binds_only_the_tidal_archive(edit):
    assert check_bytes(edited(*edit).encode(), "w.toml").findings
    renamed = edited(*edit, 'worldId = "the-tidal-archive"', 'worldId = "mall"')
    assert check_bytes(renamed.encode(), "w.toml").findings == ()


@pytest.mark.parametrize(
    ("kind", "meant"),
    [
        ("Heel", "Heal"),
        ("Hael", "Heal"),
        ("dealprogres", "DealProgress"),
        ("GainHeat", None),
        ("ThawWorldCards", None),
        ("FreezeCardInHand", None),
    ],
)
def test_an_unknown_effect_is_unsupported_and_only_a_slip_gets_a_guess(kind, meant):
    [found] = check_bytes(edited('"Heal"', f'"{kind}"').encode(), "w.toml").findings
    assert "unsupported" in found.message
    assert found.help.startswith(f'Did you mean "{meant}"' if meant else "The supported")


def test_a_player_is_not_told_what_a_concealed_hazard_is(run):
    fog = "--set", "Drowned Index.keywords=Concealed:2", "--set", "startLight=1"
    result = run("archive", "play", "--seed", 1, *fog, stdin="4 14\n14\n99\nr 14\ne\n")
    game = result.words.split("Seed 1")[1].split("Saved to")[0].split("--set")[0]
    assert "cannot be played on 14: it is concealed" in game
    assert "Drowned Index" not in game
