"""Find orders of the pool that meet a trial's needs, or show that there are none.

Under one seam, each need only limits the places that a land may have, so an order is a matching.
Trying every seam makes the search complete. Where a later change lists the pool again, the
search goes on into that listing, from each way in which this one could end.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, compress, product
from typing import NamedTuple

from tide.planning.changes.knobs import moved_lands
from tide.planning.plans.effort import Effort
from tide.planning.plans.listing import Deal, Listing, Seam, listings_of, seams
from tide.planning.plans.needs import Need, start_of
from tide.planning.plans.seating import mask_of, seat
from tide.planning.plans.trials import Pools, Trial
from tide.planning.seeds.conditions import Card, place_of
from tide.schedule import Schedule
from tide.schedule.deck import Deck

# Each is one level of recursion.
_MOST_LISTINGS = 100


class Found(NamedTuple):
    """`returns` says when each land of the change's own pool first docks."""

    pools: Pools
    returns: dict[str, int]


class _GaveUpError(Exception):
    pass


class Orders:
    """`needs` are those that the rounds before the change leave open."""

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
        self._listings = listings_of(trial)
        first = self._listings[0]
        self._tail: Deck = ()
        if first.tail_length:
            last_round = past.round(first.first.first_round - 1, first.first.epoch)
            self._tail = last_round.deck[-first.tail_length :]
        # A change with no work of its own is no excuse to reorder a later one.
        has_work = not trial.is_idle or any(
            all(first.deals(self._world, card) for card in need.cards) and not need.is_met(past)
            for need in needs
        )
        self._movable = 0 if keep_order else len(self._listings) if has_work else 1
        self._deals: dict[int, dict[Deck, Deal]] = defaultdict(dict)
        self._dead_ends: set[tuple[int, Deck, tuple[Need, ...]]] = set()
        self._tries: float = 0
        self.gave_up = False
        self._openings = self._first_cards(first)

    def find(self, deadlines: Mapping[str, int], tries: float) -> Found | None:
        """Each land in `deadlines` must also be back by its own. See `gave_up` after a None."""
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
    ) -> Found | None:
        if number > _MOST_LISTINGS:
            raise _GaveUpError
        listing, world = self._listings[number], self._world
        here = {need: [c for c in need.cards if listing.deals(world, c)] for need in needs}
        beyond = [need for need in needs if start_of(self._world, need.cards[-1]) >= listing.end]
        due = {need: here[need] for need in needs if need not in beyond}
        if not self._can_open(listing, tail, due, deadlines):
            return None
        optional = [need for need in beyond if here[need]]
        for seam in seams(listing, self._seed, tail):
            deal = self._deal(number, seam)
            for choice in product((True, False), repeat=len(optional)):
                met = due | {need: here[need] for need in compress(optional, choice)}
                allowed = self._allowed(number, seam, deal, met, deadlines)
                left = tuple(need for need in beyond if need not in met)
                for order, ending in self._endings(number, deal, allowed, goes_on=bool(left)):
                    later = self._go_on(number + 1, ending, left) if left else {}
                    if later is not None:
                        returns = {} if number else self._returns(deal, order)
                        return Found({listing.place: order, **later}, returns)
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
        by_round: dict[object, set[Card]] = {}
        for land, cards in self._needs:
            rivals[cards].add(land)
            rounds = {(card.epoch, place_of(self._world, card)[0]) for card in cards}
            if len(rounds) == 1:
                left = by_round.setdefault((land, *rounds), set(cards))
                left.intersection_update(cards)
        return not all(by_round.values()) or any(len(v) > len(c) for c, v in rivals.items())

    def _can_open(
        self,
        listing: Listing,
        tail: Deck,
        due: Mapping[Need, list[Card]],
        deadlines: Mapping[str, int],
    ) -> bool:
        """Whether any lawful first round would do. If none would, no seam need be tried."""
        size = len(listing.pool)
        if not all(due.values()):
            return False
        if not tail or size == 1:
            return True
        self._effort.spend(4 * size)
        allowed = dict.fromkeys(listing.pool, (1 << size) - 1)
        for land in allowed.keys() & tail:
            allowed[land] &= -1 << len(tail)
        for need, cards in due.items():
            if all(listing.opens_with(self._world, card) for card in cards):
                allowed[need.land] &= mask_of(place_of(self._world, card)[1] for card in cards)
        if deadlines:
            starts = [start_of(self._world, card) for card in self._openings]
            starts += [listing.first.end] * (size - len(starts))
            for land, mask in _in_time(dict(enumerate(starts)), deadlines).items():
                allowed[land] &= mask
        return seat(list(allowed.values()), range(size)) is not None

    def _allowed(
        self,
        number: int,
        seam: Seam,
        deal: Deal,
        met: Mapping[Need, list[Card]],
        deadlines: Mapping[str, int],
    ) -> list[int]:
        """The places that each land may have, in the plain order of the lands."""
        pool = self._listings[number].pool
        place = {land: n for n, land in enumerate(pool)}
        allowed = dict.fromkeys(pool, (1 << len(pool)) - 1) | seam.allowed
        if number >= self._movable:
            allowed = {land: mask & 1 << place[land] for land, mask in allowed.items()}
        for need, cards in met.items():
            allowed[need.land] &= mask_of(place[deal.land_at(card)] for card in cards)
        if deadlines:
            starts = {place[land]: t for land, t in self._returns(deal, pool).items()}
            for land, mask in _in_time(starts, deadlines).items():
                allowed[land] &= mask
        return list(allowed.values())

    def _endings(
        self, number: int, deal: Deal, allowed: list[int], *, goes_on: bool
    ) -> Iterator[tuple[Deck, Deck]]:
        """The nearest order, and then one for each other tail that the next listing could meet."""
        pool = self._listings[number].pool
        nearest = self._nearest(pool, allowed)
        if nearest is None:
            return
        following = self._listings[number + 1] if goes_on else None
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

    def _deal(self, number: int, seam: Seam) -> Deal:
        deals = self._deals[number]
        if seam.stand_ins not in deals:
            deals[seam.stand_ins] = Deal(
                self._world,
                self._listings[number],
                seam,
                seed=self._seed,
                guide=next(iter(deals.values()), None),
                effort=self._effort,
            )
        return deals[seam.stand_ins]

    def _first_cards(self, listing: Listing) -> list[Card]:
        """The change's dockings up to the end of its first whole round."""
        period = listing.first
        epoch = self._world.epochs[period.epoch]
        whole = period.index_of(0 if period.opens_epoch else period.first_round)
        stop = min(epoch.due(whole + len(listing.pool)), period.end)
        return [Card(epoch.number, index) for index in epoch.starting_in(period.start, stop)]

    def _returns(self, deal: Deal, order: Deck) -> dict[str, int]:
        """A land that its period never deals is counted as back at that period's end."""
        listing = self._listings[0]
        starts = {
            deal.land_at(card): start_of(self._world, card) for card in reversed(self._openings)
        }
        places = zip(listing.pool, order, strict=True)
        return {land: starts.get(stand_in, listing.first.end) for stand_in, land in places}


def _in_time(starts: Mapping[int, int], deadlines: Mapping[str, int]) -> dict[str, int]:
    """For each land, the places that dock by its deadline."""
    waiting = sorted(starts, key=starts.__getitem__, reverse=True)
    masks, mask = {}, 0
    for land in sorted(deadlines, key=deadlines.__getitem__):
        while waiting and starts[waiting[-1]] <= deadlines[land]:
            mask |= 1 << waiting.pop()
        masks[land] = mask
    return masks
