import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.config.durations import Units
from tide.planning.recurrence import Crossing
from tide.planning.waits import Example, Tally, spread
from tide.schedule import Tuning
from tide.schedule.epochs import Period, period_at
from tide.source.wording import counted
from tide_cli.render.blocks import Bin, Block, Code, Column, Heading, Histogram, Table, Text
from tide_cli.subject import Subject
from tide_cli.views.common import change_names, header, rhythm, seed_range, world_keys
from tide_cli.wording import percent

_MOST_BINS = 24
_BOUNDS = [Column(title, right=True) for title in ("At least", "On average", "At most")]
_SPREAD = [Column(title, right=True) for title in ("Shortest", "Median", "95%", "Longest")]


@dataclass(frozen=True, slots=True)
class RecurrenceReport:
    subject: Subject
    rounds: int
    seeds: range
    tally: Tally
    crossings: Sequence[Crossing]
    interrupted: bool = False

    @property
    def period(self) -> Period:
        return period_at(self.subject.world.periods, self.subject.now)

    def json(self) -> Mapping[str, object]:
        tuning = self.period.tuning
        observed = {
            **_measured_keys(self.tally.overall()),
            "rounds": self.rounds,
            "seeds": self.tally.seeds,
            "longest": _example_keys(self.tally.longest),
            "lands": {land: _measured_keys(waits) for land, waits in self.tally.by_land.items()},
        }
        periods = self.subject.world.periods
        return world_keys(self.subject) | {
            "t": self.subject.now,
            **bounds_keys(tuning),
            "observed": observed,
            "periods": [
                {"from": p.start, "epoch": p.epoch, **bounds_keys(p.tuning)} for p in periods
            ],
            "crossings": [
                {
                    "from": crossing.after.start,
                    "new_epoch": crossing.after.opens_epoch,
                    "bound": crossing.bound,
                    "longest": _example_keys(crossing.longest),
                    "seeds": crossing.seeds,
                    "seeds_over_promise": crossing.seeds_over_promise,
                }
                for crossing in self.crossings
            ],
            "interrupted": self.interrupted,
        }

    def csv(self) -> Iterator[Sequence[object]]:
        tuning = self.period.tuning
        yield ("land", "wait", "away", "count", "round_length", "best_case", "worst_case")
        bounds = (tuning.round_length, tuning.best_case, tuning.worst_case)
        for land, waits in self.tally.by_land.items():
            for wait, count in sorted(waits.items()):
                yield (land, wait, wait - tuning.dock_window, count, *bounds)

    def page(self) -> Iterator[Block]:
        subject, tuning = self.subject, self.period.tuning
        measured = seed_range(self.seeds[: self.tally.seeds or None])
        yield header(subject, ("Tide", rhythm(subject, tuning)), seeds=measured)
        yield from self.overview()
        if self.tally.longest:
            yield from self._by_land(self.tally.longest)
        if len(subject.world.periods) > 1:
            yield from self._changes()

    def overview(self) -> Iterator[Block]:
        world, tuning, waits = self.subject.world, self.period.tuning, self.tally.overall()
        yield Text(promise(tuning, world.units), "strong")
        yield from self._expiry()
        yield Heading("Proved, for every seed (F8)")
        yield self._both_ways(_BOUNDS, _bounds(tuning))
        if len(tuning.pool) == 2:
            yield Text("Two lands only alternate, so that upper bound is never reached.")
        if waits:
            stays = ", as if this tuning stayed" if self.period is not world.periods[-1] else ""
            yield Heading(
                f"Sampled: {counted(waits.total(), 'wait')} in {counted(self.rounds, 'round')} of "
                f"{counted(self.tally.seeds, 'seed')}{stays}"
            )
            yield self._both_ways(_SPREAD, spread(waits))
            yield Heading("How often each wait comes, dock to dock")
            yield Histogram(histogram(waits, tuning, world.units))

    def _expiry(self) -> Iterator[Block]:
        world, now = self.subject.world, self.period
        for later in (period for period in world.periods if period.start > now.start):
            if later.opens_epoch or later.tuning.worst_case != now.tuning.worst_case:
                when, most = self.subject.clock.full(later.start), later.tuning.worst_case
                text = f"That holds until {when}. After it, the most is {world.units.spell(most)}"
                across = ", but a wait that spans that moment can be longer" * later.opens_epoch
                yield Text(f"{text}{across}.", "warning")
                return

    def _by_land(self, longest: Example) -> Iterator[Block]:
        world = self.subject.world
        yield Heading("Each land, dock to dock")
        rows = (
            (world.label(land), *map(world.units.spell, spread(of_land)))
            for land, of_land in self.tally.by_land.items()
        )
        yield Table([Column("Land"), *_SPREAD], rows)
        if longest.returns < self.period.end:
            yield Text(f"The longest: {self._story(longest)} To see it:")
            yield Code(self._command(longest), "sh")
        else:
            yield Text(f"The longest: {self._story(longest)} A later change overtakes it.")

    def _both_ways(self, columns: Sequence[Column], waits: Sequence[int]) -> Table:
        spell, window = self.subject.world.units.spell, self.period.tuning.dock_window
        rows = [
            ("Dock to dock", *map(spell, waits)),
            ("Leave to dock", *(spell(wait - window) for wait in waits)),
        ]
        return Table([Column("Wait"), *columns], rows)

    def _changes(self) -> Iterator[Block]:
        world, clock, spell = self.subject.world, self.subject.clock, self.subject.world.units.spell
        yield Heading("Proved for each period, dock to dock")
        yield Table(
            [Column(f"From{clock.in_titles}"), Column("Epoch", right=True), *_BOUNDS],
            [
                (clock.cell(p.start), str(p.epoch), *map(spell, _bounds(p.tuning)))
                for p in world.periods
            ],
        )
        for crossing in self.crossings:
            yield Heading(
                f"Across {change_names(crossing.after)}, at {clock.full(crossing.after.start)}"
            )
            yield Text(self._verdict(crossing))
            if crossing.longest:
                yield Code(self._command(crossing.longest), "sh")

    def _verdict(self, crossing: Crossing) -> str:
        spell = self.subject.world.units.spell
        if crossing.longest is None:
            return "No land docks on both sides of it."
        if crossing.bound is not None:
            proved = f"Proved: no wait across it passes {spell(crossing.bound)}."
        elif crossing.after.opens_epoch:
            proved = "A new epoch restarts the promise."
        else:
            proved = "A new epoch begins within a round of it, and these waits may span that too."
        over = crossing.seeds_over_promise
        kept = f"That keeps the promise of {spell(crossing.promise)}."
        if over:
            share = (
                f" in {percent(over, crossing.seeds)} of these seeds" if crossing.seeds > 1 else ""
            )
            kept = f"The promise of {spell(crossing.promise)} is broken{share}."
        sample = "The longest" + f" of {crossing.seeds:,} seeds sampled" * (crossing.seeds > 1)
        return f"{proved} {sample}: {self._story(crossing.longest)} {kept}"

    def _story(self, example: Example) -> str:
        world, when = self.subject.world, self.subject.clock.full
        return (
            f"with seed {example.seed}, {world.label(example.land)} docks {when(example.docks)} "
            f"and is back {world.units.spell(example.wait)} later."
        )

    def _command(self, example: Example) -> str:
        subject = self.subject
        return shlex.join(
            [
                *("tide", "forecast", *subject.world_arguments, "--seed", str(example.seed)),
                *(
                    "--at",
                    subject.clock.option(example.docks),
                    "--land",
                    example.land,
                    "--next",
                    "2",
                ),
            ]
        )


