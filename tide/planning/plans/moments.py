"""The times at which a change could take effect: one for each way that it could turn out.

Most changes wait for a round to begin. A new number of sockets acts at any instant, but two
instants are alike unless a stay begins, turns violet or ends between them, in the old world, or
one of the new epoch's stays slides past a time that was asked about.
"""

from collections.abc import Iterator, Sequence

from tide.config.durations import WALL_UNITS
from tide.config.world import World
from tide.planning.plans.request import Request
from tide.planning.plans.trials import Obstacle, Trial, Trials
from tide.schedule.epochs import Epoch, period_at, periods_in


def moments(
    request: Request, trials: Trials, first: int, last: int, *, backwards: bool
) -> Iterator[int]:
    """From `first` to `last`, both included. A scheduled change's own time is one of them."""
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
    """How many stays an epoch that began at t would cut before their violet, and in it."""
    stays = [_violet_and_end(*stay) for stay in _in_until(world, t)]
    return sum(t <= violet for violet, _ in stays), sum(violet < t < end for violet, end in stays)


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
        stays = [_violet_and_end(*stay) for stay in _in_until(world, t)]
        epoch = _epoch_at(world, t - 1)
        next_docks = min(epoch.due(epoch.index_at(t - 1) + 1), epoch.end)
        turns = [span.stop, next_docks + 1]
        turns += (turn for violet, end in stays for turn in (violet + 1, end, end + 1))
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
        if change.tuning.sockets != sockets:
            instants = [t for t in instants if t < change.at] + [change.at - 1]
            break
        period = period_at(world.periods, change.at - 1)
        _, next_round = period.round_boundary_from(change.at)
        yield change.at - (next_round - period.tuning.round_length)
    for t in instants:
        epoch = _epoch_at(world, t)
        latest = epoch.index_at(t)
        ends = (epoch.end_of(index) for index in range(latest - sockets, latest + 1))
        yield t + 1 - max([epoch.due(latest), *(end for end in ends if end <= t)])


def _roundest(world: World, start: int, stop: int) -> int:
    for unit in (world.units.hour, 60 if world.units is WALL_UNITS else 1):
        if (t := -(-start // unit) * unit) < stop:
            return t
    return start


def _epoch_at(world: World, t: int) -> Epoch:
    return world.epochs[period_at(world.periods, t).epoch]


def _in_until(world: World, t: int) -> list[tuple[Epoch, int]]:
    epoch = _epoch_at(world, t - 1)
    return [(epoch, index) for index in epoch.docked_at(t - 1)]


def _violet_and_end(epoch: Epoch, index: int) -> tuple[int, int]:
    """With no violet at all, a stay is unwarned up to its last instant."""
    tuning = epoch.period_of(index).tuning
    end = epoch.due(index) + tuning.dock_window
    return end - max(int(tuning.visible_violet), 1), end
