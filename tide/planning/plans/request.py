"""What a plan is asked to do, and what that needs of the deal: which land at which docking."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tide.common.arguments import one_or_many
from tide.common.errors import wrong_type
from tide.common.wording import Keyword, Words
from tide.config.arguments import reading
from tide.config.world import World
from tide.planning.asking import notes
from tide.planning.asking.names import (
    LandsAnd,
    find_land,
    find_lands,
    find_socket,
    read_lands_and,
    read_span,
)
from tide.planning.asking.question import Question
from tide.schedule import QuestionError, Schedule, Time, Tuning
from tide.schedule.deck import Deck
from tide.schedule.epochs import NEVER, Period, period_at, periods_in
from tide.schedule.hashing import socket_slots
from tide.schedule.stays import Stay, stays_starting, stays_throughout
from tide.source.values import likeness, quoted, read_name

Lands = str | Iterable[str]

_DATE_ALONE = re.compile(r"\d{4}-\d\d-\d\d")


class Pin(NamedTuple):
    """A land that is to be in from `start` up to `stop`, and at `socket` if there is one."""

    keyword: Literal["docked", "throughout"]
    land: str
    start: int
    stop: int
    socket: int | None = None


@dataclass(frozen=True, slots=True)
class Request:
    """What a plan must do. `now` has the lead added, and `knobs` are as --set takes them."""

    question: Question
    now: int
    add: tuple[str, ...]
    remove: tuple[str, ...]
    knobs: Mapping[str, object]
    pins: tuple[Pin, ...]
    from_: int | None
    by: int | None
    keep_order: bool
    # Which of `from_` and `by` were given as run days, and so move with the landing.
    run_days: frozenset[str] = frozenset()

    @property
    def world(self) -> World:
        return self.question.world

    @property
    def earliest(self) -> int:
        """The first time for the change. `diff` passes one only if it is dated later than now."""
        soonest = max(self.now + self.late, self.world.origin) + 1
        return soonest if self.from_ is None else max(soonest, self.from_)

    @property
    def is_edit(self) -> bool:
        return bool(self.add or self.remove or self.knobs)

    @property
    def late(self) -> int:
        """How long a change takes to reach this world, if it is one save's."""
        return self.world.save.late if self.world.save else 0

    def wish(self, pin: Pin) -> str:
        """A pin in words, to follow "have"."""
        land, full = self.world.label(pin.land), self.question.clock.full
        if pin.keyword == "throughout":
            return f"{land} in from {full(pin.start)} to {full(pin.stop)}"
        socket = "" if pin.socket is None else f" socket {pin.socket}"
        return f"{land} in{socket} at {full(pin.start)}"

    def option(self, pin: Pin) -> str:
        """A pin as its keyword takes it."""
        option = self.question.clock.option
        if pin.keyword == "throughout":
            return f"{pin.land},{option(pin.start)}..{option(pin.stop)}"
        socket = "" if pin.socket is None else f",{pin.socket}"
        return f"{pin.land},{option(pin.start)}{socket}"

    def edited(self, pool: Deck) -> Deck:
        """A pool with the plain edit, in which no land moves and new ones go last."""
        kept = (land for land in pool if land not in self.remove)
        return (*kept, *(land for land in self.add if land not in pool))


def read_bound(question: Question, keyword: str, given: Time | None) -> int | None:
    if given is None:
        return None
    return question.time(keyword, given, early=True)


def read_knobs(given: object) -> dict[str, object]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise wrong_type("set", given, 'a dict of knobs, such as {"sockets": 6}')
    knobs = {str(key).strip(): value for key, value in given.items()}
    for key, value in knobs.items():
        if key == "at":
            help: str = Words(
                "Bound it with ",
                Keyword("from_"),
                " and ",
                Keyword("by"),
                "; give both the same time to fix it.",
            )
            raise QuestionError("The plan picks the time of the change.", help, "set")
        if key == "pool":
            help = Words(
                "Name the lands that come and go with ",
                Keyword("add"),
                " and ",
                Keyword("remove"),
                ".",
            )
            raise QuestionError("The plan works out the pool and its order.", help, "set")
        if "." in key or isinstance(value, Mapping):
            help = "To try another value there, edit the world first, with with_values()."
            raise QuestionError(f"{quoted(key)} is not a knob that a change sets.", help, "set")
        if value is None:
            help = "Give it a value, or leave it out to keep the one in force."
            raise QuestionError(f"A change cannot unset {quoted(key)}.", help, "set")
    return knobs


