"""The values that a key is to take, from lists and ranges such as "1,2,4" and "36h..60h:4h"."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from tide.common.arguments import one_or_many
from tide.config.arguments import as_duration, as_wall_time
from tide.config.durations import DAY, WALL_UNITS, Units
from tide.config.times import parse_time, spell_time
from tide.planning.asking import notes
from tide.planning.asking.notes import Note
from tide.planning.asking.ranges import stepped
from tide.source import BadValue
from tide.source.values import quoted

MOST_ROWS = 400

_NUMBER = re.compile(r"[-+]?([0-9]{1,30}(\.[0-9]{0,15})?|\.[0-9]{1,15})")
_HEX = re.compile("0[xX][0-9a-fA-F]{1,16}")
_ONE_UNIT = re.compile("[0-9]+( ?[A-Za-z]+)")


class Value(NamedTuple):
    """One value, as `--set` would take it. `size` places it on an axis, if it is a quantity."""

    text: str
    size: Decimal | int | None


class _Scale(NamedTuple):
    """How the ends and the step of one range become whole numbers, and those become text."""

    read: Callable[[str], int]
    read_step: Callable[[str], int]
    usual_step: int
    spell: Callable[[int], str]


def read_key_values(
    given: object, units: Units, usual_step: int | None
) -> tuple[list[Value], list[Note]]:
    """Each value once, with quantities in ascending order; and a note on each end passed over.

    `usual_step` is for a range of durations that names none.
    """
    texts, doubts = [], []
    for item in _items(given) if isinstance(given, str) else map(_as_text, _at_most(given)):
        if not (isinstance(given, str) and ".." in item and item[0] not in "\"'[{"):
            texts.append(item)
            continue
        first, _, rest = (part.strip() for part in item.partition(".."))
        last, step = _last_and_step(rest)
        first, last = (str(int(x, 16)) if _HEX.fullmatch(x) else x for x in (first, last))
        scale = _scale_of(first, last, step, units, usual_step)
        stride = scale.read_step(step) if step else scale.usual_step
        if stride <= 0:
            raise BadValue(f"The step of {quoted(item)} is not more than 0.", "Give one that is.")
        sizes = stepped(item, scale.read(first), scale.read(last), stride, MOST_ROWS)
        texts += map(scale.spell, sizes)
        if scale.read(last) not in sizes:
            doubts.append(notes.end_passed_over("vary", item, last))
    if not texts:
        raise BadValue("There are no values here.", "Write them as in 1,2,4 or 36h..60h:4h.")
    values = [Value(text, _size_of(text, units)) for text in dict.fromkeys(texts)]
    are_alike = len({bool(_NUMBER.fullmatch(value.text)) for value in values}) == 1
    if not are_alike or any(value.size is None for value in values):
        return [value._replace(size=None) for value in values], doubts
    by_size = {value.size or 0: value for value in reversed(values)}
    return [by_size[size] for size in sorted(by_size)], doubts


def _items(text: str) -> Iterator[str]:
    """The parts between commas. A comma inside brackets or quotes parts nothing."""
    start = depth = 0
    for mark in re.finditer(r"""(?<!\w)'[^']*'|"(?:\\.|[^"\\])*"|[][{},]|$""", text):
        depth += (mark[0] in ("[", "{")) - (mark[0] in ("]", "}"))
        if (mark[0] == "," and depth <= 0) or not mark[0]:
            if item := text[start : mark.start()].strip():
                yield item
            start = mark.end()


def _at_most(given: object) -> list[object]:
    if isinstance(given, range) and given[MOST_ROWS:]:
        raise BadValue(f"This has more than the limit of {MOST_ROWS} values.", "Give fewer.")
    return list(one_or_many(given))


def _as_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case timedelta():
            return WALL_UNITS.spell(as_duration("vary", value, WALL_UNITS))
        case datetime():
            return spell_time(as_wall_time("vary", value))
        case list() | tuple():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).strip()


def _last_and_step(text: str) -> tuple[str, str]:
    """A time of day has colons of its own, so after a date a step must have a unit."""
    last, colon, step = (part.strip() for part in text.rpartition(":"))
    is_clock = _is_time(text) and re.fullmatch("[0-9.]+ ?(Z|UTC|[-+][0-9]+)?", step, re.IGNORECASE)
    return (last, step) if colon and not is_clock else (text, "")


def _is_time(text: str) -> bool:
    return bool(re.match("[0-9]{4}-[0-9]", text))


def _scale_of(first: str, last: str, step: str, units: Units, usual_step: int | None) -> _Scale:
    if _is_time(first):
        return _Scale(_read_time, WALL_UNITS.parse, DAY, _spell_moment)
    if all(map(_NUMBER.fullmatch, (first, last, step or "1"))):
        places = max(len(number.partition(".")[2]) for number in (first, last, step))

        def read(number: str) -> int:
            whole, _, part = number.partition(".")
            return int(whole + part.ljust(places, "0"))

        return _Scale(read, read, 1, lambda n: f"{Decimal(n).scaleb(-places):f}")
    units.parse(first)
    typed = _ONE_UNIT.fullmatch(first)
    unit = units.parse(f"1{typed[1]}") if typed else units.hour

    def spell(duration: int) -> str:
        is_whole = duration % unit == 0
        return f"{duration // unit}{typed[1]}" if typed and is_whole else units.spell(duration)

    return _Scale(units.parse, units.parse, usual_step or unit, spell)


def _read_time(text: str) -> int:
    return parse_time(text, UTC, None)


def _spell_moment(t: int) -> str:
    return spell_time(t).removesuffix("T00:00:00Z")


def _size_of(text: str, units: Units) -> Decimal | int | None:
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    with suppress(BadValue):
        return _read_time(text) if _is_time(text) else units.parse(text)
    return None
