"""Durations as logs write them: 5400, 90.5, 1:30:00, 1h 30m or PT1H30M."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tide.config.durations import DAY, HOUR, MINUTE
from tide.planning.players.arrays import Integers, Texts
from tide.planning.players.log.moments import EMPTY, LATEST, NOTHING, UNREADABLE
from tide.planning.players.log.shapes import by_shape, number_at

UNITS = {
    "microseconds": 1e-6,
    "milliseconds": 0.001,
    "seconds": 1,
    "minutes": MINUTE,
    "hours": HOUR,
    "days": DAY,
}
UNIT_WORDS = {
    **dict.fromkeys(("us", "usec", "micros", "microseconds"), "microseconds"),
    **dict.fromkeys(("ms", "msec", "msecs", "millis", "milliseconds"), "milliseconds"),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), "seconds"),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), "minutes"),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), "hours"),
    **dict.fromkeys(("d", "day", "days"), "days"),
}

_NO_UNIT = "names no unit, so it is read as seconds"
_NUMBER = r"0+(?:[.,]0*)?|[.,]0+"
_WORDED = re.compile(rf"({_NUMBER}) *([a-z]+?)(?:t|,? *)(?=0|$)")
_CLOCK = re.compile(r"(0+):(00)(?::(00(?:[.,]0+)?))?")
_GROUPED = re.compile(r"0{1,3}(?P<mark>[.,' ]) {0,2}000(?:(?P=mark) {0,2}000)*(?P<rest>[.,]0+)?")


class Spelling(NamedTuple):
    """The seconds that each digit's place is worth, and what had to be assumed, if anything."""

    worths: dict[int, float]
    assumed: str = ""
    exponent: tuple[int, int] | None = None


def read_lengths(
    texts: Texts, unit: str | None, decimal_mark: str
) -> tuple[Integers, dict[str, None]]:
    """Whole seconds, and the assumptions made."""
    seconds = np.full(len(texts), UNREADABLE)
    assumptions: dict[str, None] = {}
    for shape, cells, digits in by_shape(texts):
        if NOTHING.fullmatch(shape):
            seconds[cells] = EMPTY
        elif spelling := spelling_of(shape, unit, decimal_mark):
            total = sum(digits[:, place] * float(worth) for place, worth in spelling.worths.items())
            if spelling.exponent:
                power = np.minimum(number_at(digits, spelling.exponent), 99)
                total = total * 10.0 ** (-power if "e-" in shape else power)
            seconds[cells] = np.where(np.abs(total) < LATEST, np.rint(total), UNREADABLE)
            if spelling.assumed:
                assumptions[spelling.assumed] = None
    return seconds, assumptions


@lru_cache(maxsize=4096)
def spelling_of(shape: str, unit: str | None = None, decimal_mark: str = ".") -> Spelling | None:
    if len(shape) > 60:
        return None
    if shape.startswith("-") and "e" not in shape:
        positive = spelling_of(shape[1:], unit, decimal_mark)
        return positive and Spelling({at + 1: -worth for at, worth in positive.worths.items()})
    if found := re.fullmatch(r"(0(?:[.,]0+)?)e[+-]?(0{1,3})", shape):
        worths = _worths(shape, found.span(1), UNITS[unit or "seconds"])
        return Spelling(worths, "" if unit else _NO_UNIT, exponent=found.span(2))
    grouped = _GROUPED.fullmatch(shape)
    if not grouped and not re.fullmatch(_NUMBER, shape):
        return _with_units(shape, unit)
    assumed = "" if unit else _NO_UNIT
    point = None
    if grouped and grouped["rest"]:
        point = grouped.start("rest")
    elif grouped and (grouped["mark"] != decimal_mark or shape.count(grouped["mark"]) > 1):
        point = len(shape)
        if grouped["mark"] in ".," and shape.count(grouped["mark"]) == 1:
            assumed = assumed or f"has numbers like 1{grouped['mark']}500, which is read as 1500"
    return Spelling(_worths(shape, (0, len(shape)), UNITS[unit or "seconds"], point), assumed)


def _with_units(shape: str, unit: str | None) -> Spelling | None:
    worths: dict[int, float] = {}
    place = len(shape) - len(shape.removeprefix("p").removeprefix("t"))
    while (found := _WORDED.match(shape, place)) and found[2] in UNIT_WORDS:
        worths |= _worths(shape, found.span(1), UNITS[UNIT_WORDS[found[2]]])
        place = found.end()
    if place == len(shape):
        return Spelling(worths) if worths else None
    if not (clock := _CLOCK.fullmatch(shape, place)):
        return None
    largest = MINUTE if not clock[3] and unit in ("minutes", "seconds") else HOUR
    for part in (1, 2, 3):
        worths |= _worths(shape, clock.span(part), largest / 60 ** (part - 1))
    is_doubtful = not clock[3] and not unit
    return Spelling(worths, "has times like 1:30, which is read as 90m" if is_doubtful else "")


def _worths(
    shape: str, span: tuple[int, int], unit: float, point: int | None = None
) -> dict[int, float]:
    if point is None:
        point = next((place for place in range(*span) if shape[place] in ".,"), span[1])
    places = [place for place in range(*span) if shape[place] == "0"]
    whole_digits = sum(place < point for place in places)
    return {place: unit * 10.0 ** (whole_digits - 1 - n) for n, place in enumerate(places)}
