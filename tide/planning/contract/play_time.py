"""What questions about a contract share: a game clock, and its ticks as real time."""

from fractions import Fraction
from numbers import Real
from typing import NamedTuple, SupportsFloat

from game_calendar import GameClock
from tide.config.arguments import wrong_type
from tide.config.world import GameTime, World
from tide.schedule import QuestionError
from tide.source.values import quoted

# A number, or text such as "1.5x".
Speed = SupportsFloat | str


class PlayTime(NamedTuple):
    ticks_per_second: float
    speed: Fraction

    def seconds(self, ticks: int) -> Fraction:
        return GameClock(self.ticks_per_second, self.speed).real_seconds(ticks)


def needed_game(world: World) -> GameTime:
    if not isinstance(world, World):
        raise wrong_type("world", world, "what tide.load, tide.loads or tide.preset gives")
    if world.game is None:
        raise QuestionError(
            "This world is on a wall clock, so it has no calendar.",
            'Set kind = "ticks" under [clock], or try the colony preset.',
        )
    return world.game


def read_speed(speed: Speed) -> Fraction:
    if isinstance(speed, bool) or not isinstance(speed, Real | str):
        raise wrong_type("speed", speed, "a number")
    try:
        number = float(speed.lower().removesuffix("x") if isinstance(speed, str) else speed)
    except (ValueError, OverflowError):
        number = 0
    if not 0.001 <= number <= 1_000_000:
        message = f"{quoted(speed)} is not a speed from 0.001 to 1,000,000."
        raise QuestionError(message, "Write it as in 2 or 1.5x.", "speed")
    return Fraction(str(number))
