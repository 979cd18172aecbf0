"""StableHash64 (F0) and the seeded shuffle. Any change here breaks every save."""

from collections.abc import Iterable
from typing import TypeVar

from tide.common.arguments import as_integer
from tide.common.errors import QuestionError

MASK = (1 << 64) - 1
GOLDEN = 0x9E3779B97F4A7C15
MULTIPLIER = 0xBF58476D1CE4E5B9

SALT_SOCKETS = 1
SALT_DECK = 2
SALT_REPEAT = 3
SALT_OVERLAP = 4
SALT_VARIATION = 5
SALT_LANDING = 6

T = TypeVar("T")


def mix(state: int, part: int) -> int:
    """Fold one more part into a hash. A negative part counts as its two's complement."""
    state ^= (part + GOLDEN + (state << 6) + (state >> 2)) & MASK
    state = state * MULTIPLIER & MASK
    return state ^ state >> 31


def stable_hash(seed: int, *parts: int) -> int:
    """The game's hash, StableHash64(seed, parts), from 0 to 2^64 - 1.

    The seed and each part may be any integer, and wrap to 64 bits. With no parts, or one
    that is not an integer, it raises `QuestionError`.

    >>> stable_hash(123456789, 2, 5)
    14033465927329997495
    """
    if not parts:
        raise QuestionError("A hash needs at least one part, or two kinds of draw could collide.")
    state = ((seed if type(seed) is int else as_integer("seed", seed)) & MASK) ^ GOLDEN
    for part in parts:
        state = mix(state, part if type(part) is int else as_integer("parts", part))
    return state


def shuffle(items: Iterable[T], prefix: int) -> tuple[T, ...]:
    """Fisher-Yates, where draw i is the hash `prefix` with i as its last part."""
    cards = list(items)
    for i in range(len(cards) - 1, 0, -1):
        j = mix(prefix, i) % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return tuple(cards)


def socket_slots(seed: int, sockets: int) -> tuple[int, ...]:
    """F1: each socket's slot in the cycle. Its offset is that many slot widths."""
    return shuffle(range(sockets), stable_hash(seed, SALT_SOCKETS))


def variation_seed(seed: int, socket: int, cycle: int) -> int:
    """F5: the seed from which the game dresses one docking."""
    return mix(mix(mix((seed & MASK) ^ GOLDEN, socket), cycle), SALT_VARIATION)
