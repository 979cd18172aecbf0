"""The world with the asked change fitted in at one moment, before any land is moved."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import tomli_w

from tide.config.loading import loads
from tide.config.rewriting import with_change
from tide.config.world import World
from tide.config.writing import changed_knobs, knobs_of
from tide.planning.plans.effort import Effort
from tide.planning.plans.request import Request
from tide.schedule import Change, QuestionError, Tuning
from tide.schedule.deck import Deck
from tide.schedule.epochs import Period, period_at, periods_in
from tide.source import ConfigError
from tide.source.findings import first_error

# A pool for each change that lists one, by its place among the trial's changes.
Pools = Mapping[int, Deck]

# Rules that sound values can break together. Breaking any other is a mistake in the request.
_MISFITS = ("deck-too-small", "sockets-divide-cycle", "tint-overlap")


class Obstacle(NamedTuple):
    """Why a change cannot do what is asked."""

    kind: str
    message: str


@dataclass(frozen=True)
class Trial:
    """The change is `world.changes[place]`. If it `joins`, that one was scheduled already.

    `before` is the tuning that it edits. `pools` has its own pool, and each later one.
    """

    old: World
    world: World
    place: int
    joins: bool
    before: Tuning
    pools: Pools

    @property
    def at(self) -> int:
        return self.world.changes[self.place].at

    @cached_property
    def period_number(self) -> int:
        return next(n for n, each in enumerate(self.world.periods) if self.place in each.changes)

    @property
    def period(self) -> Period:
        return self.world.periods[self.period_number]

    @property
    def restarts(self) -> bool:
        """Whether it begins an epoch where none began before."""
        return self.period.opens_epoch and all(each.origin != self.at for each in self.old.epochs)

    @property
    def is_idle(self) -> bool:
        """Whether the plain edit alters nothing."""
        return self.world.changes[self.place].tuning == self.before

    def deals_anew(self, pool: Deck) -> bool:
        """If not, the same lands dock at the same times, so no wait is the change's doing."""
        return self.restarts or pool != self.before.pool

    def old_place(self, place: int) -> int:
        """Of a change that follows this one."""
        return place if self.joins else place - 1

    def reordered(self, pools: Pools) -> "Trial":
        changes, pools = list(self.world.changes), {**self.pools, **pools}
        pool = pools[self.place]
        for place, change in enumerate(changes[self.place :], self.place):
            pool = pools.get(place, pool)
            changes[place] = Change(change.at, replace(change.tuning, pool=pool))
        return replace(self, world=replace(self.world, changes=tuple(changes)), pools=pools)

    def knobs(self) -> dict[str, Any]:
        return changed_knobs(self.before, self.world.changes[self.place].tuning, self.old.units)

    def later_pools(self, reordered: Pools | None = None) -> dict[int, Deck]:
        """Those that must be retyped, by their places in the old config."""
        pools = {**self.pools, **(reordered or {})}
        later = {self.old_place(n): pool for n, pool in pools.items() if n != self.place}
        return {n: pool for n, pool in later.items() if pool != self.old.changes[n].tuning.pool}

    def text(self) -> str:
        return with_change(self.old, self.at, self.knobs(), self.later_pools())


