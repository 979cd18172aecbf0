from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, listed, some
from tide.planning.dockings.deck import DealtRound, Rounds
from tide.schedule import Swap
from tide.schedule.epochs import period_at
from tide_cli.render.blocks import Block, Column, Heading, Table, Text
from tide_cli.reports.common import change_notice, header, round_name, socket_name
from tide_cli.reports.context import AnswerReport

_MOST_LANDS_NAMED = 8


@dataclass(frozen=True)
class DeckReport(AnswerReport[Rounds]):
    subject = "deck"

    explain: bool

    def csv(self) -> Iterator[Sequence[object]]:
        yield (
            "epoch",
            "round",
            "position",
            "land",
            "shuffled",
            "state",
            "socket",
            "start",
            "end",
            "cut",
        )
        for dealt, _, dockings in self.result:
            for position, d in enumerate(dockings):
                stay = (d.socket, d.start, d.end, d.cut) if d else (None,) * 4
                cards = (dealt.deck[position], dealt.shuffled[position])
                yield (dealt.epoch, dealt.round, position, *cards, self.result.state_of(d), *stay)

    def page(self) -> Iterator[Block]:
        context = self.context
        yield Text(self._expectation(), "strong")
        yield header(context)
        for dealt in self.result:
            period = dealt.period
            if period.changes and dealt.round.round == period.first_round:
                before = period_at(context.world.periods, period.start - 1)
                yield Text(change_notice(context, before, period), "warning")
            yield Heading(self._title(dealt))
            yield self._cards(dealt)
            if self.explain:
                yield from self._explanation(dealt)

    def _title(self, dealt: DealtRound) -> str:
        gone, left = self.result.dealt_and_left(dealt)
        name = round_name(self.context.world, dealt.round.epoch, dealt.round.round)
        if self.result.is_under_way(dealt):
            name += ", under way"
        return f"{name[0].upper()}{name[1:]}: {len(gone)} dealt, {len(left)} left"

    def _cards(self, dealt: DealtRound) -> Table:
        clock, label = self.context.clock, self.label
        columns = [
            Column("Card", right=True),
            Column("Land"),
            Column("Socket", right=True),
            Column(f"Docks{clock.in_titles}"),
            Column("State"),
        ]
        rows = [
            [
                str(position + 1),
                label(land),
                socket_name(dealt.period.tuning, docking.socket) if docking else "",
                clock.cell(docking.start) if docking else "",
                self.result.state_of(docking) + (", cut short" if docking and docking.cut else ""),
            ]
            for position, (land, docking) in enumerate(
                zip(dealt.round.deck, dealt.dockings, strict=True)
            )
        ]
        if self.explain:
            columns.insert(1, Column("As shuffled"))
            for row, land in zip(rows, dealt.round.shuffled, strict=True):
                row.insert(1, label(land))
        return Table(columns, rows)

    def _explanation(self, dealt: DealtRound) -> Iterator[Block]:
        period, number = dealt.period, dealt.round.round
        if period.opens_epoch and number == period.first_round:
            yield Text("No swaps: no round comes before this one.")
        elif not dealt.round.swaps:
            yield Text("No swaps: this shuffle brings no land back too soon.")
        for swap in dealt.round.swaps:
            yield Text(self._reason(swap, dealt))

    def _reason(self, swap: Swap, dealt: DealtRound) -> str:
        if swap.rule == "a":
            why = "closed the round before, and no land docks twice running"
        else:
            epoch = self.context.world.epochs[dealt.round.epoch]
            tail = counted(epoch.period_of_round(dealt.round.round - 1).tuning.overlap, "card")
            why = f"is in the last {tail} of the round before, and must not be in twice at once"
        here, there = (position + 1 for position in swap.positions)
        land = self.label(swap.land)
        return f"Cards {here} and {there} are swapped: {land} {why} (rule {swap.rule})."

    def _expectation(self) -> str:
        world = self.context.world
        lands, ruled_out, source = self.result.expected
        if source == "new epoch":
            return "A change restarts the deck first, so counting cards tells nothing."
        text = "The next card opens a fresh round. " if source == "next round" else ""
        text += f"A player who counts cards expects {self._any_of(lands)} next."
        if ruled_out:
            text += f" It is too soon for {some([world.label(land) for land in ruled_out])} again."
        return text

    def _any_of(self, lands: Sequence[str]) -> str:
        if len(lands) > _MOST_LANDS_NAMED:
            return f"any of {len(lands):,} lands"
        return listed(map(self.label, lands), "or")
