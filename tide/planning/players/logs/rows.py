"""Gather a log's rows as arrays, and account for each one that cannot be used."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import tzinfo
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tide.common.wording import Keyword, Words, counted, listed
from tide.config.durations import DAY
from tide.config.times import spell_time
from tide.planning.players.logs import doubts, events
from tide.planning.players.logs.cells import LogText, Numbering, Rows
from tide.planning.players.logs.columns import Layout
from tide.planning.players.logs.events import LOGIN, LOGOUT, OTHER, SIDES
from tide.planning.players.logs.nesting import Happenings
from tide.planning.players.logs.times import (
    EMPTY,
    UNREADABLE,
    from_named_zone,
    read_lengths,
    read_moments,
    to_utc,
)
from tide.planning.players.play import Integers
from tide.planning.sampling.draws import Flags
from tide.schedule import QuestionError
from tide.source.values import quoted

_LINES_NAMED = 5
_LONGEST_LIKELY_LOG = 5 * 365 * DAY
_NOBODY = {b"", b"NULL", b"null", b"\\N", b"(not set)", b"#N/A", b"N/A", b"<NA>", b"undefined"}
_LONGEST_LIKELY = DAY


class SomeRows(NamedTuple):
    """How many rows share a fault, and the lines of the first few."""

    reason: str
    rows: int
    lines: tuple[int, ...]

    def __str__(self) -> str:
        more = [f"{self.rows - len(self.lines):,} more"] if self.rows > len(self.lines) else []
        lines = f"line{'s' if self.rows > 1 else ''} {listed([*map(str, self.lines), *more])}"
        return f"{counted(self.rows, 'row')} with {self.reason} ({lines})"


class UsableRows(NamedTuple):
    """For each stretch of play: the row that starts it, its times, and the row that ends it."""

    rows: Integers
    start: Integers
    end: Integers
    end_rows: Integers


class RowReader:
    """Gathers a log's rows as arrays: `add` each block of them, then take the `stretches`."""

    def __init__(self, text: LogText, layout: Layout, zone: tzinfo, date_order: str | None) -> None:
        self.text = text
        self.rows = 0
        self.skipped: list[SomeRows] = []
        self.doubts: list[str] = []
        self.date_order: str | None = None
        self.has_local_times = False
        self.unreadable_text: str | None = None
        # What would let more rows be used, where that is known.
        self.mend: str | None = None
        self.events: dict[str, str] = {}
        self.numberings = {role: Numbering() for role in ("player", "event", "cohort")}
        self._layout, self._zone, self._asked_order = layout, zone, date_order
        self._times = [role for role in ("start", "end", "time") if role in layout.roles]
        self._blocks: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._zone_names: dict[str, int] = defaultdict(count().__next__)
        self._assumed: dict[str, None] = {}
        # The first date that can only be read in each order, and the first that can be either.
        self._telling: dict[str, str] = {}

    def add(self, rows: Rows) -> None:
        layout = self._layout
        texts = {role: rows.column(numbers) for role, numbers in layout.roles.items()}
        parts: dict[str, NDArray[Any]] = {"line": rows.lines.astype(np.int32)}
        parts["spills"] = rows.spill_past(len(layout.titles))
        for role in self.numberings.keys() & texts.keys():
            parts[role] = self.numberings[role].of(texts[role])
        for role in self._times:
            day_first, month_first, parts[f"{role} is local"], names = read_moments(texts[role])
            parts[f"{role} zone name"] = np.full(len(day_first), -1, np.int16)
            for name, cells in names:
                parts[f"{role} zone name"][cells] = self._zone_names[name]
            parts[f"{role} day-first"], parts[f"{role} month-first"] = day_first, month_first
            if day_first is not month_first:
                for order, tells in (
                    ("day-first", (day_first > EMPTY) & (month_first < EMPTY)),
                    ("month-first", (day_first < EMPTY) & (month_first > EMPTY)),
                    ("either", day_first != month_first),
                ):
                    if order not in self._telling and tells.any():
                        text = quoted(self.text.text_of(texts[role][tells.argmax()]))
                        self._telling[order] = f"{text} on line {rows.lines[tells.argmax()]}"
            if self.unreadable_text is None:
                for text in texts[role][np.maximum(day_first, month_first) == UNREADABLE][:1]:
                    self.unreadable_text = self.text.text_of(text)
        if "duration" in texts:
            mark = "," if layout.separator == ";" else "."
            parts["duration"], assumed = read_lengths(texts["duration"], layout.unit, mark)
            self._assumed |= assumed
        unfilled = np.flatnonzero(parts[f"{self._times[0]} day-first"] == EMPTY)
        blank = [row for row in unfilled.tolist() if rows.is_blank(row)]
        for name, part in parts.items():
            self._blocks[name].append(np.delete(part, blank) if blank else part)
        self.rows += len(rows.lines) - len(blank)

    def stretches(self) -> UsableRows:
        self.date_order = self._settle_order()
        self.lines = self.take("line")
        self._usable = np.ones(self.rows, bool)
        self.player = self.take("player")
        nobody = np.array([text in _NOBODY for text in self.numberings["player"].texts])
        self._skip("no player", nobody[self.player])
        usable = self._from_events() if "time" in self._times else self._from_rows()
        self.doubts += self._doubts(usable.rows[usable.end - usable.start > _LONGEST_LIKELY])
        return usable

    def about_span(self, usable: UsableRows) -> str | None:
        """Which lines make the log run for years, if it does."""
        rows, start, end, end_rows = usable
        first, last = int(start.argmin()), int(end.argmax())
        if end[last] - start[first] <= _LONGEST_LIKELY_LOG:
            return None
        middle, reach = np.sort(start)[len(start) // 2], _LONGEST_LIKELY_LOG // 2
        far = np.union1d(rows[abs(start - middle) > reach], end_rows[abs(end - middle) > reach])
        since, until = (spell_time(int(t))[:10] for t in (start[first], end[last]))
        return (
            f"It runs from {since}, on line {self.lines[rows[first]]}, to {until}, on line "
            f"{self.lines[end_rows[last]]}, and has {self._some('a date years from most', far)}."
        )

    def take(self, name: str) -> NDArray[Any]:
        return np.concatenate(self._blocks.pop(name))

    def name_in(self, cell: bytes) -> str:
        return self.text.text_of(cell).replace('""', '"')

    def _from_rows(self) -> UsableRows:
        roles = self._layout.roles
        if "duration" in roles:
            time, _ = self._moments(self._times[0])
            length = self.take("duration")
            self._skip("no duration", length == EMPTY)
            self._skip("a duration that cannot be read", length == UNREADABLE)
            start, end = (time, time + length) if "start" in roles else (time - length, time)
        else:
            start, _ = self._moments("start")
            shares_date = len(roles["end"]) > 1 and roles["end"][0] == roles["start"][0]
            end, later = self._moments("end", rolls_over_before=start if shares_date else None)
            np.copyto(end, later, where=end < start)
        self._skip("an end before the start", end < start)
        rows = np.flatnonzero(self._usable)
        if self.skipped:
            start, end = start[rows], end[rows]
        return UsableRows(rows, start, end, rows)

    def _from_events(self) -> UsableRows:
        names = [self.name_in(text) for text in self.numberings["event"].texts]
        kinds, event = np.array(self._kinds_of_events(names)), self.take("event")
        kind, has_player = kinds.astype(np.int8)[event], self._usable.copy()
        self._skip("an event that is no login or logout", kind == OTHER)
        time, _ = self._moments("time")
        rows = np.flatnonzero(self._usable)
        pairs = pair_up(self.player[rows], time[rows], kind[rows] == LOGIN)
        logins, logouts = rows[pairs[0]], rows[pairs[1]]
        if len(logins) and len(names) > 2:
            seen = has_player & (time > EMPTY)
            self._doubt_events(names, Happenings(self.player[seen], time[seen], event[seen], kinds))
        self._usable[logins] = self._usable[logouts] = False
        self._skip("a login but no logout", kind == LOGIN)
        self._skip("a logout but no login", kind == LOGOUT)
        return UsableRows(logins, time[logins], time[logouts], logouts)

    def _doubt_events(self, names: list[str], happenings: Happenings) -> None:
        """Warn if events from inside the game may be taken for logins or logouts."""
        named = self._layout.named_events
        taken = {
            side: [name for name, k in zip(names, happenings.kinds, strict=True) if k == kind]
            for side, kind in SIDES.items()
        }
        outer = None if named else happenings.around()
        is_mixed = "login" not in named and happenings.mixes_logins()
        if not outer and (is_mixed or ("logout" not in named and len(taken["logout"]) > 1)):
            outer = happenings.outermost()
            if not is_mixed and len(outer[1]) == len(taken["logout"]):
                return
        if outer:
            sides = zip(SIDES, outer, strict=True)
            pair = {side: "+".join(names[n] for n in numbers) for side, numbers in sides} | named
            if doubts.other_events(self._layout, pair) not in self.doubts:
                self.doubts.append(doubts.mixed_events(self._layout, taken, pair))

    def _kinds_of_events(self, names: list[str]) -> list[int]:
        self.events = self._layout.named_events
        kinds = events.kinds_of(names, self.events)
        pair = {} if self.events else events.vendors_pair(names)
        if {LOGIN, LOGOUT} <= set(kinds):
            if pair:
                self.doubts.append(doubts.other_events(self._layout, pair))
        elif pair:
            self.events = pair
            kinds = events.kinds_of(names, pair)
        elif len(names) == 1:
            self.mend = doubts.one_event(self._layout, names[0])
        else:
            self.mend = events.how_to_name(names)
        return kinds

    def _from_named_zones(self, role: str, written: Integers) -> Integers:
        """The times, with those that name their zone moved to UTC."""
        numbers = self.take(f"{role} zone name")
        times = written.copy() if self._zone_names else written
        for name, number in self._zone_names.items():
            rows = np.flatnonzero((numbers == number) & (written > EMPTY))
            times[rows] = moved = from_named_zone(written[rows], name, self._zone)
            if (is_unknown := moved == UNREADABLE).any() and not self.mend:
                time = written[rows[is_unknown][:1]]
                self.mend = doubts.zone_to_give([*self._zone_names], self._zone, time)
            rows, moved = rows[~is_unknown], moved[~is_unknown]
            first, second = (to_utc(written[rows], rows >= 0, self._zone, fold) for fold in (0, 1))
            if role == self._times[0] and len(odd := rows[(moved != first) & (moved != second)]):
                self.doubts.append(
                    f"The log has {self._some(f'a time in {name.upper()}', odd)}, though "
                    f"{self._zone} was not on it then. Each is read as written; if it is the "
                    f"local time, export it without {name.upper()}."
                )
        return times

    def _moments(
        self, role: str, rolls_over_before: Integers | None = None
    ) -> tuple[Integers, Integers]:
        """A column of times in UTC; and again with each repeated hour as its second coming."""
        written = self.take(f"{role} {self.date_order or 'day-first'}")
        self._blocks.pop(f"{role} day-first", None)
        self._blocks.pop(f"{role} month-first", None)
        as_written, written = written, self._from_named_zones(role, written)
        one = f"{'an' if role == 'end' else 'a'} {role}"
        self._skip(f"no {role}", written == EMPTY)
        self._skip(
            f"{one} that {'cannot be read' if role == 'time' else 'is not a time'}",
            written == UNREADABLE,
        )
        if role == self._times[0]:
            self.doubts += doubts.about_midnights(self._layout.title_of(role), as_written)
        is_local = self.take(f"{role} is local")
        self.has_local_times |= bool(is_local.any())
        first, second = (to_utc(written, is_local, self._zone, fold) for fold in (0, 1))
        if rolls_over_before is not None:
            next_day = (np.maximum(first, second) < rolls_over_before) & (written > EMPTY)
            first = to_utc(written + DAY * next_day, is_local, self._zone)
            if (long := np.flatnonzero(next_day & (first - rolls_over_before > DAY // 2))).size:
                self.doubts.append(
                    f"The log has {self._some('over 12 hours of play past midnight', long)}. "
                    "Times with no AM or PM are on a 24-hour clock, so 9:00 to 5:00 is 20 hours."
                )
        if first is not second and (twice := np.flatnonzero(second > first)).size:
            reason = f"{one} in an hour that comes twice"
            unless = (
                ", unless a row would then end before it starts" if len(self._times) > 1 else ""
            )
            self.doubts.append(
                f"The log has {self._some(reason, twice)}, as the clocks go back in {self._zone}. "
                f"The first is taken{unless}."
            )
        return first, first if first is second else np.maximum(first, second)

    def _settle_order(self) -> str | None:
        """The order of day and month; None if it makes no difference."""
        if not self._telling or self._asked_order:
            return self._asked_order if self._telling else None
        orders = [order for order in self._telling if order != "either"]
        if len(orders) == 1:
            return orders[0]
        help = Words(
            "Say which with ",
            Keyword("date_order", '"day-first"'),
            " or ",
            Keyword("date_order", '"month-first"'),
            ".",
        )
        if orders:
            raise QuestionError(
                f"The log mixes two orders of date: {self._telling['day-first']} has the day "
                f"first, and {self._telling['month-first']} the month.",
                Words("Export it again with ISO dates. Or: ", help),
                "sessions",
            )
        raise QuestionError(
            f"The log's dates, such as {self._telling['either']}, could have the day or the "
            "month first, and no date in it settles which.",
            help,
            "sessions",
        )

    def _doubts(self, very_long: Integers) -> Iterator[str]:
        if len(very_long):
            some = self._some("over 24 hours of unbroken play", np.sort(very_long))
            yield f"The log has {some}. Each counts in full, so check for a lost logout."
        if len(spilling := np.flatnonzero(self.take("spills"))):
            some = self._some("more cells than the header", spilling)
            yield f"The log has {some}. Check for a separator inside a cell that has no quotes."
        for assumed in self._assumed:
            title = self._layout.title_of("duration")
            help = (
                ""
                if self._layout.unit
                else Words(" If not, say so: ", self._layout.keyword_with(minutes=title), ".")
            )
            yield Words(f"The column {quoted(title)} {assumed}.", help)

    def _skip(self, reason: str, rows: Flags) -> None:
        if len(found := np.flatnonzero(rows & self._usable)):
            self.skipped.append(self._some(reason, found))
            self._usable[found] = False

    def _some(self, reason: str, rows: Integers) -> SomeRows:
        return SomeRows(reason, len(rows), tuple(self.lines[rows[:_LINES_NAMED]].tolist()))


# Logins nest when one player has two devices. Far apart, it is likelier that two rows were lost.
_LONGEST_AROUND_ANOTHER = DAY


def pair_up(player: Integers, time: Integers, is_login: Flags) -> tuple[Integers, Integers]:
    """The rows of each login and of its logout, whatever the order of the rows."""
    # At one instant a logout comes first, so that it ends the stretch before.
    left = np.argsort((player << 35) + (time + DAY) * 2 + is_login)
    logins, logouts = [left[:0]], [left[:0]]
    longest = np.iinfo(np.int64).max
    while True:
        one, other = left[:-1], left[1:]
        neighbours, apart = player[one] == player[other], time[other] - time[one]
        found = np.flatnonzero(neighbours & is_login[one] & ~is_login[other] & (apart <= longest))
        if not len(found):
            found = np.flatnonzero(neighbours & ~is_login[one] & is_login[other] & (apart == 0))
            one, other = other, one
        if not len(found):
            return np.concatenate(logins), np.concatenate(logouts)
        logins.append(one[found])
        logouts.append(other[found])
        left = np.delete(left, np.concatenate([found, found + 1]))
        longest = _LONGEST_AROUND_ANOTHER
