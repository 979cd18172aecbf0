"""The game's generator, sfc32, and the draws made from it."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
DiceState = tuple[int, int, int, int]

_WORD = 0xFFFFFFFF


def seeded(seed: int) -> DiceState:
    a = _mix(seed)
    b = _mix(a)
    c = _mix(b)
    return a, b, c, _mix(c)


def _mix(x: int) -> int:
    """One step of splitmix32."""
    x = (x + 0x9E3779B9) & _WORD
    x = ((x ^ (x >> 16)) * 0x85EBCA6B) & _WORD
    x = ((x ^ (x >> 13)) * 0xC2B2AE35) & _WORD
    return x ^ (x >> 16)


class Dice:
    """A generator in use. Its `state` is all there is to save."""

    __slots__ = ("state",)

    def __init__(self, state: DiceState) -> None:
        self.state = state

    def below(self, n: int) -> int:
        """One roll, as floor(roll × n), in whole numbers."""
        a, b, c, d = self.state
        t = (a + b + d) & _WORD
        self.state = b ^ (b >> 9), 9 * c & _WORD, ((c << 21 | c >> 11) + t) & _WORD, d + 1 & _WORD
        return t * n >> 32

    def roll(self) -> float:
        return self.below(2**32) / 2**32

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        pile = list(items)
        a, b, c, d = self.state
        for i in range(len(pile) - 1, 0, -1):
            # `below`, written out: shuffles make most of a game's rolls.
            t = (a + b + d) & _WORD
            a, b, c = b ^ (b >> 9), 9 * c & _WORD, ((c << 21 | c >> 11) + t) & _WORD
            d += 1
            j = t * (i + 1) >> 32
            pile[i], pile[j] = pile[j], pile[i]
        self.state = a, b, c, d & _WORD
        return tuple(pile)

    def picks(self, items: Sequence[T], count: int) -> tuple[T, ...]:
        """Up to `count` different items, with one roll each."""
        left = list(items)
        return tuple([left.pop(self.below(len(left))) for _ in range(min(count, len(left)))])
