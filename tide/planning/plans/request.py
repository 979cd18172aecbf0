"""What a plan is asked to do, read from its keywords."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tide.config.arguments import one_or_many, reading, wrong_type
from tide.config.world import World
from tide.planning.asking.names import find_land, find_lands, find_socket
from tide.planning.asking.question import Question
from tide.planning.plans.run_days import in_ticks
from tide.planning.seeds.reading import Wishes, read_span, read_wishes
from tide.schedule import QuestionError, Time, Tuning
from tide.schedule.deck import Deck
from tide.source.values import likeness, quoted, read_name

Lands = str | Iterable[str]

_DATE_ALONE = re.compile(r"\d{4}-\d\d-\d\d")


class Pin(NamedTuple):
    """`land` is to be in from `start` up to `stop`, and at `socket` if there is one."""

    keyword: Literal["docked", "throughout"]
    land: str
    start: int
    stop: int
    socket: int | None = None


@dataclass(frozen=True, slots=True)
class Request:
    """`now` has the lead added. `knobs` are as `World.with_values` takes them."""

    question: Question
    now: int
    add: tuple[str, ...]
    remove: tuple[str, ...]
    knobs: Mapping[str, object]
    pins: tuple[Pin, ...]
    from_: int | None
    by: int | None
    keep_order: bool

    @property
    def world(self) -> World:
        return self.question.world

    @property
    def earliest(self) -> int:
        """`diff` passes a change only if it is dated later than now."""
        soonest = max(self.now, self.world.origin) + 1
        return soonest if self.from_ is None else max(soonest, self.from_)

    @property
    def is_edit(self) -> bool:
        return bool(self.add or self.remove or self.knobs)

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
        """The plain edit: no land moves, and new ones go last."""
        kept = (land for land in pool if land not in self.remove)
        return (*kept, *(land for land in self.add if land not in pool))


def read_bound(question: Question, keyword: str, given: Time | None) -> int | None:
    if given is None:
        return None
    return question.time(keyword, in_ticks(question, keyword, given), early=True)


def read_knobs(given: object) -> dict[str, object]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise wrong_type("set", given, 'a dict of knobs, such as {"sockets": 6}')
    knobs = {str(key).strip(): value for key, value in given.items()}
    for key, value in knobs.items():
        if key == "at":
            help = "Bound it with `from_=` and `by=`; give both the same time to fix it."
            raise QuestionError("The plan picks the time of the change.", help, "set")
        if key == "pool":
            help = "Name the lands that come and go with `add=` and `remove=`."
            raise QuestionError("The plan works out the pool and its order.", help, "set")
        if "." in key or isinstance(value, Mapping):
            help = "To try another value there, edit the world first, with with_values()."
            raise QuestionError(f"{quoted(key)} is not a knob that a change sets.", help, "set")
        if value is None:
            help = "Give it a value, or leave it out to keep the one in force."
            raise QuestionError(f"A change cannot unset {quoted(key)}.", help, "set")
    return knobs


def read_added(world: World, names: Lands | None) -> tuple[str, ...]:
    """New ids as they are typed; a land that the world knows goes by its id or its label."""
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
            raise QuestionError(message, "Leave it out of `add=` or of `remove=`.")
    return tuple(dict.fromkeys(removed))


def read_pins(
    request: Request, edited: Tuning | None, docked: Wishes | None, throughout: Wishes | None
) -> tuple[Pin, ...]:
    """A pin may name a land that the plan adds, or a socket of the `edited` tuning."""
    question, world = request.question, request.world
    if world.tuning:
        listed = (land for change in world.changes for land in change.tuning.pool)
        pool = tuple(dict.fromkeys((*world.lands, *listed, *request.add)))
        question = replace(
            question, world=replace(world, tuning=replace(world.tuning, pool=pool), changes=())
        )
    pins = []
    for _, land, rest in read_wishes(question, "docked", docked, "time", "2027-12-25T18:00"):
        t = question.time("docked", in_ticks(question, "docked", rest[0]))
        socket = _socket(world, edited, ",".join(map(str, rest[1:]))) if rest[1:] else None
        if not world.game and _DATE_ALONE.fullmatch(str(rest[0]).strip()):
            question.notes.append(
                f"`docked=`: A date alone is the instant {question.clock.full(t)}, and the land "
                "may leave soon after. Add a time of day, or pin the whole day with `throughout=`."
            )
        pins.append(Pin("docked", land, t, t + 1, socket))
    example = "2027-12-24T18:00..2027-12-26"
    for _, land, rest in read_wishes(question, "throughout", throughout, "span", example):
        span = read_span(question, "throughout", in_ticks(question, "throughout", rest))
        pins.append(Pin("throughout", land, *span))
    if pins and question.seed is None:
        raise QuestionError(
            "A pin needs the seed, and the world has none: each seed deals another land then.",
            "Add `seed=42` with the world's own seed, or put it at the top of the config.",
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