def read_added(world: World, names: Lands | None) -> tuple[str, ...]:
    """The ids to add: a new one as it is typed, and one that the world knows by its id or its
    label.
    """
    known = {likeness(name) for land in world.lands for name in (land, world.label(land))}
    added: dict[str, str] = {}
    for name in _each_name(names, known):
        if not isinstance(name, str):
            raise wrong_type("add", name, "a land's id, as text")
        with reading("add"):
            land = read_name(name.strip())
        if likeness(land) in known:
            land = find_land(world, "add", land)
        added.setdefault(likeness(land), land)
    return tuple(added.values())


def read_removed(world: World, names: Lands | None, added: Iterable[str]) -> tuple[str, ...]:
    removed = [land for each in one_or_many(names) for land in find_lands(world, "remove", each)]
    for land in added:
        if land in removed:
            message = f"{quoted(land)} is both added and removed."
            raise QuestionError(
                message,
                Words("Leave it out of ", Keyword("add"), " or of ", Keyword("remove"), "."),
            )
    return tuple(dict.fromkeys(removed))


def read_pins(
    request: Request, edited: Tuning | None, docked: LandsAnd | None, throughout: LandsAnd | None
) -> tuple[Pin, ...]:
    """The pins, which may name a land that the plan adds, or a socket of the `edited` tuning."""
    question, world = request.question, request.world
    if world.tuning:
        listed = (land for change in world.changes for land in change.tuning.pool)
        pool = tuple(dict.fromkeys((*world.lands, *listed, *request.add)))
        question = replace(
            question, world=replace(world, tuning=replace(world.tuning, pool=pool), changes=())
        )
    pins = []
    for _, land, rest in read_lands_and(question, "docked", docked, "time", "2027-12-25T18:00"):
        t = question.time("docked", rest[0])
        socket = _socket(world, edited, ",".join(map(str, rest[1:]))) if rest[1:] else None
        if not world.game and _DATE_ALONE.fullmatch(str(rest[0]).strip()):
            question.note(notes.date_alone(question.clock.full(t)))
        pins.append(Pin("docked", land, t, t + 1, socket))
    example = "2027-12-24T18:00..2027-12-26"
    for _, land, rest in read_lands_and(question, "throughout", throughout, "span", example):
        span = read_span(question, "throughout", rest)
        pins.append(Pin("throughout", land, *span))
    if pins and question.seed is None and not world.saves:
        raise QuestionError(
            "A pin needs the seed, and the world has none: each seed deals another land then.",
            Words(
                "Add ",
                Keyword("seed", "42"),
                " with the world's own seed, or put it at the top of the config.",
            ),
            pins[0].keyword,
        )
    return tuple(dict.fromkeys(pins))


def _socket(world: World, edited: Tuning | None, name: str) -> int:
    if edited:
        with suppress(QuestionError):
            return find_socket(replace(world, tuning=edited, changes=()), "docked", name)
    return find_socket(world, "docked", name)


def _each_name(names: Lands | None, known: set[str]) -> Iterator[object]:
    for given in one_or_many(names):
        if isinstance(given, str) and likeness(given) not in known:
            yield from given.strip().removesuffix(",").split(",")
        else:
            yield given


class Need(NamedTuple):
    """A land that must be dealt to one of some dockings."""

    land: str
    stays: tuple[Stay, ...]

    def is_met(self, schedule: Schedule) -> bool:
        dockings = (schedule.docking(stay.index, stay.epoch) for stay in self.stays)
        return any(docking and docking.land == self.land for docking in dockings)


def needs_of(request: Request, world: World, at: int) -> list[Need]:
    """What a request needs of a `world` whose change takes effect `at`, beyond what is certain."""
    needs = [need for pin in request.pins for need in pin_needs(world, pin, request.question.seed)]
    if request.by is not None:
        for land in request.add:
            since = in_pool_since(world, land, at)
            if latest_debut(world, land, since) > request.by:
                stays = stays_starting(world.epochs, since, request.by + 1)
                needs.append(Need(land, tuple(s for s in stays if land in s.tuning.pool)))
    return needs


def pin_needs(world: World, pin: Pin, seed: int | None) -> Iterator[Need]:
    """A need for each epoch that a pin touches."""
    for stays in stays_throughout(world.epochs, pin.start, pin.stop):
        if stays and pin.socket is not None and seed is not None:
            sockets = stays[0].grid.sockets
            slot = socket_slots(seed, sockets)[pin.socket : pin.socket + 1]
            stays = tuple(stay for stay in stays if stay.index % sockets in slot)
        yield Need(pin.land, stays)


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
