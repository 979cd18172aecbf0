"""Times and durations as logs write them: ISO 8601, Unix time, spreadsheets' dates, 1:30:00, 1h
30m.

Cells are read by their shape: the text with every digit made 0. A log has millions of times but few
shapes, such as "00/00/0000 0:00 pm". A pattern is matched once for each shape, and says at which
places the digits of each field lie in all of its cells.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tide.config.durations import DAY, HOUR, MINUTE, UNIT_OF_WORD
from tide.config.times import MONTHS, hour_of_day
from tide.planning.players.logs.cells import Numbering, letters_of
from tide.planning.players.play import Integers, Texts
from tide.planning.sampling.draws import Flags

Digits = NDArray[np.uint8]

_ZERO = np.uint8(ord("0"))
_WIDE_SPACES = ("\u00a0".encode(), "\u2009".encode(), "\u202f".encode())


def by_shape(texts: Texts) -> Iterator[tuple[str, Integers | slice, Digits]]:
    """Each shape, which cells have it, and their digits, with a row for each cell."""
    letters = letters_of(texts)
    digits = letters - _ZERO
    digits *= digits < 10
    shapes = (letters - digits).view(texts.dtype).ravel()
    if shapes.tobytes() == shapes[:1].tobytes() * len(shapes):
        yield _spelt(shapes[0]), slice(None), digits
        return
    numbering = Numbering()
    numbers = numbering.of(shapes)
    order = np.argsort(numbers.astype(np.min_scalar_type(numbers.max())), kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(numbers))[:-1])
    for shape, cells in zip(numbering.texts, groups, strict=True):
        yield _spelt(shape), cells, digits[cells]


def shape_of(text: str) -> str:
    return _spelt(text.strip().encode().translate(bytes.maketrans(b"123456789", b"0" * 9)))


def number_at(digits: Digits, span: tuple[int, int]) -> NDArray[np.signedinteger]:
    """The number that each cell spells at these places; 0 if there are none."""
    places = range(*span)
    number: NDArray[np.signedinteger]
    number = np.zeros(len(digits), np.int32 if len(places) <= 4 else np.int64)
    for place in places:
        number *= 10
        number += digits[:, place]
    return number


def _spelt(shape: bytes) -> str:
    """A shape with a character for each byte, so that places in a match are places in the cell."""
    for space in _WIDE_SPACES:
        shape = shape.replace(space, b" " * len(space))
    return shape.lower().decode("latin-1")


# In place of a time or a duration. Both are far below any real one.
EMPTY, UNREADABLE = -(1 << 60), -(1 << 61)
NOTHING = re.compile(r"|-+|null|none|nil|nan|nat|n/?a|#n/a|\\n|undefined")

_FIRST_YEAR, _LAST_YEAR = 1970, 2199
_MONTH_STARTS = (
    np.arange(12 * (_LAST_YEAR + 1 - _FIRST_YEAR) + 1).astype("M8[M]").astype("M8[D]").astype(int)
)
LATEST = int(_MONTH_STARTS[-1]) * DAY
_MONTH_LENGTHS = np.diff(_MONTH_STARTS)
_SPREADSHEET_DAYS = range(36_526, 73_051)  # the years 2000 to 2099
_SPREADSHEET_UNIX_ZERO = 25_569

_MONTHS = [month.lower() for month in MONTHS]
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>0000|00)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_HALF = r"(?: *(?P<half>[ap])\.? ?m\.?)?"
TIME_OF_DAY = (
    rf"(?P<hour>00?)(?:[:.h](?P<minute>00)(?:[:.](?P<second>00)(?:[.,]0+)?)?|(?= *[ap])){_HALF}"
)
_PACKED_TIME = r"(?P<hour>00)(?P<minute>00)(?:(?P<second>00)(?:[.,]0+)?)?"
ZONE_NAME = r"[a-z]{1,4}t|utc|msk|wita?|wib|mes?z|[a-z]+(?:/[a-z_-]+)+"
_OFFSET = (
    r" *(?P<utc>z|utc|gmt)? *(?:(?P<sign>[+-])(?P<hours>00?)(?::?(?P<minutes>00))?"
    rf"(?: *(?:\[.*\]|\(.*\)|[a-z]+))?|(?<![a-z])[(\[]?(?P<zone>{ZONE_NAME})[)\]]?)?"
)
_DATES = (
    r"(?P<year>0000)[-/.] ?(?P<month>00?)[-/.] ?(?P<day>00?)\.?",
    rf"(?P<first>00?)[-/.] ?(?P<other>00?)[-/.] ?{_YEAR}",
    rf"{_DAY}[-/ ]*{_NAME}[-/, ]*{_YEAR}",
    rf"{_NAME}[-/ ]*{_DAY}[-/, ]+{_YEAR}",
)
_PATTERNS = [
    r"(?P<unix>0{9,10})(?:[.,]0+)?",
    r"(?P<unix>0{10})(?:000){1,3}(?:[.,]0+)?",
    r"(?P<serial>0{5})(?:[.,](?P<fraction>0{1,10})0*)?",
    *(rf"{_WEEKDAY}{date}(?:(?:t|_|,? +(?:at +)?){TIME_OF_DAY}{_OFFSET})?" for date in _DATES),
    rf"(?P<year>0000)(?P<month>00)(?P<day>00)[t _]?{_PACKED_TIME}{_OFFSET}",
    rf"{_WEEKDAY}{_NAME} +{_DAY} +{TIME_OF_DAY}{_OFFSET} +(?P<year>0000)",
]


class Moments(NamedTuple):
    """Seconds since 1970 under each order of day and month; on the wall clock where `is_local`.

    `zone_names` has the cells that end in each name, such as "cest". They are not yet moved by it.
    """

    day_first: Integers
    month_first: Integers
    is_local: Flags
    zone_names: list[tuple[str, Integers]]


@lru_cache(maxsize=4096)
def match_moment(shape: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(f"'?{each} *", shape) for each in _PATTERNS)), None)


def read_moments(texts: Texts) -> Moments:
    day_first = np.full(len(texts), UNREADABLE)
    is_local = np.zeros(len(texts), bool)
    swapped, zone_names = [], []
    for shape, cells, digits in by_shape(texts):
        found = match_moment(shape)
        if NOTHING.fullmatch(shape):
            day_first[cells] = EMPTY
        elif found and "unix" in found.re.groupindex:
            seconds = number_at(digits, found.span("unix"))
            day_first[cells] = np.where(seconds < LATEST, seconds, UNREADABLE)
        elif found and "serial" in found.re.groupindex:
            day_first[cells], is_local[cells] = _from_spreadsheet(found, digits), True
        elif found:
            is_local[cells] = not (found["utc"] or found["sign"] or found["zone"])
            if found["zone"] and not (found["zone"] in ("utc", "gmt") or found["utc"]):
                zone_names.append((found["zone"], np.arange(len(texts))[cells]))
            if "first" in found.re.groupindex:
                day_first[cells] = _from_date(found, digits, day="first", month="other")
                swapped.append((cells, _from_date(found, digits, day="other", month="first")))
            else:
                day_first[cells] = _from_date(found, digits, day="day", month="month")
    month_first = day_first.copy() if swapped else day_first
    for cells, seconds in swapped:
        month_first[cells] = seconds
    return Moments(day_first, month_first, is_local, zone_names)


def from_named_zone(seconds: Integers, name: str, zone: tzinfo) -> Integers:
    """In UTC, times that were written with a zone's name; unreadable where `zone` lacks it."""
    usual = zone.tzname(datetime(2027, 1, 1, tzinfo=zone)) or ""
    # "PT" is PST or PDT, as the date has it.
    if name == str(zone).lower() or usual.lower() == f"{name[0]}s{name[1:]}":
        return to_utc(seconds, np.ones(len(seconds), bool), zone)
    moved = np.full(len(seconds), UNREADABLE)
    years = np.searchsorted(_MONTH_STARTS[::12] * DAY, seconds, "right") + _FIRST_YEAR - 1
    for year in np.unique(years[seconds > EMPTY]).tolist():
        if (offset := _offsets_by_name(zone, year).get(name)) is not None:
            np.copyto(moved, seconds - offset, where=years == year)
    return moved


