"""`--expect-wins`: whether each win rate lies in a range, said above any other report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.simulation import ExpectedWins
from tide.archive.forecast.summary import Forecast
from tide.common.wording import share
from tide_cli.render.blocks import Block, Heading, Report, Text
from tide_cli.reports.archive.common import OpenedCards, interval


@dataclass(frozen=True, slots=True)
class GatedReport:
    report: Report
    expected: ExpectedWins
    worlds: Sequence[tuple[OpenedCards, Forecast]]

    title = "Card world simulation"

    @property
    def failure(self) -> str:
        """Why the gate is failed; empty if it is passed."""
        return " ".join(
            f"{opened.described} is won in {forecast.won:,} of {forecast.games:,} games "
            f"({share(forecast.win_rate.value)}), outside the expected {self._range}."
            for opened, forecast in self.worlds
            if not self.expected.holds_for(forecast)
        )

    def json(self) -> Mapping[str, object]:
        low, high = map(float, self.expected)
        gate = {"low": low, "high": high, "ok": not self.failure}
        return {**dict(self.report.json()), "expect_wins": gate}

    def csv(self) -> Iterable[Sequence[object]]:
        return self.report.csv()

    def page(self) -> Iterator[Block]:
        if self.failure:
            yield Heading(f"Failed: {self.failure}")
        else:
            which = "the win rate" if len(self.worlds) == 1 else "each win rate"
            yield Heading(f"Passed: {which} is within the expected {self._range}.")
        for opened, forecast in self.worlds:
            where = f" for {opened.described}" if len(self.worlds) > 1 else ""
            if self.expected.capped_games_decide_for(forecast):
                yield Text(
                    f"Capped games count as not won. If some were wins, the answer{where} would "
                    "change.",
                    "warning",
                )
            if self.expected.is_close_for(forecast):
                yield Text(
                    f"It is close{where}: the 95% interval is {interval(forecast.win_rate)}, so "
                    "other seeds could give the other answer. More --games narrow it.",
                    "warning",
                )
        yield from self.report.page()

    @property
    def _range(self) -> str:
        return " to ".join(f"{float(end):g}%" for end in self.expected)
