"""A run: one contract, begun somewhere on the calendar."""

from dataclasses import dataclass

from game_calendar.dates import GameCalendar, GameDate
from game_calendar.ticks import AbsoluteTick, RunTick, make_whole, whole


@dataclass(frozen=True, slots=True)
class Run:
    """Run days and months count from 1 at the landing, and go on past the contract's end.

    `epoch_tick` is the absolute tick of the landing. `contract_days` is 1 or more, or it raises
    `ValueError`. Every method takes any tick or day, before the landing too.

    >>> run = Run(GameCalendar(), epoch_tick=AbsoluteTick(132_000))
    >>> now = RunTick(24_000)
    >>> run.day(now), run.hud(now), run.date(now).season, run.ticks_until(45, now)
    (21, 'Month 3 of 6', 'spring', 28800)
    """

    calendar: GameCalendar
    epoch_tick: AbsoluteTick
    contract_days: int = 60

    def __post_init__(self) -> None:
        make_whole(self, "epoch_tick", "contract_days")
        if self.contract_days < 1:
            raise ValueError(f"contract_days is {self.contract_days}; it must be at least 1")

    @property
    def contract_ticks(self) -> int:
        return self.contract_days * self.calendar.ticks_per_day

    @property
    def months(self) -> int:
        """The months of the contract, counting a last one that is only begun."""
        return -(-self.contract_days // self.calendar.days_per_month)

    def absolute(self, now: RunTick) -> AbsoluteTick:
        """The one crossing from run time to calendar time."""
        return AbsoluteTick(self.epoch_tick + whole(now))

    def relative(self, absolute_tick: AbsoluteTick) -> RunTick:
        """The inverse of `absolute`."""
        return RunTick(whole(absolute_tick) - self.epoch_tick)

    def date(self, now: RunTick) -> GameDate:
        return self.calendar.date_at(self.absolute(now))

    def day(self, now: RunTick) -> int:
        """The run day, which is 1 at the landing."""
        return whole(now) // self.calendar.ticks_per_day + 1

    def month(self, now: RunTick) -> int:
        """The month of the contract, which is 1 at the landing."""
        return whole(now) // self.calendar.ticks_per_month + 1

    def hud(self, now: RunTick) -> str:
        """What the player sees: "Month 3 of 6"."""
        return f"Month {self.month(now)} of {self.months}"

    def start_of(self, day: int) -> RunTick:
        """The first tick of a run day."""
        return RunTick((whole(day) - 1) * self.calendar.ticks_per_day)

    def ticks_until(self, day: int, now: RunTick) -> int:
        """From now to the first tick of a run day: negative once that day has begun."""
        return self.start_of(day) - whole(now)

    def ticks_left(self, now: RunTick) -> int:
        """To the end of the contract: negative once it is over."""
        return self.contract_ticks - whole(now)
