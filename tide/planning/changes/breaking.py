"""Whether an edit alters a docking that has begun, or the rest of the round under way.

Both worlds are judged as they really run. A change dated later than now may still end the
round early, or cut its last lands short, and neither of those is breaking.
"""

from itertools import pairwise

from tide.config.world import World
from tide.planning.changes.timelines import Doubt, Parting, Timeline, as_played, partings
from tide.planning.dockings.stays import leaves_early
from tide.schedule import Tuning
from tide.schedule.epochs import period_at
from tide.schedule.errors import LATEST_TIME


def settled_until(old: World, new: World, now: int) -> int:
    """The end of the round under way, unless either world changes its sockets before then."""
    _, round_ends = period_at(old.periods, now).round_boundary_from(now + 1)
    new_sockets = (
        after.start
        for world in (old, new)
        for before, after in pairwise(world.periods)
        if after.start > now and after.tuning.sockets != before.tuning.sockets
    )
    return min(round_ends, LATEST_TIME, *new_sockets)


def first_altered(old: Timeline, new: Timeline, doubts: list[Doubt], now: int) -> Parting | None:
    settled = settled_until(old.world, new.world, now)
    origin = min(old.world.origin, new.world.origin)
    # One tick more, since an epoch that begins as the round ends cuts its last dockings.
    for parting in partings(old, new, doubts, origin, settled + 1):
        if parting.start < settled and not _is_scheduled_cut(parting, old, new, now):
            return parting
    return None


def asked_for(world: World, now: int) -> Tuning:
    """The tuning of the last change that is dated by now, in effect yet or not."""
    dated = [change.tuning for change in world.changes if change.at <= now]
    return dated[-1] if dated else world.periods[0].tuning


def _is_scheduled_cut(parting: Parting, old: Timeline, new: Timeline, now: int) -> bool:
    """Whether the two differ only in a cut that a change dated later than now makes or undoes."""
    if parting.old is None or parting.new is None:
        return False
    (short, cutting), (long, sparing) = sorted(
        [(parting.old, old), (parting.new, new)], key=lambda side: side[0].end
    )
    tuning = cutting.schedule.tuning_of(short)
    if (
        as_played(short) != as_played(long._replace(end=short.end))
        or tuning.dock_window != sparing.schedule.tuning_of(long).dock_window
        or short.end <= now
        or not leaves_early(cutting.world, short)
    ):
        return False
    if cutting.world.epochs[short.epoch + 1].sockets != tuning.sockets:
        return True
    was_due, was_due_in_both = (
        asked_for(side.world, now).cycle != tuning.cycle for side in (cutting, sparing)
    )
    return not was_due or was_due_in_both
