"""`diff` with no seed, where dealing the sample is the slow part."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import TIDE, TODAY, Row, best_processes

_TIER1 = (8, "sockets = 4")
_DENSE = (129, 'sockets = 64\ndock_window = "63h"\ngap = "1h"')


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        tier1, dense = best_processes(3, folder, _call(folder, *_TIER1), _call(folder, *_DENSE))
    measured = f"{dense:.2f} s, {dense / tier1:.1f} times `tier1`'s {tier1:.2f} s"
    work = "`diff` of a dense deck with no seed, and a change in 2040"
    yield Row(work, measured, "at most 10 times", dense <= 10 * tier1)


def _call(folder: Path, size: int, knobs: str) -> tuple[object, ...]:
    """Both worlds begin in 1970. The new one gains a land 70 years on."""
    pool = [f"land{number}" for number in range(size)]
    world = f"[tide]\npool = {json.dumps(pool)}\n{knobs}\n"
    change = f"[[change]]\nat = 2040-01-01T00:00:00Z\npool = {json.dumps([*pool, 'new'])}\n"
    old, new = folder / f"old{size}.toml", folder / f"new{size}.toml"
    old.write_text(world)
    new.write_text(world + change)
    return (*TIDE, "diff", old, new, "--at", TODAY)
