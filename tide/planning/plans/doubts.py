"""Warnings about a request that can be answered, but may not say what was meant."""

from collections.abc import Iterator, Sequence

from tide.common.wording import some
from tide.config.writing import changed_knobs
from tide.planning.plans.record import Plan
from tide.planning.plans.request import Request
from tide.planning.plans.trials import Trials
from tide.schedule import Tuning
from tide.schedule.epochs import NEVER, period_at, periods_in
from tide.source.values import quoted

# How alike a new id and an old one must be for a slip: about one letter wrong in ten.
_SLIP = 0.88


def doubts_about(request: Request, trials: Trials, plans: Sequence[Plan]) -> Iterator[str]:
    yield from _about_world(request)
    yield from _about_added(request)
    yield from _about_scheduled(request, trials)
    if plans:
        yield from _about_socket_names(request, trials, plans[0])


def _about_world(request: Request) -> Iterator[str]:
    world, seed = request.world, request.question.seed
    if world.game and world.game.landing_month is None and seed is None:
        yield "Run days count from seed 1's landing. Only the ticks hold for every seed."
    if world.seed not in (None, seed):
        yield f"`seed=`: The config's own seed is {world.seed}, and a plan is for one seed."
    if request.now < world.origin and not world.game:
        yield "The world is not live yet, so its [tide] and its seed can still be edited."


def _about_added(request: Request) -> Iterator[str]:
    from difflib import get_close_matches

    world, clock = request.world, request.question.clock
    pool = period_at(world.periods, request.earliest).tuning.pool
    if there := [land for land in request.add if land in pool]:
        yield f"`add=`: The pool has {some([world.label(land) for land in there])} already."
    to_come = periods_in(world.periods, request.earliest, NEVER)
    for land in there:
        if gone := next((each for each in to_come if land not in each.tuning.pool), None):
            yield (
                f"`add=`: A scheduled change takes {world.label(land)} out at "
                f"{clock.full(gone.start)}. To keep it, add `from_={clock.option(gone.start)}`."
            )
    # An id with a digit in it is one of a series, and meant to be like the others.
    old = set(world.lands).difference(request.remove)
    for land in (land for land in request.add if land not in world.lands):
        if not any(map(str.isdigit, land)) and (like := get_close_matches(land, old, 1, _SLIP)):
            yield (
                f"`add=`: {quoted(land)} is taken as a new land, though the world has "
                f"{quoted(like[0])}."
            )


def _about_scheduled(request: Request, trials: Trials) -> Iterator[str]:
    world = request.world
    today, *to_come = periods_in(world.periods, max(request.now, world.origin), NEVER)
    after = trials.retuned(today.tuning)
    if not isinstance(after, Tuning):
        return
    knobs = changed_knobs(today.tuning, after, world.units).keys() - {"pool"}

    def has_edit(tuning: Tuning) -> bool:
        has_knobs = all(getattr(tuning, knob) == getattr(after, knob) for knob in knobs)
        return has_knobs and request.edited(tuning.pool) == tuning.pool

    if has_edit(today.tuning):
        return
    if period := next((each for each in to_come if has_edit(each.tuning)), None):
        yield (
            f"Change {period.changes[-1] + 1} already makes this edit, at "
            f"{request.question.clock.full(period.start)}. A plan never takes out a scheduled "
            "change: to find a better time for it, delete it from the config and plan again."
        )


def _about_socket_names(request: Request, trials: Trials, best: Plan) -> Iterator[str]:
    before = trials.asked(sum(change.at <= best.at for change in request.world.changes))
    after = trials.retuned(before)
    if isinstance(after, Tuning) and before.socket_names and not after.socket_names:
        more = (f"Socket {number}" for number in range(before.sockets, after.sockets))
        names = ",".join([*before.socket_names, *more][: after.sockets])
        yield (
            "`set=`: A number of sockets drops their names. To keep them, list them all, as in "
            f'sockets="{names}".'
        )
