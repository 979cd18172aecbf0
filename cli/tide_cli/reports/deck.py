from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, listed
from tide.planning.dockings.rounds import DealtRound, expect_next, round_in_flight
from tide.schedule import Docking, Schedule, Swap
from tide.schedule.epochs import period_at
from tide_cli.render.blocks import Block, Column, Heading, Table, Text
from tide_cli.reports.common import change_notice, header, socket_name, world_keys
from tide_cli.reports.context import Context


@dataclass(frozen=True, slots=True)
class DeckReport:
    context: Context
    schedule: Schedule
    rounds: Iterable[DealtRound]
    explain: bool

    def json(self) -> Mapping[str, object]:
        world, now = self.context.world, self.context.now
        return world_keys(self.context) | {
            "t": now,
            "expected_next": expect_next(world, self.schedule, now).lands,
            "rounds": map(self._round_keys, self.rounds),
        }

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
        for dealt, _, dockings in self.rounds:
            for position, d in enumerate(dockings):
                stay = (d.socket, d.start, d.end, d.cut) if d else (None,) * 4
                cards = (dealt.deck[position], dealt.shuffled[position])
                yield (dealt.epoch, dealt.round, position, *cards, self._state(d), *stay)

    def page(self) -> Iterator[Block]:
        context = self.context
        in_force, in_flight, _ = round_in_flight(context.world, context.now)
        yield header(context)
        for dealt in self.rounds:
            period, number = dealt.period, dealt.round.round
            if period.changes and number == period.first_round:
                before = period_at(context.world.periods, period.start - 1)
                yield Text(change_notice(context, before, period), "warning")
            is_in_flight = (period.epoch, number) == (in_force.epoch, in_flight)
            yield Heading(self._title(dealt, is_in_flight))
            yield self._cards(dealt)
            if self.explain:
                yield from self._explanation(dealt)
            if is_in_flight:
                yield Text(self._expectation())

    def _round_keys(self, dealt: DealtRound) -> dict[str, object]:
        gone, left = self._dealt_and_left(dealt)
        return dealt.round._asdict() | {
            "swaps": [
                {"rule": swap.rule, "positions": swap.positions} for swap in dealt.round.swaps
            ],
            "dealt": gone,
            "left": left,
            "cut": [docking.position for docking in dealt.dockings if docking and docking.cut],
            "changes": dealt.period.changes
            if dealt.round.round == dealt.period.first_round
            else [],
        }

    def _dealt_and_left(self, dealt: DealtRound) -> tuple[list[str], list[str]]:
        dockings = [docking for docking in dealt.dockings if docking]
        gone = sum(docking.start <= self.context.now for docking in dockings)
        return [d.land for d in dockings[:gone]], [d.land for d in dockings[gone:]]

    def _state(self, docking: Docking | None) -> str:
        if docking is None:
            return "never docks"
        if self.context.now < docking.start:
            return "to come"
        return "docked" if self.context.now < docking.end else "gone"

    def _title(self, dealt: DealtRound, is_in_flight: bool) -> str:
        gone, left = self._dealt_and_left(dealt)
        epoch = f" of epoch {dealt.round.epoch}" if len(self.context.world.epochs) > 1 else ""
        flying = ", in flight" if is_in_flight else ""
        return f"Round {dealt.round.round}{epoch}{flying}: {len(gone)} dealt, {len(left)} left"

    def _cards(self, dealt: DealtRound) -> Table:
        clock, label = self.context.clock, self.context.world.label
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
                self._state(docking) + (", cut short" if docking and docking.cut else ""),
            ]
            for position, (land, docking) in enumerate(
                zip(dealt.round.deck, dealt.dockings, strict=True)
            )
        ]
        if self.explain:
            columns.insert(1, Column("Bare shuffle"))
            for row, land in zip(rows, dealt.round.shuffled, strict=True):
                row.insert(1, label(land))
        return Table(columns, rows)

    def _explanation(self, dealt: DealtRound) -> Iterator[Block]:
        period, number = dealt.period, dealt.round.round
        if period.opens_epoch and number == period.first_round:
            yield Text("No swaps: this is the anchor round, with no round before it.")
        elif not dealt.round.swaps:
            yield Text("No swaps: the shuffle already keeps both seam rules.")
        for swap in dealt.round.swaps:
            yield Text(self._reason(swap, dealt))

    def _reason(self, swap: Swap, dealt: DealtRound) -> str:
        previous = dealt.round.round - 1
        if swap.rule == "a":
            why = f"closed round {previous}, and no land docks twice running"
        else:
            epoch = self.context.world.epochs[dealt.round.epoch]
            tail = counted(epoch.period_of_round(previous).tuning.overlap, "card")
            why = f"is in the last {tail} of round {previous}, and no land is docked twice at once"
        here, there = (position + 1 for position in swap.positions)
        land = self.context.world.label(swap.land)
        return f"Rule ({swap.rule}) swaps cards {here} and {there}: {land} {why}."

    def _expectation(self) -> str:
        world = self.context.world
        lands, ruled_out, source = expect_next(world, self.schedule, self.context.now)
        if source == "new epoch":
            return "A new epoch comes first, with a fresh deck, so counting cards tells nothing."
        text = "The next card opens a fresh round. " if source == "next round" else ""
        text += f"A player who counts cards expects {listed(map(world.label, lands), 'or')} next."
        if ruled_out:
            text += f" The seam rules keep back {listed(map(world.label, ruled_out))}."
        return text
