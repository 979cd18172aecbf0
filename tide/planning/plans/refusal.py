"""Why nothing can do what was asked, and the nearest thing that can be done.

It asks for less and less to find the wish that is to blame. Each amendment has been shown to work
by a search of its own.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from tide.common.stopping import LongWork
from tide.common.wording import counted, some
from tide.config.world import World
from tide.planning.plans.request import Need, Pin, Request, latest_debut, pin_needs
from tide.planning.plans.search import Planner
from tide.planning.plans.trials import STEPS_FOR_BETTER, Effort, Obstacle
from tide.schedule import Docking
from tide.schedule.epochs import period_at, periods_in
from tide.schedule.errors import LATEST_TIME
from tide.schedule.schedule import first_dockings

_MOST_ALTERNATIVES = 40
_MOST_DEADLINES = 4000


class Amendment(NamedTuple):
    """A way to alter a request: give `value` for `keyword`, `instead_of` what was given.

    With no value, leave that out. Both are text, as the keyword and its flag take it.
    """

    message: str
    keyword: str
    value: str | None
    instead_of: str


class Retries:
    """Short searches for parts and variations of a request that failed."""

    def __init__(self, failed: Planner, work: LongWork) -> None:
        self.failed, self._work = failed, work
        self._done = {_variation(failed.request): failed}

    def search(self, request: Request) -> Planner:
        if _variation(request) not in self._done:
            effort = Effort(self._work, min(STEPS_FOR_BETTER, self._work.total - self._work.done))
            trials = self.failed.trials if request.remove == self.failed.request.remove else None
            search = Planner(request, self.failed.past, effort, trials)
            self._done[_variation(request)] = search.run(any_will_do=True)
        return self._done[_variation(request)]

    def works(self, request: Request) -> bool:
        return self.search(request).succeeded

    def soonest(self, request: Request) -> int:
        """When the edit could first take effect, with nothing else asked of it."""
        found = self.search(replace(request, pins=(), by=None)).candidates
        period = period_at(request.world.periods, request.earliest)
        next_round = min(period.round_boundary_from(request.earliest)[1], period.end)
        return found[0].trial.at if found else next_round


def nearest(retries: Retries) -> tuple[Amendment, ...]:
    """Amendments that together make the request one that can be done; or none, if none do."""
    asked = retries.failed.request
    if asked.pins and (other_time := _sooner(retries, asked) or _later(retries, asked)):
        return (other_time[1],)
    amendments = []
    request = replace(asked, pins=())
    if not retries.works(request):
        amended = _later(retries, request) or _fewer_removed(retries, request)
        if amended is None:
            return ()
        request, amendment = amended
        amendments.append(amendment)
    for pin in asked.pins:
        tried = islice(_alternatives(retries, request, pin), _MOST_ALTERNATIVES)
        pinned = (replace(request, pins=(*request.pins, each)) for each in tried)
        found = next(filter(retries.works, pinned), None)
        if found is None:
            message = f"Do without {request.wish(pin)}."
            amendments.append(Amendment(message, pin.keyword, None, request.option(pin)))
            continue
        request, kept = found, found.pins[-1]
        if kept != pin:
            options = request.option(kept), request.option(pin)
            amendments.append(Amendment(f"Have {request.wish(kept)}.", pin.keyword, *options))
    is_anything_left = request.pins or request.is_edit
    return tuple(amendments) if is_anything_left else ()


def _sooner(retries: Retries, request: Request) -> tuple[Request, Amendment] | None:
    found = retries.search(replace(request, from_=None)).candidates
    if request.from_ is None or not found:
        return None
    at, clock = found[0].trial.at, request.question.clock
    message = f"Let the change take effect {clock.full(at)}."
    amendment = Amendment(message, "from_", clock.option(at), clock.option(request.from_))
    return replace(request, from_=at), amendment


def _later(retries: Retries, request: Request) -> tuple[Request, Amendment] | None:
    found = retries.search(replace(request, by=None)).candidates
    if request.by is None or not found:
        return None
    world, at, clock = found[0].trial.world, found[0].trial.at, request.question.clock
    surely = max([at, *(latest_debut(world, land, at) for land in request.add)])
    dockings = world.schedule(0).dockings(at, min(surely, LATEST_TIME) + 1)
    starts = sorted({at, *(max(each.start, at) for each in islice(dockings, _MOST_DEADLINES))})
    first = bisect_left(starts, True, key=lambda by: retries.works(replace(request, by=by)))
    if first == len(starts):
        return None
    by = starts[first]
    message = f"Have it done by {clock.full(by)}."
    return replace(request, by=by), Amendment(message, "by", *map(clock.option, (by, request.by)))


def _fewer_removed(retries: Retries, request: Request) -> tuple[Request, Amendment] | None:
    def with_only(count: int) -> Request:
        return replace(request, remove=request.remove[:count])

    counts = range(1, len(request.remove))
    most = bisect_left(counts, True, key=lambda count: not retries.works(with_only(count)))
    if not most:
        return None
    fewer = request.remove[:most]
    message = f"Remove only {some([request.world.label(land) for land in fewer])}."
    return with_only(most), Amendment(message, "remove", ",".join(fewer), ",".join(request.remove))


def _alternatives(retries: Retries, request: Request, pin: Pin) -> Iterator[Pin]:
    """The pin; then the pin moved or shortened to fit each stay near it, the nearest first."""
    yield pin
    found = retries.search(request).candidates
    world = found[0].trial.world if found else request.world
    schedule, now = world.schedule(request.question.seed), request.question.now
    soonest = retries.soonest(request)
    enters = first_dockings(schedule, [pin.land], max(pin.start, now)).get(pin.land, now)
    stays: set[Docking] = set()
    for middle in {max(pin.start, now), max(pin.start, soonest), enters}:
        reach = 2 * period_at(world.periods, middle).tuning.round_length
        stays.update(schedule.dockings(max(middle - reach, now), min(middle + reach, LATEST_TIME)))
    fitted = {
        _fitted(pin, max(stay.start, now), stay.end, world.units.hour)
        for stay in stays
        if pin.socket in (None, stay.socket)
        and (stay.start >= soonest or stay.land == pin.land)
        and pin.land in schedule.tuning_of(stay).pool
    }
    yield from sorted(
        fitted - {pin},
        key=lambda each: (abs(each.start - pin.start) + abs(each.stop - pin.stop), each),
    )


def _fitted(pin: Pin, docks: int, leaves: int, hour: int) -> Pin:
    length = min(pin.stop - pin.start, leaves - docks)
    last = leaves - length
    if pin.keyword == "docked" and pin.start > last:
        last = leaves - hour  # a stay's last second is of no use to anyone
    start = max(min(pin.start, last), docks)
    return pin._replace(start=start, stop=start + length)


def _variation(request: Request) -> object:
    return request.remove, request.pins, request.from_, request.by


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why no plan was found. It is `proved` if every time and order is ruled out.

    With all the amendments in `nearest`, the request can be done. Pins that cannot hold for every
    save do in that `share` of them.
    """

    kind: str
    message: str
    proved: bool
    nearest: tuple[Amendment, ...]
    share: float | None = None

    def json_keys(self) -> dict[str, object]:
        return {
            "kind": self.kind,
            "message": self.message,
            "proved": self.proved,
            "nearest": self.nearest,
            "share": self.share,
        }


