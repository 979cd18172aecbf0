"""Measure every speed target, each beside its baseline, and print a Markdown table.

Usage: python benchmarks/run.py [PART ...]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from timing import Row

PARTS = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - {"run", "timing"})


def rows_of(part: str) -> list[Row]:
    return list(import_module(part).measure())


def main(parts: list[str]) -> int:
    if unknown := set(parts).difference(PARTS):
        print(
            f"No part is named {', '.join(unknown)}. Choose from {', '.join(PARTS)}.",
            file=sys.stderr,
        )
        return 2
    print("| work | measured | target | holds |\n| --- | --- | --- | --- |")
    missed = 0
    for part in parts or PARTS:
        # A process of its own, since a command's peak memory is never less than its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            rows = process.submit(rows_of, part).result()
        for work, measured, target, holds in rows:
            print(f"| {work} | {measured} | {target} | {'yes' if holds else 'NO'} |", flush=True)
            missed += not holds
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
