"""Many players' stretches of play as arrays, and the dockings that they catch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tide.planning.dockings.hours import Stretch, least_overlap
from tide.planning.sampling.draws import Flags

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Texts = NDArray[np.bytes_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def opens_group(owners: Integers) -> Flags:
    """Whether each value differs from the one before it."""
    opens = np.ones(len(owners), bool)
    np.not_equal(owners[1:], owners[:-1], out=opens[1:])
    return opens


# Beyond any date, and yet two of them add up within 64 bits.
FAR = 1 << 61


@dataclass(frozen=True, eq=False)
class Play:
    """Stretches of play, by player and then by time. One player's never touch."""

    player: Integers
    start: Integers
    end: Integers
    players: int

    def __post_init__(self) -> None:
        for array in (self.player, self.start, self.end):
            read_only(array)

    @classmethod
    def of(cls, everyone: Sequence[Sequence[Stretch]]) -> "Play":
        times = np.fromiter(chain.from_iterable(chain.from_iterable(everyone)), np.int64)
        player = np.repeat(np.arange(len(everyone)), [len(each) for each in everyone])
        return cls(player, times[::2].copy(), times[1::2].copy(), len(everyone))

    @cached_property
    def edges(self) -> Integers:
        """Where each player's stretches lie: from `edges[n]` up to `edges[n + 1]`."""
        return np.searchsorted(self.player, np.arange(self.players + 1))

    @cached_property
    def spans(self) -> "Play":
        """One stretch for each who has played, from their first login to their last logout."""
        who = np.flatnonzero(np.diff(self.edges))
        first, last = self.start[self.edges[who]], self.end[self.edges[who + 1] - 1]
        return Play(who, first, last, self.players)

    def stretches_of(self, player: int) -> list[Stretch]:
        own = slice(*self.edges[player : player + 2])
        return list(map(Stretch, self.start[own].tolist(), self.end[own].tolist()))

    def where(self, kept: Flags | slice) -> "Play":
        return Play(self.player[kept], self.start[kept], self.end[kept], self.players)

    def of_players(self, kept: Flags) -> "Play":
        """The play of only these players, numbered afresh."""
        some = self.where(kept[self.player])
        return Play((np.cumsum(kept) - 1)[some.player], some.start, some.end, int(kept.sum()))

    def bridged(self, pause: int) -> "Play":
        """The play with each pause of at most this length taken as play."""
        opens = opens_group(self.player)
        opens[1:] |= self.start[1:] - self.end[:-1] > min(pause, FAR)
        ends = self.end[np.roll(opens, -1)]
        return Play(self.player[opens], self.start[opens], ends, self.players)

    def lasting(self, least: int) -> "Play":
        long_enough = self.end - self.start >= min(least_overlap(least), FAR)
        return self if long_enough.all() else self.where(long_enough)

    def within(self, span: Stretch) -> "Play":
        """The parts of it that lie in a span."""
        some = self.where((self.end > span.start) & (self.start < span.end))
        start, end = np.maximum(some.start, span.start), np.minimum(some.end, span.end)
        return Play(some.player, start, end, self.players)

    def next_visit(self, times: Integers, least: int) -> Integers:
        """The first moment from each time at which its one player has `least` of a stretch left."""
        stretch = np.searchsorted(self.end, times + least)
        visits: Integers = np.maximum(times, np.append(self.start, FAR)[stretch])
        return visits

    def played_by(self, times: Integers) -> Integers:
        """How long its one player has played by each time."""
        stretch = np.searchsorted(self.end, times)
        before = np.append(0, (self.end - self.start).cumsum())[stretch]
        played: Integers = before + np.maximum(times - np.append(self.start, FAR)[stretch], 0)
        return played

    def sum_by_player(self, values: Integers | Flags) -> Integers:
        sums, has_played = np.zeros(self.players, np.int64), np.diff(self.edges) > 0
        sums[has_played] = np.add.reduceat(values, self.edges[:-1][has_played], dtype=np.int64)
        return sums


def seconds_until(
    starts: Integers, ends: Integers, weights: Floats | None, moments: list[int]
) -> list[float]:
    """The time in all these stretches from the first of some rising moments to each of them."""
    since = np.array(moments) - moments[0]

    def elapsed(times: Integers) -> Integers | Floats:
        # A century of seconds fits 32 bits, which sort twice as fast.
        times = np.clip(times - moments[0], 0, since[-1]).astype(np.uint32)
        if weights is None:
            times.sort()
            begun = passed = np.searchsorted(times, since.astype(np.uint32))
            sums = np.append(0, np.cumsum(times, dtype=np.int64))[passed]
        else:
            order = np.argsort(times)
            passed = np.searchsorted(times[order], since)
            begun = np.append(0, np.cumsum(weights[order]))[passed]
            sums = np.append(0, np.cumsum((weights * times)[order]))[passed]
        return np.asarray(begun * since - sums)

    return list((elapsed(starts) - elapsed(ends)).round(3).tolist())


