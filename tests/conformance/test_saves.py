"""The layer `saves`, and the export of a world that has many."""

import json
import tomllib
from pathlib import Path

import pytest

import tide
from tests import reference
from tests.conformance.engine import fill
from tests.conformance.worlds import CHANGES, MVP, SAVES, SAVES_DATES
from tests.worlds import DAY, ROOT

NOT_SAVES = SAVES.replace('[saves]\nown_origin = true\ninstall_delay = "7d"\n', "")


def test_the_suites_saves_are_those_of_the_reference(saves_files):
    configs = tomllib.loads((ROOT / "tide/conformance/suite.toml").read_text(encoding="utf-8"))
    for name in ("saves-merging", "saves-one-origin"):
        file, config = saves_files[name], configs[name]["config"]
        knobs = {"preload_lead": 600, "eviction_grace": 20} | config["tide"]
        cases = [case for case in file["cases"] if int(case["t"]) < 400]
        assert len(cases) > 100
        for case in cases:
            seed, created, t = (int(case[key]) for key in ("seed", "created", "t"))
            changes = config["change"][: len(case["installed"])]
            times = zip(changes, case["installed"], strict=True)
            arrivals = [max(change["at"], int(installed)) for change, installed in times]
            own = reference.save_of(knobs, changes, created, arrivals)
            history = reference.play(seed, created, *own, until=t + 100)
            assert [
                (int(s["cycle"]), s["phase"], s["land"], s["progress"])
                for s in case["expected"]["sockets"]
            ] == reference.sockets_at(history, seed, t), case


def test_saves_have_files_of_their_own_with_each_hard_history(saves_files):
    assert all(name.startswith("saves-") for name in saves_files)
    assert {layer for file in saves_files.values() for layer in file["layers"]} == {"saves"}
    file = saves_files["saves-upgrade"]
    first, second = (int(change["at"]) for change in file["saves"]["changes"])
    saves = {(int(case["created"]), *map(int, case["installed"])) for case in file["cases"]}
    assert (first, first, second) in saves
    assert any(first < created < second for created, *_ in saves)
    assert any(len(save) == 3 and save[1] == save[2] > second for save in saves)


def test_a_worlds_own_vectors_leave_saves_out_and_say_so(run, write, verify):
    result = run("vectors", write(SAVES))
    assert ("saves" in result.json, "saves" in result.json["layers"]) == (False, False)
    checked = verify(fill(result.json), "--world", "world.toml")
    assert (checked.status, "Not checked saves" in checked.words) == (0, True)
    options = "--world", "world.toml", "--format", "json"
    assert verify(result.json, *options).json["unchecked"] == ["saves"]

    assert run(*result.err.partition("run tide ")[2].split()).status == 0
    (path,) = Path().glob("saves-*.json")
    answers = fill(json.loads(path.read_text()))
    assert verify(answers, "--world", "world.toml", "--strict").status == 0
    for other in (SAVES.replace("own_origin = true", ""), NOT_SAVES):
        assert "are stale" in verify(answers, "--world", write(other)).words


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"created": "0"}, "older than the origin"),
        ({"installed": ["9", "8"]}, "goes back in time"),
        ({"installed": ["9"] * 4}, "has 4 times, for 3 changes"),
        ({"installed": "9"}, "where a list should be"),
        ({"t": "0"}, "before the world's origin"),
    ],
)
def test_a_save_that_cannot_be_is_refused(vectors, verify, keys, words):
    file = vectors(SAVES, "--layers", "saves")
    file["cases"] = [file["cases"][0] | {"answer": {}} | keys]
    result = verify(file)
    assert (result.status, words in result.words) == (1, True), result.words


def test_an_export_has_the_changes_as_they_ship_beside_the_launch_day_saves():
    shipped, alone = (tide.export(tide.loads(text)).to_dict() for text in (SAVES, NOT_SAVES))
    saves = shipped.pop("saves")
    assert saves["own_origin"] is True
    assert [(int(c["at"]), c["starts"], c["sockets"]) for c in saves["changes"]] == list(
        zip(SAVES_DATES, ("next-round", "at-once", "at-once"), (4, 4, 2), strict=True)
    )
    assert [key for key in shipped if shipped[key] != alone[key]] == ["fingerprint"]


def test_the_fingerprint_follows_what_bears_on_any_save():
    world = tide.loads(SAVES)

    def is_changed_by(key, value):
        return tide.export(world.with_values({key: value})).fingerprint != fingerprint

    fingerprint = tide.export(world).fingerprint
    # The launch-day save takes this up at the same round boundary as before.
    assert is_changed_by("change.1.at", SAVES_DATES[0] - DAY)
    assert is_changed_by("saves.own_origin", False)
    assert not is_changed_by("saves.install_delay", "1d")


def test_a_class_may_be_called_saves_unless_the_export_has_them(run, write):
    for config, status in ((CHANGES, 0), (f"[saves]\n{MVP}", 2)):
        call = "export", write(config), "--format", "csharp", "--class-name", "Saves"
        assert run(*call).status == status
