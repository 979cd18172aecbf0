"""Read a log of play."""

import io
import os
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from itertools import compress
from types import MappingProxyType
from typing import Any, BinaryIO

import numpy as np

from tide.common.answer import briefly
from tide.common.errors import QuestionError, wrong_type
from tide.common.stopping import Progress, all_or_nothing
from tide.common.wording import Keyword, Words, counted, listed
from tide.config.arguments import Duration, as_duration, as_zone, reading
from tide.config.durations import WALL_UNITS
from tide.planning.players.logs import doubts, frames
from tide.planning.players.logs.cells import LogText, rows_in
from tide.planning.players.logs.columns import SAMPLE_ROWS, Layout, find_layout, read_columns
from tide.planning.players.logs.rows import RowReader, SomeRows
from tide.planning.players.play import Integers, Play, merged, opens_group, read_only
from tide.planning.players.who import Frame
from tide.source import BadValue
from tide.source.values import quoted, read_choice, visible

_NAMES_A_LINE = re.compile(r"\blines? [0-9]")
_DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True, slots=True, eq=False)
class PlayLog:
    """What `tide.read_sessions` gives. Pass it as `sessions=` to any number of questions.

    `names` has each player's id, in the order of first mention, and `cohorts` their value in the
    column `by`. `columns` says which were taken, and `skipped` which rows were not, and why.
    `zone` is None if every time has an offset, and `date_order` if no date depends on one.
    `bridge` is the longest pause that is taken as play, in seconds, if one was given. `extremes`
    names the lines that make a log run for years.
    """

    play: Play = field(repr=False)
    names: tuple[str, ...] = field(repr=False)
    cohorts: tuple[str, ...] = field(repr=False)
    by: str | None
    rows: int
    columns: Mapping[str, str]
    date_order: str | None
    zone: tzinfo | None
    skipped: tuple[SomeRows, ...]
    warnings: tuple[str, ...]
    bridge: int | None = None
    extremes: str | None = None

    def __repr__(self) -> str:
        size = f"A log of {counted(self.rows, 'row')} and {counted(len(self.names), 'player')}"
        columns = ", ".join(f"{role}={visible(title)}" for role, title in self.columns.items())
        return briefly([f"{size}: {columns}."], self.warnings)

    def bridged(self, bridge: Duration | None) -> "PlayLog":
        """Internal: the log with each pause of at most `bridge` taken as play."""
        if (pause := _read_bridge(bridge)) is None:
            return self
        if pause < (self.bridge or 0):
            message = "This log is already read, with a longer bridge."
            raise QuestionError(message, "Read it again with this one.", "bridge")
        offers = [*doubts.about_pauses(self.play)]
        play = self.play.bridged(pause)
        warnings = [warning for warning in self.warnings if warning not in offers]
        return replace(self, play=play, bridge=pause, warnings=tuple(warnings))

    @property
    def skipped_rows(self) -> int:
        return sum(some.rows for some in self.skipped)


def read_sessions(
    sessions: str | os.PathLike[str] | BinaryIO | Frame,
    *,
    columns: str | Mapping[str, str | int] | None = None,
    date_order: str | None = None,
    bridge: Duration | None = None,
    tz: str | tzinfo | None = None,
    by: str | None = None,
    progress: Progress | None = None,
) -> PlayLog:
    """Read a log of play: CSV or TSV, plain or gzipped, of up to 20,000,000 rows and 4 GB.

    A pandas or polars frame is read as its CSV would be, so its first row is on line 2.
    `columns` overrides the usual names, as in "player=uid,start=login", and names any two events,
    as in "login=hello,logout=bye". `date_order` is "day-first" or "month-first". A player's rows
    that are at most `bridge` apart are joined. Times with no offset are in `tz`, by default UTC.
    Raises `QuestionError` if it is not a log or is ambiguous, and `OSError` if it cannot be read.

    >>> import io, tide
    >>> text = b"user,login,minutes\\nann,2027-01-04 19:00,90\\nbo,2027-01-04 20:00,\\n"
    >>> log = tide.read_sessions(io.BytesIO(text))
    >>> log.names, log.skipped_rows
    (('ann',), 1)
    """
    is_path = isinstance(sessions, str | os.PathLike)
    if not (is_path or frames.is_frame(sessions) or _is_binary(sessions)):
        wanted = 'a log\'s path, a file opened with "rb", or a pandas or polars DataFrame'
        raise wrong_type("sessions", sessions, wanted)
    if not isinstance(by, str | None):
        raise wrong_type("by", by, "the name of a column")
    asked = read_columns(columns) | ({} if by is None else {"cohort": by})
    with reading("date_order"):
        order = None if date_order is None else read_choice(date_order, _DATE_ORDERS)
    zone, pause = as_zone(tz), _read_bridge(bridge)
    with all_or_nothing(0, progress), reading("sessions"), _opened(sessions, asked) as file:
        text = LogText(file)
        try:
            layout = find_layout(text.text_of(text.head), asked)
            reader = RowReader(text, layout, zone, order)
            _read_rows(reader, layout, progress)
            log = _assemble(reader, layout, zone).bridged(pause)
        except (BadValue, QuestionError) as refusal:
            if not text.is_unicode:
                refusal.help = Words(refusal.help, " ", doubts.NOT_UNICODE)
            raise
    if frames.is_frame(sessions) and any(map(_NAMES_A_LINE.search, log.warnings)):
        return replace(log, warnings=(*log.warnings, doubts.LINES_OF_A_FRAME))
    return log


