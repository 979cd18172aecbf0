from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from tide.planning.forecast import Forecast, leaves_early, tint_times
from tide.schedule import Docking
from tide.schedule.epochs import Period, period_at
from tide.source.wording import counted, listed
from tide_cli.clocks import Clock, TickClock
from tide_cli.render.blocks import Block, Column, Facts, Figure, Note, Table, Text
from tide_cli.render.chart import draw_chart
from tide_cli.render.data import csv_seed
from tide_cli.render.screen import width_of
from tide_cli.subject import Subject
from tide_cli.views.common import (
    change_notice,
    header,
    periods_in,
    rhythm,
    socket_name,
    world_keys,
)
from tide_cli.views.picture import picture_of


@dataclass(frozen=True, slots=True)
class ForecastReport:
    subject: Subject
    forecast: Forecast

    def json(self) -> Mapping[str, object]:
        changes = [
            {"changes": p.changes, "from": p.start, "epoch": p.epoch, "new_epoch": p.opens_epoch}
            for _, p in self.changes()
        ]
        return world_keys(self.subject) | {
            "from": self.forecast.start,
            "to": self.forecast.stop,
            "labels": self.subject.world.labels,
            "changes": changes,
            "dockings": map(docking_keys, self.forecast),
        }

    def csv(self) -> Iterator[Sequence[object]]:
        world, iso = self.subject.world, self.subject.clock.iso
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
            yield Figure(partial(draw_chart, picture_of(self.subject, self.forecast)))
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
        subject, forecast = self.subject, self.forecast
        world, wanted = subject.world, forecast.filter
        if forecast.count is None:
            length = world.units.spell(forecast.stop - forecast.start)
            span = f"{length}, until {subject.clock.full(forecast.stop)}"
        else:
            span = f"the next {counted(forecast.count, 'docking')}"
        only = [
            *([listed(map(world.label, sorted(wanted.lands)))] if wanted.lands else []),
            *([f"socket {listed(map(str, sorted(wanted.sockets)))}"] if wanted.sockets else []),
            *([f"what {wanted.player.name} can catch"] if wanted.player else []),
        ]
        tide = rhythm(subject, period_at(world.periods, forecast.start).tuning)
        return header(
            subject, ("Span", span), ("Tide", tide), *[("Only", "; ".join(only))] * bool(only)
        )

    def table(self) -> Table:
        world, start, stop = self.subject.world, self.forecast.start, self.forecast.stop
        overhang = max(period.tuning.dock_window for period in world.periods)
        clock = self.subject.clock.for_table(start - overhang, stop + overhang)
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
        subject, world = self.subject, self.subject.world
        changes = self.changes()[::-1]
        shown_round = None
        for docking in self.forecast:
            if shown_round != (docking.epoch, docking.round):
                while changes and changes[-1][1].start <= docking.start:
                    yield Note(change_notice(subject, *changes.pop()), "warning")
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
        yield from (Note(change_notice(subject, *change), "warning") for change in changes[::-1])

    def changes(self) -> list[tuple[Period, Period]]:
        start, stop = self.forecast.start, self.forecast.stop
        periods = pairwise(self.subject.world.periods)
        return [(before, period) for before, period in periods if start <= period.start < stop]

    def _has_cuts(self) -> bool:
        forecast = self.forecast
        periods = periods_in(forecast.world, forecast.start, forecast.stop)
        epochs = [forecast.world.epochs[number] for number in {period.epoch for period in periods}]
        edges = [
            t
            for e in epochs
            for t in (max(e.origin, forecast.start), min(e.end, forecast.stop) - 1)
        ]
        return any(docking.cut for t in edges for docking in forecast.between(t, t + 1))


def docking_keys(docking: Docking) -> dict[str, object]:
    keys = docking._asdict()
    keys["variation_seed"] = str(docking.variation_seed)
    return keys
