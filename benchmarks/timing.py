"""Ways to time things that the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
TIDE = (sys.executable, "-m", "tide_cli")
TODAY = 1_798_761_600  # 2027-01-01, fixed so that runs compare
EARLIER = "0822bcd"  # version 1.0.0, the baseline of targets that say how much faster to be

# As a user has it: bytecode is cached, and output is buffered.
_ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


class Row(NamedTuple):
    work: str
    measured: str
    target: str
    holds: bool


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best_of(repeats: int, *works: Callable[[], object]) -> list[float]:
    """The least time of each, taken in turns so that all meet the same noise."""
    laps = [[seconds(work) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*laps, strict=True)]


def process(command: Sequence[object], folder: Path) -> Cost:
    began = time.perf_counter()
    words = [str(word) for word in command]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen(words, cwd=folder, env=_ENVIRONMENT, **quiet)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise RuntimeError(f"{' '.join(words)} exited with {child.returncode}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / 1024)


def earlier_tide(folder: Path) -> tuple[object, ...]:
    """The command as it was at `EARLIER`, unpacked from this repository's history."""
    home = folder / "earlier"
    if not home.exists():
        home.mkdir()
        archive = subprocess.check_output(["git", "archive", EARLIER], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", home], input=archive, check=True)
    roots = os.pathsep.join(str(home / root) for root in (".", "cli", "calendar"))
    return ("env", f"PYTHONPATH={roots}", *TIDE)


def best_processes(repeats: int, folder: Path, *commands: Sequence[object]) -> list[float]:
    return best_of(
        repeats, *(lambda command=command: process(command, folder) for command in commands)
    )
