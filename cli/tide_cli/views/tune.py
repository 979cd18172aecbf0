from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.config.rules import RULES
from tide.config.times import time_of_day
from tide.config.world import Player
from tide.planning.sweep import Sweep, floors
from tide.planning.tune import Candidate, blame
from tide.source.wording import counted, listed
from tide_cli.render.blocks import Block, Column, Facts, Table, Text
from tide_cli.subject import Subject
from tide_cli.views.common import header, world_keys
from tide_cli.wording import percent


@dataclass(frozen=True, slots=True)
class TuneReport:
    subject: Subject
    players: Sequence[Player]
    sweep: Sweep
    effective: int | None
    today: Candidate
    todays_faults: frozenset[str]
    rows: Sequence[Candidate]
    passed: int
    rejected: Counter[frozenset[str]]
    top: int
    interrupted: bool

    @property
    def tried(self) -> int:
        return self.passed + self.rejected.total()

    @property
    def culprit(self) -> str | None:
        return blame(self.rejected) if self.rejected and not self.rows else None

    def json(self) -> Mapping[str, object]:
        return world_keys(self.subject) | {
            "t": self.subject.now,
            "effective": self.effective,
            "players": [player.name for player in self.players],
            "tried": self.tried,
            "passed": self.passed,
            "rejected": dict(self._stopped_by()),
            "blame": self.culprit,
            "today": self._keys(0, self.today),
            "rows": [self._keys(number, row) for number, row in enumerate(self.rows, 1)],
            "interrupted": self.interrupted,
        }

    def csv(self) -> Iterator[Sequence[object]]:
        rows = [self._keys(number, row) for number, row in enumerate((self.today, *self.rows))]
        names = [name for name in rows[0] if name != "caught"]
        yield names
        yield from ([row[name] for name in names] for row in rows)

    def page(self) -> Iterator[Block]:
        subject = self.subject
        facts = [("Swept", "; ".join(self._ranges()))]
        if self.effective is not None:
            facts.append(
                ("Change", f"at {subject.clock.full(self.effective)}, and scored from then")
            )
        facts.append(("Result", f"{self.passed:,} of {counted(self.tried, 'candidate')} pass"))
        yield header(subject, *facts)
        shown = self.rows[: self.top]
        yield self._table(shown)
        yield Facts(list(self._meanings()))
        if len(shown) < len(self.rows):
            yield Text(f"{len(self.rows)} rows are not beaten on every count; --top shows more.")
        if any(len(row.tuning.pool) > len(self.today.tuning.pool) for row in shown):
            yield Text(
                "A larger deck gets placeholder lands, new-land-1 and so on, for you to rename."
            )
        if any(len(row.tuning.pool) < len(self.today.tuning.pool) for row in shown):
            yield Text("A smaller deck drops the last lands of the pool.")
        if self.todays_faults:
            yield Text(
                f"Today's config does not pass: {listed(sorted(self.todays_faults))}.", "warning"
            )
        if culprit := self.culprit:
            yield Text(
                f"Nothing passes, and {culprit} is most to blame. {self._explained(culprit)}",
                "error",
            )
            columns = [Column("Constraint"), Column("Candidates that it stops", right=True)]
            yield Table(columns, [(name, f"{count:,}") for name, count in self._stopped_by()])

    def _table(self, shown: Sequence[Candidate]) -> Table:
        rows = [
            self._cells("today", self.today),
            *(self._cells(str(n), r) for n, r in enumerate(shown, 1)),
        ]
        columns = [Column(title, right=title != "Row") for title in rows[0]]
        return Table(columns, [list(row.values()) for row in rows])

    def _cells(self, name: str, row: Candidate) -> dict[str, str]:
        tuning, spell = row.tuning, self.subject.world.units.spell
        cells = {
            "Row": name,
            "Window": spell(tuning.dock_window),
            "Gap": spell(tuning.gap),
            "Sockets": str(tuning.sockets),
            "Lands": str(len(tuning.pool)),
        }
        if list(self.sweep.origins) != [self.subject.world.origin]:
            cells["Origin"] = time_of_day(row.origin)
        if row.worst_share is not None:
            cells["Share"] = percent(row.worst_share)
        return cells | {
            "Wait": spell(tuning.worst_case),
            "Distance": f"{row.distance:.2f}",
            "Empty": percent(row.empty_share),
        }

    def _meanings(self) -> Iterator[tuple[str, str]]:
        if "Origin" in self._cells("", self.today):
            yield "Origin", "the time of day, in UTC, at which the world begins"
        if self.players:
            yield "Share", "the dockings that the worst-off player catches; higher is better"
        elif not self.subject.world.game:
            yield "Share", "add [[player]] tables, or --players FILE, to score by coverage"
        yield "Wait", "the longest for a missed land (F8); lower is better"
        yield "Distance", "how far the knobs move, as shares of today's; lower is better"
        yield "Empty", "the time that a socket stands empty, for reference"

    def _keys(self, number: int, row: Candidate) -> dict[str, object]:
        tuning = row.tuning
        return {
            "row": number,
            "dock_window": tuning.dock_window,
            "gap": tuning.gap,
            "sockets": tuning.sockets,
            "deck_size": len(tuning.pool),
            "origin": row.origin,
            "takes_effect": row.takes_effect,
            "worst_share": row.worst_share,
            "worst_case": tuning.worst_case,
            "distance": row.distance,
            "empty_share": row.empty_share,
            "total": row.total if self.players else None,
            "caught": row.caught,
        }

    def _ranges(self) -> Iterator[str]:
        spell, sweep = self.subject.world.units.spell, self.sweep
        for name, values, shown in (
            ("window", sweep.windows, spell),
            ("gap", sweep.gaps, spell),
            ("sockets", sweep.sockets, str),
            ("lands", sweep.decks, str),
        ):
            yield f"{name} {' to '.join(dict.fromkeys((shown(values[0]), shown(values[-1]))))}"
        if len(sweep.origins) > 1:
            yield f"{len(sweep.origins)} origins"

    def _stopped_by(self) -> list[tuple[str, int]]:
        counts: Counter[str] = Counter()
        for constraints, count in self.rejected.items():
            counts.update(dict.fromkeys(sorted(constraints), count))
        return counts.most_common()

    def _explained(self, constraint: str) -> str:
        world = self.subject.world
        least = dict(zip(("min_window", "min_gap"), floors(world, self.today.tuning), strict=True))
        if constraint in least:
            floor = world.units.spell(least[constraint])
            return f"It is {floor}: lower it under [targets], or widen the range."
        return f"{RULES[constraint].summary} Widen a range, or see `tide rules {constraint}`."
