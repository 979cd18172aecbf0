"""The process pool, and how long work ends when it is stopped."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import tide
from tests.worlds import NEW_YEAR, TIER1
from tide.common.pool import in_order

ENDLESS = ["seeds", "--opens-with", "ash-reef,salt-flats,copper-fen,kelp-forest", "--all"]
ENDLESS += ["--range", "0..1000000000000", "--jobs", "2", "--format", "json"]


def test_results_come_in_order_and_an_error_comes_in_its_turn():
    assert list(in_order(abs, range(-30, 0), jobs=3)) == list(range(30, 0, -1))
    results = in_order(int, ["1", "2", "3", "x", "5"], jobs=2)
    assert [next(results) for _ in range(3)] == [1, 2, 3]
    with pytest.raises(ValueError, match="'x'"):
        next(results)
    assert multiprocessing.active_children() == []


def test_closing_the_results_stops_busy_workers():
    results = in_order(time.sleep, [0, 0, 600, 600], jobs=2)
    assert (next(results), next(results)) == (None, None)
    results.close()
    assert multiprocessing.active_children() == []


def test_ctrl_c_in_the_library_carries_the_result_so_far():
    def press(done, total):
        raise KeyboardInterrupt

    with pytest.raises(tide.Interrupted) as stop:
        tide.find_seeds(TIER1, at=NEW_YEAR, opens_with="ash-reef", all=True, progress=press)
    found = stop.value.so_far
    assert (found.interrupted, len(found.seeds)) == (True, pytest.approx(found.tried / 8, rel=0.2))


def in_group(leader):
    """The live processes that a command has started."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, group = stat.read_text().rpartition(")")[2].split()[:3]
            is_tracker = b"resource_tracker" in (stat.parent / "cmdline").read_bytes()
        except OSError:
            continue
        if int(group) == leader != int(stat.parent.name) and state != "Z" and not is_tracker:
            found.append(int(stat.parent.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    ("start", "whom", "number", "status", "said"),
    [
        ("fork", "all", signal.SIGINT, 130, "Interrupted."),
        ("spawn", "all", signal.SIGINT, 130, "Interrupted."),
        ("fork", "parent", signal.SIGTERM, 143, "Stopped by SIGTERM."),
        ("fork", "worker", 9, 2, "A worker process was stopped"),
        ("fork", "parent", 9, -9, None),
    ],
)
def test_a_stopped_command_shows_what_it_found_and_leaves_no_process(
    tmp_path, start, whom, number, status, said
):
    code = f"import multiprocessing; multiprocessing.set_start_method({start!r})\n"
    code += "from tide_cli.__main__ import run; run()"
    with subprocess.Popen(
        [sys.executable, "-c", code, *ENDLESS],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A job in the background inherits Ctrl-C as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(lambda: len(in_group(process.pid)) == 2)
            targets = {
                "all": -process.pid,
                "parent": process.pid,
                "worker": in_group(process.pid)[0],
            }
            os.kill(targets[whom], number)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    wait_until(lambda: not in_group(process.pid))
    assert (process.returncode, "Traceback" in err) == (status, False)
    if said:
        found = json.loads(out)
        assert (said in err, found["interrupted"], found["tried"] > 0) == (True, True, True)
