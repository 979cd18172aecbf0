"""The seed search, against version 1.0.0 and a C loop."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HERE, TIDE, TODAY, Row, best_processes, earlier_tide

SEEDS = 10_000_000
SLOT, ROUND = 64_800, TODAY // 518_400
TIGHT = f'[tide]\nsockets = 8\ndock_window = "36h"\ngap = "36h"\npool = {list("abcdefghi")}\n'


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        yield from _tier1(Path(name))
        yield _tight(Path(name))


def _search(lands: str, count: int, at: int) -> tuple[object, ...]:
    call = ("seeds", "--opens-with", lands, "--range", f"0..{count}", "--all", "--at", at)
    return (*call, "--jobs", 2, "--format", "csv")


def _tier1(folder: Path) -> Iterator[Row]:
    subprocess.run(
        ["gcc", "-O2", "-o", folder / "seeds", HERE / "baselines" / "seeds.c"], check=True
    )
    # A round's first cards are the hardest, since the round before moves them most.
    for position, where in ((0, "at a round's start"), (4, "within a round")):
        search = _search("tin-highlands,salt-flats", SEEDS, (ROUND * 8 + position) * SLOT)
        in_c, earlier, ours = best_processes(
            3,
            folder,
            (folder / "seeds", SEEDS, ROUND, position),
            (*earlier_tide(folder), *search),
            (*TIDE, *search),
        )
        rate = f"{SEEDS / ours / 1e6:.1f} million/s, {in_c / ours:.2f} of C"
        measured = f"{earlier / ours:.2f}x ({rate})"
        yield Row(f"`seeds`, {where}", measured, "1.5x 1.0.0's rate", earlier / ours >= 1.5)


def _tight(folder: Path) -> Row:
    (folder / "tight.toml").write_text(TIGHT)
    few, many = 2000, 80_000
    earlier, ours = best_processes(
        1,
        folder,
        (*earlier_tide(folder), *_search("a,b", few, TODAY), "tight.toml"),
        (*TIDE, *_search("a,b", many, TODAY), "tight.toml"),
    )
    gain = (many / ours) / (few / earlier)
    measured = f"{gain:.0f}x ({many / ours:,.0f}/s)"
    return Row("`seeds`, 9 lands on 8 sockets", measured, "20x 1.0.0's rate", gain >= 20)
