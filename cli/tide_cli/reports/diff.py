from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, some
from tide.config.world import World
from tide.planning.changes.concerns import CONCERNS, RULES, Concern
from tide.planning.changes.edits import KnobChange, PoolEdit
from tide.planning.changes.remedy import NoRemedy
from tide.planning.changes.timelines import Mismatch
from tide.planning.changes.verdict import Diff, last_bounds, no_remedy_words, remedy_words
from tide.schedule import Docking
from tide.schedule.epochs import period_at
from tide.source import Finding
from tide_cli.render.blocks import Block, Code, Column, Facts, Heading, Moment, Table, Text
from tide_cli.render.screen import Style
from tide_cli.reports.common import seed_range, socket_name, world_facts
from tide_cli.reports.context import Context, Opened
from tide_cli.reports.diff_effects import at_most, effects

_STYLES: dict[str, Style] = {
    "breaking": "error",
    "concerns": "warning",
    "same": "good",
    "safe": "good",
}


@dataclass(frozen=True, slots=True)
class DiffReport:
    context: Context
    new: Opened
    diff: Diff

    rules = RULES

    @property
    def breaking(self) -> bool:
        return self.diff.breaking

    @property
    def concerns(self) -> Sequence[Concern]:
        return self.diff.concerns

    @property
    def verdict(self) -> Text:
        return Text(self.diff.verdict, _STYLES[self.diff.status])

    @property
    def findings(self) -> list[Finding]:
        return self.diff.findings("<stdin>" if self.new.source == "-" else self.new.source)

    def json(self) -> Mapping[str, object]:
        return self.context.json(self.diff) | {"new_world": self.new.source}

    def csv(self) -> Iterator[Sequence[object]]:
        diff, parts = self.diff, self.diff.first_difference
        yield ("key", "old", "new")
        yield ("breaking", None, diff.breaking)
        yield ("first_difference", None, None if parts is None else Moment(parts))
        yield from ((key, _shown(old, ""), _shown(new, "")) for key, old, new in diff.knobs)
        before, after = last_bounds(self.context.world) or {}, last_bounds(diff.new) or {}
        for name in ("best_case", "round_length", "worst_case"):
            yield (name, before.get(name), after.get(name))

    def sheet(self) -> Iterator[Sequence[object]]:
        yield from self.csv()
        yield from ((f"concern: {each.kind}", None, each.message) for each in self.concerns)

    def summary(self) -> Iterator[str]:
        """For a job's log, beside findings that are meant for a code host."""
        yield self.diff.verdict

    def page(self) -> Iterator[Block]:
        yield self.verdict
        yield from self.details()

    def details(self) -> Iterator[Block]:
        diff, result = self.diff, self.diff.comparison
        if diff.concerns:
            shown, more = at_most(diff.concerns, "concern")
            yield Facts([(CONCERNS[concern.kind].label, concern.message) for concern in shown])
            yield from more
        yield self._header()
        if diff.knobs:
            yield self._edits()
        yield from effects(self.context, diff)
        if result.first_altered and result.first_altered != result.first_parting:
            yield Heading("The first docking that it rewrites")
            yield self._pair(result.first_altered)
        if diff.impact.cut_short:
            yield Heading("Dockings cut short")
            cut, more = at_most(diff.impact.cut_short, "docking")
            yield Facts([(diff.new.label(d.land), self._place(diff.new, d)) for d in cut])
            yield from more
        if result.first_parting:
            yield Heading("Where the schedules part, from now on")
            yield self._side_by_side()
        if isinstance(diff.remedy, NoRemedy):
            yield Text(no_remedy_words(diff.remedy), "strong")
        elif diff.remedy:
            yield Heading("To make the same edit without rewriting the past")
            yield Text(remedy_words(diff, diff.remedy))
            yield Code(diff.remedy.block, "toml")

    def _header(self) -> Facts:
        context = self.context
        now = context.clock.full(context.question.asked)
        if self.diff.lead:
            now += f" (with a lead of {context.world.units.spell(self.diff.lead)})"
        worlds = [*world_facts(context.opened, "Old"), *world_facts(self.new, "New")]
        return Facts([*worlds, ("Seed", self._seeds()), ("Now", now)])

    def _seeds(self) -> str:
        old, new = self.diff.comparison.seeds
        shown = str(old) if old == new else f"{old} in the old, {new} in the new"
        if (sample := self.diff.sample) is None:
            source = "the config" if self.context.world.seed == old else "--seed"
            return f"{shown} (from {source})"
        if len(sample) == 1:
            return f"a sample of only seed {shown}, since this deck is slow to deal"
        return f"{seed_range(sample)}; dockings are shown for {shown}"

    def _edits(self) -> Table:
        diff = self.diff
        pools = {edit.key: edit for edit in diff.pool_edits}
        told = {key for change in diff.redated for key in change.keys}
        rows = [
            self._knob_row(knob, pools.get(knob.key)) for knob in diff.knobs if knob.key not in told
        ]
        for was, now, _ in diff.redated:
            rows.append(("a change's at", self.context.clock.full(was), diff.new_clock.full(now)))
        return Table([Column(title, wrap=True) for title in ("Edited", "Old", "New")], rows)

    def _knob_row(self, knob: KnobChange, edit: PoolEdit | None) -> tuple[str, str, str]:
        if edit is None:
            return knob.key, _shown(knob.old), _shown(knob.new)
        old, new = (
            counted(len(pool), "land") if isinstance(pool, list) else "-"
            for pool in (knob.old, knob.new)
        )
        if knob.new is None:  # say what the change did, before it was taken out
            undone = edit._replace(added=edit.removed, removed=edit.added)
            return knob.key, f"{old}: {_pool_words(undone)}", new
        return knob.key, old, f"{new}: {_pool_words(edit)}"

    def _pair(self, parting: Mismatch) -> Facts:
        sides = zip(("Old", "New"), (self.context.world, self.diff.new), parting, strict=True)
        return Facts(
            [
                (side, f"{world.label(d.land)} {self._place(world, d)}" if d else "no such docking")
                for side, world, d in sides
            ]
        )

    def _place(self, world: World, docking: Docking) -> str:
        return (
            f"at socket {_socket(world, docking)}, {self.context.clock.full(docking.start)}, "
            f"for {self._stay(docking)}"
        )

    def _stay(self, docking: Docking) -> str:
        """On the old calendar, as all times are, so that the two sides can be compared."""
        return self.context.world.units.spell(docking.end - docking.start)

    def _side_by_side(self) -> Table:
        clock, result = self.context.clock, self.diff.comparison
        sides = ((self.context.world, result.old_timeline), (self.diff.new, result.new_timeline))
        cells: dict[tuple[int, int], list[str]] = {}
        names: dict[tuple[int, int], str] = {}
        for side, (world, dockings) in enumerate(sides):
            for d in dockings:
                names[d.start, d.socket] = _socket(world, d)
                cells.setdefault((d.start, d.socket), ["-", "-"])[side] = (
                    f"{world.label(d.land)}, {self._stay(d)}"
                )
        return Table(
            [
                Column(f"Docks{clock.in_titles}"),
                Column("Socket", right=True),
                Column("Old", wrap=True),
                Column(""),
                Column("New", wrap=True),
            ],
            [
                (clock.cell(start), names[start, socket], old, "=" if old == new else "!=", new)
                for (start, socket), (old, new) in sorted(cells.items())
            ],
        )


def _pool_words(edit: PoolEdit) -> str:
    lands = {"added": edit.added, "removed": edit.removed, "moved": edit.moved}
    return "; ".join(f"{verb} {some(lands[verb])}" for verb in lands if lands[verb])


def _socket(world: World, docking: Docking) -> str:
    return socket_name(period_at(world.periods, docking.start).tuning, docking.socket)


def _shown(value: object, absent: str = "-") -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return absent if value is None else str(value)
