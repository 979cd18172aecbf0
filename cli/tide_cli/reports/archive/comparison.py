"""The same seeds played in a world and in its variants."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from tide.archive.forecast.comparison import SideBySide
from tide.archive.forecast.difference import Difference, Shift, Verdict, direction
from tide.common.wording import counted, listed, share, some
from tide_cli.render.blocks import (
    Amount,
    Bars,
    Block,
    Column,
    Details,
    Facts,
    Heading,
    Report,
    Table,
    Text,
    numbers,
)
from tide_cli.reports.archive.common import OpenedCards, card_names, player_words, terms, win_rates
from tide_cli.reports.archive.forecast import (
    GAME_COLUMNS,
    GamesReport,
    WorldsReport,
    game_cells,
    unusual_games,
)

MEASURES = {"wins": "Wins in 100", "turns": "Turns ended", "damage": "Damage taken"}

VERDICTS: dict[Verdict, str] = {
    "untested": "never played",
    "capped": "capped games decide",
    "depends-on-player": "depends on player",
}
CHANGE_COLUMNS = (*numbers("Change", "95% interval"), Column("Verdict", wrap=True))
_HOW_TO_READ = (
    "damage leaves out any with a loop. A change is unclear when its interval includes 0, or "
    "the bot's habits may explain it; more --games narrow it."
)
_AMOUNTS = {"lower": "less", "higher": "more"}
_WINS_IN_WORDS: dict[Verdict, str] = {
    "higher": "wins more often",
    "lower": "wins less often",
    "depends-on-player": "wins differently only because of how it plays",
}


def report_on(opened: Sequence[OpenedCards], result: SideBySide) -> Report:
    base, *others = (
        GamesReport(world, forecast)
        for world, forecast in zip(opened, result.forecasts, strict=True)
    )
    if result.differences:
        return ComparisonReport(base, list(zip(others, result.differences, strict=True)))
    return WorldsReport([base, *others]) if others else base


@dataclass(frozen=True, slots=True)
class ComparisonReport:
    base: GamesReport
    variants: Sequence[tuple[GamesReport, Difference]]

    title = "Card world comparison"

    def json(self) -> Mapping[str, object]:
        comparisons = [
            {
                "variant": {**variant.json(), "no_passive": variant.opened.lost_passive},
                "difference": difference.to_dict(),
            }
            for variant, difference in self.variants
        ]
        return {**self.base.json(), **comparisons[-1], "comparisons": comparisons}

    def csv(self) -> Iterator[Sequence[object]]:
        which = ["variant"] if len(self.variants) > 1 else []
        columns = *GAME_COLUMNS, *(f"variant_{column}" for column in GAME_COLUMNS)
        yield "seed", "policy", *columns, *which, "damage", "variant_damage"
        base = self.base.forecast
        for variant, _ in self.variants:
            name = [variant.opened.described] if which else []
            for old, new in zip(base.outcomes, variant.forecast.outcomes, strict=True):
                cells = *game_cells(old), *game_cells(new)
                yield old.seed, base.policy, *cells, *name, old.damage, new.damage

    def page(self) -> Iterator[Block]:
        return self._each_in_full() if len(self.variants) == 1 else self._summary()

    def _summary(self) -> Iterator[Block]:
        base = self.base.forecast
        numbered = [(str(n), *pair) for n, pair in enumerate(self.variants, 1)]
        found = wins_in_words([(n, d.verdicts.wins) for n, _, d in numbered], "in variant")
        yield Heading(f"{player_words(base)} {found or 'shows no clear change in wins'}.")
        names = [(f"Variant {n}", v.opened.beside(self.base.opened)) for n, v, _ in numbered]
        yield Facts([("Base", self.base.opened.described), *terms(base), *names])
        yield Table(
            [Column("Variant"), Column("Measure"), *numbers("Base", "Now"), *CHANGE_COLUMNS],
            [
                (number if row[0] == MEASURES["wins"] else "", *row)
                for number, _, difference in numbered
                for row in _rows(difference)
                if row[0] != MEASURES["turns"]
            ],
        )
        yield changes_in_wins("Against the base", ((f"Variant {n}", d) for n, _, d in numbered))
        doubts = (text for n, v, d in numbered for text in self._doubts(f"variant {n}", v, d))
        warnings = [Text(doubt, "warning") for doubt in dict.fromkeys(doubts)]
        yield Details("each variant in full", self._each_in_full, warnings)

    def _acts_and_hp(self, variant: GamesReport, name: str) -> Iterator[Block]:
        yield self.base.acts("Games in the base")
        yield variant.acts(f"Games in {name}")
        yield from self.base.hp_sources("Hp a game in the base")
        yield from variant.hp_sources(f"Hp a game in {name}")

    def _each_in_full(self) -> Iterator[Block]:
        base, is_one = self.base, len(self.variants) == 1
        for number, (variant, difference) in enumerate(self.variants, 1):
            name = "the variant" if is_one else f"variant {number}"
            yield Heading(self._answer(name, variant, difference))
            facts = [("Base", base.opened.described), *terms(base.forecast)] if is_one else []
            facts.append(("Variant", variant.opened.described))
            facts.append(("Changed", some(difference.changed or ["nothing that bears on play"])))
            yield Facts(facts)
            titles = numbers("Base", "Variant")
            yield Table([Column("Measure"), *titles, *CHANGE_COLUMNS], _rows(difference))
            yield win_rates("World", [("Base", base.forecast), ("Variant", variant.forecast)])
            yield from (Text(doubt, "warning") for doubt in self._doubts(name, variant, difference))
            note = (
                f"The base alone wins {counted(difference.won_only_in_base, 'seed')}, and {name} "
                f"alone {difference.won_only_in_variant:,}. Turns and damage are means over "
                f"the {counted(difference.finished_pairs, 'seed')} finished in both"
            )
            yield Text(f"{note}; {_HOW_TO_READ}" if number == 1 else f"{note}.", "dim")
            yield Facts([("Base", base.totals()), ("Variant", variant.totals())])
            yield Details("acts and hp by source", partial(self._acts_and_hp, variant, name))
            yield from unusual_games(variant.opened, variant.forecast, f"Unusual games in {name}")
        yield from unusual_games(
            base.opened, base.forecast, "Unusual games in the base", advise=False
        )

    def _answer(self, name: str, variant: GamesReport, difference: Difference) -> str:
        player, wins = player_words(self.base.forecast), difference.wins
        rates = f"{share(wins.variant)} against {share(wins.base)}"
        match difference.verdicts.wins:
            case "same" if not difference.changed:
                return f"Nothing that bears on play differs in {name}."
            case "untested":
                return f"{self._never_played(variant, difference)}, so {name} is untested."
            case "capped":
                return f"No verdict on {name}: capped games drive the result ({rates})."
            case "higher":
                return f"{player} wins more often in {name}: {rates}."
            case "lower":
                return f"{player} wins less often in {name}: {rates}."
            case "depends-on-player":
                return (
                    f"It depends on the player: the bot's habits, not the edit, make {name} win "
                    f"{rates}."
                )
            case "unchecked":
                return f"No verdict on {name}: stopped before habits were checked ({rates})."
        if self._ends_alike(variant):
            return f"{player} ends every game of {name} just as in the base."
        return f"{player} shows no clear change in wins in {name}: {rates}."

    def _ends_alike(self, variant: GamesReport) -> bool:
        return self.base.forecast.outcomes == variant.forecast.outcomes

    def _never_played(self, variant: GamesReport, difference: Difference) -> str:
        world = variant.opened.world
        verb = "played" if set(difference.never_played) <= self._cards(variant) else "played or met"
        player = player_words(self.base.forecast)
        return f"{player} never {verb} {card_names(difference.never_played, world)}"

    def _cards(self, variant: GamesReport) -> set[str]:
        return {row.card for report in (self.base, variant) for row in report.forecast.cards}

    def _doubts(self, name: str, variant: GamesReport, difference: Difference) -> Iterator[str]:
        old, new = self.base.forecast, variant.forecast
        if difference.never_played and difference.verdicts.wins != "untested":
            yield f"{self._never_played(variant, difference)}, so that edit is untested."
        elif difference.verdicts.wins == "same" and difference.changed:
            yield f"The edit in {name} does nothing, or never came up and so is untested."
        yield from habit_doubts(name, difference)
        if (way := difference.verdicts.wins) == difference.damage_verdict and way in _AMOUNTS:
            yield f"A lost game stops taking damage, which may be why {name} takes {_AMOUNTS[way]}."
        if difference.never_played and old.policy != "search":
            yield "A policy that looks ahead may find a use for more cards: try --policy search."
        if cards := difference.never_played_in_variant:
            yield f"{card_names(cards, variant.opened.world)}: never played in {name}."
        if difference.verdicts.wins == "capped":
            yield (
                f"A capped game counts as not won, and there are {new.capped:,} in {name} and "
                f"{old.capped:,} in the base. Raise --max-actions, or try another --policy."
            )
        if len(new.exploits) > len(old.exploits):
            yield (
                f"The bot found a loop to exploit in {counted(len(new.exploits), 'game')} "
                f"of {name}, and in {len(old.exploits):,} of the base."
            )


def habit_doubts(name: str, difference: Difference) -> Iterator[str]:
    """Why a change whose interval leaves out 0 is not called higher or lower."""
    for measure, shift, verdict, scale in measures(difference):
        check = difference.check_of(measure)
        if check and measure != "turns" and verdict in ("depends-on-player", "unclear"):
            if direction(check.shift.change) == direction(shift.change):
                way = "more" if shift.change.value > 0 else "less"
                whom = "against" if way == "more" else "for"
                yield f"Each number in {name} moves {whom} the player, yet this bot wins {way}."
                continue
            whose = "the base" if check.habits == "base" else name
            change, interval, _ = change_cells(check.shift, verdict, scale)
            text = (
                f"{MEASURES[measure]}: if the bot plays both the base and {name} by its habits "
                f"in {whose}, the change is {change} ({interval})."
            )
            more = " More --games may tell the edit from the habits."
            yield text + more if verdict == "unclear" else text


def wins_in_words(verdicts: Sequence[tuple[str, Verdict]], lead: str) -> str:
    """What is clear of several named verdicts on wins, as a predicate. Empty if nothing is."""
    return "; ".join(
        f"{words} {lead} {listed(names)}"
        for wanted, words in _WINS_IN_WORDS.items()
        if (names := [name for name, verdict in verdicts if verdict == wanted])
    )


def changes_in_wins(title: str, differences: Iterable[tuple[str, Difference]]) -> Bars:
    """A chart of some named changes in wins. It says so where a verdict casts doubt on one."""
    amounts = []
    for name, each in differences:
        change, verdict = each.wins.change, each.verdicts.wins
        text, _, _ = change_cells(each.wins, verdict, 100)
        interval = None if verdict == "same" else change[1:]
        amounts.append(Amount(name, change.value, text, interval, VERDICTS.get(verdict, "")))
    return Bars(title, "Change in wins in 100", amounts, lambda x: f"{round(100 * x, 1):g}")


def change_cells(shift: Shift, verdict: Verdict, scale: int = 1) -> tuple[str, str, str]:
    change, low, high = (f"{scale * number:+.2f}" for number in shift.change)
    if verdict == "same":
        return "0", "-", verdict
    return change, f"{low} to {high}", VERDICTS.get(verdict, verdict)


def measures(difference: Difference) -> Iterator[tuple[str, Shift, Verdict, int]]:
    """Each with its name, and the scale at which it is shown."""
    for name in MEASURES:
        shift, verdict = getattr(difference, name), difference.all_verdicts()[name]
        if shift and verdict:
            yield name, shift, verdict, 100 if name == "wins" else 1


def _rows(difference: Difference) -> Iterator[Sequence[str]]:
    for measure, shift, verdict, scale in measures(difference):
        means = (f"{scale * mean:.2f}" for mean in (shift.base, shift.variant))
        yield MEASURES[measure], *means, *change_cells(shift, verdict, scale)
