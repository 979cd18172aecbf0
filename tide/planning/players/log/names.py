"""The usual names of a log's columns, and the names that a user gives instead."""

import re
from collections.abc import Mapping
from functools import lru_cache

from tide.config.arguments import wrong_type
from tide.planning.players.log.lengths import UNIT_WORDS, UNITS
from tide.schedule import QuestionError
from tide.source.values import quoted, suggestion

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
    """ "sessionStartTime", "Session start time" and "SESSIONSTARTTIME" have the same words."""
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
    """From "player=uid,start=login", or a dict."""
    help = 'Write it as in "player=uid,start=login,end=logout".'
    if isinstance(given, str):
        pairs = [item.partition("=")[::2] for item in re.split(r",(?=\s*\w+\s*=)", given)]
    elif isinstance(given, Mapping | None):
        pairs = [(str(role), str(name)) for role, name in (given or {}).items()]
    else:
        raise wrong_type("columns", given, 'text such as "player=uid,start=login", or a dict')
    asked = {}
    roles = [*ROLES[:-1], *UNITS]
    for written, name in pairs:
        role = written.strip().lower()
        if not name.strip():
            raise QuestionError(f"{quoted(written)} names no column.", help, "columns")
        if role not in roles:
            help = suggestion(role, roles, f"The parts are {', '.join(roles)}.")
            raise QuestionError(f"A log has no part called {quoted(role)}.", help, "columns")
        asked[role] = name.strip()
    parts = ["duration" if role in UNITS else role for role in asked if role != "player"]
    if len(parts) > 2 or (len(parts) == 2 and set(parts) not in map(set, KINDS)):
        raise QuestionError(
            "These parts do not belong to one kind of log.",
            "Name two of start, end and duration; or else a time with an event.",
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
