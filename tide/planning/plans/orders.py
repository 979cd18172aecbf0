"""Find orders of the pool that meet a trial's needs, or show that there are none.

A shuffle moves places, not lands. So once it is known where a pool lists the lands that ended the
round before (a *placing* of that tail), every later deck is known as places, whatever lands are put
in them. Each need then only limits the places that a land may have, and an order is a matching of
lands to places. Trying every placing makes the search complete. Where a later change lists the pool
again, the search goes on into that pool, from each way in which this one could end.

In the matching, lands and places are numbered alike, by the plain order. A set of places is a mask
of bits.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, compress, product
from typing import NamedTuple

from tide.config.world import World
from tide.planning.changes.edits import moved_lands
from tide.planning.plans.request import Need
from tide.planning.plans.trials import Effort, Pools, Trial
from tide.schedule import Schedule
from tide.schedule.deck import Deck, bare_shuffle, deal
from tide.schedule.epochs import NEVER, Period, period_at
from tide.schedule.stays import Stay, stays_starting


def mask_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def seat(allowed: Sequence[int], start: Sequence[int]) -> list[int] | None:
    """The land at each place, as near to `start` as may be; None if no order is allowed.

    This is bipartite matching: a land with no place takes one by the shortest chain of swaps.
    """
    if not all(allowed):
        return None
    order = list(start)
    homeless = [place for place, land in enumerate(order) if not allowed[land] >> place & 1]
    free = mask_of(homeless)
    for land in sorted((order[place] for place in homeless), key=lambda n: allowed[n].bit_count()):
        taken = _make_room(land, allowed, order, free)
        if taken is None:
            return None
        free ^= 1 << taken
    return order


def _make_room(homeless: int, allowed: Sequence[int], order: list[int], free: int) -> int | None:
    """The free place that is filled to seat a land, by the shortest chain of swaps, if any."""
    ousted_by: dict[int, tuple[int, int]] = {}
    for land in _in_reach(homeless, allowed, order, free, ousted_by):
        if open_places := allowed[land] & free:
            filled = open_places.bit_length() - 1
            order[filled] = land
            while land != homeless:
                land, place = ousted_by[land]
                order[place] = land
            return filled
    return None


def _in_reach(
    homeless: int,
    allowed: Sequence[int],
    order: Sequence[int],
    seen: int,
    ousted_by: dict[int, tuple[int, int]],
) -> Iterator[int]:
    """The lands that could give way, nearest first. It notes who would take each one's place."""
    yield homeless
    queue = [homeless]
    for land in queue:
        places = allowed[land] & ~seen
        seen |= places
        while places:
            place = places.bit_length() - 1
            places ^= 1 << place
            ousted_by[order[place]] = land, place
            queue.append(order[place])
            yield order[place]


# Stands in for a land that has left the pool. No land has a blank name.
_GONE = ""

_shuffled = lru_cache(maxsize=256)(bare_shuffle)


class ListedPool(NamedTuple):
    """One `pool = [...]`, that of the change at `place`, in force from `first` up to `end`.

    `tail_length` cards of the round before bear on its first round.
    """

    place: int
    pool: Deck
    first: Period
    end: int
    tail_length: int

    def deals(self, stay: Stay) -> bool:
        return self.first.start <= stay.start < self.end

    def opens_with(self, stay: Stay) -> bool:
        return (stay.epoch, stay.place[0]) == (self.first.epoch, self.first.first_round)


class TailPlacing(NamedTuple):
    """One way for a pool to list the lands that ended the round before it.

    Each of them is at one of its `allowed` places. The deal is then as if that round had ended with
    `stand_ins`, the lands that the plain order has at those places.
    """

    allowed: dict[str, int]
    stand_ins: Deck


def listed_pools(trial: Trial) -> list[ListedPool]:
    periods, places = trial.world.periods, sorted(trial.pools)
    firsts: dict[int, Period] = {}
    for period in periods[trial.period_number :]:
        firsts.setdefault(places[bisect_right(places, period.changes[-1]) - 1], period)
    ends = [*(period.start for period in firsts.values()), NEVER][1:]
    listings = []
    for (place, first), end in zip(firsts.items(), ends, strict=True):
        overlap = period_at(periods, first.start - 1).tuning.overlap
        tail_length = 0 if first.opens_epoch else max(overlap, 1)
        listings.append(ListedPool(place, trial.pools[place], first, end, tail_length))
    return listings


