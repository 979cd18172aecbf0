"""The change that does least harm across all saves.

Each save has its own seed, so no order of the pool is better than another. It meets the change at
its own point of a round, so the date matters only for the deadline, and beside other changes. What
is left to choose is whether new sockets wait for the next round. Trials are ranked by what is
proved of them, and only those that are shown get a sample.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tide.common.stopping import Progress, all_or_nothing
from tide.common.wording import percent, some
from tide.config.world import World
from tide.planning.changes.impact import impact
from tide.planning.plans.answer import Arrival, Plan, Plans, notes_on, plan_of
from tide.planning.plans.refusal import Amendment, Refusal
from tide.planning.plans.request import Request, pin_needs
from tide.planning.plans.search import Rank, Weighed
from tide.planning.plans.trials import MOST_STEPS, Effort, Obstacle, Trial, Trials, moments
from tide.planning.sampling.costs import seeds_across_changes
from tide.planning.sampling.saves import saves_before
from tide.planning.waits.promises import measure_crossing
from tide.planning.waits.saves import AcrossSaves
from tide.schedule.epochs import NEVER, restarts
from tide.schedule.errors import LATEST_TIME
from tide.schedule.saves import Limits, Release

_MOMENTS_TRIED = 12
_SAVES_FOR_A_PIN = 1000


class _Proved(NamedTuple):
    """A trial, the limits of its own change, and when all that was asked is done in every save."""

    trial: Trial
    limits: Limits
    harms: int
    done_by: int


def plan_for_every_save(
    request: Request, trials: Trials, top: int, progress: Progress | None
) -> Plans:
    with all_or_nothing(MOST_STEPS, progress) as work:
        search = _Search(request, trials, Effort(work, NEVER))
        found = search.answer(top) if request.is_edit else None
    if request.pins and not (found and found.refusal):
        world = found.plans[0].world if found and found.plans else request.world
        return Plans(request, refusal=_no_pins(request, world))
    assert found is not None
    request.question.note(*notes_on(request, trials, found.plans))
    return found


class _Search:
    def __init__(self, request: Request, trials: Trials, effort: Effort) -> None:
        self._request, self._trials, self._effort = request, trials, effort
        self._obstacle: Obstacle | None = None

    def answer(self, top: int) -> Plans:
        request = self._request
        if self._is_done_already():
            return Plans(request, already=True)
        tried = [each for t in dict.fromkeys(self._dates()) for each in self._proved(t)]
        in_time = [each for each in tried if request.by is None or each.done_by <= request.by]
        if not in_time:
            return Plans(request, refusal=self._refusal(tried))
        is_backwards = request.by is not None and request.from_ is None
        in_time.sort(key=lambda each: each.trial.at, reverse=is_backwards)
        in_time.sort(key=lambda each: (each.harms, each.limits.at_most or 0))
        unlike: dict[object, _Proved] = {}
        for each in in_time if in_time[0].harms else in_time[:1]:
            unlike.setdefault((each.harms, each.limits.at_most), each)
        plans = sorted(map(self._plan, list(unlike.values())[: max(top, 2)]), key=_rank)
        dates = tuple(dict.fromkeys(each.trial.at for each in tried))
        return Plans(request, tuple(plans[:top]), tried=dates)

    def _is_done_already(self) -> bool:
        request, world = self._request, self._request.world
        moment = request.earliest if request.by is None else request.by
        count = sum(change.at <= moment for change in world.changes)
        to_come = (change.tuning.pool for change in world.changes[count:])
        if any(land in pool for pool in to_come for land in request.remove):
            return False
        tunings = [self._trials.asked(n) for n in range(count + 1)]
        lacking = [n for n, tuning in enumerate(tunings) if self._trials.retuned(tuning) != tuning]
        if not lacking or lacking[-1] == count:
            return not lacking
        return request.by is None or self._done_by(_limits(world)[lacking[-1]]) <= request.by

    def _dates(self) -> Iterator[int]:
        """The first and the last that may do, and those that join a change or keep clear of it."""
        request, world, hour = self._request, self._request.world, self._request.world.units.hour
        first, last = request.earliest, LATEST_TIME if request.by is None else request.by
        dates = [first + -first % hour]
        lasting = [each.done_by - each.trial.at for each in self._proved(first)]
        if request.by is not None:
            dates += (t - t % hour for t in (request.by - length for length in lasting))
        for change, limits in zip(world.changes, _limits(world), strict=True):
            clear = limits.over_by + change.tuning.slot
            dates += (change.at, clear + -clear % hour)
        if world.saves and not world.saves.own_origin:
            own = moments(request, self._trials, first, last, backwards=request.by is not None)
            dates += islice(own, _MOMENTS_TRIED)
        dates = [t for t in dates if first <= t <= last]
        is_any_in_time = request.by is None or any(t + n <= last for t in dates for n in lasting)
        return iter(dates if is_any_in_time else [*dates, first])

    def _proved(self, t: int) -> Iterator[_Proved]:
        for waits in (False, True):
            trial = self._trials.at(t, waits=waits)
            if isinstance(trial, Trial):
                trial = self._trials.check(trial, self._effort) or trial
            if isinstance(trial, Obstacle):
                self._obstacle = self._obstacle or trial
                return
            if trial.is_idle:
                return
            limits = _limits(trial.world)
            own = limits[trial.place]
            harms = sum(each.harms for each in limits[trial.place :])
            yield _Proved(trial, own, harms, self._done_by(own))
            handovers = _release(trial.world).handovers()
            if all(each.waits for each in handovers if each.place == trial.place):
                return

    def _done_by(self, limits: Limits) -> int:
        return limits.over_by if self._request.add else limits.in_force_by

    def _plan(self, proved: _Proved) -> Plan:
        request, trial, limits = self._request, proved.trial, proved.limits
        found = impact(
            trial.old, trial.world, request.now, [1], clock=request.question.clock, sampled=True
        )
        crossing = measure_crossing(trial.world, trial.period_number, ())
        weighed = Weighed(trial, 0, found, crossing, Rank(0, 0, 0, 0, 0))
        before, is_restart = trial.before, restarts(trial.before, trial.period.tuning)
        lingers = 0 if is_restart else max(before.dock_window - before.slot, 0)
        fresh = [land for land in request.add if land not in before.pool]
        return replace(
            plan_of(request, self._trials, weighed),
            debuts=tuple(Arrival(land, None, limits.over_by) for land in fresh),
            gone_by=limits.in_force_by + lingers if request.remove else None,
            saves=found.saves,
        )

    def _refusal(self, tried: list[_Proved]) -> Refusal:
        request, clock = self._request, self._request.question.clock
        if request.by is None or (self._obstacle and not tried):
            kind, message = self._obstacle or Obstacle("round-dealt", "No date alters anything.")
            return Refusal(kind, message, proved=False, nearest=())
        done = (each.done_by for each in (*tried, *self._proved(request.earliest)))
        soonest = min(done, default=None)
        message = f"A change may not have done its work in every save by {clock.full(request.by)}."
        if soonest is None:
            return Refusal("too-soon", message, proved=False, nearest=())
        message += " It must reach each save, and most changes then wait for a round to begin."
        options = (clock.option(t) for t in (soonest, request.by))
        amendment = Amendment(f"Have it done by {clock.full(soonest)}.", "by", *options)
        return Refusal("too-soon", message, proved=False, nearest=(amendment,))


def _release(world: World) -> Release:
    assert world.release is not None
    return world.release


def _limits(world: World) -> list[Limits]:
    return _release(world).limits()


def _rank(plan: Plan) -> tuple[float, ...]:
    saves = plan.saves or AcrossSaves(())
    others = sum(concern.kind not in ("cut", "promise") for concern in plan.concerns)
    shares = sum(change.cut_share + change.promise_share for change in saves.changes)
    return others, saves.harmed_share, shares, not saves.is_harmless, saves.at_most or 0


def _no_pins(request: Request, world: World) -> Refusal:
    first = min(pin.start for pin in request.pins)
    count = len(seeds_across_changes(world, range(_SAVES_FOR_A_PIN)))
    held = 0
    for seed, save in enumerate(saves_before(world, first, count), 1):
        own = world.in_save(save)
        needs = (need for pin in request.pins for need in pin_needs(own, pin, seed))
        held += all(need.is_met(own.schedule(seed)) for need in needs)
    wishes = some([request.wish(pin) for pin in request.pins], 3)
    message = (
        "A pin cannot hold for every save, since each has its own seed, and so deals its own land "
        f"then. About {percent(held, count)} of saves would have {wishes} (a sample of {count:,})."
    )
    return Refusal("every-save", message, proved=True, nearest=(), share=held / count)
