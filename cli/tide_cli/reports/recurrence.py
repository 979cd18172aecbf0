from collections.abc import Iterator, Sequence

from tide.common.wording import Words, counted, percent, sentence, some
from tide.config.durations import Units
from tide.planning.asking.clocks import TickClock, month_of_landing
from tide.planning.sampling.waits import Observed, WaitCounts
from tide.planning.waits.promises import Crossing
from tide.planning.waits.recurrence import Recurrence
from tide.schedule import Tuning
from tide.schedule.epochs import NEVER, Period
from tide.schedule.harm import WaitSeen, promise_at
from tide_cli.render.blocks import (
    Bin,
    Block,
    Code,
    Column,
    Details,
    Heading,
    Histogram,
    Table,
    TableNote,
    Text,
    at_most,
    numbers,
)
from tide_cli.render.shell import command_line
from tide_cli.reports.bars import bars, round_edges
from tide_cli.reports.common import change_names, header, rhythm, seed_range
from tide_cli.reports.concerns import saves_table, worst_save
from tide_cli.reports.context import AnswerReport

_MOST_EXACT_BARS = 32
_MOST_BARS = 45
_MOST_BARS_UNASKED = 13
_MOST_LANDS = 40
_MOST_CHANGES = 2
_BOUNDS = numbers("At least", "On average", "At most")
_PERCENTILES = numbers("Shortest", "Median", "95%", "Longest")


