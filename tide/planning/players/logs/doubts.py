"""Warnings about a log that can be read, but may not mean what it seems to. None holds an id."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, tzinfo
from decimal import Decimal
from itertools import islice
from zoneinfo import ZoneInfo, available_timezones

from tide.common.statistics import poisson_interval
from tide.common.wording import Keyword, Words, counted, listed, some
from tide.config.durations import DAY, MINUTE, WALL_UNITS
from tide.config.zones import zones_meant_by
from tide.planning.players.logs.columns import Layout, words_of
from tide.planning.players.logs.events import LOGOUT, SIDES, likely_kind_of
from tide.planning.players.logs.times import EMPTY, from_named_zone
from tide.planning.players.play import Integers, Play
from tide.source.values import quoted

ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+", re.IGNORECASE)

NOT_UNICODE = (
    "The log is not UTF-8, so it is read as Windows-1252, in which other alphabets are garbled. "
    "If its ids or titles look wrong, export it again as UTF-8."
)
LINES_OF_A_FRAME = "A frame's lines count as in a CSV file: the row at place 0 is on line 2."

# The share of visits that must follow so short a pause. A few do in any real log.
_TELLING_PAUSES = {MINUTE: 0.1, 2 * MINUTE: 0.2, 5 * MINUTE: 0.3}
# A spreadsheet keeps 15 digits of a number, and makes zeros of the rest.
_PAST_15_DIGITS = re.compile(r"\x000*[1-9][0-9]{14}([0-9]+)(?:\.0+)?(?=\x00)")
_LONG_NUMBER = re.compile(r"\x00-?([0-9]{16,40})(\.0+)?(?=\x00)")
_ENOUGH_TO_TELL = 10
_STAND_INS = ("na", "nan", "none", "unknown", "anonymous", "guest")
_ZONE_WORDS = re.compile(r"local|[pmce][sd]?t|(ce|ee|we|ae|b|i|j|k)st|[cew]et|aedt|pacific|eastern")


def about_ids(
    names: Sequence[str], player: Integers, lines: Integers, rows: Integers
) -> Iterator[str]:
    """Warnings about ids. Row `rows[n]`, which is on line `lines[rows[n]]`, is of `player[n]`."""
    together = "\0".join(names) + "\0"
    sign = "end in zeros after 15 digits" if _end_in_zeros(together) else None
    if not sign and _are_floats(together):
        sign = "have only the 16 or so digits that a float keeps"
    if "+" in together and any(map(ROUNDED.fullmatch, names)):
        sign = "look like 7.65612E+16"
    if sign:
        yield (
            f"Some player ids {sign}: a spreadsheet or a column of floats has rounded them, so "
            "several players may count as one. Export the log again, with the ids as text."
        )
    plain = unicodedata.normalize("NFKC", together).casefold().replace(" ", "")
    alike = plain.replace(".0\0", "\0").replace(".\0", "\0").split("\0")[:-1]
    if len(alike) != len(names):
        return
    distinct = set(alike)
    if stand_in := next((name for name in _STAND_INS if name in distinct), None):
        yield (
            f"The player on line {lines[rows[(player == alike.index(stand_in)).argmax()]]} has an "
            "id that may stand for nobody. All of its rows count as one player's; if they are not, "
            "remove them."
        )
    if len(distinct) < len(names):
        firsts: dict[str, int] = {}
        again = next(n for n, name in enumerate(alike) if firsts.setdefault(name, n) != n)
        one, other = (lines[rows[(player == n).argmax()]] for n in (firsts[alike[again]], again))
        yield (
            f"Some player ids differ only in case, spacing or the like, as on lines {one} and "
            f"{other}. They count as different players; if they are not, spell them alike."
        )


def _end_in_zeros(together: str) -> bool:
    """Whether every long number among the ids does, or far more of them than would by chance."""
    tails = _PAST_15_DIGITS.findall("\0" + together.replace(",", ""))
    rounded = sum(not tail.strip("0") for tail in tails)
    by_chance = sum(10.0 ** -len(tail) for tail in tails)
    return 0 < rounded == len(tails) or poisson_interval(rounded)[0] > 3 * by_chance


def _are_floats(together: str) -> bool:
    """Whether the ids that are too long for a float are all floats, and hardly by chance.

    A float is written in full, or as JavaScript does: its shortest digits, and then zeros.
    """
    found = _LONG_NUMBER.findall("\0" + together.replace(",", ""))
    long = [(number, point) for digits, point in found if (number := int(digits)) > 2**53]
    in_full = all(float(number) == number for number, _ in long)
    if not (in_full or all(Decimal(repr(float(number))) == number for number, _ in long)):
        return False
    by_chance = math.prod(1 / math.ulp(number) for number, _ in long)
    return by_chance < 0.01 or any(point for _, point in long)


def about_columns(layout: Layout, *, rows: int, players: int, visits: int) -> Iterator[str]:
    """A warning if a column has a usual name, but seems to hold something else."""
    if players == rows >= _ENOUGH_TO_TELL:
        yield (
            Words(
                f"No value of {quoted(layout.title_of('player'))} comes twice, so it may "
                "number visits and not players. If so, name the right column: ",
                Keyword("columns", '"player=NAME"'),
                ".",
            )
        )
    elif visits == players and rows >= max(2 * players, _ENOUGH_TO_TELL):
        yield (
            Words(
                "Each player's rows all overlap, and so make one visit. If the wrong columns "
                "were taken, name the right ones: ",
                Keyword("columns", '"start=NAME,end=NAME"'),
                ".",
            )
        )


def about_midnights(title: str, written: Integers) -> Iterator[str]:
    """A warning if a column's times, on the clock that they were written in, are all midnight."""
    for times in (written[:1000], written):
        if (times[times > EMPTY] % DAY).any():
            return
    if (written > EMPTY).sum() > 1:
        yield (
            f"Every time in {quoted(title)} is midnight, so the column may hold only dates. "
            "What players catch depends on their hours: export the times of day too."
        )


