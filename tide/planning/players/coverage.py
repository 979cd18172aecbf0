"""Who catches what: players' real hours against the dockings of a span."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import tzinfo
from itertools import pairwise
from statistics import median_low
from typing import Unpack

from tide.common.answer import Answer
from tide.common.stopping import LongWork, Progress
from tide.config.arguments import Duration
from tide.config.durations import WEEK
from tide.config.world import Player, World
from tide.planning.asking.question import Players, Question, Seed, When, ask
from tide.planning.dockings.stays import tint_times
from tide.planning.players.hours import Availability, Stretch, stretches, together
from tide.planning.players.week import find_lock, lands_by_hour
from tide.schedule import Docking, QuestionError, ScheduleError, Time
from tide.schedule.epochs import Epoch, Period, periods_in

MOST_DOCKINGS = 1_000_000
LONGEST_SPAN = 5300 * WEEK


@dataclass(frozen=True, slots=True)
class LivedWait:
    """Dock to dock, between the dockings of one land that a player catches.

    `unfinished` is the longest time with no catch that runs into an end of the span.
    """

    land: str
    caught: int
    typical: int | None
    longest: int | None
    unfinished: int


@dataclass(frozen=True, slots=True)
class PlayerCoverage:
    """An evening is any one stretch of play."""

    player: Player
    hours: list[Stretch]
    caught: tuple[Docking, ...]
    evenings: int
    empty_evenings: int
    violets_seen: int
    waits: tuple[LivedWait, ...]


@dataclass(frozen=True, slots=True)
class Coverage(Answer):
    """What `tide.coverage` gives. `total` counts the dockings that start in the span."""

    question: Question
    start: int
    stop: int
    min_visit: int
    present: tuple[Docking, ...]
    total: int
    players: tuple[PlayerCoverage, ...]
    anyone: int
    everyone: int
    together: int
    interrupted: bool = False

    @property
    def zone(self) -> tzinfo:
        return self.question.need_wall_clock("Players' hours").zone

    @property
    def periods(self) -> list[Period]:
        return periods_in(self.question.world.periods, self.start, self.stop)

    @property
    def promise(self) -> int:
        return max(period.tuning.worst_case for period in self.periods)

    @property
    def week(self) -> list[list[float | None]]:
        return lands_by_hour(self.present, Stretch(self.start, self.stop), self.zone)

    def counts_of(self, each: PlayerCoverage) -> dict[str, object]:
        return {
            "name": each.player.name,
            "total": self.total,
            "caught": len(each.caught),
            "evenings": each.evenings,
            "empty_evenings": each.empty_evenings,
            "violets_seen": each.violets_seen,
        }

    def json_keys(self) -> dict[str, object]:
        has_seed = self.question.seed is not None
        return self.question.json_keys() | {
            "from": self.start,
            "to": self.stop,
            "min_visit": self.min_visit,
            "worst_case": self.promise,
            "players": [
                self.counts_of(each) | {"waits": [*map(asdict, each.waits)] if has_seed else None}
                for each in self.players
            ],
            "group": {
                name: getattr(self, name) for name in ("total", "anyone", "everyone", "together")
            },
            "locks": [
                {"from": p.start, **lock._asdict()} for p in self.periods if (lock := find_lock(p))
            ],
            "week": self.week,
            "interrupted": self.interrupted,
        }


def coverage(
    world: World,
    *,
    seed: Seed | None = None,
    at: Time | None = None,
    span: Duration = "12w",
    min_visit: Duration = "30m",
    players: Players | None = None,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> Coverage:
    """Which dockings each player can catch, with a visit of at least `min_visit`.

    `span` holds at most 100 years and 1,000,000 dockings. A seed adds each land's waits. Raises
    `QuestionError` on a game clock, with no players, or if it is asked wrongly.

    >>> import tide
    >>> mvp = tide.preset("mvp")
    >>> tide.coverage(mvp, players="examples/players.toml", at="2027-01-04").total
    28
    """
    question = ask(world, seed, at, when, samples=True)
    question.need_wall_clock("Players' hours")
    if not (everyone := question.players(players)):
        raise QuestionError(
            "This world has no players.",
            'Add [[player]] tables, each with a name, a timezone and plays = ["Mon-Thu '
            '19:00-22:00"], or name a file of them with `players=FILE`.',
        )
    visit = question.duration("min_visit", min_visit, least=0)
    survey = Survey(question, Stretch(question.now, question.span_end(span)), visit)
    covered = []
    with LongWork(len(everyone), progress) as work:
        for player in everyone:
            covered.append(survey.cover(player))
            work.advance()
    return work.finish(replace(survey.summarise(covered), interrupted=work.was_stopped))


class Survey:
    """The dockings of one span, to hold against one player after another."""

    def __init__(self, question: Question, span: Stretch, min_visit: int) -> None:
        world = question.world
        # When lands are in is the same for every seed; only which land it is differs.
        schedule = world.schedule(question.seed or 0)
        self._question = question
        check_span(world.epochs, span)
        self._world = world
        self._schedule = schedule
        self._span = span
        self._min_visit = min_visit
        self._present = tuple(schedule.dockings(*span))
        self._dockings = [docking for docking in self._present if docking.start >= span.start]
        # A docking that starts in the span may be caught after the span's end.
        self._reach = Stretch(span.start, max([span.end, *(d.end for d in self._dockings)]))
        check_span((), self._reach)

    def cover(self, player: Player) -> PlayerCoverage:
        world, span = self._world, self._span
        hours = stretches(player, *self._reach)
        visiting, glancing = Availability(hours, self._min_visit), Availability(hours, 1)
        caught = tuple(d for d in self._dockings if visiting.catches(d.start, d.end))
        evenings = [stretch for stretch in hours if stretch.start < span.end]
        shores = (self._schedule.dockings(max(start, world.origin), end) for start, end in evenings)
        violets = ((tint_times(world, docking)[1], docking.end) for docking in self._dockings)
        starts: dict[str, list[int]] = {docking.land: [] for docking in self._dockings}
        for docking in caught:
            starts[docking.land].append(docking.start)
        return PlayerCoverage(
            player,
            hours,
            caught,
            evenings=len(evenings),
            empty_evenings=sum(not any(shore) for shore in shores),
            violets_seen=glancing.count_caught((t, end) for t, end in violets if t is not None),
            waits=tuple(
                _lived_wait(land, starts[land], span) for land in world.lands if land in starts
            ),
        )

    def summarise(self, players: Sequence[PlayerCoverage]) -> Coverage:
        catchers = Counter(docking for player in players for docking in player.caught)
        all_at_once = Availability(together([p.hours for p in players]), self._min_visit)
        return Coverage(
            self._question,
            start=self._span.start,
            stop=self._span.end,
            min_visit=self._min_visit,
            present=self._present,
            total=len(self._dockings),
            players=tuple(players),
            anyone=len(catchers),
            everyone=sum(count == len(players) for count in catchers.values()),
            together=all_at_once.count_caught((d.start, d.end) for d in self._dockings),
        )


def check_span(epochs: Sequence[Epoch], span: Stretch) -> None:
    dockings = sum(
        max(min(span.end, e.end) - max(span.start, e.origin), 0) // e.slot for e in epochs
    )
    if dockings > MOST_DOCKINGS or span.end - span.start > LONGEST_SPAN:
        raise ScheduleError(
            f"Players' hours are matched for at most 100 years and {MOST_DOCKINGS:,} dockings, "
            "and this is past that limit. Use a shorter span."
        )


def _lived_wait(land: str, starts: list[int], span: Stretch) -> LivedWait:
    waits = [later - earlier for earlier, later in pairwise(starts)]
    edges = [span.start, *starts, span.end]
    unfinished = max(edges[1] - edges[0], edges[-1] - edges[-2])
    typical = median_low(waits) if waits else None
    return LivedWait(land, len(starts), typical, max(waits, default=None), unfinished)
