"""Seeds as people write them."""

from tide.schedule.hashing import MASK
from tide.source import BadValue
from tide.source.values import integer_written, quoted


def read_seed(value: object) -> int:
    """A decimal, negative or 0x seed within 64 bits, as its unsigned value."""
    if (seed := integer_written(value)) is None:
        raise BadValue(
            f"{quoted(value)} is not a seed.", "Use a whole number, such as 42, -7 or 0x2A."
        )
    if not -(1 << 63) <= seed <= MASK:
        raise BadValue(
            f"The seed is {quoted(seed)}, which does not fit in 64 bits.",
            f"Use one from {-(1 << 63)} to {MASK}.",
        )
    return seed & MASK
