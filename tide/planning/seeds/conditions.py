"""What a designer may ask of a seed. Which dockings are meant never depends on the seed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from tide.config.world import World
from tide.schedule import ScheduleError
from tide.schedule.epochs import NEVER, Epoch, period_at

MOST_DOCKINGS_IN_WAIT_SPAN = 100_000


class Card(NamedTuple):
    """One docking, by its numbers."""

    epoch: int
    docking: int


class Sighting(NamedTuple):
    """`land` is dealt to at least one of `cards`, and that one docks at `socket`, if given."""

    land: str
    cards: tuple[Card, ...]
    socket: int | None = None


@dataclass(frozen=True, slots=True)
class Sightings:
    text: str
    all_of: tuple[Sighting, ...]
    throughout: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class MaxWait:
    """Among `cards`, no land's next docking starts more than `longest` after its last."""

    text: str
    cards: tuple[Card, ...]
    longest: int


Condition = Sightings | MaxWait


def opens_with(text: str, world: World, now: int, lands: Sequence[str]) -> Sightings:
    cards = (Card(e.number, index) for e in world.epochs for index in e.starting_in(now, NEVER))
    pairs = zip(lands, cards, strict=False)
    return Sightings(text, tuple(Sighting(land, (card,)) for land, card in pairs))


def docked_at(text: str, world: World, t: int, land: str, socket: int | None) -> Sightings:
    return Sightings(text, (Sighting(land, tuple(_overlapping(world, t, t + 1)), socket),))


def docked_within(text: str, world: World, start: int, stop: int, land: str) -> Sightings:
    cards = list(_overlapping(world, start, start + 1))
    for period in world.periods:
        if land in period.tuning.pool:
            epoch = world.epochs[period.epoch]
            indexes = epoch.starting_in(max(start + 1, period.start), min(stop, period.end))
            # So many hold a whole round, and so the land: any more could change nothing.
            enough = 2 * len(period.tuning.pool)
            cards += (Card(epoch.number, index) for index in islice(indexes, enough))
    return Sightings(text, (Sighting(land, tuple(cards)),))


def docked_throughout(text: str, world: World, start: int, stop: int, land: str) -> Sightings:
    """No land's stays touch within an epoch. One can leave with an epoch and open the next."""
    touched = (epoch for epoch in world.epochs if max(start, epoch.origin) < min(stop, epoch.end))
    sightings = (Sighting(land, cards_throughout(epoch, start, stop)) for epoch in touched)
    return Sightings(text, tuple(sightings), throughout=(start, stop))


def cards_throughout(epoch: Epoch, start: int, stop: int) -> tuple[Card, ...]:
    """The dockings that last through all of this epoch's part of the span."""
    since, until = max(start, epoch.origin), min(stop, epoch.end)
    return tuple(Card(epoch.number, i) for i in epoch.docked_at(since) if epoch.end_of(i) >= until)


def max_wait(text: str, world: World, start: int, stop: int, longest: int) -> MaxWait:
    cards = tuple(islice(_overlapping(world, start, stop), MOST_DOCKINGS_IN_WAIT_SPAN + 1))
    if len(cards) > MOST_DOCKINGS_IN_WAIT_SPAN:
        raise ScheduleError(
            f"The span holds more than the limit of {MOST_DOCKINGS_IN_WAIT_SPAN:,} dockings "
            "for a seed search. Shorten it."
        )
    return MaxWait(text, cards, longest)


def place_of(world: World, card: Card) -> tuple[int, int]:
    """The round that deals a card, and its position there."""
    return world.epochs[card.epoch].period_of(card.docking).place_of(card.docking)


def _overlapping(world: World, start: int, stop: int) -> Iterator[Card]:
    first = world.epochs[period_at(world.periods, start).epoch]
    return chain(
        (Card(first.number, index) for index in first.docked_at(start)),
        (Card(e.number, index) for e in world.epochs for index in e.starting_in(start + 1, stop)),
    )
