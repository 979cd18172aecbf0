"""A world against its variants, with verdicts that are about the game and not about the bot.

A bot reads the cards, so an edit changes its habits as well as the game. Where one world comes out
ahead, the habits that the bot has there also play the other. If they close the gap, the bot made
it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple, cast

from tide.archive.bots.player import Player, PolicyName
from tide.archive.forecast.difference import (
    Difference,
    HabitCheck,
    Side,
    Verdict,
    difference_between,
    direction,
    measure,
)
from tide.archive.forecast.easing import only_helps
from tide.archive.forecast.simulation import Result, Seeds, play_all
from tide.archive.forecast.summary import Forecast
from tide.archive.world import World
from tide.common.arguments import as_instance
from tide.common.stopping import Interrupted, Progress, WorkerLostError

# Plays a forecast's games again by another world's habits. It gives None once work was stopped.
Replay = Callable[[Forecast, World], Forecast | None]

_BETTER = {"turns": "lower", "hp": "higher", "damage": "lower"}


def compare(base: Forecast, variant: Forecast) -> Difference:
    """The variant less the base, seed by seed. ValueError unless they played the same seeds.

    If one built-in policy played both, a verdict of higher or lower is first checked against the
    change in its habits, which plays the seeds up to twice more.

    >>> from tide import archive
    >>> edited = archive.preset(values={"Mark the Shelf.energyCost": 99})
    >>> base = archive.simulate(archive.preset(), "greedy", range(20))
    >>> difference = archive.compare(base, archive.simulate(edited, "greedy", range(20)))
    >>> difference.verdicts.wins, difference.never_played
    ('untested', ('Mark the Shelf',))
    """
    for keyword, forecast in ("base", base), ("variant", variant):
        as_instance(Forecast, keyword, forecast, "a result of archive.simulate")
    if [game.seed for game in base.outcomes] != [game.seed for game in variant.outcomes]:
        raise ValueError("Two forecasts can be compared only if they played the same seeds.")
    return compared(base, variant, partial(replay_with, jobs=1, progress=None))


def compared(base: Forecast, variant: Forecast, replay: Replay) -> Difference:
    """The difference between two worlds, with each verdict checked."""
    difference = difference_between(base, variant)
    is_one_bot = (base.policy, base.mistakes) == (variant.policy, variant.mistakes)
    if not (is_one_bot and base.is_built_in and variant.is_built_in):
        return difference
    by_base = cache(lambda: split(base, replay(variant, base.world), variant, "base"))
    by_variant = cache(lambda: split(base, replay(base, variant.world), variant, "variant"))
    wins = difference.verdicts.wins
    difference = checked(difference, "wins", [by_variant if wins == "higher" else by_base])
    # Old habits can misfire too, as when a cheaper hazard is cleared by a hit meant to leave it.
    behind, ahead = (variant, base) if wins == "lower" else (base, variant)
    if difference.verdicts.wins in ("higher", "lower") and only_helps(ahead.world, behind.world):
        difference = difference.with_verdict("wins", "depends-on-player")
    for name, better in _BETTER.items():
        splits = [by_variant if difference.all_verdicts()[name] == better else by_base]
        # Habits that decide who wins also decide how long games last, and so all the rest.
        if difference.verdicts.wins == "depends-on-player":
            splits = [by_base, by_variant]
        difference = checked(difference, name, splits)
    return difference


class Split(NamedTuple):
    """A difference in two parts: the edit's, with one world's `habits` in both, and the rest."""

    habits: Side
    by_edit: Difference
    by_habits: Difference


def split(
    base: Forecast, replayed: Forecast | None, variant: Forecast, habits: Side
) -> Split | None:
    """`replayed` is of the other world, played by `habits`."""
    if replayed is None:
        return None
    first, second = measure(base, replayed), measure(replayed, variant)
    return Split(habits, first, second) if habits == "base" else Split(habits, second, first)


def checked(
    difference: Difference, name: str, splits: Sequence[Callable[[], Split | None]]
) -> Difference:
    """A difference whose measure stays "higher" or "lower" only if each split bears that out."""
    verdict, check = difference.all_verdicts()[name], None
    if verdict not in ("higher", "lower"):
        return difference
    for make in splits:
        if (parts := make()) is None:
            return difference.with_verdict(name, "unchecked")
        by_edit, by_habits = getattr(parts.by_edit, name), getattr(parts.by_habits, name)
        check = HabitCheck(name, parts.habits, by_edit) if by_edit else None
        if not by_edit or direction(by_edit.change) != verdict:
            are_to_blame = by_habits and direction(by_habits.change) == verdict
            instead: Verdict = "depends-on-player" if are_to_blame else "unclear"
            difference = difference.with_verdict(name, instead)
            break
    checks = (*difference.habit_checks, check) if check else difference.habit_checks
    return difference._replace(habit_checks=checks)


def _player(forecast: Forecast, habits: World) -> Player:
    return Player(forecast.world, cast(PolicyName, forecast.policy), forecast.mistakes, habits)


def replay_with(
    forecast: Forecast, habits: World, *, jobs: int | None, progress: Progress | None
) -> Forecast:
    """A forecast's games, played again with the habits that the bot has in another world."""
    if (player := _player(forecast, habits)).plays_as_usual:
        return forecast
    return play_all(
        [player],
        [game.seed for game in forecast.outcomes],
        lambda forecasts: forecasts[0],
        action_cap=forecast.action_cap,
        jobs=jobs,
        progress=progress,
    )


