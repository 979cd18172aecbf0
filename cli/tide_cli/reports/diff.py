"""What an edit does: to the dockings, the waits, the new lands, the run and the players."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, listed, percent, some
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.changes.catches import Caught, CoverageChange
from tide.planning.changes.concerns import RULES, Concern
from tide.planning.changes.debuts import Debut
from tide.planning.changes.edits import KnobChange, PoolEdit
from tide.planning.changes.remedy import NoRemedy
from tide.planning.changes.runs import PacingChange, RunChange, RunEntry
from tide.planning.changes.timelines import Mismatch
from tide.planning.changes.verdict import Diff, last_bounds, no_remedy_words, remedy_words
from tide.planning.waits.promises import Crossing
from tide.schedule import Docking
from tide.schedule.epochs import NEVER, Period, period_at, periods_in
from tide.source import Finding
from tide_cli.render.blocks import (
    Block,
    Code,
    Column,
    Details,
    Facts,
    Heading,
    Moment,
    OnTheWeb,
    Table,
    Text,
    at_most,
    numbers,
)
from tide_cli.render.screen import Style
from tide_cli.reports.common import save_facts, saves_words, seed_range, socket_name, world_facts
from tide_cli.reports.concerns import accepting, concern_blocks, saves_table, worst_save
from tide_cli.reports.context import AnswerReport, Context, Opened

_STYLES: dict[str, Style] = {
    "breaking": "error",
    "concerns": "warning",
    "accepted": "good",
    "same": "good",
    "safe": "good",
}


@dataclass(frozen=True, slots=True)
class DiffReport:
    context: Context
    new: Opened
    diff: Diff

    rules = RULES

    @property
    def title(self) -> str:
        return self.context.title("diff")

    @property
    def breaking(self) -> bool:
        return self.diff.breaking

    @property
    def concerns(self) -> Sequence[Concern]:
        return self.diff.concerns

    @property
    def verdict(self) -> Text:
        return Text(self.diff.verdict, _STYLES[self.diff.status])

    @property
    def findings(self) -> list[Finding]:
        return self.diff.findings("<stdin>" if self.new.source == "-" else self.new.source)

    def json(self) -> Mapping[str, object]:
        return AnswerReport(self.context, self.diff).json() | {"new_world": self.new.source}

    def csv(self) -> Iterator[Sequence[object]]:
        diff, parts = self.diff, self.diff.first_difference
        yield ("key", "old", "new")
        yield ("breaking", None, diff.breaking)
        yield ("first_difference", None, None if parts is None else Moment(parts))
        yield from (
            (key, _value_text(old, ""), _value_text(new, "")) for key, old, new in diff.knobs
        )
        before, after = last_bounds(self.context.world) or {}, last_bounds(diff.new) or {}
        for name in ("best_case", "round_length", "worst_case"):
            yield (name, before.get(name), after.get(name))

    def sheet(self) -> Iterator[Sequence[object]]:
        yield from self.csv()
        for title, concerns in (("concern", self.concerns), ("accepted", self.diff.accepted)):
            yield from ((f"{title}: {each.kind}", None, each.message) for each in concerns)

    def summary(self) -> Iterator[str]:
        """The verdict for a job's log, beside findings that are meant for a code host."""
        yield self.diff.verdict

    def page(self) -> Iterator[Block]:
        yield self.verdict
        yield from self.blocks()

    def blocks(self) -> Iterator[Block]:
        """What follows the verdict."""
        diff, result = self.diff, self.diff.comparison
        yield from concern_blocks(diff.concerns, diff.accepted)
        if fix := diff.fix:
            does = f"cut the longest wait to {diff.new.units.spell(fix.at_most or 0)} at most"
            does = "make it harmless for every save" if fix.is_harmless else does
            yield Code(f"# To {does}, put in change {fix.change + 1}:\n{fix.toml}", "toml")
        if (lines := diff.to_accept) and not (fix and fix.is_harmless and len(lines) == 1):
            yield Code(accepting(lines), "toml")
        yield self._header()
        if diff.knobs:
            yield self._edits()
        yield OnTheWeb(self._timelines)
        if diff.saves and diff.saves.changes:
            yield from saves_table(diff.new, diff.saves)
            yield from worst_save(diff.new, diff.saves, self.new.arguments)
            if not diff.breaking:
                yield from _coverage(self.context, diff.coverage) if diff.coverage else ()
                return
        yield from effects(self.context, diff)
        if result.first_altered and result.first_altered != result.first_parting:
            yield Heading("The first docking that it rewrites")
            yield self._pair(result.first_altered)
        if diff.impact.cut_short:
            yield Details("the dockings cut short", self._cut_short)
        if result.first_parting:
            dates = "" if self.context.world.units == diff.new.units else ", by the old calendar"
            heading = Heading(f"Where the schedules part, from now on{dates}")
            yield Details("both schedules", lambda: [heading, self._side_by_side()])
        if isinstance(diff.remedy, NoRemedy):
            yield Text(no_remedy_words(diff.remedy), "strong")
        elif diff.remedy:
            yield Heading("To make the same edit without rewriting the past")
            yield Text(remedy_words(diff, diff.remedy))
            yield Code(diff.remedy.block, "toml")

    def _cut_short(self) -> Iterator[Block]:
        new = self.diff.new
        yield Heading("Dockings cut short")
        cut, more = at_most(self.diff.impact.cut_short, "docking")
        yield Facts([(new.label(d.land), self._place(new, d)) for d in cut])
        yield from more

    def _timelines(self) -> Iterator[Block]:
        from tide_cli.render.timeline_blocks import Timeline
        from tide_cli.reports.forecast.timeline import draw_pair

        if (timelines := self.diff.timelines()) is None:
            return
        questions = (forecast.question for forecast in timelines.forecasts)
        contexts = [*map(Context, (self.context.opened, self.new), questions)]
        drawings = draw_pair(contexts, timelines)
        for name, context, drawing in zip(("Old", "New"), contexts, drawings, strict=True):
            yield Heading(f"{name} timeline, with seed {context.seed}")
            yield Timeline(drawing, paired=True)
        yield from self.context.time_notes()

    def _header(self) -> Facts:
        context = self.context
        now = context.clock.full(context.question.asked)
        if self.diff.lead:
            now += f" (with a lead of {context.world.units.spell(self.diff.lead)})"
        worlds = [*world_facts(context.opened, "Old"), *world_facts(self.new, "New")]
        if self.diff.saves and self.diff.saves.changes and not self.diff.breaking:
            return Facts([*worlds, ("Saves", saves_words(self.diff.new)), ("Now", now)])
        return Facts([*worlds, *save_facts(context), ("Seed", self._seeds()), ("Now", now)])

    def _seeds(self) -> str:
        old, new = self.diff.comparison.seeds
        shown = str(old) if old == new else f"{old} in the old, {new} in the new"
        if (sample := self.diff.sample) is None:
            source = "the config" if self.context.world.seed == old else "--seed"
            return f"{shown} (from {source})"
        if len(sample) == 1:
            return f"a sample of only seed {shown}, since this deck is slow to deal"
        return f"{seed_range(sample)}; dockings are shown for {shown}"

    def _edits(self) -> Table:
        diff = self.diff
        pools = {edit.key: edit for edit in diff.pool_edits}
        told = {key for change in diff.redated for key in change.keys}
        rows = [
            self._knob_row(knob, pools.get(knob.key)) for knob in diff.knobs if knob.key not in told
        ]
        for was, now, _ in diff.redated:
            rows.append(("a change's at", self.context.clock.full(was), diff.new_clock.full(now)))
        return Table([Column(title, wrap=True) for title in ("Edited", "Old", "New")], rows)

    def _knob_row(self, knob: KnobChange, edit: PoolEdit | None) -> tuple[str, str, str]:
        if edit is None:
            return knob.key, _value_text(knob.old), _value_text(knob.new)
        old, new = (
            counted(len(pool), "land") if isinstance(pool, list) else "-"
            for pool in (knob.old, knob.new)
        )
        if knob.new is None:  # say what the change did, before it was taken out
            undone = edit._replace(added=edit.removed, removed=edit.added)
            return knob.key, f"{old}: {_pool_words(undone)}", new
        return knob.key, old, f"{new}: {_pool_words(edit)}"

    def _pair(self, parting: Mismatch) -> Facts:
        sides = zip(("Old", "New"), (self.context.world, self.diff.new), parting, strict=True)
        return Facts(
            [
                (side, f"{world.label(d.land)} {self._place(world, d)}" if d else "no such docking")
                for side, world, d in sides
            ]
        )

    def _place(self, world: World, docking: Docking) -> str:
        return (
            f"at socket {_socket(world, docking)}, {self.context.clock.full(docking.start)}, "
            f"for {_stay(self.diff, world, docking)}"
        )

    def _side_by_side(self) -> Table:
        clock, result = self.context.clock, self.diff.comparison
        sides = ((self.context.world, result.old_timeline), (self.diff.new, result.new_timeline))
        cells: dict[tuple[int, int], list[str]] = {}
        names: dict[tuple[int, int], str] = {}
        for side, (world, dockings) in enumerate(sides):
            for d in dockings:
                names[d.start, d.socket] = _socket(world, d)
                cells.setdefault((d.start, d.socket), ["-", "-"])[side] = (
                    f"{world.label(d.land)}, {_stay(self.diff, world, d)}"
                )
        return Table(
            [
                Column(f"Docks{clock.in_titles}"),
                Column("Socket", right=True),
                Column("Old", wrap=True),
                Column(""),
                Column("New", wrap=True),
            ],
            [
                (clock.cell(start), names[start, socket], old, "=" if old == new else "!=", new)
                for (start, socket), (old, new) in sorted(cells.items())
            ],
        )


