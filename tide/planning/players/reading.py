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

from tide.common.stopping import Progress
from tide.common.wording import counted, listed
from tide.config.arguments import as_zone, reading, wrong_type
from tide.planning.players.arrays import Integers, opens_group, read_only
from tide.planning.players.log import doubts
from tide.planning.players.log.cells import rows_in
from tide.planning.players.log.columns import Layout, find_layout
from tide.planning.players.log.names import read_columns
from tide.planning.players.log.rows import Gathering, SomeRows
from tide.planning.players.log.text import LogText, as_text
from tide.planning.players.play import Play, merged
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
    with reading("sessions"):
        text = LogText(sessions)
        layout = find_layout(_decoded(text.head), asked)
        gathering = Gathering(layout, zone, order)
        for rows in rows_in(text.blocks(), layout.separator.encode(), layout.header_line):
            gathering.add(rows)
            if progress:
                share = text.share_read
                progress(gathering.rows, round(gathering.rows / share if share else rows.next_line))
        if not gathering.rows:
            raise BadValue("The log has a header, but no rows.", "Export it again.")
        return _assemble(gathering, layout, zone)


def _decoded(head: bytes) -> str:
    """The last line is taken apart, since the block may end in the middle of a character."""
    return "".join(map(as_text, head.rpartition(b"\n")))


def _assemble(gathering: Gathering, layout: Layout, zone: tzinfo) -> PlayLog:
    rows, start, end = gathering.stretches()
    if not len(rows):
        raise _nothing_usable(gathering)
    player, texts = gathering.player[rows], gathering.numberings["player"].texts
    has_played = np.bincount(player, minlength=len(texts)) > 0
    if not has_played.all():
        player = (np.cumsum(has_played) - 1)[player]
    names = tuple(map(_cell, compress(texts, has_played.tolist())))
    warnings = [*gathering.doubts, *doubts.about_ids(names, player, gathering.lines, rows)]
    play = merged(player, start, end, len(names))
    warnings += doubts.about_columns(
        layout, rows=len(rows), players=len(names), visits=len(play.start)
    )
    warnings += doubts.about_span(int(start.min()), int(end.max()))
    if gathering.has_local_times:
        warnings += doubts.about_zone(layout, zone)
    if gathering.skipped:
        warnings.insert(0, f"Left out of the log: {'; '.join(map(str, gathering.skipped))}.")
    cohorts: tuple[str, ...] = ()
    by = layout.title_of("cohort") if "cohort" in layout.roles else None
    if by is not None:
        labels = [_cell(text) for text in gathering.numberings["cohort"].texts]
        firsts, movers = _first_cohorts(player, start, gathering.take("cohort")[rows], labels)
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
        rows=gathering.rows,
        columns=MappingProxyType(columns),
        date_order=gathering.date_order,
        zone=zone if gathering.has_local_times else None,
        skipped=tuple(gathering.skipped),
        warnings=tuple(warnings),
    )


def _cell(text: bytes) -> str:
    return as_text(text).replace('""', '"')


def _first_cohorts(
    player: Integers, start: Integers, cohort: Integers, labels: list[str]
) -> tuple[Integers, int]:
    """Each player's earliest value that is not blank, and how many have more than one."""
    is_blank = np.array([not label for label in labels])[cohort]
    order = np.argsort((player << 36) + (is_blank.astype(np.int64) << 35) + start - start.min())
    firsts = read_only(cohort[order[opens_group(player[order])]])
    return firsts, len(np.unique(player[(cohort != firsts[player]) & ~is_blank]))


def _nothing_usable(gathering: Gathering) -> BadValue:
    message = f"No row of the log can be used: it has {listed(map(str, gathering.skipped))}."
    help = 'Check which columns hold what, and name them with `columns="start=NAME,end=NAME"`.'
    if (text := gathering.unreadable_text) is not None:
        help = f"{quoted(text)} is not a time. Export ISO 8601 times, as in 2027-01-04T19:00:00Z."
        if doubts.ROUNDED.fullmatch(text):
            help = f"A spreadsheet has rounded {quoted(text)}. Export the times with every digit."
    return BadValue(message, help)
