"""What an edit does to the waits, the new lands, the run and the players."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from tide.common.wording import counted, listed, percent
from tide.config.world import World
from tide.planning.asking.clocks import Clock
from tide.planning.changes.catches import Caught, CoverageChange
from tide.planning.changes.debuts import Debut
from tide.planning.changes.runs import PacingChange, RunChange, RunEntry
from tide.planning.changes.verdict import Diff
from tide.planning.waits.promises import Crossing
from tide.schedule.epochs import NEVER, Period, periods_in
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text
from tide_cli.reports.context import Context

Item = TypeVar("Item")

_MOST_ROWS = 10
_ENTRIES_SHOWN = 4


def at_most(items: Sequence[Item], noun: str) -> tuple[Sequence[Item], list[Text]]:
    """Those that fit a page, and a line about any others."""
    if len(items) <= _MOST_ROWS + 1:
        return items, []
    more = counted(len(items) - _MOST_ROWS, f"more {noun}")
    return items[:_MOST_ROWS], [Text(f"And {more}: --format json lists them all.", "dim")]


def effects(context: Context, diff: Diff) -> Iterator[Block]:
    old, new, clock = context.world, diff.new, diff.new_clock
    if diff.run and diff.run.first_day is not None:
        yield from _run(diff.run, old, new)
    if diff.pacing and diff.knobs:
        yield from _pacing(diff.pacing)
    if new.tuning and (diff.comparison.first_difference is not None or diff.impact.concerns):
        yield from _periods(context, new, clock)
        _, gained = diff.guarantees_lost_and_gained
        if gained and old.tuning:
            yield Text(f"Once every change is in force, this holds too: {listed(gained)}.")
        if diff.impact.crossings:
            yield from _crossings(diff, clock)
    if diff.debuts:
        yield Heading("New lands first dock")
        debuts, more = at_most(diff.debuts, "land")
        yield Facts([(new.label(debut.land), _debut(debut, diff, clock)) for debut in debuts])
        yield from more
    if diff.coverage:
        yield from _coverage(context, diff.coverage)


def _coverage(context: Context, change: CoverageChange) -> Iterator[Block]:
    clock, spell = context.clock, context.world.units.spell
    yield Heading("Dockings that players catch")
    when = f"From {clock.full(change.span.start)} to {clock.full(change.span.end)}"
    yield Text(f"{when}, with a visit of at least {spell(change.min_visit)}.")
    columns = [Column("Old", right=True), Column("New", right=True)]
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
    yield Table([*columns, *(Column(title, right=True) for title in figures)], rows)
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
