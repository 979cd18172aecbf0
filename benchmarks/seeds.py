"""The seed search, against a C loop."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HERE, TIDE, TODAY, Row, best_processes

SEEDS = 4_000_000
SLOT, ROUND = 64_800, TODAY // 518_400


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        yield from _seeds(Path(name))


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
