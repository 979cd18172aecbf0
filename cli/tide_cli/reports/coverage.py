from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from tide.common.wording import counted, listed, percent
from tide.config.durations import HOUR, WALL_UNITS
from tide.config.times import time_of_day, time_of_week, to_datetime
from tide.planning.players.coverage import Coverage, LivedWait
from tide.planning.players.week import Lock, find_lock
from tide_cli.render.blocks import Block, Column, Facts, Figure, Heading, Table, Text
from tide_cli.render.figures import draw_week
from tide_cli.reports.common import header, rhythm
from tide_cli.reports.context import Context

_MOST_TIMES_LISTED = 8

spell = WALL_UNITS.spell


@dataclass(frozen=True, slots=True)
class CoverageReport:
    context: Context
    result: Coverage

    def json(self) -> Mapping[str, object]:
        return self.context.json(self.result)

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
                if wait.longest and self.context.seed is not None
            ]
            yield (*self.result.counts_of(each).values(), max(waits, default=None))

    def page(self) -> Iterator[Block]:
        result = self.result
        span = f"{spell(result.stop - result.start)}, with {counted(result.total, 'docking')}"
        yield header(
            self.context,
            ("Span", span),
            ("Tide", rhythm(self.context, self.result.periods[0].tuning)),
        )
        yield from self.catches()
        yield Heading(f"When lands are in, by hour in {self.result.zone}")
        yield Figure(partial(draw_week, self.result.week), in_markdown=True)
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
        periods = self.result.periods
        for period in periods:
            if lock := find_lock(period):
                since = (
                    f" from {self.context.clock.full(period.start)}"
                    if period is not periods[0]
                    else ""
                )
                locked = f"The cycle locks to the {lock.to}{since}"
                text = f"{locked}: {_timetable(lock)}, whatever the seed."
                yield Text(
                    text + self._locally(lock, max(period.start, self.result.start)), "warning"
                )

    def _locally(self, lock: Lock, t: int) -> str:
        moment = to_datetime(t, self.result.zone)
        offset = moment and moment.utcoffset()
        if not offset or len(lock.docks) > _MOST_TIMES_LISTED:
            return ""
        docks, leaves = (
            _times(lock, [each + int(offset.total_seconds()) for each in side])
            for side in (lock.docks, lock.leaves)
        )
        return f" In {self.result.zone}, until its clocks change, that is {docks}, and {leaves}."

    def waits(self) -> Iterator[Block]:
        if self.context.seed is None:
            yield Text("The figures above hold for every seed. Add --seed for each land's waits.")
            return
        round_length = max(period.tuning.round_length for period in self.result.periods)
        yield Heading("The waits that they live through, from one catch to the next")
        yield Text(
            f"F8 promises about {spell(round_length)} and at most {spell(self.result.promise)}, "
            "to a player who is always there."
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
        over = "past the promise" if longest > self.result.promise else ""
        return self.context.world.label(wait.land), str(wait.caught), typical, shown, over


def _times(lock: Lock, offsets: Sequence[int]) -> str:
    return listed(map(time_of_week if lock.to == "week" else time_of_day, offsets), "or")


def _timetable(lock: Lock) -> str:
    if len(lock.docks) > _MOST_TIMES_LISTED:
        return f"lands dock and leave at the same {len(lock.docks)} times each {lock.to}"
    docks, leaves = _times(lock, lock.docks), _times(lock, lock.leaves)
    return f"every land docks at {docks} UTC and leaves at {leaves} UTC"
