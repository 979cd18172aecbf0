"""Score candidate tunings against the linter, the targets and the players, and rank them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from tide.config.durations import DAY
from tide.config.rules import CHANGE_BREAKS_PROMISE, CHANGE_CUTS_DOCKING, TuningAsRead, lint
from tide.config.targets import MIN_GAP, MIN_WINDOW, TIDE_TARGETS
from tide.config.world import World
from tide.planning.tuning.sweep import Sweep, with_floors
from tide.schedule import Change, Tuning
from tide.schedule.epochs import Epoch, group_epochs, plan_periods
from tide.schedule.saves import Save

if TYPE_CHECKING:
    from tide.planning.players.audience import Audience, Shares
    from tide.planning.tuning.luck import Luck


class Catch(NamedTuple):
    """What an audience catches. `total` and each player's `caught` are only for weekly hours."""

    share: "Shares | None"
    total: int | None = None
    caught: tuple[int, ...] = ()


Judge = Callable[[Sequence[Epoch]], Catch]


def weekly_catch(audience: "Audience", epochs: Sequence[Epoch]) -> Catch:
    """What weekly hours catch. With no docking to catch, a candidate scores nothing."""
    catches = audience.caught(epochs)
    total = int(catches.total[0])
    share = (catches if total else replace(catches, total=catches.total + 1)).share
    return Catch(share, total, tuple(catches.caught.tolist()))


_CANDIDATE = ("candidate",)


@dataclass(frozen=True, slots=True)
class Candidate:
    """One tuning, and how it does. `share` is what `tide.coverage` would give for it.

    Rows are ranked by `picked_score`. For weekly hours `score` is the same, and `caught` has a
    count for each player, out of `total` dockings. For a log, `picked_score` is from its first half
    and `score` from its second; a gain in that over today's may be luck if it is within `noise`,
    which is None if the players are too few to tell. A row that is shown, and gains, has the `luck`
    that its score rests on, if any. With [saves], shares and scores are means over creation times,
    and `worst_save` is the least score of any.
    """

    tuning: Tuning
    origin: int
    takes_effect: int | None
    distance: float
    total: int | None = None
    caught: tuple[int, ...] = ()
    share: "Shares | None" = None
    picked_score: float | None = None
    score: float | None = None
    noise: float | None = None
    luck: "Luck | None" = None
    worst_save: float | None = None

    @property
    def worst_share(self) -> float | None:
        return self.share.worst if self.share else None

    @property
    def empty_share(self) -> float:
        return self.tuning.gap / self.tuning.cycle

    @property
    def costs(self) -> tuple[float, int, float]:
        """Its score, wait and distance, each turned so that lower is better."""
        return -(self.picked_score or 0), self.tuning.longest_wait, self.distance


@dataclass(frozen=True, slots=True)
class Rejected:
    """A tuning that fails, at each of `count` origins."""

    tuning: Tuning
    constraints: frozenset[str]
    count: int


