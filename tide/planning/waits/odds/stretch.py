"""Odds over a stretch of the real schedule, through its changes: a contract, or a land's last days.

The other odds are for a tuning that stays. These deal the dockings that the stretch really has.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tide.config.contracts import contract_from
from tide.config.world import World
from tide.planning.asking.question import Question
from tide.planning.dockings.hours import Stretch, catches
from tide.planning.players.play import FAR
from tide.planning.sampling.costs import seeds_across_changes
from tide.planning.sampling.dealing import SampleDealer
from tide.planning.sampling.dealt import Array
from tide.planning.sampling.draws import stable_hashes
from tide.planning.waits.odds.answer import Leaving, OddsAsked
from tide.planning.waits.odds.counting import Count
from tide.planning.waits.odds.estimates import share_sums
from tide.schedule.epochs import periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.hashing import SALT_LANDING
from tide.schedule.stays import Stay, slots_in, stays_overlapping

# A land that leaves later than this many dockings from now is not followed until it does.
_MOST_DOCKINGS = 4000


class _Dockings(NamedTuple):
    """Some stays in order, and the land that each seed deals to each, by its place in the world."""

    starts: Array
    ends: Array
    cards: Array

    @classmethod
    def dealt(cls, world: World, stays: Sequence[Stay], seeds: Sequence[int]) -> "_Dockings":
        starts, ends = (
            np.array([[getattr(s, t)] for s in stays], np.int64).reshape(-1, 1)
            for t in ("start", "end")
        )
        return cls(starts, ends, SampleDealer(seeds).lands_of(stays, world.lands))

    def next_starts(self) -> Array:
        """When each one's land next docks among them; `FAR` if it does not."""
        order = np.argsort(self.cards, axis=0, kind="stable")
        by_land = np.take_along_axis(self.cards, order, axis=0)
        following = np.where(by_land[1:] == by_land[:-1], self.starts[order[1:], 0], FAR)
        starts = np.full(self.cards.shape, FAR)
        np.put_along_axis(starts, order[:-1], following, axis=0)
        return starts

    def arrives_beside(self, land: int, other: int) -> Array:
        """For each seed, whether one land ever docks while another is in."""
        in_until = np.maximum.accumulate(np.where(self.cards == other, self.ends, -FAR), axis=0)
        return np.asarray(((self.cards == land) & (in_until > self.starts)).any(axis=0))

    def has_all(self, lands: Sequence[int], size: int) -> Array:
        has_come = np.zeros((size, self.cards.shape[1]), bool)
        np.put_along_axis(has_come, self.cards, True, axis=0)
        return np.asarray(has_come[list(lands)].all(axis=0))


def count_runs(
    world: World, asked: OddsAsked, pair: tuple[str, str] | None, runs: int
) -> Iterator[Count]:
    """The counts within the contracts of seeds 1 to `runs`, each from its own landing."""
    number = world.lands.index
    for contract, seeds in _contracts(world, runs):
        stays = list(stays_overlapping(world.epochs, contract.start, contract.stop))
        dockings = _Dockings.dealt(world, stays, seeds)
        if asked.wait:
            is_long = _long_waits(world, dockings, asked, contract.stop)
            yield "runs with a long wait", share_sums(np.asarray(is_long.any(axis=0)), 1)
        if pair:
            one, other = map(number, pair)
            meets = dockings.arrives_beside(one, other) | dockings.arrives_beside(other, one)
            yield "runs with a meeting", share_sums(meets, 1)
        if asked.collect:
            complete = dockings.has_all([*map(number, asked.collect)], len(world.lands))
            yield "runs with the set", share_sums(complete, 1)


def _contracts(world: World, runs: int) -> Iterator[tuple[range, list[int]]]:
    assert world.game is not None
    game, seeds = world.game, np.arange(1, runs + 1, dtype=np.uint64)
    months = stable_hashes(seeds, SALT_LANDING) % np.uint64(game.calendar.months_per_year) + 1
    if game.landing_month is not None:
        months[:] = game.landing_month
    for month in set(months.tolist()):
        yield contract_from(game, month), seeds[months == month].tolist()


def _long_waits(world: World, dockings: _Dockings, asked: OddsAsked, stop: int) -> Array:
    """Which dockings begin a wait that is too long before `stop`, of a land still in the pool."""
    too_long_from = (dockings.ends if asked.away else dockings.starts) + min(
        asked.longer_than, FAR // 2
    )
    is_long: Array = (too_long_from < stop) & (dockings.next_starts() > too_long_from)
    if asked.land is not None:
        is_long &= dockings.cards == world.lands.index(asked.land)
    for period in world.periods:
        is_then = (period.start <= too_long_from) & (too_long_from < min(period.end, FAR))
        if is_then.any() and len(period.tuning.pool) < len(world.lands):
            pool = [*map(world.lands.index, period.tuning.pool)]
            is_long &= ~is_then | np.isin(dockings.cards, pool)
    return is_long


def leaving(question: Question, asked: OddsAsked) -> Leaving | None:
    """The first time that any land asked about leaves the pool, and the odds until then."""
    world, now = question.world, question.now
    named = [*filter(None, [asked.land]), *(asked.together or ()), *(asked.collect or ())]
    for period in periods_in(world.periods, now, LATEST_TIME):
        if gone := tuple(dict.fromkeys(x for x in named if x not in period.tuning.pool)):
            wanted = [land for land in gone if land in (asked.collect or ())]
            seeds = _seeds_to_follow(question, period.start) if wanted else range(0)
            missed = _missed(question, asked, wanted, period.start, seeds) if seeds else None
            return Leaving(gone, period.start, missed, len(seeds))
    return None


def _seeds_to_follow(question: Question, until: int) -> range:
    world = question.world
    if slots_in(world.periods, question.now, until) > _MOST_DOCKINGS:
        return range(0)
    return seeds_across_changes(world, range(1, 2001))


def _missed(
    question: Question, asked: OddsAsked, lands: Sequence[str], until: int, seeds: range
) -> float:
    """The share of seeds in which one of these lands is not in, or not caught, before it leaves."""
    world, now, player = question.world, question.now, asked.player
    stays = [
        stay
        for stay in stays_overlapping(world.epochs, now, until)
        if not player or catches(player, Stretch(max(stay.start, now), stay.end), asked.min_visit)
    ]
    wanted = [*map(world.lands.index, lands)]
    return 1 - float(_Dockings.dealt(world, stays, seeds).has_all(wanted, len(world.lands)).mean())
