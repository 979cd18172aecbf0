"""How often players of each skill win, from novice to expert."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tide.archive import limits
from tide.archive.bots.player import Player, PolicyName
from tide.archive.engine.game import checked_world
from tide.archive.forecast.comparison import Replay, compared, play_and_compare
from tide.archive.forecast.difference import Difference
from tide.archive.forecast.simulation import Seeds, play_all
from tide.archive.forecast.summary import Forecast
from tide.archive.world import World
from tide.common.answer import Answer
from tide.common.stopping import Progress

_LEVELS: dict[str, tuple[PolicyName, float]] = {
    "novice": ("greedy", 0.75),
    "beginner": ("greedy", 0.5),
    "casual": ("greedy", 0.25),
    "skilled": ("greedy", 0),
    "expert": ("search", 0),
}
_RUNG_KEYS = ("policy", "mistakes", "seed", "games", "max_actions", "won", "lost", "capped")


class Rung(NamedTuple):
    level: str
    forecast: Forecast


@dataclass(frozen=True)
class Ladder(Answer):
    """The result of `ladder`. Each of `rungs` has a `level` and a `forecast`, novice first."""

    rungs: tuple[Rung, ...]

    def __repr__(self) -> str:
        return "\n".join(f"{level}: {forecast}" for level, forecast in self.rungs)

    @property
    def capped(self) -> int:
        return sum(rung.forecast.capped for rung in self.rungs)

    def json_keys(self) -> dict[str, object]:
        rungs = ((level, forecast.json_keys()) for level, forecast in self.rungs)
        return {
            "ladder": [
                {"level": level, **{key: data[key] for key in (*_RUNG_KEYS, "win_rate")}}
                for level, data in rungs
            ]
        }


def ladder(
    world: World,
    seeds: Seeds | None = None,
    *,
    action_cap: int = limits.DEFAULT_ACTION_CAP,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Ladder:
    """The win rates of greedy with 75%, 50%, 25% and no random moves, and then of search.

    The arguments, their ranges and the errors are those of `simulate`.

    >>> from tide import archive
    >>> rungs = archive.ladder(archive.load("examples/archive-small.toml"), [1]).rungs
    >>> [rung.level for rung in rungs]
    ['novice', 'beginner', 'casual', 'skilled', 'expert']
    """
    return play_all(
        _players([checked_world(world)]),
        seeds,
        lambda forecasts: _ladders(forecasts)[0],
        action_cap=action_cap,
        jobs=jobs,
        progress=progress,
    )


class Ladders(NamedTuple):
    """A ladder for each world. `differences` has, for each variant, one for each level."""

    ladders: list[Ladder]
    differences: list[list[Difference]]


def ladders(
    worlds: Sequence[World],
    seeds: Seeds | None,
    *,
    are_variants: bool,
    first_seed: int,
    action_cap: int,
    jobs: int | None,
    progress: Progress | None,
) -> Ladders:
    """The worlds' ladders. `first_seed` is used if there are no `seeds`."""

    def conclude(forecasts: list[Forecast], replay: Replay) -> Ladders:
        base, *others = _ladders(forecasts)
        differences = [
            [
                compared(old.forecast, new.forecast, replay)
                for old, new in zip(base.rungs, variant.rungs, strict=True)
            ]
            for variant in (others if are_variants else [])
        ]
        return Ladders([base, *others], differences)

    return play_and_compare(
        _players(worlds),
        seeds,
        conclude,
        first_seed=first_seed,
        action_cap=action_cap,
        jobs=jobs,
        progress=progress,
    )


def _players(worlds: Sequence[World]) -> list[Player]:
    return [Player(world, *level) for world in worlds for level in _LEVELS.values()]


def _ladders(forecasts: list[Forecast]) -> list[Ladder]:
    starts = range(0, len(forecasts), len(_LEVELS))
    return [Ladder(tuple(map(Rung, _LEVELS, forecasts[start:]))) for start in starts]
