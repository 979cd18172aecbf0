"""Every warning about a question that can be answered, but may not say what was meant."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tide.common.wording import Keyword, Words, some
from tide.config.durations import WALL_UNITS, Units
from tide.config.times import moment_meant
from tide.planning.asking.clocks import Clock, TickClock
from tide.source.values import quoted

_KEYWORDS_OF_DAYS = ("span", "wait", "max_wait", "within", "lead", "regular")
_MOST_MONTHS = 24


class Note(NamedTuple):
    """A warning, and the argument that it is about, if it is about one."""

    keyword: str | None
    message: str

    @property
    def words(self) -> str:
        return Words(Keyword(self.keyword), ": ", self.message) if self.keyword else self.message


def _note(keyword: str | None, *parts: str | Keyword) -> Note:
    return Note(keyword, Words(*parts))


# Times, durations and switches


def about_time(keyword: str, value: object, t: int, clock: Clock) -> Iterator[Note]:
    """A note if bare digits were more likely meant as a date, or as a day of the run."""
    if not (isinstance(value, str) and value.strip().isdigit()):
        return
    if isinstance(clock, TickClock):
        if t < clock.beginning:
            yield Note(
                keyword,
                f"{t} is read as an absolute tick, which is before the landing. For a day of the "
                'run, write it as in "day 20".',
            )
    elif meant := moment_meant(t):
        yield Note(
            keyword,
            f"{t} is read as Unix seconds, which is "
            f"{clock.full(t) if clock.iso(t) else 'after the year 9999'}. If you mean "
            f"{clock.option(meant)}, write that, or {meant}. If not, write @{t}.",
        )


def about_duration(keyword: str, text: str, duration: int, units: Units) -> Iterator[Note]:
    """A note if ticks were more likely meant as days, or minutes as months."""
    words = text.strip().lower()
    if units is not WALL_UNITS:
        if words.isdigit() and 0 < duration < units.day:
            yield Note(
                keyword,
                f"{words} is read as ticks, which is less than a day. For days, write {words}d; "
                f"for ticks with no warning, {words}t.",
            )
        return
    found = re.fullmatch(r"(?P<years>[\d.]+ ?y[a-z]*[, and]*)?(?P<count>\d{1,2}) ?m", words)
    is_long = found and (found["years"] or keyword in _KEYWORDS_OF_DAYS)
    if found and is_long and 0 < (count := int(found["count"])) <= _MOST_MONTHS:
        yield Note(
            keyword,
            f"{count}m is read as minutes. For months, write days, as in "
            f"{round(count * 365 / 12)}d; for minutes with no warning, {count}min.",
        )


def taken_as_origin(keyword: str, origin: str) -> Note:
    return Note(
        keyword, f"The world begins later that day, so this is taken as its origin, {origin}."
    )


def not_a_switch(keyword: str, value: object) -> Note:
    return Note(keyword, f"{quoted(value)} is taken as {bool(value)}. Pass True or False.")


def end_passed_over(keyword: str, steps: str, last: str) -> Note:
    return Note(
        keyword,
        f"The steps of {steps} pass over {last}, so it is not tried. Add it after a comma, or "
        "give a step that reaches it, as in A..B:STEP.",
    )


# Arguments that do nothing

SPAN_BESIDE_NEXT = _note(
    None, Keyword("span"), " is not used, since ", Keyword("next"), " looks however far it must."
)
SPAN_BESIDE_LOG = _note(
    None, "A log of play is replayed whole, so ", Keyword("span"), " is not used."
)
LAND_COUNTS_ONCE = Note("collect", "A land counts once, however often it is named.")

SEED_BESIDE_ODDS = _note(
    None,
    "The odds are measured over many seeds, so ",
    Keyword("seed"),
    " does not alter them. ",
    "With ",
    Keyword("together", "A,B"),
    ", it finds the pair's next meeting.",
)
VISIT_BY_NOBODY = _note(
    None,
    Keyword("min_visit"),
    " is used only with ",
    Keyword("player", "NAME"),
    " or ",
    Keyword("sessions", "FILE"),
    ".",
)


# Public forecasts, and players

SEED_IS_SMALL = Note(
    None,
    "This seed is small enough for `tide seeds` to find from the dockings, and it gives away the "
    "whole future. To keep that secret, give the world a random seed of 18 digits or more before "
    "it goes live.",
)
SEED_IS_IN_NAME = Note(
    None, "The world's name holds its seed, and a public forecast shows that name. Rename it."
)


def nothing_caught(min_visit: str) -> Note:
    return _note(
        None,
        f"No docking at all is caught in this sample. A catch takes {min_visit} of unbroken play ",
        "while a land is in; ",
        Keyword("min_visit"),
        " sets that.",
    )


def coverage_not_compared(refusal: Exception) -> Note:
    return Note(None, f"The players' coverage was not compared. {refusal}")


# Plans

LANDING_IS_ASSUMED = Note(
    None, "Run days count from seed 1's landing. Only the ticks hold for every seed."
)
NOT_LIVE_YET = Note(
    None, "The world is not live yet, so its [tide] and its seed can still be edited."
)


def other_seed(own: int | None) -> Note:
    return Note("seed", f"The config's own seed is {own}, and a plan is for one seed.")


def date_alone(instant: str) -> Note:
    return _note(
        "docked",
        f"A date alone is the instant {instant}, and the land may leave soon after. Add a time ",
        "of day, or pin the whole day with ",
        Keyword("throughout"),
        ".",
    )


def in_pool_already(labels: Sequence[str]) -> Note:
    return Note("add", f"The pool has {some(labels)} already.")


def due_to_go(label: str, t: int, clock: Clock) -> Note:
    return _note(
        "add",
        f"A scheduled change takes {label} out at {clock.full(t)}. To keep it, add ",
        Keyword("from_", clock.option(t)),
        ".",
    )


def like_an_old_land(land: str, old: str) -> Note:
    return Note(
        "add", f"{quoted(land)} is taken as a new land, though the world has {quoted(old)}."
    )


def scheduled_already(number: int, when: str) -> Note:
    return Note(
        None,
        f"Change {number} already makes this edit, at {when}. A plan never takes out a scheduled "
        "change: to find a better time for it, delete it from the config and plan again.",
    )


def socket_names_dropped(names: Sequence[str]) -> Note:
    return Note(
        "set",
        "A number of sockets drops their names. To keep them, list them all, as in "
        f'sockets="{",".join(names)}".',
    )
