"""One command with --vary, against a command for each value."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HERE, TIDE, TODAY, Row, best_processes, process

WINDOWS = range(36, 61)
QUESTIONS = {
    "`recurrence`": ("recurrence",),
    "`coverage`": ("coverage", "--players", HERE.parent / "examples" / "players.toml"),
    "`coverage` of 100,000 logins": ("coverage", "--sessions", "log.csv"),
}


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        process((sys.executable, HERE / "baselines" / "write_log.py", "log.csv", 100_000), folder)
        for work, words in QUESTIONS.items():
            call = (*TIDE, *words, "--preset", "tier1", "--at", TODAY)
            alone = ((*call, "--set", f"dock_window={hours}h") for hours in WINDOWS)
            swept, *each = best_processes(
                1, folder, (*call, "--vary", "dock_window=36h..60h:1h"), *alone
            )
            share = swept / sum(each)
            measured = f"{share:.2f}x the 25 commands ({swept:.1f} s)"
            yield Row(f"{work} with `--vary`, 25 values", measured, "0.5x", share <= 0.5)
