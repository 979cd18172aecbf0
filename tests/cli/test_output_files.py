"""`-o` and `--write` lose nothing of the user's, and leave nothing behind."""

import csv
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path

import openpyxl
import pytest

from tests.worlds import SMALL
from tide.planning.seeds import search
from tide_cli.errors import CommandError
from tide_cli.output.destination import Output
from tide_cli.output.files import Claim

CALL = ("status", "--preset", "mvp", "--seed", "1", "--at", "0")
SAVING = {
    "tune": ("tune", "world.toml", "--window", "44h", "--at", "2027-01-01", "--seed", "1"),
    "plan": ("plan", "world.toml", "--add", "x", "--at", "2027-01-01", "--seed", "1", "--top", "1"),
}
SEEDS = ("seeds", "--preset", "mvp", "--opens-with", "salt-flats", "--range", "0..99", "--all")
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, /dev/fd and signals")


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, write):
    def half_a_report():
        yield "new"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Claim(str(tmp_path / write("old", "report.txt"))).write(half_a_report())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("report.txt", "old")]


@posix
@pytest.mark.parametrize("make", [os.symlink, os.link, os.rename])
def test_a_config_is_spared_under_any_name(run, write, tmp_path, make):
    make(write(SMALL), "link.txt")
    result = run(*CALL, "-o", "link.txt")
    assert (result.status, "config" in result.err) == (2, True)
    assert (tmp_path / "link.txt").read_text() == SMALL


@posix
def test_a_link_to_a_report_is_written_through(run, write, tmp_path):
    os.symlink(write("old", "report.txt"), "link.txt")
    assert run(*CALL, "-o", "link.txt").status == 0
    assert (os.path.islink("link.txt"), "Seed" in (tmp_path / "report.txt").read_text()) == (
        True,
        True,
    )


@pytest.mark.parametrize("path", ["nodir/", "nodir/.", "nodir/a.txt", "nodir/../a.txt", "."])
def test_a_folder_is_refused_before_the_work(run, tmp_path, path):
    result = run("forecast", "no-such-world.toml", "-o", path)
    assert (result.status, f"Cannot write {path}" in result.err) == (2, True)
    assert os.listdir(tmp_path) == []


@posix
@pytest.mark.parametrize("through_link", [False, True])
def test_an_open_stream_is_added_to(run, write, tmp_path, through_link):
    with open(write("earlier\n", "log"), "a") as log:
        path = f"/dev/fd/{log.fileno()}"
        os.symlink(path, "stdout")
        assert run(*CALL, "-o", "stdout" if through_link else path).status == 0
    assert (tmp_path / "log").read_text() == "earlier\n" + run(*CALL).out


def test_a_file_that_excel_holds_is_named_and_kept(run, write, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "replace", refuse)
    result = run(*CALL, "-o", write("old", "report.csv"))
    assert (result.status, "such as Excel, close it" in result.err) == (2, True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("report.csv", "old")]


@posix
def test_sigterm_leaves_the_old_file_and_no_other(write, tmp_path):
    call = ["forecast", "--seed", "1", "--next", str(10**9), "-o", write("old", "report.csv")]
    with subprocess.Popen(
        [sys.executable, "-m", "tide_cli", *call], cwd=tmp_path, stderr=subprocess.PIPE
    ) as process:
        while len(os.listdir(tmp_path)) == 1 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        assert (b"SIGTERM" in process.stderr.read(), process.wait()) == (True, 143)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("report.csv", "old")]


def test_a_workbook_needs_a_file_and_an_unwired_format_is_an_error(run):
    assert "-o report.xlsx" in run(*CALL, "--format", "xlsx").err
    for format in ("pdf", "svg"):
        with pytest.raises(CommandError, match="cannot be written"):
            Output(format, None).show(object())


@pytest.fixture
def meanwhile(monkeypatch):
    """Have something happen after a command's work, just before it shows its report."""

    def meanwhile(happen):
        show = Output.show
        monkeypatch.setattr(Output, "show", lambda *given: (happen(), show(*given)))

    return meanwhile


@pytest.mark.parametrize("command", SAVING)
@pytest.mark.parametrize("target", [("world.toml", "--force"), ("new.toml",)])
def test_an_edit_saved_during_the_work_stays(run, write, meanwhile, command, target):
    write(SMALL)
    edited = SMALL.replace('"a"', '"z"')
    meanwhile(lambda: write(edited, target[0]))
    result = run(*SAVING[command], "--write", *target, "--format", "json")
    assert (result.status, "while this ran" in result.err) == (2, True)
    assert result.json["rows" if command == "tune" else "plans"]
    assert (Path(target[0]).read_text(), {*os.listdir()}) == (edited, {"world.toml", target[0]})


