"""`tide archive` init, validate, replay and simulate, as a designer runs them."""

import csv
import json
import shlex
import shutil
from pathlib import Path

import pytest

from tests.archive.toys import THREAT, TRACES, edited, game_files, write_folder

TRACE = TRACES / "greedy-0002.json"
FEW = "--games", 20, "--jobs", 1


@pytest.mark.parametrize("command", ["init", "validate", "play", "replay", "simulate"])
def test_each_help_has_an_example(run, command):
    assert (
        f"  tide archive {command}" in run("archive", command, "--help").out.split("Examples:")[1]
    )


def test_init_writes_a_world_that_passes_and_plays_like_the_preset(run):
    assert run("archive", "init").status == 0
    assert run("archive", "validate", "archive.toml", "--strict").status == 0
    assert run("archive", "replay", TRACE, "--world", "archive.toml").status == 0
    assert "--world archive.toml" in run("archive", "validate").err


def test_init_replaces_a_file_only_when_forced(run, write):
    write("mine", "archive.toml")
    assert (run("archive", "init").status, Path("archive.toml").read_text()) == (2, "mine")
    assert run("archive", "init", "--force").status == 0
    assert Path("archive.toml").read_text("utf-8") == run("archive", "init", "-").out


def test_validate_gives_findings_in_every_format(run, write):
    text = edited('["Obstructed"]', '["Hidden"]')
    line = text.count("\n", 0, text.index("Hidden")) + 1
    results = {
        format: run("archive", "validate", write(text), "--format", format)
        for format in ("table", "json", "csv", "markdown", "github", "gitlab", "sarif")
    }
    assert all(r.status == 1 and "stale-name" in r.out for r in results.values())
    [file] = results["json"].json["files"]
    assert (file["ok"], file["findings"][0]["line"]) == (False, line)
    assert results["github"].out.startswith(f"::error file=world.toml,line={line},")


def test_warnings_fail_only_under_strict(run, write):
    path = write(edited('["Creature"]', '["Spore"]'))
    assert run("archive", "validate", "--world", path).status == 0
    assert run("archive", "validate", path, "--strict").status == 1


def test_the_games_files_are_one_world_as_a_folder_or_listed(run):
    folder = write_folder(Path("game"), game_files())
    for paths in [folder], sorted(folder.iterdir()):
        assert "4 files: 0 errors" in run("archive", "validate", *paths, "--threat", THREAT).out
    missing = run("archive", "validate", folder)
    assert (missing.status, "--threat NAME" in missing.words) == (1, True)
    assert (
        f'Did you mean "{THREAT}"'
        in run("archive", "validate", folder, "--threat", THREAT[:-1]).out
    )


def test_validate_finds_toml_worlds_in_a_folder(run, write):
    write(edited(), "worlds/a.toml")
    write("[tool]", "worlds/other.toml")
    assert "1 file: 0 errors" in run("archive", "validate", "worlds").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["validate", "nowhere.toml"], "Cannot read nowhere.toml"),
        (["validate", "."], "none of the game's JSON"),
        (["validate", "--assets", "nowhere"], "not a folder"),
        (["simulate", "--world", "."], "none of the game's JSON"),
        (["simulate", "--policy", "gredy"], 'mean "greedy"'),
        (["simulate", "--seed", 2**32 - 5], "last seed"),
        (["simulate", "--vs", "a.toml", "--no-passive"], "together"),
        (["simulate", "--games", 0], "--games"),
        (["replay", "nowhere.json"], "Cannot read nowhere.json"),
        (["play"], "--seed 1"),
        (["play", "--seed", 2**32], "32 bits"),
        (["play", "--seed", "one"], "not a seed"),
        (["play", "--seed", 1, "--log", "no/such/folder.json"], "Cannot write"),
    ],
)
def test_a_wrong_call_exits_2_with_its_cause(run, arguments, words):
    result = run("archive", *arguments)
    assert (result.status, words in result.words) == (2, True)


def test_an_unplayable_world_is_rejected_by_every_command(run, write):
    path = write(edited('"Heal"', '"Heel"'))
    for arguments in ["simulate"], ["play", "--seed", 1], ["replay", TRACE]:
        result = run("archive", *arguments, "--world", path)
        assert (result.status, result.out, "unknown-effect" in result.err) == (1, "", True)


def test_replay_tells_a_game_turn_by_turn(run):
    result = run("archive", "replay", TRACE)
    assert (result.status, result.out.count("\nTurn ")) == (0, 11)
    assert result.out.startswith("Won in turn 11, act 3")
    assert "(57 checked)" in result.out


def test_replay_needs_only_seed_and_actions_and_its_json_is_a_trace(run, write):
    trace = json.loads((TRACES / "random-9001.json").read_text())
    bare = json.dumps({key: trace[key] for key in ("seed", "actions", "passive")})
    result = run("archive", "replay", "-", "--format", "json", stdin=bare)
    for key in "initial", "states", "result":
        assert result.json[key] == trace[key]
    assert len(result.json["events"]) == len(trace["actions"])
    assert run("archive", "replay", write(result.out, "again.json")).status == 0


