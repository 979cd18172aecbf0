"""What many games add up to, alone or beside the same seeds in another world."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from tide.archive.bots import PolicyName
from tide.archive.engine.state import LossCause
from tide.archive.forecast.outcome import Outcome, RecallReason, Tally
from tide.archive.forecast.statistics import (
    Estimate,
    paired_means,
    paired_rates,
    percentile,
    wilson,
)
from tide.archive.world import World

PERCENTILES = (10, 25, 50, 75, 90, 99)


class Losses(NamedTuple):
    cause: LossCause
    act: int
    games: int


class Spread(NamedTuple):
    games: int
    mean: float
    least: int
    percentiles: dict[int, int]
    most: int


class Recalls(NamedTuple):
    card: str
    reason: RecallReason
    times: int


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
class Forecast:
    """From `turns` on, the fields leave out capped games, whose loops would swamp them."""

    policy: PolicyName
    action_cap: int
    outcomes: tuple[Outcome, ...]
    won: int
    lost: int
    stalled: tuple[Outcome, ...]
    win_rate: Estimate
    losses: tuple[Losses, ...]
    turns: Spread | None
    hp: Spread | None
    recalls: tuple[Recalls, ...]
    hazards: tuple[HazardRates, ...]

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


class Shift(NamedTuple):
    """A mean in the base and in the variant, and the change between them."""

    base: float
    variant: float
    change: Estimate


class Difference(NamedTuple):
    """The variant less the base, seed by seed. Turns and hp use the seeds that end in both."""

    wins: Shift
    won_only_in_base: int
    won_only_in_variant: int
    finished_pairs: int
    turns: Shift | None
    hp: Shift | None


def summarise(
    world: World, policy: PolicyName, action_cap: int, outcomes: list[Outcome], tally: Tally
) -> Forecast:
    finished = [game for game in outcomes if not game.stall]
    won = sum(game.status == "won" for game in finished)
    losses = Counter((game.cause, game.act) for game in finished if game.cause)
    recalls = (Recalls(card, reason, times) for (card, reason), times in tally.recalls.items())
    as_dealt = [entry.template_id for act in world.acts for entry in act.cards]
    return Forecast(
        policy=policy,
        action_cap=action_cap,
        outcomes=tuple(outcomes),
        won=won,
        lost=len(finished) - won,
        stalled=tuple(game for game in outcomes if game.stall),
        win_rate=wilson(won, len(outcomes)),
        losses=tuple(Losses(*key, games) for key, games in sorted(losses.items())),
        turns=_spread([game.turns for game in finished]),
        hp=_spread([game.hp for game in finished]),
        recalls=tuple(sorted(recalls, key=lambda row: (-row.times, row.card, str(row.reason)))),
        hazards=tuple(
            HazardRates(name, tally.met[name], tally.cleared[name], tally.discarded[name])
            for name in dict.fromkeys([*as_dealt, *sorted(tally.met)])
            if tally.met[name]
        ),
    )


def compare(base: Forecast, variant: Forecast) -> Difference:
    if [game.seed for game in base.outcomes] != [game.seed for game in variant.outcomes]:
        raise ValueError("Two forecasts can be compared only if they played the same seeds.")
    pairs = list(zip(base.outcomes, variant.outcomes, strict=True))
    lost = sum(old.status == "won" != new.status for old, new in pairs)
    gained = sum(new.status == "won" != old.status for old, new in pairs)
    finished = [(old, new) for old, new in pairs if not old.stall and not new.stall]
    return Difference(
        wins=Shift(
            base.win_rate.value, variant.win_rate.value, paired_rates(gained, lost, len(pairs))
        ),
        won_only_in_base=lost,
        won_only_in_variant=gained,
        finished_pairs=len(finished),
        turns=_shift([(old.turns, new.turns) for old, new in finished]),
        hp=_shift([(old.hp, new.hp) for old, new in finished]),
    )


def _shift(pairs: list[tuple[int, int]]) -> Shift | None:
    change = paired_means([new - old for old, new in pairs])
    if change is None:
        return None
    old, new = (sum(side) / len(pairs) for side in zip(*pairs, strict=True))
    return Shift(old, new, change)


def _spread(values: list[int]) -> Spread | None:
    if not values:
        return None
    values.sort()
    percentiles = {percent: percentile(values, percent) for percent in PERCENTILES}
    return Spread(len(values), sum(values) / len(values), values[0], percentiles, values[-1])