def refusal_of(failed: Planner, work: LongWork) -> Refusal:
    retries = Retries(failed, work)
    if reason := _proved_reason(retries):
        return Refusal(reason.kind, reason.message, proved=True, nearest=nearest(retries))
    message = (
        f"The search reached its limit of work, having tried {counted(len(failed.tried), 'date')} "
        "for the change. Allow it fewer dates, or plan the wishes one after another."
    )
    return Refusal("search-limit", message, proved=False, nearest=nearest(retries))


def _proved_reason(retries: Retries) -> Obstacle | None:
    """The obstacle to the smallest part of the request that is proved impossible, if any is."""
    request = retries.failed.request
    for count in range(len(request.pins) + 1):
        part = replace(request, pins=request.pins[:count])
        if not retries.search(part).is_impossible:
            continue
        if not part.pins:
            return _about_edit(retries, part)
        alone = replace(request, pins=part.pins[-1:])
        return _about_pin(retries, alone) if retries.search(alone).is_impossible else _clash(part)
    return None


def _about_edit(retries: Retries, request: Request) -> Obstacle:
    failed, full = retries.search(request), request.question.clock.full
    if failed.tried and request.by is not None:
        how = "in any order of the pool"
        if request.question.seed is None:
            how = "for every seed"
        elif request.keep_order:
            how = "with the pool's order kept"
        return Obstacle(
            "too-soon",
            f"The change can take effect {full(min(trial.at for trial in failed.tried))} at the "
            f"soonest, which is too late for {some([request.world.label(x) for x in request.add])} "
            f"to dock by {full(request.by)} {how}.",
        )
    if failed.obstacle:
        return failed.obstacle
    if request.by is not None and request.by < request.earliest:
        limit = full(request.earliest - 1)
        message = f"A change must come after {limit}, so none is in force by {full(request.by)}."
        return Obstacle("round-dealt", message)
    return Obstacle(
        "round-dealt",
        f"This change must wait for a round to begin. The one under way at "
        f"{full(max(request.from_ or request.now, request.now))} is already dealt, and the change "
        f"can take effect {full(retries.soonest(request))} at the soonest.",
    )


