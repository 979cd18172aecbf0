"""Game dates as people write them."""

import re

from game_calendar import AbsoluteTick, GameCalendar
from tide.source import BadValue
from tide.source.values import quoted

_NUMBERS = re.compile(r"(-?\d{1,18})-(\d{1,18})-(\d{1,18})(?:[ t](\d{1,18})(?:h|:00)?)?", re.ASCII)
_PART = re.compile(
    r"\b(?P<unit>y|year|m|month|d|day|h|hour) ?(?P<count>-?\d{1,18})\b|\b(?P<hour>\d{1,18})h\b",
    re.ASCII,
)
_SEPARATOR = re.compile(r",|(?<=\d)[-/.](?=[a-z])")
_EXAMPLE = 'Write it as in "Y1 M12 D3 6h", "1-12-3" or "year 1, late winter, day 3, hour 6".'


def parse_game_date(text: str, calendar: GameCalendar) -> AbsoluteTick:
    """The first tick of a date. A part that is left out is the first of its kind."""
    words = " ".join(_SEPARATOR.sub(" ", text.casefold()).split())
    try:
        if numbers := _NUMBERS.fullmatch(words):
            return calendar.tick_of(*(int(number or 0) for number in numbers.groups()))
        parts = [
            ((p["unit"] or "h")[0], int(p["count"] or p["hour"])) for p in _PART.finditer(words)
        ]
        given, name = dict(parts), " ".join(_PART.sub("", words).split())
        if len(given) < len(parts) or not (given or name):
            raise ValueError("it needs each of year, month, day and hour at most once")
        month = given.get("m", calendar.month_named(name) if name else 1)
        tick = calendar.tick_of(given.get("y", 1), month, given.get("d", 1), given.get("h", 0))
        part, season = calendar.season_of(month)
        if name and "m" in given and name not in (season.casefold(), f"{part} {season}".casefold()):
            raise ValueError(f"month {month} is in {part} {season}")
    except ValueError as error:
        raise BadValue(
            f"{quoted(text[:200])} is not a date here: {str(error)[:200]}.", _EXAMPLE
        ) from None
    return tick
