"""The tide as a pure function of a seed and a time."""

import operator
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Protocol, SupportsIndex

from tide.common.arguments import as_integer
from tide.common.errors import ScheduleError
from tide.schedule.berth import Berth
from tide.schedule.dealer import Dealer
from tide.schedule.deck import Swap, bare_shuffle, deal
from tide.schedule.epochs import NEVER, Epoch, periods_in
from tide.schedule.errors import LATEST_TIME, check_time
from tide.schedule.hashing import MASK, socket_slots, variation_seed
from tide.schedule.records import Docking, Round, SocketState
from tide.schedule.tuning import Tuning


class _Dated(Protocol):
    """A date or a datetime. The scheduler imports nothing that could read the clock."""

    def toordinal(self) -> int: ...


# An integer in the clock's unit; or on a wall clock an aware datetime, a date or ISO 8601 text.
Time = SupportsIndex | _Dated | str

_ORIGIN = operator.attrgetter("origin")


class _Shore(NamedTuple):
    """Every socket between two boundaries, when no land docks or leaves."""

    since: int
    until: int
    berths: Sequence[Berth]


class Schedule:
    """One world under one seed. Get one from `World.schedule`.

    A time is an integer in the clock's unit or, on a wall clock, an aware datetime or ISO 8601
    text. It runs from the world's origin up to 2^62; any other raises `ScheduleError`. What a
    schedule caches is bounded and never changes an answer.

    >>> import tide
    >>> schedule = tide.preset("mvp").schedule(seed=42)
    >>> schedule.docked_lands("2027-01-03T18:00Z")[0].land
    'tin-highlands'
    """

    def __init__(
        self, epochs: Sequence[Epoch], seed: int, read_time: Callable[[Time], int] | None = None
    ) -> None:
        self.seed = as_integer("seed", seed) & MASK
        self._read_time = read_time or partial(as_integer, "t")
        self._epochs = epochs
        self._dealer = Dealer(self.seed)
        self._slots_by_count: dict[int, tuple[int, ...]] = {}
        self._shore = _Shore(0, 0, ())

    def docked_lands(self, t: Time) -> tuple[SocketState, ...]:
        """The state of each socket at t, in socket order."""
        now = t if type(t) is int else self._read_time(t)
        return tuple([berth.state_at(now) for berth in self._shore_at(now).berths])

    def next_boundary(self, t: Time) -> int:
        """F6: the first time after t at which a land docks or leaves, or an epoch starts."""
        return self._shore_at(t if type(t) is int else self._read_time(t)).until

    def dockings(self, start: Time, stop: Time | None = None) -> Iterator[Docking]:
        """Lazily, the dockings that overlap [start, stop), by epoch and then index."""
        first = self._time(start)
        epoch = self._epoch_at(first)
        last = LATEST_TIME if stop is None else self._time(stop) - 1
        if last < first:
            return iter(())
        check_time(last, first)
        return self._dockings(epoch, first, last)

    def docking(self, index: int, epoch: int = 0) -> Docking | None:
        """A docking by its number; None if its whole window lies outside the epoch."""
        within, index = self._numbered(epoch), as_integer("index", index)
        return self._docking(within, index) if within.happens(index) else None

    def docking_at(self, socket: int, cycle: int, epoch: int = 0) -> Docking | None:
        """The docking that a save names by socket and cycle, if this world has it."""
        socket, cycle, epoch = (
            as_integer("socket", socket),
            as_integer("cycle", cycle),
            as_integer("epoch", epoch),
        )
        if not (0 <= epoch < len(self._epochs) and 0 <= socket < self._epochs[epoch].sockets):
            return None
        within = self._epochs[epoch]
        return self.docking(cycle * within.sockets + self._slots(within)[socket], epoch)

    def next_docking(self, socket: int, t: Time) -> Docking | None:
        """The first docking at a socket to start after t; None if the socket is retired."""
        now = self._time(t)
        found = self._next(as_integer("socket", socket), self._epoch_at(now), now)
        return found and self._docking(*found)

    def tuning_of(self, docking: Docking) -> Tuning:
        """The tuning of the round that dealt a docking, which it keeps for its whole stay."""
        return self._epochs[docking.epoch].period_of(docking.index).tuning

    def round(self, number: int, epoch: int = 0) -> Round:
        """A round's shuffle, seam swaps and deck."""
        within, number = self._numbered(epoch), as_integer("number", number)
        rounds = within.rounds
        if number < rounds.start:
            raise ScheduleError(
                f"There is no round {number}: epoch {epoch} begins with round {rounds.start}."
            )
        if number >= rounds.stop:
            raise ScheduleError(
                f"There is no round {number}: epoch {epoch} ends with round {rounds.stop - 1}."
            )
        period = within.period_of_round(number)
        check_time(within.start_of(period.index_of(number)), within.origin)
        shuffled = deck = bare_shuffle(self.seed, number, period.tuning.pool)
        swaps: list[Swap] = []
        if number > rounds.start:
            overlap = within.period_of_round(number - 1).tuning.overlap
            previous = self._dealer.deck(within, number - 1)
            deck = deal(self.seed, number, shuffled, previous, overlap, swaps)
        return Round(within.number, number, shuffled, deck, tuple(swaps))

    def _time(self, t: Time) -> int:
        return t if type(t) is int else self._read_time(t)

    def _numbered(self, epoch: int) -> Epoch:
        if not 0 <= as_integer("epoch", epoch) < len(self._epochs):
            raise ScheduleError(
                f"There is no epoch {epoch}: this world's first is 0, and its last is "
                f"{len(self._epochs) - 1}."
            )
        return self._epochs[epoch]

    def _epoch_at(self, t: int) -> Epoch:
        check_time(t, self._epochs[0].origin)
        return self._epochs[bisect_right(self._epochs, t, key=_ORIGIN) - 1]

    def _slots(self, epoch: Epoch) -> tuple[int, ...]:
        if epoch.sockets not in self._slots_by_count:
            self._slots_by_count[epoch.sockets] = socket_slots(self.seed, epoch.sockets)
        return self._slots_by_count[epoch.sockets]

    def _index_at(self, socket: int, epoch: Epoch, t: int) -> int:
        """The latest docking that is due at a socket by t."""
        latest = epoch.index_at(t)
        return latest - (latest - self._slots(epoch)[socket]) % epoch.sockets

    def _last(self, socket: int, epoch: Epoch, t: int) -> tuple[Epoch, int] | None:
        for number in range(epoch.number, -1, -1):
            earlier = self._epochs[number]
            if 0 <= socket < earlier.sockets:
                index = self._index_at(socket, earlier, min(t, earlier.end - 1))
                if earlier.happens(index):
                    return earlier, index
        return None

    def _next(self, socket: int, epoch: Epoch, t: int) -> tuple[Epoch, int] | None:
        for number in range(epoch.number, len(self._epochs)):
            later = self._epochs[number]
            if 0 <= socket < later.sockets:
                latest = self._index_at(socket, later, max(t, later.origin))
                for index in (latest, latest + later.sockets):
                    if later.start_of(index) > t and later.happens(index):
                        return later, index
        return None

    def _docking(self, epoch: Epoch, index: int) -> Docking:
        return next(self._deal_out(epoch, range(index, index + 1)))

    def _dockings(self, first: Epoch, start: int, last: int) -> Iterator[Docking]:
        for number in range(first.number, self._epoch_at(last).number + 1):
            epoch = self._epochs[number]
            since = max(start, epoch.origin)
            for index in epoch.docked_at(since):
                yield self._docking(epoch, index)
            final = epoch.index_at(min(last, epoch.end - 1))
            yield from self._deal_out(epoch, range(epoch.index_at(since) + 1, final + 1))

    def _deal_out(self, epoch: Epoch, indexes: range) -> Iterator[Docking]:
        """F3 to F5 for a run of dockings, a round at a time."""
        seed, slots = self.seed, self._slots(epoch)
        index = indexes.start
        while index < indexes.stop:
            period = epoch.period_of(index)
            window = period.tuning.dock_window
            number, first = period.place_of(index)
            cards = self._dealer.deck(epoch, number)[first : first + indexes.stop - index]
            for position, land in enumerate(cards, first):
                cycle, slot = divmod(index, epoch.sockets)
                socket = slots.index(slot)
                start = epoch.due(index)
                end = start + window
                if cut := index < 0 or end > epoch.end:
                    start, end = epoch.start_of(index), epoch.end_of(index)
                variation = variation_seed(seed, socket, cycle)
                yield Docking(
                    epoch.number, index, number, position, socket, cycle,
                    land, start, end, cut, variation,
                )  # fmt: skip
                index += 1

    def _shore_at(self, t: int) -> _Shore:
        shore = self._shore
        if shore.since <= t < shore.until and t <= LATEST_TIME:
            return shore
        epoch = self._epoch_at(t)
        # As t advances, all but the newly docked keep their berths.
        kept = shore.berths if shore.since <= t else ()
        berths = [
            kept[socket]
            if socket < len(kept) and t < kept[socket].until
            else self._berth(socket, epoch, t)
            for socket in range(epoch.sockets)
        ]
        until = min(berth.leaves if berth.leaves > t else berth.until for berth in berths)
        self._shore = shore = _Shore(t, until, berths)
        return shore

    def _berth(self, socket: int, epoch: Epoch, t: int) -> Berth:
        index = self._index_at(socket, epoch, t)
        period = epoch.period_of(index)
        leaves = epoch.end_of(index)
        land = ""
        if t < leaves:
            number, position = period.place_of(index)
            land = self._dealer.deck(epoch, number)[position]

        cast_off, approaching = -NEVER, NEVER
        if last := self._last(socket, epoch, t):
            then, stay = last
            cast_off = then.end_of(stay) + then.period_of(stay).tuning.eviction_grace
        if following := self._next(socket, epoch, t):
            then, stay = following
            approaching = then.start_of(stay) - then.period_of(stay).tuning.preload_lead

        return Berth(
            socket=socket,
            epoch=epoch.number,
            cycle=index // epoch.sockets,
            land=land,
            window=float(period.tuning.dock_window),
            arrival=period.tuning.arrival_window_frac,
            drift_out=period.tuning.drift_out_window_frac,
            due=epoch.due(index),
            leaves=leaves,
            cast_off=cast_off,
            approaching=approaching,
            until=min(epoch.due(index + epoch.sockets), epoch.end),
        )


