"""Seeds as people write them."""

import re

from tide.schedule.hashing import MASK
from tide.source import BadValue
from tide.source.values import quoted

_SEED = re.compile(r"([+-]?)(?:0x([0-9a-f]{1,100})|([0-9]{1,100}))")


def read_seed(value: object) -> int:
    """A decimal, negative or 0x seed within 64 bits, as its unsigned value."""
    if isinstance(value, str) and (found := _SEED.fullmatch(value.strip().lower())):
        sign, hexadecimal, decimal = found.groups()
        value = int(sign + hexadecimal, 16) if hexadecimal else int(sign + decimal)
    if isinstance(value, bool) or not isinstance(value, int):
        raise BadValue(
            f"{quoted(value)} is not a seed.", "Use a whole number, such as 42, -7 or 0x2A."
        )
    if not -(1 << 63) <= value <= MASK:
        raise BadValue(
            f"The seed is {quoted(value)}, which does not fit in 64 bits.",
            f"Use one from {-(1 << 63)} to {MASK}.",
        )
    return value & MASK
