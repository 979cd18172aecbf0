"""Warnings about a log that can be read, but may not mean what it seems to. None holds an id."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import UTC, tzinfo

from tide.common.wording import Keyword, Words
from tide.config.durations import DAY
from tide.config.times import spell_time
from tide.planning.players.logs.columns import Layout, words_of
from tide.planning.players.logs.times import EMPTY
from tide.planning.players.play import Integers
from tide.source.values import quoted

ROUNDED = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+", re.IGNORECASE)

NOT_UNICODE = (
    "The log is not UTF-8, so it is read as Windows-1252, in which other alphabets are garbled. "
    "If its ids or titles look wrong, export it again as UTF-8."
)

_LONGEST_LIKELY_LOG = 5 * 365 * DAY
_ENOUGH_TO_TELL = 10
_STAND_INS = ("na", "nan", "none", "unknown", "anonymous", "guest")
_ZONE_WORDS = re.compile(r"local|[pmce][sd]?t|(ce|ee|we|ae|b|i|j|k)st|[cew]et|aedt|pacific|eastern")


def about_ids(
    names: Sequence[str], player: Integers, lines: Integers, rows: Integers
) -> Iterator[str]:
    """Warnings about ids. Row `rows[n]`, which is on line `lines[rows[n]]`, is of `player[n]`."""
    together = "\0".join(names) + "\0"
    if "+" in together and any(map(ROUNDED.fullmatch, names)):
        yield (
            "Some player ids look like 7.65612E+16: a spreadsheet has rounded them, so several "
            "players may count as one. Export the log again, with the ids as text."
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


def about_span(first: int, last: int) -> Iterator[str]:
    if last - first > _LONGEST_LIKELY_LOG:
        yield (
            f"The log runs for years, from {spell_time(first)[:10]} to {spell_time(last)[:10]}. "
            "If it should not, look for a wrong date, or a two-digit year that comes first."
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
