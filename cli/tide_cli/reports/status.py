from collections.abc import Iterator, Mapping, Sequence

from tide.common.wording import listed, percent
from tide.schedule import DockedSocket, SocketState
from tide.schedule.epochs import period_at
from tide_cli.render.blocks import Block, Column, Heading, Table, Text
from tide_cli.reports.common import change_notice, header, socket_name, world_keys
from tide_cli.reports.context import Context

_FIELDS = ("socket", "docked", "cycle", "phase", "land", "progress", "amber", "violet")


class StatusReport:
    def __init__(self, context: Context) -> None:
        schedule, now = context.schedule(), context.now
        self.context = context
        self.period = period_at(context.world.periods, now)
        self.states = schedule.docked_lands(now)
        self.boundary = schedule.next_boundary(now)
        self.leaves = {docking.socket: docking.end for docking in schedule.dockings(now, now + 1)}
        self.coming = [schedule.next_docking(state.socket, now) for state in self.states]

    def json(self) -> Mapping[str, object]:
        return world_keys(self.context) | {
            "t": self.context.now,
            "epoch": self.period.epoch,
            "next_boundary": self.boundary,
            "sockets": [
                {name: getattr(state, name, None) for name in _FIELDS} for state in self.states
            ],
            "next": [self._next_keys(state) for state in self.states],
        }

    def csv(self) -> Iterator[Sequence[object]]:
        yield (*_FIELDS, "leaves", "next_land", "next_start", "t", "epoch", "next_boundary")
        for state in self.states:
            _, *coming = self._next_keys(state).values()
            now = (getattr(state, name, None) for name in _FIELDS)
            yield (*now, *coming, self.context.now, state.epoch, self.boundary)

    def page(self) -> Iterator[Block]:
        context, clock = self.context, self.context.clock
        epochs = [("Epoch", str(self.period.epoch))] * (len(context.world.epochs) > 1)
        yield header(context, *epochs)
        numbers = (Column(title, right=True) for title in ("Progress", "Amber", "Violet"))
        columns = [Column("Socket"), Column("Land"), Column("Phase"), *numbers]
        yield Table(columns, map(self._now_row, self.states))
        yield Heading("What comes next")
        leaves, docks = (f"{verb}{clock.in_titles}" for verb in ("Leaves", "Docks"))
        columns = [Column("Socket"), Column(leaves), Column("Next land"), Column(docks, fold=True)]
        yield Table(columns, map(self._next_row, self.states))
        wait = context.world.units.spell(self.boundary - context.now)
        yield Text(
            f"Next boundary: {clock.full(self.boundary)}, in {wait}, when {self._what_happens()}."
        )
        if self.period is not context.world.periods[-1]:
            following = period_at(context.world.periods, self.period.end)
            yield Text(change_notice(context, self.period, following), "warning")

    def _next_keys(self, state: SocketState) -> dict[str, object]:
        coming = self.coming[state.socket]
        return {
            "socket": state.socket,
            "leaves": self.leaves.get(state.socket),
            "land": coming and coming.land,
            "start": coming and coming.start,
        }

    def _now_row(self, state: SocketState) -> Sequence[str]:
        socket = socket_name(self.period.tuning, state.socket)
        if not isinstance(state, DockedSocket):
            return socket, "-", state.phase, "-", "-", "1.00" if state.violet else "-"
        land = self.context.world.label(state.land)
        return (
            socket,
            land,
            state.phase,
            percent(state.progress),
            f"{state.amber:.2f}",
            f"{state.violet:.2f}",
        )

    def _next_row(self, state: SocketState) -> Sequence[str]:
        cell, coming = self.context.clock.cell, self.coming[state.socket]
        return (
            socket_name(self.period.tuning, state.socket),
            cell(self.leaves[state.socket]) if state.docked else "-",
            self.context.world.label(coming.land) if coming else "none: the socket is retired",
            cell(coming.start) if coming else "-",
        )

    def _what_happens(self) -> str:
        world = self.context.world
        if self.boundary == world.epochs[self.period.epoch].end:
            return f"epoch {self.period.epoch + 1} begins"
        leaving = (s.land for s in self.states if s.land and self.leaves[s.socket] == self.boundary)
        docking = (d.land for d in self.coming if d and d.start == self.boundary)
        return listed(
            [
                *(f"{world.label(land)} leaves" for land in leaving),
                *(f"{world.label(land)} docks" for land in docking),
            ]
        )
