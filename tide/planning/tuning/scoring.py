"""Score candidate tunings against the linter, the targets and the players."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tide.config import rules
from tide.config.durations import DAY
from tide.config.lint import TuningAsRead, lint
from tide.config.world import Player, World
from tide.planning.players.hours import Availability, Stretch, stretches
from tide.planning.players.stays import check_span
from tide.planning.tuning.sweep import Sweep, floors
from tide.schedule import Change, Tuning
from tide.schedule.epochs import Epoch, group_epochs, plan_periods

_TARGET_RULES = {
    rule.name for rule in (rules.ROUND_TOO_LONG, rules.WORST_CASE_TOO_LONG, rules.VIOLET_TOO_SHORT)
}
_CANDIDATE = ("candidate",)


@dataclass(frozen=True, slots=True)
class Candidate:
    """`caught` has a count for each player, out of `total` dockings."""

    tuning: Tuning
    origin: int
    takes_effect: int | None
    total: int
    caught: tuple[int, ...]
    distance: float

    @property
    def worst_share(self) -> float | None:
        return min(self.caught) / (self.total or 1) if self.caught else None

    @property
    def empty_share(self) -> float:
        return self.tuning.gap / self.tuning.cycle

    @property
    def costs(self) -> tuple[float, int, float]:
        """Lower is better in each."""
        return -(self.worst_share or 0), self.tuning.worst_case, self.distance


@dataclass(frozen=True, slots=True)
class Rejected:
    """A tuning that fails, at each of `count` origins."""

    constraints: frozenset[str]
    count: int


class Tuner:
    """With `effective`, each candidate is a change made then, and is scored from then."""

    def __init__(
        self,
        world: World,
        players: Sequence[Player],
        start: int,
        length: int,
        min_visit: int,
        effective: int | None = None,
    ) -> None:
        self.today = world.periods[-1].tuning
        self._world = world
        self._start = start if effective is None else effective
        self._length = length
        self._effective = effective
        self._players = players
        self._min_visit = min_visit
        self._available: list[Availability] = []
        base = Change(world.origin, world.periods[0].tuning)
        self._history = [
            TuningAsRead(c.at, c.tuning, frozenset(), (), {}) for c in (base, *world.changes)
        ]

    def sweep(self, sweep: Sweep) -> Iterator[Candidate | Rejected]:
        self._learn_hours(max(sweep.windows))
        for tuning in sweep.tunings(self._world, self.today):
            if broken := self.broken_by(tuning):
                yield Rejected(broken, len(sweep.origins))
            else:
                yield from (self._score(tuning, origin) for origin in sweep.origins)

    def score_today(self) -> Candidate:
        self._learn_hours(0)
        return self._score(self.today, self._world.origin)

    def broken_by(self, tuning: Tuning) -> frozenset[str]:
        """Warnings that the config ignores do not count, but its targets always do."""
        world = self._world
        if self._effective is None:
            drafts = [TuningAsRead(world.origin, tuning, frozenset(), _CANDIDATE, {})]
        else:
            drafts = [
                *self._history,
                TuningAsRead(self._effective, tuning, frozenset(), _CANDIDATE, {}),
            ]
        problems = lint(drafts, world.targets, world.units)
        broken = {problem.rule.name for problem in problems if problem.key[:1] == _CANDIDATE}
        least_window, least_gap = floors(world, self.today)
        if tuning.dock_window < least_window:
            broken.add("min_window")
        if tuning.gap < least_gap:
            broken.add("min_gap")
        return frozenset(broken - (world.ignored_rules - _TARGET_RULES))

    def _learn_hours(self, longest_window: int) -> None:
        if not self._players:
            return
        windows = [longest_window, *(period.tuning.dock_window for period in self._world.periods)]
        start = max(self._start, self._world.origin - DAY)
        span = Stretch(start, start + self._length + max(windows) + 2 * DAY)
        check_span((), span)
        self._available = [
            Availability(stretches(p, *span), self._min_visit) for p in self._players
        ]

    def _score(self, tuning: Tuning, origin: int) -> Candidate:
        world, takes_effect = self._world, None
        if self._effective is None:
            periods = plan_periods(origin, tuning, ())
        elif tuning == self.today:
            periods = world.periods
        else:
            changes = (*world.changes, Change(self._effective, tuning))
            periods = plan_periods(origin, world.periods[0].tuning, changes)
            takes_effect = periods[-1].start
        start = max(self._start, origin)
        stays = (
            _stays(group_epochs(periods), Stretch(start, start + self._length))
            if self._players
            else []
        )
        caught = tuple(available.count_caught(stays) for available in self._available)
        return Candidate(
            tuning, origin, takes_effect, len(stays), caught, self._distance(tuning, origin)
        )

    def _distance(self, tuning: Tuning, origin: int) -> float:
        """Each knob's change as a share of today's, added up; the origin's as a share of a day."""
        today = self.today
        moves = (
            (tuning.dock_window - today.dock_window, today.dock_window),
            (tuning.gap - today.gap, today.gap),
            (tuning.sockets - today.sockets, today.sockets),
            (len(tuning.pool) - len(today.pool), len(today.pool)),
            (origin - self._world.origin, DAY),
        )
        # Rounded, so that equal distances compare equal however they were summed.
        return round(sum(abs(move) / whole for move, whole in moves), 9)


def undominated(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Best first. A row is dropped if another is as good on all three counts."""
    front: list[Candidate] = []
    kept: list[tuple[float, int, float]] = []
    for candidate in sorted(candidates, key=lambda c: (c.costs, -sum(c.caught) / (c.total or 1))):
        _, wait, distance = candidate.costs
        if not any(other[1] <= wait and other[2] <= distance for other in kept):
            front.append(candidate)
            kept.append(candidate.costs)
    if front and front[0].caught:
        front.sort(key=lambda candidate: (candidate.costs[0], candidate.distance))
    return front


def blame(rejections: Counter[frozenset[str]]) -> str:
    """The constraint that alone stops the most candidates, or else that stops the most."""
    alone, at_all = Counter[str](), Counter[str]()
    for constraints, count in rejections.items():
        for name in constraints:
            at_all[name] += count
            alone[name] += count * (len(constraints) == 1)
    stops_all = [name for name in at_all if at_all[name] == rejections.total()]
    return max(sorted(stops_all or at_all), key=lambda name: (alone[name], at_all[name]))


def _stays(epochs: Sequence[Epoch], span: Stretch) -> list[tuple[int, int]]:
    """When each docking that starts in a span docks and leaves, which no seed changes."""
    check_span(epochs, span)
    stays = []
    for epoch in epochs:
        for period in epoch.periods:
            window = period.tuning.dock_window
            for index in epoch.starting_in(
                max(span.start, period.start), min(span.end, period.end)
            ):
                due = epoch.origin + index * epoch.slot
                whole = index >= 0 and due + window <= epoch.end
                stays.append(
                    (due, due + window) if whole else (epoch.start_of(index), epoch.end_of(index))
                )
    return stays
