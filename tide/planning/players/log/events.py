"""Logs with a login or a logout on each row."""

import re
from functools import lru_cache

import numpy as np

from tide.config.durations import DAY
from tide.planning.players.arrays import Flags, Integers

LOGIN, OTHER, LOGOUT = 1, 0, -1

_ABOUT = "(?:session|game|play|player|user|client|app|server|event|on|has|the|success(?:ful)?)*"
_WORDS = {
    LOGIN: "(?:log|logged|sign|signed)?(?:in|on)|(?:start|join|connect|enter|open|launch)(?:ed)?"
    "|begin|began|online|foreground(?:ed)?",
    LOGOUT: "(?:log|logged|sign|signed)?(?:out|off)|(?:end|disconnect|exit|kick)(?:ed)?|closed?"
    "|stop|stopped|leave|left|quit|offline|timeout|background(?:ed)?",
}
# Logins nest when one player has two devices. Far apart, it is likelier that two rows were lost.
_LONGEST_AROUND_ANOTHER = DAY


@lru_cache(maxsize=4096)
def kind_of(event: str) -> int:
    letters = re.sub(r"[\W_]", "", event.lower())[:60]
    for kind, words in _WORDS.items():
        if re.fullmatch(f"{_ABOUT}(?:{words}){_ABOUT}", letters):
            return kind
    return OTHER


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
