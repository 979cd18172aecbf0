"""Game dates as people write them, and as `tide calendar` prints them."""

import re

from game_calendar import AbsoluteTick, GameCalendar
from tide.common.wording import Keyword, Words, listed
from tide.config.times import hour_of_day
from tide.source import BadValue
from tide.source.values import quoted

_NUMBERS = re.compile(r"(-?\d{1,18})-(\d{1,18})-(\d{1,18})(?:[ t](\d{1,18})$|t(?=\d)|\b)", re.ASCII)
_TIME = re.compile(
    r"(?:\bat )?(?:\b(?:hour |h ?))?\b(?P<hour>\d{1,18})(?:"
    r"(?:[:h](?P<minute>\d\d)(?::00|m)?)? ?(?P<half>[ap]m)"
    r"|[:h](?P<minutes>\d\d)(?::00|m)?|h(?:\+(?P<tick>\d{1,18}))?)(?![\w:])",
    re.ASCII,
)
_PART = re.compile(r"\b(y|year|m|month|d|day|h|hour|tick) ?(-?\d{1,18})\b", re.ASCII)
_ABSOLUTE = re.compile(r"\(absolute tick (-?\d{1,19})\)$", re.ASCII)
_SEPARATOR = re.compile(r",|(?<=\d)[-/.](?=[a-z])")
_EXAMPLE = 'Write it as in "Y1 M12 D3 6h", "1-12-3" or "year 1, late winter, day 3, hour 6".'


def spell_game_date(calendar: GameCalendar, tick: int) -> str:
    """A date in full: "late winter, year 1, month 12, day 3, hour 6"."""
    date = calendar.date_at(AbsoluteTick(tick))
    day = f"{date.part} {date.season}, year {date.year}, month {date.month}, day {date.day}"
    return f"{day}, hour {date.hour}" + (f", tick {date.tick}" if date.tick else "")


def short_game_date(calendar: GameCalendar, tick: int) -> str:
    """A date for a column: "Y1 M12 D3 6h+20"."""
    date = calendar.date_at(AbsoluteTick(tick))
    past = f"+{date.tick}" if date.tick else ""
    return f"Y{date.year} M{date.month} D{date.day} {date.hour}h{past}"


def month_doubt(calendar: GameCalendar, name: object) -> str | None:
    """A warning, if a date's words fit several months.

    A long season has several months that are called "mid".
    """
    try:
        first = calendar.month_named(name) if isinstance(name, str) else None
    except ValueError:
        return None
    if first is None or calendar.months_per_season < 4 or calendar.season_of(first)[0] != "mid":
        return None
    last = first + calendar.months_per_season - 3
    months = listed(map(str, (first, last)), "and" if last == first + 1 else "to")
    return f"{quoted(name)} is the name of months {months}, and is taken as month {first}."


def parse_game_date(
    text: str, calendar: GameCalendar, doubts: list[str] | None = None
) -> AbsoluteTick:
    """The first tick of a date. A part that is left out is the first of its kind.

    `doubts` gains a sentence for each part that may have been meant another way.
    """
    try:
        return _tick_of(
            " ".join(text.casefold().split()), calendar, [] if doubts is None else doubts
        )
    except ValueError as error:
        raise BadValue(
            f"{quoted(text[:200])} is not a date here: {str(error)[:200]}.", _EXAMPLE
        ) from None


def _tick_of(words: str, calendar: GameCalendar, doubts: list[str]) -> AbsoluteTick:
    stated = _ABSOLUTE.search(words)
    name, words = _take_month_name(_ABSOLUTE.sub("", words), calendar)
    parts, rest = _take_numbers(" ".join(_SEPARATOR.sub(" ", words).split()), calendar, doubts)
    given, name = dict(parts), f"{name} {rest}".strip()
    if len(given) < len(parts) or not (given or name):
        raise ValueError("it needs each of year, month, day and hour at most once")

    month = given.get("m", calendar.month_named(name) if name else 1)
    tick = calendar.tick_of(
        given.get("y", 1), month, given.get("d", 1), hour=given.get("h", 0), tick=given.get("t", 0)
    )
    part, season = calendar.season_of(month)
    if name and "m" in given:
        if _plain(name) not in (_plain(season), _plain(f"{part} {season}")):
            raise ValueError(f"month {month} is in {part} {season}")
    elif doubt := month_doubt(calendar, name):
        doubts.append(f'{doubt} To pick one, add its number, as in "month {month + 1}".')
    elif not name and given.keys().isdisjoint("ym"):
        doubts.append(
            Words(
                "This is taken to be in year 1, month 1. For a day of the run, use ",
                Keyword("day", "D"),
                ".",
            )
        )
    if stated and int(stated[1]) != tick:
        raise ValueError(f"that date is absolute tick {tick}, not {stated[1]}")
    return tick


def _take_month_name(words: str, calendar: GameCalendar) -> tuple[str, str]:
    """First, since a season's name may hold a comma or look like a number, as "H1" does."""
    if re.search(r"\b(?:early|mid|late)\b", words):
        for season in sorted(calendar.seasons, key=len, reverse=True):
            spelt = re.escape(" ".join(season.casefold().split()))
            if found := re.search(rf"[-/.]?\b((?:early|mid|late)[ -]{spelt})(?![^ ,])", words):
                return found[1], words.replace(found[0], " ", 1)
    return "", words


def _take_numbers(
    words: str, calendar: GameCalendar, doubts: list[str]
) -> tuple[list[tuple[str, int]], str]:
    """Each number under its unit's first letter, and the words that are left."""
    parts = []
    if numbers := _NUMBERS.match(words):
        parts += [(unit, int(n)) for unit, n in zip("ymdh", numbers.groups(), strict=True) if n]
        words = words[numbers.end() :]
    for time in _TIME.finditer(words):
        parts += _time_of_day(time, calendar, doubts)
    words = _TIME.sub(" ", words)
    parts += [(unit[0], int(count)) for unit, count in _PART.findall(words)]
    return parts, " ".join(_PART.sub("", words).split())


def _time_of_day(
    time: re.Match[str], calendar: GameCalendar, doubts: list[str]
) -> list[tuple[str, int]]:
    hour, minute = int(time["hour"]), int(time["minute"] or time["minutes"] or 0)
    if time["half"]:
        if calendar.hours_per_day != 24 or not 1 <= hour <= 12:
            raise ValueError("am and pm need an hour from 1 to 12, and a day of 24 hours")
        hour = hour_of_day(hour, time["half"])
    if minute > 59:
        raise ValueError(f"there is no minute {minute}: minutes run from 0 to 59")
    tick, part_tick = divmod(minute * calendar.ticks_per_hour, 60)
    if part_tick:
        doubts.append(
            f"An hour has {calendar.ticks_per_hour} ticks, so minute {minute} is taken as the "
            f"tick that it falls in, tick {tick} of the hour."
        )
    tick += int(time["tick"] or 0)
    return [("h", hour), ("t", tick)] if tick else [("h", hour)]


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("-", " ").split())
