"""When an update takes effect in a save."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tide.config.world import World
from tide.live.saves import SaveError
from tide.schedule import Schedule
from tide.schedule.saves import Save


class Update(NamedTuple):
    """When a save's newest change takes effect, and the save's schedule with it."""

    takes_effect: int
    schedule: Schedule


def receive_update(shipped: World, seed: int, created: int, installed: Sequence[int]) -> Update:
    """When the change that has just arrived takes effect in a save.

    `installed` has, for each change of the shipped config so far, the host's t when it first ran
    a build that has it. A change arrives then, or at its `at` if that is later. One that came by
    `created` is part of the save's first tuning. Raises `SaveError` if the times cannot be so.

    >>> import tide
    >>> shipped, day = tide.load("examples/saves.toml"), 86400
    >>> created = shipped.origin + 30 * day
    >>> update = receive_update(shipped, 7, created, installed=[created + 32 * day])
    >>> (update.takes_effect - created) // day  # as the fifth round of nine days begins
    36
    """
    if not installed:
        raise _miscounted(shipped, installed)
    save = with_updates(shipped, created, installed)
    return Update(save.periods[-1].start, save.schedule(seed))


def with_updates(shipped: World, created: int, installed: Sequence[int]) -> World:
    """The world of a save that installed the first changes at those times, or none of them."""
    if len(installed) > len(shipped.changes):
        raise _miscounted(shipped, installed)
    if any(later < sooner for sooner, later in pairwise(installed)):
        raise SaveError("installed goes back in time. Store each from `host_time`, in order.")
    received = zip(shipped.changes, installed, strict=False)
    arrivals = tuple(replace(change, at=max(change.at, t)) for change, t in received)
    return replace(shipped, changes=arrivals).in_save(Save(created, late=0))


def _miscounted(shipped: World, installed: Sequence[int]) -> SaveError:
    return SaveError(
        f"installed has {len(installed)} times, for {len(shipped.changes)} changes. Give one "
        "for each change that the save has received."
    )