def tail_placings(listed: ListedPool, seed: int, tail: Deck) -> Iterator[TailPlacing]:
    """Every placing of a tail, from the plain order's own and the one that needs no swap."""
    pool = listed.pool
    staying = [land for land in tail if land in pool]
    if not staying:
        yield TailPlacing({}, (_GONE,) * len(tail))
        return
    place = {land: number for number, land in enumerate(pool)}
    shuffled = _shuffled(seed, listed.first.first_round, pool)
    head = set(shuffled[: len(tail)])
    ends_round = tail[-1] in pool

    def seam(taken: Sequence[str]) -> TailPlacing:
        """The rules heed which card was last, but not the order of the others."""
        others = len(staying) - 1 if ends_round else len(staying)
        allowed = dict.fromkeys(staying[:others], mask_of(place[land] for land in taken[:others]))
        gone = (_GONE,) * (len(tail) - len(staying))
        if not ends_round:
            return TailPlacing(allowed, (*taken, *gone))
        return TailPlacing(allowed | {tail[-1]: 1 << place[taken[-1]]}, (*gone, *taken))

    if not head.isdisjoint(staying):
        yield seam(staying)
    clear = mask_of(place[land] for land in shuffled[len(tail) :])
    yield TailPlacing(dict.fromkeys(staying, clear), (_GONE,) * len(tail))
    for taken in combinations(shuffled, len(staying)):
        if taken[0] not in head:
            return
        for last in range(len(taken)) if ends_round else [len(taken) - 1]:
            yield seam((*taken[:last], *taken[last + 1 :], taken[last]))


class PlacedDecks:
    """A pool's decks under one placing of the tail, with each place named by its land in the plain
    order.

    A tail is soon forgotten. From the round in which these decks meet their `guide`'s, the guide
    deals.
    """

    def __init__(
        self,
        world: World,
        listed: ListedPool,
        seam: TailPlacing,
        *,
        seed: int,
        guide: "PlacedDecks | None",
        effort: Effort,
    ) -> None:
        self._world, self._listing, self._stand_ins = world, listed, seam.stand_ins
        self._seed, self._guide, self._effort = seed, guide, effort
        self._decks: dict[int, list[Deck]] = {}
        self._has_met_guide = False

    def land_at(self, stay: Stay) -> str:
        number, position = stay.place
        return self.deck(stay.epoch, number)[position]

    def deck(self, epoch_number: int, number: int) -> Deck:
        epoch, pool, guide = self._world.epochs[epoch_number], self._listing.pool, self._guide
        runs_on = epoch_number == self._listing.first.epoch and bool(self._stand_ins)
        if guide and not runs_on:
            return guide.deck(epoch_number, number)
        first = self._listing.first.first_round if runs_on else epoch.periods[0].first_round
        decks = self._decks.setdefault(epoch_number, [])
        if not guide and number >= first + len(decks):
            self._effort.spend((number + 1 - first - len(decks)) * (len(pool) + 4))
        for each in range(first + len(decks), number + 1):
            if guide and self._has_met_guide:
                return guide.deck(epoch_number, number)
            deck = _shuffled(self._seed, each, pool)
            if decks or runs_on:
                previous = decks[-1] if decks else self._stand_ins
                overlap = epoch.period_of_round(each - 1).tuning.overlap
                deck = deal(self._seed, each, deck, previous, overlap)
            decks.append(deck)
            if guide:
                self._effort.spend(len(pool) + 4)
                self._has_met_guide = deck == guide.deck(epoch_number, each)
        return decks[number - first]


# Each is one level of recursion.
_MOST_LISTINGS = 100


class Ordering(NamedTuple):
    """An order for each pool, and when each land of the change's own then first docks."""

    pools: Pools
    returns: dict[str, int]


class _GaveUpError(Exception):
    pass


