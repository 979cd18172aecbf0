"""The [[change]] that would make a breaking edit safely."""

import tomllib
from typing import NamedTuple

import tomli_w

from tide.config.loading import loads
from tide.config.world import World
from tide.config.writing import change_block, changed_knobs
from tide.planning.changes.timelines import as_of
from tide.schedule.epochs import Period
from tide.source import ConfigError


class Remedy(NamedTuple):
    """Add `block` to the old config; before change number `before`, if there is one."""

    block: str
    at: int
    period: Period
    before: int | None


class NoRemedy(NamedTuple):
    reason: str


def find_remedy(old: World, new: World, now: int, reseeded: bool) -> Remedy | NoRemedy:
    if old.clock != new.clock:
        return NoRemedy("a world cannot move to another kind of clock")
    if new.tuning is None:
        return NoRemedy("no change can take the tide away")
    if reseeded or old.origin != new.origin:
        return NoRemedy(f"a new {'seed' if reseeded else 'origin'} makes a different world")
    if old.game and new.game and old.units != new.units:
        return NoRemedy("no change can alter the length of the calendar's hours, days or months")
    old_so_far = as_of(old, now)
    asked = [as_of(world, now).periods[-1].tuning for world in (old, new)]
    knobs = changed_knobs(asked[0], asked[1], old.units)
    if not knobs:
        return NoRemedy("the edit rewrites the past and leaves today's knobs as they are")

    # The end of the round in flight: as late as can be without making players wait longer.
    place = len(old_so_far.changes)
    in_force = next(period for period in old_so_far.periods if period.end > now)
    _, at = in_force.round_boundary_from(now + 1)
    has_later = place < len(old.changes)
    if has_later and at >= old.changes[place].at:
        at = old.changes[place].at - 1
    if at <= now:
        return NoRemedy(f"change {place + 1} is due at once, so put these knobs in that one")

    config = tomllib.loads(old.text)
    config.setdefault("change", []).insert(place, {"at": at, **knobs})
    try:
        fixed = loads(tomli_w.dumps(config))
    except ConfigError as rejection:
        error = next(finding for finding in rejection.findings if finding.severity == "error")
        return NoRemedy(
            f"as a change it would break {error.rule}. {error.message} {error.help[:-1]}"
        )
    period = next(period for period in fixed.periods if place in period.changes)
    return Remedy(change_block(at, knobs, old.units), at, period, place + 1 if has_later else None)
