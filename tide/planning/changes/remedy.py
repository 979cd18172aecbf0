"""The [[change]] that would make an edit without rewriting the past, or spare more saves."""

from dataclasses import replace
from typing import NamedTuple

from tide.config.editing import change_block, change_table, changed_knobs, pair_line
from tide.config.keys import NEXT_ROUND
from tide.config.world import World, loads
from tide.planning.changes.timelines import asked_for
from tide.planning.waits.saves import AcrossSaves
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

    if new.saves and asked_for(old, now).sockets != asked_for(new, now).sockets:
        knobs = {"starts": NEXT_ROUND} | knobs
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


class Fix(NamedTuple):
    """The line with which the change at a place, from 0, does less harm across all saves.

    It is then proved to do none if it `is_harmless`, and no wait across it passes `at_most`.
    """

    change: int
    toml: str
    is_harmless: bool
    at_most: int | None


def find_fix(new: World, saves: AcrossSaves | None) -> Fix | None:
    """The fix of having the most harmful change wait for a round to begin, if that helps."""
    if saves is None or saves.is_harmless or (worst := saves.most_harmful) is None:
        return None
    changes, was = list(new.changes), worst.limits
    changes[worst.change] = replace(changes[worst.change], waits=True)
    release = replace(new, changes=tuple(changes)).release
    assert release is not None
    limits = release.limits()[worst.change]
    if (limits.harms, limits.at_most or 0) < (was.harms, was.at_most or 0):
        return Fix(worst.change, pair_line("starts", NEXT_ROUND), not limits.harms, limits.at_most)
    return None
