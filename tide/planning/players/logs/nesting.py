"""Tell the events that begin and end play from those inside it, by their order in time."""

from typing import NamedTuple

import numpy as np

from tide.config.durations import MINUTE
from tide.planning.players.logs.events import LOGIN, LOGOUT, OTHER
from tide.planning.players.play import Integers, opens_group

# Under 1, since a lost login puts a true logout in the middle of a visit.
_USUALLY = 0.8


class Happenings(NamedTuple):
    """Each row's player, time and event, and the kind of each event."""

    player: Integers
    time: Integers
    event: Integers
    kinds: Integers

    def around(self) -> tuple[list[int], list[int]] | None:
        """Two events of neither kind, if most players' rows begin with one and end with another."""
        if (self.kinds == OTHER).sum() < 2:
            return None
        players, outer = np.count_nonzero(np.bincount(self.player)), []
        for time in (self.time, -self.time):
            earliest = np.full(self.player.max() + 1, time.max())
            np.minimum.at(earliest, self.player, time)
            counts = self._counts(self.event[time == earliest[self.player]])
            if 2 * counts.max() <= players or 2 * counts[self.kinds != OTHER].sum() >= players:
                return None
            outer.append([int(counts.argmax())])
        return None if outer[0] == outer[1] else (outer[0], outer[1])

    def mixes_logins(self) -> bool:
        """Whether any one player has several kinds of login."""
        is_login = self.kinds[self.event] == LOGIN
        who, login = self.player[is_login], self.event[is_login]
        one = np.zeros(who.max() + 1, login.dtype)
        one[who] = login
        return bool((one[who] != login).any())

    def outermost(self) -> tuple[list[int], list[int]]:
        """The logins that come first for most who have them, and the logouts that end visits."""
        rows = np.flatnonzero(self.kinds[self.event] != OTHER)
        kind = self.kinds[self.event[rows]]
        order = np.lexsort((kind, self.time[rows], self.player[rows]))
        rows, kind = rows[order], kind[order]
        player, time, event = self.player[rows], self.time[rows], self.event[rows]

        who, login = player[kind == LOGIN].astype(np.int64), event[kind == LOGIN]
        had = np.unique(who * len(self.kinds) + login) % len(self.kinds)
        logins = self._mostly(login[opens_group(who)], had, 0.6)

        opens = opens_group(player) | np.isin(event, logins)
        last = time[np.append(opens[1:], True)][np.cumsum(opens) - 1]
        closing = event[(kind == LOGOUT) & (last - time <= MINUTE)]
        return logins, self._mostly(closing, event[kind == LOGOUT], _USUALLY)

    def _mostly(self, some: Integers, every: Integers, least: float) -> list[int]:
        """The events with at least that share in `some`; failing any, those with the most."""
        totals = self._counts(every)
        shares = self._counts(some) / np.maximum(totals, 1)
        return [int(n) for n in np.flatnonzero(totals) if shares[n] >= min(least, shares.max())]

    def _counts(self, events: Integers) -> Integers:
        return np.bincount(events, minlength=len(self.kinds))
