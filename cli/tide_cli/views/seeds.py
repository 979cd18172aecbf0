from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tide.planning.conditions import Condition
from tide.source.wording import counted
from tide_cli.render.blocks import Block, Column, Heading, Table, Text
from tide_cli.render.data import csv_seed
from tide_cli.subject import Subject
from tide_cli.views.common import header, world_keys
from tide_cli.wording import percent


@dataclass(slots=True)
class Haul:
    """A search so far. Each condition, by its place, `passed` so many of the first `sampled`."""

    seeds: "array[int]" = field(default_factory=lambda: array("Q"))
    tried: int = 0
    sampled: Counter[int] = field(default_factory=Counter)
    passed: Counter[int] = field(default_factory=Counter)
    hit_limit: bool = False


@dataclass(frozen=True, slots=True)
class SeedsReport:
    subject: Subject
    conditions: Sequence[Condition]
    haul: Haul
    interrupted: bool

    def json(self) -> Mapping[str, object]:
        rates = [{"condition": text, "passed": n, "of": of} for text, n, of in self._rates()]
        return world_keys(replace(self.subject, seed=None)) | {
            "t": self.subject.now,
            "tried": self.haul.tried,
            "conditions": rates,
            "interrupted": self.interrupted,
            "seeds": map(str, self.haul.seeds),
        }

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("seed",)
        yield from ((csv_seed(seed),) for seed in self.haul.seeds)

    def page(self) -> Iterator[Block]:
        haul = self.haul
        yield header(replace(self.subject, seed=None))
        if haul.sampled:
            figures = (Column(title, right=True) for title in ("Passed", "Of", "Rate"))
            rows = [(text, f"{n:,}", f"{of:,}", percent(n, of)) for text, n, of in self._rates()]
            yield Table([Column("Condition", wrap=True), *figures], rows)
        yield Heading(f"Found {counted(len(haul.seeds), 'seed')} in {haul.tried:,} tried")
        if haul.seeds:
            yield Table([Column("Seed")], ((str(seed),) for seed in haul.seeds))
        if haul.hit_limit:
            yield Text("There may be more: raise --limit, or use --all.", "dim")
        elif not haul.seeds:
            yield Text("Try a wider --range, or ease the condition with the lowest pass rate.")

    def _rates(self) -> Iterator[tuple[str, int, int]]:
        for place, condition in enumerate(self.conditions):
            yield condition.text, self.haul.passed[place], self.haul.sampled[place]
