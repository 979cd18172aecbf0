"""The [[change]] that would make the same edit without rewriting the past."""

from typing import NamedTuple

from tide.config.editing import change_block, change_table, changed_knobs
from tide.config.world import World, loads
from tide.planning.changes.timelines import asked_for
from tide.schedule.epochs import Period, period_at
from tide.source import ConfigError
from tide.source.findings import first_error


class Remedy(NamedTuple):
    """The [[change]] that makes the same edit without rewriting the past.

    Add `block` to the old config; before change number `before`, if there is one.
    """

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

    try:
        fixed = loads(old.text_with_change(at, knobs))
    except ConfigError as rejection:
        error = first_error(rejection.findings)
        return NoRemedy(
            f"as a change it would break {error.rule}. {error.message} {error.help.rstrip('.')}"
        )
    period = next(period for period in fixed.periods if place in period.changes)
    block = change_block(change_table(at, knobs, old.units), packed=False)
    return Remedy(block, at, period, place + 1 if has_later else None)
