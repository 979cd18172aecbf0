"""The orders worth having at one moment: the nearest, the quickest, and one that is in time."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tide.planning.changes.knobs import moved_lands
from tide.planning.plans.effort import Effort
from tide.planning.plans.orders import Found, Orders
from tide.planning.plans.trials import Pools, Trial
from tide.planning.waits.crossings import promise_at
from tide.schedule import Schedule
from tide.schedule.epochs import period_at

# Enough for every seam of a usual deck. More are tried only if no moment works without them.
QUICK_TRIES = 200


class Choice(NamedTuple):
    """`wait` is the longest across the change."""

    pools: Pools
    moved: int
    wait: int
    breaks_promise: bool


class Choices:
    def __init__(self, trial: Trial, past: Schedule, orders: Orders, effort: Effort) -> None:
        self._trial, self._orders, self._effort = trial, orders, effort
        tuning = period_at(trial.old.periods, trial.at - 1).tuning
        staying = set(tuning.pool).intersection(trial.pools[trial.place])
        stays = past.dockings(max(trial.old.origin, trial.at - 2 * tuning.round_length), trial.at)
        self._last_docked = {stay.land: stay.start for stay in stays if stay.land in staying}
        self._promised = {x: t + promise_at(trial.old, t) for x, t in self._last_docked.items()}

    def of(self, found: Found) -> Choice:
        returns = found.returns
        return Choice(
            found.pools,
            moved=sum(self._moved(place, found.pools) for place in found.pools),
            wait=max((returns[land] - t for land, t in self._last_docked.items()), default=0),
            breaks_promise=any(returns[land] > t for land, t in self._promised.items()),
        )

    def kinder_than(self, nearest: Found) -> Iterator[Choice]:
        """Orders that move more lands, to shorten the waits."""
        plain = self.of(nearest)
        if plain.breaks_promise and (found := self._orders.find(self._promised, QUICK_TRIES)):
            yield self.of(found)
        if found := self._quickest(sorted(nearest.returns.values()), plain.wait):
            yield self.of(found)

    def _quickest(self, returns: list[int], to_beat: int) -> Found | None:
        def within(wait: int) -> Found | None:
            deadlines = {land: t + wait for land, t in self._last_docked.items()}
            return self._orders.find(deadlines, QUICK_TRIES)

        # At best, the lands come back in the order in which they last docked.
        since = sorted(self._last_docked.values())
        least = max((back - t for t, back in zip(since, returns, strict=False)), default=0)
        if least >= to_beat:
            return None
        if found := within(least):
            return found
        self._effort.spend(len(since) * len(returns) // 8)
        waits = sorted({back - t for t in since for back in returns if least < back - t < to_beat})
        first = bisect_left(waits, True, key=lambda wait: within(wait) is not None)
        return within(waits[first]) if first < len(waits) else None

    def _moved(self, place: int, pools: Pools) -> int:
        """How many lands change their order, among those that the pool had already."""
        trial = self._trial
        typed = trial.before.pool
        if place != trial.place:
            typed = trial.old.changes[trial.old_place(place)].tuning.pool
        return len(moved_lands(typed, pools[place]))
