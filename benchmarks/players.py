"""`coverage` and `tune`, as whole processes."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HERE, TIDE, TODAY, Row, best_processes, process

MORE_PLAYERS = """
[[player]]
name = "lunch"
timezone = "Asia/Tokyo"
plays = ["Mon-Fri 12:00-13:00"]

[[player]]
name = "most-nights"
timezone = "America/Los_Angeles"
plays = ["daily 19:00-21:00"]
"""
ZONES = ["Europe/Amsterdam", "Europe/London", "America/New_York", "Asia/Tokyo", "Australia/Sydney"]


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        yield _tune(Path(name))
        yield _crowd(Path(name))
        yield from _log(Path(name))


def _tune(folder: Path) -> Row:
    players = (HERE.parent / "examples" / "players.toml").read_text() + MORE_PLAYERS
    (folder / "players.toml").write_text(players)
    common = ("--preset", "tier1", "--players", "players.toml", "--seed", 1, "--at", TODAY)
    # 25 × 20 × 10 = 5,000 candidates that all lint clean, so that every one is scored.
    ranges = ("--window", "40h..52h:30m", "--gap", "20h..39h:1h", "--origin-hour", "0..9")
    coverage, tune = best_processes(
        3,
        folder,
        (*TIDE, "coverage", *common),
        (*TIDE, "tune", *common, *ranges, "--sockets", 4, "--deck", 8),
    )
    measured = f"{tune / coverage:.1f}x `coverage` ({tune:.1f} s)"
    return Row("`tune`, 5,000 candidates, 6 players", measured, "10x", tune / coverage <= 10)


def _crowd(folder: Path) -> Row:
    draws = random.Random(1)
    entries = []
    for number in range(1000):
        plays = [
            f"{days} {draws.randint(6, 20)}:{draws.choice(['00', '30'])}-{draws.randint(21, 23)}:15"
            for days in draws.sample(["Mon", "Tue,Thu", "Wed", "Fri", "Sat-Sun"], 2)
        ]
        zone = draws.choice(ZONES)
        entries.append(f'[[player]]\nname = "p{number}"\ntimezone = "{zone}"\nplays = {plays}\n')
    (folder / "four.toml").write_text("".join(entries[:4]))
    (folder / "crowd.toml").write_text("".join(entries))
    coverage = (*TIDE, "coverage", "--preset", "tier1", "--seed", 1, "--at", TODAY, "--players")
    four, crowd = best_processes(3, folder, (*coverage, "four.toml"), (*coverage, "crowd.toml"))
    measured = f"{crowd / four:.1f}x four players ({crowd:.2f} s)"
    return Row("`coverage`, 1,000 `[[player]]` entries", measured, "2x", crowd / four <= 2)


def _log(folder: Path) -> Iterator[Row]:
    # In a process of its own, since a child's peak memory starts from its parent's.
    process((sys.executable, HERE / "baselines" / "write_log.py", "log.csv", 1_000_000), folder)
    common = ("--preset", "tier1", "--sessions", "log.csv", "--seed", 1)
    reading = (sys.executable, HERE / "baselines" / "read_log.py", "log.csv")
    plain, coverage = best_processes(3, folder, reading, (*TIDE, "coverage", *common))
    work = "`coverage`, a log of 1,000,000 rows and 50,000 players"
    measured = f"{coverage / plain:.2f}x reading it with `csv` ({coverage:.1f} s)"
    yield Row(work, measured, "none", True)
    peak = process((*TIDE, "coverage", *common), folder).peak_megabytes
    yield Row("The same, peak memory", f"{peak:.0f} MB", "1,000 MB", peak < 1000)
    tune = process((*TIDE, "tune", *common), folder).seconds
    measured = f"{tune / coverage:.1f}x `coverage` ({tune:.1f} s)"
    yield Row("`tune` on that log, default ranges", measured, "20x", tune / coverage <= 20)
