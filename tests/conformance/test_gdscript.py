import json
import shutil
from functools import partial
from pathlib import Path

import pytest

from tests.conformance.toolchains import GODOT_4, GODOTS, printed, run_godot
from tests.conformance.worlds import CALENDARS, PORTS, TIDES, on_ticks

PORT = PORTS / "gdscript"
RUNNER = PORT / "runner" / "answer_vectors.gd"

WORLDS = CALENDARS | {name: TIDES[name] for name in ("changes", "two lands", "odd names", "vast")}
WORLDS["tight"] = on_ticks(4, 3, 1, 7, "arrival_window_frac = 0.123456789")


@pytest.fixture(params=GODOTS)
def godot(request, tmp_path):
    return partial(run_godot, request.param, tmp_path)


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_the_port_passes_verify(vectors, write, godot, run, world):
    write(json.dumps(vectors(world), ensure_ascii=False), "in.json")
    assert godot(RUNNER, "--vectors=in.json", "--answers=out.json").returncode == 0
    result = run("verify", "out.json", "--world", write(world))
    assert result.status == 0, result.words


@pytest.mark.thorough
def test_the_port_passes_the_suites_saves(saves_files, write, godot, run):
    for name, file in saves_files.items():
        godot(RUNNER, f"--vectors={write(json.dumps(file), 'in.json')}", f"--answers={name}.json")
    result = run("verify", *(f"{name}.json" for name in saves_files), "--strict")
    assert result.status == 0, result.words


def test_the_runner_refuses_a_newer_format(write, godot, tmp_path):
    write('{"format": 2, "cases": []}', "in.json")
    ended = godot(RUNNER, "--vectors=in.json", "--answers=out.json")
    assert (ended.returncode, (tmp_path / "out.json").exists()) == (2, False)
    assert "format 1" in ended.stderr


def test_the_clock_the_way_back_from_a_date_and_saves_that_cannot_be(godot):
    assert printed(godot(Path(__file__).with_name("port_checks.gd")).stdout) == [
        "two minutes 1200",
        "retuned mid-run 0",
        "paused 0",
        "fast 7",
        "retuned after reset 1",
        "no remainder after reset 0",
        f"round trips {len(range(-150000, 150000, 97))}",
        "saves made -----+",
    ]


def test_every_script_parses_as_godot_4():
    parser = pytest.importorskip("gdtoolkit.parser", reason="needs gdtoolkit 4").parser
    scripts = list(PORT.rglob("*.gd"))
    assert scripts
    for script in scripts:
        assert parser.parse(script.read_text()).children, script


@pytest.mark.skipif(not GODOT_4, reason="needs Godot 4, as godot or godot4")
def test_godot_4_warns_of_nothing(tmp_path):
    shutil.copytree(PORT, tmp_path, dirs_exist_ok=True)
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "all.gd").write_text(
        'extends "runner/answer_vectors.gd"\nconst Clock = preload("game_clock.gd")\n'
    )
    ended = run_godot((GODOT_4, "--headless", "--debug"), tmp_path, "all.gd")
    assert "usage:" in ended.stderr
    assert "WARNING" not in ended.stdout + ended.stderr
