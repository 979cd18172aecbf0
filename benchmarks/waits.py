"""Waits and their odds, as whole processes."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import TIDE, TODAY, Row, best_processes

AT = ("--at", f"@{TODAY}")
# Lands, sockets, window and gap.
SLOW_DECKS = {
    "1,000 lands": (1000, 64, "44h", "28h"),
    "a tight deck": (9, 8, "36h", "36h"),
    "a dense deck": (129, 64, "63h", "1h"),
}


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        forecast, recurrence = best_processes(
            3, folder, (*TIDE, "forecast", "--seed", 42, *AT), (*TIDE, "recurrence", *AT)
        )
        yield _odds_of_tier1(folder, forecast)
        for title, knobs in SLOW_DECKS.items():
            path = _write_world(folder, *knobs)
            calls = ((*TIDE, command, path, *AT) for command in ("odds", "recurrence"))
            slow_odds, slow_recurrence = best_processes(1, folder, *calls)
            yield _ratio(f"`odds`, {title}", slow_odds, forecast, "`forecast`", most=30)
            yield _ratio(f"`recurrence`, {title}", slow_recurrence, recurrence, "Tier 1", most=10)
        yield _two_cores(folder)


def _odds_of_tier1(folder: Path, forecast: float) -> Row:
    """The shares that take most to pin down: one land's waits, near a half, and one pair's."""
    asked = ("--wait", "5d 12h", "--land", "ash-reef", "--together", "ash-reef,salt-flats")
    call = (*TIDE, "odds", *AT, *asked, "--format", "json")
    found = json.loads(subprocess.run(call, cwd=folder, capture_output=True, check=True).stdout)
    shares = (found["wait"], found["together"]["time_share"], found["together"]["visit_share"])
    points = max(50 * (share["high"] - share["low"]) for share in shares)
    (seconds,) = best_processes(3, folder, call)
    row = _ratio("`odds`, Tier 1", seconds, forecast, "`forecast`", most=4)
    return row._replace(
        measured=f"±{points:.3f} points in {row.measured}",
        target=f"±0.1 points in {row.target}",
        holds=row.holds and points <= 0.1,
    )


def _two_cores(folder: Path) -> Row:
    call = (*TIDE, "recurrence", "--seeds", 20_000, *AT, "--jobs")
    one, two = best_processes(1, folder, (*call, 1), (*call, 2))
    measured = f"{two:.1f} s on two cores, {one:.1f} s on one"
    return Row("`recurrence`, 20,000 seeds", measured, "faster on two", two < one)


def _ratio(work: str, seconds: float, baseline: float, of: str, *, most: int) -> Row:
    measured = f"{seconds:.2f} s, {seconds / baseline:.1f} times {of}"
    return Row(work, measured, f"at most {most} times", seconds <= most * baseline)


def _write_world(folder: Path, lands: int, sockets: int, window: str, gap: str) -> Path:
    pool = json.dumps([f"land-{number}" for number in range(lands)])
    path = folder / "slow.toml"
    path.write_text(
        f'[tide]\npool = {pool}\nsockets = {sockets}\ndock_window = "{window}"\ngap = "{gap}"\n'
    )
    return path
