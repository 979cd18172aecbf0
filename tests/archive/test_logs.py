"""Reference games, and logs of our own (REQ-TIDAL-58)."""

import json

import pytest

from tests.archive.toys import THREAT, TRACES, edited, game_files, only, write_folder
from tide import archive
from tide.archive.events import PlayerDiscardRecalled
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.logs.log import Log, log_text, read_log
from tide.archive.logs.replay import Diverged, Miscounted, StateMismatch, replay
from tide.archive.reading.loading import check_bytes
from tide.archive.records import state_data
from tide.source import ConfigError


@pytest.fixture(scope="module")
def json_world(tmp_path_factory):
    return archive.load(write_folder(tmp_path_factory.mktemp("game"), game_files()), THREAT)


def trace(name="greedy-0002"):
    return json.loads((TRACES / f"{name}.json").read_text())


def read(data):
    text = data if isinstance(data, str) else json.dumps(data)
    return read_log(text.encode(), "log.json", archive.preset())


@pytest.mark.parametrize("name", sorted(path.stem for path in TRACES.glob("*.json")))
def test_a_reference_game_replays_state_for_state(name, json_world):
    data = trace(name)
    for world in archive.preset(), json_world:
        game = replay(world, read(data))
        assert game.fault is None
        assert state_data(game.opening.state) == data["initial"]
        assert [state_data(taken.state) for _, taken in game.moves] == data["states"]
        end, result = game.state, data["result"]
        assert (end.cause, end.turns_ended) == (result["cause"], result["turns"])


def test_a_game_with_all_three_kinds_of_recall_replays_to_the_same_events():
    log = read(trace("random-9001"))
    first = replay(archive.preset(), log)
    again = replay(archive.preset(), read(log_text(log)))
    events = [event for _, taken in first.moves for event in taken.events]
    triggers = {event.by.trigger for event in only(events, PlayerDiscardRecalled)}
    assert triggers >= {"onDiscarded", "onEndOfTurnPassive", "played"}
    assert again == first


def test_a_replay_stops_at_the_first_state_that_differs():
    data = trace()
    hp = data["states"][4]["hp"]
    data["states"][4]["hp"] = data["states"][9]["hp"] = 77
    game = replay(archive.preset(), read(data))
    assert (game.fault, len(game.moves)) == (Diverged(5, (StateMismatch("hp", 77, hp),)), 5)


def test_the_opening_state_is_compared_too():
    game = replay(archive.preset(), read({"seed": 1, "actions": [], "initial": {"energy": 0}}))
    assert game.fault == Diverged(0, (StateMismatch("energy", 0, 1),))


def test_states_and_actions_must_be_as_many():
    data = trace()
    data["actions"] = data["actions"][:3]
    assert replay(archive.preset(), read(data)).fault == Miscounted(3, 56)


def test_an_illegal_action_is_named_by_its_number():
    actions = [{"type": "PlayCard", "cardId": "7"}] * 2
    fault = replay(archive.preset(), read({"seed": 1, "actions": actions})).fault
    assert (fault.number, fault.refusal) == (2, "not-in-hand")


@pytest.mark.parametrize(
    ("written", "seed"), [(7, 7), ("7", 7), (7.0, 7), ("0xff", 255), (-1, 2**32 - 1)]
)
def test_a_seed_may_be_written_in_several_ways(written, seed):
    assert read({"seed": written, "actions": []}).seed == seed


def test_an_action_may_have_numbers_for_ids_and_null_for_what_it_lacks():
    action = {"type": "PlayCard", "cardId": 5, "targetId": 14, "choice": None, "returnIds": [15]}
    expected = archive.PlayCard("5", target_id="14", return_ids=("15",))
    assert read({"seed": 1, "actions": [action]}).actions == (expected,)


@pytest.mark.parametrize(
    ("fields", "rule", "words"),
    [
        ({"format": 2}, "bad-value", "format 2"),
        ({"seed": 2**32}, "bad-value", "32 bits"),
        ({"seed": None}, "missing-key", "seed"),
        ({"actions": "EndTurn"}, "bad-value", "a list"),
        ({"actions": [None]}, "bad-value", "null"),
        ({"actions": [{"type": "Endturn"}]}, "bad-value", 'mean "EndTurn"'),
        ({"actions": [{"type": "PlayCard"}]}, "missing-key", "cardId"),
        ({"actions": [{"type": "EndTurn"}] * 10_001}, "over-limit", "10,000"),
        ({"state": []}, "unknown-key", 'mean "states"'),
        ({"states": [{"health": 3}]}, "bad-value", "nothing to compare"),
        ({"passive": {"kind": "GainCard", "template": "Ghost"}}, "unknown-template", "Ghost"),
    ],
)
def test_a_malformed_log_is_refused(fields, rule, words):
    with pytest.raises(ConfigError, match=words) as refused:
        read({"seed": 1, "actions": [], **fields})
    assert [finding.rule for finding in refused.value.findings] == [rule]


def test_a_log_reads_back_as_it_was_written():
    actions = read(trace()).actions
    log = Log(2, actions, "wörld.toml", THREAT, fingerprint(archive.preset()), policy="greedy")
    assert read(log_text(log)) == log


def test_a_fingerprint_follows_play_and_nothing_else(json_world):
    def after(*swaps):
        return fingerprint(check_bytes(edited(*swaps).encode(), "w.toml").world)

    shipped = fingerprint(archive.preset())
    assert fingerprint(json_world) == shipped
    assert after("#7657ff", "#000", "The Reading Room", "Attic", "Misfiled Shores", "I") == shipped
    changed = after("cost = 2", "cost = 3", '"uncommon"', '"rare"')
    assert changed.digest != shipped.digest
    assert changed.changed_parts(shipped) == ["boon set tidal-boons", "card Wandering Stacks"]