def _stay(diff: Diff, world: World, docking: Docking) -> str:
    """A stay's length in its own calendar, and in ticks too if the two calendars differ."""
    length, units = docking.end - docking.start, world.units
    is_alike = diff.question.world.units == diff.new.units or not world.game
    return units.spell(length) + ("" if is_alike else f" ({counted(length, units.base)})")


def _pool_words(edit: PoolEdit) -> str:
    lands = {"added": edit.added, "removed": edit.removed, "moved": edit.moved}
    return "; ".join(f"{verb} {some(lands[verb])}" for verb in lands if lands[verb])


def _socket(world: World, docking: Docking) -> str:
    return socket_name(period_at(world.periods, docking.start).tuning, docking.socket)


def _value_text(value: object, absent: str = "-") -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return absent if value is None else str(value)


_ENTRIES_SHOWN = 4


def effects(context: Context, diff: Diff) -> Iterator[Block]:
    old, new, clock = context.world, diff.new, diff.new_clock
    if diff.run and diff.run.first_day is not None:
        yield from _run(diff.run, old, new)
    if diff.pacing and diff.knobs:
        yield from _pacing(diff.pacing)
    if new.tuning and (diff.comparison.first_difference is not None or diff.impact.concerns):
        yield Details("the waits under each tuning", lambda: _waits(context, diff))
    if diff.debuts:
        yield Heading("New lands first dock")
        debuts, more = at_most(diff.debuts, "land")
        yield Facts([(new.label(debut.land), _debut(debut, diff, clock)) for debut in debuts])
        yield from more
    if diff.coverage:
        yield from _coverage(context, diff.coverage)