class Tuner:
    """Judges candidate tunings of a world. With `effective`, each is a change made then.

    `saves_for` gives the saves to average over, if any, for a length of slot.
    """

    def __init__(
        self,
        world: World,
        *,
        judge: Judge | None,
        score: str,
        effective: int | None,
        saves_for: Callable[[int], list[Save]],
    ) -> None:
        self.today = world.periods[-1].tuning
        self._world = world
        self._targets = with_floors(world.targets, self.today)
        self._judge = judge
        self._score = score
        self._effective = effective
        self._saves_for = saves_for
        self._catches: dict[tuple[int | None, ...], list[Catch]] = {}
        base = Change(world.origin, world.periods[0].tuning)
        self._history = [
            TuningAsRead(c.at, c.tuning, frozenset(), (), {}, waits=c.waits)
            for c in (base, *world.changes)
        ]

    def sweep(self, sweep: Sweep) -> Iterator[Candidate | Rejected]:
        for tuning in sweep.tunings(self._world, self.today):
            if broken := self.broken_by(tuning):
                yield Rejected(tuning, broken, len(sweep.origins))
            else:
                yield from (self.candidate(tuning, origin) for origin in sweep.origins)

    def candidate(self, tuning: Tuning, origin: int) -> Candidate:
        periods = plan_periods(origin, *self._history_with(tuning))
        is_change = self._effective is not None and tuning != self.today
        takes_effect = periods[-1].start if is_change else None
        distance = self._distance(tuning, origin)
        if self._judge is None:
            return Candidate(tuning, origin, takes_effect, distance)
        # The size of the deck moves no docking, so candidates that differ only in it score alike.
        timing = (tuning.dock_window, tuning.gap, tuning.sockets, origin, takes_effect)
        if timing not in self._catches:
            self._catches[timing] = [*map(self._judge, self.tides_of(tuning, origin))]
        (share, total, caught), *others = catches = self._catches[timing]
        least = None
        if others:
            from tide.planning.players.audience import mean_of

            least = min(getattr(each.share, self._score, 0.0) for each in catches)
            share, total, caught = mean_of(each.share for each in catches), None, ()

        score = getattr(share, self._score, 0.0)
        return Candidate(
            tuning,
            origin,
            takes_effect,
            distance,
            total,
            caught,
            share,
            score,
            score,
            worst_save=least,
        )

    def tides_of(self, tuning: Tuning, origin: int) -> list[Sequence[Epoch]]:
        """A candidate's epochs: in each of the saves to average over, or else in the one world."""
        first, changes = self._history_with(tuning)
        saves = self._saves_for(tuning.slot) or [Save(origin, 0)]
        histories = ((save.created, *save.history(first, changes)) for save in saves)
        return [group_epochs(plan_periods(*history)) for history in histories]

    def broken_by(self, tuning: Tuning) -> frozenset[str]:
        """The rules that a tuning breaks. Warnings that the config ignores count only if they are
        targets.
        """
        world = self._world
        if self._effective is None:
            tunings = [TuningAsRead(world.origin, tuning, frozenset(), _CANDIDATE, {})]
        else:
            tunings = [
                *self._history,
                TuningAsRead(self._effective, tuning, frozenset(), _CANDIDATE, {}),
            ]
        problems = lint(tunings, world.targets, world.units, world.saves)
        broken = {problem.rule.name for problem in problems if problem.key[:1] == _CANDIDATE}
        missed = self._targets.missed_by(tuning)
        floors_missed = {target.rule for target in missed if target in (MIN_WINDOW, MIN_GAP)}
        ignored = world.ignored_rules - {target.rule for target in TIDE_TARGETS}
        # Harm across the change is told of the row that is picked.
        ignored |= {CHANGE_CUTS_DOCKING.name, CHANGE_BREAKS_PROMISE.name}
        return frozenset(broken - ignored | floors_missed)

    def _history_with(self, tuning: Tuning) -> tuple[Tuning, Sequence[Change]]:
        world = self._world
        if self._effective is None:
            return tuning, ()
        retune = () if tuning == self.today else (Change(self._effective, tuning),)
        return world.periods[0].tuning, (*world.changes, *retune)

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


def best_trade_offs(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The candidates that no other matches in score, wait and distance; the best first."""
    rows: list[Candidate] = []
    kept: list[tuple[int, float]] = []
    for candidate in sorted(candidates, key=lambda c: (c.costs, -c.share.mean if c.share else 0)):
        _, wait, distance = candidate.costs
        if not any(other_wait <= wait and other <= distance for other_wait, other in kept):
            rows.append(candidate)
            kept.append((wait, distance))
    if rows and rows[0].picked_score is not None:
        rows.sort(key=lambda candidate: (candidate.costs[0], candidate.distance))
    return rows


def blame(rejections: Mapping[frozenset[str], int]) -> str:
    """The constraint that alone stops the most candidates, or else that stops the most."""
    alone, at_all = Counter[str](), Counter[str]()
    for constraints, count in rejections.items():
        for name in constraints:
            at_all[name] += count
            alone[name] += count * (len(constraints) == 1)
    stops_all = [name for name in at_all if at_all[name] == sum(rejections.values())]
    return max(sorted(stops_all or at_all), key=lambda name: (alone[name], at_all[name]))