def _is_binary(file: object) -> bool:
    return hasattr(file, "seekable") and not isinstance(file, io.TextIOBase)


def _opened(sessions: Any, asked: Mapping[str, str]) -> AbstractContextManager[BinaryIO]:
    if isinstance(sessions, str | os.PathLike):
        return open(sessions, "rb")
    if not frames.is_frame(sessions):
        return nullcontext(sessions)
    head = frames.as_csv(sessions, rows=SAMPLE_ROWS).read().decode()
    roles = find_layout(head, asked).roles
    return frames.as_csv(sessions, only={n for numbers in roles.values() for n in numbers})


def _read_bridge(bridge: Duration | None) -> int | None:
    if bridge is None:
        return None
    if (pause := as_duration("bridge", bridge, WALL_UNITS)) < 0:
        raise QuestionError(f"{quoted(bridge)} must be 0 or more.", "Try 1m.", "bridge")
    return pause


def _read_rows(reader: RowReader, layout: Layout, progress: Progress | None) -> None:
    text = reader.text
    for rows in rows_in(text.blocks(), layout.separator.encode(), layout.header_line):
        reader.add(rows)
        if progress:
            share = text.share_read
            progress(reader.rows, round(reader.rows / share if share else rows.next_line))
    if not reader.rows:
        raise BadValue("The log has a header, but no rows.", "Export it again.")


def _assemble(reader: RowReader, layout: Layout, zone: tzinfo) -> PlayLog:
    rows, start, end, _ = usable = reader.stretches()
    if not len(rows):
        raise _nothing_usable(reader)
    player, texts = reader.player[rows], reader.numberings["player"].texts
    has_played = np.bincount(player, minlength=len(texts)) > 0
    if not has_played.all():
        player = (np.cumsum(has_played) - 1)[player]
    names = tuple(map(reader.name_in, compress(texts, has_played.tolist())))
    warnings = [*reader.doubts, *doubts.about_ids(names, player, reader.lines, rows)]
    play = merged(player, start, end, len(names))
    warnings += doubts.about_columns(
        layout, rows=len(rows), players=len(names), visits=len(play.start)
    )
    warnings += (*doubts.about_stamp(layout), *doubts.about_pauses(play))
    if extremes := reader.about_span(usable):
        warnings.append(doubts.runs_for_years(extremes))
    if reader.has_local_times:
        warnings += doubts.about_zone(layout, zone)
    if not reader.text.is_unicode:
        warnings.append(doubts.NOT_UNICODE)
    if reader.mend:
        warnings.insert(0, reader.mend)
    if reader.skipped:
        warnings.insert(0, f"Left out of the log: {'; '.join(map(str, reader.skipped))}.")
    cohorts: tuple[str, ...] = ()
    by = layout.title_of("cohort") if "cohort" in layout.roles else None
    if by is not None:
        labels = [reader.name_in(text) for text in reader.numberings["cohort"].texts]
        firsts, movers = _first_cohorts(player, start, reader.take("cohort")[rows], labels)
        cohorts = tuple(labels[number] for number in firsts.tolist())
        if movers:
            warnings.append(
                f"{quoted(by)} differs from row to row for {counted(movers, 'player')}. "
                "Each is put with the value at their first login."
            )
    columns = {role: layout.title_of(role) for role in layout.roles if role != "cohort"}
    return PlayLog(
        play=play,
        names=names,
        cohorts=cohorts,
        by=by,
        rows=reader.rows,
        columns=MappingProxyType(columns | reader.events),
        date_order=reader.date_order,
        zone=zone if reader.has_local_times else None,
        skipped=tuple(reader.skipped),
        warnings=tuple(warnings),
        extremes=extremes,
    )


def _first_cohorts(
    player: Integers, start: Integers, cohort: Integers, labels: list[str]
) -> tuple[Integers, int]:
    """Each player's earliest value that is not blank, and how many have more than one."""
    is_blank = np.array([not label for label in labels])[cohort]
    order = np.argsort((player << 36) + (is_blank.astype(np.int64) << 35) + start - start.min())
    firsts = read_only(cohort[order[opens_group(player[order])]])
    return firsts, len(np.unique(player[(cohort != firsts[player]) & ~is_blank]))


def _nothing_usable(reader: RowReader) -> BadValue:
    message = f"No row of the log can be used: it has {listed(map(str, reader.skipped))}."
    help: str = Words(
        "Check which columns hold what, and name them with ",
        Keyword("columns", '"start=NAME,end=NAME"'),
        ".",
    )
    if (text := reader.unreadable_text) is not None:
        help = f"{quoted(text)} is not a time. Export ISO 8601 times, as in 2027-01-04T19:00:00Z."
        if doubts.ROUNDED.fullmatch(text):
            help = f"A spreadsheet has rounded {quoted(text)}. Export the times with every digit."
    return BadValue(message, reader.mend or help)
