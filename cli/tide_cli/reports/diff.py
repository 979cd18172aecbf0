from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.config.world import World
from tide.planning.changes.compare import Comparison
from tide.planning.changes.diff import Diff, last_bounds
from tide.planning.changes.remedy import NoRemedy
from tide.planning.changes.timelines import Parting
from tide.planning.waits.dealing import SAMPLE_SEEDS
from tide.schedule import Docking
from tide.schedule.epochs import period_at
from tide_cli.render.blocks import Block, Code, Column, Facts, Heading, Table, Text
from tide_cli.reports.common import seed_range, socket_name
from tide_cli.reports.context import Context, Opened

_BOUNDS = {
    "best_case": "Shortest wait",
    "round_length": "Average wait (a round)",
    "worst_case": "Longest wait",
}


@dataclass(frozen=True, slots=True)
class DiffReport:
    context: Context
    new: Opened
    diff: Diff

    @property
    def result(self) -> Comparison:
        return self.diff.comparison

    def json(self) -> Mapping[str, object]:
        return self.context.json(self.diff) | {"new_world": self.new.source}

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("key", "old", "new")
        yield ("breaking", None, self.result.breaking)
        yield ("first_difference", None, self.result.first_difference)
        yield from ((key, _shown(old, ""), _shown(new, "")) for key, old, new in self.result.knobs)
        before, after = last_bounds(self.context.world) or {}, last_bounds(self.new.world) or {}
        yield from ((name, before.get(name), after.get(name)) for name in _BOUNDS)

    def page(self) -> Iterator[Block]:
        context, result = self.context, self.result
        lead = (
            f" (with a lead of {context.world.units.spell(self.diff.lead)})"
            if self.diff.lead
            else ""
        )
        yield Facts(
            [
                ("Old", context.opened.described),
                ("New", self.new.described),
                ("Seed", self._seeds()),
                ("Now", context.clock.full(context.asked) + lead),
            ]
        )
        yield Text(self._verdict(), "error" if result.breaking else "good")
        yield from (Text(caution, "warning") for caution in result.cautions)
        if result.knobs:
            yield Heading("What the edit changes")
            columns = [Column(title, wrap=True) for title in ("Key", "Old", "New")]
            yield Table(
                columns, [(key, _shown(old), _shown(new)) for key, old, new in result.knobs]
            )
            yield from self._figures()
        if result.first_altered and result.first_altered != result.first_parting:
            yield Heading("The first docking that it rewrites")
            yield self._pair(result.first_altered)
        if result.cut_short:
            yield Heading("Dockings cut short")
            yield from (Text(self._described(self.new.world, d)) for d in result.cut_short)
        if result.first_parting:
            yield Heading("The first docking that differs, from now on")
            yield self._pair(result.first_parting)
            yield self._side_by_side()
        yield from self._remedy()

    def _seeds(self) -> str:
        old, new = self.result.seeds
        shown = str(old) if old == new else f"{old} in the old, {new} in the new"
        if self.result.is_sampled:
            return f"{seed_range(SAMPLE_SEEDS)}; dockings are shown for {shown}"
        return f"{shown} ({'from the config' if self.context.world.seed == old else 'from --seed'})"

    def _verdict(self) -> str:
        result = self.result
        if result.breaking:
            return "Breaking: this edit alters dockings that have begun, or the round in flight."
        if not result.knobs and result.first_difference is None:
            return "No difference: the two configs mean the same."
        if result.first_difference is None:
            return "Safe: no docking changes from now on."
        parts = f"The schedules part at {self.context.clock.full(result.first_difference)}."
        if not result.is_live:
            return f"Safe: the old world is not live yet. {parts}"
        return f"Safe: only a scheduled change alters what docks. {parts}"

    def _figures(self) -> Iterator[Block]:
        worlds = (self.context.world, self.new.world)
        if all(world.tuning for world in worlds):
            last = (
                ", once every change is in force" if any(world.changes for world in worlds) else ""
            )
            yield Heading(f"The promise (F8), dock to dock{last}")
            yield Table(
                [Column("Wait"), Column("Old", right=True), Column("New", right=True)],
                [
                    (title, *(w.units.spell(getattr(w.periods[-1].tuning, name)) for w in worlds))
                    for name, title in _BOUNDS.items()
                ],
            )
        lost, gained = self.result.lost, self.result.gained
        if lost or gained:
            yield Heading("Guarantees")
            yield Facts(
                [*(("Lost", text) for text in lost), *(("Gained", text) for text in gained)]
            )

    def _pair(self, parting: Parting) -> Facts:
        sides = zip(("Old", "New"), (self.context.world, self.new.world), parting, strict=True)
        return Facts([(side, self._described(world, docking)) for side, world, docking in sides])

    def _described(self, world: World, docking: Docking | None) -> str:
        if docking is None:
            return "no such docking"
        return (
            f"{world.label(docking.land)} at socket {_socket(world, docking)}, "
            f"{self.context.clock.full(docking.start)}, for {self._stay(docking)}"
        )

    def _stay(self, docking: Docking) -> str:
        """On the old calendar, as all times are, so that the two sides can be compared."""
        return self.context.world.units.spell(docking.end - docking.start)

    def _side_by_side(self) -> Table:
        clock = self.context.clock
        sides = (
            (self.context.world, self.result.old_timeline),
            (self.new.world, self.result.new_timeline),
        )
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

    def _remedy(self) -> Iterator[Block]:
        remedy = self.result.remedy
        if isinstance(remedy, NoRemedy):
            yield Text(f"There is no safe change for this edit: {remedy.reason}.", "strong")
        elif remedy:
            where = f"before change {remedy.before}" if remedy.before else "at the end"
            how = "as a new epoch" if remedy.period.opens_epoch else "as the next round begins"
            yield Heading("To make the same edit safely")
            yield Text(
                f"Undo it, and add this block {where}. It takes effect "
                f"{self.context.clock.full(remedy.period.start)}, {how}, and must reach players "
                "before then."
            )
            yield Code(remedy.block, "toml")


def _socket(world: World, docking: Docking) -> str:
    return socket_name(period_at(world.periods, docking.start).tuning, docking.socket)


def _shown(value: object, absent: str = "-") -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return absent if value is None else str(value)
