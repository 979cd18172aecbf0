"""Run the checks over each tuning that comes into force, and over each step to the next."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tide.common.wording import counted
from tide.config.checks import doubtful, impossible
from tide.config.checks.examples import tide_example
from tide.config.durations import WALL_UNITS, Units
from tide.config.times import spell_time
from tide.config.world import Targets
from tide.schedule import Change, Tuning
from tide.schedule.epochs import Epoch, Period, group_epochs, plan_periods
from tide.source import KeyPath, Problem, Rule

CHECKS = (*impossible.CHECKS, *doubtful.CHECKS)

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


def lint(tunings: Sequence[TuningAsRead], targets: Targets, units: Units) -> Iterator[Problem]:
    """`tunings` is [tide], dated at the origin, and then each change."""
    periods: Sequence[Period] = ()
    in_force = tunings
    if all(map(_can_be_timed, tunings)):
        changes = [Change(as_read.at, as_read.tuning) for as_read in tunings[1:]]
        periods = plan_periods(tunings[0].at, tunings[0].tuning, changes)
        in_force = [tunings[0], *(tunings[period.changes[-1] + 1] for period in periods[1:])]

    sound = True
    inherited: set[tuple[str, KeyPath, str]] = set()
    for as_read in in_force:
        for problem in _check(as_read, targets, units):
            sound &= problem.rule.severity != "error"
            fault = (problem.rule.name, problem.key, problem.message)
            if fault not in inherited:
                inherited.add(fault)
                yield problem

    if periods:
        for (old, new), as_read in zip(pairwise(periods), in_force[1:], strict=True):
            yield from _check_seam(old, new, as_read)
    if periods and sound:
        for ended, begun in pairwise(group_epochs(periods)):
            yield from _check_cut(ended, tunings[begun.periods[0].changes[-1] + 1], units)


def _can_be_timed(as_read: TuningAsRead) -> bool:
    tuning = as_read.tuning
    positive = min(tuning.dock_window, tuning.gap, tuning.slot) > 0
    return positive and _TIMING.isdisjoint(as_read.unusable)


def _check(as_read: TuningAsRead, targets: Targets, units: Units) -> Iterator[Problem]:
    unusable = set(as_read.unusable)
    for check in CHECKS:
        if unusable.isdisjoint(check.reads) and (
            found := check.test(as_read.tuning, targets, units)
        ):
            if check.invalidates:
                unusable.add(check.invalidates)
            yield check.rule.at(as_read.key_for(check.reads), *found)


def _check_seam(old: Period, new: Period, as_read: TuningAsRead) -> Iterator[Problem]:
    """The first round after a change is dealt against the old deck's tail, with the old M."""
    lands, overlap = len(new.tuning.pool), old.tuning.overlap
    already_reported = lands <= 2 * new.tuning.overlap or new.tuning.pool == old.tuning.pool
    if not new.opens_epoch and lands <= 2 * overlap and not already_reported:
        yield impossible.deck_too_small.rule.at(
            as_read.key_for(["pool"]),
            f"The new pool has {lands}, and needs at least {2 * overlap + 1} lands: "
            f"{counted(overlap, 'land')} from before the change can still be docked as its first "
            "round begins.",
            f"Add {2 * overlap + 1 - lands} more, or shorten the window in one change and "
            "shrink the pool in another, a round later.",
        )


CHANGE_CUTS_DOCKING = Rule(
    "change-cuts-docking",
    "warning",
    "A change of sockets sends a land away early, though the shore is empty at other times.",
    "Such a change restarts the schedule (a new epoch). Players lose part of a stay with no "
    "violet to warn them, and another time would avoid it.",
    tide_example(5, "[targets]", 'round_length = "15d"', 'worst_case = "27d"')
    + "[[change]]\nat = 2027-03-01T00:00:00Z\nsockets = 4\n",
)


def _check_cut(ended: Epoch, as_read: TuningAsRead, units: Units) -> Iterator[Problem]:
    last = ended.index_at(ended.end - 1)
    window = ended.period_of(last).tuning.dock_window
    leaves = ended.due(last) + window
    if window < ended.slot and leaves > ended.end:
        spell = spell_time if units is WALL_UNITS else str
        yield CHANGE_CUTS_DOCKING.at(
            (*as_read.table, "at"),
            f"This change restarts the schedule, which sends the docked land away "
            f"{units.spell(leaves - ended.end)} early.",
            f"Set at = {spell(leaves)}: the shore is empty from then until "
            f"{spell(ended.due(last + 1))}.",
        )