def _waits(context: Context, diff: Diff) -> Iterator[Block]:
    yield from _periods(context, diff.new, diff.new_clock)
    _, gained = diff.guarantees_lost_and_gained
    if gained and context.world.tuning:
        yield Text(f"Once every change is in force, this holds too: {listed(gained)}.")
    if diff.impact.crossings:
        yield from _crossings(diff, diff.new_clock)


def _coverage(context: Context, change: CoverageChange) -> Iterator[Block]:
    clock, spell = context.clock, context.world.units.spell
    yield Heading("Dockings that players catch")
    when = f"From {clock.full(change.span.start)} to {clock.full(change.span.end)}"
    which = ", in the launch-day save" if context.world.saves else ""
    yield Text(f"{when}, with a visit of at least {spell(change.min_visit)}{which}.")
    columns = numbers("Old", "New")
    if change.audience is None:
        rows = [(name, _caught(old), _caught(new)) for name, old, new in change.players]
        yield Table([Column("Player", wrap=True), *columns], rows)
        return
    if change.replay:
        from tide_cli.reports.audience import log_facts

        yield Facts(log_facts(context, change.replay))
    old, new = change.audience
    who = counted(old.regulars, "regular" if change.replay else "player")
    if old.share is None and new.share is None:
        yield Text("No player has played for long enough to be judged. Try a shorter --regular.")
        return
    ranks = {"p10": "Unlucky (10th percentile)", "median": "Median", "p90": "Lucky (90th)"}
    yield Table(
        [Column(f"Of {who}"), *columns],
        [
            (title, *(percent(getattr(s.share, rank)) if s.share else "-" for s in (old, new)))
            for rank, title in ranks.items()
        ],
    )


def _caught(counts: Caught) -> str:
    return f"{counts.caught:,} of {counts.total:,} ({percent(counts.caught, counts.total)})"


