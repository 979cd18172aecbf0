import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.conformance.toolchains import COMPILERS, GODOTS, printed, run_godot
from tests.conformance.worlds import CALENDARS, COLONY, MVP, SAVES, SAVES_DATES, TIDES, walk_of
from tests.worlds import DAY, NEW_YEAR, ROOT

HERE = Path(__file__).parent
FORMATS = ("csharp", "gdscript")
WORLD, PORT = "Runtime/TideWorld.cs", "Runtime/Dealer.cs"

UNTIL = NEW_YEAR + 150 * DAY
# When each was created, and how late its updates are.
GROUPS = [
    (NEW_YEAR, 0),
    (NEW_YEAR + 33 * DAY + 7, 2 * DAY),
    (SAVES_DATES[0] - 1, 0),
    (SAVES_DATES[0], 0),
    (SAVES_DATES[0] + DAY, 5 * DAY),
    (SAVES_DATES[1] + 3600, 3600),
    (SAVES_DATES[2] + DAY, 0),
]


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def lines_to_call(package):
    return re.search(r"```\w+\n(.*?)```", Path(package, "README.md").read_text(), re.DOTALL)[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A game's folder with both packages, written by a tide that was installed from its wheel."""
    site, game = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("game")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site]
    subprocess.run(build, cwd=ROOT, check=True)
    offline = "--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check"
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", site]
    subprocess.run([*install, *site.glob("*.whl")], check=True)

    # With -S, Python follows no editable install back to the checkout.
    paths = os.pathsep.join([str(site), *map(sysconfig.get_path, ("purelib", "platlib"))])
    (game / "tide.toml").write_text(SAVES)
    for format, folder in zip(FORMATS, ("Packages/tide", "addons/tide"), strict=True):
        call = [sys.executable, "-S", "-m", "tide_cli", "export", "--format", format]
        environment = os.environ | {"PYTHONPATH": paths}
        subprocess.run([*call, "--package", folder], cwd=game, env=environment, check=True)
    return game


@pytest.fixture
def groups(run, write):
    """Each group's save as a walk takes it, and what the walks should print between them."""
    saves, lines = [], []
    for seed, (created, late) in enumerate(GROUPS):
        save = "--seed", seed, "--created", f"@{created}", "--late", f"{late}s"
        span = "--at", f"@{created}", "--for", f"{UNTIL - created}s"
        dockings = run("forecast", write(SAVES), *save, *span, "--format", "json").json["dockings"]
        lines += (f"{t} {d['socket']} {d['land']}" for t, d in walk_of(dockings, UNTIL))
        # A save that is on time leaves it to the README's lines to note each change.
        installed = [at + late for at in SAVES_DATES] if late else []
        saves.append(",".join(map(str, [seed, UNTIL, created, *installed])))
    assert len(lines) > 1000
    return saves, lines


@pytest.mark.parametrize("build", COMPILERS)
@pytest.mark.thorough
def test_the_installed_csharp_package_deals_each_saves_forecast(installed, groups, tmp_path, build):
    (saves, expected), package = groups, installed / "Packages/tide"
    (tmp_path / "Shore.cs").write_text(lines_to_call(package))
    game = tmp_path / "Shore.cs", shutil.copy(HERE / "ShoreWalk.cs", tmp_path)
    program = build(tmp_path, *game, *package.glob("Runtime/*.cs"))
    assert printed(subprocess.check_output([*program, *saves], text=True)) == expected


@pytest.mark.parametrize("godot", GODOTS)
def test_the_installed_addon_deals_each_saves_forecast(installed, groups, tmp_path, godot):
    saves, expected = groups
    shutil.copytree(installed / "addons", tmp_path / "addons")
    shutil.copy(HERE / "shore_walk.gd", tmp_path)
    (tmp_path / "project.godot").touch()
    (tmp_path / "shore.gd").write_text(lines_to_call("addons/tide"))
    ended = run_godot(godot, tmp_path, "shore_walk.gd", *(f"--save={save}" for save in saves))
    assert printed(ended.stdout) == expected, ended.stderr


def test_a_wheel_and_a_checkout_write_the_same_bytes(installed, run, write):
    path = write(f"# spelt otherwise\n{SAVES}".replace('"7d"', '"9d"'), "a/other.toml")
    for format, folder in zip(FORMATS, ("Packages/tide", "addons/tide"), strict=True):
        assert run("export", path, "--format", format, "--package", format).status == 0
        files = files_in(installed / folder)
        assert files_in(format) == files
        (page,) = (text for name, text in files.items() if name.endswith("porting.md"))
        assert (b"\n## Saves\n" in page, b".md)" in page, b".md#" in page) == (True, False, False)
        assert any(re.search("runner.*answer_?vectors", name, re.IGNORECASE) for name in files)


