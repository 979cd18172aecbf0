"""The card world's bots: against the earlier release, and against each other."""

import tempfile
from pathlib import Path

from tide import archive
from timing import TIDE, Row, best_of, best_processes, earlier_tide, seconds

GAMES = 2_000
SEARCH_GAMES = 40
MOST_TIMES_GREEDY = 300


def measure() -> list[Row]:
    return [*map(_against_the_earlier_release, ("random", "greedy")), _search_against_greedy()]


def _against_the_earlier_release(policy: str) -> Row:
    words = "archive", "simulate", "--policy", policy, "--games", GAMES, "--jobs", 1
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        now, earlier = best_processes(2, folder, (*TIDE, *words), (*earlier_tide(folder), *words))
    return Row(
        f"archive: {GAMES:,} games, {policy} policy, one core",
        f"{now / earlier:.2f} × the time of 1.0.0 ({GAMES / now:,.0f} games/s)",
        "at most 1 ×",
        now <= earlier,
    )


def _search_against_greedy() -> Row:
    """Search's practice games are counted in, so it is timed once: a second run would skip them."""
    world = archive.preset()
    [greedy] = best_of(3, lambda: archive.simulate(world, "greedy", range(1, GAMES // 4 + 1)))
    search = seconds(lambda: archive.simulate(world, "search", range(1, SEARCH_GAMES + 1)))
    ratio = (search / SEARCH_GAMES) / (greedy / (GAMES // 4))
    return Row(
        f"archive: {SEARCH_GAMES} games, search policy, one core",
        f"{ratio:.0f} × greedy's time a game",
        f"at most {MOST_TIMES_GREEDY} ×",
        ratio <= MOST_TIMES_GREEDY,
    )