class Orders:
    """The orders of a trial's pools that meet the `needs` which the rounds before it leave open."""

    def __init__(
        self,
        trial: Trial,
        past: Schedule,
        needs: Sequence[Need],
        effort: Effort,
        *,
        keep_order: bool,
    ) -> None:
        self._trial, self._world, self._seed = trial, trial.world, past.seed
        self._needs, self._effort = tuple(needs), effort
        self._pools_listed = listed_pools(trial)
        first = self._pools_listed[0]
        self._tail: Deck = ()
        if first.tail_length:
            last_round = past.round(first.first.first_round - 1, first.first.epoch)
            self._tail = last_round.deck[-first.tail_length :]
        # A change with no work of its own is no excuse to reorder a later one.
        has_work = not trial.is_idle or any(
            all(first.deals(stay) for stay in need.stays) and not need.is_met(past)
            for need in needs
        )
        self._movable = 0 if keep_order else len(self._pools_listed) if has_work else 1
        self._deals: dict[int, dict[Deck, PlacedDecks]] = defaultdict(dict)
        self._dead_ends: set[tuple[int, Deck, tuple[Need, ...]]] = set()
        self._tries: float = 0
        self.gave_up = False
        self._openings = self._first_stays(first)

    def find(self, deadlines: Mapping[str, int], tries: float) -> Ordering | None:
        """The nearest ordering with each land back by its deadline. After a None, see `gave_up`."""
        self._tries, self.gave_up = tries, False
        if self._is_overbooked():
            return None
        try:
            return self._solve(0, self._tail, self._needs, deadlines)
        except _GaveUpError:
            self.gave_up = True
            return None

    def _solve(
        self, number: int, tail: Deck, needs: tuple[Need, ...], deadlines: Mapping[str, int]
    ) -> Ordering | None:
        if number > _MOST_LISTINGS:
            raise _GaveUpError
        listed = self._pools_listed[number]
        here = {need: [c for c in need.stays if listed.deals(c)] for need in needs}
        beyond = [need for need in needs if need.stays[-1].start >= listed.end]
        due = {need: here[need] for need in needs if need not in beyond}
        if not self._can_open(listed, tail, due, deadlines):
            return None
        optional = [need for need in beyond if here[need]]
        for seam in tail_placings(listed, self._seed, tail):
            deal = self._deal(number, seam)
            for choice in product((True, False), repeat=len(optional)):
                met = due | {need: here[need] for need in compress(optional, choice)}
                allowed = self._allowed(number, seam, deal, met, deadlines)
                left = tuple(need for need in beyond if need not in met)
                for order, ending in self._endings(number, deal, allowed, goes_on=bool(left)):
                    later = self._go_on(number + 1, ending, left) if left else {}
                    if later is not None:
                        returns = {} if number else self._returns(deal, order)
                        return Ordering({listed.place: order, **later}, returns)
            if number >= self._movable:
                break  # the first seam is the plain order's own
        return None

    def _go_on(self, number: int, tail: Deck, needs: tuple[Need, ...]) -> Pools | None:
        if (number, tail, needs) not in self._dead_ends:
            if found := self._solve(number, tail, needs, {}):
                return found.pools
            self._dead_ends.add((number, tail, needs))
        return None

    def _is_overbooked(self) -> bool:
        """Whether more lands are wanted than there are dockings, or one twice in a round."""
        rivals = defaultdict(set)
        by_round: dict[object, set[Stay]] = {}
        for land, stays in self._needs:
            rivals[stays].add(land)
            rounds = {(stay.epoch, stay.place[0]) for stay in stays}
            if len(rounds) == 1:
                left = by_round.setdefault((land, *rounds), set(stays))
                left.intersection_update(stays)
        return not all(by_round.values()) or any(len(v) > len(c) for c, v in rivals.items())

    def _can_open(
        self,
        listed: ListedPool,
        tail: Deck,
        due: Mapping[Need, list[Stay]],
        deadlines: Mapping[str, int],
    ) -> bool:
        """Whether any lawful first round would do. If none would, no seam need be tried."""
        size = len(listed.pool)
        if not all(due.values()):
            return False
        if not tail or size == 1:
            return True
        self._effort.spend(4 * size)
        allowed = dict.fromkeys(listed.pool, (1 << size) - 1)
        for land in allowed.keys() & tail:
            allowed[land] &= -1 << len(tail)
        for need, stays in due.items():
            if all(listed.opens_with(stay) for stay in stays):
                allowed[need.land] &= mask_of(stay.place[1] for stay in stays)
        if deadlines:
            starts = [stay.start for stay in self._openings]
            starts += [listed.first.end] * (size - len(starts))
            for land, mask in _in_time(dict(enumerate(starts)), deadlines).items():
                allowed[land] &= mask
        return seat(list(allowed.values()), range(size)) is not None

    def _allowed(
        self,
        number: int,
        seam: TailPlacing,
        deal: PlacedDecks,
        met: Mapping[Need, list[Stay]],
        deadlines: Mapping[str, int],
    ) -> list[int]:
        """The places that each land may have, in the plain order of the lands."""
        pool = self._pools_listed[number].pool
        place = {land: n for n, land in enumerate(pool)}
        allowed = dict.fromkeys(pool, (1 << len(pool)) - 1) | seam.allowed
        if number >= self._movable:
            allowed = {land: mask & 1 << place[land] for land, mask in allowed.items()}
        for need, stays in met.items():
            allowed[need.land] &= mask_of(place[deal.land_at(stay)] for stay in stays)
        if deadlines:
            starts = {place[land]: t for land, t in self._returns(deal, pool).items()}
            for land, mask in _in_time(starts, deadlines).items():
                allowed[land] &= mask
        return list(allowed.values())

    def _endings(
        self, number: int, deal: PlacedDecks, allowed: list[int], *, goes_on: bool
    ) -> Iterator[tuple[Deck, Deck]]:
        """The nearest order, and then one for each other tail that the next listed could meet."""
        pool = self._pools_listed[number].pool
        nearest = self._nearest(pool, allowed)
        if nearest is None:
            return
        following = self._pools_listed[number + 1] if goes_on else None
        places = []
        if following and following.tail_length:
            last_deck = deal.deck(following.first.epoch, following.first.first_round - 1)
            places = [pool.index(land) for land in last_deck[-following.tail_length :]]
        yield nearest, tuple(nearest[place] for place in places)
        if not places or number >= self._movable:
            return
        for last in range(len(pool)):
            rest = (land for land in range(len(pool)) if land != last)
            for others in combinations(rest, len(places) - 1):
                narrowed = list(allowed)
                narrowed[last] &= 1 << places[-1]
                for land in others:
                    narrowed[land] &= mask_of(places[:-1])
                if order := self._nearest(pool, narrowed):
                    yield order, tuple(pool[land] for land in (*others, last))

    def _nearest(self, pool: Deck, allowed: Sequence[int]) -> Deck | None:
        self._tries -= 1
        if self._tries < 0:
            raise _GaveUpError
        self._effort.spend(4 * len(pool) + 20)
        order = seat(allowed, range(len(pool)))
        if order is None:
            return None
        # A new land can be slipped in between the others, where a swap would move one of them.
        old = set(self._trial.before.pool)
        if not old.issuperset(pool):
            in_turn = (n for n, land in enumerate(pool) if land in old)
            slipped = seat(allowed, [next(in_turn) if pool[n] in old else n for n in order])
            kept = [land for land in pool if land in old]
            both = (tuple(pool[n] for n in each) for each in (order, slipped or order))
            return min(both, key=lambda each: len(moved_lands(kept, each)))
        return tuple(pool[n] for n in order)

    def _deal(self, number: int, seam: TailPlacing) -> PlacedDecks:
        deals = self._deals[number]
        if seam.stand_ins not in deals:
            deals[seam.stand_ins] = PlacedDecks(
                self._world,
                self._pools_listed[number],
                seam,
                seed=self._seed,
                guide=next(iter(deals.values()), None),
                effort=self._effort,
            )
        return deals[seam.stand_ins]

    def _first_stays(self, listed: ListedPool) -> list[Stay]:
        """The change's dockings up to the end of its first whole round."""
        period = listed.first
        epoch = self._world.epochs[period.epoch]
        whole = period.index_of(0 if period.opens_epoch else period.first_round)
        stop = min(epoch.due(whole + len(listed.pool)), period.end)
        return list(stays_starting(self._world.epochs, period.start, stop))

    def _returns(self, deal: PlacedDecks, order: Deck) -> dict[str, int]:
        """When each land first docks; or its period's end, for one that it never deals."""
        listed = self._pools_listed[0]
        starts = {deal.land_at(stay): stay.start for stay in reversed(self._openings)}
        places = zip(listed.pool, order, strict=True)
        return {land: starts.get(stand_in, listed.first.end) for stand_in, land in places}


def _in_time(starts: Mapping[int, int], deadlines: Mapping[str, int]) -> dict[str, int]:
    """For each land, the places that dock by its deadline."""
    waiting = sorted(starts, key=starts.__getitem__, reverse=True)
    masks, mask = {}, 0
    for land in sorted(deadlines, key=deadlines.__getitem__):
        while waiting and starts[waiting[-1]] <= deadlines[land]:
            mask |= 1 << waiting.pop()
        masks[land] = mask
    return masks