def test_a_report_whose_file_is_taken_meanwhile_is_printed(run, write, meanwhile):
    expected = run(*CALL, "--format", "csv").out
    meanwhile(lambda: write("mine", "report.csv"))
    result = run(*CALL, "-o", "report.csv")
    assert (result.status, result.out, Path("report.csv").read_text()) == (2, expected, "mine")


@posix
def test_of_two_runs_at_once_only_one_writes(tmp_path, monkeypatch):
    path, replace, written = tmp_path / "world.toml", os.replace, []
    claims = {text: Claim(str(path)) for text in ("one", "two")}

    def save(text):
        with suppress(CommandError):
            claims[text].write([text])
            written.append(text)

    monkeypatch.setattr(os, "replace", lambda *names: (time.sleep(0.05), replace(*names)))
    with ThreadPoolExecutor() as pool:
        list(pool.map(save, claims))
    assert written == [path.read_text()]


@pytest.mark.parametrize("command", SAVING)
@pytest.mark.parametrize("more", [("-",), ("both.txt", "-o", "both.txt")])
def test_a_config_and_its_report_need_a_place_each(run, write, command, more):
    write(SMALL)
    assert (run(*SAVING[command], "--write", *more).status, os.listdir()) == (2, ["world.toml"])


@pytest.fixture
def stopped(run, monkeypatch):
    """Run a search that Ctrl-C ends after its first batch."""
    whole = search.search

    def first_batch(*arguments):
        yield from islice(whole(*arguments), 1)
        raise KeyboardInterrupt

    monkeypatch.setattr(search, "search", first_batch)
    return lambda *more: run(*SEEDS, *more)


@pytest.mark.parametrize(("name", "mark"), [("a.csv", ",interrupted\n"), ("a.xlsx", "Stopped")])
def test_a_stop_leaves_an_earlier_report_and_prints_the_part(stopped, write, name, mark):
    result = stopped("-o", write("whole", name))
    assert (result.status, mark in result.out, "left as it was" in result.err) == (130, True, True)
    assert (Path(name).read_text(), os.listdir()) == ("whole", [name])


def test_a_part_is_marked_in_every_format(stopped, run):
    for name in ("a.csv", "a.xlsx", "a.md", "a.txt"):
        assert stopped("-o", name).status == 130
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert {row["interrupted"] for row in rows} == {"true"}
    assert "interrupted" in next(openpyxl.load_workbook("a.xlsx").active.values)
    assert all("Stopped early" in Path(name).read_text() for name in ("a.md", "a.txt"))
    assert "interrupted" not in run(*CALL, "--format", "csv").out


def test_rows_that_are_cut_short_as_they_stream_say_so(capsysbinary):
    def rows():
        yield from ["1,2\n"] * 1000
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Output("csv").write(rows())
    assert capsysbinary.readouterr().out.splitlines()[-1].startswith(b"Stopped early")


@pytest.mark.parametrize(
    "call",
    [CALL, SAVING["tune"], ("validate", "world.toml"), ("export", "--seed", "1"), ("schema",)],
)
def test_a_read_only_file_is_replaced_only_by_force(run, write, call):
    write(SMALL)
    report = Path(write("old", "report.json"))
    report.chmod(0o444)
    refused = run(*call, "-o", report)
    assert (refused.status, "add --force" in refused.err, report.read_text()) == (2, True, "old")
    assert (run(*call, "-o", report, "--force").status, report.read_text()[0]) == (0, "{")


def test_force_lets_no_report_replace_a_saved_game(run, write):
    assert run(*CALL, "-o", write('{"actions": []}', "game.json"), "--force").status == 2


@posix
def test_escapes_are_spelt_out_on_a_terminal_and_kept_in_a_pipe(run, write, monkeypatch):
    path = write(SMALL + 'gap = "0h"', "a\x1b[2J\x9b\r.toml")
    assert "a\x1b[2J\x9b\r.toml" in run("validate", path, "--format", "csv").out
    shown = [run("validate", path, "--format", "github").out, run("init", f"new{path}").out]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown += [run("validate", path, "--format", format).out for format in ("csv", "json")]
    for text in shown:
        assert ("a\\u001b[2J\\u009b" in text, text.replace("\n", "").isprintable()) == (True, True)


def test_the_file_on_standard_input_is_an_input(write, tmp_path):
    log = "player,start,minutes\na,2027-01-14 19:00,90\n"
    path = tmp_path / write(log, "s.csv")
    call = [sys.executable, "-m", "tide_cli", "coverage", "--preset", "mvp", "--sessions", "-"]
    with path.open() as given:
        done = subprocess.run([*call, "-o", path], stdin=given, capture_output=True, text=True)
    assert (done.returncode, path.read_text()) == (2, log)
    assert "would replace an input" in " ".join(done.stderr.split())