def merged(player: Integers, start: Integers, end: Integers, players: int) -> Play:
    """The play in rows of any order, with those of one player that overlap or touch joined."""
    # With each player on a time line of their own, one sort orders all. Starts and ends may be
    # sorted apart: play pauses just where the nth end comes before the next start.
    earliest = int(start.min())
    bits = (int(end.max()) - earliest + 1).bit_length()
    starts = player << bits
    starts -= earliest
    ends = starts + end
    starts += start
    starts.sort()
    ends.sort()
    pauses = ends[:-1] < starts[1:]
    starts, ends = starts[np.append(True, pauses)], ends[np.append(pauses, True)]
    player = starts >> bits
    for times in (starts, ends):
        times &= (1 << bits) - 1
        times += earliest
    return Play(player, starts, ends, players)


class Stays:
    """When some dockings begin and end, made ready to hold any amount of play against.

    A stretch catches a stay if the two overlap by `min_visit`. Among stays that leave in the order
    in which they came, those that it catches are a range, which two searches find.
    """

    def __init__(self, starts: Sequence[int], ends: Sequence[int], min_visit: int) -> None:
        self.least = min(least_overlap(min_visit), FAR)
        self.starts, self.ends = _times(starts), _times(ends)
        order = np.argsort(self.starts, kind="stable")
        self._queues = _in_leaving_order(
            order[(self.ends - self.starts)[order] >= self.least], self
        )

    def count(self, play: Play) -> Integers:
        """How many of them each player catches. `play` has no stretch under `min_visit`."""
        caught = np.zeros(play.players, np.int64)
        for _, first, stop in self._fresh_ranges(play):
            caught += play.sum_by_player(stop - first)
        return caught

    def pairs(self, play: Play) -> tuple[Integers, Integers]:
        """The player and the stay of each catch, by player and then by stay."""
        players, stays = [], []
        for queue, first, stop in self._fresh_ranges(play):
            sizes = stop - first
            players.append(np.repeat(play.player, sizes))
            places = np.repeat(stop - np.cumsum(sizes), sizes)
            stays.append(queue[places + np.arange(len(places))])
        player, stay = np.concatenate(players), np.concatenate(stays)
        if len(self._queues) == 1 and (np.diff(self._queues[0]) > 0).all():
            return player, stay
        order = np.lexsort((stay, player))
        return player[order], stay[order]

    def catchers(self, play: Play) -> Integers:
        """How many players catch each of them."""
        counts = np.zeros(len(self.starts), np.int64)
        for queue, first, stop in self._fresh_ranges(play):
            begun, ended = (np.bincount(side, minlength=len(queue) + 1) for side in (first, stop))
            counts[queue] = np.cumsum(begun - ended)[:-1]
        return counts

    def are_all_away(self, play: Play) -> Flags:
        """For each stretch, whether no stay overlaps it. One of no length is an instant."""
        order = np.argsort(self.starts)
        all_gone = np.append(-FAR, np.maximum.accumulate(self.ends[order]))
        come = np.searchsorted(self.starts[order], play.end + (play.end == play.start), "left")
        away: Flags = all_gone[come] <= play.start
        return away

    def _fresh_ranges(self, play: Play) -> Iterator[tuple[Integers, Integers, Integers]]:
        """For each stretch, the stays of a queue that it is its player's first to catch."""
        for queue in self._queues:
            first = np.searchsorted(self.ends[queue] - self.least, play.start, "left")
            stop = np.searchsorted(self.starts[queue] + self.least, play.end, "right")
            np.maximum(first[1:], stop[:-1], out=first[1:], where=~opens_group(play.player)[1:])
            yield queue, np.minimum(first, stop, out=first), stop


def _times(times: Sequence[int]) -> Integers:
    try:
        return np.minimum(np.array(times, np.int64), FAR)
    except OverflowError:
        return np.array([min(t, FAR) for t in times], np.int64)


def _in_leaving_order(order: Integers, stays: Stays) -> list[Integers]:
    """The stays as queues: one, unless a shorter window lets a later land leave first."""
    queues = []
    while True:
        ends = stays.ends[order]
        in_turn = ends == np.maximum.accumulate(ends)
        queues.append(order[in_turn])
        if not len(order := order[~in_turn]):
            return queues
