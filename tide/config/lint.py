"""Run the checks over each tuning that comes into force, and over the seams between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tide.config import rules
from tide.config.checks import CHECKS
from tide.config.durations import WALL_UNITS, Units
from tide.config.times import spell_time
from tide.config.world import Targets
from tide.schedule import Change, Tuning
from tide.schedule.epochs import Epoch, Period, group_epochs, plan_periods
from tide.source import KeyPath, Problem

_TIMING = frozenset({"at", "pool", "sockets", "dock_window", "gap"})


@dataclass(frozen=True, slots=True)
class TuningAsRead:
    """A tuning as read. A default stands in for each knob in `unusable`."""

    at: int
    tuning: Tuning
    unusable: frozenset[str]
    table: KeyPath
    set_in: dict[str, KeyPath]

    def key_for(self, knobs: Iterable[str]) -> KeyPath:
        """Where to point: at whichever of these knobs was set last, or else the first listed."""
        keys = [(*self.set_in[knob], knob) for knob in knobs if knob in self.set_in]
        return max(keys, key=lambda key: key[1] if len(key) > 2 else -1, default=self.table)


def lint(drafts: Sequence[TuningAsRead], targets: Targets, units: Units) -> Iterator[Problem]:
    """`drafts` is [tide], dated at the origin, and then each change."""
    periods: Sequence[Period] = ()
    in_force = drafts
    if all(map(_can_be_timed, drafts)):
        changes = [Change(draft.at, draft.tuning) for draft in drafts[1:]]
        periods = plan_periods(drafts[0].at, drafts[0].tuning, changes)
        in_force = [drafts[0], *(drafts[period.changes[-1] + 1] for period in periods[1:])]

    sound = True
    inherited: set[tuple[str, KeyPath, str]] = set()
    for draft in in_force:
        for problem in _check(draft, targets, units):
            sound &= problem.rule.severity != "error"
            fault = (problem.rule.name, problem.key, problem.message)
            if fault not in inherited:
                inherited.add(fault)
                yield problem

    if periods:
        for (old, new), draft in zip(pairwise(periods), in_force[1:], strict=True):
            yield from _check_seam(old, new, draft)
    if periods and sound:
        for ended, begun in pairwise(group_epochs(periods)):
            yield from _check_cut(ended, drafts[begun.periods[0].changes[-1] + 1], units)


def _can_be_timed(draft: TuningAsRead) -> bool:
    tuning = draft.tuning
    positive = min(tuning.dock_window, tuning.gap, tuning.slot) > 0
    return positive and _TIMING.isdisjoint(draft.unusable)


def _check(draft: TuningAsRead, targets: Targets, units: Units) -> Iterator[Problem]:
    unusable = set(draft.unusable)
    for check in CHECKS:
        if unusable.isdisjoint(check.knobs) and (found := check.test(draft.tuning, targets, units)):
            unusable.update(check.invalidates)
            yield check.rule.at(draft.key_for(check.knobs), *found)


def _check_seam(old: Period, new: Period, draft: TuningAsRead) -> Iterator[Problem]:
    """The first round after a change is dealt against the old deck's tail, with the old M."""
    lands, overlap = len(new.tuning.pool), old.tuning.overlap
    already_reported = lands <= 2 * new.tuning.overlap or new.tuning.pool == old.tuning.pool
    if not new.opens_epoch and lands <= 2 * overlap and not already_reported:
        yield rules.DECK_TOO_SMALL.at(
            draft.key_for(["pool"]),
            f"The new pool has {lands}, and needs at least {2 * overlap + 1} lands: the last "
            f"{overlap} of the old deck are still in as its first round begins.",
            f"Add {2 * overlap + 1 - lands} more, or shorten the window in one change and "
            "shrink the pool in another, a round later.",
        )


def _check_cut(ended: Epoch, draft: TuningAsRead, units: Units) -> Iterator[Problem]:
    last = ended.index_at(ended.end - 1)
    window = ended.period_of(last).tuning.dock_window
    leaves = ended.due(last) + window
    if window < ended.slot and leaves > ended.end:
        spell = spell_time if units is WALL_UNITS else str
        yield rules.CHANGE_CUTS_DOCKING.at(
            (*draft.table, "at"),
            f"This change starts a new epoch, which sends the docked land away "
            f"{units.spell(leaves - ended.end)} early.",
            f"Set at = {spell(leaves)}: the shore is empty from then until "
            f"{spell(ended.due(last + 1))}.",
        )
