"""Values that have one reading by the rules, and another that was more likely meant."""

import re
from collections.abc import Iterator

from tide.config.durations import WALL_UNITS, Units
from tide.config.times import moment_meant
from tide.planning.asking.clocks import WallClock

_KEYWORDS_OF_DAYS = ("span", "wait", "max_wait", "within", "lead", "regular")
_MOST_MONTHS = 24


def about_time(keyword: str, value: object, t: int, clock: WallClock) -> Iterator[str]:
    if isinstance(value, str) and value.strip().isdigit() and (meant := moment_meant(t)):
        yield (
            f"`{keyword}=`: {t} is read as Unix seconds, which is "
            f"{clock.full(t) if clock.iso(t) else 'after the year 9999'}. If you mean "
            f"{clock.option(meant)}, write that, or {meant}. If not, write @{t}."
        )


def about_duration(keyword: str, text: str, duration: int, units: Units) -> Iterator[str]:
    words = text.strip().lower()
    if units is not WALL_UNITS:
        if words.isdigit() and 0 < duration < units.day:
            yield (
                f"`{keyword}=`: {words} is read as ticks, which is less than a day. For days, "
                f"write {words}d; for ticks with no warning, {words}t."
            )
        return
    found = re.fullmatch(r"(?P<years>[\d.]+ ?y[a-z]*[, and]*)?(?P<count>\d{1,2}) ?m", words)
    is_long = found and (found["years"] or keyword in _KEYWORDS_OF_DAYS)
    if found and is_long and 0 < (count := int(found["count"])) <= _MOST_MONTHS:
        yield (
            f"`{keyword}=`: {count}m is read as minutes. For months, write days, as in "
            f"{round(count * 365 / 12)}d; for minutes with no warning, {count}min."
        )
