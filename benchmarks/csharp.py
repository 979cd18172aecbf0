"""The C# port's time and allocation on Mono. Run it alone: python benchmarks/csharp.py"""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

PORT = Path(__file__).resolve().parent.parent / "tide" / "ports" / "csharp"
# In baselines, each a thousand draws in a plain C# loop. Where that takes 8 µs, these are the
# design's 50 µs and 200 µs.
MEAN_TARGET = 6
SLOWEST_TARGET = 25

# The targets are for a warmed scheduler, as in a running game. A jump is a save being loaded.
WARMED = {
    "running": "16 lands",
    "running-tight": "9 lands",
    "running-changes": "across two changes",
    "running-save": "a save with two late updates",
}
JUMPING = {"jumping": "16 lands", "jumping-tight": "9 lands"}


class Measured(NamedTuple):
    mean_microseconds: float
    slowest_microseconds: float
    bytes: int
    lands_seen: int


def run_benchmark(passes: int = 5) -> dict[str, Measured]:
    """Each pass makes the same calls, so one is enough to count what they allocate."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "benchmark.exe")
        sources = [*PORT.glob("Runtime/*.cs"), Path(__file__).with_name("Benchmark.cs")]
        subprocess.run(["mcs", "-optimize", f"-out:{program}", *sources], check=True)
        lines = subprocess.check_output(["mono", program, str(passes)], text=True).splitlines()
    return {
        name: Measured(float(mean), float(slowest), int(allocated), int(lands))
        for name, mean, slowest, allocated, lands in map(str.split, lines)
    }


def measure() -> list[tuple[str, str, str, bool]]:
    """(work, measured, target, holds) for each measurement."""
    work = "C#: DockedLands + NextBoundary, 8 sockets"
    if not (shutil.which("mcs") and shutil.which("mono")):
        return [(work, "not run: needs mcs and mono", f"{MEAN_TARGET}x the baseline", False)]
    results = run_benchmark()
    baseline = results["baseline"].mean_microseconds
    rows = [("C#: the baseline, 1,000 draws in a plain loop", f"{baseline:.1f} µs", "none", True)]
    for name, world in WARMED.items():
        mean, slowest, _, _ = results[name]
        measured = f"{mean:.1f} µs ({mean / baseline:.2f}x), slowest {slowest / baseline:.2f}x"
        target = f"{MEAN_TARGET}x the baseline, slowest {SLOWEST_TARGET}x"
        holds = mean <= MEAN_TARGET * baseline and slowest <= SLOWEST_TARGET * baseline
        rows.append((f"{work}, {world}, warmed", measured, target, holds))
    for name, world in JUMPING.items():
        measured = f"{results[name].mean_microseconds:,.0f} µs"
        rows.append((f"{work}, {world}, after a year's jump", measured, "none", True))
    allocated = sum(results[name].bytes for name in WARMED | JUMPING)
    holds = allocated == 0 and results["control"].bytes > 0
    rows.append(("C#: allocated by all those calls", f"{allocated:,} bytes", "0 bytes", holds))
    return rows


if __name__ == "__main__":
    for work, measured, target, holds in measure():
        print(f"{work}: {measured} (target: {target}{'' if holds else ', missed'})")
