import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import tide
from tests.conformance.toolchains import COMPILERS, GODOTS, printed, run_godot
from tests.conformance.worlds import CALENDARS, CHANGES, COLONY, MVP, PORTS, walk_of
from tide.config.export import export
from tide_cli.render.csharp import SAVES_NAMES, TAKEN_NAMES

ENDINGS = {"json": "json", "csharp": "cs", "gdscript": "gd"}
# The first change could not stand alone, but merges into the second.
AWKWARD = r"""
seed = "0x8000000000000000"
name = "</summary> */ \"x\""
[clock]
kind = "ticks"
[calendar]
days_per_month = 7
[[calendar.event]]
name = "it's {0} $x %s"
every = "1/5 month"
[tide]
sockets = ["north", "south"]
dock_window = 30
gap = 10
pool = ["潮", "a\"b\\c", "null"]
[labels]
"潮" = "🌊 \\n\u00a0#é"
[[change]]
at = 101
dock_window = 70
pool = ["潮"]
[[change]]
at = 102
pool = ["潮", "a\"b\\c", "null", "x"]
[[change]]
at = 555
sockets = 4
dock_window = 14
gap = 26
arrival_window_frac = 0.30000000000000004
"""


def test_every_default_is_filled_in_and_every_duration_is_an_integer(run, write):
    found = run(
        "export", write(f'{COLONY}\n[tide]\npool = ["a", "b", "c"]\ngap = "1/5 month"')
    ).json
    assert found["tide"] == {
        "pool": ["a", "b", "c"],
        "sockets": 1,
        "dock_window": "2200",
        "gap": "2400",
        "arrival_window_frac": 0.15,
        "drift_out_window_frac": 0.25,
        "preload_lead": "0",
        "eviction_grace": "0",
        "socket_names": [],
    }
    assert found["labels"] == {"a": "a", "b": "b", "c": "c"}
    assert found["calendar"]["events"] == [
        {"name": "eclipse", "every": "12000", "offset": "5400", "lasts": "150"}
    ]
    assert (found["format"], found["seed"], found["run_epoch_tick"]) == (1, "1", "132000")


def test_the_periods_are_those_of_the_porting_page():
    periods = export(tide.loads(CHANGES)).to_dict()["periods"]
    keys = "changes", "start", "epoch", "first_round", "first_index"
    assert [[period[key] for key in keys] for period in periods] == [
        [[], "1798822800", 0, "-1", "-3"],
        [["1"], "1801933200", 0, "4", "12"],
        [["2"], "1803859200", 1, "-1", "-8"],
        [["3"], "1806969600", 1, "6", "48"],
        [["4", "5"], "1809561600", 2, "-1", "-8"],
    ]
    assert [p["end"] for p in periods] == [*(p["start"] for p in periods[1:]), None]


@pytest.mark.parametrize("format", ENDINGS)
def test_the_same_world_gives_the_same_bytes(run, write, format):
    one = write(f"{MVP}\narrival_window_frac = 0", "one.toml")
    other = write(f'# x\r\n{MVP}\ngap = "1d 4h"\narrival_window_frac = -0.0', "a/other.toml")
    assert (
        run("export", one, "--format", format).out == run("export", other, "--format", format).out
    )


def test_the_fingerprint_follows_the_schedule_and_nothing_else():
    world = tide.loads(AWKWARD)
    bearing = {
        "seed": 1,
        "dock_window": 28,
        "gap": 14,
        "pool": ["null", "潮", 'a"b\\c'],
        "arrival_window_frac": 0.1,
        "drift_out_window_frac": 0.2,
        "preload_lead": 1,
        "eviction_grace": 1,
        "change.3.at": 556,
        "change.3.sockets": 5,
        "calendar.landing": 2,
        "calendar.ticks_per_hour": 100,
        "calendar.contract_days": 9,
        "calendar.event.1.lasts": 2,
    }
    beside = {"name": "x", "labels.null": "x", "sockets": 2, "clock.ticks_per_second": 3}
    beside |= {"targets.worst_case": "9d", "calendar.event.1.threat": True}

    def fingerprints(values):
        return {
            export(world.with_values({key: value})).fingerprint for key, value in values.items()
        }

    assert fingerprints(beside) == {export(world).fingerprint}
    assert len(fingerprints(bearing) | fingerprints(beside)) == len(bearing) + 1


def test_a_fingerprint_that_was_stored_stays_right():
    """The first 16 digits of the SHA-256 of the text that the manual describes, from sha256sum."""
    assert export(tide.loads('tide.pool = ["a", "b", "c"]')).fingerprint == "36cffc0ba9a1fc1f"


@pytest.mark.parametrize(
    ("format", "digest"),
    [
        ("json", "98bcea687377b8e1"),
        ("csharp", "67b3b7d42d2dc19f"),
        ("gdscript", "d4124c70b1e0da21"),
    ],
)
def test_an_export_with_no_saves_has_the_bytes_that_were_released(run, write, format, digest):
    exported = run("export", write(AWKWARD), "--format", format).out
    assert hashlib.sha256(exported.encode()).hexdigest()[:16] == digest


