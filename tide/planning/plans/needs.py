"""What a request needs of the deal: which land must be dealt to one of which dockings."""

from collections.abc import Iterator
from typing import NamedTuple

from tide.config.world import World
from tide.planning.plans.request import Pin, Request
from tide.planning.seeds.conditions import Card, cards_throughout
from tide.schedule import Schedule
from tide.schedule.epochs import NEVER, Period, period_at, periods_in
from tide.schedule.hashing import socket_slots


class Need(NamedTuple):
    land: str
    cards: tuple[Card, ...]

    def is_met(self, schedule: Schedule) -> bool:
        dockings = (schedule.docking(card.docking, card.epoch) for card in self.cards)
        return any(docking and docking.land == self.land for docking in dockings)


def start_of(world: World, card: Card) -> int:
    return world.epochs[card.epoch].start_of(card.docking)


def is_in_pool(world: World, land: str, card: Card) -> bool:
    return land in world.epochs[card.epoch].period_of(card.docking).tuning.pool


def needs_of(request: Request, world: World, at: int) -> list[Need]:
    """`world` has the change, which takes effect `at`. A debut that is certain needs nothing."""
    needs = [need for pin in request.pins for need in pin_needs(world, pin, request.question.seed)]
    if request.by is not None:
        for land in request.add:
            since = in_pool_since(world, land, at)
            if latest_debut(world, land, since) > request.by:
                needs.append(Need(land, tuple(_starting(world, land, since, request.by))))
    return needs


def pin_needs(world: World, pin: Pin, seed: int | None) -> Iterator[Need]:
    """One for each epoch that it touches: a land can leave with one epoch and open the next."""
    touched = periods_in(world.periods, pin.start, pin.stop)
    for epoch in world.epochs[touched[0].epoch : touched[-1].epoch + 1]:
        cards = cards_throughout(epoch, pin.start, pin.stop)
        if pin.socket is not None and seed is not None:
            slot = socket_slots(seed, epoch.sockets)[pin.socket : pin.socket + 1]
            cards = tuple(card for card in cards if card.docking % epoch.sockets in slot)
        yield Need(pin.land, cards)


def in_pool_since(world: World, land: str, t: int) -> int:
    """When the land last entered the pool, if it is there at t."""
    since = t
    for period in reversed(periods_in(world.periods, world.origin, t + 1)):
        if land not in period.tuning.pool:
            break
        since = period.start
    return since


def latest_debut(world: World, land: str, since: int) -> int:
    """By when a land that enters the pool `since` has docked under every seed; or NEVER."""
    for period in periods_in(world.periods, since, NEVER):
        if land in period.tuning.pool:
            epoch = world.epochs[period.epoch]
            last = _surely_dealt_by(world, period, land)
            if epoch.start_of(last) < period.end:
                return epoch.start_of(last)
    return NEVER


def _surely_dealt_by(world: World, period: Period, land: str) -> int:
    """The last docking of the first whole round. Two lands alternate, so it may be sooner."""
    pool = period.tuning.pool
    first = period.first_index
    if period.opens_epoch:
        first = world.epochs[period.epoch].docked_at(period.start)[0]
    elif len(pool) == 2:
        before = period_at(world.periods, period.start - 1).tuning.pool
        if land not in before and set(before) <= set(pool):
            return first
    if len(pool) == 2:
        return first + 1
    return first + (period.first_index - first) % len(pool) + len(pool) - 1


def _starting(world: World, land: str, since: int, by: int) -> Iterator[Card]:
    for period in periods_in(world.periods, since, by + 1):
        if land in period.tuning.pool:
            epoch = world.epochs[period.epoch]
            indexes = epoch.starting_in(max(since, period.start), min(by + 1, period.end))
            yield from (Card(epoch.number, index) for index in indexes)