def about_stamp(layout: Layout) -> Iterator[str]:
    """A warning if a time beside a duration could be either end of the play."""
    if taken := layout.open_stamp:
        other, title = "end" if taken == "start" else "start", layout.title_of(taken)
        yield Words(
            f"The column {quoted(title)} is taken as the {taken} of play, but the log does not say "
            f"so, and analytics often stamp an event at its end. If it is the {other}, give ",
            layout.keyword_with(**{other: title}),
            "; if not, ",
            layout.keyword_with(**{taken: title}),
            " ends this warning.",
        )


def about_pauses(play: Play) -> Iterator[str]:
    """A warning if so many visits follow a short pause that they look like reconnections."""
    pauses = (play.start[1:] - play.end[:-1])[play.player[1:] == play.player[:-1]]
    for longest, share in _TELLING_PAUSES.items():
        if (count := int((pauses <= longest).sum())) >= share * len(play.start):
            bridge = WALL_UNITS.spell(longest)
            yield Words(
                f"Of {counted(len(play.start), 'visit')}, {counted(count, 'begins', 'begin')} "
                f"within {bridge} of the player's last, as after a lost connection. A catch takes "
                "unbroken play: ",
                Keyword("bridge", f'"{bridge}"'),
                " joins them, and ",
                Keyword("bridge", '"0s"'),
                " keeps them apart with no warning.",
            )
            return


def runs_for_years(extremes: str) -> str:
    return (
        f"The log spans years. {extremes} If it should not, look for a wrong date, or a two-digit "
        "year that comes first."
    )


def other_events(layout: Layout, pair: Mapping[str, str]) -> str:
    return Words(
        f"The events {listed(map(quoted, pair.values()))} are passed over for those with usual "
        "names. If it is they that begin and end play, give ",
        layout.keyword_with(**pair),
        ".",
    )


def mixed_events(
    layout: Layout, taken: Mapping[str, Sequence[str]], pair: Mapping[str, str]
) -> str:
    logins, logouts = (some([*map(quoted, taken[side])], 6) for side in SIDES)
    return Words(
        f"Play is taken to begin at {logins}, and to end at {logouts}. An event from inside the "
        "game, such as joining a party, would cut visits short. By their order, the events to "
        "name seem to be ",
        layout.keyword_with(**pair),
        ". Naming the login and the logout ends this warning.",
    )


def one_event(layout: Layout, event: str) -> str:
    """The mend for a log whose rows all have the same event."""
    side = "end" if likely_kind_of(event) == LOGOUT else "start"
    player = {role: name for role, name in layout.asked.items() if role == "player"}
    parts = {side: layout.title_of("time"), "duration": "NAME"}
    return Words(
        f"Its only event is {quoted(event)}, and play needs a start and an end. Export both "
        "events. Or, if a column has the length of that same visit, name it, as in ",
        replace(layout, asked=player).keyword_with(**parts),
        ".",
    )


def zone_to_give(names: Sequence[str], zone: tzinfo, time: Integers) -> str:
    """The mend for times with zones' names, one of which `zone` does not go by at `time`."""

    def fits(other: str) -> bool:
        return all(from_named_zone(time, name, ZoneInfo(other))[0] > EMPTY for name in names)

    shown = listed(name.title() if "/" in name else name.upper() for name in names)
    usual = dict.fromkeys(other for name in names for other in zones_meant_by(name))
    offers = [*filter(fits, usual)] or [
        *islice(filter(fits, sorted(x for x in available_timezones() if "/" in x)), 1)
    ]
    those = "all those names" if names[1:] else "that name"
    if not offers:
        return (
            f"The log has times in {shown}, and no time zone goes by {those}. Put an offset in "
            "place of each name, written as in +02:00, or export the times in UTC."
        )
    others = f" {shown} can also mean {listed(offers[1:], 'or')}." if offers[1:] else ""
    return Words(
        f"The log has times in {shown}, and {zone} does not go by {those}. Give a zone that "
        "does, as in ",
        Keyword("tz", f'"{offers[0]}"'),
        f".{others}",
    )


def about_zone(layout: Layout, zone: tzinfo) -> Iterator[str]:
    """Warnings if the times of a log with no offsets seem to be in another zone."""
    title = layout.title_of(next(r for r in ("start", "end", "time") if r in layout.roles))
    if zone is UTC and any(map(_ZONE_WORDS.fullmatch, words_of(title))):
        yield (
            Words(
                f"The column {quoted(title)} seems to be on a local clock, but times with no "
                "offset are read in UTC. Name its zone, as in ",
                Keyword("tz", '"America/Los_Angeles"'),
                ".",
            )
        )
    if zone is not UTC and "utc" in words_of(title):
        yield (
            Words(
                f"The column {quoted(title)} says UTC, but times with no offset are read in "
                f"{zone}. Leave out ",
                Keyword("tz"),
                " to read them as UTC.",
            )
        )
    for title in layout.titles:
        if "".join(words_of(title)) in ("tz", "timezone", "utcoffset"):
            yield (
                f"The column {quoted(title)} is not applied: every time with no offset is read in "
                f"{zone}. If the times are on each player's own clock, export them with offsets."
            )
