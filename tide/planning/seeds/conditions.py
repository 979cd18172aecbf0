"""What a designer may ask of a seed, and the conditions that no seed can meet.

Which dockings a condition is about never depends on the seed. So some are seen to be impossible
before any seed is tried, though silence proves nothing.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from tide.config.arguments import Duration
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.asking.names import (
    LandsAnd,
    find_lands,
    find_socket,
    read_lands_and,
    read_span,
    rejoined,
)
from tide.planning.asking.question import Question
from tide.schedule import ScheduleError
from tide.schedule.epochs import NEVER
from tide.schedule.stays import Stay, stays_at, stays_overlapping, stays_starting, stays_throughout

MOST_DOCKINGS_IN_WAIT_SPAN = 100_000


class Sighting(NamedTuple):
    """A `land` that is dealt to one of `stays` at least, and docks at `socket`, if given."""

    land: str
    stays: tuple[Stay, ...]
    socket: int | None = None


@dataclass(frozen=True, slots=True)
class Sightings:
    text: str
    all_of: tuple[Sighting, ...]
    throughout: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class MaxWait:
    """Among `stays`, no land's next docking starts more than `longest` after its last."""

    text: str
    stays: tuple[Stay, ...]
    longest: int


Condition = Sightings | MaxWait


def opening_with(text: str, world: World, now: int, lands: Sequence[str]) -> Sightings:
    pairs = zip(lands, stays_starting(world.epochs, now, NEVER), strict=False)
    return Sightings(text, tuple(Sighting(land, (stay,)) for land, stay in pairs))


def docked_at(text: str, world: World, t: int, land: str, socket: int | None) -> Sightings:
    return Sightings(text, (Sighting(land, tuple(stays_at(world.epochs, t)), socket),))


def docked_within(text: str, world: World, start: int, stop: int, land: str) -> Sightings:
    stays = stays_at(world.epochs, start)
    for period in world.periods:
        if land in period.tuning.pool:
            since, until = max(start + 1, period.start), min(stop, period.end)
            # So many hold a whole round, and so the land: any more could change nothing.
            stays += islice(stays_starting(world.epochs, since, until), 2 * len(period.tuning.pool))
    return Sightings(text, (Sighting(land, tuple(stays)),))


def docked_throughout(text: str, world: World, start: int, stop: int, land: str) -> Sightings:
    sightings = (Sighting(land, stays) for stays in stays_throughout(world.epochs, start, stop))
    return Sightings(text, tuple(sightings), throughout=(start, stop))


def waits_within(text: str, world: World, start: int, stop: int, longest: int) -> MaxWait:
    stays = tuple(
        islice(stays_overlapping(world.epochs, start, stop), MOST_DOCKINGS_IN_WAIT_SPAN + 1)
    )
    if len(stays) > MOST_DOCKINGS_IN_WAIT_SPAN:
        raise ScheduleError(
            f"The span holds more than the limit of {MOST_DOCKINGS_IN_WAIT_SPAN:,} dockings "
            "for a seed search. Shorten it."
        )
    return MaxWait(text, stays, longest)


def read_conditions(
    question: Question,
    *,
    opens_with: str | Iterable[str] | None,
    docked: LandsAnd | None,
    throughout: LandsAnd | None,
    within: LandsAnd | None,
    max_wait: Duration | None,
    span: Duration,
) -> Iterator[Condition]:
    world, now = question.world, question.now
    if lands := find_lands(world, "opens_with", opens_with):
        text = opens_with if isinstance(opens_with, str) else ",".join(lands)
        yield opening_with(f"--opens-with {text}", world, now, lands)
    for text, land, rest in read_lands_and(question, "docked", docked, "time", "2027-01-05T20:00"):
        socket = find_socket(world, "docked", rejoined(rest[1:])) if rest[1:] else None
        t = question.time("docked", rest[0])
        yield docked_at(f"--docked {text}", world, t, land, socket)
    for text, land, rest in read_lands_and(question, "throughout", throughout, "span", "FROM..TO"):
        start, stop = read_span(question, "throughout", rest)
        yield docked_throughout(f"--throughout {text}", world, start, stop, land)
    for text, land, rest in read_lands_and(question, "within", within, "duration", "3d"):
        stop = now + question.duration("within", rejoined(rest))
        yield docked_within(f"--within {text}", world, now, stop, land)
    if max_wait is not None:
        longest = question.duration("max_wait", max_wait)
        stop, spell = question.span_end(span), world.units.spell
        wait = max_wait if isinstance(max_wait, str) else spell(longest)
        length = span if isinstance(span, str) else spell(stop - now)
        yield waits_within(f"--max-wait {wait} --for {length}", world, now, stop, longest)


