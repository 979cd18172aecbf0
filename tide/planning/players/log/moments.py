"""Times as logs write them: ISO 8601, Unix time, and the dates of spreadsheets."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tide.config.durations import DAY, HOUR, MINUTE
from tide.planning.players.arrays import Flags, Integers, Texts
from tide.planning.players.log.shapes import Digits, by_shape, number_at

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

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>0000|00)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_HALF = r"(?: *(?P<half>[ap])\.? ?m\.?)?"
TIME_OF_DAY = (
    rf"(?P<hour>00?)(?:[:.h](?P<minute>00)(?:[:.](?P<second>00)(?:[.,]0+)?)?|(?= *[ap])){_HALF}"
)
_PACKED_TIME = r"(?P<hour>00)(?P<minute>00)(?:(?P<second>00)(?:[.,]0+)?)?"
_OFFSET = (
    r" *(?P<utc>z|utc|gmt)? *(?:(?P<sign>[+-])(?P<hours>00?)(?::?(?P<minutes>00))?"
    r"(?: *(?:\[.*\]|\(.*\)|[a-z]+))?)?"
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
]


class Moments(NamedTuple):
    """Seconds since 1970 under each order of day and month; on the wall clock where `is_local`."""

    day_first: Integers
    month_first: Integers
    is_local: Flags


@lru_cache(maxsize=4096)
def match_moment(shape: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(f"'?{each} *", shape) for each in _PATTERNS)), None)


def read_moments(texts: Texts) -> Moments:
    day_first = np.full(len(texts), UNREADABLE)
    is_local = np.zeros(len(texts), bool)
    swapped = []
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
            is_local[cells] = not (found["utc"] or found["sign"])
            if "first" in found.re.groupindex:
                day_first[cells] = _from_date(found, digits, day="first", month="other")
                swapped.append((cells, _from_date(found, digits, day="other", month="first")))
            else:
                day_first[cells] = _from_date(found, digits, day="day", month="month")
    month_first = day_first.copy() if swapped else day_first
    for cells, seconds in swapped:
        month_first[cells] = seconds
    return Moments(day_first, month_first, is_local)


def to_utc(seconds: Integers, is_local: Flags, zone: tzinfo, fold: int = 0) -> Integers:
    """With `fold` 0, an hour that comes twice is its first coming, and a skipped one the next."""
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
        hour = np.where(hour > 12, hour, hour % 12 + (12 if half == "p" else 0))
    time = hour * HOUR + minute * MINUTE + second
    is_real &= (days >= 1) & (days <= _MONTH_LENGTHS.take(place))
    is_real &= (minute < 60) & (second <= 60) & (time <= DAY)
    if found["sign"]:
        offset = field("hours") * HOUR + field("minutes") * MINUTE
        is_real &= offset < DAY
        time += offset if found["sign"] == "-" else -offset
    return np.where(is_real, (_MONTH_STARTS.take(place) + days - 1) * DAY + time, UNREADABLE)


def _from_spreadsheet(found: re.Match[str], digits: Digits) -> Integers:
    """A date cell that lost its format holds days since 1900."""
    days = number_at(digits, found.span("serial"))
    share = number_at(digits, found.span("fraction")) / 10 ** len(found["fraction"] or "")
    seconds = (days - _SPREADSHEET_UNIX_ZERO) * DAY + np.rint(share * DAY).astype(np.int64)
    is_real = (days >= _SPREADSHEET_DAYS.start) & (days < _SPREADSHEET_DAYS.stop)
    return np.where(is_real, seconds, UNREADABLE)
