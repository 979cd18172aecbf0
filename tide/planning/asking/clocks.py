"""How a world's times are read from a question and shown to people."""

from dataclasses import dataclass, replace
from datetime import UTC, tzinfo

from game_calendar import AbsoluteTick, GameDate, Run
from tide.config.arguments import as_tick, as_wall_time
from tide.config.durations import DAY
from tide.config.times import WEEKDAYS, to_datetime

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_LONGEST_STEADY_SPAN = 1000 * DAY


@dataclass(frozen=True, slots=True)
class WallClock:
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
        """With a steady offset, if the zone keeps one from `start` to `stop`."""
        if self.zone is UTC or stop - start > _LONGEST_STEADY_SPAN:
            return self
        offsets = {self.iso(t)[19:] for t in (*range(start, stop, DAY), stop)}
        return replace(self, steady_offset=offsets.pop()) if len(offsets) == 1 else self

    def read(self, keyword: str, value: object) -> int:
        return as_wall_time(keyword, value, self.zone, self.real_time)

    def full(self, t: int) -> str:
        """For a sentence: "Sun 2026-10-25 02:00 +02:00"."""
        shown = self.cell(t)
        return f"{shown} UTC" if self.zone is UTC and not shown.startswith("t=") else shown

    def cell(self, t: int) -> str:
        """For a column whose title ends with `in_titles`."""
        moment = to_datetime(t, self.zone)
        if moment is None:
            return f"t={t}"
        iso = moment.isoformat(" ")
        shown = f"{WEEKDAYS[moment.weekday()]} {iso[: 19 if moment.second else 16]}"
        in_title = self.zone is UTC or iso[19:] == self.steady_offset
        return shown if in_title else f"{shown} {iso[19:]}"

    def local(self, t: int) -> str:
        """Where the zone is named nearby. Only an hour that comes twice shows its offset."""
        moment = to_datetime(t, self.zone)
        if moment is None:
            return f"t={t}"
        if moment.utcoffset() != moment.replace(fold=1 - moment.fold).utcoffset():
            return self.cell(t)
        return " ".join(self.cell(t).split()[:3])

    def short(self, t: int, with_year: bool) -> str:
        """Like `local`, less either the weekday or the year: "Sun 25 Oct 14:00"."""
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
        """For CSV."""
        moment = to_datetime(t, self.zone)
        return moment.isoformat() if moment else ""

    def option(self, t: int) -> str:
        """What to type after --at."""
        return self.iso(t).replace("+00:00", "Z") or f"@{t}"


@dataclass(frozen=True, slots=True)
class TickClock:
    run: Run
    in_titles = ""

    @property
    def beginning(self) -> int:
        return self.run.epoch_tick

    def for_table(self, start: int, stop: int) -> "TickClock":
        return self

    def read(self, keyword: str, value: object) -> int:
        return as_tick(keyword, value)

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
