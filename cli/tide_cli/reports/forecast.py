from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from tide.common.wording import counted, listed
from tide.planning.asking.clocks import Clock, TickClock
from tide.planning.dockings.forecast import Forecast
from tide.planning.dockings.stays import leaves_early, tint_times
from tide.schedule import Docking
from tide.schedule.epochs import period_at, periods_in
from tide_cli.render.blocks import Block, Column, Facts, Figure, Note, Table, Text
from tide_cli.render.chart import draw_chart
from tide_cli.render.data import csv_seed
from tide_cli.render.screen import width_of
from tide_cli.reports.common import (
    change_notice,
    header,
    rhythm,
    socket_name,
)
from tide_cli.reports.context import Context
from tide_cli.reports.picture import picture_of


@dataclass(frozen=True, slots=True)
class ForecastReport:
    context: Context
    forecast: Forecast

    def json(self) -> Mapping[str, object]:
        return self.context.json(self.forecast)

    def csv(self) -> Iterator[Sequence[object]]:
        world, iso = self.context.world, self.context.clock.iso
        seed = csv_seed(self.forecast.schedule.seed)
        yield (*Docking._fields, "label", "docks", "leaves", "violet_from", "seed")
        for docking in self.forecast:
            _, violet = tint_times(world, docking)
            yield (
                *docking[:-1],
                csv_seed(docking.variation_seed),
                world.label(docking.land),
                iso(docking.start),
                iso(docking.end),
                "" if violet is None else iso(violet),
                seed,
            )

    def page(self) -> Iterator[Block]:
        yield self.header()
        found = self.forecast.found if self.forecast.count else any(self.forecast)
        if found:
            yield Figure(partial(draw_chart, picture_of(self.context, self.forecast)))
            yield self.table()
        else:
            yield Text("No docking matches.")
        if found and found < (self.forecast.count or 0):
            yield Text(f"No more were found after {'that one' if found == 1 else 'these'}.")
        if found and self._has_cuts():
            yield Text(
                "* Cut short: the land appears as an epoch begins, or leaves as one ends.", "dim"
            )

    def header(self) -> Facts:
        context, forecast = self.context, self.forecast
        world, wanted = context.world, forecast.filter
        if forecast.count is None:
            length = world.units.spell(forecast.stop - forecast.start)
            span = f"{length}, until {context.clock.full(forecast.stop)}"
        else:
            span = f"the next {counted(forecast.count, 'docking')}"
        only = [
            *([listed(map(world.label, sorted(wanted.lands)))] if wanted.lands else []),
            *([f"socket {listed(map(str, sorted(wanted.sockets)))}"] if wanted.sockets else []),
            *([f"what {wanted.player.name} can catch"] if wanted.player else []),
        ]
        tide = rhythm(context, period_at(world.periods, forecast.start).tuning)
        return header(context, ("Span", span), ("Tide", tide), ("Only", "; ".join(only) or None))

    def table(self) -> Table:
        world, start, stop = self.context.world, self.forecast.start, self.forecast.stop
        overhang = max(period.tuning.dock_window for period in world.periods)
        clock = self.context.clock.for_table(start - overhang, stop + overhang)
        lands = self.forecast.filter.lands or world.lands
        columns = [
            Column("Land", least_width=max(width_of(world.label(land)) for land in lands)),
            Column("Socket", right=True),
            Column(f"Docks{clock.in_titles}"),
            Column(f"Leaves{clock.in_titles}", fold=True),
            Column("Violet"),
            Column("Card", right=True),
        ]
        if isinstance(clock, TickClock):
            columns[2:5] = [
                Column("Date"),
                Column("Docks"),
                Column("Leaves"),
                Column("Violet", fold=True),
            ]
        return Table(columns, self._rows(clock))

    def _rows(self, clock: Clock) -> Iterator[Sequence[str] | Note]:
        context, world = self.context, self.context.world
        changes = self.forecast.changes[::-1]
        shown_round = None
        for docking in self.forecast:
            if shown_round != (docking.epoch, docking.round):
                while changes and changes[-1][1].start <= docking.start:
                    yield Note(change_notice(context, *changes.pop()), "warning")
                shown_round = (docking.epoch, docking.round)
                tuning = self.forecast.schedule.tuning_of(docking)
                epoch = f" of epoch {docking.epoch}" if len(world.epochs) > 1 else ""
                yield Note(f"-- round {docking.round}{epoch} --")
            _, violet = tint_times(world, docking)
            yield (
                world.label(docking.land),
                socket_name(tuning, docking.socket),
                *([clock.date(docking.start)] if isinstance(clock, TickClock) else ()),
                clock.cell(docking.start) + "*" * (docking.index < 0),
                clock.cell(docking.end) + "*" * (docking.cut and leaves_early(world, docking)),
                "-" if violet is None else clock.near(violet, docking.end),
                f"{docking.position + 1}/{len(tuning.pool)}",
            )
        yield from (Note(change_notice(context, *change), "warning") for change in changes[::-1])

    def _has_cuts(self) -> bool:
        forecast = self.forecast
        periods = periods_in(forecast.world.periods, forecast.start, forecast.stop)
        epochs = [forecast.world.epochs[number] for number in {period.epoch for period in periods}]
        edges = [
            t
            for e in epochs
            for t in (max(e.origin, forecast.start), min(e.end, forecast.stop) - 1)
        ]
        return any(docking.cut for t in edges for docking in forecast.between(t, t + 1))
