"""Ranges and lists of values in a question."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from tide.common.arguments import one_or_many
from tide.config.arguments import Duration, reading
from tide.schedule.hashing import MASK
from tide.source import BadValue
from tide.source.values import quoted, read_seed

# One value, a collection of them, or text such as "24h..60h:4h,72h".
Values = Duration | Iterable[Duration]


def read_values(given: Values, read: Callable[[Any], int], step: int, most: int) -> list[int]:
    if isinstance(given, str):
        return _parse_values(given, read, step, most)
    if isinstance(given, range) and given[most:]:
        raise BadValue(f"This has more than the limit of {most:,} values.", "Give fewer.")
    if not (values := sorted(set(map(read, one_or_many(given))))):
        raise BadValue("There are no values here.", "Give at least one.")
    return values


def _parse_values(text: str, read: Callable[[str], int], step: int, most: int) -> list[int]:
    """A list with commas, whose items are values or A..B or A..B:STEP, with B included."""
    values: set[int] = set()
    for item in text.split(","):
        span, _, stride = item.partition(":")
        first, dots, last = span.partition("..")
        ends = read(first), read(last if dots else first)
        values.update(stepped(item, *ends, (read(stride) if stride else step) or 1, most))
    return sorted(values)


def stepped(item: str, first: int, last: int, step: int, most: int) -> range:
    """The values of the range that is written as `item`, with `last` included."""
    some = range(first, last + 1, step)
    if not some or some[most:]:
        problem = f"has more than the limit of {most:,} values" if some else "runs backward"
        raise BadValue(f"{quoted(item)} {problem}.", "Write it as in 24h..60h:4h, or 2..4.")
    return some


def whole_number(least: int, most: int) -> Callable[[object], int]:
    def read(value: object) -> int:
        text = str(value)
        if not re.fullmatch("[0-9]{1,9}", text.strip()) or not least <= int(text) <= most:
            message = f"{quoted(text)} is not a whole number from {least} to {most:,}."
            raise BadValue(
                message, "Write one value, a list such as 1,2,4, or a range such as 1..4."
            )
        return int(text)

    return read


def parse_seed_range(text: str) -> list[range]:
    """A..B without B, as unsigned seeds in ascending order: any negative ones come last."""
    with reading("range"):
        first, dots, last = (part.strip() for part in text.partition(".."))
        if not dots:
            raise BadValue(f"{quoted(text)} is not a range.", "Write it as in 0..1000000.")
        start = _signed(first)
        stop = MASK + 1 if last.lower() in (str(MASK + 1), hex(MASK + 1)) else _signed(last)
        if not 0 < stop - start <= MASK + 1:
            message = (
                f"{quoted(text)} {'holds no seeds' if stop <= start else 'holds some seeds twice'}."
            )
            raise BadValue(message, "A..B runs from A up to but not including B.")
    parts = [range(max(start, 0), stop), range(start + MASK + 1, min(stop, 0) + MASK + 1)]
    return [part for part in parts if part]


def _signed(text: str) -> int:
    seed = read_seed(text)
    return seed - MASK - 1 if text.startswith("-") and seed else seed
