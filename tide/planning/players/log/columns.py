"""Find a log's separator, its header, and the columns that say who played and when."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from tide.common.wording import listed, some
from tide.planning.players.log.events import LOGIN, LOGOUT, kind_of
from tide.planning.players.log.lengths import UNITS, spelling_of
from tide.planning.players.log.moments import NOTHING, TIME_OF_DAY, match_moment
from tide.planning.players.log.names import KINDS, ROLES, is_named, unit_in, words_of
from tide.planning.players.log.shapes import shape_of
from tide.schedule import QuestionError
from tide.source import BadValue
from tide.source.values import likeness, quoted, suggestion

_SEPARATORS = ",\t;|"
_MOST_TITLE_LINES = 100
_SAMPLE_ROWS = 200
_MOST_EVENTS = 50
_UNNAMED = (1000,)
_EVENT_WORDS = {"event", "action", "category", "name", "type"}
_EXAMPLE = '`columns="player=NAME,start=NAME,end=NAME"`'


@dataclass(frozen=True, slots=True)
class Layout:
    """`roles` gives each part's column, from 0; or two, for a date and a time of day."""

    separator: str
    header_line: int
    titles: Sequence[str]
    roles: Mapping[str, tuple[int, ...]]
    unit: str | None

    def title_of(self, role: str) -> str:
        return "+".join(self.titles[number] for number in self.roles[role])


def find_layout(head: str, asked: Mapping[str, str]) -> Layout:
    lines = head.split("\n", _MOST_TITLE_LINES + _SAMPLE_ROWS)
    headers = (
        _Header(separator, place + 1, titles, lines)
        for place, line in enumerate(lines[:_MOST_TITLE_LINES])
        for separator in _SEPARATORS
        if sum(map(bool, titles := next(_split([line], separator), []))) >= 2
    )
    even = []
    for header in headers:
        if layout := header.layout(asked):
            return layout
        if header.is_even:
            even.append(header)
    if not head.strip():
        raise BadValue("The file is empty.", "Export the log again.")
    if re.search(r"^\s*\[\[player]]", head, re.MULTILINE):
        message = "This file has [[player]] tables, and is not a log of play."
        raise BadValue(message, "Give it with `players=`.")
    if not even or "\0" in head or re.match(r"\s*[\[{<]", head):
        raise BadValue(
            "This is not a log of play: it has no table of separated columns.",
            "A log is CSV or TSV, with a player, a start, and an end or a duration on each row.",
        )
    raise max(even, key=lambda header: len(header.titles)).complaint(asked)


