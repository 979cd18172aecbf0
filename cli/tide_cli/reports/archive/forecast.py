"""What many games of one world add up to."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.outcome import Outcome, RecallReason
from tide.archive.forecast.summary import PERCENTILES, Forecast, Spread
from tide.archive.limits import DEFAULT_ACTION_CAP
from tide.common.wording import counted, sentence
from tide_cli.render.blocks import Block, Code, Column, Facts, Heading, Table, Text
from tide_cli.reports.archive.common import LOSS_CAUSES, Opened, stall_words
from tide_cli.reports.archive.narration import PICKS

GAME_COLUMNS = ("result", "cause", "act", "turns", "hp", "actions")

_SEEDS_SHOWN = 5
_STALLS_SHOWN = 10
_POLICIES = {
    "greedy": "greedy (sensible play, seeing only what a player sees)",
    "random": "random (every legal action is as likely as any other)",
}
_TRIGGERS = {
    "played": "played",
    "onEndOfTurn": "at the turn's end",
    "onDiscarded": "discarded",
    "onCleared": "cleared",
    "onPartialClear": "hit",
}


def share(rate: float) -> str:
    """To a tenth of a percent, but never "0.0%" for some or "100.0%" for not quite all."""
    if 0 < rate < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= rate < 1 else f"{rate:.1%}"


def game_cells(game: Outcome) -> Sequence[object]:
    result, cause = ("capped", game.stall.kind) if game.stall else (game.status, game.cause)
    return result, cause, game.act, game.turns, game.hp, game.actions


def _numbers(*titles: str) -> list[Column]:
    return [Column(title, right=True) for title in titles]


@dataclass(frozen=True, slots=True)
class ForecastReport:
    opened: Opened
    forecast: Forecast

    def json(self) -> Mapping[str, object]:
        forecast = self.forecast
        return {
            "world": self.opened.source,
            "policy": forecast.policy,
            "seed": str(forecast.seeds[0]),
            "games": forecast.games,
            "max_actions": forecast.action_cap,
            "won": forecast.won,
            "lost": forecast.lost,
            "capped": forecast.capped,
            "win_rate": forecast.win_rate._asdict(),
            "losses": [losses._asdict() for losses in forecast.losses],
            "turns": _spread_data(forecast.turns),
            "hp": _spread_data(forecast.hp),
            "recalls": [
                {"card": card, **reason._asdict(), "times": times}
                for card, reason, times in forecast.recalls
            ],
            "hazards": [
                {**row._asdict(), "clear_rate": row.clear_rate, "discard_rate": row.discard_rate}
                for row in forecast.hazards
            ],
            "capped_games": [
                {"seed": str(game.seed), "turn": game.turns + 1, **game.stall._asdict()}
                for game in forecast.stalled
                if game.stall
            ],
        }

    def csv(self) -> Iterator[Sequence[object]]:
        yield "seed", "policy", *GAME_COLUMNS
        for game in self.forecast.outcomes:
            yield game.seed, self.forecast.policy, *game_cells(game)

    def page(self) -> Iterator[Block]:
        forecast = self.forecast
        yield Facts([("World", self.opened.described), *self.terms()])
        rate, low, high = map(share, forecast.win_rate)
        yield Heading(f"The {forecast.policy} policy wins {rate} (95% interval: {low} to {high}).")
        yield Text(self.totals())
        yield from self.losses("Losses")
        yield from self.stalls("Capped games")
        if finished := forecast.won + forecast.lost:
            yield Heading(f"In the {counted(finished, 'game')} that finished")
            yield from self._lengths()
            yield from self._recalls()
            yield from self._hazards()

    def terms(self) -> list[tuple[str, str]]:
        first, last = self.forecast.seeds
        seeds = f"seed {first}" if first == last else f"seeds {first} to {last}"
        cap = counted(self.forecast.action_cap, "action")
        games = f"{self.forecast.games:,} ({seeds}), capped at {cap}"
        return [("Policy", _POLICIES[self.forecast.policy]), ("Games", games)]

    def totals(self) -> str:
        forecast = self.forecast
        return f"Won {forecast.won:,}, lost {forecast.lost:,}, capped {forecast.capped:,}."

    def losses(self, title: str) -> Iterator[Block]:
        games = Counter({(cause, act): games for cause, act, games in self.forecast.losses})
        acts = range(len(self.opened.world.acts))
        rows = [
            (sentence(words)[:-1], *(f"{count:,}" for count in (*counts, sum(counts))))
            for cause, words in LOSS_CAUSES.items()
            if any(counts := [games[cause, act] for act in acts])
        ]
        if rows:
            titles = _numbers(*(f"Act {act + 1}" for act in acts), "All")
            yield Table([Column(title, wrap=True), *titles], rows)

    def stalls(self, title: str) -> Iterator[Block]:
        seeds: dict[str, list[int]] = {}
        for game in self.forecast.stalled:
            if game.stall:
                seeds.setdefault(stall_words(game.stall, self.opened.world), []).append(game.seed)
        if not seeds:
            return
        kinds = sorted(seeds.items(), key=lambda kind: -len(kind[1]))
        yield Table(
            [Column(title, wrap=True), *_numbers("Games"), Column("Seeds", wrap=True)],
            [
                (sentence(words)[:-1], f"{len(found):,}", _some_seeds(found))
                for words, found in kinds[:_STALLS_SHOWN]
            ],
        )
        if len(kinds) > _STALLS_SHOWN:
            yield Text(
                f"And {len(kinds) - _STALLS_SHOWN} more kinds: --format json lists them all."
            )
        if not self.opened.lost_passive:
            cap = self.forecast.action_cap
            options = f"--seed {kinds[0][1][0]} --policy {self.forecast.policy}"
            options += "" if cap == DEFAULT_ACTION_CAP else f" --max-actions {cap}"
            yield Code(f"To watch one: tide archive play {options}{self.opened.options}")

    def _lengths(self) -> Iterator[Block]:
        spreads = {"Turns ended": self.forecast.turns, "Hp at the end": self.forecast.hp}
        rows = [
            (
                title,
                f"{spread.mean:.1f}",
                *map(str, (spread.least, *spread.percentiles.values(), spread.most)),
            )
            for title, spread in spreads.items()
            if spread
        ]
        titles = _numbers("Mean", "Least", *(f"{p}%" for p in PERCENTILES), "Most")
        yield Table([Column("Measure"), *titles], rows)

    def _recalls(self) -> Iterator[Block]:
        cards: Counter[str] = Counter()
        kinds: Counter[tuple[str, str]] = Counter()
        reasons: Counter[RecallReason] = Counter()
        for card, reason, times in self.forecast.recalls:
            cards[card] += times
            kinds[card, _kind_of(reason)] += times
            reasons[reason] += times
        if not cards:
            yield Text("No discard was ever recalled.")
            return
        titles = "By passive", "By hazards", "By cards"
        yield Table(
            [Column("Card recalled", wrap=True), *_numbers("Times", "A game", *titles)],
            [
                (
                    self.opened.world.name_of(card),
                    *self._often(times),
                    *(f"{kinds[card, kind]:,}" for kind in titles),
                )
                for card, times in cards.most_common()
            ],
        )
        yield Table(
            [Column("Recalled by", wrap=True), Column("Picks"), *_numbers("Times", "A game")],
            [
                (self._reason_words(reason), PICKS[reason.source], *self._often(times))
                for reason, times in reasons.most_common()
            ],
        )

    def _reason_words(self, reason: RecallReason) -> str:
        if reason.by is None:
            return "The passive"
        return f"{self.opened.world.name_of(reason.by)}, {_TRIGGERS[reason.trigger]}"

    def _hazards(self) -> Iterator[Block]:
        yield Table(
            [Column("Hazard", wrap=True), *_numbers("Met", "A game", "Cleared", "Discarded")],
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

    def _often(self, times: int) -> tuple[str, str]:
        return f"{times:,}", f"{times / (self.forecast.won + self.forecast.lost):.2f}"


def _kind_of(reason: RecallReason) -> str:
    if reason.by is None:
        return "By passive"
    return "By cards" if reason.trigger == "played" else "By hazards"


def _some_seeds(seeds: list[int]) -> str:
    return ", ".join([*map(str, seeds[:_SEEDS_SHOWN]), *["..."] * (len(seeds) > _SEEDS_SHOWN)])


def _spread_data(spread: Spread | None) -> Mapping[str, object] | None:
    return spread._asdict() if spread else None
