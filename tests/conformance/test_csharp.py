import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

import tide
from benchmarks import csharp
from benchmarks.csharp import JUMPING, WARMED, Measured, run_benchmark
from tests.conformance.toolchains import COMPILERS, HAS_MONO
from tests.conformance.worlds import PORTS, TIDES, on_ticks, random_world

PORT = PORTS / "csharp"
# Set it higher for a longer hunt.
RANDOM_WORLDS = int(os.environ.get("TIDE_RANDOM_WORLDS", "8"))


@pytest.fixture(scope="module", params=COMPILERS)
def build(request):
    return request.param


@pytest.fixture(scope="module")
def runner(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("csharp")
    return build(folder, *PORT.glob("Runtime/*.cs"), *PORT.glob("Runner~/*.cs"))


@pytest.fixture
def answer(runner, write):
    def answer(file):
        # A culture with a decimal comma, which must change nothing.
        environment = os.environ | {"LANG": "de_DE.UTF-8", "LC_ALL": "de_DE.UTF-8"}
        command = [*runner, write(json.dumps(file), "in.json"), "out.json"]
        subprocess.run(command, check=True, env=environment)
        return Path("out.json").read_bytes()

    return answer


def tide_layers(file):
    return ",".join(layer for layer in file["layers"] if layer != "calendar")


@pytest.mark.parametrize("world", TIDES.values(), ids=TIDES)
def test_ac2_the_port_passes_verify(vectors, answer, verify, world):
    file = vectors(world)
    result = verify(answer(file), "--layers", tide_layers(file))
    assert result.status == 0, result.out


@pytest.mark.thorough
def test_the_port_passes_the_suites_saves(saves_files, answer, verify):
    for name, file in saves_files.items():
        result = verify(answer(file))
        assert result.status == 0, name + result.out


@pytest.mark.parametrize("number", range(RANDOM_WORLDS))
def test_the_port_agrees_at_random_times_in_a_random_world(vectors, answer, verify, number):
    dice = random.Random(number)
    while True:
        try:
            world = tide.loads(config := random_world(dice))
            break
        except tide.ConfigError:
            continue
    file = vectors(config, "--layers", "changes" if world.changes else "sockets")
    times = [max(p.start + dice.randint(-60, 60), 0) for p in world.periods for _ in range(25)]
    (layer,) = file["layers"]
    file["cases"] += [
        {"layer": layer, "seed": str(dice.getrandbits(64)), "t": str(t)} for t in times
    ]
    result = verify(answer(file))
    assert result.status == 0, config + result.out


def test_the_runner_refuses_a_newer_format(runner, write, tmp_path):
    write('{"format": 2, "cases": []}', "in.json")
    command = [*runner, "in.json", "out.json"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, (tmp_path / "out.json").exists()) == (2, False)
    assert "format 1" in ended.stderr


def test_bounds_guards_and_a_scheduler_that_is_kept(build, tmp_path):
    checks = Path(__file__).with_name("PortChecks.cs")
    program = build(tmp_path, checks, *PORT.glob("Runtime/*.cs"))
    lines = subprocess.check_output(program, text=True).splitlines()
    assert lines[:3] == ["777600 1296000 518400", "518400 972000 194400", "-2 1"]
    assert lines[3:10] == ["ArgumentException"] * 6 + ["ArgumentOutOfRangeException"]
    assert lines[10:16] == ["ArgumentException"] * 5 + ["allowed"]

    # One scheduler, asked back and forth, so that remembered decks come into play.
    schedule = tide.loads(on_ticks(8, 9, 7, 9)).schedule(7)
    assert len(lines[16:]) == 300
    for line in lines[16:]:
        t, *lands = line.split()
        assert lands == [state.land or "-" for state in schedule.docked_lands(int(t))]


@pytest.mark.skipif(not HAS_MONO, reason="needs Mono (apt install mono-mcs)")
def test_ac45_warmed_calls_allocate_nothing():
    results = run_benchmark(passes=1)
    assert results["control"].bytes > 0
    for name in WARMED | JUMPING:
        assert (results[name].bytes, results[name].lands_seen > 3) == (0, True), name


@pytest.mark.parametrize(
    ("mean", "slowest", "holds"), [(600, 2500, True), (601, 2500, False), (600, 2501, False)]
)
def test_ac44_the_benchmark_holds_the_port_to_both_limits(monkeypatch, mean, slowest, holds):
    """Tests are never timed: the times themselves are for benchmarks/csharp.py to take."""
    results = dict.fromkeys([*WARMED, *JUMPING, "control"], Measured(mean, slowest, 0, 9))
    results["baseline"] = Measured(100, 0, 0, 0)
    monkeypatch.setattr(csharp.shutil, "which", bool)
    monkeypatch.setattr(csharp, "run_benchmark", lambda: results)
    assert {row[3] for row in csharp.measure() if "warmed" in row[0]} == {holds}


def test_the_port_uses_nothing_that_differs_between_machines():
    banned = r"\b(Random|GetHashCode|Mathf|float|DateTime|UnityEngine|Linq)\b|Math\.(?!Min|Max)"
    sources = list(PORT.glob("Runtime/*.cs"))
    assert sources
    for source in sources:
        assert not re.search(banned, source.read_text().replace("TideMath.", "")), source
