import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conformance.worlds import CALENDARS, PORTS

PORT = PORTS / "gdscript"
RUNNER = PORT / "runner" / "answer_vectors.gd"

needs_godot = pytest.mark.skipif(
    not shutil.which("godot3-server"), reason="needs Godot 3 (apt install godot3-server)"
)


@pytest.fixture
def godot(tmp_path):
    def godot(script, *options):
        homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(tmp_path))
        return subprocess.run(
            ["godot3-server", "-s", script, *options],
            cwd=tmp_path,
            env=os.environ | homes,
            capture_output=True,
            text=True,
            timeout=60,  # Godot waits for ever after an error in a script
        )

    return godot


@needs_godot
@pytest.mark.parametrize("world", CALENDARS.values(), ids=CALENDARS)
def test_the_port_passes_verify(vectors, write, godot, run, world):
    write(json.dumps(vectors(world), ensure_ascii=False), "in.json")
    assert godot(RUNNER, "--vectors=in.json", "--answers=out.json").returncode == 0
    result = run("verify", "out.json")
    assert result.status == 0, result.words


@needs_godot
def test_the_runner_refuses_a_newer_format(write, godot, tmp_path):
    write('{"format": 2, "cases": []}', "in.json")
    ended = godot(RUNNER, "--vectors=in.json", "--answers=out.json")
    assert (ended.returncode, (tmp_path / "out.json").exists()) == (2, False)
    assert "format 1" in ended.stderr


@needs_godot
def test_the_clock_and_the_way_back_from_a_date(godot):
    lines = godot(Path(__file__).with_name("port_checks.gd")).stdout.splitlines()
    assert [line[2:] for line in lines if line.startswith("> ")] == [
        "two minutes 1200",
        "retuned mid-run 0",
        "paused 0",
        "fast 7",
        "retuned after reset 1",
        "no remainder after reset 0",
        f"round trips {len(range(-150000, 150000, 97))}",
    ]


def test_every_script_parses_as_godot_4():
    parser = pytest.importorskip("gdtoolkit.parser", reason="needs gdtoolkit 4").parser
    scripts = list(PORT.rglob("*.gd"))
    assert scripts
    for script in scripts:
        assert parser.parse(script.read_text()).children, script
