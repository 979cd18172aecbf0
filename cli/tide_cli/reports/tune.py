from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, listed, percent
from tide.config.rules import RULES
from tide.config.times import time_of_day
from tide.planning.tuning.scoring import Candidate
from tide.planning.tuning.sweep import floors
from tide.planning.tuning.tune import Tuned
from tide_cli.render.blocks import Block, Column, Facts, Table, Text
from tide_cli.reports.common import header
from tide_cli.reports.context import Context


@dataclass(frozen=True, slots=True)
class TuneReport:
    context: Context
    result: Tuned
    top: int

    def json(self) -> Mapping[str, object]:
        return self.context.json(self.result)

    def csv(self) -> Iterator[Sequence[object]]:
        rows = [
            self.result.row_keys(number, row)
            for number, row in enumerate((self.result.today, *self.result.rows))
        ]
        names = [name for name in rows[0] if name != "caught"]
        yield names
        yield from ([row[name] for name in names] for row in rows)

    def page(self) -> Iterator[Block]:
        context = self.context
        facts = [("Swept", "; ".join(self._ranges()))]
        if self.result.effective is not None:
            facts.append(
                ("Change", f"at {context.clock.full(self.result.effective)}, and scored from then")
            )
        facts.append(
            ("Result", f"{self.result.passed:,} of {counted(self.result.tried, 'candidate')} pass")
        )
        yield header(context, *facts)
        shown = self.result.rows[: self.top]
        yield self._table(shown)
        yield Facts(list(self._meanings()))
        if len(shown) < len(self.result.rows):
            yield Text(
                f"{len(self.result.rows)} rows are not beaten on every count; --top shows more."
            )
        if any(len(row.tuning.pool) > len(self.result.today.tuning.pool) for row in shown):
            yield Text(
                "A larger deck gets placeholder lands, new-land-1 and so on, for you to rename."
            )
        if any(len(row.tuning.pool) < len(self.result.today.tuning.pool) for row in shown):
            yield Text("A smaller deck drops the last lands of the pool.")
        if self.result.todays_faults:
            yield Text(
                f"Today's config does not pass: {listed(sorted(self.result.todays_faults))}.",
                "warning",
            )
        if culprit := self.result.culprit:
            yield Text(
                f"Nothing passes, and {culprit} is most to blame. {self._explained(culprit)}",
                "error",
            )
            columns = [Column("Constraint"), Column("Candidates that it stops", right=True)]
            yield Table(columns, [(name, f"{count:,}") for name, count in self.result.stopped_by()])

    def _table(self, shown: Sequence[Candidate]) -> Table:
        rows = [
            self._cells("today", self.result.today),
            *(self._cells(str(n), r) for n, r in enumerate(shown, 1)),
        ]
        columns = [Column(title, right=title != "Row") for title in rows[0]]
        return Table(columns, [list(row.values()) for row in rows])

    def _cells(self, name: str, row: Candidate) -> dict[str, str]:
        tuning, spell = row.tuning, self.context.world.units.spell
        cells = {
            "Row": name,
            "Window": spell(tuning.dock_window),
            "Gap": spell(tuning.gap),
            "Sockets": str(tuning.sockets),
            "Lands": str(len(tuning.pool)),
        }
        if list(self.result.sweep.origins) != [self.context.world.origin]:
            cells["Origin"] = time_of_day(row.origin)
        if row.worst_share is not None:
            cells["Share"] = percent(row.worst_share)
        return cells | {
            "Wait": spell(tuning.worst_case),
            "Distance": f"{row.distance:.2f}",
            "Empty": percent(row.empty_share),
        }

    def _meanings(self) -> Iterator[tuple[str, str]]:
        if "Origin" in self._cells("", self.result.today):
            yield "Origin", "the time of day, in UTC, at which the world begins"
        if self.result.players:
            yield "Share", "the dockings that the worst-off player catches; higher is better"
        elif not self.context.world.game:
            yield "Share", "add [[player]] tables, or --players FILE, to score by coverage"
        yield "Wait", "the longest for a missed land (F8); lower is better"
        yield "Distance", "how far the knobs move, as shares of today's; lower is better"
        yield "Empty", "the time that a socket stands empty, for reference"

    def _ranges(self) -> Iterator[str]:
        spell, sweep = self.context.world.units.spell, self.result.sweep
        for name, values, shown in (
            ("window", sweep.windows, spell),
            ("gap", sweep.gaps, spell),
            ("sockets", sweep.sockets, str),
            ("lands", sweep.decks, str),
        ):
            yield f"{name} {' to '.join(dict.fromkeys((shown(values[0]), shown(values[-1]))))}"
        if len(sweep.origins) > 1:
            yield f"{len(sweep.origins)} origins"

    def _explained(self, constraint: str) -> str:
        world = self.context.world
        least = dict(
            zip(("min_window", "min_gap"), floors(world, self.result.today.tuning), strict=True)
        )
        if constraint in least:
            floor = world.units.spell(least[constraint])
            return f"It is {floor}: lower it under [targets], or widen the range."
        return f"{RULES[constraint].summary} Widen a range, or see `tide rules {constraint}`."
