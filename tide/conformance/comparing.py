"""Whether an engine's answer is the expected one, and if not, where it differs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tide.config.export import Json
from tide.conformance.layers import Bits
from tide.schedule.hashing import MASK

TOLERANCE = 1e-9
EXACT_IN_A_DOUBLE = 1 << 53

_WHOLE = re.compile(r"([+-]?[0-9]{1,400})|0[xX]([0-9a-fA-F]{1,400})")


class Difference(NamedTuple):
    """`field` is a path into the answer, such as sockets[2].land; "" is the whole of it."""

    field: str
    expected: Json
    found: Json


def differences(expected: Json, found: Json, field: str = "") -> Iterator[Difference]:
    """A key that is left out counts as null, and a key of the engine's own is passed over."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, inner in expected.items():
            yield from differences(inner, found.get(key), f"{field}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for place, pair in enumerate(zip(expected, found, strict=True)):
            yield from differences(pair[0], pair[1], f"{field}[{place}]")
    elif not _same(expected, found):
        yield Difference(field, expected, found)


def agrees(expected: Json, found: Json) -> bool:
    return next(differences(expected, found), None) is None


def whole_number(value: Json) -> int | None:
    """From a JSON number, or from a string of digits or of hex."""
    if isinstance(value, str) and (written := _WHOLE.fullmatch(value.strip())):
        return int(written[1]) if written[1] else int(written[2], 16)
    return value if type(value) is int else None


def real_number(value: Json) -> float | None:
    try:
        return None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def _same(expected: Json, found: Json) -> bool:
    match expected:
        case bool():
            return found is expected
        case Bits():
            return whole_number(found) in (expected, signed(expected))
        case int():
            return whole_number(found) == expected
        case float():
            number = real_number(found)
            return number is not None and abs(number - expected) <= TOLERANCE
        case []:
            return found in (None, [], {})  # as some libraries write an empty list
    return bool(found == expected)


def signed(bits: int) -> int:
    """The same 64 bits, as two's complement."""
    return (bits + (1 << 63) & MASK) - (1 << 63)
