"""The nearest thing to a refused request that can be done. A search has shown each to work."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tide.common.stopping import LongWork
from tide.common.wording import some
from tide.planning.changes.debuts import first_dockings
from tide.planning.plans.effort import STEPS_FOR_BETTER, Effort
from tide.planning.plans.needs import latest_debut
from tide.planning.plans.request import Pin, Request
from tide.planning.plans.search import Planner
from tide.schedule import Docking
from tide.schedule.epochs import period_at
from tide.schedule.errors import LATEST_TIME

_MOST_ALTERNATIVES = 40
_MOST_DEADLINES = 4000


class Amendment(NamedTuple):
    """Give `value` for `keyword`, `instead_of` what was given; with no value, leave that out.

    Both are text, as the keyword and its flag take it.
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
    enters = first_dockings(world, schedule, [pin.land], max(pin.start, now)).get(pin.land, now)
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
