from collections.abc import Iterator, Sequence

from tide.common.wording import listed, percent, some
from tide.planning.dockings.status import STATE_KEYS, LandStatus, SocketStatus, Status
from tide.schedule import DockedSocket
from tide.schedule.epochs import period_at
from tide_cli.render.blocks import Block, Column, Details, Heading, Table, Text, at_most, numbers
from tide_cli.reports.common import change_notice, header, socket_name
from tide_cli.reports.context import AnswerReport

_MOST_ROWS = 20


class StatusReport(AnswerReport[Status]):
    subject = "status"

    def csv(self) -> Iterator[Sequence[object]]:
        yield (*STATE_KEYS, "leaves", "next_land", "next_start", "t", "epoch", "next_boundary")
        moment = (self.context.now, self.result.period.epoch, self.result.next_boundary)
        for socket in self.result.sockets:
            _, *coming = socket.next_keys().values()
            yield (*socket.state_keys().values(), *coming, *moment)

    def page(self) -> Iterator[Block]:
        context, clock, period = self.context, self.context.clock, self.result.period
        yield Text(self._answer(), "strong")
        yield header(context)
        tints = numbers("Progress", "Amber", "Violet")
        columns = [Column("Socket"), Column("Land"), Column("Phase"), *tints]
        yield Table(columns, map(self._now_row, self.result.sockets))
        yield Heading("What comes next")
        leaves, docks = (f"{verb}{clock.in_titles}" for verb in ("Leaves", "Docks"))
        columns = [Column("Socket"), Column(leaves), Column("Next land"), Column(docks, fold=True)]
        yield Table(columns, map(self._next_row, self.result.sockets))
        lands, more = at_most([each for each in self.result.lands if each.known], "land", 16)
        if lands:
            titles = (f"{title}{clock.in_titles}" for title in ("Last left", "Next docks"))
            table = Table([Column("Land"), *map(Column, titles)], map(self._land_row, lands))
            each: list[Block] = [Heading("Each land"), table, *more]
            is_long = 2 * len(self.result.sockets) + len(lands) > _MOST_ROWS
            yield from [Details("each land", lambda: each)] if is_long else each
        if period is not context.world.periods[-1]:
            following = period_at(context.world.periods, period.end)
            yield Text(change_notice(context, period, following), "warning")

    def _answer(self) -> str:
        status, world = self.result, self.context.world
        lands = [world.label(land) for land in status.lands_in]
        now = f"{some(lands)} {'is' if len(lands) == 1 else 'are'} in" if lands else "No land is in"
        events = [
            *(f"{world.label(land)} leaves" for land in status.leaving_next),
            *(f"{world.label(land)} docks" for land in status.docking_next),
        ]
        what = "a change restarts the schedule" if status.restarts_next else listed(events)
        wait = world.units.spell(status.next_boundary - self.context.now)
        return f"{now}. In {wait}, at {self.when(status.next_boundary)}, {what}."

    def _now_row(self, socket: SocketStatus) -> Sequence[str]:
        state = socket.state
        name = socket_name(self.result.period.tuning, state.socket)
        if not isinstance(state, DockedSocket):
            return name, "-", state.phase, "-", "-", "1.00" if state.violet else "-"
        tints = (f"{tint:.2f}" for tint in (state.amber, state.violet))
        land = self.label(state.land)
        return name, land, state.phase, percent(state.progress), *tints

    def _land_row(self, each: LandStatus) -> Sequence[str]:
        cell, last = self.context.clock.cell, each.last
        return (
            self.label(each.land) + (" (in now)" if each.land in self.result.lands_in else ""),
            cell(last.end) + (", cut short" if last.cut else "") if last else "not yet",
            "never" if each.next_start is None else cell(each.next_start),
        )

    def _next_row(self, socket: SocketStatus) -> Sequence[str]:
        cell, coming = self.context.clock.cell, socket.coming
        return (
            socket_name(self.result.period.tuning, socket.state.socket),
            "-" if socket.leaves is None else cell(socket.leaves),
            self.label(coming.land) if coming else "none: the socket is retired",
            cell(coming.start) if coming else "-",
        )