def first_dockings(schedule: Schedule, lands: Collection[str], now: int) -> dict[str, int]:
    """When each of these lands next docks, if it ever does."""
    first: dict[str, int] = {}
    periods = [period for epoch in schedule._epochs for period in epoch.periods]
    for period in periods_in(periods, now, NEVER):
        awaited = set(lands).intersection(period.tuning.pool).difference(first)
        since = max(now, period.start)
        if not awaited or since > LATEST_TIME:
            continue
        for docking in schedule.dockings(since, min(period.end, LATEST_TIME + 1)):
            if docking.start >= since and docking.land in awaited:
                first[docking.land] = docking.start
                awaited.remove(docking.land)
                if not awaited:
                    break
    return first


def last_dockings(
    schedule: Schedule, lands: Collection[str], before: int, *, over: bool = False
) -> dict[str, Docking]:
    """Each of these lands' latest docking to start `before` a time, or to be `over` by then."""
    last: dict[str, Docking] = {}
    periods = [period for epoch in schedule._epochs for period in epoch.periods]
    for period in reversed([each for each in periods if each.start < before]):
        if awaited := set(lands).intersection(period.tuning.pool).difference(last):
            until = min(period.end, before)
            since = max(until - 3 * period.tuning.round_length, period.start)
            for each in schedule.dockings(since, until):
                if each.land in awaited and not (over and each.end > before):
                    last[each.land] = each
    return last