def test_replay_exits_1_at_the_first_state_that_differs(run, write):
    trace = json.loads(TRACE.read_text())
    trace["states"][2]["energy"] = 77
    result = run("archive", "replay", write(json.dumps(trace), "t.json"), "--format", "json")
    assert (result.status, len(result.json["states"])) == (1, 3)
    assert result.json["fault"] == {"kind": "stateDiffers", "action": 3, "keys": ["energy"]}
    assert "after action 3 (states[2]) differs. energy is 77 in the log" in result.words


def test_replay_names_an_illegal_action_and_its_place(run):
    actions = [{"type": "EndTurn"}, {"type": "DiscardHazard", "cardId": "99"}]
    result = run("archive", "replay", "-", stdin=json.dumps({"seed": 1, "actions": actions}))
    assert result.status == 1
    assert "action 2 in turn 2 (Discard card 99) is illegal [not-in-hand]" in result.words


def test_no_output_replaces_an_input(run):
    shutil.copy(TRACE, "t.json")
    write_folder(Path("game"), game_files())
    assert run("archive", "replay", "t.json", "-o", "t.json").status == 2
    assert run("archive", "validate", "game", "-o", "game/world.json").status == 2


def test_simulate_names_its_policy_and_accounts_for_every_game(run):
    arguments = "archive", "simulate", *FEW, "--policy", "random", "--seed", 5
    data = run(*arguments, "--format", "json").json
    rows = list(csv.DictReader(run(*arguments, "--format", "csv").out.splitlines()))
    assert [row["seed"] for row in rows] == [str(seed) for seed in range(5, 25)]
    assert (data["policy"], data["games"], data["seed"]) == ("random", 20, "5")
    for result in "won", "lost", "capped":
        assert data[result] == sum(row["result"] == result for row in rows)
    assert data["turns"]["mean"] == sum(int(row["turns"]) for row in rows) / 20
    assert "The random policy wins" in run(*arguments).out


def test_simulate_gives_the_same_result_for_any_jobs(run):
    arguments = "archive", "simulate", "--games", 120, "--policy", "random", "--format", "json"
    assert run(*arguments, "--jobs", 1).out == run(*arguments, "--jobs", 3).out


@pytest.mark.parametrize(
    ("cap", "reported", "watched"),
    [
        (500, "Exploit: a loop of Adrenaline, Med Kit", "Exploit: in turn 9"),
        (9, "Capped", "stopped"),
    ],
)
def test_an_unusual_game_is_reported_with_a_way_to_watch_it(run, cap, reported, watched):
    edit = "--set", "Mark the Shelf.energyCost=2"
    result = run("archive", "simulate", "--seed", 571, "--games", 1, "--max-actions", cap, *edit)
    assert reported in result.words
    watch = shlex.split(result.out.split("To watch one: tide ")[1].splitlines()[0])
    assert (watched in run(*watch).words, tuple(watch[-2:])) == (True, edit)


def test_no_passive_is_the_same_as_a_variant_with_none(run, write):
    path = write(edited("onEndOfTurnPassive", "#"))
    flag = run("archive", "simulate", *FEW, "--no-passive", "--format", "json").json
    file = run("archive", "simulate", *FEW, "--vs", path, "--format", "json").json
    assert flag["difference"] == file["difference"]
    assert flag["difference"]["hp"]["value"] != 0
    assert all(recall["by"] for recall in flag["variant"]["recalls"])
    assert "Changed passive" in run("archive", "simulate", *FEW, "--vs", path).words
    assert run("archive", "simulate", "--world", path, "--no-passive").status == 2


def test_a_variant_keeps_its_own_threat(run, write):
    write_folder(Path("game"), game_files())
    path = write(edited(f'threat = "{THREAT}"', 'threat = "Drowned Index"'))
    base = "archive", "simulate", *FEW, "--world", "game", "--threat", THREAT
    assert "Changed threat" in run(*base, "--vs", path).words
    assert "Changed nothing" in run(*base, "--vs", "game").words


def test_a_designers_text_stays_text(run, write):
    path = write(edited('name = "Wandering Stacks"', 'name = "=[red]潮|<b>"'))
    arguments = "archive", "simulate", *FEW, "--details", "--world", path
    assert "=[red]潮|<b>" in run(*arguments).out
    assert r"=\[red\]潮\|&lt;b&gt;" in run(*arguments, "--format", "markdown").out


def test_a_log_from_before_there_was_light_still_replays_and_resumes(run, write):
    swaps = 'worldId = "the-tidal-archive"', 'worldId = "mine"', '["Obstructed"]', '["Concealed:2"]'
    world = "--world", write(edited(*swaps))
    # Card 10 is the hazard with that keyword. Tide 1.0.0 wrote the fingerprint.
    actions = [
        {"type": "DiscardHazard", "cardId": "15"},
        {"type": "EndTurn"},
        {"type": "PlayCard", "cardId": "2", "targetId": "10"},
    ]
    log = {"seed": 2, "actions": actions}
    old = write(json.dumps({**log, "fingerprint": "b626427d063a53fe"}), "old.json")
    assert run("archive", "play", "--resume", old, *world, stdin="q\n").status == 0
    assert run("archive", "replay", old, *world).status == 0
    assert run("archive", "replay", old, *world, "--set", "Door.cost=5").status == 1
    new = write(json.dumps(log), "new.json")
    fault = run("archive", "replay", new, *world, "--format", "json").json["fault"]
    assert fault["refusal"] == "bad-target"