class RecurrenceReport(AnswerReport[Recurrence]):
    subject = "waits"

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("land", "wait", "away", "count", "round_length", "best_case", "worst_case", "from")
        for land, period, counts in self.result.lands:
            tuning = period.tuning
            bounds = (tuning.round_length, tuning.best_case, tuning.worst_case)
            for wait, count in counts.items():
                yield (land, wait, wait - tuning.dock_window, count, *bounds, period.start)

    def page(self) -> Iterator[Block]:
        context, seeds = self.context, self.result.observed.seeds
        yield Text(self._answer(), "strong")
        sampled = seed_range(seeds) if seeds else None
        if len(seeds) == 1 and context.seed is None:
            sampled = f"a sample of one, {seeds[0]}"
        yield header(context, ("Tide", rhythm(context, self.result.period.tuning)), seeds=sampled)
        result = self.result
        if result.saves and result.saves.changes:
            yield from saves_table(context.world, result.saves)
            yield from worst_save(context.world, result.saves, context.opened.arguments)
            yield Details("the waits of the launch-day save", self._of_one_tuning)
        elif ahead := result.crossings_ahead:
            yield from self._tunings()
            shown = [each for each in ahead if each.can_break] or ahead[:_MOST_CHANGES]
            yield from self._with_examples(shown)
            yield Details("the waits under today's tuning", self._of_one_tuning)
            if others := [each for each in result.crossings if each not in shown]:
                yield Details("the other changes", lambda: self._with_examples(others))
        else:
            yield from self._of_one_tuning()
            if result.crossings:
                past = self._with_examples(result.crossings)
                yield Details("past changes", lambda: [*self._tunings(), *past])

    def _of_one_tuning(self) -> Iterator[Block]:
        yield from self._proved()
        yield from self._sampled(self.result.observed)
        if self.result.observed.seeds:
            yield Details("each land's waits and the longest seen", self._by_land)

    def _with_examples(self, crossings: Sequence[Crossing]) -> Iterator[Block]:
        for crossing in crossings:
            yield from self._across(crossing)
            if example := crossing.broken or crossing.longest:
                yield Code(self._command(example), "sh")

    def overview(self, stop: int) -> Iterator[Block]:
        """The waits for a forecast that ends at `stop`. Each of several tunings is named."""
        result = self.result
        yield Text(self._answer(), "strong")
        if result.crossings:
            yield from self._tunings()
            yield self._tuning_heading(result.period)
        yield from self._proved()
        yield from self._sampled(result.observed)
        for sample in result.later:
            if sample.period.start < stop:
                yield self._tuning_heading(sample.period)
                yield from self._sampled(sample)
        for crossing in result.crossings_ahead:
            if crossing.after.start < stop:
                yield from self._across(crossing)

    def _tuning_heading(self, period: Period) -> Heading:
        name = f"The tuning of {change_names(period)}" if period.changes else "The first tuning"
        until = () if period.end == NEVER else (", until ", self.when(period.end))
        return Heading(Words(name, *until, f": {rhythm(self.context, period.tuning)}"))

    def _answer(self) -> str:
        result, spell, when = self.result, self.spell, self.when
        period, most = result.period, result.longest_ahead
        if result.saves and result.saves.changes:
            return (
                f"{sentence(result.saves.words)} From now on, in any save, a land that stays in "
                f"the pool is back within {spell(most)}."
            )
        promise, question = period.tuning.longest_wait, self.context.question
        ahead = [p for p in question.world.periods if p.end > question.earliest]
        coming = {land for each in ahead for land in each.tuning.pool}
        had = (set(c.before.tuning.pool).difference(c.after.tuning.pool) for c in result.crossings)
        retires = not coming.isdisjoint(land for lands in had for land in lands)
        land = "A missed land that stays in the pool" if retires else "A missed land"
        back = f"{land} is typically back in about {spell(period.tuning.round_length)}"
        endings = (p for p in ahead[1:] if p.opens_epoch or p.tuning.longest_wait != promise)
        ending = next(endings, None)
        if not ending and most == promise:
            return f"{back}, and never in more than {spell(promise)}, whatever the seed."
        if ahead[0] is not period and isinstance(question.clock, TickClock):
            return (
                f"{back} in a run that lands in month {month_of_landing(question.clock.run)}; "
                "for every seed and "
                f"landing, through every change, it takes at most {spell(most)}."
            )
        earlier = (c for c in result.crossings_ahead if not ending or c.after.start < ending.start)
        if ending and not any(crossing.can_break for crossing in earlier):
            then = max(p.tuning.longest_wait for p in ahead if p.start >= ending.start)
            return Words(
                f"{back}, and for every seed the promise of {spell(promise)} holds until ",
                when(ending.start),
                f". After it, the most is {spell(then)}. "
                f"Counting waits across changes, none is longer than {spell(most)}.",
            )
        within = max(each.tuning.longest_wait for each in ahead)
        return (
            f"{back}; for every seed, a wait that spans a change lasts "
            f"at most {spell(most)}, and any other at most {spell(within)}."
        )

    def _proved(self) -> Iterator[Block]:
        period, spell = self.result.period, self.spell
        tuning = period.tuning
        within = ", for waits within this tuning" if self.result.crossings else ""
        yield Heading(f"Proved for every seed{within}")
        usual = (tuning.best_case, tuning.round_length, tuning.longest_wait)
        yield self._both_ways(period, _BOUNDS, self._bounds(period), usual)
        if cut := self.result.best_case_if_cut(period):
            yield Text(
                Words(
                    "Only a land that is already in on ",
                    self.when(period.start),
                    f", when the schedule starts, can be back in {spell(cut)}. Any other takes at "
                    f"least {spell(tuning.best_case)}.",
                )
            )

    def _sampled(self, observed: Observed) -> Iterator[Block]:
        waits = observed.overall
        if not (percentiles := waits.percentiles()):
            return
        stays = "" if observed.period.end == NEVER else ", as if this tuning stayed"
        yield Heading(
            f"Sampled: {counted(waits.total, 'wait')} in {counted(observed.rounds, 'round')} of "
            f"{counted(len(observed.seeds), 'seed')}{stays}"
        )
        yield self._both_ways(observed.period, _PERCENTILES, percentiles, percentiles)
        if self.result.is_reduced:
            yield Text(
                "This world is slow to deal, so the sample is smaller than usual. "
                "Choose its size with --seeds and --rounds."
            )
        bins = histogram(waits, observed.period.tuning, self.context.world.units)
        chart: list[Block] = [
            Heading("How often each wait comes, dock to dock"),
            Histogram("Wait", [b._replace(interval=observed.interval(b.size)) for b in bins]),
        ]
        is_long = len(bins) > _MOST_BARS_UNASKED
        yield from [Details("the histogram", lambda: chart)] if is_long else chart

    def _by_land(self) -> Iterator[Block]:
        observed, lands = self.result.observed, self.result.lands
        if not self.result.later and len({counts.percentiles() for *_, counts in lands}) == 1:
            yield Text("Every land has the same shortest, median, 95% and longest wait.")
        else:
            yield Heading("Each land, dock to dock")
            yield Table([Column("Land"), *_PERCENTILES], list(self._land_rows()))
        if observed.longest:
            which = "" if observed.period.end == NEVER else " that ends before the next change"
            yield Text(f"The longest{which}: {self._story(observed.longest)} To see it:")
            yield Code(self._command(observed.longest), "sh")

    def _land_rows(self) -> Iterator[Sequence[str] | TableNote]:
        world, lands = self.context.world, self.result.lands
        for sample in (self.result.observed, *self.result.later):
            period = sample.period
            own = [(land, counts) for land, first, counts in lands if first is period]
            if period is not self.result.period:
                when = self.when(period.start)
                size = f"{counted(sample.rounds, 'round')} of {counted(len(sample.seeds), 'seed')}"
                yield TableNote(f"Added by {change_names(period)}, from {when} ({size}):")
            most = _MOST_LANDS if len(own) <= _MOST_LANDS else _MOST_LANDS // 4
            shown, more = at_most(own, "land", most, see="--format csv")
            for land, counts in shown:
                figures = counts.percentiles()
                cells = map(world.units.spell, figures) if figures else ["-"] * 4
                yield (world.label(land), *cells)
            yield from (TableNote(line.text) for line in more)

    def _bounds(self, period: Period) -> tuple[int, int, int]:
        least = self.result.best_case_if_cut(period) or period.tuning.best_case
        return least, period.tuning.round_length, period.tuning.longest_wait

    def _both_ways(
        self,
        period: Period,
        columns: Sequence[Column],
        waits: Sequence[int],
        whole_stays: Sequence[int],
    ) -> Table:
        """A stay that is cut at its start leaves on time, so its time away is a whole stay's."""
        spell, window = self.spell, period.tuning.dock_window
        rows = [
            ("Dock to dock", *map(spell, waits)),
            ("Leave to dock", *(spell(wait - window) for wait in whole_stays)),
        ]
        return Table([Column("Wait"), *columns], rows)

    def _tunings(self) -> Iterator[Block]:
        world, clock, spell = self.context.world, self.context.clock, self.spell
        yield Heading("Proved for waits within each tuning, dock to dock")
        yield Table(
            [Column(f"From{clock.in_titles}"), Column("Lands", right=True), *_BOUNDS],
            [
                (clock.cell(p.start), f"{len(p.tuning.pool):,}", *map(spell, self._bounds(p)))
                for p in world.periods
            ],
        )

    def _across(self, crossing: Crossing) -> Iterator[Block]:
        after = crossing.after
        yield Heading(Words(f"Across {change_names(after)}, at ", self.when(after.start)))
        yield Text(" ".join([*self._pool_edit(crossing), *self._verdict(crossing)]))

    def _pool_edit(self, crossing: Crossing) -> Iterator[str]:
        old, new = crossing.before.tuning.pool, crossing.after.tuning.pool
        for verb, pool, other in (("adds", new, set(old)), ("retires", old, set(new))):
            if lands := [self.label(land) for land in pool if land not in other]:
                yield f"It {verb} {some(lands)}."

    def _verdict(self, crossing: Crossing) -> Iterator[str]:
        world, spell = self.context.world, self.spell
        if crossing.after.opens_epoch:
            yield "It restarts the schedule, so a land can be back at once."
        if crossing.at_most is None:
            yield "No land that it keeps docks on both sides of it."
            return
        yield f"Proved: no wait across it passes {spell(crossing.at_most)}."
        among = f" of {crossing.seeds:,} seeds sampled" if crossing.seeds > 1 else ""
        if crossing.longest:
            yield f"The longest{among}: {self._story(crossing.longest)}"
        sampled = f"the {crossing.seeds:,} seeds sampled" if among else "the one seed measured"
        if broken := crossing.broken:
            share = f"{percent(crossing.seeds_over_promise, crossing.seeds)} of " if among else ""
            promise = spell(promise_at(world.periods, broken.docks))
            yield f"The promise of {promise} is broken in {share}{sampled}."
            if broken != crossing.longest:
                yield f"For one, {self._story(broken)}"
        elif not crossing.can_break:
            yield "Every seed keeps the promise under which its wait began."
        elif crossing.seeds:
            yield f"No promise is broken in {sampled}, but another seed may break one."
        else:
            why = "it was stopped" if self.result.interrupted else "a dense deck's limit is passed"
            yield f"That may break the promise. No seed was sampled, as {why}."

    def _story(self, example: WaitSeen) -> str:
        world, when = self.context.world, self.when
        month = self._borrowed_landing(example)
        landing = f" and a landing in month {month}" if month else ""
        return (
            f"with seed {example.seed}{landing}, {world.label(example.land)} docks "
            f"{when(example.docks)} and is back {world.units.spell(example.wait)} later."
        )

    def _borrowed_landing(self, example: WaitSeen) -> int | None:
        """The month from which this report counts run days, unless the seed lands then anyway."""
        world, landing = self.context.opened.world, self.context.clock.beginning
        if world.game is None or world.run(example.seed).epoch_tick == landing:
            return None
        return landing // world.game.calendar.ticks_per_month + 1

    def _command(self, example: WaitSeen) -> str:
        context = self.context
        world = [*context.opened.arguments, "--seed", example.seed]
        if month := self._borrowed_landing(example):
            world += ["--landing", month]
        wait = ["--at", context.clock.option(example.docks), "--land", example.land, "--next", 2]
        return command_line(["tide", "forecast", *world, *wait])


def histogram(waits: WaitCounts, tuning: Tuning, units: Units) -> list[Bin]:
    """A bar for each possible wait, if they are few; else for each day, or other round number."""
    edges: Sequence[int] = range(tuning.best_case, tuning.longest_wait + 1, tuning.slot)
    exact = len(edges) <= _MOST_EXACT_BARS or (
        tuning.slot >= units.day and len(edges) <= _MOST_BARS
    )
    if not exact:
        # Narrower than a slot, some bars could hold nothing.
        narrowest = max(tuning.slot, min(units.day, tuning.longest_wait // _MOST_EXACT_BARS))
        edges = round_edges(edges[0], edges[-1], units, most_bars=_MOST_BARS, narrowest=narrowest)
    *others, last = bars(edges, waits.share_up_to, units, exact=exact)
    return [*others, last._replace(remark="guaranteed longest wait")]
