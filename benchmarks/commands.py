"""Whole processes: start-up, long forecasts, and many or large configs."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import tide
from timing import HERE, TIDE, TODAY, Row, best_of, best_processes, earlier_tide, process

WORLD = (HERE.parent / "examples" / "tier1.toml").read_text()


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        yield from _start_up(folder)
        yield _many_configs(folder)
        yield from _large_configs()
        yield from _long_forecasts(folder)
        yield from _large_searches(folder)


def _start_up(folder: Path) -> Iterator[Row]:
    (folder / "world.toml").write_text(WORLD)
    minimal, earlier, *times = best_processes(
        11,
        folder,
        (sys.executable, HERE / "baselines" / "minimal_app.py"),
        (*earlier_tide(folder), "forecast", "--seed", 42),
        (*TIDE, "forecast", "--seed", 42),
        (*TIDE, "validate", "world.toml"),
    )
    for name, taken in zip(("forecast --seed 42", "validate"), times, strict=True):
        measured = f"{taken / minimal:.2f}x ({1e3 * taken:.0f} ms, app {1e3 * minimal:.0f} ms)"
        yield Row(f"`tide {name}`", measured, "1.3x a minimal app", taken / minimal <= 1.3)
    ratio = times[0] / earlier
    measured = f"{ratio:.2f}x ({1e3 * times[0]:.0f} ms, 1.0.0 {1e3 * earlier:.0f} ms)"
    yield Row("`tide forecast --seed 42`, against 1.0.0", measured, "1.05x", ratio <= 1.05)


def _many_configs(folder: Path) -> Row:
    paths = [folder / f"world-{n}.toml" for n in range(200)]
    for n, path in enumerate(paths):
        path.write_text(f"seed = {n}\n{WORLD}")
    one, many = best_processes(
        9, folder, (*TIDE, "validate", paths[0]), (*TIDE, "validate", *paths)
    )
    return Row(
        "`validate`, 200 configs",
        f"{many / one:.2f}x one ({1e3 * many:.0f} ms)",
        "2x",
        many / one <= 2,
    )


def _large_configs() -> Iterator[Row]:
    def of_lands(count: int) -> str:
        return f"[tide]\npool = {[f'land-{n}' for n in range(count)]}\n"

    def of_changes(count: int) -> str:
        changes = (
            f"[[change]]\nat = {TODAY + n * 10**6}\neviction_grace = {n}\n" for n in range(count)
        )
        return of_lands(3) + "".join(changes)

    for noun, make in (("lands", of_lands), ("changes", of_changes)):
        texts = (make(100), make(1000))
        small, large = best_of(9, *(lambda text=text: tide.loads(text) for text in texts))
        measured = f"{large / small:.1f}x 100 ({1e3 * large:.0f} ms)"
        yield Row(f"checking 1,000 {noun}", measured, "linear: about 10x", large / small <= 12)


def _long_forecasts(folder: Path) -> Iterator[Row]:
    # A docking every 18 minutes, so that all of the million have dates.
    (folder / "quick.toml").write_text(WORLD.replace('"44h"', '"44m"').replace('"28h"', '"28m"'))
    for format in ("csv", "json", "table"):
        call = (*TIDE, "forecast", "quick.toml", "--seed", 42, "--at", TODAY, "--format", format)
        small, large = (
            process((*call, "--for", f"{18 * count}m"), folder) for count in (10**5, 10**6)
        )
        ratio = large.seconds / small.seconds
        yield Row(
            f"a million dockings as {format}",
            f"{ratio:.1f}x 100,000 ({large.seconds:.0f} s); "
            f"{large.peak_megabytes:.0f} MB against {small.peak_megabytes:.0f}",
            "10x, same memory",
            ratio <= 10.5 and large.peak_megabytes <= 1.05 * small.peak_megabytes,
        )


def _large_searches(folder: Path) -> Iterator[Row]:
    def until_answered(*more: object, status: int = 0) -> Callable[[], None]:
        """Until the first docking is printed, or the call is refused."""
        call = [str(word) for word in (*TIDE, "forecast", "--seed", 42, "--at", TODAY, *more)]

        def work() -> None:
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            with subprocess.Popen(call, cwd=folder, **pipes) as child:
                has_docking = any(b"kelp-forest" in line for line in child.stdout)
                child.stdout.close()
            if (child.returncode, has_docking) != (status, not status):
                raise RuntimeError(f"{' '.join(call)} exited with {child.returncode}")

        return work

    usual, refused, *streamed = best_of(
        3,
        until_answered(),
        until_answered("--next", 10**6, "--format", "svg", status=2),
        *(until_answered("--next", 10**12, "--format", each) for each in ("table", "json", "csv")),
    )
    for work, taken in (
        ("`--next 1000000 --format svg`, refused", refused),
        ("`--next 1000000000000`, first docking", max(streamed)),
    ):
        measured = f"{taken / usual:.2f}x ({1e3 * taken:.0f} ms)"
        yield Row(work, measured, "2x a plain forecast", taken / usual <= 2)
