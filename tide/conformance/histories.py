"""The saves in which a port is likeliest to be wrong, and the times to ask about in each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from tide.config.world import World
from tide.conformance.instants import Instant, within_reach
from tide.live.saves import SaveError
from tide.live.updates import with_updates
from tide.schedule import ScheduleError
from tide.schedule.errors import LATEST_TIME

# Of more changes than this, the first and the last few.
_MOST_CHANGES = 6


class History(NamedTuple):
    """A save's origin, and when it first ran a build with each change that it has received."""

    created: int
    installed: tuple[int, ...]

    def world(self, shipped: World) -> World:
        """That save, as an ordinary world. Raises `ScheduleError` if there can be no such save."""
        if self.created < shipped.origin:
            raise ScheduleError("No save is older than the origin.")
        if self.created != shipped.origin and not (shipped.saves and shipped.saves.own_origin):
            raise ScheduleError("Without own_origin, every save is created at the origin.")
        try:
            save = with_updates(shipped, self.created, self.installed)
        except SaveError as refusal:
            raise ScheduleError(str(refusal)) from None
        for old, new in pairwise(save.periods):
            if not new.opens_epoch and len(new.tuning.pool) <= 2 * old.tuning.overlap:
                raise ScheduleError("Updates this late put a pool after too large an overlap.")
        return save


def telling_saves(shipped: World) -> Iterator[tuple[str, History, int]]:
    """Why it is asked, the save and the time."""
    for what, history, place in _histories(shipped):
        if save := playable(shipped, history):
            for when, t in _instants(save, place - save.folded):
                if within_reach(save.epochs, t):
                    yield f"{what}: {when}", history, t


def playable(shipped: World, history: History) -> World | None:
    """The save's world, if it can be so and a file can hold its times."""
    if max((history.created, *history.installed)) <= LATEST_TIME:
        with suppress(ScheduleError):
            return history.world(shipped)
    return None


def _histories(shipped: World) -> Iterator[tuple[str, History, int]]:
    """Each with the place of the change that it is about. Some cannot be, in a given world."""
    launch, dates = shipped.origin, tuple(change.at for change in shipped.changes)
    later = launch + shipped.periods[0].tuning.slot // 3 + 1
    yield "the launch-day save", History(launch, dates), 0
    yield "a save created after the launch", History(later, dates), 0
    places = list(range(len(dates)))
    del places[_MOST_CHANGES // 2 : -_MOST_CHANGES // 2]
    for place in places:
        for what, history in _created_around(dates, place):
            yield f"a save created {what}", history, place
        created = later if playable(shipped, History(later, dates[:place])) else launch
        for what, installed in _updated(shipped, created, dates, place):
            yield what, History(created, installed), place


def _created_around(dates: Sequence[int], place: int) -> Iterator[tuple[str, History]]:
    at, name = dates[place], f"change {place + 1}"
    for what, created, installed in (
        (f"an instant before {name}", at - 1, at - 1),
        (f"at the very moment of {name}", at, at),
        (f"after {name}", at + 7, at + 7),
        (f"after {name}, with an earlier time for it", at + 7, at),
        (f"after {name}, in a build without it", at + 7, at + 8),
    ):
        later = (max(date, installed) for date in dates[place:])
        yield what, History(created, (*[min(created, installed)] * place, *later))


def _updated(
    shipped: World, created: int, dates: tuple[int, ...], place: int
) -> Iterator[tuple[str, tuple[int, ...]]]:
    at, name, earlier = dates[place], f"change {place + 1}", dates[:place]
    if not (before := playable(shipped, History(created, earlier))):
        return
    period = before.periods[-1]
    boundary = period.round_boundary_from(max(at, period.start) + 2)[1]
    yield f"{name} is not installed", earlier
    yield f"{name} is installed before its date", (created,) * (place + 1)
    yield f"{name} arrives an instant before a round begins", (*earlier, boundary - 1)
    yield f"{name} arrives as a round begins", (*earlier, boundary)
    yield f"{name} arrives an instant into a round", (*earlier, boundary + 1)
    if place + 1 == len(dates):
        return

    following = f"change {place + 2}"
    late = period.round_boundary_from(max(dates[place + 1], period.start) + 1)[1] + 1
    yield f"{name} and {following} arrive together", (*earlier, late, late)
    yield f"{following} arrives an instant after {name}", (*earlier, late, late + 1)
    if alone := playable(shipped, History(created, (*earlier, late))):
        start = alone.periods[-1].start
        yield f"{following} arrives as {name} would take effect", (*earlier, late, start)
        yield f"{following} arrives just after {name} takes effect", (*earlier, late, start + 1)
    last = max(dates[-1], late) + 1
    yield f"all changes from {name} arrive together", (*earlier, *[last] * (len(dates) - place))


def _instants(save: World, place: int) -> Iterator[Instant]:
    """`place` counts among the save's own changes, and is negative for one that it began with."""
    yield "its first instant", save.origin
    period = next((p for p in save.periods if place in p.changes), None)
    if period:
        yield "as the update arrives", save.changes[place].at
        yield "just before the update takes effect", period.start - 1
        yield "as the update takes effect", period.start
    last = save.periods[-1]
    yield "many rounds on", last.start + 1000 * last.tuning.round_length + last.tuning.slot // 2
