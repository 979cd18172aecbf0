"""A source of ticks. It knows no calendar."""

from fractions import Fraction
from functools import lru_cache

from game_calendar.ticks import RunTick, whole

Real = int | float | Fraction


class GameClock:
    """Turns real seconds into whole ticks, and carries the remainder exactly.

    `ticks_per_second` is above 0 and `speed` is 0 or more, or it raises `ValueError`.

    >>> clock = GameClock(ticks_per_second=10, speed=2)
    >>> clock.advance(0.125), clock.advance(0.125), clock.now
    (2, 3, 5)
    """

    def __init__(self, ticks_per_second: Real = 10, speed: Real = 1) -> None:
        self._now = 0
        self._accumulator = Fraction(0)
        self.ticks_per_second = ticks_per_second
        self.speed = speed

    @property
    def now(self) -> RunTick:
        return RunTick(self._now)

    @property
    def ticks_per_second(self) -> Real:
        """Fixed from the first tick until a reset, or a replay would come out differently."""
        return self._ticks_per_second

    @ticks_per_second.setter
    def ticks_per_second(self, rate: Real) -> None:
        if self._now:
            raise ValueError("ticks_per_second is fixed once the clock has ticked; reset() first")
        if _exact(rate) <= 0:
            raise ValueError(f"ticks_per_second is {rate}; it must be more than 0")
        self._ticks_per_second = rate

    @property
    def speed(self) -> Real:
        """A multiplier that may change at any time; 0 pauses."""
        return self._speed

    @speed.setter
    def speed(self, speed: Real) -> None:
        if _exact(speed) < 0:
            raise ValueError(f"speed is {speed}; time does not run backward")
        self._speed = speed

    def advance(self, real_seconds: Real) -> int:
        """Let real time pass, and return how many ticks that made.

        Raises `ValueError` if the time is negative, or not finite.
        """
        if real_seconds < 0:
            raise ValueError(f"cannot advance by {real_seconds} s; time does not run backward")
        ticks, self._accumulator = divmod(self._accumulator + _exact(real_seconds) * self._rate, 1)
        self._now += ticks
        return ticks

    def reset(self) -> None:
        """Back to tick 0, for a new run. The rate and the speed stay."""
        self._now = 0
        self._accumulator = Fraction(0)

    def real_seconds(self, ticks: int) -> Fraction:
        """How long so many ticks take to play at the present speed.

        Raises `ValueError` while the clock is paused.

        >>> GameClock().real_seconds(72_000) / 3600
        Fraction(2, 1)
        """
        if not self._rate:
            raise ValueError("the clock is paused, so no tick ever comes; set a speed above 0")
        return whole(ticks) / self._rate

    @property
    def _rate(self) -> Fraction:
        return _exact(self._ticks_per_second) * _exact(self._speed)


@lru_cache(maxsize=32, typed=True)
def _exact(number: Real) -> Fraction:
    """A float stands for the simple fraction that it rounds from, so 60 × (1/60) is 1."""
    if not isinstance(number, float):
        return Fraction(whole(number))
    written = Fraction(str(number))
    simple = written.limit_denominator(1_000_000)
    return simple if float(simple) == number else written