def play_and_compare(
    players: Sequence[Player],
    seeds: Seeds | None,
    conclude: Callable[[list[Forecast], Replay], Result],
    *,
    action_cap: int,
    jobs: int | None,
    progress: Progress | None,
    first_seed: int = 1,
) -> Result:
    """`play_all`, for a `conclude` that may need more games. Those add to the progress's total."""
    stop: Interrupted | WorkerLostError | None = None
    try:
        forecasts = play_all(
            players,
            seeds,
            list,
            action_cap=action_cap,
            jobs=jobs,
            progress=progress,
            first_seed=first_seed,
        )
    except (Interrupted, WorkerLostError) as error:
        if error.so_far is None:
            raise
        stop, forecasts = error, error.so_far
    played = sum(forecast.games for forecast in forecasts)

    def tell(done: int, total: int) -> None:
        nonlocal played
        if progress:
            progress(played + done, played + total)
        played += total if done == total else 0

    def replay(forecast: Forecast, habits: World) -> Forecast | None:
        nonlocal stop
        if stop:
            return forecast if _player(forecast, habits).plays_as_usual else None
        try:
            return replay_with(forecast, habits, jobs=jobs, progress=tell)
        except (Interrupted, WorkerLostError) as error:
            stop = error
            return None

    result = conclude(forecasts, replay)
    if stop:
        stop.so_far = result
        raise stop
    return result


@dataclass(frozen=True)
class SideBySide:
    """A forecast for each world. If compared, `differences` has each later one less the first."""

    forecasts: tuple[Forecast, ...]
    differences: tuple[Difference, ...]


def side_by_side(
    worlds: Sequence[World],
    policy: PolicyName,
    seeds: Seeds,
    *,
    are_variants: bool,
    mistakes: float,
    action_cap: int,
    jobs: int | None,
    progress: Progress | None,
) -> SideBySide:
    def conclude(forecasts: list[Forecast], replay: Replay) -> SideBySide:
        variants = forecasts[1:] if are_variants else []
        differences = (compared(forecasts[0], variant, replay) for variant in variants)
        return SideBySide(tuple(forecasts), tuple(differences))

    players = [Player(world, policy, mistakes) for world in worlds]
    return play_and_compare(
        players, seeds, conclude, action_cap=action_cap, jobs=jobs, progress=progress
    )
