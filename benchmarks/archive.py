"""The card world's bots: against the earlier release, and against each other."""

import tempfile
from pathlib import Path

from tide import archive
from timing import TIDE, Row, best_of, best_processes, earlier_tide, seconds

GAMES = 2_000
SEARCH_GAMES = 40
MOST_TIMES_GREEDY = 300
COMPARED_GAMES = 600
MOST_TIMES_UNCHECKED = 3


def measure() -> list[Row]:
    policies = map(_against_the_earlier_release, ("random", "greedy"))
    return [*policies, _search_against_greedy(), _checked_comparison()]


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


def _checked_comparison() -> Row:
    """The worst case: this edit has the seeds played again by the habits of both worlds."""
    worlds = archive.preset(), archive.preset(values={"Med Kit.effect.amount": 1})

    def play() -> list[archive.Forecast]:
        return [archive.simulate(w, "greedy", range(1, COMPARED_GAMES + 1)) for w in worlds]

    unchecked, checked = best_of(2, play, lambda: archive.compare(*play()))
    return Row(
        f"archive: a comparison of {COMPARED_GAMES} games, greedy policy, one core",
        f"{checked / unchecked:.1f} × the time without the check of habits",
        f"at most {MOST_TIMES_UNCHECKED} ×",
        checked <= MOST_TIMES_UNCHECKED * unchecked,
    )