def _pacing(change: PacingChange) -> Iterator[Block]:
    from tide_cli.reports.pacing import pacing_summary

    before, after = map(pacing_summary, change)
    yield Heading("The contract's pacing, over every landing")
    columns = [Column(title, wrap=True) for title in ("", "Old", "New")]
    yield Table(columns, [(title, before[title], after[title]) for title in before])


def _periods(context: Context, new: World, clock: Clock) -> Iterator[Block]:
    def row(side: str, world: World, period: Period, clock: Clock) -> tuple[str, ...]:
        tuning = period.tuning
        since = clock.cell(period.start) if period.start > context.question.asked else "now"
        lengths = (tuning.dock_window, tuning.gap, tuning.round_length, tuning.longest_wait)
        counts = (len(tuning.pool), tuning.sockets)
        return side, since, *map(str, counts), *map(world.units.spell, lengths)

    yield Heading("Each period: the average and the guaranteed longest wait, dock to dock")
    rows: list[tuple[str, ...]] = []
    more: list[Text] = []
    for side, world, its_clock in (("Old", context.world, context.clock), ("New", new, clock)):
        coming = periods_in(world.periods, context.question.asked, NEVER) if world.tuning else []
        periods, others = at_most(coming, f"{side.lower()} period")
        rows += [row(side, world, period, its_clock) for period in periods]
        more += others
    figures = ("Lands", "Sockets", "Window", "Gap", "Average", "Longest")
    columns = [Column(""), Column(f"From{clock.in_titles}")]
    yield Table([*columns, *numbers(*figures)], rows)
    yield from more


def _crossings(diff: Diff, clock: Clock) -> Iterator[Block]:
    spell = diff.new.units.spell
    is_sampled = diff.sample is not None and diff.new.seed is None

    def cells(crossing: Crossing) -> tuple[str, ...]:
        longest = "-" if crossing.seeds else "not sampled"
        if example := crossing.longest:
            who = f"seed {example.seed}" if is_sampled else diff.new.label(example.land)
            longest = f"{spell(example.wait)} ({who})"
        proved = "-" if crossing.at_most is None else spell(crossing.at_most)
        return clock.cell(crossing.after.start), spell(crossing.promise), longest, proved

    crossings, more = at_most(diff.impact.crossings, "change")
    yield Heading("The longest wait across each change")
    columns = [
        Column(f"Change{clock.in_titles}"),
        Column("Promised", right=True),
        Column("In the sample" if is_sampled else "With this seed", wrap=True),
        Column("Any seed, at most", right=True),
    ]
    yield Table(columns, [cells(crossing) for crossing in crossings])
    yield from more


def _debut(debut: Debut, diff: Diff, clock: Clock) -> str:
    is_sampled = diff.sample is not None and diff.new.seed is None
    if debut.earliest is None or debut.latest is None:
        return "in none of the sampled seeds" if is_sampled else "never, with this seed"
    if not is_sampled:
        return clock.full(debut.earliest)
    if debut.earliest == debut.latest:
        return f"{clock.full(debut.earliest)}, in the sample"
    return f"{clock.cell(debut.earliest)} to {clock.full(debut.latest)}, in the sample"


def _run(run: RunChange, old: World, new: World) -> Iterator[Block]:
    yield Heading("What a player meets, by run day")
    if run.is_shifted:
        yield Text("The same tick now falls on another date or run day.")
    sides = (run.old, run.new)
    rows = [
        ("Landing", *(f"month {side.calendar.date_at(side.epoch_tick).month}" for side in sides)),
        ("Contract", *(counted(side.contract_days, "day") for side in sides)),
        *((name, counted(was, "time"), counted(now, "time")) for name, was, now in run.events),
    ]
    if run.differing:
        worlds = ((old, run.old_dockings), (new, run.new_dockings))
        for place in range(min(_ENTRIES_SHOWN, max(len(met) for _, met in worlds))):
            cells = (_entry(world, met[place]) if met[place:] else "-" for world, met in worlds)
            rows.append((f"Docking {place + 1}", *cells))
    title = "" if run.old.epoch_tick == run.new.epoch_tick == 0 else f"Seed {run.seeds[1]}"
    yield Table([Column(title), Column("Old", wrap=True), Column("New", wrap=True)], rows)


def _entry(world: World, docking: RunEntry) -> str:
    first, last = int(docking.start) + 1, -(-docking.end // 1)
    days = f"day {first}" if first == last else f"days {first} to {last}"
    return f"{world.label(docking.name)}, {days}"
