"""Read a log of play."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import compress
from types import MappingProxyType
from typing import BinaryIO

import numpy as np

from tide.common.errors import wrong_type
from tide.common.stopping import Progress, all_or_nothing
from tide.common.wording import Keyword, Words, counted, listed
from tide.config.arguments import as_zone, reading
from tide.planning.players.logs import doubts
from tide.planning.players.logs.cells import LogText, rows_in
from tide.planning.players.logs.columns import Layout, find_layout, read_columns
from tide.planning.players.logs.rows import RowReader, SomeRows
from tide.planning.players.play import Integers, Play, merged, opens_group, read_only
from tide.source import BadValue
from tide.source.values import quoted, read_choice

_DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True, slots=True, eq=False)
class PlayLog:
    """What `tide.read_sessions` gives. Pass it as `sessions=` to any number of questions.

    `names` has each player's id, in the order of first mention, and `cohorts` their value in the
    column `by`. `columns` says which were taken, and `skipped` which rows were not, and why.
    `zone` is None if every time has an offset, and `date_order` if no date depends on one.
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

    @property
    def skipped_rows(self) -> int:
        return sum(some.rows for some in self.skipped)


def read_sessions(
    sessions: str | os.PathLike[str] | BinaryIO,
    *,
    columns: str | Mapping[str, str | int] | None = None,
    date_order: str | None = None,
    tz: str | tzinfo | None = None,
    by: str | None = None,
    progress: Progress | None = None,
) -> PlayLog:
    """Read a log of play: CSV or TSV, plain or gzipped, of up to 20,000,000 rows and 4 GB.

    `columns` overrides the usual names, as in "player=uid,start=login". `date_order` is
    "day-first" or "month-first". Times with no offset are in `tz`, by default UTC. Raises
    `QuestionError` if the file is not a log or is ambiguous, and `OSError` if it cannot be read.

    >>> import io, tide
    >>> text = b"user,login,minutes\\nann,2027-01-04 19:00,90\\nbo,2027-01-04 20:00,\\n"
    >>> log = tide.read_sessions(io.BytesIO(text))
    >>> log.names, log.skipped_rows
    (('ann',), 1)
    """
    if isinstance(sessions, str | os.PathLike):
        with open(sessions, "rb") as file:
            return read_sessions(
                file, columns=columns, date_order=date_order, tz=tz, by=by, progress=progress
            )
    if isinstance(sessions, io.TextIOBase) or not hasattr(sessions, "seekable"):
        raise wrong_type("sessions", sessions, 'a log\'s path, or a file opened with "rb"')
    if not isinstance(by, str | None):
        raise wrong_type("by", by, "the name of a column")
    asked = read_columns(columns) | ({} if by is None else {"cohort": by})
    with reading("date_order"):
        order = None if date_order is None else read_choice(date_order, _DATE_ORDERS)
    zone = as_zone(tz)
    with all_or_nothing(0, progress), reading("sessions"):
        text = LogText(sessions)
        layout = find_layout(text.text_of(text.head), asked)
        reader = RowReader(text, layout, zone, order)
        for rows in rows_in(text.blocks(), layout.separator.encode(), layout.header_line):
            reader.add(rows)
            if progress:
                share = text.share_read
                progress(reader.rows, round(reader.rows / share if share else rows.next_line))
        if not reader.rows:
            raise BadValue("The log has a header, but no rows.", "Export it again.")
        return _assemble(reader, layout, zone)


def _assemble(reader: RowReader, layout: Layout, zone: tzinfo) -> PlayLog:
    rows, start, end = reader.stretches()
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
    warnings += doubts.about_span(int(start.min()), int(end.max()))
    if reader.has_local_times:
        warnings += doubts.about_zone(layout, zone)
    if not reader.text.is_unicode:
        warnings.append(doubts.NOT_UNICODE)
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
        columns=MappingProxyType(columns),
        date_order=reader.date_order,
        zone=zone if reader.has_local_times else None,
        skipped=tuple(reader.skipped),
        warnings=tuple(warnings),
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
    return BadValue(message, help)
