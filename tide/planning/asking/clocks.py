"""How a world's times are read from a question and shown to people."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo

from game_calendar import AbsoluteTick, GameDate, Run, RunTick
from tide.common.wording import SpeltTime, Words
from tide.config.arguments import as_tick, as_wall_time
from tide.config.durations import DAY
from tide.config.times import MONTHS, WEEKDAYS, to_datetime
from tide.config.world import World
from tide.schedule import QuestionError
from tide.source.values import quoted

_LONGEST_STEADY_SPAN = 1000 * DAY

_RUN_DAY = re.compile(
    r"(?:run )?day ?(\d{1,12})(?: (\d{1,12})h(?:\+(\d{1,12}))?)?", re.ASCII | re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class WallClock:
    """A wall clock's times, in one zone. `real_time` is what the caller said that now is."""

    beginning: int
    zone: tzinfo
    real_time: int | None = None
    steady_offset: str = ""

    @property
    def in_titles(self) -> str:
        """UTC or a steady offset is named once, above a column. Any other is on every time."""
        if self.zone is UTC:
            return " (UTC)"
        return f" ({self.steady_offset})" if self.steady_offset else ""

    def for_table(self, start: int, stop: int) -> "WallClock":
        """This clock with a steady offset, if the zone keeps one from `start` to `stop`."""
        if self.zone is UTC or stop - start > _LONGEST_STEADY_SPAN:
            return self
        offsets = {self.iso(t)[19:] for t in (*range(start, stop, DAY), stop)}
        return replace(self, steady_offset=offsets.pop()) if len(offsets) == 1 else self

    def read(self, keyword: str, value: object) -> int:
        return as_wall_time(keyword, value, self.zone, self.real_time)

    def full(self, t: int) -> str:
        """A time for a sentence: "Sun 2026-10-25 02:00 +02:00"."""
        if not (iso := self.iso(t)):
            return self.cell(t)
        shown = SpeltTime(f"{self.cell(t)} UTC" if self.zone is UTC else self.cell(t))
        shown.iso = iso
        return shown

    def cell(self, t: int) -> str:
        """A time for a column whose title ends with `in_titles`."""
        moment = to_datetime(t, self.zone)
        if moment is None:
            return f"t={t}"
        iso = moment.isoformat(" ")
        shown = f"{WEEKDAYS[moment.weekday()]} {iso[: 19 if moment.second else 16]}"
        in_title = self.zone is UTC or iso[19:] == self.steady_offset
        return shown if in_title else f"{shown} {iso[19:]}"

    def local(self, t: int) -> str:
        """A time whose zone is named nearby. Only an hour that comes twice shows its offset."""
        moment = to_datetime(t, self.zone)
        if moment is None:
            return f"t={t}"
        if moment.utcoffset() != moment.replace(fold=1 - moment.fold).utcoffset():
            return self.cell(t)
        return " ".join(self.cell(t).split()[:3])

    def short(self, t: int, with_year: bool) -> str:
        """A `local` time, less either the weekday or the year: "Sun 25 Oct 14:00"."""
        weekday, _, rest = (shown := self.local(t)).partition(" ")
        if not rest:
            return shown
        return (
            rest if with_year else f"{weekday} {rest[8:10]} {MONTHS[int(rest[5:7]) - 1]}{rest[10:]}"
        )

    def near(self, t: int, neighbour: int) -> str:
        """Just the weekday and time, where a neighbouring cell supplies the rest."""
        shown = self.cell(t)
        moment, other = to_datetime(t, self.zone), to_datetime(neighbour, self.zone)
        same_offset = moment and other and moment.utcoffset() == other.utcoffset()
        if not same_offset or abs(t - neighbour) >= 6 * DAY:
            return shown
        weekday, _, time_of_day, *_ = shown.split()
        return f"{weekday} {time_of_day}"

    def iso(self, t: int) -> str:
        """A time for CSV."""
        moment = to_datetime(t, self.zone)
        return moment.isoformat() if moment else ""

    def option(self, t: int) -> str:
        """What to type after --at."""
        return self.iso(t).replace("+00:00", "Z") or f"@{t}"


@dataclass(frozen=True, slots=True)
class TickClock:
    """A game clock's times, by the days of one run.

    If that run `is_one_of_many`, which land in other months, a run day names no one tick.
    """

    run: Run
    is_one_of_many: bool = False

    in_titles = ""

    @property
    def beginning(self) -> int:
        return self.run.epoch_tick

    def for_table(self, start: int, stop: int) -> "TickClock":
        return self

    def read(self, keyword: str, value: object) -> int:
        """An absolute tick, or a run day as `cell` shows it: "day 3 16h+40"."""
        if not (found := run_day_in(value)):
            return as_tick(keyword, value)
        day, hour, tick = map(int, found.groups("0"))
        calendar = self.run.calendar
        if self.is_one_of_many:
            help = "Write @N for an absolute tick, or name a landing."
            raise QuestionError("Each seed lands in a month of its own here.", help, keyword)
        if hour >= calendar.hours_per_day or tick >= calendar.ticks_per_hour:
            raise QuestionError(
                f"{quoted(found[0])} is not a time of day here.",
                f"A day has {calendar.hours_per_day} hours and an hour {calendar.ticks_per_hour} "
                "ticks, each counted from 0.",
                keyword,
            )
        since_landing = (day - 1) * calendar.ticks_per_day + hour * calendar.ticks_per_hour + tick
        return as_tick(keyword, self.run.absolute(RunTick(since_landing)))

    def full(self, t: int) -> str:
        return f"run {self.cell(t)} ({self.date(t)}; tick {t})"

    def cell(self, t: int) -> str:
        """The run day and the hour, with any ticks past the hour: "day 3 06h+20"."""
        date = self._date_at(t)
        past = f"+{date.tick}" if date.tick else ""
        return f"day {self.run.day(self.run.relative(AbsoluteTick(t)))} {date.hour:02}h{past}"

    def near(self, t: int, neighbour: int) -> str:
        return self.cell(t)

    def date(self, t: int) -> str:
        date = self._date_at(t)
        return f"{date.season} Y{date.year} M{date.month} D{date.day}"

    def iso(self, t: int) -> str:
        return f"{self.cell(t)}, {self.date(t)}"

    def option(self, t: int) -> str:
        return f"@{t}"

    def _date_at(self, t: int) -> GameDate:
        return self.run.calendar.date_at(AbsoluteTick(t))


Clock = WallClock | TickClock


def run_day_in(value: object) -> re.Match[str] | None:
    """The day, hour and tick of a time that counts from the landing, if it is one."""
    return _RUN_DAY.fullmatch(value.strip()) if isinstance(value, str) else None


def month_of_landing(run: Run) -> int:
    return run.calendar.date_at(run.epoch_tick).month


def save_words(world: World, clock: Clock) -> str:
    """Which save a world stands for: the one that was picked, or else the launch-day one."""
    if world.save is None:
        return "the launch-day save, which updates on time"
    created, late = world.save
    updates = f"{world.units.spell(late)} late" if late else "on time"
    return Words("the save created ", clock.full(created), f", which updates {updates}")
