"""Two worlds on the same seeds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.summary import Difference, Shift
from tide.archive.logs.fingerprint import fingerprint
from tide.common.wording import counted, listed
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text
from tide_cli.reports.archive.forecast import GAME_COLUMNS, ForecastReport, game_cells


@dataclass(frozen=True, slots=True)
class ComparisonReport:
    base: ForecastReport
    variant: ForecastReport
    difference: Difference

    def json(self) -> Mapping[str, object]:
        difference = {
            key: {"base": value.base, "variant": value.variant, **value.change._asdict()}
            if isinstance(value, Shift)
            else value
            for key, value in self.difference._asdict().items()
        }
        variant = {**self.variant.json(), "no_passive": self.variant.opened.lost_passive}
        return {**self.base.json(), "variant": variant, "difference": difference}

    def csv(self) -> Iterator[Sequence[object]]:
        yield "seed", "policy", *GAME_COLUMNS, *(f"variant_{name}" for name in GAME_COLUMNS)
        base, variant = self.base.forecast, self.variant.forecast
        for old, new in zip(base.outcomes, variant.outcomes, strict=True):
            yield old.seed, base.policy, *game_cells(old), *game_cells(new)

    def page(self) -> Iterator[Block]:
        base, variant, difference = self.base, self.variant, self.difference
        changed = fingerprint(base.opened.world).changed_parts(fingerprint(variant.opened.world))
        yield Facts(
            [
                ("Base", base.opened.described),
                ("Variant", variant.opened.described),
                ("Changed", listed(changed) if changed else "nothing that bears on play"),
                *base.terms(),
            ]
        )
        yield Heading(f"The variant against the base, with the {base.forecast.policy} policy")
        titles = "Base", "Variant", "Change", "95% interval"
        yield Table(
            [Column("Measure"), *(Column(t, right=True) for t in titles), Column("Verdict")],
            self._rows(),
        )
        yield Text(
            f"The base alone wins {counted(difference.won_only_in_base, 'seed')}, and the variant "
            f"alone {difference.won_only_in_variant:,}. Turns and hp are means over the "
            f"{counted(difference.finished_pairs, 'seed')} finished in both. A change is unclear "
            "when its interval includes 0; more --games narrow it."
        )
        yield Facts([("Base", base.totals()), ("Variant", variant.totals())])
        yield from base.losses("Losses in the base")
        yield from variant.losses("Losses in the variant")
        yield from base.stalls("Capped in the base")
        yield from variant.stalls("Capped in the variant")

    def _rows(self) -> Iterator[Sequence[str]]:
        difference = self.difference
        yield _row("Wins in 100", difference.wins, scale=100)
        if difference.turns and difference.hp:
            yield _row("Turns ended", difference.turns)
            yield _row("Hp at the end", difference.hp)


def _row(title: str, shift: Shift, scale: int = 1) -> Sequence[str]:
    base, variant = (f"{scale * mean:.2f}" for mean in (shift.base, shift.variant))
    change, low, high = (f"{scale * number:+.2f}" for number in shift.change)
    verdict = "higher" if shift.change.low > 0 else "lower" if shift.change.high < 0 else "unclear"
    if not any(shift.change):
        verdict = "same"
    return title, base, variant, change, f"{low} to {high}", verdict
