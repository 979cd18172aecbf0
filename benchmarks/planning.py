"""Whole processes: the seed search against a C loop, and tune against coverage."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HERE, TIDE, TODAY, Row, best_processes

SEEDS = 4_000_000
SLOT, ROUND = 64_800, TODAY // 518_400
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
        folder = Path(name)
        yield from _seeds(folder)
        yield _recurrence(folder)
        yield _tune(folder)


def _seeds(folder: Path) -> Iterator[Row]:
    subprocess.run(
        ["gcc", "-O2", "-o", folder / "seeds", HERE / "baselines" / "seeds.c"], check=True
    )
    # A round's first cards are the hardest: the bare shuffle alone rules out no seed.
    for position, where in ((0, "at a round's start"), (4, "within a round")):
        search = ("--opens-with", "tin-highlands,salt-flats", "--range", f"0..{SEEDS}", "--all")
        at = (ROUND * 8 + position) * SLOT
        in_c, ours = best_processes(
            3,
            folder,
            (folder / "seeds", SEEDS, ROUND, position),
            (*TIDE, "seeds", *search, "--at", at, "--jobs", 2, "--format", "csv"),
        )
        rates = f"{SEEDS / ours / 1e6:.1f} million/s, C {SEEDS / in_c / 1e6:.1f}"
        yield Row(
            f"`seeds`, {where}",
            f"{in_c / ours:.2f} of C ({rates})",
            "0.25 of C",
            in_c / ours >= 0.25,
        )


def _recurrence(folder: Path) -> Row:
    call = (*TIDE, "recurrence", "--seeds", 20_000, "--at", TODAY, "--jobs")
    one, two = best_processes(2, folder, (*call, 1), (*call, 2))
    measured = f"{two:.1f} s on two cores, {one:.1f} s on one"
    return Row("`recurrence`, 20,000 seeds", measured, "faster on two", two < one)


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
