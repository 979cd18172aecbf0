"""Ticks to dates and back. A date is a projection of a tick: nothing adds to one."""

from dataclasses import dataclass
from typing import Literal

from game_calendar.ticks import AbsoluteTick, make_whole, whole


@dataclass(frozen=True, slots=True)
class GameDate:
    """Years, months and days count from 1; hours, and ticks within the hour, from 0.

    `month` is its place in the year, and `part` its place in the season: early, mid or late.

    >>> GameCalendar().date_at(AbsoluteTick(12_610))
    GameDate(year=1, season='spring', part='mid', month=2, day=1, hour=12, tick=10, phase='day')
    """

    year: int
    season: str
    part: str
    month: int
    day: int
    hour: int
    tick: int
    phase: Literal["day", "night"]


@dataclass(frozen=True, slots=True)
class GameCalendar:
    """The units of game time. None of them depends on ticks per second.

    Each count is 1 or more, there is at least one season, and `daylight` runs from its first hour
    up to its second, within the day. Anything else raises `ValueError`.

    >>> GameCalendar(days_per_month=28).ticks_per_month
    33600
    """

    ticks_per_hour: int = 50
    hours_per_day: int = 24
    days_per_month: int = 10
    months_per_season: int = 3
    seasons: tuple[str, ...] = ("spring", "summer", "autumn", "winter")
    daylight: tuple[int, int] = (6, 18)

    def __post_init__(self) -> None:
        units = ("ticks_per_hour", "hours_per_day", "days_per_month", "months_per_season")
        make_whole(self, *units)
        for unit in units:
            if getattr(self, unit) < 1:
                raise ValueError(f"{unit} is {getattr(self, unit)}; it must be at least 1")
        if not self.seasons:
            raise ValueError("a year needs at least one season")
        dawn, dusk = map(whole, self.daylight)
        object.__setattr__(self, "daylight", (dawn, dusk))
        if not 0 <= dawn <= dusk <= self.hours_per_day:
            raise ValueError(
                f"daylight from hour {dawn} to {dusk} is not within a day of "
                f"{self.hours_per_day} hours"
            )

    @property
    def ticks_per_day(self) -> int:
        return self.ticks_per_hour * self.hours_per_day

    @property
    def ticks_per_month(self) -> int:
        return self.ticks_per_day * self.days_per_month

    @property
    def ticks_per_season(self) -> int:
        return self.ticks_per_month * self.months_per_season

    @property
    def ticks_per_year(self) -> int:
        return self.ticks_per_season * len(self.seasons)

    @property
    def months_per_year(self) -> int:
        return self.months_per_season * len(self.seasons)

    def date_at(self, absolute_tick: AbsoluteTick) -> GameDate:
        """The date of any tick. Negative ticks fall in year 0 and earlier.

        >>> date = GameCalendar().date_at(AbsoluteTick(-1))
        >>> date.year, date.part, date.season, date.day, date.hour
        (0, 'late', 'winter', 10, 23)
        """
        hours, tick = divmod(whole(absolute_tick), self.ticks_per_hour)
        days, hour = divmod(hours, self.hours_per_day)
        months, day = divmod(days, self.days_per_month)
        year, month = divmod(months, self.months_per_year)
        part, season = self.season_of(month + 1)
        dawn, dusk = self.daylight
        phase: Literal["day", "night"] = "day" if dawn <= hour < dusk else "night"
        return GameDate(year + 1, season, part, month + 1, day + 1, hour, tick, phase)

    def tick_at(self, date: GameDate) -> AbsoluteTick:
        """The exact inverse of `date_at`. Raises `ValueError` if the calendar has no such date.

        >>> calendar = GameCalendar()
        >>> calendar.tick_at(calendar.date_at(AbsoluteTick(-7)))
        -7
        """
        return self.tick_of(date.year, date.month, date.day, date.hour, date.tick)

    def tick_of(
        self, year: int, month: int = 1, day: int = 1, hour: int = 0, tick: int = 0
    ) -> AbsoluteTick:
        """The tick of a date in any year. Months and days count from 1; hours and ticks from 0.

        Raises `ValueError`, with the range, if the calendar has no such date.

        >>> GameCalendar().tick_of(2, month=1, day=2)
        145200
        """
        year, month, day, hour, tick = map(whole, (year, month, day, hour, tick))
        for unit, value, first, last in (
            ("month", month, 1, self.months_per_year),
            ("day", day, 1, self.days_per_month),
            ("hour", hour, 0, self.hours_per_day - 1),
            ("tick", tick, 0, self.ticks_per_hour - 1),
        ):
            if not first <= value <= last:
                raise ValueError(f"there is no {unit} {value}: {unit}s run from {first} to {last}")
        return AbsoluteTick(
            (year - 1) * self.ticks_per_year
            + (month - 1) * self.ticks_per_month
            + (day - 1) * self.ticks_per_day
            + hour * self.ticks_per_hour
            + tick
        )

    def season_of(self, month: int) -> tuple[str, str]:
        """A month's part and season. The first is early, the last late, and any other mid.

        Months run from 1 to `months_per_year`; a later one raises `IndexError`.

        >>> GameCalendar().season_of(12)
        ('late', 'winter')
        """
        season, place = divmod(whole(month) - 1, self.months_per_season)
        if self.months_per_season == 1 or 0 < place < self.months_per_season - 1:
            return "mid", self.seasons[season]
        return "late" if place else "early", self.seasons[season]

    def month_named(self, name: str) -> int:
        """The first month that is called, say, "late winter", or just "winter", in any case.

        Raises `ValueError` if none is.

        >>> GameCalendar().month_named("Late Winter")
        12
        """
        wanted = _plain(name)
        last = self.months_per_season
        for place, season in enumerate(self.seasons):
            for month in (1, min(2, last), last):
                number = place * last + month
                part, _ = self.season_of(number)
                if wanted in (_plain(season), _plain(f"{part} {season}")):
                    return number
        raise ValueError(f"no month is called {name!r}")


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("-", " ").split())