def test_unity_is_given_one_assembly_with_no_engine_and_no_runner(installed):
    files = files_in(installed / "Packages/tide")
    imported = {name for name in files if not re.search(r"^\.|~/|\.meta$", name)} | {"Runtime"}
    assert {name for name in files if name.endswith(".meta")} == {f"{n}.meta" for n in imported}
    guids = {re.search(rb"guid: ([0-9a-f]{32})\n", files[f"{n}.meta"])[1] for n in imported}
    assert len(guids) == len(imported)
    code = [name for name in imported if name.endswith(".cs")]
    assert all(name.startswith("Runtime/") and b"Main(" not in files[name] for name in code)
    assembly = json.loads(files["Runtime/Tide.asmdef"])
    assert (assembly["noEngineReferences"], assembly["references"]) == (True, [])
    assert re.fullmatch(r"com(\.[a-z-]+){2}", json.loads(files["package.json"])["name"])


OTHER_WORLDS = [MVP, TIDES["two lands"], f"[saves]\n{MVP}"]


@pytest.mark.parametrize("build", COMPILERS)
def test_the_readmes_csharp_compiles_for_each_kind_of_world(run, write, tmp_path, build):
    sources = [write("class Program { static void Main() {} }", "Program.cs")]
    for number, world in enumerate(OTHER_WORLDS):
        named = "--format", "csharp", "--class-name", f"World{number}"
        assert run("export", write(world), *named, "--package", number).status == 0
        lines = f"namespace Game{number} {{ {lines_to_call(str(number))} }}"
        sources += write(lines, f"{number}.cs"), f"{number}/Runtime/World{number}.cs"
    port = (path for path in Path("0/Runtime").glob("*.cs") if path.name != "World0.cs")
    build(tmp_path, *(tmp_path / source for source in (*sources, *port)))


@pytest.mark.parametrize("build", COMPILERS)
def test_the_readmes_csharp_compiles_whatever_the_class_is_called(run, write, tmp_path, build):
    sources = [write("class Program { static void Main() {} }", "Program.cs")]
    for name, world in {"Tide": MVP, "Random": SAVES}.items():
        named = "--format", "csharp", "--class-name", name
        assert run("export", write(world), *named, "--package", name).status == 0
        lines = lines_to_call(name).replace("Shore", f"{name}Shore")
        sources += write(lines, f"{name}.cs"), f"{name}/Runtime/{name}.cs"
    port = (path for path in Path("Tide/Runtime").glob("*.cs") if path.name != "Tide.cs")
    assert build(tmp_path, *(tmp_path / source for source in (*sources, *port)))


@pytest.mark.parametrize("godot", GODOTS)
def test_the_readmes_gdscript_runs_for_each_kind_of_world(run, write, tmp_path, godot):
    calls = [
        (MVP, "1", "labels_at(0).size()"),
        (TIDES["two lands"], "1", "labels_at(0).size()"),
        (f"[saves]\n{MVP}", "1, [], 0", "labels_at(0).size()"),
        (COLONY, "1", "is_day(300)"),
    ]
    script = "extends SceneTree\nfunc _init():\n\tvar shore\n"
    for number, (world, arguments, question) in enumerate(calls):
        folder = f"addons/tide{number}"
        assert run("export", write(world), "--format", "gdscript", "--package", folder).status == 0
        write(lines_to_call(folder).replace("addons/tide", folder), f"shore{number}.gd")
        script += f'\tshore = preload("shore{number}.gd").new()\n\tshore.open({arguments})\n'
        script += f'\tprint("> ", int(shore.{question}))\n'
    write("", "project.godot")
    ended = run_godot(godot, tmp_path, write(f"{script}\tquit()\n", "main.gd"))
    assert printed(ended.stdout) == ["1"] * len(calls), ended.stderr


@pytest.fixture
def export(run, write):
    """Exports the MVP, of which the folder `tide` has the C# package."""
    path = write(MVP)
    assert run("export", path, "--format", "csharp", "--package", "tide").status == 0
    return lambda *options: run("export", path, *options)


def test_a_stale_world_fails_the_check_and_its_command_updates_only_that(export, run, write):
    write("class Mine {}", "tide/Runtime/Mine.cs")
    write("fileFormatVersion: 2\nguid: as Unity left it\n", f"tide/{PORT}.meta")
    write(Path("tide", PORT).read_text().replace("\n", "\r\n").encode("utf-8-sig"), f"tide/{PORT}")
    before = files_in("tide")
    assert export("--check", "tide").status == 0
    assert "is up to date" in export("--package", "tide").err

    stale = export("--seed", "5", "--check", "tide")
    assert (stale.status, f"stale: {WORLD} is not" in stale.err) == (1, True)
    assert files_in("tide") == before
    assert "Updated 2 files" in run(*stale.err.partition("Run tide ")[2].split()).err
    changed = [name for name, text in files_in("tide").items() if text != before[name]]
    assert sorted(changed) == [".tide-package.json", "README.md", WORLD]
    assert export("--seed", "5", "--check", "tide").status == 0


