"""What many games add up to: of one world, with its unusual games, or of several in a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.outcome import Outcome, RecallReason
from tide.archive.forecast.summary import PERCENTILES, Forecast
from tide.archive.limits import DEFAULT_ACTION_CAP
from tide.archive.world import Trigger
from tide.common.wording import percent, share
from tide_cli.render.blocks import (
    Block,
    Code,
    Column,
    Details,
    Facts,
    Heading,
    Table,
    Text,
    numbers,
)
from tide_cli.render.shell import command_line
from tide_cli.reports.archive.common import (
    LOSS_CAUSES,
    OpenedCards,
    card_names,
    interval,
    player_words,
    shared_choices,
    short_names,
    stall_words,
    terms,
    win_rates,
)
from tide_cli.reports.archive.narration import PICKS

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
class GamesReport:
    opened: OpenedCards
    forecast: Forecast

    title = "Card world simulation"

    def json(self) -> Mapping[str, object]:
        return self.opened.json() | self.forecast.json_keys()

    def csv(self) -> Iterator[Sequence[object]]:
        yield "seed", "policy", *GAME_COLUMNS, "damage"
        for game in self.forecast.outcomes:
            yield game.seed, self.forecast.policy, *game_cells(game), game.damage

    def page(self) -> Iterator[Block]:
        forecast, rate = self.forecast, self.forecast.win_rate
        yield Heading(
            f"{player_words(forecast)} wins {share(rate.value)} (95% interval: {interval(rate)})."
        )
        result = " ".join([self.totals(), *self._means()])
        facts = [("World", self.opened.described), *terms(forecast), ("Result", result)]
        yield Facts([*facts, *self._hp_in_brief()])
        yield win_rates("Policy", [(forecast.policy, forecast)])
        yield self.acts("Games")
        yield Details("hp by source", lambda: self.hp_sources("Hp a game"))
        yield from unusual_games(self.opened, forecast)
        yield from self._cards()
        if forecast.turns:
            yield Details("turns", lambda: [self._lengths()])
            yield Details("hazards", lambda: [self._hazards()])
            yield Details("recalls", self._recalls)

    def totals(self) -> str:
        forecast = self.forecast
        return f"Won {forecast.won:,}, lost {forecast.lost:,}, capped {forecast.capped:,}."

    def _means(self) -> Iterator[str]:
        turns, hp = self.forecast.turns, self.forecast.hp
        if turns:
            left = f", {hp.mean:.1f} hp left" if hp else ""
            yield f"On average {turns.mean:.1f} turns{left}."

    def _hp_in_brief(self) -> Iterator[tuple[str, str]]:
        sources, hp = self.forecast.hp_by_source, self.forecast.hp
        for label, side in ("Damage", "lost"), ("Healing", "healed"):
            amounts = {(row.card, row.trigger): getattr(row, side) for row in sources}
            if hp and (total := sum(amounts.values())):
                most = max(amounts, key=amounts.__getitem__)
                origin = f"{percent(amounts[most], total)} from {self._source_words(*most)}"
                yield label, f"{total / hp.games:.1f} hp a game, {origin}."

    def hp_sources(self, title: str) -> Iterator[Table]:
        if (hp := self.forecast.hp) and self.forecast.hp_by_source:
            yield Table(
                [Column(title, wrap=True), *numbers("Lost", "Healed")],
                [
                    (
                        self._source_words(card, trigger),
                        *(f"{amount / hp.games:.2f}" if amount else "-" for amount in amounts),
                    )
                    for card, trigger, *amounts in self.forecast.hp_by_source
                ],
            )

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
                (self._source_words(why.by, why.trigger), PICKS[why.source], *self._often(times))
                for why, times in forecast.times_recalled(lambda row: row.reason).most_common()
            ],
        )

    def _source_words(self, card: str | None, trigger: Trigger) -> str:
        if card is None:
            return "The passive"
        return f"{self.opened.world.name_of(card)}, {_TRIGGERS[trigger]}"

    def _often(self, times: int) -> tuple[str, str]:
        return f"{times:,}", f"{self.forecast.in_a_finished_game(times):.2f}"


def _kind_of(reason: RecallReason) -> str:
    if reason.by is None:
        return "By passive"
    return "By cards" if reason.trigger == "played" else "By hazards"


_SEEDS_SHOWN = 3
_KINDS_SHOWN = 3


def unusual_games(
    opened: OpenedCards, forecast: Forecast, title: str = "Unusual games", *, advise: bool = True
) -> Iterator[Block]:
    world = opened.world
    loops: dict[str, list[int]] = {}
    stalls: dict[str, list[int]] = {}
    for game in forecast.outcomes:
        if game.loop:
            words = f"Exploit: a loop of {card_names(game.loop.cards, world)}"
            loops.setdefault(words, []).append(game.seed)
        if game.stall:
            stalls.setdefault(f"Capped: {stall_words(game.stall, world)}", []).append(game.seed)
    rows = [*_commonest(loops, "Exploit: other loops"), *_commonest(stalls, "Capped: other kinds")]
    if forecast.stuck:
        rows.append(("The bot was stuck for 5 turns", [game.seed for game in forecast.stuck]))
    if not rows:
        return
    yield Table(
        [Column(title, wrap=True), *numbers("Games"), Column("Seeds", wrap=True)],
        [(words, f"{len(seeds):,}", _some_seeds(seeds)) for words, seeds in rows],
    )
    if not advise:
        return
    if (stalls or forecast.stuck) and forecast.policy != "search":
        yield Text("Where this bot sticks, a better player may not: try --policy search.", "dim")
    if not opened.lost_passive:
        yield Code(f"To watch one: {_watch_command(opened, forecast, rows[0][1][0])}")


def _commonest(kinds: dict[str, list[int]], others: str) -> list[tuple[str, list[int]]]:
    rows = sorted(kinds.items(), key=lambda kind: -len(kind[1]))
    if len(rows) <= _KINDS_SHOWN + 1:
        return rows
    return [*rows[:_KINDS_SHOWN], (others, [s for _, seeds in rows[_KINDS_SHOWN:] for s in seeds])]


def _some_seeds(seeds: list[int]) -> str:
    shown = ", ".join(map(str, seeds[:_SEEDS_SHOWN]))
    return f"{shown}, ..." if len(seeds) > _SEEDS_SHOWN else shown


def _watch_command(opened: OpenedCards, forecast: Forecast, seed: int) -> str:
    words: list[object] = ["tide", "archive", "play", "--seed", seed, "--policy", forecast.policy]
    if forecast.mistakes:
        words += ["--mistakes", forecast.mistakes]
    if forecast.action_cap != DEFAULT_ACTION_CAP:
        words += ["--max-actions", forecast.action_cap]
    return command_line([*words, *opened.options])


_COUNTS = ("games", "won", "lost", "capped")


@dataclass(frozen=True, slots=True)
class WorldsReport:
    worlds: Sequence[GamesReport]

    title = "Card world simulation"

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
        yield win_rates("World", rows)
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
