from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, percent
from tide.config.durations import Units
from tide.planning.waits.counts import Example, spread
from tide.planning.waits.crossings import Crossing
from tide.planning.waits.recurrence import Recurrence
from tide.schedule import Tuning
from tide_cli.render.blocks import Bin, Block, Code, Column, Heading, Histogram, Table, Text
from tide_cli.render.shell import command_line
from tide_cli.reports.common import change_names, header, rhythm, seed_range
from tide_cli.reports.context import Context

_MOST_BINS = 24
_BOUNDS = [Column(title, right=True) for title in ("At least", "On average", "At most")]
_SPREAD = [Column(title, right=True) for title in ("Shortest", "Median", "95%", "Longest")]


@dataclass(frozen=True, slots=True)
class RecurrenceReport:
    context: Context
    result: Recurrence

    def json(self) -> Mapping[str, object]:
        return self.context.json(self.result)

    def csv(self) -> Iterator[Sequence[object]]:
        tuning = self.result.period.tuning
        yield ("land", "wait", "away", "count", "round_length", "best_case", "worst_case")
        bounds = (tuning.round_length, tuning.best_case, tuning.worst_case)
        for land, waits in self.result.counts.by_land.items():
            for wait, count in sorted(waits.items()):
                yield (land, wait, wait - tuning.dock_window, count, *bounds)

    def page(self) -> Iterator[Block]:
        context, tuning = self.context, self.result.period.tuning
        measured = seed_range(self.result.seeds[: self.result.counts.seeds or None])
        yield header(context, ("Tide", rhythm(context, tuning)), seeds=measured)
        yield from self.overview()
        if self.result.counts.longest:
            yield from self._by_land(self.result.counts.longest)
        if len(context.world.periods) > 1:
            yield from self._changes()

    def overview(self) -> Iterator[Block]:
        world, tuning, waits = (
            self.context.world,
            self.result.period.tuning,
            self.result.counts.overall(),
        )
        yield Text(promise(tuning, world.units), "strong")
        yield from self._expiry()
        yield Heading("Proved, for every seed (F8)")
        yield self._both_ways(_BOUNDS, _bounds(tuning))
        if len(tuning.pool) == 2:
            yield Text("Two lands only alternate, so that upper bound is never reached.")
        if waits:
            stays = (
                ", as if this tuning stayed" if self.result.period is not world.periods[-1] else ""
            )
            yield Heading(
                f"Sampled: {counted(waits.total(), 'wait')} in "
                f"{counted(self.result.rounds, 'round')} of "
                f"{counted(self.result.counts.seeds, 'seed')}{stays}"
            )
            yield self._both_ways(_SPREAD, spread(waits))
            yield Heading("How often each wait comes, dock to dock")
            yield Histogram("Wait", histogram(waits, tuning, world.units))

    def _expiry(self) -> Iterator[Block]:
        world, now = self.context.world, self.result.period
        for later in (period for period in world.periods if period.start > now.start):
            if later.opens_epoch or later.tuning.worst_case != now.tuning.worst_case:
                when, most = self.context.clock.full(later.start), later.tuning.worst_case
                text = f"That holds until {when}. After it, the most is {world.units.spell(most)}"
                across = ", but a wait that spans that moment can be longer" * later.opens_epoch
                yield Text(f"{text}{across}.", "warning")
                return

    def _by_land(self, longest: Example) -> Iterator[Block]:
        world = self.context.world
        yield Heading("Each land, dock to dock")
        rows = (
            (world.label(land), *map(world.units.spell, spread(of_land)))
            for land, of_land in self.result.counts.by_land.items()
        )
        yield Table([Column("Land"), *_SPREAD], rows)
        if longest.returns < self.result.period.end:
            yield Text(f"The longest: {self._story(longest)} To see it:")
            yield Code(self._command(longest), "sh")
        else:
            yield Text(f"The longest: {self._story(longest)} A later change overtakes it.")

    def _both_ways(self, columns: Sequence[Column], waits: Sequence[int]) -> Table:
        spell, window = self.context.world.units.spell, self.result.period.tuning.dock_window
        rows = [
            ("Dock to dock", *map(spell, waits)),
            ("Leave to dock", *(spell(wait - window) for wait in waits)),
        ]
        return Table([Column("Wait"), *columns], rows)

    def _changes(self) -> Iterator[Block]:
        world, clock, spell = self.context.world, self.context.clock, self.context.world.units.spell
        yield Heading("Proved for each period, dock to dock")
        yield Table(
            [Column(f"From{clock.in_titles}"), Column("Epoch", right=True), *_BOUNDS],
            [
                (clock.cell(p.start), str(p.epoch), *map(spell, _bounds(p.tuning)))
                for p in world.periods
            ],
        )
        for crossing in self.result.crossings:
            yield Heading(
                f"Across {change_names(crossing.after)}, at {clock.full(crossing.after.start)}"
            )
            yield Text(self._verdict(crossing))
            if crossing.longest:
                yield Code(self._command(crossing.longest), "sh")

    def _verdict(self, crossing: Crossing) -> str:
        spell = self.context.world.units.spell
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
        world, when = self.context.world, self.context.clock.full
        return (
            f"with seed {example.seed}, {world.label(example.land)} docks {when(example.docks)} "
            f"and is back {world.units.spell(example.wait)} later."
        )

    def _command(self, example: Example) -> str:
        context = self.context
        return command_line(
            [
                *("tide", "forecast", *context.opened.arguments, "--seed", str(example.seed)),
                *(
                    "--at",
                    context.clock.option(example.docks),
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
            remark="guaranteed longest wait" if tuning.worst_case in group else "",
        )
        for group in groups
    ]


def _bounds(tuning: Tuning) -> tuple[int, int, int]:
    return tuning.best_case, tuning.round_length, tuning.worst_case
