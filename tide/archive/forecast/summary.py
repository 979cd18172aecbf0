"""What many games of one world add up to."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from tide.archive.bots.player import Player
from tide.archive.engine.state import LossCause
from tide.archive.forecast.outcome import EventCounts, Outcome, PlayedGames, RecallReason
from tide.archive.world import PlayerTemplate, Trigger, World
from tide.common.answer import Answer
from tide.common.statistics import Estimate, percentile, wilson
from tide.common.wording import counted, percent, share

PERCENTILES = (10, 25, 50, 75, 90, 99)
K = TypeVar("K")


class Losses(NamedTuple):
    cause: LossCause
    act: int
    games: int


class ActCounts(NamedTuple):
    """A game clears an act by going on to the next, or by being won in it."""

    act: int
    reached: int
    cleared: int


class Distribution(NamedTuple):
    games: int
    mean: float
    least: int
    percentiles: dict[int, int]
    most: int


class Recalls(NamedTuple):
    card: str
    reason: RecallReason
    times: int


class CardCounts(NamedTuple):
    """How often a card was offered, picked, given and played.

    `given` counts the copies that an effect added, with no choice.
    """

    card: str
    offered: int
    picked: int
    played: int
    given: int


class HpSource(NamedTuple):
    """The hp that one card took and gave by one trigger. `card` is None for the passive."""

    card: str | None
    trigger: Trigger
    lost: int
    healed: int


class HazardRates(NamedTuple):
    hazard: str
    met: int
    cleared: int
    discarded: int

    @property
    def clear_rate(self) -> float:
        return self.cleared / self.met

    @property
    def discard_rate(self) -> float:
        return self.discarded / self.met


@dataclass(frozen=True)
class Forecast(Answer):
    """The result of `simulate`. Its fields are those of the command's JSON, and `outcomes` has
    each game. Cards are named by template id, and acts count from 0.

    `turns`, `hp`, `recalls` and `hazards` leave out capped games. `hp` and `hp_by_source` also
    leave out games with a loop, whose hp says only how long the bot stayed in it.

    >>> from tide import archive
    >>> forecast = archive.simulate(archive.preset(), "greedy", range(1, 11))
    >>> forecast.won, forecast.win_rate.value, forecast.to_dict()["games"]
    (10, 1.0, 10)
    """

    policy: str
    action_cap: int
    outcomes: tuple[Outcome, ...] = field(repr=False)
    won: int
    lost: int
    stalled: tuple[Outcome, ...]
    win_rate: Estimate
    losses: tuple[Losses, ...]
    turns: Distribution | None
    hp: Distribution | None
    recalls: tuple[Recalls, ...]
    hazards: tuple[HazardRates, ...]
    mistakes: float
    acts: tuple[ActCounts, ...]
    cards: tuple[CardCounts, ...]
    # The player cards that were played and the hazards that were met, in any game.
    cards_used: frozenset[str] = field(repr=False)
    world: World = field(repr=False, compare=False)
    hp_by_source: tuple[HpSource, ...] = ()
    # False for a policy of the caller's own, whatever its name.
    is_built_in: bool = field(default=False, repr=False, compare=False)

    def __repr__(self) -> str:
        rate, low, high = map(share, self.win_rate)
        mistakes = f" with {percent(self.mistakes)} random moves" if self.mistakes else ""
        capped = f", and {self.capped:,} reached the cap on actions" if self.capped else ""
        loops = f" It found a loop in {len(self.exploits):,}." if self.exploits else ""
        return (
            f"The {self.policy} policy{mistakes} won {self.won:,} of "
            f"{counted(self.games, 'game')}: {rate} (95%: {low} to {high}){capped}.{loops}"
        )

    @property
    def games(self) -> int:
        return len(self.outcomes)

    @property
    def seeds(self) -> tuple[int, int]:
        """The first and the last."""
        return self.outcomes[0].seed, self.outcomes[-1].seed

    @property
    def capped(self) -> int:
        return len(self.stalled)

    @property
    def exploits(self) -> tuple[Outcome, ...]:
        """The games in which the bot found a loop."""
        return tuple(game for game in self.outcomes if game.loop)

    @property
    def stuck(self) -> tuple[Outcome, ...]:
        return tuple(game for game in self.outcomes if game.was_stuck)

    @property
    def never_played(self) -> tuple[str, ...]:
        """The player cards that were there to be had, and that the policy never played."""
        starting = {card for card, copies in self.world.starter_deck if copies}
        return tuple(
            row.card
            for row in self.cards
            if not row.played and (row.offered or row.given or row.card in starting)
        )

    def in_a_finished_game(self, times: int) -> float:
        """Internal: a count from `recalls` or `hazards`, as a mean."""
        return times / (self.won + self.lost)

    def times_recalled(self, key: Callable[[Recalls], K]) -> Counter[K]:
        """Internal: the recalls, added up under `key`."""
        totals: Counter[K] = Counter()
        for row in self.recalls:
            totals[key(row)] += row.times
        return totals

    def json_keys(self) -> dict[str, object]:
        return {
            "policy": self.policy,
            "mistakes": self.mistakes,
            "seed": str(self.seeds[0]),
            "games": self.games,
            "max_actions": self.action_cap,
            "won": self.won,
            "lost": self.lost,
            "capped": self.capped,
            "win_rate": self.win_rate._asdict(),
            "acts": [act._asdict() for act in self.acts],
            "losses": [losses._asdict() for losses in self.losses],
            "turns": self.turns._asdict() if self.turns else None,
            "hp": self.hp._asdict() if self.hp else None,
            "hp_by_source": [source._asdict() for source in self.hp_by_source],
            "cards": [card._asdict() for card in self.cards],
            "recalls": [
                {"card": card, **reason._asdict(), "times": times}
                for card, reason, times in self.recalls
            ],
            "hazards": [
                {**row._asdict(), "clear_rate": row.clear_rate, "discard_rate": row.discard_rate}
                for row in self.hazards
            ],
            "capped_games": [
                {"seed": str(game.seed), "turn": game.turns + 1, **game.stall._asdict()}
                for game in self.stalled
                if game.stall
            ],
            "exploits": [
                {"seed": str(game.seed), **game.loop._asdict()}
                for game in self.outcomes
                if game.loop
            ],
            "stuck_seeds": [str(game.seed) for game in self.stuck],
        }


def summarise(player: Player, action_cap: int, played: PlayedGames) -> Forecast:
    world, outcomes, counts = player.world, played.outcomes, played.in_finished
    in_all = EventCounts()
    in_all.add(counts)
    in_all.add(played.in_capped)
    finished = [game for game in outcomes if not game.stall]
    won = sum(game.status == "won" for game in finished)
    losses = Counter((game.cause, game.act) for game in finished if game.cause)
    recalls = (Recalls(card, reason, times) for (card, reason), times in counts.recalls.items())
    as_dealt = [entry.template_id for act in world.acts for entry in act.cards]
    return Forecast(
        policy=player.name,
        mistakes=player.mistakes,
        action_cap=action_cap,
        outcomes=tuple(outcomes),
        won=won,
        lost=len(finished) - won,
        stalled=tuple(game for game in outcomes if game.stall),
        win_rate=wilson(won / len(outcomes), 1 / len(outcomes)),
        acts=_acts(world, outcomes),
        losses=tuple(Losses(*key, games) for key, games in sorted(losses.items())),
        turns=_distribution([game.turns for game in finished]),
        hp=_distribution([game.hp for game in finished if not game.loop]),
        cards=_cards(world, in_all),
        recalls=tuple(sorted(recalls, key=lambda row: (-row.times, row.card, str(row.reason)))),
        hazards=tuple(
            HazardRates(name, counts.met[name], counts.cleared[name], counts.discarded[name])
            for name in dict.fromkeys([*as_dealt, *sorted(counts.met)])
            if counts.met[name]
        ),
        cards_used=frozenset((*in_all.played, *in_all.met)),
        world=world,
        hp_by_source=_hp_by_source(played),
        is_built_in=isinstance(player.policy, str),
    )


def _hp_by_source(played: PlayedGames) -> tuple[HpSource, ...]:
    """The most harmful first, and then those that heal most."""
    lost, healed = played.hp_lost, played.hp_healed
    rows = (HpSource(*source, lost[source], healed[source]) for source in lost + healed)
    return tuple(sorted(rows, key=lambda r: (-r.lost, -r.healed, r.card or "", r.trigger)))


def _acts(world: World, outcomes: list[Outcome]) -> tuple[ActCounts, ...]:
    ended_in = Counter(game.act for game in outcomes)
    won_in = Counter(game.act for game in outcomes if game.is_won)
    acts, reached = [], len(outcomes)
    for act in range(len(world.acts)):
        acts.append(ActCounts(act, reached, cleared=reached - ended_in[act] + won_in[act]))
        reached -= ended_in[act]
    return tuple(acts)


def _cards(world: World, counts: EventCounts) -> tuple[CardCounts, ...]:
    """The starter deck's, then the boons, then the rest by id."""
    starting = [card for card, _ in world.starter_deck]
    boons = [boon for boons in world.boon_sets.values() for boon in boons]
    return tuple(
        CardCounts(
            card,
            offered=counts.offered[card],
            picked=counts.picked[card],
            played=counts.played[card],
            given=counts.given[card],
        )
        for card in dict.fromkeys([*starting, *boons, *sorted(world.templates)])
        if isinstance(world.templates[card], PlayerTemplate)
    )


def _distribution(values: list[int]) -> Distribution | None:
    if not values:
        return None
    values.sort()
    percentiles = {percent: percentile(values, percent) for percent in PERCENTILES}
    return Distribution(len(values), sum(values) / len(values), values[0], percentiles, values[-1])
