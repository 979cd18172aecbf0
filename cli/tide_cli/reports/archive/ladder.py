"""Win rates from novice to expert, for one world or for several."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.ladder import Ladder
from tide.archive.forecast.summary import Forecast
from tide.common.wording import share
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text, numbers
from tide_cli.reports.archive.common import OpenedCards, interval, shared_choices, short_names

_COLUMNS = ("policy", "mistakes", "games", "won", "lost", "capped")


@dataclass(frozen=True, slots=True)
class LadderReport:
    worlds: Sequence[OpenedCards]
    ladders: Sequence[Ladder]

    def json(self) -> Mapping[str, object]:
        worlds = [opened.json() | ladder.json_keys() for opened, ladder in self._pairs()]
        return worlds[0] if len(worlds) == 1 else {"worlds": worlds}

    def csv(self) -> Iterator[Sequence[object]]:
        yield "world", "level", *_COLUMNS, "win_rate", "low", "high"
        for opened, ladder in self._pairs():
            for level, forecast in ladder.rungs:
                counts = (getattr(forecast, column) for column in _COLUMNS)
                yield opened.source, level, *counts, *forecast.win_rate

    def page(self) -> Iterator[Block]:
        rungs = self.ladders[0].rungs
        novice, expert = (
            _range_of([ladder.rungs[at].forecast for ladder in self.ladders]) for at in (0, -1)
        )
        yield Heading(f"A novice wins {novice}, and an expert {expert}.")
        seeds = ("Seeds", f"from {rungs[0].forecast.seeds[0]}")
        if len(self.ladders) == 1:
            yield Facts([("World", self.worlds[0].described), seeds])
            titles = numbers("Wins", "95% interval", "Games", "Capped")
            yield Table([Column("Level"), Column("Bot", wrap=True), *titles], self._levels())
        else:
            bots = [(level.title(), f"{_bot(f)}, {f.games:,} games") for level, f in rungs]
            yield Facts([seeds, *shared_choices(self.worlds), *bots])
            titles = numbers(*(rung.level.title() for rung in rungs), "Capped")
            yield Table([Column("World", wrap=True), *titles], self._worlds())
        yield Text(
            "The levels are bots, and have not been matched to real players. A capped game counts "
            "as not won.",
            "dim",
        )

    def _pairs(self) -> Iterator[tuple[OpenedCards, Ladder]]:
        return zip(self.worlds, self.ladders, strict=True)

    def _levels(self) -> Iterator[Sequence[str]]:
        for level, forecast in self.ladders[0].rungs:
            wins = share(forecast.win_rate.value), interval(forecast.win_rate)
            yield (
                level.title(),
                _bot(forecast),
                *wins,
                f"{forecast.games:,}",
                f"{forecast.capped:,}",
            )

    def _worlds(self) -> Iterator[Sequence[str]]:
        for name, ladder in zip(short_names(self.worlds), self.ladders, strict=True):
            wins = (share(rung.forecast.win_rate.value) for rung in ladder.rungs)
            yield name, *wins, f"{ladder.capped:,}"


def _bot(forecast: Forecast) -> str:
    mistakes = f", {forecast.mistakes:.0%} random moves" if forecast.mistakes else ""
    return forecast.policy + mistakes


def _range_of(forecasts: Sequence[Forecast]) -> str:
    rates = sorted(forecast.win_rate.value for forecast in forecasts)
    return " to ".join(dict.fromkeys((share(rates[0]), share(rates[-1]))))
