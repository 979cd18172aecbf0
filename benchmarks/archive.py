"""Games a second of the card world. Run it alone: python benchmarks/archive.py"""

import time

from tide import archive

GAMES = 2_000
CORES = 2
RUNS = 3
# The reference engine (a reconstruction of the game's, in TypeScript on Bun), random policy.
TARGET = 912


def games_a_second(policy: str, jobs: int) -> float:
    """The best of a few runs, with the start of the worker processes counted in."""
    world = archive.preset()
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        archive.simulate(world, policy, range(1, GAMES + 1), jobs=jobs)
        times.append(time.perf_counter() - began)
    return GAMES / min(times)


def measure() -> list[tuple[str, str, str, bool]]:
    """(work, measured, target, holds) for each measurement."""
    rows = []
    for policy, target in ("random", TARGET), ("greedy", None):
        rate = games_a_second(policy, CORES)
        work = f"archive: {GAMES:,} games, {policy} policy, {CORES} cores"
        aim = f"{target} games/s" if target else "none"
        rows.append((work, f"{rate:,.0f} games/s", aim, rate >= (target or 0)))
    return rows


if __name__ == "__main__":
    for work, measured, aim, holds in measure():
        print(f"{work}: {measured} (target: {aim}{'' if holds else ', missed'})")
