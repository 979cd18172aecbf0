"""`coverage` and `tune`, as whole processes."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HERE, TIDE, TODAY, Row, best_processes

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


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        yield _tune(Path(name))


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
