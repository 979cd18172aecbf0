"""The [[change]] that would make the same edit without rewriting the past."""

import tomllib
from typing import NamedTuple

import tomli_w

from tide.config.loading import loads
from tide.config.world import World
from tide.config.writing import change_block, changed_knobs
from tide.planning.changes.breaking import asked_for
from tide.schedule.epochs import Period, period_at
from tide.source import ConfigError
from tide.source.findings import first_error


class Remedy(NamedTuple):
    """Add `block` to the old config; before change number `before`, if there is one."""

    block: str
    at: int
    period: Period
    before: int | None

    def json_keys(self) -> dict[str, object]:
        return {
            "toml": self.block,
            "at": self.at,
            "takes_effect": self.period.start,
            "new_epoch": self.period.opens_epoch,
        }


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
    knobs = changed_knobs(asked_for(old, now), asked_for(new, now), old.units)
    if not knobs:
        return NoRemedy("the edit rewrites the past and leaves today's knobs as they are")

    # The end of the round under way: as late as can be without making players wait longer.
    place = sum(change.at <= now for change in old.changes)
    _, at = period_at(old.periods, now).round_boundary_from(now + 1)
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
        error = first_error(rejection.findings)
        return NoRemedy(
            f"as a change it would break {error.rule}. {error.message} {error.help[:-1]}"
        )
    period = next(period for period in fixed.periods if place in period.changes)
    return Remedy(change_block(at, knobs, old.units), at, period, place + 1 if has_later else None)
