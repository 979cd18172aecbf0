"""Choose the cases of each layer. The same world and seed always get the same ones."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from game_calendar import Run
from tide.config.export import Small
from tide.config.world import World
from tide.conformance import instants
from tide.conformance.answers import Answers
from tide.conformance.histories import telling_saves
from tide.conformance.instants import (
    across_epochs,
    around_changes,
    can_be_asked,
    dockings_around_changes,
    far_ticks,
    month_ticks,
    run_ticks,
    seams_of_changes,
)
from tide.conformance.layers import LAYERS, Case
from tide.conformance.suspects import Seam, cold_starts, cold_starts_at_changes, telling_seams
from tide.schedule.errors import LATEST_TIME
from tide.schedule.hashing import MASK

# Why it is asked, the seed, then the layer's own inputs.
_Question = tuple[Any, ...]

USUAL_SEED = 42
_HIGH_SEED = 0xDEADBEEFCAFEF00D
_AWKWARD_SEEDS = {
    0: "seed 0",
    (1 << 53) + 1: "a seed that a double cannot hold",
    1 << 63: "a seed of 2^63",
    _HIGH_SEED: "a seed above 2^63",
    MASK: "the largest seed",
}
_AWKWARD_PARTS = {
    (6,): "one part",
    (1, 2): "the parts in one order",
    (2, 1): "the same parts in the other",
    (2, -1, 7): "a negative part",
    (LATEST_TIME, 4, 0): "a part past 32 bits",
}
_LONG_PARTS = {
    (-(1 << 53) - 1, 3): "a negative part that a double cannot hold",
    (2, (1 << 63) - 1, 999): "the largest part",
    (0, 0, 0): "parts of 0",
}
_PRESENT_DAY = 1_798_761_600  # 2027-01-01
_SEEDS_AT_A_SEAM = 12


def choose_cases(world: World, seed: int | None, layers: Iterable[str]) -> list[Case]:
    """Most cases use `seed`, or 42 where there is none; the rest use seeds that trip ports up."""
    chooser = _Chooser(world, seed)
    cases = []
    for layer in layers:
        names = ("seed", *LAYERS[layer].inputs)
        asked: dict[tuple[Any, ...], str] = {}
        for why, *inputs in getattr(chooser, layer)():
            asked.setdefault(tuple(inputs), why)
        cases += [
            Case(layer, why, dict(zip(names, inputs, strict=True))) for inputs, why in asked.items()
        ]
    return cases


class _Chooser:
    """One method for each layer, named after it."""

    def __init__(self, world: World, seed: int | None) -> None:
        self.world = world
        self.answers = Answers(world)
        self.seed = USUAL_SEED if seed is None else seed
        own = "an ordinary seed" if seed is None else "the world's seed"
        self.seeds = {self.seed: own} | {s: why for s, why in _AWKWARD_SEEDS.items() if s != seed}

    def hash(self) -> Iterator[_Question]:
        yield "the worked example", 123456789, (2, 5)
        for parts, why in _AWKWARD_PARTS.items():
            yield why, self.seed, parts
        for seed, why in self.seeds.items():
            yield why, seed, (2, 5)
            yield f"{why}, and a negative part", seed, (2, -1, 7)
        yield from ((why, self.seed, parts) for parts, why in _LONG_PARTS.items())

    def offsets(self) -> Iterator[_Question]:
        yield from ((why, seed) for seed, why in self.seeds.items())
        yield "the worked example", 33
        yield from (("another seed", seed) for seed in range(1, 10))

    def shuffles(self) -> Iterator[_Question]:
        return self._in_reach(self._rounds())

    def decks(self) -> Iterator[_Question]:
        seams = ((seam.why, seam.seed, seam.round) for seam in self._seams)
        cold = ((seam.why, seam.seed, seam.round) for seam in self._cold_starts)
        return self._in_reach((*seams, *self._rounds(), *cold))

    def sockets(self) -> Iterator[_Question]:
        epoch = self.answers.epoch
        period = epoch.periods[0]
        questions = [
            *self._under(self.seed, instants.life_of(epoch, 2 * epoch.sockets + 1)),
            *self._fresh_and_far(),
            *(
                (seam.why, seam.seed, epoch.due(period.index_of(seam.round) + seam.position))
                for seam in (*self._seams[::2], *self._cold_starts[:1])
            ),
            *self._under(self.seed, instants.phase_edges_of(epoch, 2 * epoch.sockets + 1)),
            *self._under(self.seed, instants.near_the_limit(epoch)),
        ]
        return (q for q in questions if instants.within_reach([epoch], q[2]))

    def boundaries(self) -> Iterator[_Question]:
        epoch = self.answers.epoch
        questions = [
            *self._under(self.seed, instants.edges_of(epoch, 2 * epoch.sockets + 1)),
            ("the worked example", 33, epoch.origin + 600_000),
            *self._fresh_and_far(),
            *self._under(self.seed, instants.near_the_limit(epoch)),
        ]
        return (q for q in questions if instants.within_reach([epoch], q[2]))

    def variation(self) -> Iterator[_Question]:
        first, last = Small(0), Small(self.answers.epoch.sockets - 1)
        yield "a negative cycle", self.seed, last, -1
        yield "the first cycle", self.seed, first, 0
        yield "a cycle past 32 bits", self.seed, last, (1 << 40) + 3
        yield from ((why, seed, last, 7) for seed, why in self.seeds.items())
        yield "a cycle that a double cannot hold", self.seed, Small(last // 2), (1 << 53) + 1

    def changes(self) -> Iterator[_Question]:
        questions = [
            *self._under(self.seed, around_changes(self.world)),
            *(
                question
                for seed in (*self.seeds, *range(1, _SEEDS_AT_A_SEAM))
                for question in self._under(seed, seams_of_changes(self.world))
            ),
            *(
                (f"{why}, after the last change", seed, self.world.periods[-1].start)
                for seed, why in self.seeds.items()
            ),
            ("the origin", self.seed, self.world.origin),
            *self._under(self.seed, dockings_around_changes(self.world)),
            *across_epochs(self.world),
            *cold_starts_at_changes(self.world.epochs),
            *self._under(self.seed, instants.near_the_limit(self.world.epochs[-1])),
        ]
        for why, seed, t in questions:
            reach = instants.DENSE_REACH_TO_A_CHANGE if seed == self.seed else instants.DENSE_REACH
            if instants.within_reach(self.world.epochs, t, reach):
                yield why, seed, t

    def saves(self) -> Iterator[_Question]:
        seeds: dict[object, int] = {}
        for why, history, t in telling_saves(self.world):
            # Each save has a seed of its own, as in a game.
            seed = seeds.setdefault(history, (self.seed + len(seeds)) & MASK)
            yield why, seed, *history, t

    def calendar(self) -> Iterator[_Question]:
        game, run = self.world.game, self.world.run(self.seed)
        assert game, "`run` refuses a world with no calendar"
        yield from self._on_the_run(run, run_ticks(game, run), until_day=2)
        for seed, why in self.seeds.items():
            yield f"the landing under {why}", seed, 0, game.contract_days
        yield from (("the landing under another seed", seed, 0, 1) for seed in range(2, 10))
        yield from self._on_the_run(run, month_ticks(run), until_day=game.contract_days + 1)
        far_day = LATEST_TIME // 2 // game.calendar.ticks_per_day
        yield from self._on_the_run(run, far_ticks(game, run), until_day=far_day)

    def _on_the_run(
        self, run: Run, ticks: Iterable[instants.Instant], until_day: int
    ) -> Iterator[_Question]:
        for why, tick in ticks:
            if can_be_asked(run, tick, until_day):
                yield why, self.seed, tick, until_day

    @cached_property
    def _cold_starts(self) -> list[Seam]:
        return cold_starts(self.answers.epoch, self.seed)

    @cached_property
    def _seams(self) -> list[Seam]:
        seeds = dict.fromkeys((self.seed, _HIGH_SEED, MASK))
        return telling_seams(self.answers.epoch.periods[0], list(seeds))

    def _rounds(self) -> Iterator[_Question]:
        epoch = self.answers.epoch
        period = epoch.periods[0]
        yield "the anchor round, which is negative", self.seed, period.first_round
        if period.first_round < -1:
            yield "a negative round after the anchor", self.seed, -1
        for seed, why in self.seeds.items():
            yield f"round 0 under {why}", seed, 0
        yield "a negative round under a seed above 2^63", _HIGH_SEED, -1
        for why, t in self._far():
            yield f"the round at a time {why}", self.seed, period.place_of(epoch.index_at(t))[0]

    def _in_reach(self, questions: Iterable[_Question]) -> Iterator[_Question]:
        epoch = self.answers.epoch
        for question in questions:
            begins = epoch.start_of(epoch.periods[0].index_of(question[2]))
            if instants.within_reach([epoch], begins):
                yield question

    def _fresh_and_far(self) -> Iterator[_Question]:
        epoch = self.answers.epoch
        yield "the origin, where cycles are negative", self.seed, epoch.origin
        for why, t in instants.edges_of(epoch, -1):
            yield f"{why}, in a negative cycle", self.seed, t
        for turn, (seed, why) in enumerate(self.seeds.items(), 1):
            yield f"the origin under {why}", seed, epoch.origin
            yield f"the second instant under {why}", seed, epoch.origin + 1
            yield f"the end of the first cycle under {why}", seed, epoch.due(epoch.sockets) - 1
            yield why, seed, epoch.due(7 * turn) + epoch.slot // 3
        for why, t in self._far():
            yield f"a time {why}", self.seed, t

    def _far(self) -> list[instants.Instant]:
        times = instants.FAR if self.world.game else (("in 2027", _PRESENT_DAY), *instants.FAR)
        return [(why, t) for why, t in times if t >= self.world.origin]

    @staticmethod
    def _under(seed: int, times: Iterable[instants.Instant]) -> Iterator[_Question]:
        return ((why, seed, t) for why, t in times)
