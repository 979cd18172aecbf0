"""What only a real process shows: imports, pipes, encodings, completion."""

import json
import os
import shlex
import subprocess
import sys
import tracemalloc

import pytest

from tests.worlds import config
from tide_cli.app import COMMANDS
from tide_cli.render.shell import command_line

TIDE = [sys.executable, "-m", "tide_cli"]


def spawn(command, cwd, **variables):
    return subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, check=False
    )


@pytest.mark.parametrize(
    "call", ["forecast --seed 42", "validate --preset mvp", "status --seed 1", "deck --seed 1"]
)
def test_everyday_commands_load_nothing_heavy(tmp_path, call):
    result = spawn([sys.executable, "-X", "importtime", *TIDE[1:], *call.split()], tmp_path)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert (result.returncode, "typer" in loaded) == (0, True)
    assert loaded.isdisjoint(
        {"numpy", "jinja2", "icalendar", "tree_sitter", "tomlkit", "tide.archive"}
    )


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown", "html", "svg", "ics"])
@pytest.mark.thorough
def test_a_reader_that_leaves_early_causes_no_noise(tmp_path, format):
    command = [*TIDE, "forecast", "--seed", "1", "--for", "3y", "--format", format]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline()
        process.stdout.close()
        noise = [line for line in process.stderr if not line.endswith(b" left\n")]  # progress
        assert (noise, process.wait()) == ([], 0)


@pytest.mark.parametrize(
    "variables", [{"PYTHONIOENCODING": "cp1252"}, {"LANG": "C", "LC_ALL": "", "LC_CTYPE": ""}]
)
def test_plain_terminals_get_ascii_bars_and_whole_data(tmp_path, write, variables):
    call = [*TIDE, "forecast", write(config(pool=["潮", "b", "c"])), "--seed", "1"]
    variables |= {"NO_COLOR": "1", "FORCE_COLOR": "1", "COLUMNS": "40"}
    table = spawn(call, tmp_path, **variables)
    assert (table.stderr, b"==" in table.stdout, b"\x1b" in table.stdout) == (b"", True, False)
    assert table.stdout.replace("潮".encode(), b"").isascii()
    data = json.loads(
        spawn([*call, "--format", "json", "--for", "30d"], tmp_path, **variables).stdout
    )
    assert "潮" in {docking["land"] for docking in data["dockings"]}


@pytest.mark.parametrize("zone", ["Europe/Amsterdam", "local"])
def test_zones_work_with_no_system_database(tmp_path, zone):
    call = [*TIDE, "status", "--seed", "1", "--at", "2027-07-01", "--tz", zone]
    assert (
        b"2027-07-01 00:00 +02:00"
        in spawn(call, tmp_path, PYTHONTZPATH="", TZ="Europe/Amsterdam").stdout
    )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("fore", "forecast"), ("forecast --preset co", "colony"), ("status --format m", "markdown")],
)
@pytest.mark.thorough
def test_shell_completion(tmp_path, typed, offered):
    words = {"COMP_WORDS": f"tide {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert spawn(
        TIDE, tmp_path, _TIDE_COMPLETE="complete_bash", **words
    ).stdout.decode().split() == [offered]


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "archive"])
def test_help_has_an_example(run, command):
    assert f"tide {command}" in run(command, "--help").out.partition("Example")[2]


def test_the_version(run):
    assert run("--version").out == "tide 1.2.0\n"


@pytest.mark.parametrize("format", ["table", "json", "csv"])
@pytest.mark.thorough
def test_memory_does_not_grow_with_the_span(run, format):
    def peak(span):
        tracemalloc.start()
        try:
            run("forecast", "--seed", 1, "--for", span, "--format", format, "-o", "out")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak("1d")
    assert peak("4y") < peak("80w") + 100_000


def test_help_groups_every_command_and_names_no_python_type(run):
    listed = run("--help").out
    assert all(f"\n  {command} " in listed for command in COMMANDS)
    assert not any("<str>" in run(*call, "--help").out for call in (["diff"], ["archive", "play"]))
    assert "WORLD A config" in run("forecast", "--help").words


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize(
    ("call", "said"), [("--help > /dev/full", b"No space"), ("status --seed 1 >&-", b"is closed")]
)
def test_output_that_cannot_be_written_gets_a_message(tmp_path, call, said):
    result = spawn(["sh", "-c", f"{shlex.join(TIDE)} {call}"], tmp_path)
    assert (result.returncode, said in result.stderr, result.stderr.count(b"\n")) == (2, True, 2)


def test_a_printed_command_reads_back_in_a_shell():
    words = ["tide", "@132000", "a,b", "King's Isle", "$x `y` 'z'", "潮", "", "--at", "1:00Z"]
    assert shlex.split(command_line(words)) == words
    assert command_line(words[:4]) == "tide '@132000' 'a,b' \"King's Isle\""
