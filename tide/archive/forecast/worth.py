"""What each reward is worth: the same seeds with it forced, and with it banned."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from tide.archive import limits
from tide.archive.bots.player import Player, Policy, PolicyName
from tide.archive.engine.game import checked_world
from tide.archive.forecast.comparison import Difference, measure, measures_data
from tide.archive.forecast.simulation import Seeds, play_all
from tide.archive.forecast.summary import Forecast
from tide.archive.reach import Reach, rewards_of
from tide.archive.world import RewardRule, World
from tide.common.answer import Answer
from tide.common.stopping import Progress


class RewardWorth(NamedTuple):
    """What one reward is worth.

    `difference` is forced less banned. `gained` and `played` count the forced games' copies.
    """

    card: str
    gained: int
    played: int
    difference: Difference


@dataclass(frozen=True)
class Worth(Answer):
    """The result of `worth`. `forecast` is of the world as it is, and each of `rewards` has a
    `card`, how often it was `gained` and `played` when forced, and the `difference` it makes."""

    forecast: Forecast
    rewards: tuple[RewardWorth, ...]

    def json_keys(self) -> dict[str, object]:
        return {**self.forecast.json_keys(), "worth": [*map(_reward_data, self.rewards)]}


def worth(
    world: World,
    policy: PolicyName | Policy = "greedy",
    seeds: Seeds | None = None,
    *,
    mistakes: float = 0,
    action_cap: int = limits.DEFAULT_ACTION_CAP,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Worth:
    """Measure each reward that can come into play: a boon, or a card given for clearing a hazard
    or playing a card. Forced, it is the only pick whenever it is offered. Banned, it is struck
    from every offer and never given.

    The arguments, their ranges and the errors are those of `simulate`.

    >>> from tide import archive
    >>> reward = archive.worth(archive.preset(), "greedy", range(1, 6)).rewards[0]
    >>> reward.card, reward.played, reward.difference.verdicts.wins
    ('Mark the Shelf', 0, 'untested')
    """
    reachable = Reach(checked_world(world)).cards
    cards = [card for card in rewards_of(world) if card in reachable]
    boons = {boon for boons in world.boon_sets.values() for boon in boons}
    # A reward that is never on offer is forced in the world as it is.
    rules: list[RewardRule | None] = [None]
    rules += [RewardRule(card, is_forced=False) for card in cards]
    rules += [RewardRule(card, is_forced=True) for card in cards if card in boons]

    def conclude(forecasts: list[Forecast]) -> Worth:
        under = dict(zip(rules, forecasts, strict=True))
        rewards = (
            _reward(
                card,
                banned=under[RewardRule(card, is_forced=False)],
                forced=under.get(RewardRule(card, is_forced=True), under[None]),
            )
            for card in cards
        )
        return Worth(under[None], tuple(rewards))

    players = [Player(replace(world, reward_rule=rule), policy, mistakes) for rule in rules]
    return play_all(players, seeds, conclude, action_cap=action_cap, jobs=jobs, progress=progress)


def _reward(card: str, banned: Forecast, forced: Forecast) -> RewardWorth:
    [counts] = [row for row in forced.cards if row.card == card]
    gained = counts.picked + counts.given
    difference = measure(banned, forced, None if gained and counts.played else "untested")
    return RewardWorth(card, gained, counts.played, difference)


def _reward_data(reward: RewardWorth) -> dict[str, object]:
    counts = {"card": reward.card, "gained": reward.gained, "played": reward.played}
    return counts | measures_data(reward.difference, sides=("banned", "forced"))
