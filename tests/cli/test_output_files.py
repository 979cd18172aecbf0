"""`-o` loses nothing of the user's, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.worlds import SMALL
from tide_cli.errors import CommandError
from tide_cli.output.destination import Output
from tide_cli.output.files import Claim

CALL = ("status", "--preset", "mvp", "--seed", "1", "--at", "0")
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
