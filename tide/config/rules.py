"""Every lint rule of a world, and the run of the checks over its tunings and its changes.

`tide rules` and the rules page in the docs are made from `RULES`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tide.common.wording import counted
from tide.config.checks import pacing, slips
from tide.config.checks.slips import tide_example
from tide.config.checks.tunings import CHECKS, deck_too_small
from tide.config.durations import WALL_UNITS, Units
from tide.config.players import PLAYER_RULES
from tide.config.targets import TIDE_TARGETS, Targets
from tide.config.times import spell_time
from tide.schedule import Change, Tuning
from tide.schedule.epochs import Period, group_epochs, plan_periods
from tide.schedule.harm import sent_away_unwarned
from tide.schedule.stays import Stay
from tide.source import KeyPath, Problem, Rule
from tide.source.findings import FORM_RULES

_KEYS_OF_TIMING = frozenset({"at", "pool", "sockets", "dock_window", "gap"})


@dataclass(frozen=True, slots=True)
class TuningAsRead:
    """A tuning as read. A default stands in for each knob in `unusable`."""

    at: int
    tuning: Tuning
    unusable: frozenset[str]
    table: KeyPath
    set_in: dict[str, KeyPath]
    accept: frozenset[str] = frozenset()

    @property
    def change(self) -> Change:
        return Change(self.at, self.tuning, self.accept)

    def key_for(self, knobs: Iterable[str]) -> KeyPath:
        """Where to point: at whichever of these knobs was set last, or else the first listed."""
        keys = [(*self.set_in[knob], knob) for knob in knobs if knob in self.set_in]
        return max(keys, key=lambda key: key[1] if len(key) > 2 else -1, default=self.table)


def lint(tunings: Sequence[TuningAsRead], targets: Targets, units: Units) -> Iterator[Problem]:
    """The problems of some tunings: [tide]'s, dated at the origin, and then each change's."""
    periods: Sequence[Period] = ()
    in_force = tunings
    if all(map(_can_be_timed, tunings)):
        changes = [as_read.change for as_read in tunings[1:]]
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
        epochs = group_epochs(periods)
        for begun in epochs[1:]:
            if unwarned := sent_away_unwarned(epochs, begun.origin, targets.visible_violet):
                as_read = tunings[begun.periods[0].changes[-1] + 1]
                yield _cut(unwarned, as_read, units)


def _can_be_timed(as_read: TuningAsRead) -> bool:
    tuning = as_read.tuning
    positive = min(tuning.dock_window, tuning.gap, tuning.slot) > 0
    return positive and _KEYS_OF_TIMING.isdisjoint(as_read.unusable)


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
    """The problem, if any, of a new pool that is too small to follow the old deck's tail."""
    lands, overlap = len(new.tuning.pool), old.tuning.overlap
    already_reported = lands <= 2 * new.tuning.overlap or new.tuning.pool == old.tuning.pool
    if not new.opens_epoch and lands <= 2 * overlap and not already_reported:
        yield deck_too_small.rule.at(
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
    "A change sends a land away before its violet has shown for the visible_violet target.",
    "New sockets or a new cycle restart the schedule, and the lands that are in then leave. "
    "Violet is the only warning that players get.",
    tide_example(5, "[targets]", 'round_length = "15d"', 'worst_case = "27d"')
    + "[[change]]\nat = 2027-03-01T00:00:00Z\nsockets = 4\n",
)


def _cut(unwarned: list[Stay], as_read: TuningAsRead, units: Units) -> Problem:
    last, spell = unwarned[-1], spell_time if units is WALL_UNITS else str
    who = f"{len(unwarned)} lands away up to"
    if len(unwarned) == 1:
        who = "a land away" if last.tuning.overlap else "the docked land away"
    early = units.spell(last.time_lost)
    help = '`tide plan` finds the date that cuts least. If you mean it, add: accept = ["cut"]'
    if last.tuning.dock_window < last.grid.slot:
        help = (
            f"Set at = {spell(last.due_to_leave)}: the shore is empty from then until "
            f"{spell(last.grid.due(last.index + 1))}."
        )
    return CHANGE_CUTS_DOCKING.at(
        (*as_read.table, "at"),
        f"This change restarts the schedule, which sends {who} {early} early.",
        help,
    )


# The kind of concern that each of these warnings is, by which a change may accept it.
_KINDS = {CHANGE_CUTS_DOCKING.name: "cut", **{target.rule: "target" for target in TIDE_TARGETS}}


def is_accepted(problem: Problem, tunings: Sequence[TuningAsRead]) -> bool:
    """Whether the change that a warning points to accepts its kind."""
    kind = _KINDS.get(problem.rule.name)
    return any(kind in each.accept and each.table == problem.key[:2] for each in tunings if kind)


_ALL = (
    *FORM_RULES,
    *(check.rule for check in CHECKS if check.rule.severity == "error"),
    slips.DUPLICATE_LAND,
    slips.CHANGE_ORDER,
    *(check.rule for check in CHECKS if check.rule.severity == "warning"),
    slips.BARE_DURATION,
    slips.BARE_TIME,
    CHANGE_CUTS_DOCKING,
    slips.EMPTY_CHANGE,
    slips.OFFSET_PAST_PERIOD,
    slips.AMBIGUOUS_LANDING,
    *pacing.RULES,
    *PLAYER_RULES,
)
RULES = {rule.name: rule for rule in sorted(_ALL, key=lambda rule: rule.severity)}
