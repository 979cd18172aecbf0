"""Durations as people write them, to and from a clock's own unit."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from game_calendar import GameCalendar
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue
from tide.source.findings import OVER_LIMIT
from tide.source.values import number_meant, quoted

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86_400, 604_800

_SPELLINGS = {
    "second": ("s", "sec", "secs", "second", "seconds"),
    "minute": ("m", "min", "mins", "minute", "minutes"),
    "hour": ("h", "hr", "hrs", "hour", "hours"),
    "day": ("d", "day", "days"),
    "week": ("w", "wk", "wks", "week", "weeks"),
    "month": ("mo", "month", "months"),
    "season": ("season", "seasons"),
    "year": ("y", "yr", "yrs", "year", "years"),
    "tick": ("t", "tick", "ticks"),
}
UNIT_OF_WORD = {word: unit for unit, words in _SPELLINGS.items() for word in words}
_SUFFIXES = {"day": "d", "hour": "h", "minute": "m", "second": "s"}

_NUMBER = r"[0-9]+/[0-9]+|[0-9]+(?:\.[0-9]+)?|\.[0-9]+"
_TERM = re.compile(rf"({_NUMBER}) ?([A-Za-z]+)(?:,? and |, ?| |)")
_ISO = re.compile(
    "P(?:(?P<year>#)Y)?(?:(?P<month>#)M)?(?:(?P<week>#)W)?(?:(?P<day>#)D)?"
    "(?:T(?:(?P<hour>#)H)?(?:(?P<minute>#)M)?(?:(?P<second>#)S)?)?".replace(
        "#", r"[0-9]+(?:\.[0-9]+)?"
    )
)
_PLAIN = re.compile("([0-9]{1,20}) ?([a-z]+)")
_LONGEST_TEXT = 200
_EXAMPLES = 'Write a number and its unit, as in "44h", "1d 20h" or "1/8 day".'


@dataclass(frozen=True, slots=True)
class Units:
    """The units that one clock knows, each as a count of its `base` unit."""

    base: str
    sizes: dict[str, int]

    @property
    def hour(self) -> int:
        return self.sizes["hour"]

    @property
    def day(self) -> int:
        return self.sizes["day"]

    def read(self, value: object) -> int:
        """A config's duration: text, or a bare integer in the base unit. It may be negative."""
        if isinstance(value, str):
            return self.parse(value)
        if isinstance(value, bool) or not isinstance(value, int):
            raise BadValue(f"Found {quoted(value)} where a duration should be.", _EXAMPLES)
        return _within_limit(value, value)

    def parse(self, text: str) -> int:
        """Text such as "44h", "1d 20h", "1.5d", "44 Hours", "1/8 day" or "PT44H"."""
        words = " ".join(text.split())
        if re.search("[0-9],[0-9]", words):
            raise BadValue(
                f"{quoted(text)} has a decimal comma or a thousands separator.",
                'Use a point for decimals, as in "1.5d", and nothing between thousands.',
            )
        if number_meant(words) is not None and "%" not in words:
            raise BadValue(
                f"{quoted(text)} names no unit.", f"Add one, as in {words[:20]}h or {words[:20]}d."
            )
        exact = self.total(text)
        below = _within_limit(math.floor(exact), text)
        if exact != below:
            raise BadValue(
                f"{quoted(text)} is not a whole number of {self.base}s.",
                f"The two nearest are {below} and {below + 1} {self.base}s: "
                f'"{self.spell(below)}" and "{self.spell(below + 1)}".',
            )
        return below

    def total(self, text: str) -> Fraction | int:
        """The sum of a duration's terms, which may be no whole number, and past the limit."""
        if (plain := _PLAIN.fullmatch(text)) and (unit := UNIT_OF_WORD.get(plain[2])):
            return int(plain[1]) * self._size(unit, text)  # as most are, and fractions are slow
        words = " ".join(text.split())
        terms = list(_terms(words.removeprefix("-"), text))
        if len({unit for _, unit in terms}) < len(terms):
            raise BadValue(f"{quoted(text)} has the same unit twice.", "Use each unit once.")
        total = sum(amount * self._size(unit, text) for amount, unit in terms)
        return Fraction(-total if words.startswith("-") else total)

    def spell(self, duration: int) -> str:
        """Text that `parse` reads back exactly: "44h", "11d 6h", "3h 10 ticks"."""
        if duration < 0:
            return "-" + self.spell(-duration)
        # Designers speak of a 44-hour window, but of a wait of 9 days.
        in_hours = duration < 3 * self.day and duration % self.day
        parts = []
        for unit in ("day", "hour", "minute", "second", "tick")[1 if in_hours else 0 :]:
            if unit in self.sizes:
                count, duration = divmod(duration, self.sizes[unit])
                if count:
                    parts.append(_term(count, unit))
        return " ".join(parts) or _term(0, self.base)

    def speller_for(self, durations: Iterable[int]) -> Callable[[int], str]:
        """A way to spell all these in one unit, hours if it can be, so as to compare them."""
        step = math.gcd(*durations)
        whole = (unit for unit in ("hour", "minute") if step % self.sizes.get(unit, step + 1) == 0)
        unit = next(whole, self.base)
        return lambda duration: _term(duration // self.sizes[unit], unit)

    def _size(self, unit: str, text: str) -> int:
        if unit in self.sizes:
            return self.sizes[unit]
        clock = "wall" if self.base == "second" else "game"
        raise BadValue(
            f"{quoted(text)} is in {unit}s, which a {clock} clock does not have.",
            f"Use {', '.join(f'{unit}s' for unit in self.sizes)}.",
        )


WALL_UNITS = Units(
    "second",
    {"second": 1, "minute": MINUTE, "hour": HOUR, "day": DAY, "week": WEEK, "year": 365 * DAY},
)


def game_units(calendar: GameCalendar) -> Units:
    return Units(
        "tick",
        {
            "tick": 1,
            "hour": calendar.ticks_per_hour,
            "day": calendar.ticks_per_day,
            "month": calendar.ticks_per_month,
            "season": calendar.ticks_per_season,
            "year": calendar.ticks_per_year,
        },
    )


def _terms(words: str, text: str) -> Iterator[tuple[Fraction, str]]:
    unreadable = BadValue(f"{quoted(text)} is not a duration.", _EXAMPLES)
    if not words or len(words) > _LONGEST_TEXT:
        raise unreadable
    if (iso := _ISO.fullmatch(words.upper())) and any(iso.groups()):
        yield from ((Fraction(amount), unit) for unit, amount in iso.groupdict().items() if amount)
        return
    place = 0
    while place < len(words):
        term = _TERM.match(words, place)
        if not term or re.search("/0+$", term[1]):
            raise unreadable
        if term[2] == "M":
            raise BadValue(f"{quoted(text)} could be minutes or months.", "Spell the unit out.")
        if term[2].lower() not in UNIT_OF_WORD:
            raise BadValue(f'{quoted(text)} has an unknown unit, "{term[2]}".', _EXAMPLES)
        yield Fraction(term[1]), UNIT_OF_WORD[term[2].lower()]
        place = term.end()


def _term(count: int, unit: str) -> str:
    if unit in _SUFFIXES:
        return f"{count}{_SUFFIXES[unit]}"
    return f"{count} {unit}{'s' * (count != 1)}"


def _within_limit(duration: int, written: object) -> int:
    if abs(duration) > LATEST_TIME:
        message = f"{quoted(written)} is past the limit of 2^62 of the clock's units."
        raise BadValue(message, "Use a shorter duration.", OVER_LIMIT)
    return duration