def promise(tuning: Tuning, units: Units) -> str:
    return (
        f"A missed land is typically back in about {units.spell(tuning.round_length)}, and "
        f"never in more than {units.spell(tuning.worst_case)}."
    )


def histogram(waits: Counter[int], tuning: Tuning, units: Units) -> list[Bin]:
    """From the shortest possible wait to the bound; several slots to a bar in a large deck."""
    possible = range(tuning.best_case, tuning.worst_case + 1, tuning.slot)
    size = -(-len(possible) // _MOST_BINS)
    groups = (possible[first : first + size] for first in range(0, len(possible), size))
    return [
        Bin(
            " to ".join(map(units.spell, dict.fromkeys((group[0], group[-1])))),
            count := sum(waits[wait] for wait in group),
            percent(count, waits.total()),
            tuning.worst_case in group,
        )
        for group in groups
    ]


def bounds_keys(tuning: Tuning) -> dict[str, object]:
    names = ("round_length", "worst_case", "best_case", "overlap", "dock_window")
    return {name: getattr(tuning, name) for name in names}


def _bounds(tuning: Tuning) -> tuple[int, int, int]:
    return tuning.best_case, tuning.round_length, tuning.worst_case


def _measured_keys(waits: Counter[int]) -> dict[str, object]:
    figures = spread(waits) if waits else (None,) * 4
    named = dict(zip(("min", "median", "p95", "max"), figures, strict=True))
    return {**named, "waits": dict(sorted(waits.items()))}


def _example_keys(example: Example | None) -> dict[str, object] | None:
    return example and example._asdict() | {"seed": str(example.seed), "wait": example.wait}
