from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import tzinfo
from functools import partial

from tide.config.durations import HOUR, WALL_UNITS
from tide.config.times import time_of_day, time_of_week, to_datetime
from tide.planning.coverage import Coverage, LivedWait, PlayerCoverage
from tide.planning.hours import Stretch
from tide.planning.week import Lock, find_lock, lands_by_hour
from tide.schedule.epochs import Period
from tide.source.wording import counted, listed
from tide_cli.render.blocks import Block, Column, Facts, Figure, Heading, Table, Text
from tide_cli.render.figures import draw_week
from tide_cli.subject import Subject
from tide_cli.views.common import header, periods_in, rhythm, world_keys
from tide_cli.wording import percent

_MOST_TIMES_LISTED = 8

spell = WALL_UNITS.spell


@dataclass(frozen=True, slots=True)
class CoverageReport:
    subject: Subject
    zone: tzinfo
    result: Coverage
    interrupted: bool = False

    @property
    def periods(self) -> list[Period]:
        return periods_in(self.subject.world, self.result.start, self.result.stop)

    @property
    def promise(self) -> int:
        return max(period.tuning.worst_case for period in self.periods)

    def json(self) -> Mapping[str, object]:
        result, has_seed = self.result, self.subject.seed is not None
        return world_keys(self.subject) | {
            "from": result.start,
            "to": result.stop,
            "min_visit": result.min_visit,
            "worst_case": self.promise,
            "players": [
                self._counts(each) | {"waits": [*map(asdict, each.waits)] if has_seed else None}
                for each in result.players
            ],
            "group": {
                name: getattr(result, name) for name in ("total", "anyone", "everyone", "together")
            },
            "locks": [
                {"from": p.start, **lock._asdict()} for p in self.periods if (lock := find_lock(p))
            ],
            "week": self._week(),
            "interrupted": self.interrupted,
        }

    def csv(self) -> Iterator[Sequence[object]]:
        yield (
            "name",
            "total",
            "caught",
            "evenings",
            "empty_evenings",
            "violets_seen",
            "longest_wait",
        )
        for each in self.result.players:
            waits = [
                wait.longest
                for wait in each.waits
                if wait.longest and self.subject.seed is not None
            ]
            yield (*self._counts(each).values(), max(waits, default=None))

    def page(self) -> Iterator[Block]:
        result = self.result
        span = f"{spell(result.stop - result.start)}, with {counted(result.total, 'docking')}"
        yield header(
            self.subject, ("Span", span), ("Tide", rhythm(self.subject, self.periods[0].tuning))
        )
        yield from self.catches()
        yield Heading(f"When lands are in, by hour in {self.zone}")
        yield Figure(partial(draw_week, self._week()), in_markdown=True)
        yield from self.locks()
        if result.players:
            yield from self.waits()

    def catches(self) -> Iterator[Block]:
        result = self.result
        yield Heading(f"Who catches what, with a visit of at least {spell(result.min_visit)}")
        titles = ("Caught", "Share", "Empty evenings", "Violets seen")
        yield Table(
            [Column("Player"), *(Column(title, right=True) for title in titles)],
            [
                (
                    each.player.name,
                    f"{len(each.caught)} of {result.total}",
                    percent(len(each.caught), result.total),
                    f"{each.empty_evenings} of {each.evenings}",
                    f"{each.violets_seen} of {result.total}",
                )
                for each in result.players
            ],
        )
        groups = {
            "Someone catches": result.anyone,
            "Everyone catches": result.everyone,
            "Everyone together": result.together,
        }
        yield Facts(
            [
                (who, f"{n} of {result.total} ({percent(n, result.total)})")
                for who, n in groups.items()
            ]
        )

    def locks(self) -> Iterator[Block]:
        periods = self.periods
        for period in periods:
            if lock := find_lock(period):
                since = (
                    f" from {self.subject.clock.full(period.start)}"
                    if period is not periods[0]
                    else ""
                )
                locked = f"The cycle locks to the {lock.to}{since}"
                text = f"{locked}: {_timetable(lock)}, whatever the seed."
                yield Text(
                    text + self._locally(lock, max(period.start, self.result.start)), "warning"
                )

    def _locally(self, lock: Lock, t: int) -> str:
        moment = to_datetime(t, self.zone)
        offset = moment and moment.utcoffset()
        if not offset or len(lock.docks) > _MOST_TIMES_LISTED:
            return ""
        docks, leaves = (
            _times(lock, [each + int(offset.total_seconds()) for each in side])
            for side in (lock.docks, lock.leaves)
        )
        return f" In {self.zone}, until its clocks change, that is {docks}, and {leaves}."

    def waits(self) -> Iterator[Block]:
        if self.subject.seed is None:
            yield Text("The figures above hold for every seed. Add --seed for each land's waits.")
            return
        round_length = max(period.tuning.round_length for period in self.periods)
        yield Heading("The waits that they live through, from one catch to the next")
        yield Text(
            f"F8 promises about {spell(round_length)} and at most {spell(self.promise)}, to a "
            "player who is always there."
        )
        titles = ("Caught", "Typical", "Longest")
        yield Table(
            [
                Column("Player"),
                Column("Land"),
                *(Column(t, right=True) for t in titles),
                Column(""),
            ],
            [
                ("" if place else each.player.name, *self._wait_cells(wait))
                for each in self.result.players
                for place, wait in enumerate(each.waits)
            ],
        )

    def _wait_cells(self, wait: LivedWait) -> Sequence[str]:
        longest = max(wait.longest or 0, wait.unfinished)
        # A wait that runs into an end of the span is at least as long as its part within it.
        shown = spell(longest) if longest == wait.longest else f"{spell(longest - longest % HOUR)}+"
        typical = "-" if wait.typical is None else spell(wait.typical)
        over = "past the promise" if longest > self.promise else ""
        return self.subject.world.label(wait.land), str(wait.caught), typical, shown, over

    def _counts(self, each: PlayerCoverage) -> dict[str, object]:
        return {
            "name": each.player.name,
            "total": self.result.total,
            "caught": len(each.caught),
            "evenings": each.evenings,
            "empty_evenings": each.empty_evenings,
            "violets_seen": each.violets_seen,
        }

    def _week(self) -> list[list[float | None]]:
        return lands_by_hour(
            self.result.present, Stretch(self.result.start, self.result.stop), self.zone
        )


def _times(lock: Lock, offsets: Sequence[int]) -> str:
    return listed(map(time_of_week if lock.to == "week" else time_of_day, offsets), "or")


def _timetable(lock: Lock) -> str:
    if len(lock.docks) > _MOST_TIMES_LISTED:
        return f"lands dock and leave at the same {len(lock.docks)} times each {lock.to}"
    docks, leaves = _times(lock, lock.docks), _times(lock, lock.leaves)
    return f"every land docks at {docks} UTC and leaves at {leaves} UTC"
