"""The moments at which a change could take effect, and the world with it fitted in at each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import tomli_w

from tide.common.stopping import LongWork
from tide.config.durations import WALL_UNITS
from tide.config.editing import changed_knobs, tide_table
from tide.config.keys import NEXT_ROUND
from tide.config.what_if import with_keys_set
from tide.config.world import World, loads
from tide.planning.plans.request import Request
from tide.schedule import Change, QuestionError, Tuning
from tide.schedule.deck import Deck
from tide.schedule.epochs import Period, period_at, periods_in
from tide.schedule.harm import sent_away_unwarned, warned_from
from tide.schedule.stays import epoch_at, stays_at
from tide.source import ConfigError
from tide.source.findings import first_error

# A step is about one card dealt or seated.
MOST_STEPS = 8_000_000
# Once there is a plan, the search for a better one ends here.
STEPS_FOR_BETTER = 500_000
# For the smaller searches that explain a refusal.
STEPS_FOR_REASONS = 3_000_000


class OutOfEffortError(Exception):
    pass


class Effort:
    """How much work a search may do: counted, not timed, so that every machine agrees."""

    def __init__(self, work: LongWork, steps: int) -> None:
        self._work = work
        self._stop = work.done + steps
        self._start = work.done

    @property
    def spent(self) -> int:
        return self._work.done - self._start

    def spend(self, steps: int) -> None:
        """Count work that is about to be done, so that what is far too long is never begun."""
        if self._work.done + steps > self._stop:
            raise OutOfEffortError
        self._work.advance(steps)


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
    """The world with the asked change fitted in at one moment, before any land is moved.

    The change is `world.changes[place]`. If it `joins`, that one was scheduled already. `before` is
    the tuning that it edits. `pools` has its own pool, and each later one.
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
        """Whether other lands then dock, or at other times, so that the change can cause a wait."""
        return self.restarts or pool != self.before.pool

    def old_place(self, place: int) -> int:
        """The place in the old config of a change that follows this one."""
        return place if self.joins else place - 1

    def reordered(self, pools: Pools) -> "Trial":
        changes, pools = list(self.world.changes), {**self.pools, **pools}
        pool = pools[self.place]
        for place, change in enumerate(changes[self.place :], self.place):
            pool = pools.get(place, pool)
            changes[place] = replace(change, tuning=replace(change.tuning, pool=pool))
        return replace(self, world=replace(self.world, changes=tuple(changes)), pools=pools)

    def knobs(self) -> dict[str, Any]:
        change = self.world.changes[self.place]
        waited = self.joins and self.old.changes[self.place].waits
        starts = {"starts": NEXT_ROUND} if change.waits and not waited else {}
        return starts | changed_knobs(self.before, change.tuning, self.old.units)

    def later_pools(self, reordered: Pools | None = None) -> dict[int, Deck]:
        """The later pools that must be retyped, by their places in the old config."""
        pools = {**self.pools, **(reordered or {})}
        later = {self.old_place(n): pool for n, pool in pools.items() if n != self.place}
        return {n: pool for n, pool in later.items() if pool != self.old.changes[n].tuning.pool}

    def text(self) -> str:
        return self.old.text_with_change(self.at, self.knobs(), self.later_pools())


class Trials:
    """Makes the trial for any moment. What moments have in common is worked out once."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._world = request.world
        self._config = self._world.config_data()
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
        """A tuning with the edit. Raises `QuestionError` for a knob that no world could have."""
        if before not in self._retuned:
            self._retuned[before] = self._retune(before)
        return self._retuned[before]

    def edited_today(self) -> Tuning | None:
        """The tuning in force at the soonest time, with the edit; or None if it does not fit."""
        after = self.retuned(period_at(self._world.periods, self._request.earliest).tuning)
        return after if isinstance(after, Tuning) else None

    def at(self, t: int, *, waits: bool = False) -> Trial | Obstacle:
        """The trial at a time, whose config may still be rejected: `check` says."""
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
        own = replace(old.changes[place], tuning=after) if joins else Change(t, after)
        changes = (*old.changes[:place], replace(own, waits=own.waits or waits), *later)
        return Trial(old, replace(old, changes=changes), place, joins, before, pools)

    def check(self, trial: Trial, effort: Effort) -> Obstacle | None:
        """The linter's verdict, which differs between moments only by which changes merge."""
        merging: object = (trial.place, trial.joins, *(p.changes for p in trial.world.periods))
        if release := trial.world.release:
            merging = (merging, *((each.follows, each.place) for each in release.handovers()))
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
        """A tuning with the edit, as the reader of configs reads it in a world with no changes."""
        pool = self._request.edited(before.pool)
        if not pool:
            return Obstacle("deck-too-small", "The pool would have no lands left.")
        if not self._request.knobs and pool == before.pool:
            return before
        config: dict[str, Any] = {
            key: self._config[key] for key in ("clock", "calendar") if key in self._config
        }
        config["tide"] = tide_table(replace(before, pool=pool), self._world.units)
        try:
            text = tomli_w.dumps(config)
            if self._request.knobs:
                text = with_keys_set(text, self._request.knobs, "", table="tide")
            after = loads(text).periods[0].tuning
        except ConfigError as rejection:
            error = first_error(rejection.findings)
        else:
            if after.sockets == before.sockets and not after.socket_names:
                return replace(after, socket_names=before.socket_names)
            return after
        if error.rule not in _MISFITS:
            keyword = "add" if error.key.startswith("tide.pool") else "set"
            raise QuestionError(error.message, error.help, keyword)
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
            later.append(replace(change, tuning=replace(change.tuning, **carried)))
        return later, pools