def _offsets_by_name(zone: tzinfo, year: int) -> dict[str, int]:
    moments = (datetime(year, month, 15, tzinfo=zone) for month in range(1, 13))
    return {
        (each.tzname() or "").lower(): int((each.utcoffset() or timedelta()).total_seconds())
        for each in moments
    }


def to_utc(seconds: Integers, is_local: Flags, zone: tzinfo, fold: int = 0) -> Integers:
    """Times in UTC. With `fold` 0, an hour that comes twice is its first, and a skipped one the
    next.
    """
    if zone is UTC or not (is_local := is_local & (seconds > EMPTY)).any():
        return seconds

    def offsets_at(times: Integers) -> Integers:
        moments = (datetime(1970, 1, 1, tzinfo=zone) + timedelta(0, t) for t in times.tolist())
        offsets = (each.replace(fold=fold).utcoffset() or timedelta() for each in moments)
        return np.array([offset.total_seconds() for offset in offsets], np.int64)

    local = seconds[is_local]
    first_day = local.min() // DAY
    day = local // DAY - first_day
    at_midnight = offsets_at((first_day + np.arange(day.max() + 2)) * DAY)
    offsets = at_midnight[day]
    clocks_change = (np.diff(at_midnight) != 0)[day]
    minutes, which = np.unique(local[clocks_change] // MINUTE, return_inverse=True)
    offsets[clocks_change] = offsets_at(minutes * MINUTE)[which]
    moved = seconds.copy()
    moved[is_local] = local - offsets
    return moved


def _from_date(found: re.Match[str], digits: Digits, *, day: str, month: str) -> Integers:
    def field(name: str) -> NDArray[np.signedinteger]:
        return number_at(digits, found.span(name))

    year, days = field("year"), field(day)
    if len(found["year"]) == 2:
        year += 2000
    months = _MONTHS.index(found["name"]) + 1 if "name" in found.re.groupindex else field(month)
    hour, minute, second = field("hour"), field("minute"), field("second")
    is_real = (year >= _FIRST_YEAR) & (year <= _LAST_YEAR) & (months >= 1) & (months <= 12)
    place = ((year - _FIRST_YEAR) * 12 + months - 1) * is_real
    if half := found.groupdict().get("half"):
        is_real &= (hour <= 12) | (half == "p")
        hour = np.where(hour > 12, hour, hour_of_day(hour, half))
    time = hour * HOUR + minute * MINUTE + second
    is_real &= (days >= 1) & (days <= _MONTH_LENGTHS.take(place))
    is_real &= (minute < 60) & (second <= 60) & (time <= DAY)
    if found["sign"]:
        offset = field("hours") * HOUR + field("minutes") * MINUTE
        is_real &= offset < DAY
        time += offset if found["sign"] == "-" else -offset
    return np.where(is_real, (_MONTH_STARTS.take(place) + days - 1) * DAY + time, UNREADABLE)


def _from_spreadsheet(found: re.Match[str], digits: Digits) -> Integers:
    """The times in date cells that lost their format, and so hold days since 1900."""
    days = number_at(digits, found.span("serial"))
    share = number_at(digits, found.span("fraction")) / 10 ** len(found["fraction"] or "")
    seconds = (days - _SPREADSHEET_UNIX_ZERO) * DAY + np.rint(share * DAY).astype(np.int64)
    is_real = (days >= _SPREADSHEET_DAYS.start) & (days < _SPREADSHEET_DAYS.stop)
    return np.where(is_real, seconds, UNREADABLE)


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
    **{word: f"{unit}s" for word, unit in UNIT_OF_WORD.items() if f"{unit}s" in UNITS},
}

_NO_UNIT = "names no unit, so it is read as seconds"
_AMOUNT = r"0+(?:[.,]0*)?|[.,]0+"
_WORDED = re.compile(rf"({_AMOUNT}) *([a-z]+?)(?:t|,? *)(?=0|$)")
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
    if not grouped and not re.fullmatch(_AMOUNT, shape):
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