class Trials:
    """Makes the trial for any moment. What moments have in common is worked out once."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._world = request.world
        self._config = tomllib.loads(self._world.text)
        self._retuned: dict[Tuning, Tuning | Obstacle] = {}
        self._carried: dict[tuple[int, bool], tuple[list[Change], Pools]] = {}
        self._checked: dict[object, Obstacle | None] = {}

    def keys_of(self, old_place: int) -> set[str]:
        """The keys that a scheduled change sets."""
        return set(self._config["change"][old_place])

    def asked(self, count: int) -> Tuning:
        """The tuning after so many of the scheduled changes."""
        return self._world.changes[count - 1].tuning if count else self._world.periods[0].tuning

    def retuned(self, before: Tuning) -> Tuning | Obstacle:
        """Raises `QuestionError` for a knob that no world could have."""
        if before not in self._retuned:
            self._retuned[before] = self._retune(before)
        return self._retuned[before]

    def edited_today(self) -> Tuning | None:
        """The tuning in force at the soonest time, with the edit; or None if it does not fit."""
        after = self.retuned(period_at(self._world.periods, self._request.earliest).tuning)
        return after if isinstance(after, Tuning) else None

    def at(self, t: int) -> Trial | Obstacle:
        """Its config may still be rejected: `check` says."""
        old = self._world
        place = sum(change.at < t for change in old.changes)
        joins = place < len(old.changes) and old.changes[place].at == t
        following = place + 1 if joins else place
        before = self.asked(following)
        after = self.retuned(before)
        if isinstance(after, Obstacle):
            return after
        for land in set(self._request.remove).difference(before.pool):
            if any(land in change.tuning.pool for change in old.changes[following:]):
                message = f"{old.label(land)} is not in the pool yet: a later change adds it."
                return Obstacle("not-in-pool", message)
        if (place, joins) not in self._carried:
            self._carried[place, joins] = self._carry(place, following, before, after)
        later, pools = self._carried[place, joins]
        if not all(change.tuning.slot for change in later):
            message = "A later change would be left with more sockets than its cycle has room for."
            return Obstacle("sockets-divide-cycle", message)
        changes = (*old.changes[:place], Change(t, after), *later)
        return Trial(old, replace(old, changes=changes), place, joins, before, pools)

    def check(self, trial: Trial, effort: Effort) -> Obstacle | None:
        """The linter's verdict, which differs between moments only by which changes merge."""
        merging = (trial.place, trial.joins, *(each.changes for each in trial.world.periods))
        if merging not in self._checked:
            effort.spend(len(self._world.text))
            self._checked[merging] = None
            try:
                loads(trial.text())
            except ConfigError as rejection:
                error = first_error(rejection.findings)
                message = f"It does not fit the rest of the config. {error.message} {error.help}"
                self._checked[merging] = Obstacle(error.rule, message)
        return self._checked[merging]

    def _retune(self, before: Tuning) -> Tuning | Obstacle:
        """The reader of configs reads the knobs, as those of a world with no changes."""
        pool = self._request.edited(before.pool)
        if not pool:
            return Obstacle("deck-too-small", "The pool would have no lands left.")
        if not self._request.knobs and pool == before.pool:
            return before
        config: dict[str, Any] = {
            key: self._config[key] for key in ("clock", "calendar") if key in self._config
        }
        config["tide"] = knobs_of(replace(before, pool=pool), self._world.units)
        try:
            text = tomli_w.dumps(config)
            if self._request.knobs:
                from tide.config.what_if import edited

                text = edited(text, {f"tide.{k}": v for k, v in self._request.knobs.items()}, "")
            after = loads(text).periods[0].tuning
        except ConfigError as rejection:
            error = first_error(rejection.findings)
        else:
            if after.sockets == before.sockets and not after.socket_names:
                return replace(after, socket_names=before.socket_names)
            return after
        if error.rule not in _MISFITS:
            keyword = "add" if error.key.startswith("tide.pool") else "set"
            raise QuestionError(error.message.removeprefix("tide."), error.help, keyword)
        return Obstacle(error.rule, f"{error.message} {error.help}")

    def _carry(
        self, place: int, following: int, before: Tuning, after: Tuning
    ) -> tuple[list[Change], Pools]:
        """The later changes, which build on the new one.

        One that retypes the pool must not undo the edit by the way. But one that itself adds
        or removes a land has the last word on that land.
        """
        added = [land for land in after.pool if land not in before.pool]
        removed = set(before.pool).difference(after.pool)
        knobs = changed_knobs(before, after, self._world.units)
        carried = {knob: getattr(after, knob) for knob in knobs}
        if "sockets" in knobs:
            carried["socket_names"] = after.socket_names
        later: list[Change] = []
        pools = {place: after.pool}
        for number, change in enumerate(self._world.changes[following:], following):
            own = self.keys_of(number)
            own |= {"socket_names"} if "sockets" in own else set()
            carried = {knob: value for knob, value in carried.items() if knob not in own}
            if "pool" in own:
                typed = change.tuning.pool
                added = [land for land in added if land not in typed]
                removed.intersection_update(typed)
                carried["pool"] = (*(land for land in typed if land not in removed), *added)
                pools[place + 1 + len(later)] = carried["pool"]
            later.append(Change(change.at, replace(change.tuning, **carried)))
        return later, pools


def acts_on_time(trial: Trial) -> bool:
    """Whether the change takes effect at its own `at`, and holds back no change before it."""

    def so_far(world: World) -> list[tuple[int, tuple[int, ...]]]:
        periods = periods_in(world.periods, world.origin, trial.at)
        return [(period.start, period.changes) for period in periods]

    return trial.period.start == trial.at and so_far(trial.world) == so_far(trial.old)
