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
from tide.schedule.epochs import Period, group_epochs, plan_periods, restarts
from tide.schedule.harm import sent_away_unwarned
from tide.schedule.saves import Limits, Release, Saves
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
    waits: bool = False

    @property
    def change(self) -> Change:
        return Change(self.at, self.tuning, self.accept, self.waits)

    def key_for(self, knobs: Iterable[str]) -> KeyPath:
        """Where to point: at whichever of these knobs was set last, or else the first listed."""
        keys = [(*self.set_in[knob], knob) for knob in knobs if knob in self.set_in]
        return max(keys, key=lambda key: key[1] if len(key) > 2 else -1, default=self.table)


def lint(
    tunings: Sequence[TuningAsRead], targets: Targets, units: Units, saves: Saves | None = None
) -> Iterator[Problem]:
    """The problems of some tunings: [tide]'s, dated at the origin, and then each change's.

    One that merges into the next never acts, and is not checked; but with `saves`, it may.
    """
    first, changes = tunings[0], [as_read.change for as_read in tunings[1:]]
    release = saves and Release(first.at, first.tuning, changes, saves, targets.visible_violet)
    periods: Sequence[Period] = ()
    in_force = tunings
    if all(map(_can_be_timed, tunings)):
        periods = plan_periods(first.at, first.tuning, changes)
    if periods and not release:
        in_force = [first, *(tunings[period.changes[-1] + 1] for period in periods[1:])]
    problems = [problem for as_read in in_force for problem in _check(as_read, targets, units)]
    if periods and release:
        seams = [(each.before, tunings[each.place + 1]) for each in release.handovers()]
    else:
        seams = [(old.tuning, new) for old, new in pairwise(in_force if periods else ())]
    problems += (problem for old, new in seams for problem in _check_seam(old, new))
    yield from {(each.rule.name, each.key, each.message): each for each in problems}.values()

    if not periods or any(problem.rule.severity == "error" for problem in problems):
        return
    if release:
        for limits, (before, as_read) in zip(release.limits(), pairwise(tunings), strict=True):
            yield from _harm_to_saves(limits, before.tuning, as_read, units)
        return
    epochs = group_epochs(periods)
    for begun in epochs[1:]:
        if unwarned := sent_away_unwarned(epochs, begun.origin, targets.visible_violet):
            yield _cut(unwarned, tunings[begun.periods[0].changes[-1] + 1], units)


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


def _check_seam(old: Tuning, as_read: TuningAsRead) -> Iterator[Problem]:
    """The problem, if any, of a new pool that is too small to follow the old deck's tail."""
    new = as_read.tuning
    lands, overlap = len(new.pool), old.overlap
    already_reported = lands <= 2 * new.overlap or new.pool == old.pool
    if not restarts(old, new) and lands <= 2 * overlap and not already_reported:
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


CHANGE_BREAKS_PROMISE = Rule(
    "change-breaks-promise",
    "warning",
    "With [saves], a change may keep a land away past the guaranteed longest wait in some saves.",
    "A change reaches each save at another point of its round. The guarantee holds between "
    "changes, but not always across one.",
    tide_example(
        3, "[saves]", "own_origin = true", "[targets]", 'round_length = "12d"', 'worst_case = "21d"'
    )
    + '[[change]]\nat = 2027-03-01T00:00:00Z\npool = ["a", "b", "c", "d"]\n',
)


def _harm_to_saves(
    limits: Limits, before: Tuning, as_read: TuningAsRead, units: Units
) -> Iterator[Problem]:
    key, could_wait = (*as_read.table, "at"), before.sockets != as_read.tuning.sockets

    def help(kind: str) -> str:
        accept = f'If you mean it, add: accept = ["{kind}"]'
        if could_wait and not as_read.waits:
            return f'Try starts = "next-round" in this change. {accept}'
        return accept

    if limits.may_cut:
        message = "In some saves, this change can send a land away with too little warning."
        yield CHANGE_CUTS_DOCKING.at(key, message, help("cut"))
    if limits.may_break:
        message = (
            f"In some saves, a wait across this change may last up to "
            f"{units.spell(limits.at_most or 0)}, which is past the promise."
        )
        yield CHANGE_BREAKS_PROMISE.at(key, message, help("promise"))


# The kind of concern that each of these warnings is, by which a change may accept it.
_KINDS = {
    CHANGE_CUTS_DOCKING.name: "cut",
    CHANGE_BREAKS_PROMISE.name: "promise",
    **{target.rule: "target" for target in TIDE_TARGETS},
    **dict.fromkeys(("shore-can-empty", "fixed-rotation", "dense-deck"), "guarantee"),
}


def accepted_among(
    problems: Sequence[Problem], tunings: Sequence[TuningAsRead], *, has_saves: bool
) -> list[Problem]:
    """The warnings whose kind is accepted by the change that they point to, or one it merges with.

    A figure that a later change only leaves as it was stays accepted.
    """
    accepts = {each.table: each.accept for each in tunings}
    if not any(accepts.values()):
        return []
    if not has_saves and all(map(_can_be_timed, tunings)):
        first, *changes = tunings
        for period in plan_periods(first.at, first.tuning, [each.change for each in changes]):
            parts = [changes[place] for place in period.changes]
            together = frozenset().union(*(part.accept for part in parts))
            accepts |= {part.table: together for part in parts}
    found: list[Problem] = []
    known: set[tuple[str, str]] = set()
    for problem in problems:
        kind, figure = _KINDS.get(problem.rule.name), (problem.rule.name, problem.message)
        is_carried = kind in ("target", "guarantee") and figure in known
        if is_carried or kind in accepts.get(problem.key[:2], ()):
            found.append(problem)
            known.add(figure)
    return found


_ALL = (
    *FORM_RULES,
    *(check.rule for check in CHECKS if check.rule.severity == "error"),
    slips.DUPLICATE_LAND,
    slips.CHANGE_ORDER,
    *(check.rule for check in CHECKS if check.rule.severity == "warning"),
    slips.BARE_DURATION,
    slips.BARE_TIME,
    CHANGE_CUTS_DOCKING,
    CHANGE_BREAKS_PROMISE,
    slips.EMPTY_CHANGE,
    slips.OFFSET_PAST_PERIOD,
    slips.AMBIGUOUS_LANDING,
    *pacing.RULES,
    *PLAYER_RULES,
)
RULES = {rule.name: rule for rule in sorted(_ALL, key=lambda rule: rule.severity)}
