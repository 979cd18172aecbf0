"""How a world's times are read from options and shown to people."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, timedelta, tzinfo

from game_calendar import AbsoluteTick, GameDate, Run
from tide.config.durations import DAY, HOUR
from tide.config.times import WEEKDAYS, parse_t, parse_time, read_zone, to_datetime, to_seconds
from tide.source import BadValue
from tide.source.values import quoted

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_LONGEST_STEADY_SPAN = 1000 * DAY


def real_now() -> int:
    """The one place that reads the real clock."""
    return int(time.time())


def parse_zone(name: str | None) -> tzinfo:
    if name and name.lower() == "local":
        import tzlocal

        try:
            return tzlocal.get_localzone()
        except (LookupError, ValueError, OSError):
            help = 'Name the zone, as in "Europe/Amsterdam".'
            raise BadValue("This machine's time zone is not one that has a name.", help) from None
    return UTC if name is None else read_zone(name)


@dataclass(frozen=True, slots=True)
class WallClock:
    beginning: int
    zone: tzinfo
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

    def parse(self, text: str) -> int:
        return parse_time(text, self.zone, real_now())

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

    def axis(self, start: int, stop: int, most: int) -> list[tuple[int, str]]:
        """Up to `most` evenly spaced round times in a span, each with a short name."""
        step = _round_step((stop - start) / most, HOUR, DAY)
        first = to_datetime(start, self.zone)
        if first is None or to_datetime(stop + step + 2 * DAY) is None:
            return [(start, f"t={start}")]
        moment = first.replace(hour=0, minute=0, second=0)
        if step >= DAY and to_seconds(moment) < start:
            moment += timedelta(days=1)
        marks, month = {}, None
        while (t := to_seconds(moment)) < stop:
            if t >= start and (moment.hour or moment.minute):
                marks[t] = f"{moment:%H:%M}"
            elif t >= start:
                weekday = f"{WEEKDAYS[moment.weekday()]} {moment.day}"
                marks[t] = (
                    weekday if moment.month == month else f"{moment.day} {MONTHS[moment.month - 1]}"
                )
                month = moment.month
            moment += timedelta(seconds=step)
        return list(marks.items())


@dataclass(frozen=True, slots=True)
class TickClock:
    run: Run
    in_titles = ""

    @property
    def beginning(self) -> int:
        return self.run.epoch_tick

    def for_table(self, start: int, stop: int) -> "TickClock":
        return self

    def parse(self, text: str) -> int:
        if (t := parse_t(text)) is None:
            raise BadValue(
                f"{quoted(text)} is not a tick, and this world is on a game clock, where real "
                "dates mean nothing.",
                "Use --tick N for ticks since landing, --day D for a run day, or @N for an "
                "absolute tick.",
            )
        return t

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

    def axis(self, start: int, stop: int, most: int) -> list[tuple[int, str]]:
        calendar = self.run.calendar
        step = _round_step((stop - start) / most, calendar.ticks_per_hour, calendar.ticks_per_day)
        marks = range(start + (self.beginning - start) % step, stop, step)
        return [(t, self.cell(t).removesuffix(" 00h")) for t in marks]

    def _date_at(self, t: int) -> GameDate:
        return self.run.calendar.date_at(AbsoluteTick(t))


Clock = WallClock | TickClock


def _round_step(least: float, hour: int, day: int) -> int:
    within_day = [hour * twelfths // 12 for twelfths in (1, 3, 6, 12, 24, 36, 72, 144)]
    steps = [step for step in within_day if 0 < step < day] + [n * day for n in (1, 2, 3, 4, 5, 7)]
    return next((step for step in steps if step >= least), -int(-least // (7 * day)) * 7 * day)
