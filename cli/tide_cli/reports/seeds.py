from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, percent
from tide.planning.seeds.find import FoundSeeds
from tide_cli.render.blocks import Block, Column, Heading, Table, Text
from tide_cli.render.data import csv_seed
from tide_cli.reports.common import header
from tide_cli.reports.context import Context


@dataclass(frozen=True, slots=True)
class SeedsReport:
    context: Context
    found: FoundSeeds

    def json(self) -> Mapping[str, object]:
        return self.context.json(self.found)

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("seed",)
        yield from ((csv_seed(seed),) for seed in self.found.seeds)

    def page(self) -> Iterator[Block]:
        found = self.found
        yield header(self.context)
        if found.tried:
            figures = (Column(title, right=True) for title in ("Passed", "Of", "Rate"))
            rows = [(text, f"{n:,}", f"{of:,}", percent(n, of)) for text, n, of in found.conditions]
            yield Table([Column("Condition", wrap=True), *figures], rows)
        yield Heading(f"Found {counted(len(found.seeds), 'seed')} in {found.tried:,} tried")
        if found.seeds:
            yield Table([Column("Seed")], ((str(seed),) for seed in found.seeds))
        if found.hit_limit:
            yield Text("There may be more: raise --limit, or use --all.", "dim")
        elif not found.seeds:
            yield Text("Try a wider --range, or ease the condition with the lowest pass rate.")
