"""Which of a log's events are its logins and logouts."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from tide.common.wording import Keyword, Words, some
from tide.schedule import QuestionError
from tide.source.values import likeness, quoted, suggestion

LOGIN, OTHER, LOGOUT = 1, 0, -1
SIDES = {"login": LOGIN, "logout": LOGOUT}

_ABOUT = "(?:session|game|play|player|user|client|app|server|event|on|has|the|success(?:ful)?)*"
_WORDS = {
    LOGIN: "(?:log|logged|sign|signed)?(?:in|on)|(?:start|join|connect|enter|open|launch)(?:ed)?"
    "|begin|began|online|foreground(?:ed)?",
    LOGOUT: "(?:log|logged|sign|signed)?(?:out|off)|(?:end|disconnect|exit|kick)(?:ed)?|closed?"
    "|stop|stopped|leave|left|quit|offline|timeout|background(?:ed)?",
}
_VENDORS_MARK = re.compile(r"^\[.*?]|^.*[:/]")
_OF_A_VISIT = re.compile("session|app|log(?:ged)?(?:in|on|out|off)")


@lru_cache(maxsize=4096)
def kind_of(event: str) -> int:
    letters = re.sub(r"[\W_]", "", event.lower())[:60]
    for kind, words in _WORDS.items():
        if re.fullmatch(f"{_ABOUT}(?:{words}){_ABOUT}", letters):
            return kind
    return OTHER


@lru_cache(maxsize=4096)
def likely_kind_of(event: str) -> int:
    """The kind of an event whose usual name may follow a vendor's, as in "ga_session_start"."""
    name = _VENDORS_MARK.sub("", event[:100])
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower().replace("application", "app")
    words = re.findall(r"[^\W_]+", spaced)
    endings = ("".join(words[first:]) for first in range(1, len(words)))
    readings = (event, spaced, *filter(_OF_A_VISIT.search, endings))
    return next(filter(None, map(kind_of, readings)), OTHER)


def vendors_pair(events: Sequence[str]) -> dict[str, str]:
    """The login and the logout that go by a vendor's names, if there is just one of each."""
    unusual = [event for event in events if kind_of(event) == OTHER]
    found = {side: [e for e in unusual if likely_kind_of(e) == k] for side, k in SIDES.items()}
    is_clear = all(len(names) == 1 for names in found.values())
    return {side: names[0] for side, names in found.items()} if is_clear else {}


def events_named(name: str, events: Sequence[str]) -> set[str]:
    """The events that go by a name, or by any of several that are joined with "+"."""
    if found := {event for event in events if likeness(event) == likeness(name)}:
        return {name} if name in found else found
    parts = [events_named(part, events) for part in name.split("+")] if "+" in name else [set()]
    return set().union(*parts) if all(parts) else set()


def kinds_of(events: Sequence[str], named: Mapping[str, str]) -> list[int]:
    """The kind of each event. A side that is not `named` goes by its usual names."""
    chosen: dict[str, int] = {}
    for side, name in named.items():
        if not (found := events_named(name, events)):
            help = suggestion(name, events, _listing(events))
            raise QuestionError(f"The log has no event {quoted(name)}.", help, "columns")
        if not found.isdisjoint(chosen):
            message = "One event is named as both the login and the logout."
            raise QuestionError(message, _listing(events), "columns")
        chosen |= dict.fromkeys(found, SIDES[side])
    usual = (OTHER if (k := kind_of(event)) in chosen.values() else k for event in events)
    return [chosen.get(event, kind) for event, kind in zip(events, usual, strict=True)]


def how_to_name(events: Sequence[str]) -> str:
    return Words(
        f"{_listing(events)} Name the two that begin and end play with ",
        Keyword("columns", '"login=EVENT,logout=EVENT"'),
        ".",
    )


def _listing(events: Sequence[str]) -> str:
    return f"Its events are {some([quoted(event) for event in events], 12)}."
