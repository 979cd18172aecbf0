"""What each reward is worth: the same seeds with it, with nothing in its place, and with others."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from tide.archive import limits
from tide.archive.bots.player import Player, Policy, PolicyName
from tide.archive.effects import DestroySelf
from tide.archive.engine.game import checked_world
from tide.archive.forecast.comparison import Replay, checked, play_and_compare, split
from tide.archive.forecast.difference import Difference, Verdict, measure, measures_data
from tide.archive.forecast.simulation import Seeds
from tide.archive.forecast.summary import Forecast
from tide.archive.reach import Reach, rewards_of
from tide.archive.world import RewardRule, World
from tide.common.answer import Answer
from tide.common.stopping import Progress


class RewardWorth(NamedTuple):
    """What one reward is worth.

    `against_nothing` is forced less nothing in its place, and `difference` is forced less banned.
    `gained` and `played` count the forced games' copies.
    """

    card: str
    gained: int
    played: int
    difference: Difference
    against_nothing: Difference


@dataclass(frozen=True)
class Worth(Answer):
    """The result of `worth`. `forecast` is of the world as it is, and each of `rewards` has a
    `card`, how often it was `gained` and `played` when forced, its worth `against_nothing`, and
    the `difference` it makes against the other picks."""

    forecast: Forecast
    rewards: tuple[RewardWorth, ...]

    def __repr__(self) -> str:
        rewards = (f"- {each.card}: {each.against_nothing.in_words()}" for each in self.rewards)
        heading = "From nothing in its place to each reward:" if self.rewards else "No rewards."
        return "\n".join((str(self.forecast), heading, *rewards))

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
    or playing a card. Forced, it is the only pick whenever it is offered. That is set against
    taking nothing from those offers, and against a ban, which leaves the other picks. In both it is
    never given.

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
    rules += [RewardRule(card, "banned") for card in cards]
    for card in filter(boons.__contains__, cards):
        rules += [RewardRule(card, "forced"), RewardRule(card, "forgone")]

    def conclude(forecasts: list[Forecast], replay: Replay) -> Worth:
        under = dict(zip(rules, forecasts, strict=True))
        return Worth(under[None], tuple(_reward(card, under, replay) for card in cards))

    players = [Player(replace(world, reward_rule=rule), policy, mistakes) for rule in rules]
    return play_and_compare(
        players, seeds, conclude, action_cap=action_cap, jobs=jobs, progress=progress
    )


def _reward(card: str, under: dict[RewardRule | None, Forecast], replay: Replay) -> RewardWorth:
    banned = under[RewardRule(card, "banned")]
    forced = under.get(RewardRule(card, "forced"), under[None])
    forgone = under.get(RewardRule(card, "forgone"), banned)
    [counts] = [row for row in forced.cards if row.card == card]
    gained = counts.picked + counts.given
    untested: Verdict | None = None if gained and counts.played else "untested"
    # The habit of a player who never had the card is to leave it unplayed.
    world = forced.world
    unplayable = replace(world.player_template(card), effect=DestroySelf())
    habits = replace(world, templates={**world.templates, card: unplayable})
    against_nothing = measure(forgone, forced, untested)
    if against_nothing.verdicts.wins == "lower" and forced.is_built_in:
        parts = split(forgone, replay(forced, habits), forced, "base")
        against_nothing = checked(against_nothing, "wins", [lambda: parts])
    against_others = against_nothing if forgone is banned else measure(banned, forced, untested)
    return RewardWorth(card, gained, counts.played, against_others, against_nothing)


def _reward_data(reward: RewardWorth) -> dict[str, object]:
    return {
        "card": reward.card,
        "gained": reward.gained,
        "played": reward.played,
        "against_nothing": measures_data(reward.against_nothing, sides=("nothing", "forced")),
        **measures_data(reward.difference, sides=("banned", "forced")),
    }