def acts_on_time(trial: Trial) -> bool:
    """Whether the change takes effect at its own `at`, and holds back no change before it."""

    def so_far(world: World) -> list[tuple[int, tuple[int, ...]]]:
        periods = periods_in(world.periods, world.origin, trial.at)
        return [(period.start, period.changes) for period in periods]

    return trial.period.start == trial.at and so_far(trial.world) == so_far(trial.old)


def moments(
    request: Request, trials: Trials, first: int, last: int, *, backwards: bool
) -> Iterator[int]:
    """The times from `first` to `last` at which a change could take effect, one for each outcome.

    Most changes wait for a round to begin. A new number of sockets acts at any instant, but two
    instants are alike unless a stay begins, has given its warning or ends between them, or
    one of the new epoch's stays slides past a time that was asked about. A scheduled change's own
    time is one of them.
    """
    world, step = request.world, -1 if backwards else 1
    scheduled = [change.at for change in world.changes]
    gaps = zip([world.origin, *scheduled], [*scheduled, last + 1], strict=True)
    for count, (after, before) in list(enumerate(gaps))[::step]:
        between = range(max(after + 1, first), min(before, last + 1))
        if backwards and first <= before <= last:
            yield before
        if between:
            asked = trials.asked(count)
            retuned = trials.retuned(asked)
            if isinstance(retuned, Obstacle):
                yield between[0]
            elif retuned.sockets == asked.sockets:
                yield from _round_starts(world, between, step)
            else:
                for start in between[:: asked.cycle][::step]:
                    cycle = range(start, min(start + asked.cycle, between.stop))
                    instants = _instants(request, trials, cycle)
                    yield from reversed(list(instants)) if backwards else instants
        if not backwards and first <= before <= last:
            yield before


def stays_cut(world: World, t: int) -> tuple[int, int]:
    """How many stays an epoch that began at t would cut unwarned, and how many others."""
    cut = sum(t < stay.due_to_leave for stay in stays_at(world.epochs, t - 1))
    unwarned = len(sent_away_unwarned(world.epochs, t, world.targets.visible_violet))
    return unwarned, cut - unwarned


def _round_starts(world: World, between: range, step: int) -> Iterator[int]:
    for period in periods_in(world.periods, between.start, between.stop)[::step]:
        _, first = period.round_boundary_from(max(between.start, period.start))
        yield from range(first, min(between.stop, period.end), period.tuning.round_length)[::step]


def _instants(request: Request, trials: Trials, span: range) -> Iterator[int]:
    world = request.world
    asked_about = [t for pin in request.pins for t in {pin.start, pin.stop - 1}]
    if request.add and request.by is not None:
        asked_about.append(request.by)
    t = span.start
    while t < span.stop:
        epoch = epoch_at(world.epochs, t - 1)
        next_docks = min(epoch.due(epoch.index_at(t - 1) + 1), epoch.end)
        turns = [span.stop, next_docks + 1]
        if any(change.waits for change in world.changes):  # which this one may merge with
            turns.append(next_docks)
        for stay in stays_at(world.epochs, t - 1):
            warned = warned_from(stay, world.targets.visible_violet)
            turns += (warned, stay.due_to_leave, stay.due_to_leave + 1)
        if isinstance(trial := trials.at(t), Trial):
            turns += (t + slide for slide in _slides(trial, asked_about))
        until = min(turn for turn in turns if turn > t)
        yield _roundest(world, t, until)
        t = until


def _slides(trial: Trial, asked_about: Sequence[int]) -> Iterator[int]:
    """How much later the trial's epoch would have to begin, for each thing to come out otherwise.

    All that follows it slides with it, up to the next change of sockets.
    """
    world, sockets = trial.world, trial.period.tuning.sockets
    instants = [t for t in asked_about if t >= trial.at]
    for change in world.changes[trial.place + 1 :]:
        if change.tuning.sockets != sockets and not change.waits:
            instants = [t for t in instants if t < change.at] + [change.at - 1]
            break
        period = period_at(world.periods, change.at - 1)
        _, next_round = period.round_boundary_from(change.at)
        yield change.at - (next_round - period.tuning.round_length)
    for t in instants:
        epoch = epoch_at(world.epochs, t)
        latest = epoch.index_at(t)
        ends = (epoch.end_of(index) for index in range(latest - sockets, latest + 1))
        yield t + 1 - max([epoch.due(latest), *(end for end in ends if end <= t)])


def _roundest(world: World, start: int, stop: int) -> int:
    for unit in (world.units.hour, 60 if world.units is WALL_UNITS else 1):
        if (t := -(-start // unit) * unit) < stop:
            return t
    return start
