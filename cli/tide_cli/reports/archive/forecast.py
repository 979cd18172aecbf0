"""What many games of one world add up to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.outcome import Outcome, RecallReason
from tide.archive.forecast.summary import PERCENTILES, Forecast
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text
from tide_cli.reports.archive.common import (
    LOSS_CAUSES,
    Opened,
    card_names,
    interval,
    numbers,
    player_words,
    share,
    terms,
)
from tide_cli.reports.archive.narration import PICKS
from tide_cli.reports.archive.troubles import troubles

GAME_COLUMNS = ("result", "cause", "act", "turns", "hp", "actions")

_TRIGGERS = {
    "played": "played",
    "onEndOfTurn": "at the turn's end",
    "onDiscarded": "discarded",
    "onCleared": "cleared",
    "onPartialClear": "hit",
}


def game_cells(game: Outcome) -> Sequence[object]:
    result, cause = ("capped", game.stall.kind) if game.stall else (game.status, game.cause)
    return result, cause, game.act, game.turns, game.hp, game.actions


@dataclass(frozen=True, slots=True)
class ForecastReport:
    opened: Opened
    forecast: Forecast
    details: bool = False

    def json(self) -> Mapping[str, object]:
        return self.opened.json() | self.forecast.json_keys()

    def csv(self) -> Iterator[Sequence[object]]:
        yield "seed", "policy", *GAME_COLUMNS
        for game in self.forecast.outcomes:
            yield game.seed, self.forecast.policy, *game_cells(game)

    def page(self) -> Iterator[Block]:
        forecast, rate = self.forecast, self.forecast.win_rate
        yield Heading(
            f"{player_words(forecast)} wins {share(rate.value)} (95% interval: {interval(rate)})."
        )
        result = " ".join([self.totals(), *self._means()])
        yield Facts([("World", self.opened.described), *terms(forecast), ("Result", result)])
        yield self.acts("Games")
        yield from troubles(self.opened, forecast)
        yield from self._cards()
        if forecast.turns and self.details:
            yield self._lengths()
            yield self._hazards()
            yield from self._recalls()

    def totals(self) -> str:
        forecast = self.forecast
        return f"Won {forecast.won:,}, lost {forecast.lost:,}, capped {forecast.capped:,}."

    def _means(self) -> Iterator[str]:
        turns, hp = self.forecast.turns, self.forecast.hp
        if turns:
            left = f", {hp.mean:.1f} hp left" if hp else ""
            yield f"On average {turns.mean:.1f} turns{left}."

    def acts(self, title: str) -> Table:
        acts = self.forecast.acts
        lost = {(cause, act): games for cause, act, games in self.forecast.losses}
        rows = {"Reached": [act.reached for act in acts], "Cleared": [act.cleared for act in acts]}
        for cause, words in LOSS_CAUSES.items():
            if any(counts := [lost.get((cause, act.act), 0) for act in acts]):
                rows[f"Lost: {words}"] = counts
        return Table(
            [Column(title, wrap=True), *numbers(*(f"Act {act.act + 1}" for act in acts))],
            [(words, *(f"{count:,}" for count in counts)) for words, counts in rows.items()],
        )

    def _cards(self) -> Iterator[Block]:
        forecast, world = self.forecast, self.opened.world
        yield Table(
            [Column("Player card", wrap=True), *numbers("Offered", "Picked", "Given", "Played")],
            [
                (
                    world.name_of(row.card),
                    *(f"{n:,}" if row.offered else "-" for n in (row.offered, row.picked)),
                    f"{row.given:,}" if row.given else "-",
                    f"{row.played:,}",
                )
                for row in forecast.cards
            ],
        )
        if never := forecast.never_played:
            advice = "" if forecast.policy == "search" else " Try --policy search."
            yield Text(
                f"This policy never played {card_names(never, world)}, so these games do not show "
                f"what {'it' if len(never) == 1 else 'they'} can do.{advice}",
                "warning",
            )

    def _lengths(self) -> Table:
        measures = {"Turns ended": self.forecast.turns, "Hp at the end": self.forecast.hp}
        rows = [
            (
                title,
                f"{each.games:,}",
                f"{each.mean:.1f}",
                *map(str, (each.least, *each.percentiles.values(), each.most)),
            )
            for title, each in measures.items()
            if each
        ]
        titles = numbers("Games", "Mean", "Least", *(f"{p}%" for p in PERCENTILES), "Most")
        return Table([Column("Measure"), *titles], rows)

    def _hazards(self) -> Table:
        return Table(
            [Column("Hazard", wrap=True), *numbers("Met", "A game", "Cleared", "Discarded")],
            [
                (
                    self.opened.world.name_of(row.hazard),
                    *self._often(row.met),
                    share(row.clear_rate),
                    share(row.discard_rate),
                )
                for row in self.forecast.hazards
            ],
        )

    def _recalls(self) -> Iterator[Block]:
        forecast = self.forecast
        if not forecast.recalls:
            yield Text("No discard was ever recalled.")
            return
        kinds = forecast.times_recalled(lambda row: (row.card, _kind_of(row.reason)))
        titles = "By passive", "By hazards", "By cards"
        yield Table(
            [Column("Card recalled", wrap=True), *numbers("Times", "A game", *titles)],
            [
                (
                    self.opened.world.name_of(card),
                    *self._often(times),
                    *(f"{kinds[card, kind]:,}" for kind in titles),
                )
                for card, times in forecast.times_recalled(lambda row: row.card).most_common()
            ],
        )
        yield Table(
            [Column("Recalled by", wrap=True), Column("Picks"), *numbers("Times", "A game")],
            [
                (self._reason_words(reason), PICKS[reason.source], *self._often(times))
                for reason, times in forecast.times_recalled(lambda row: row.reason).most_common()
            ],
        )

    def _reason_words(self, reason: RecallReason) -> str:
        if reason.by is None:
            return "The passive"
        return f"{self.opened.world.name_of(reason.by)}, {_TRIGGERS[reason.trigger]}"

    def _often(self, times: int) -> tuple[str, str]:
        return f"{times:,}", f"{self.forecast.in_a_finished_game(times):.2f}"


def _kind_of(reason: RecallReason) -> str:
    if reason.by is None:
        return "By passive"
    return "By cards" if reason.trigger == "played" else "By hazards"
