"""Several worlds on the same seeds, a row each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text
from tide_cli.reports.archive.common import (
    interval,
    numbers,
    player_words,
    share,
    shared_choices,
    short_names,
    terms,
)
from tide_cli.reports.archive.forecast import ForecastReport

_COUNTS = ("games", "won", "lost", "capped")


@dataclass(frozen=True, slots=True)
class WorldsReport:
    worlds: Sequence[ForecastReport]

    def json(self) -> Mapping[str, object]:
        return {"worlds": [world.json() for world in self.worlds]}

    def csv(self) -> Iterator[Sequence[object]]:
        yield "world", "policy", *_COUNTS, "win_rate", "low", "high", "exploits", "turns", "hp"
        for world in self.worlds:
            forecast = world.forecast
            yield (
                world.opened.source,
                forecast.policy,
                *(getattr(forecast, count) for count in _COUNTS),
                *forecast.win_rate,
                len(forecast.exploits),
                *(each.mean if each else None for each in (forecast.turns, forecast.hp)),
            )

    def page(self) -> Iterator[Block]:
        opened = [world.opened for world in self.worlds]
        rows = list(
            zip(short_names(opened), (world.forecast for world in self.worlds), strict=True)
        )
        hardest, *_, easiest = sorted(rows, key=lambda row: row[1].won)
        first = rows[0][1]
        least, most = (share(forecast.win_rate.value) for _, forecast in (hardest, easiest))
        wins = f"from {least} in {hardest[0]} to {most} in {easiest[0]}"
        if hardest[1].won == easiest[1].won:
            wins = f"{most} in each world"
        yield Heading(f"{player_words(first)} wins {wins}.")
        yield Facts([*terms(first), *shared_choices(opened)])
        titles = numbers("Wins", "95% interval", "Capped", "Loops", "Turns", "Hp")
        yield Table(
            [Column("World", wrap=True), *titles],
            [
                (
                    name,
                    share(forecast.win_rate.value),
                    interval(forecast.win_rate),
                    f"{forecast.capped:,}",
                    f"{len(forecast.exploits):,}",
                    *(
                        f"{each.mean:.1f}" if each else "-"
                        for each in (forecast.turns, forecast.hp)
                    ),
                )
                for name, forecast in rows
            ],
        )
        advice = (
            ""
            if first.policy == "search"
            else " One bot suits some worlds better than others: try --ladder."
        )
        yield Text(
            "A capped game counts as not won. Loops counts the games with an exploit. Turns and hp "
            f"are means at the end of a game.{advice}",
            "dim",
        )