_MOST_PLACINGS_TRIED = 20_000

Placed = tuple[Sighting, Stay]


def why_impossible(world: World, clock: Clock, conditions: Sequence[Condition]) -> str | None:
    sightings: list[Sighting] = []
    for condition in conditions:
        if isinstance(condition, MaxWait):
            reason = _wait_too_short(world, condition)
        else:
            reason = _never_seen(world, clock, condition) or _contradiction(condition.all_of)
            sightings += condition.all_of
        if reason:
            return f"{condition.text} can never hold: {reason}."
    reason = _contradiction(sightings)
    return f"These conditions can never hold together: {reason}." if reason else None


def _never_seen(world: World, clock: Clock, condition: Sightings) -> str | None:
    for sighting in condition.all_of:
        if not sighting.stays and condition.throughout:
            return _no_stay_covers(world, clock, *condition.throughout)
        if not sighting.stays:
            return "every socket is empty then, whatever the seed"
        if not _open_to(sighting):
            if any(sighting.land in stay.tuning.pool for stay in sighting.stays):
                return f"there is no socket {sighting.socket} then"
            return f"{sighting.land} is not in the pool then"
    return None


def _no_stay_covers(world: World, clock: Clock, start: int, stop: int) -> str:
    spell = world.units.spell
    longest = max(period.tuning.dock_window for period in world.periods)
    if stop - start > longest and len(world.epochs) == 1:
        return f"the span is {spell(stop - start)}, and no stay is longer than {spell(longest)}"
    if not (ends := [stay.end for stay in stays_at(world.epochs, start)]):
        return "every socket is empty as the span begins, whatever the seed"
    return (
        "no one stay covers the span, whatever the seed. Of the lands that are in as it begins, "
        f"the last leaves {clock.full(max(ends))}"
    )


def _open_to(sighting: Sighting) -> list[Stay]:
    """The stays that a sighting could be of, under some seed."""
    return [
        stay
        for stay in sighting.stays
        if sighting.land in stay.tuning.pool and (sighting.socket or 0) < stay.grid.sockets
    ]


def _contradiction(sightings: Sequence[Sighting]) -> str | None:
    """Why no docking can be found for every sighting; None if they can be, or may be."""
    reasons: Counter[str] = Counter()
    choices = [_open_to(sighting) for sighting in sightings]

    def extensions(placed: tuple[Placed, ...]) -> Iterator[tuple[Placed, ...]]:
        for stay in choices[len(placed)]:
            new = (sightings[len(placed)], stay)
            if clash := next(filter(None, (_clash(old, new) for old in placed)), None):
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


def _clash(one: Placed, other: Placed) -> str | None:
    (first, early), (second, late) = sorted((one, other), key=lambda placed: placed[1])
    if first.socket is not None and second.socket is not None:
        sockets = early.grid.sockets
        if sockets == late.grid.sockets:
            same_slot = (late.index - early.index) % sockets == 0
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

    apart = late.index - early.index
    if apart == 1 and len(late.tuning.pool) > 1:
        return f"{first.land} never docks twice running"
    if early.place[0] == late.place[0]:
        return f"{first.land} docks only once in a round"
    period = early.period
    (number, position), (next_number, next_position) = early.place, late.place
    overlap = period.tuning.overlap
    in_tail = position >= len(period.tuning.pool) - overlap
    if next_number == number + 1 and in_tail and next_position < overlap:
        return f"{first.land} cannot both end a round and begin the next"
    return None


def _wait_too_short(world: World, condition: MaxWait) -> str | None:
    """Why no seed keeps its waits so short. Across two whole rounds, they average a round."""
    spell = world.units.spell
    sizes = Counter((stay.epoch, stay.place[0]) for stay in condition.stays if stay.index >= 0)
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