def test_seed_set_and_landing_equal_the_edited_file(run, write):
    options = "--seed", "5", "--landing", "mid summer", "--set", "calendar.contract_days=9"
    edited = COLONY.replace("seed = 1", "seed = 5") + "[calendar]\nlanding = 5\ncontract_days = 9"
    assert run("export", write(COLONY), *options).out == run("export", write(edited, "b.toml")).out


@pytest.mark.parametrize("ending", ENDINGS.values())
def test_check_fails_a_stale_export_and_says_how_to_refresh_it(run, write, ending):
    path, saved = write(AWKWARD), Path(f"saved.{ending}")
    assert run("export", path, "-o", saved, "--class-name", "Isle").status == 0
    assert run("export", path, "--check", saved).status == 0
    saved.write_bytes(saved.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert run("export", path, "--check", saved).status == 0

    for setting in ("gap=14", "labels.null=Void"):
        before = saved.read_bytes()
        result = run("export", path, "--set", setting, "--check", saved)
        assert (result.status, "is stale" in result.err, saved.read_bytes()) == (1, True, before)
    assert run(*result.err.partition("Run tide ")[2].split()).status == 0
    assert run("export", path, "--set", setting, "--check", saved).status == 0
    assert ending != "cs" or "class Isle" in saved.read_text()


def test_check_reads_json_as_data(run, write):
    path = write(MVP)
    saved = run("export", path).json
    assert run("export", path, "--check", write(json.dumps(saved, indent=8), "a.json")).status == 0
    saved["tide"]["gap"] = "1"
    for content, words in [
        (json.dumps(saved), "in tide.gap."),
        ('{"format": 2}', "is format 2"),
        ("{}", "not an export"),
        ("<<<<<<< HEAD", "merge conflict"),
    ]:
        result = run("export", path, "--check", write(content, "a.json"))
        assert (result.status, words in result.words) == (1, True), result.err
    assert run("export", path, "--check", "nowhere.json").status == 2


@pytest.mark.parametrize(
    "source",
    ["class World {}", 'var saved = save["fingerprint"];', "// Reads one Written by tide export."],
)
def test_a_games_own_source_is_not_taken_for_an_export(run, write, source):
    call = "export", write(MVP), "-o", write(source, "World.cs")
    assert (run(*call).status, Path("World.cs").read_text()) == (2, source)
    checked = run("export", write(MVP), "--check", "World.cs")
    assert (checked.status, "not written by tide export" in checked.words) == (1, True)
    assert [run(*call, "--force").status, run(*call).status] == [0, 0]


def test_a_class_name_that_would_not_compile_is_refused(run, write):
    path = write(AWKWARD)
    code = run("export", path, "--format", "csharp").out
    members = re.findall(r"^ {8}public [^=(\n]*?(\w+)(?: =|\(|$)", code, re.MULTILINE)
    port = "".join(source.read_text() for source in PORTS.glob("csharp/Runtime/*.cs"))
    types = re.findall(r"^ {4}\w[\w ]* (?:class|struct|enum) (\w+)", port, re.MULTILINE)
    assert (
        {"Seed", "Calendar", "Scheduler", "Dealer"}
        <= {*members, *types}
        <= TAKEN_NAMES | SAVES_NAMES
    )
    for name in ("Calendar", "class", "My World"):
        assert run("export", path, "--class-name", name, "-o", "World.cs").status == 2


@pytest.fixture
def exported(run, write):
    """Exports three worlds, and gives what a walk through the first should print."""

    def exported(ending):
        worlds = {"Bare": MVP, "CalendarOnly": CALENDARS["no seed"], "TideWorld": AWKWARD}
        for name, config in worlds.items():
            result = run("export", write(config), "--class-name", name, "-o", f"{name}.{ending}")
            assert result.status == 0, result.err
        forecast = run("forecast", "world.toml", "--at", "@0", "--for", "855", "--format", "json")
        dockings, world = forecast.json["dockings"], tide.loads(AWKWARD)
        assert len(dockings) > 40
        return [
            *(
                f"{t} {d['socket']} {world.label(d['land']).encode().hex()} "
                f"{int(d['variation_seed']) % 1000}"
                for t, d in walk_of(dockings, 855)
            ),
            f"{world.run().epoch_tick} 1680",
            str(int(0.30000000000000004 * 2**60)),
        ]

    return exported


@pytest.mark.parametrize("build", COMPILERS)
def test_the_csharp_port_takes_an_export_and_deals_the_forecast(exported, tmp_path, build):
    expected = exported("cs")
    sources = Path(__file__).with_name("ExportedDockings.cs"), *PORTS.glob("csharp/Runtime/*.cs")
    program = build(tmp_path, *sources, *tmp_path.glob("*.cs"))
    assert printed(subprocess.check_output(program, text=True)) == expected


@pytest.mark.parametrize("godot", GODOTS)
def test_the_gdscript_port_takes_an_export_and_deals_the_forecast(exported, tmp_path, godot):
    expected = exported("gd")
    for script in (Path(__file__).with_name("exported_dockings.gd"), *PORTS.glob("gdscript/*.gd")):
        shutil.copy(script, tmp_path)
    ended = run_godot(godot, tmp_path, tmp_path / "exported_dockings.gd")
    assert printed(ended.stdout) == expected, ended.stderr
