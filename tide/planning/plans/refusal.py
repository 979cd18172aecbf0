"""Why nothing can do what was asked: ask for less and less, to find the wish that is to blame."""

from dataclasses import dataclass, replace

from tide.common.stopping import LongWork
from tide.common.wording import counted, some
from tide.config.world import World
from tide.planning.plans.nearest import Amendment, Retries, nearest
from tide.planning.plans.needs import Need, is_in_pool, pin_needs, start_of
from tide.planning.plans.request import Pin, Request
from tide.planning.plans.search import Planner
from tide.planning.plans.trials import Obstacle
from tide.schedule.epochs import period_at, periods_in


@dataclass(frozen=True, slots=True)
class Refusal:
    """It is `proved` if every time and every order is ruled out, and not just those tried.

    With all the amendments in `nearest`, the request can be done.
    """

    kind: str
    message: str
    proved: bool
    nearest: tuple[Amendment, ...]

    def json_keys(self) -> dict[str, object]:
        return {
            "kind": self.kind,
            "message": self.message,
            "proved": self.proved,
            "nearest": [amendment._asdict() for amendment in self.nearest],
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
    """If a part of the request cannot be done, the whole cannot."""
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
    """By how far the one pin gets, with the change at any time that could help it."""
    (pin,), full = request.pins, request.question.clock.full
    tried = retries.search(request).tried
    worlds = [trial.world for trial in tried] or [request.world]
    needs = [(world, list(pin_needs(world, pin, request.question.seed))) for world in worlds]
    held = [(world, each) for world, each in needs if all(need.cards for need in each)]
    if not held:
        return _no_stay(request, pin, worlds)
    if tried and not any(_has_land(world, each) for world, each in held):
        label = request.world.label(pin.land)
        message = f"{label} is not in the pool that deals the dockings at {full(pin.start)}."
        return Obstacle("not-in-pool", message)
    soonest = retries.soonest(request)
    if not tried or all(start_of(world, each[0].cards[-1]) < soonest for world, each in held):
        return Obstacle(
            "round-dealt",
            f"That round is already dealt when a change can take effect, {full(soonest)} at the "
            f"soonest, and it does not have {request.wish(pin)}.",
        )
    return Obstacle("no-order", _no_order(request, pin, soonest, len(held[0][1])))


def _has_land(world: World, needs: list[Need]) -> bool:
    return all(any(is_in_pool(world, land, card) for card in cards) for land, cards in needs)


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
