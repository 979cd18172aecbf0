"""Spot conditions that no seed can meet, before trying any. Silence here proves nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.seeds.conditions import Card, Condition, MaxWait, Sighting, Sightings, place_of
from tide.schedule.epochs import period_at

_MOST_PLACINGS_TRIED = 20_000

Placed = tuple[Sighting, Card]


def why_impossible(world: World, clock: Clock, conditions: Sequence[Condition]) -> str | None:
    sightings: list[Sighting] = []
    for condition in conditions:
        if isinstance(condition, MaxWait):
            reason = _wait_too_short(world, condition)
        else:
            reason = _never_seen(world, clock, condition) or _contradiction(world, condition.all_of)
            sightings += condition.all_of
        if reason:
            return f"{condition.text} can never hold: {reason}."
    reason = _contradiction(world, sightings)
    return f"These conditions can never hold together: {reason}." if reason else None


def _never_seen(world: World, clock: Clock, condition: Sightings) -> str | None:
    for sighting in condition.all_of:
        if not sighting.cards and condition.throughout:
            return _no_stay_covers(world, clock, *condition.throughout)
        if not sighting.cards:
            return "every socket is empty then, whatever the seed"
        if not _open_to(world, sighting):
            if any(sighting.land in _pool(world, card) for card in sighting.cards):
                return f"there is no socket {sighting.socket} then"
            return f"{sighting.land} is not in the pool then"
    return None


def _no_stay_covers(world: World, clock: Clock, start: int, stop: int) -> str:
    spell = world.units.spell
    longest = max(period.tuning.dock_window for period in world.periods)
    if stop - start > longest and len(world.epochs) == 1:
        return f"the span is {spell(stop - start)}, and no stay is longer than {spell(longest)}"
    epoch = world.epochs[period_at(world.periods, start).epoch]
    if not (ends := [epoch.end_of(index) for index in epoch.docked_at(start)]):
        return "every socket is empty as the span begins, whatever the seed"
    return (
        "no one stay covers the span, whatever the seed. Of the lands that are in as it begins, "
        f"the last leaves {clock.full(max(ends))}"
    )


def _open_to(world: World, sighting: Sighting) -> list[Card]:
    return [
        card
        for card in sighting.cards
        if sighting.land in _pool(world, card)
        and (sighting.socket or 0) < world.epochs[card.epoch].sockets
    ]


def _contradiction(world: World, sightings: Sequence[Sighting]) -> str | None:
    """Search for a way to give each sighting a card. None if there is one, or may be."""
    reasons: Counter[str] = Counter()
    choices = [_open_to(world, sighting) for sighting in sightings]

    def extensions(placed: tuple[Placed, ...]) -> Iterator[tuple[Placed, ...]]:
        for card in choices[len(placed)]:
            new = (sightings[len(placed)], card)
            if clash := next(filter(None, (_clash(world, old, new) for old in placed)), None):
                reasons[clash] += 1
            else:
                yield (*placed, new)

    partial: list[tuple[Placed, ...]] = [()]
    tried = 0
    while partial:
        placed = partial.pop()
        if len(placed) == len(sightings) or tried > _MOST_PLACINGS_TRIED:
            return None
        tried += len(choices[len(placed)]) * (len(placed) + 1)
        partial += extensions(placed)
    return reasons.most_common(1)[0][0]


def _clash(world: World, one: Placed, other: Placed) -> str | None:
    (first, early), (second, late) = sorted((one, other), key=lambda placed: placed[1])
    if first.socket is not None and second.socket is not None:
        sockets = world.epochs[early.epoch].sockets
        if sockets == world.epochs[late.epoch].sockets:
            same_slot = (late.docking - early.docking) % sockets == 0
            if same_slot != (first.socket == second.socket):
                return "sockets take their turns in one fixed order, and no order fits"
    if early == late:
        return (
            None
            if first.land == second.land
            else f"{first.land} and {second.land} would need the same docking"
        )
    if early.epoch != late.epoch or first.land != second.land:
        return None

    epoch, apart = world.epochs[early.epoch], late.docking - early.docking
    if apart == 1 and len(_pool(world, late)) > 1:
        return f"{first.land} never docks twice running"
    if place_of(world, early)[0] == place_of(world, late)[0]:
        return f"{first.land} docks only once in a round"
    period = epoch.period_of(early.docking)
    (number, position), (next_number, next_position) = place_of(world, early), place_of(world, late)
    overlap = period.tuning.overlap
    in_tail = position >= len(period.tuning.pool) - overlap
    if next_number == number + 1 and in_tail and next_position < overlap:
        return f"{first.land} cannot both end a round and begin the next"
    return None


def _wait_too_short(world: World, condition: MaxWait) -> str | None:
    """Across two whole rounds the waits average a round, so one of them is at least that."""
    spell = world.units.spell
    sizes = Counter(
        (card.epoch, place_of(world, card)[0]) for card in condition.cards if card.docking >= 0
    )
    for (epoch, number), size in sizes.items():
        period = world.epochs[epoch].period_of_round(number)
        tuning, following = period.tuning, sizes[epoch, number + 1]
        if world.epochs[epoch].period_of_round(number + 1) is not period:
            continue
        if size == following == len(tuning.pool) and condition.longest < tuning.round_length:
            return f"waits average a round, {spell(tuning.round_length)}, so some are at least that"
        if size + following > len(tuning.pool) and condition.longest < tuning.best_case:
            return f"the shortest possible wait is {spell(tuning.best_case)}"
    return None


def _pool(world: World, card: Card) -> tuple[str, ...]:
    return world.epochs[card.epoch].period_of(card.docking).tuning.pool