class _Header:
    """A line that may be the header."""

    def __init__(self, separator: str, line: int, titles: list[str], lines: list[str]) -> None:
        self.separator, self.line, self.titles = separator, line, titles
        self._lines = lines
        # A line with a time in it is a row, so the columns have only their numbers.
        self._is_numbered = any(map(match_moment, map(shape_of, titles)))
        if self._is_numbered:
            self.line, self.titles = line - 1, [str(n + 1) for n in range(len(titles))]

    @cached_property
    def _rows(self) -> list[list[str]]:
        lines = self._lines[self.line : self.line + _SAMPLE_ROWS]
        return [row for row in _split(lines, self.separator) if any(row)]

    @property
    def is_even(self) -> bool:
        return all(len(row) == len(self.titles) for row in islice(self._rows, 3))

    @cached_property
    def _has_logouts(self) -> bool:
        """An event such as "session_end" is stamped when the play that it measures is over."""
        return any(
            LOGOUT in map(kind_of, self._cells(number))
            for number, title in enumerate(self.titles)
            if _EVENT_WORDS.issuperset(words_of(title) or [""])
        )

    def layout(self, asked: Mapping[str, str]) -> Layout | None:
        if self._is_numbered and not asked:
            return None
        roles = self._roles(asked)
        if self._missing(roles) or not all(map(self._named, asked.values())):
            return None
        unit = next((role for role in asked if role in UNITS), None)
        if "duration" in roles and not unit:
            unit = unit_in(self.titles[roles["duration"][0]])
        roles = {role: self._with_date(role, roles[role]) for role in ROLES if role in roles}
        return Layout(self.separator, self.line, self.titles, roles, unit)

    def complaint(self, asked: Mapping[str, str]) -> Exception:
        found = f"Its columns are {some([quoted(title) for title in self.titles], 12)}."
        for role, name in asked.items():
            if not self._named(name):
                help = suggestion(name, self.titles, found)
                message = f"The log has no column {quoted(name)}."
                return QuestionError(message, help, "by" if role == "cohort" else "columns")
        if self._is_numbered:
            help = 'Add one, or number the columns, as in `columns="player=1,start=2,end=3"`.'
            return BadValue("The log has no header.", help)
        missing = listed(self._missing(self._roles(asked)), "or")
        message = f"This does not look like a log of play: no column gives {missing}. {found}"
        return BadValue(message, f"If it is one, name them with {_EXAMPLE}.")

    def _missing(self, roles: Mapping[str, object]) -> list[str]:
        if roles.keys() >= {"player", "end", "duration"}:
            return []
        needs = {
            "the player": {"player"},
            "the start": {"start", "time"},
            "the end (or a duration)": {"end", "duration", "event"},
        }
        return [what for what, any_of in needs.items() if not any_of & roles.keys()]

    def _roles(self, asked: Mapping[str, str]) -> dict[str, tuple[int, ...]]:
        """The first kind of log whose cells fit; else by names alone, to complain of the cells."""
        given = {"duration" if role in UNITS else role: name for role, name in asked.items()}
        named = {role: found for role, name in given.items() if (found := self._named(name))}
        kinds = [kind for kind in KINDS if named.keys() <= {*kind, "player", "cohort"}]
        tries = []
        for surely, kind in product((True, False), kinds):
            roles = dict(named)
            for role, known_as in (*kind.items(), ("player", "player")):
                taken = {n for key, numbers in roles.items() if key != "cohort" for n in numbers}
                if role not in roles and (found := self._best(known_as, taken, surely)):
                    roles[role] = found
            tries.append(roles)
            if not self._missing(roles):
                return roles
        return max(tries, key=len)

    def _best(self, role: str, taken: set[int], surely: bool) -> tuple[int, ...]:
        if role == "time of logout":
            return self._best("time", taken, surely) if self._has_logouts else ()
        ranks = []
        for number, title in enumerate(self.titles):
            rank = is_named(role, title)
            if number not in taken and (rank or role == "event"):
                fits = self._fits(role, number)
                if fits or (rank and not surely):
                    ranks.append((not fits, not rank, rank or (), number))
        return (min(ranks)[-1],) if ranks else ()

    def _fits(self, role: str, number: int) -> bool:
        if role == "player":
            return bool(self._cells(number))
        if role == "event":
            events = set(self._cells(number))
            return len(events) <= _MOST_EVENTS and {*map(kind_of, events)} >= {LOGIN, LOGOUT}
        if role == "duration":
            return self._mostly(number, spelling_of)
        return self._mostly(number, _is_moment) or self._mostly(number, _is_time_of_day)

    def _with_date(self, role: str, numbers: tuple[int, ...]) -> tuple[int, ...]:
        """A column with only the time of day takes its date from the column that has one."""
        if role not in ("start", "end", "time") or len(numbers) > 1:
            return numbers
        title = quoted(self.titles[numbers[0]])
        if self._mostly(numbers[0], _is_time_of_day):
            dates = [
                ([is_named(each, name) or _UNNAMED for each in (role, "start", "time")], number)
                for number, name in enumerate(self.titles)
                if self._mostly(number, _is_date)
            ]
            if not dates:
                raise BadValue(f"The column {title} has times but no dates.", "Export both.")
            return min(dates)[-1], numbers[0]
        if (cells := self._cells(numbers[0])) and all(map(_is_date, map(shape_of, cells))):
            help = f'Export both, or join two columns, as in `columns="{role}=DATE+TIME"`.'
            raise BadValue(f"The column {title} has dates but no times of day.", help)
        return numbers

    def _named(self, name: str) -> tuple[int, ...]:
        for same in (str, likeness):
            titles = [same(title) for title in self.titles]
            if same(name) in titles:
                return (titles.index(same(name)),)
        if re.fullmatch("[0-9]{1,6}", name) and 1 <= int(name) <= len(self.titles):
            return (int(name) - 1,)
        parts = [self._named(part.strip()) for part in name.split("+")] if "+" in name else [()]
        return sum(parts, ()) if all(parts) else ()

    def _cells(self, number: int) -> list[str]:
        cells = (row[number] for row in self._rows if number < len(row))
        return [cell for cell in cells if not NOTHING.fullmatch(cell.lower())]

    def _mostly(self, number: int, test: Callable[[str], object]) -> bool:
        cells = self._cells(number)
        return 2 * sum(bool(test(shape_of(cell))) for cell in cells) > len(cells)


def _split(lines: Sequence[str], separator: str) -> Iterator[list[str]]:
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            yield [cell.strip() for cell in row]
    except csv.Error:
        return


def _is_date(shape: str) -> bool:
    found = match_moment(shape)
    return bool(found and "hour" in found.re.groupindex and not found["hour"])


def _is_moment(shape: str) -> bool:
    return bool(match_moment(shape)) and not _is_date(shape)


def _is_time_of_day(shape: str) -> bool:
    return bool(re.fullmatch(f"{TIME_OF_DAY} *(?:z|utc|[+-][0:]+)?", shape))
