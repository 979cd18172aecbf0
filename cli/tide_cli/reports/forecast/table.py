"""A forecast's dockings as a table, with slimmer forms of it for a narrow terminal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tide.common.wording import listed
from tide.config.durations import DAY
from tide.planning.asking.clocks import Clock, TickClock
from tide.planning.dockings.forecast import Forecast, Seen
from tide.schedule import Docking
from tide.schedule.epochs import NEVER, periods_in
from tide.schedule.stays import stay_of
from tide_cli.render.blocks import Column, Table, TableNote
from tide_cli.render.screen import width_of
from tide_cli.reports.common import change_notice, round_name, socket_name
from tide_cli.reports.context import Context

# Within this long, a date needs no year.
_FIRST_ROWS = 6
_UNDER_A_YEAR = 330 * DAY

_SEEN = {
    Seen(caught=True, saw_violet=True): "caught, saw violet",
    Seen(caught=True, saw_violet=False): "caught, no violet",
    Seen(caught=False, saw_violet=True): "missed, saw violet",
    Seen(caught=False, saw_violet=False): "missed",
    Seen(caught=None, saw_violet=None): "not in the log",
}


def with_notes(context: Context, forecast: Forecast) -> Iterator[Docking | TableNote]:
    """The dockings, with a note where a round begins or a change takes effect."""
    if forecast.public:
        yield from forecast
        return
    world = context.world
    coming = [n for n, p in enumerate(world.periods) if n and p.start >= forecast.start][::-1]

    def changes_by(t: int) -> Iterator[TableNote]:
        while coming and world.periods[coming[-1]].start <= t:
            place = coming.pop()
            yield TableNote(
                change_notice(context, *world.periods[place - 1 : place + 1]), "warning"
            )

    shown = None
    for docking in forecast:
        if shown != (dealt := (docking.epoch, max(docking.round, -1))):
            shown = dealt
            yield from changes_by(docking.start)
            yield TableNote(round_name(world, *dealt), divides=True)
        yield docking
    yield from changes_by(forecast.stop - 1)


def past_cells(forecast: Forecast, docking: Docking) -> list[str]:
    """What a look at the past adds to a docking's row: its wait, and what the player saw."""
    cells = []
    if forecast.shows_waits:
        wait = forecast.wait_before(docking)
        cells.append("-" if wait is None else forecast.world.units.spell(wait))
    if forecast.marks:
        cells.append(_SEEN[forecast.seen(docking)])
    return cells


class DockingTable(NamedTuple):
    """One way to lay dockings out.

    `when` writes a time. If `leaves_near`, the leaving time leans on the docking time.
    """

    context: Context
    forecast: Forecast
    clock: Clock
    when: Callable[[int], str]
    left_out: tuple[str, ...] = ()
    leaves_near: bool = False
    zone_note: str | None = None

    def table(self) -> Table:
        columns = self._columns()
        kept = [n for n, (name, _) in enumerate(columns) if name not in self.left_out]
        return Table([columns[n][1] for n in kept], self._rows(kept))

    def cells(self, docking: Docking) -> list[str]:
        world, clock = self.context.world, self.clock
        tuning = self.forecast.schedule.tuning_of(docking)
        violet = stay_of(world.epochs, docking).violet_from
        docks = self.when(docking.start)
        leaves = (
            self._near(docking.end, docking.start) if self.leaves_near else self.when(docking.end)
        )
        cells = [
            world.label(docking.land),
            socket_name(tuning, docking.socket),
            f"{docks}*" if docking.index < 0 else docks,
            f"{leaves}*"
            if docking.cut and stay_of(world.epochs, docking).time_lost > 0
            else leaves,
            "-" if violet is None else self._near(violet, docking.end),
        ]
        if isinstance(clock, TickClock):
            cells.insert(2, clock.date(docking.start))
        if not self.forecast.public:
            cells.append(f"{docking.position + 1}/{len(tuning.pool)}")
        return cells + past_cells(self.forecast, docking)

    def _near(self, t: int, neighbour: int) -> str:
        near = self.clock.near(t, neighbour)
        return near if near.count(" ") < 2 else self.when(t)

    def _columns(self) -> list[tuple[str, Column]]:
        world, forecast = self.context.world, self.forecast
        periods = periods_in(world.periods, forecast.start, forecast.until or NEVER)
        lands = forecast.filter.lands or {land for p in periods for land in p.tuning.pool}
        sockets = {name for period in periods for name in period.tuning.socket_names}
        widest_land = 0 if forecast.public else max(width_of(world.label(land)) for land in lands)
        zone = "" if self.zone_note else self.clock.in_titles
        is_game = isinstance(self.clock, TickClock)
        columns = {
            "Land": Column("Land", wrap=True, widest=widest_land),
            "Socket": Column("Socket", right=not sockets),
            "Date": Column("Date"),
            "Docks": Column(f"Docks{zone}"),
            "Leaves": Column(f"Leaves{zone}", fold=not is_game),
            "Violet": Column("Violet", fold=is_game),
            "Card": Column("Card", right=True),
        }
        if not is_game:
            del columns["Date"]
        if forecast.public:
            del columns["Card"]
        if forecast.shows_waits:
            columns["Wait"] = Column("Wait", right=True)
        if forecast.marks:
            columns["Player"] = Column("Player", wrap=True)
        return list(columns.items())

    def _rows(self, kept: Sequence[int]) -> Iterator[Sequence[str] | TableNote]:
        if self.zone_note:
            yield TableNote(self.zone_note)
        for each in with_notes(self.context, self.forecast):
            if isinstance(each, TableNote):
                yield each
            else:
                cells = self.cells(each)
                yield [cells[n] for n in kept] if self.left_out else cells
        if names := [name for name, _ in self._columns() if name in self.left_out]:
            yield TableNote(f"A wider window also shows {listed(names)}.")


def terminal_table(context: Context, forecast: Forecast, stop: int) -> Table:
    """Every docking of it begins before `stop`."""
    overhang = max(period.tuning.dock_window for period in context.world.periods)
    start, stop = forecast.start - overhang, stop + overhang
    clock = context.clock.for_table(start, stop)
    whole = DockingTable(context, forecast, clock, clock.cell)
    narrower = (each.table() for each in _narrower(whole, needs_year=stop - start > _UNDER_A_YEAR))
    return replace(whole.table(), narrower=narrower)


def first_rows(table: Table) -> Table:
    """A table's first few dockings, with every warning of a change, at any width."""

    def rows() -> Iterator[Sequence[str] | TableNote]:
        left = _FIRST_ROWS
        for row in table.rows:
            if left > 0 or (isinstance(row, TableNote) and not row.divides):
                yield row
            left -= not isinstance(row, TableNote)

    return Table(table.columns, rows(), map(first_rows, table.narrower))


def _narrower(whole: DockingTable, needs_year: bool) -> Iterator[DockingTable]:
    clock = whole.clock
    if isinstance(clock, TickClock):
        for left_out in (("Card",), ("Violet", "Card"), ("Date", "Violet", "Card")):
            yield whole._replace(left_out=left_out)
        return
    zone_note = f"Times are in {clock.zone}."
    if not clock.in_titles:
        whole = whole._replace(when=clock.local, zone_note=zone_note)
        yield whole
    short = whole._replace(when=partial(clock.short, with_year=needs_year))
    yield short
    yield short._replace(left_out=("Card",))
    yield short._replace(left_out=("Violet", "Card"))
    yield short._replace(left_out=("Violet", "Card"), leaves_near=True, zone_note=zone_note)