def _clash(request: Request) -> Obstacle:
    *others, pin = request.pins
    why = "They need the same docking, or the same place in the pool."
    if request.keep_order:
        why = "With the pool's order kept, they need different times for the change."
    elif any(other.land == pin.land for other in others):
        why = "A land docks once a round, and its one place in the pool decides every round."
    length = period_at(request.world.periods, pin.start).tuning.round_length
    if all(abs(other.start - pin.start) >= length for other in others):
        why += " Two changes may do it: plan the earlier pins, save that plan, and plan the rest."
    rivals = some([request.wish(other) for other in others], 3)
    return Obstacle("pins-clash", f"None has {request.wish(pin)} as well as {rivals}. {why}")


def _about_pin(retries: Retries, request: Request) -> Obstacle:
    """The obstacle to one pin, by how far it gets at any time that could help it."""
    (pin,), full = request.pins, request.question.clock.full
    tried = retries.search(request).tried
    worlds = [trial.world for trial in tried] or [request.world]
    needs = [list(pin_needs(world, pin, request.question.seed)) for world in worlds]
    held = [each for each in needs if all(need.stays for need in each)]
    if not held:
        return _no_stay(request, pin, worlds)
    if tried and not any(_has_land(each) for each in held):
        label = request.world.label(pin.land)
        message = f"{label} is not in the pool that deals the dockings at {full(pin.start)}."
        return Obstacle("not-in-pool", message)
    soonest = retries.soonest(request)
    if not tried or all(each[0].stays[-1].start < soonest for each in held):
        return Obstacle(
            "round-dealt",
            f"That round is already dealt when a change can take effect, {full(soonest)} at the "
            f"soonest, and it does not have {request.wish(pin)}.",
        )
    return Obstacle("no-order", _no_order(request, pin, soonest, len(held[0])))


def _has_land(needs: list[Need]) -> bool:
    return all(any(land in stay.tuning.pool for stay in stays) for land, stays in needs)


def _no_stay(request: Request, pin: Pin, worlds: list[World]) -> Obstacle:
    full, spell = request.question.clock.full, request.world.units.spell
    if pin.keyword == "docked":
        place = "The shore" if pin.socket is None else "That socket"
        return Obstacle("shore-empty", f"{place} is empty at {full(pin.start)}.")
    periods = (each for world in worlds for each in periods_in(world.periods, pin.start, pin.stop))
    window = max(period.tuning.dock_window for period in periods)
    if window < pin.stop - pin.start:
        return Obstacle(
            "stay-too-short",
            f"No stay is that long: the span is {spell(pin.stop - pin.start)}, and a land stays "
            f"for {spell(window)}.",
        )
    return Obstacle(
        "no-stay-covers",
        f"No one stay lasts from {full(pin.start)} to {full(pin.stop)}. The pool's order decides "
        "which land docks, but not when.",
    )


def _no_order(request: Request, pin: Pin, soonest: int, epochs: int) -> str:
    if request.keep_order:
        return f"With the pool's order kept, no time for the change has {request.wish(pin)}."
    none = f"No order of the pool has {request.wish(pin)}"
    if request.add and request.by is not None:
        return f"{none}, and each new land in by {request.question.clock.full(request.by)}."
    if epochs > 1:
        return f"{none}: the schedule restarts in that span, with another land."
    if request.by is not None and any(
        max(soonest, request.by) < period.start <= pin.start for period in request.world.periods
    ):
        return f"{none}, if the change must come before one that is scheduled."
    return f"{none}: a land that ends one round is held back from the start of the next."
