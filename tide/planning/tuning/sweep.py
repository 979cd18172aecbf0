"""The candidates that `tune` tries."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice, product
from math import prod

from tide.common.wording import Keyword, Words
from tide.config.arguments import reading
from tide.config.durations import DAY, HOUR
from tide.config.keys import MOST_LANDS, MOST_SOCKETS
from tide.config.targets import Targets
from tide.config.world import World
from tide.planning.asking import notes
from tide.planning.asking.notes import Note
from tide.planning.asking.question import Question
from tide.planning.asking.ranges import Values, read_values, whole_number
from tide.schedule import QuestionError, Tuning
from tide.source.values import likeness

MOST_CANDIDATES = 1_000_000

_STEPS_ACROSS_RANGE = 12


@dataclass(frozen=True, slots=True)
class Sweep:
    """The values to try for each knob. With `cycles`, the windows or the gaps make up the rest."""

    windows: Sequence[int]
    gaps: Sequence[int]
    sockets: Sequence[int]
    decks: Sequence[int]
    origins: Sequence[int]
    cycles: Sequence[int] = ()

    @property
    def size(self) -> int:
        knobs = (self.windows, self.gaps, self.cycles, self.sockets, self.decks, self.origins)
        return prod(len(values) or 1 for values in knobs)

    @property
    def longest_window(self) -> int:
        return max(self.windows or self.cycles)

    def tunings(self, world: World, today: Tuning) -> Iterator[Tuning]:
        """Each mix of them. A smaller deck drops the last lands; a larger gets placeholders."""
        taken = set(map(likeness, world.lands))
        names = (name for n in count(1) if (name := f"new-land-{n}") not in taken)
        lands = (*today.pool, *islice(names, max(self.decks)))
        for (window, gap), sockets, deck in product(self._rhythms(), self.sockets, self.decks):
            yield replace(
                today,
                dock_window=window,
                gap=gap,
                sockets=sockets,
                socket_names=_socket_names(today, sockets),
                pool=lands[:deck],
            )

    def _rhythms(self) -> Iterator[tuple[int, int]]:
        yield from product(self.windows, self.gaps)
        for cycle in self.cycles:
            yield from ((window, cycle - window) for window in self.windows)
            yield from ((cycle - gap, gap) for gap in self.gaps)


def with_floors(targets: Targets, today: Tuning) -> Targets:
    """The targets, with a least window and gap of half of today's where they name none."""
    window, gap = targets.min_window, targets.min_gap
    return replace(
        targets,
        min_window=-(-today.dock_window // 2) if window is None else window,
        min_gap=-(-today.gap // 2) if gap is None else gap,
    )


def default_sweep(world: World, today: Tuning, move_origin: bool) -> Sweep:
    """The values around today's. Window and gap share a step, so some candidates keep the cycle."""
    step = default_step(world, today)
    floors = with_floors(world.targets, today)
    hours = range(0, 24, 3) if move_origin else ()
    return Sweep(
        windows=_around(today.dock_window, floors.min_window or 0, step),
        gaps=_around(today.gap, floors.min_gap or 0, step),
        sockets=range(max(today.sockets - 1, 1), min(today.sockets + 1, MOST_SOCKETS) + 1),
        decks=range(len(today.pool), min(len(today.pool) + 2, MOST_LANDS) + 1),
        origins=tuple(sorted({world.origin, *(origin_at_hour(world, hour) for hour in hours)})),
    )


def narrowed(sweep: Sweep, question: Question, asked: Mapping[str, Values | None]) -> Sweep:
    """The sweep with the values that were asked for in place of the default ones."""
    world = question.world
    step = default_step(world, world.periods[-1].tuning)
    for name, keyword, read, stride in (
        ("windows", "window", partial(question.duration, "window"), step),
        ("gaps", "gap", partial(question.duration, "gap"), step),
        ("cycles", "cycle", partial(question.duration, "cycle"), step),
        ("sockets", "sockets", whole_number(1, MOST_SOCKETS), 1),
        ("decks", "deck", whole_number(1, MOST_LANDS), 1),
        ("origins", "origin_hour", whole_number(0, 23), 1),
    ):
        if (given := asked[keyword]) is not None:
            with reading(keyword):
                values = read_values(given, read, stride, MOST_CANDIDATES)
            question.note(*_ends_passed_over(keyword, given, values, read))
            if name == "origins":
                question.need_wall_clock("Origins")
                values = [origin_at_hour(world, hour) for hour in values]
            sweep = replace(sweep, **{name: tuple(values)})
    if sweep.cycles and asked["gap"] is None:
        sweep = replace(sweep, gaps=())
    elif sweep.cycles and asked["window"] is None:
        sweep = replace(sweep, windows=())
    elif sweep.cycles:
        raise QuestionError(
            "The window and the gap add up to the cycle, so only two of the three can be swept.",
            Words("Leave out ", Keyword("gap"), ", and it makes up the rest."),
            "cycle",
        )
    if sweep.size > MOST_CANDIDATES:
        raise QuestionError(
            f"That is {sweep.size:,} candidates, and the limit is {MOST_CANDIDATES:,}.",
            "Narrow a range, or give it a larger step.",
        )
    return sweep


def default_step(world: World, today: Tuning) -> int:
    step = max(today.dock_window, today.gap) // _STEPS_ACROSS_RANGE
    round_steps = [world.units.hour * n // 12 for n in (1, 3, 6, 12, 24, 48, 72, 144, 288)]
    nearest = min(round_steps, key=lambda size: abs(size - step))
    if step > round_steps[-1]:
        return step - step % world.units.day or step
    return max(nearest if step >= round_steps[0] else step, 1)


def origin_at_hour(world: World, hour: int) -> int:
    """An origin at this hour, UTC, on the date of the world's own."""
    return world.origin - world.origin % DAY + hour * HOUR


def _around(today: int, least: int, step: int) -> range:
    lowest = max(least, today // 2, 1)
    first = lowest + (today - lowest) % step
    return range(first, max(today, first) * 3 // 2 + 1, step)


def _socket_names(today: Tuning, sockets: int) -> tuple[str, ...]:
    if not today.socket_names:
        return ()
    taken = set(map(likeness, today.socket_names))
    names = (name for n in count(1) if (name := f"new-socket-{n}") not in taken)
    return (*today.socket_names, *islice(names, sockets))[:sockets]


def _ends_passed_over(
    keyword: str, given: Values, values: list[int], read: Callable[[str], int]
) -> Iterator[Note]:
    for item in given.split(",") if isinstance(given, str) else ():
        last = item.partition(":")[0].partition("..")[2].strip()
        if last and read(last) not in values:
            yield notes.end_passed_over(keyword, item.strip(), last)
