"""Measure every speed target, each beside its baseline, and print a Markdown table.

Usage: python benchmarks/run.py [PART ...]
"""

import sys
from importlib import import_module
from pathlib import Path

PARTS = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - {"run", "timing"})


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
        for work, measured, target, holds in import_module(part).measure():
            print(f"| {work} | {measured} | {target} | {'yes' if holds else 'NO'} |", flush=True)
            missed += not holds
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
