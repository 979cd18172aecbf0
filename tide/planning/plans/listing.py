"""The rounds that are dealt from one `pool = [...]`, and how they follow from its order.

A shuffle moves places, not lands. So once it is known where the pool lists the lands that ended
the round before, every later deck is known as places, whatever lands are put in them.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from tide.config.world import World
from tide.planning.plans.effort import Effort
from tide.planning.plans.needs import start_of
from tide.planning.plans.seating import mask_of
from tide.planning.plans.trials import Trial
from tide.planning.seeds.conditions import Card, place_of
from tide.schedule.deck import Deck, bare_shuffle, deal
from tide.schedule.epochs import NEVER, Period, period_at

# Stands in for a land that has left the pool. No land has a blank name.
_GONE = ""

_shuffled = lru_cache(maxsize=256)(bare_shuffle)


class Listing(NamedTuple):
    """The pool of the change at `place` is in force from `first` up to `end`.

    `tail_length` cards of the round before bear on its first round.
    """

    place: int
    pool: Deck
    first: Period
    end: int
    tail_length: int

    def deals(self, world: World, card: Card) -> bool:
        return self.first.start <= start_of(world, card) < self.end

    def opens_with(self, world: World, card: Card) -> bool:
        return (card.epoch, place_of(world, card)[0]) == (self.first.epoch, self.first.first_round)


class Seam(NamedTuple):
    """One way for a listing to meet the round before it.

    Each land of that round's tail is at one of its `allowed` places. The deal is then as if
    the round had ended with `stand_ins`, the lands that the plain order has at those places.
    """

    allowed: dict[str, int]
    stand_ins: Deck


def listings_of(trial: Trial) -> list[Listing]:
    periods, places = trial.world.periods, sorted(trial.pools)
    firsts: dict[int, Period] = {}
    for period in periods[trial.period_number :]:
        firsts.setdefault(places[bisect_right(places, period.changes[-1]) - 1], period)
    ends = [*(period.start for period in firsts.values()), NEVER][1:]
    listings = []
    for (place, first), end in zip(firsts.items(), ends, strict=True):
        overlap = period_at(periods, first.start - 1).tuning.overlap
        tail_length = 0 if first.opens_epoch else max(overlap, 1)
        listings.append(Listing(place, trial.pools[place], first, end, tail_length))
    return listings


def seams(listing: Listing, seed: int, tail: Deck) -> Iterator[Seam]:
    """Every way, beginning with the plain order's own and the one that needs no swap."""
    pool = listing.pool
    staying = [land for land in tail if land in pool]
    if not staying:
        yield Seam({}, (_GONE,) * len(tail))
        return
    place = {land: number for number, land in enumerate(pool)}
    shuffled = _shuffled(seed, listing.first.first_round, pool)
    head = set(shuffled[: len(tail)])
    ends_round = tail[-1] in pool

    def seam(taken: Sequence[str]) -> Seam:
        """The rules heed which card was last, but not the order of the others."""
        others = len(staying) - 1 if ends_round else len(staying)
        allowed = dict.fromkeys(staying[:others], mask_of(place[land] for land in taken[:others]))
        gone = (_GONE,) * (len(tail) - len(staying))
        if not ends_round:
            return Seam(allowed, (*taken, *gone))
        return Seam(allowed | {tail[-1]: 1 << place[taken[-1]]}, (*gone, *taken))

    if not head.isdisjoint(staying):
        yield seam(staying)
    clear = mask_of(place[land] for land in shuffled[len(tail) :])
    yield Seam(dict.fromkeys(staying, clear), (_GONE,) * len(tail))
    for taken in combinations(shuffled, len(staying)):
        if taken[0] not in head:
            return
        for last in range(len(taken)) if ends_round else [len(taken) - 1]:
            yield seam((*taken[:last], *taken[last + 1 :], taken[last]))


class Deal:
    """A listing's decks under one seam, with each place named by its land in the plain order.

    Seams are soon forgotten. From the round in which this one meets its `guide`, the guide deals.
    """

    def __init__(
        self,
        world: World,
        listing: Listing,
        seam: Seam,
        *,
        seed: int,
        guide: "Deal | None",
        effort: Effort,
    ) -> None:
        self._world, self._listing, self._stand_ins = world, listing, seam.stand_ins
        self._seed, self._guide, self._effort = seed, guide, effort
        self._decks: dict[int, list[Deck]] = {}
        self._has_met_guide = False

    def land_at(self, card: Card) -> str:
        number, position = place_of(self._world, card)
        return self.deck(card.epoch, number)[position]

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
