"""Find a log's separator, its header, and the columns that say who played and when."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, product

from tide.common.errors import wrong_type
from tide.common.wording import Keyword, Words, listed, some
from tide.planning.players.logs import events
from tide.planning.players.logs.events import LOGIN, LOGOUT, SIDES, kind_of
from tide.planning.players.logs.times import (
    NOTHING,
    TIME_OF_DAY,
    UNIT_WORDS,
    UNITS,
    ZONE_NAME,
    match_moment,
    shape_of,
    spelling_of,
)
from tide.schedule import QuestionError
from tide.source import BadValue
from tide.source.values import likeness, quoted, suggestion

ROLES = ("player", "start", "end", "duration", "time", "event", "cohort")
# The parts of each kind of log, and the usual names that each goes by. The likeliest first.
KINDS = (
    {"start": "start", "end": "end"},
    {"start": "start", "duration": "duration"},
    {"time": "time", "event": "event"},
    {"end": "end", "duration": "duration"},
    {"start": "time", "end": "end"},
    {"end": "time of logout", "duration": "duration"},
    {"start": "time", "duration": "duration"},
)

# The likeliest first.
_NAMES = {
    "player": "player user account uid pid distinct member gamer gamertag customer participant "
    "tester subject person character steam xuid playfab email nickname nick who visitor client "
    "device anonymous name uuid login id",
    "start": "start started starts login logon loggedin signin begin began connect connected join "
    "joined from in",
    "end": "end ended ends logout logoff loggedout signout stop stopped finish finished "
    "disconnect disconnected leave left quit exit until to out",
    "duration": "duration length playtime played elapsed spent dur seconds minutes hours secs mins",
    "time": "timestamp time datetime ts when at date created occurred day",
    "event": "event action type kind status state activity",
}
# Words that may stand beside a name and leave its meaning as it was.
_OF_PLAYERS = "id name hashed hash uuid guid key pseudo anon anonymous no number address game"
_OF_TIMES = "session sess play event time at on ts timestamp date datetime utc unix epoch iso"
_BESIDE = {
    "player": _OF_PLAYERS.split(),
    "event": ["name", "type"],
    **{role: [*_OF_TIMES.split(), *UNIT_WORDS] for role in ("start", "end", "duration", "time")},
}
_KNOWN = {word for words in (*_NAMES.values(), _OF_PLAYERS, _OF_TIMES) for word in words.split()}
# Exports often join these facts about an account to each of its visits.
_OF_ACCOUNTS = re.compile(
    r"\b(install|sign ?up|regist|subscri|birth|lifetime|cumulative|avg|average|account creat"
    r"|(first|last|prev|previous|next) (log|sign|join|session))"
)
_PLAYTIME = re.compile(r"\b(play|session|engagement|active|online) time\b")
_PHRASES = re.compile(r"\b(log|logged|sign|e) (in|on|out|off|mail)\b")


def words_of(title: str) -> list[str]:
    """The words of a title, which are the same in "sessionStartTime" and "SESSION START TIME"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|['’]s\b|(?<![a-zA-Z])[dD][0-9]+", " ", title).lower()
    joined = _PHRASES.sub(r"\1\2", " ".join(re.findall(r"[^\W\d_]+", spaced)))
    return [part for word in joined.split() for part in _parted(word[:40]) or [word]]


@lru_cache(maxsize=4096)
def is_named(role: str, title: str) -> tuple[int, ...] | None:
    """How well a title names a part, where less is better; None if it does not."""
    words, names = words_of(title), _NAMES[role].split()
    if role != "player" and _OF_ACCOUNTS.search(" ".join(words)):
        return None
    if role == "duration":
        words = _PLAYTIME.sub("playtime", " ".join(words)).split()
    if not (name := next((name for name in names if name in words), None)):
        return None
    strangers = sum(word not in names and word not in _BESIDE[role] for word in words)
    if strangers and (role == "player" or name in ("in", "to", "at")):
        return None
    # A bare "device" is likelier "pc" than an id, and "game_name" likelier a title than a person.
    is_vague = role == "player" and (
        words in (["device"], ["client"]) or ("game" in words and name in ("name", "id", "uuid"))
    )
    return strangers + is_vague, names.index(name), "id" not in words


def unit_in(title: str) -> str | None:
    """The unit of a column of durations. In "h:mm" or "min:sec" it is the first part's."""
    if clock := re.search(r"(?<![a-z:])([hm])[a-z]*:[ms][a-z]*(?![a-z:])", title.lower()):
        return UNIT_WORDS[clock[1]]
    return next((UNIT_WORDS[w] for w in reversed(words_of(title)) if w in UNIT_WORDS), None)


def read_columns(given: object) -> dict[str, str]:
    """The column or the event named for each part, from "player=uid,start=login" or a dict."""
    help = 'Write it as in "player=uid,start=login,end=logout".'
    if isinstance(given, str):
        pairs = [item.partition("=")[::2] for item in re.split(r",(?=\s*\w+\s*=)", given)]
    elif isinstance(given, Mapping | None):
        pairs = [(str(role), str(name)) for role, name in (given or {}).items()]
    else:
        raise wrong_type("columns", given, 'text such as "player=uid,start=login", or a dict')
    asked = {}
    roles = [*ROLES[:-1], *UNITS, *SIDES]
    for written, name in pairs:
        role = written.strip().lower()
        if not name.strip():
            raise QuestionError(f"{quoted(written)} names no column.", help, "columns")
        if role not in roles:
            help = suggestion(role, roles, f"The parts are {', '.join(roles)}.")
            raise QuestionError(f"A log has no part called {quoted(role)}.", help, "columns")
        asked[role] = name.strip()
    parts = ["duration" if role in UNITS else role for role in asked if role != "player"]
    if asked.keys() & SIDES:
        parts = [*{*parts, "time", "event"}.difference(SIDES)]
    if len(parts) > 2 or (len(parts) == 2 and set(parts) not in map(set, KINDS)):
        raise QuestionError(
            "These parts do not belong to one kind of log.",
            "Name two of start, end and duration; or else a time with an event, whose values "
            "login and logout may name.",
            "columns",
        )
    return asked


def _parted(word: str) -> list[str] | None:
    if word in _KNOWN or word in UNIT_WORDS:
        return [word]
    for cut in range(len(word) - 2, 2, -1):
        if word[:cut] in _KNOWN and (rest := _parted(word[cut:])):
            return [word[:cut], *rest]
    return None


_SEPARATORS = ",\t;|"
_MOST_TITLE_LINES = 100
SAMPLE_ROWS = 200
_MOST_EVENTS = 50
_UNNAMED = (1000,)
_EVENT_WORDS = {"event", "action", "category", "name", "type"}
_EXAMPLE = Keyword("columns", '"player=NAME,start=NAME,end=NAME"')
_EXAMPLE_OF_EVENTS = Keyword(
    "columns", '"player=NAME,time=NAME,event=NAME,login=EVENT,logout=EVENT"'
)


@dataclass(frozen=True, slots=True)
class Layout:
    """How a log is laid out. `roles` gives each part's column, from 0; or two, for a date and a
    time.

    `asked` is what the caller named. `open_stamp` is "start" or "end" if a time beside a duration
    was taken as that, and could be the other.
    """

    separator: str
    header_line: int
    titles: Sequence[str]
    roles: Mapping[str, tuple[int, ...]]
    unit: str | None
    asked: Mapping[str, str]
    open_stamp: str | None

    @property
    def named_events(self) -> dict[str, str]:
        return _events_in(self.asked)

    def keyword_with(self, **parts: str) -> Keyword:
        """The `columns` that was given, with more parts."""
        given = dict(self.asked)
        if parts.keys() & UNITS:
            given.pop("duration", None)
        return _keyword(given | parts)

    def title_of(self, role: str) -> str:
        return "+".join(self.titles[number] for number in self.roles[role])


def _keyword(parts: Mapping[str, str]) -> Keyword:
    named = ",".join(f"{role}={name}" for role, name in parts.items() if role != "cohort")
    return Keyword("columns", f'"{named}"')


def _events_in(asked: Mapping[str, str]) -> dict[str, str]:
    return {side: name for side, name in asked.items() if side in SIDES}


def _columns_in(asked: Mapping[str, str]) -> dict[str, str]:
    return {role: name for role, name in asked.items() if role not in SIDES}


def find_layout(head: str, asked: Mapping[str, str]) -> Layout:
    lines = head.split("\n", _MOST_TITLE_LINES + SAMPLE_ROWS)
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
        raise BadValue(message, Words("Give it with ", Keyword("players"), "."))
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
        lines = self._lines[self.line : self.line + SAMPLE_ROWS]
        return [row for row in _split(lines, self.separator) if any(row)]

    @property
    def is_even(self) -> bool:
        return all(len(row) == len(self.titles) for row in islice(self._rows, 3))

    @cached_property
    def _event_columns(self) -> list[int]:
        titles = enumerate(self.titles)
        return [n for n, title in titles if _EVENT_WORDS.issuperset(words_of(title) or [""])]

    @cached_property
    def _has_logouts(self) -> bool:
        """Whether it has an event such as "session_end", which is stamped when the play is over."""
        return any(LOGOUT in map(kind_of, self._cells(number)) for number in self._event_columns)

    def _open_stamp(
        self, roles: Mapping[str, tuple[int, ...]], asked: Mapping[str, str]
    ) -> str | None:
        """The part that a time beside a duration was taken for, if no name or event settles it."""
        role, kind = ("start", LOGIN) if "start" in roles else ("end", LOGOUT)
        if "duration" not in roles or role in asked or is_named(role, self.titles[roles[role][0]]):
            return None
        length = roles["duration"][0]
        timed = [row for row in self._rows if spelling_of(shape_of("".join(row[length:][:1])))]
        for number in self._event_columns:
            if {events.likely_kind_of("".join(row[number:][:1])) for row in timed} == {kind}:
                return None
        return role

    def layout(self, asked: Mapping[str, str]) -> Layout | None:
        if self._is_numbered and not asked:
            return None
        roles = self._roles(asked)
        if self._missing(roles) or not all(map(self._named, _columns_in(asked).values())):
            return None
        unit = next((role for role in asked if role in UNITS), None)
        if "duration" in roles and not unit:
            unit = unit_in(self.titles[roles["duration"][0]])
        open_stamp = self._open_stamp(roles, asked)
        roles = {role: self._with_date(role, roles[role]) for role in ROLES if role in roles}
        return Layout(self.separator, self.line, self.titles, roles, unit, asked, open_stamp)

    def complaint(self, asked: Mapping[str, str]) -> Exception:
        found = f"Its columns are {some([quoted(title) for title in self.titles], 12)}."
        for role, name in _columns_in(asked).items():
            if not self._named(name):
                help = suggestion(name, self.titles, found)
                message = f"The log has no column {quoted(name)}."
                return QuestionError(message, help, "by" if role == "cohort" else "columns")
        if self._is_numbered:
            help = Words(
                "Add one, or number the columns, as in ",
                Keyword("columns", '"player=1,start=2,end=3"'),
                ".",
            )
            return BadValue("The log has no header.", help)
        missing = self._missing(roles := self._roles(asked))
        lacks = listed(missing, "or")
        message = f"This does not look like a log of play: no column gives {lacks}. {found}"
        taken = {number for numbers in roles.values() for number in numbers}
        times = [n for n in range(len(self.titles)) if n not in taken and self._fits("time", n)]
        if "the start" in missing and "duration" in roles and len(times) == 1:
            given = dict(asked) if "player" in roles else {**asked, "player": "NAME"}
            title = self.titles[times[0]]
            help = Words(
                f"If {quoted(title)} is when play ended, give ",
                _keyword(given | {"end": title}),
                "; if it is when play began, ",
                _keyword(given | {"start": title}),
                ".",
            )
            return BadValue(message, help)
        help = Words(
            "If it is one, name them with ",
            _EXAMPLE,
            ", where duration can replace start or end; or, if each row is an event, with ",
            _EXAMPLE_OF_EVENTS,
            ".",
        )
        return BadValue(message, help)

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
        """Each part's column: in the first kind of log whose cells fit, or else by names alone."""
        given = {"duration" if r in UNITS else r: name for r, name in _columns_in(asked).items()}
        named = {role: found for role, name in given.items() if (found := self._named(name))}
        kinds = [kind for kind in KINDS if named.keys() <= {*kind, "player", "cohort"}]
        if named_events := _events_in(asked):
            kinds = [kind for kind in kinds if "event" in kind]
            if "event" not in named and (found := self._holding(named_events)):
                named["event"] = found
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

    def _holding(self, named_events: Mapping[str, str]) -> tuple[int, ...]:
        """The column in which the most of these events are seen, if there is one."""
        ranks = []
        for number, title in enumerate(self.titles):
            cells = [*set(self._cells(number))]
            if seen := sum(bool(events.events_named(e, cells)) for e in named_events.values()):
                ranks.append((-seen, not is_named("event", title), len(cells), number))
        return (min(ranks)[-1],) if ranks else ()

    def _best(self, role: str, taken: set[int], surely: bool) -> tuple[int, ...]:
        if role == "time of logout":
            return self._best("time", taken, surely) if self._has_logouts else ()
        ranks = []
        for number, title in enumerate(self.titles):
            rank = is_named(role, title)
            if number not in taken and (rank or role == "event"):
                fits = self._fits(role, number)
                if role == "event" and not (fits or surely):
                    fits = bool(events.vendors_pair([*set(self._cells(number))]))
                if fits or (rank and not surely):
                    ranks.append((not fits, not rank, rank or (), number))
        return (min(ranks)[-1],) if ranks else ()

    def _fits(self, role: str, number: int) -> bool:
        if role == "player":
            return bool(self._cells(number))
        if role == "event":
            names = set(self._cells(number))
            return len(names) <= _MOST_EVENTS and {*map(kind_of, names)} >= {LOGIN, LOGOUT}
        if role == "duration":
            return self._mostly(number, spelling_of)
        if self._mostly(number, _names_a_zone):  # any other column of times needs less to be read
            return False
        return self._mostly(number, _is_moment) or self._mostly(number, _is_time_of_day)

    def _with_date(self, role: str, numbers: tuple[int, ...]) -> tuple[int, ...]:
        """A part's columns, with that of the date added to one that has only the time of day."""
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
            help = Words(
                "Export both, or join two columns, as in ",
                Keyword("columns", f'"{role}=DATE+TIME"'),
                ".",
            )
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


def _names_a_zone(shape: str) -> bool:
    found = match_moment(shape) or match_moment(f"0000-00-00 {shape}")
    return bool(found and found.groupdict().get("zone") and not found["utc"])


def _is_time_of_day(shape: str) -> bool:
    return bool(re.fullmatch(f"{TIME_OF_DAY} *(?:z|{ZONE_NAME}|[+-][0:]+)?", shape))
