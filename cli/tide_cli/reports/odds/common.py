"""What the parts of the report on odds share: words for chances and for lengths of time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, percent
from tide.planning.waits.odds.answer import Chance, Lengths, Odds, Percentile
from tide_cli.render.blocks import Bin, Block, Column, Histogram, Table, Text
from tide_cli.reports.bars import bars, round_edges
from tide_cli.reports.context import Context

_MOST_BARS = 10
_MOST_EXACT_BARS = 15


def share(part: float) -> str:
    return percent(part, decimals=1)


def interval(chance: Chance) -> str:
    if chance.fair in (0, 1):
        return "proved"
    return f"{percent(chance.low, decimals=2)} to {percent(chance.high, decimals=2)}"


@dataclass(frozen=True)
class Part:
    """One of the four answers. Its `headline` can be quoted, and its `details` follow that."""

    context: Context
    odds: Odds

    def spell(self, duration: int) -> str:
        return self.context.world.units.spell(duration)

    def about(self, duration: int) -> str:
        """Rounded up, to no finer than a sample can tell."""
        hour = self.context.world.units.hour
        step = hour if duration >= 24 * hour else 60 if duration >= hour == 3600 else 1
        return self.spell(-(-duration // step) * step)

    @property
    def who(self) -> str | None:
        request = self.odds.request
        return "a regular" if request.log else request.player.name if request.player else None

    @property
    def in_this_tuning(self) -> str:
        """A guarantee does not reach across a change."""
        return " within this tuning" if len(self.context.world.periods) > 1 else ""

    def promise(self, worst_case: int | None, never: str) -> str:
        if worst_case is None:
            return "Nothing is guaranteed: a player can miss any docking."
        return f"Guaranteed{self.in_this_tuning}: {never} more than {self.spell(worst_case)}."

    def chances(self, rows: Sequence[tuple[str, Chance | None]]) -> Iterator[Block]:
        shown = [(name, chance) for name, chance in rows if chance and chance.measured is not None]
        if not shown:
            return
        titles = ["Measured", "95% interval"]
        if any(chance.fair is not None for _, chance in shown):
            titles.append("Fair shuffle")
        cells = [
            (name, percent(chance.measured or 0, decimals=2), interval(chance), _fair(chance))[
                : len(titles) + 1
            ]
            for name, chance in shown
        ]
        yield Table([Column("Chance", wrap=True), *(Column(t, right=True) for t in titles)], cells)
        verdicts = {chance.agrees for _, chance in shown if chance.fair not in (None, 0, 1)}
        if verdicts:
            agree = "They agree."
            if False in verdicts:
                agree = (
                    "They disagree: go by the measured figure. The game's shuffle may be the "
                    "cause (see --fairness), though 1 interval in 20 also misses by chance."
                )
            yield Text(
                "Measured is with the game's own shuffle; fair is exact, for a perfect one. "
                + agree
            )

    def within_contract(self, chance: Chance | None, event: str) -> str:
        game = self.context.world.game
        if game is None or self.odds.interrupted:
            return ""
        contract = f"the contract of {counted(game.contract_days, 'day')}"
        if chance is None or chance.measured is None:
            return f" Runs were not sampled: {contract} holds too many dockings."
        if len(self.context.world.periods) > 1:
            contract += ", if this tuning held throughout"
        runs = f"{counted(self.odds.runs, 'run')} sampled"
        how_many = {0.0: f"none of {runs}", 1.0: f"all {runs}"}.get(chance.measured)
        return f" Within {contract}, {event} in {how_many or f'{share(chance.measured)} of runs'}."

    def percentiles(self, title: str, lengths: Lengths) -> Iterator[Block]:
        if lengths.longest is None:
            return
        longest = ("over " if lengths.is_cut_off else "") + self.spell(lengths.longest)
        rows = [
            ("Half are within", *self._cells(lengths.median)),
            ("95% are within", *self._cells(lengths.p95)),
            ("Longest seen", longest, ""),
        ]
        columns = [Column(title, right=True) for title in ("Measured", "95% interval")]
        yield Table([Column(title), *columns], rows)
        if lengths.unfinished >= 0.2:
            end = "the player's last logout" if self.odds.request.log else "the sample's end"
            yield Text(
                f"Of these, {share(lengths.unfinished)} were still running at {end}. Each counts "
                "for as long as it was followed, so the longer figures are the less sure."
            )

    def chart(self, title: str, lengths: Lengths, mark: int | None = None) -> Iterator[Block]:
        """A long thin tail shares one last bar. A bar ends at the `mark`."""
        curve, units = lengths.curve, self.context.world.units
        if not curve.ends:
            return
        shortest, longest = curve.percentile(0) or 0, max(curve.ends[-1], 0)
        bulk = curve.percentile(0.99) or longest
        edges: Iterable[int] = curve.ends
        exact = curve.width == 1 and len(curve.ends) <= _MOST_EXACT_BARS
        if not exact:
            *edges, _ = round_edges(shortest, bulk, units, most_bars=_MOST_BARS)
            edges = [*edges, longest]
            if mark is not None and shortest <= mark < longest:
                edges.append(mark)
        shown = bars(sorted(set(edges)), curve.share_up_to, units, exact=exact, show=share)
        if (beyond := 1 - curve.so_far[-1]) > 0:
            shown.append(Bin("longer", beyond, share(beyond), "100%"))
        yield Histogram(title, shown)

    def _cells(self, percentile: Percentile) -> tuple[str, str]:
        if percentile.value is None:
            return "not reached", ""
        value, low, high = (None if each is None else self.about(each) for each in percentile)
        if low is None or low == high:
            return str(value), low or ""
        return str(value), f"{low} to {high}" if high else f"{low} or more"


def _fair(chance: Chance) -> str:
    if chance.fair is None:
        return ""
    fair = percent(float(chance.fair), decimals=2)
    return fair if chance.fair in (0, 1) else f"{fair} ({chance.fair})"
