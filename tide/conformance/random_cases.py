"""Seeded random cases, which are the same on every machine."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, cycle
from typing import Any

from tide.config.export import Small
from tide.config.world import World
from tide.conformance.answers import Answers
from tide.conformance.histories import History, playable
from tide.conformance.instants import can_be_asked, within_reach
from tide.conformance.layers import LAYERS, Case
from tide.schedule import stable_hash
from tide.schedule.epochs import Epoch
from tide.schedule.errors import LATEST_TIME

# Each case has a seed of its own, so a dense deck is dealt from its first round each time.
_DENSE_REACH = 1_000


def random_cases(world: World, seed: int, layers: Sequence[str]) -> Iterator[Case]:
    """Random cases without end, from each layer in turn."""
    drawer = _Drawer(world, seed)
    for layer in cycle(layers):
        case_seed = drawer.below(1 << 64)
        inputs = zip(LAYERS[layer].inputs, getattr(drawer, layer)(case_seed), strict=True)
        yield Case(layer, "a random case", {"seed": case_seed, **dict(inputs)})


class _Drawer:
    """One method for each layer, named after it, which draws the inputs beside the seed."""

    def __init__(self, world: World, seed: int) -> None:
        self.world, self.seed, self.draws = world, seed, 0
        self.answers = Answers(world)

    def below(self, count: int) -> int:
        self.draws += 1
        # The parts after the counter mix it well.
        return stable_hash(self.seed, self.draws, 0, 0) * count >> 64

    def up_to(self, most: int) -> int:
        """A random number, in which every count of digits is about as likely."""
        return self.below(min(1 << self.below(most.bit_length() + 1), most) + 1)

    def signed(self, most: int) -> int:
        return self.up_to(most) * (-1 if self.below(3) == 0 else 1)

    def hash(self, _: int) -> tuple[Any, ...]:
        return (tuple(self.signed((1 << 63) - 1) for _ in range(1 + self.below(3))),)

    def offsets(self, _: int) -> tuple[()]:
        return ()

    def shuffles(self, _: int) -> tuple[int]:
        epoch = self.answers.epoch
        index = epoch.index_at(self._time([epoch], epoch.origin))
        return (epoch.periods[0].place_of(index - self.below(epoch.sockets))[0],)

    decks = shuffles

    def sockets(self, _: int) -> tuple[int]:
        return (self._time([self.answers.epoch], self.world.origin),)

    boundaries = sockets

    def variation(self, _: int) -> tuple[int, int]:
        return Small(self.below(self.answers.epoch.sockets)), self.signed(LATEST_TIME)

    def changes(self, _: int) -> tuple[int]:
        return (self._near_a_change(self.world),)

    def saves(self, _: int) -> tuple[int, tuple[int, ...], int]:
        while True:
            history = self._history()
            if save := playable(self.world, history):
                return *history, self._near_a_change(save)

    def calendar(self, seed: int) -> tuple[int, int]:
        run = self.world.run(seed)
        while True:
            tick = self.signed(LATEST_TIME)
            until_day = 1 + self.up_to(LATEST_TIME // run.calendar.ticks_per_day - 1)
            if can_be_asked(run, tick, until_day):
                return tick, until_day

    def _history(self) -> History:
        world, reach = self.world, 3 * self.world.periods[0].tuning.round_length
        dates = [change.at for change in world.changes]
        created = world.origin
        if world.saves and world.saves.own_origin:
            near = (created, created, *dates)[self.below(len(dates) + 2)]
            created = max(near + self.signed(reach), created)
        received = dates[: len(dates) if self.below(4) else self.below(len(dates) + 1)]
        times = (max(at + self.signed(reach), world.origin) for at in received)
        return History(created, tuple(accumulate(times, max)))

    def _near_a_change(self, world: World) -> int:
        period = world.periods[self.below(len(world.periods))]
        t = period.start + self.signed(3 * period.tuning.round_length)
        if self.below(4) and within_reach(world.epochs, t, _DENSE_REACH):
            return t
        return self._time(world.epochs, period.start)

    def _time(self, epochs: Sequence[Epoch], since: int) -> int:
        """Half of them fall within an instant of a docking's start or end."""
        while True:
            t = since + self.up_to(LATEST_TIME)
            if self.below(2):
                epoch = next(epoch for epoch in reversed(epochs) if epoch.origin <= t)
                edge = epoch.start_of if self.below(2) else epoch.end_of
                t = edge(epoch.index_at(t)) + self.below(3) - 1
            if within_reach(epochs, t, _DENSE_REACH):
                return t
            since = epochs[0].origin
