"""Win rates from novice to expert, for one world, for several, or against variants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.difference import Difference
from tide.archive.forecast.ladder import Ladder, Ladders
from tide.archive.forecast.summary import Forecast
from tide.common.wording import percent, share
from tide_cli.render.blocks import (
    Block,
    Column,
    Curve,
    Facts,
    Heading,
    Point,
    Series,
    Table,
    TableNote,
    Text,
    numbers,
)
from tide_cli.reports.archive.common import (
    OpenedCards,
    interval,
    shared_choices,
    short_names,
    win_rates,
)
from tide_cli.reports.archive.comparison import CHANGE_COLUMNS, change_cells, wins_in_words

_COLUMNS = ("policy", "mistakes", "games", "won", "lost", "capped")
_NOT_PEOPLE = Text(
    "The levels are bots, and have not been matched to real players. A capped game counts as not "
    "won.",
    "dim",
)


@dataclass(frozen=True, slots=True)
class LadderReport:
    worlds: Sequence[OpenedCards]
    ladders: Sequence[Ladder]

    title = "Card world ladder"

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
            yield win_rates("Level", ((level.title(), forecast) for level, forecast in rungs))
        else:
            bots = [(level.title(), f"{_bot(f)}, {f.games:,} games") for level, f in rungs]
            yield Facts([seeds, *shared_choices(self.worlds), *bots])
            titles = numbers(*(rung.level.title() for rung in rungs), "Capped")
            yield Table([Column("World", wrap=True), *titles], self._worlds())
            yield _ladders(short_names(self.worlds), self.ladders)
        yield _NOT_PEOPLE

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


@dataclass(frozen=True, slots=True)
class LadderComparisonReport:
    """The first of `worlds` is the base, and the rest are its variants."""

    worlds: Sequence[OpenedCards]
    result: Ladders

    title = "Card world ladder"

    def json(self) -> Mapping[str, object]:
        base, *variants = (
            opened.json() | ladder.json_keys()
            for opened, ladder in zip(self.worlds, self.result.ladders, strict=True)
        )
        comparisons = [
            {
                "variant": {**variant, "no_passive": self.worlds[number].lost_passive},
                "differences": [{"level": at, **d.to_dict()} for at, d in self._levels(number)],
            }
            for number, variant in enumerate(variants, 1)
        ]
        return {**base, "comparisons": comparisons}

    def csv(self) -> Iterator[Sequence[object]]:
        yield "variant", "level", "base_wins", "variant_wins", "value", "low", "high", "verdict"
        for number, opened in enumerate(self.worlds[1:], 1):
            for level, difference in self._levels(number):
                base, variant, change = difference.wins
                yield opened.described, level, base, variant, *change, difference.verdicts.wins

    def page(self) -> Iterator[Block]:
        base, *variants = self.worlds
        names = [f"Variant {n}" for n in range(1, len(self.worlds))]
        names = ["Variant"] if len(variants) == 1 else names
        yield Heading(" ".join(self._answer(n, name) for n, name in enumerate(names, 1)))
        rungs = self.result.ladders[0].rungs
        first, last = rungs[0].forecast, rungs[-1].forecast
        games = f"{first.games:,} a level, from seed {first.seeds[0]}"
        games += f"; {last.games:,} for the expert" if last.games != first.games else ""
        edits = [(name, each.beside(base)) for name, each in zip(names, variants, strict=True)]
        yield Facts([("Base", base.described), *edits, ("Games", games)])
        rows: list[Sequence[str] | TableNote] = []
        for number, name in enumerate(names, 1):
            rows += [TableNote(name, divides=True)] if len(names) > 1 else []
            for level, difference in self._levels(number):
                wins, verdict = difference.wins, difference.verdicts.wins
                rates = share(wins.base), share(wins.variant)
                rows.append((level.title(), *rates, *change_cells(wins, verdict, 100)))
        yield Table([Column("Level"), *numbers("Base", "Variant"), *CHANGE_COLUMNS], rows)
        yield _ladders(["Base", *names], self.result.ladders)
        yield _NOT_PEOPLE

    def _answer(self, number: int, name: str) -> str:
        verdicts = [(level, each.verdicts.wins) for level, each in self._levels(number)]
        found = wins_in_words(verdicts, "as") or "shows no clear change in wins at any level"
        return f"In {'the variant' if name == 'Variant' else name.lower()}, the bot {found}."

    def _levels(self, number: int) -> Iterator[tuple[str, Difference]]:
        levels = (rung.level for rung in self.result.ladders[0].rungs)
        return zip(levels, self.result.differences[number - 1], strict=True)


def _ladders(names: Sequence[str], ladders: Sequence[Ladder]) -> Curve:
    def points(ladder: Ladder) -> Iterator[Point]:
        for place, (level, forecast) in enumerate(ladder.rungs):
            rate = forecast.win_rate
            yield Point(level.title(), place, rate.value, share(rate.value), rate[1:])

    series = [Series(name, [*points(each)]) for name, each in zip(names, ladders, strict=True)]
    return Curve("Level", "Games won", series, percent, y_unit=0.01, in_text=False)


def _bot(forecast: Forecast) -> str:
    mistakes = f", {forecast.mistakes:.0%} random moves" if forecast.mistakes else ""
    return forecast.policy + mistakes


def _range_of(forecasts: Sequence[Forecast]) -> str:
    rates = sorted(forecast.win_rate.value for forecast in forecasts)
    return " to ".join(dict.fromkeys((share(rates[0]), share(rates[-1]))))