@pytest.mark.parametrize(
    ("world", "format", "folder", "option"),
    [
        (COLONY, "gdscript", "addons/tide", ("--landing", "late winter")),
        (SAVES, "csharp", "DIR", ("--created", "2027-02-03")),
    ],
)
def test_a_package_knows_the_options_that_wrote_it(run, write, world, format, folder, option):
    path = write(world, "tide.toml")
    assert run("export", path, *option, "--format", format, "--package", folder).status == 0
    written = files_in(folder)
    line = re.search(r"`tide (export .*--check .*?)`", written["README.md"].decode())[1]
    assert run(*shlex.split(line)).status == 0
    bare = run("export", path, "--check", folder)
    assert (bare.status, f"It was written with {option[0]}" in bare.words) == (1, True)
    refreshed = run(*shlex.split(bare.err.partition("Run tide ")[2]))
    assert (refreshed.status, files_in(folder)) == (0, written)
    assert f"no longer has {option[0]}" in run("export", path, "--package", folder).words


def test_an_older_port_is_stale_and_is_updated_with_no_force(export, write):
    fresh, record = files_in("tide"), json.loads(Path("tide/.tide-package.json").read_text())
    # The digest is from sha256sum.
    record["files"] |= dict.fromkeys([PORT, "Runtime/Gone.cs"], "cba06b5736faf67e")
    write(json.dumps(record), "tide/.tide-package.json")
    for name in (PORT, "Runtime/Gone.cs", "Runtime/Gone.cs.meta"):
        write("old", f"tide/{name}")
    Path("tide/package.json").unlink()
    stale = export("--check", "tide")
    assert stale.status == 1
    assert f"would update {PORT}, package.json and Runtime/Gone.cs." in stale.words
    assert (export("--package", "tide").status, files_in("tide")) == (0, fresh)


def test_edits_are_all_named_and_replaced_only_with_force(export, write):
    fresh = files_in("tide")
    for name in (PORT, WORLD):
        write(fresh[name] + b"// mine\n", f"tide/{name}")
    Path("tide/README.md").unlink()
    before = files_in("tide")
    for options, status in [
        (("--check", "tide"), 1),
        (("--package", "tide"), 2),
        (("--package", "tide", "--class-name", "Isle"), 2),
    ]:
        result = export(*options)
        assert (result.status, files_in("tide")) == (status, before)
        assert f"{PORT} and {WORLD} were edited" in result.words
    assert (export("--package", "tide", "--force").status, files_in("tide")) == (0, fresh)


def test_a_new_class_name_replaces_the_old_class_and_is_remembered(export):
    assert export("--package", "tide", "--class-name", "Isle").status == 0
    assert export("--package", "fresh", "--class-name", "Isle", "--format", "csharp").status == 0
    assert files_in("tide") == files_in("fresh")
    assert export("--check", "tide").status == 0


RECORD = '{"format": 1, "port": "csharp", "class_name": "A", "files": {"../world.toml": ""}}'


@pytest.mark.parametrize(
    ("there", "options", "status", "words"),
    [
        ({}, "--package new", 2, "Add --format csharp or gdscript"),
        ({}, "--package new --format json", 2, "csharp"),
        ({}, "--package new --format csharp -o a.cs", 2, "-o has no use"),
        ({}, "--package new --check new", 2, "--package has no use"),
        ({}, "--package new --format csharp --class-name TideSaves", 2, "already uses the name"),
        ({}, "--package new --format csharp --set gap=0", 1, "gap"),
        ({}, "--package world.toml --format csharp", 2, "is not a folder"),
        ({}, "--package world.toml/a --format csharp", 2, "Cannot make"),
        ({"README.md": "mine"}, "--package a --format csharp", 2, "README.md was not written by"),
        ({"README.md": "mine"}, "--check a", 1, "a is no package"),
        ({".tide-package.json": "<<<<<<<"}, "--check a", 1, "is damaged"),
        ({".tide-package.json": '{"format": 2}'}, "--package a --force", 2, "is format 2"),
        ({".tide-package.json": RECORD}, "--package a --force", 2, "is damaged"),
        (
            {".tide-package.json": RECORD.replace("../", "")},
            "--package a --format gdscript --force",
            2,
            "holds the C# package",
        ),
    ],
)
def test_a_refusal_is_explained_and_changes_nothing(run, write, there, options, status, words):
    for name, text in there.items():
        write(text, f"a/{name}")
    path = write(MVP)
    before = files_in(".")
    result = run("export", path, *options.split())
    assert (result.status, words in result.words) == (status, True), result.err
    assert (files_in("."), Path("new").exists()) == (before, False)


@pytest.mark.parametrize("format", FORMATS)
def test_a_lone_export_names_the_command_that_adds_the_port(run, write, format):
    lone = run("export", write(CALENDARS["no seed"]), "--seed", "3", "--format", format)
    assert run(*lone.err.partition(": tide ")[2].split()).status == 0
    assert lone.out.encode() in files_in("DIR").values()
