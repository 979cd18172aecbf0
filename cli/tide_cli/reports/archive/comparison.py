"""The same seeds played two ways: a world against its variants, or with a reward and without."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.comparison import Difference, Shift, Verdict
from tide.archive.forecast.simulation import SideBySide
from tide.archive.forecast.worth import RewardWorth, Worth
from tide.common.wording import counted, share, some
from tide_cli.render.blocks import Block, Column, Facts, Heading, Report, Table, Text, numbers
from tide_cli.reports.archive.common import OpenedCards, card_names, player_words, terms
from tide_cli.reports.archive.forecast import (
    GAME_COLUMNS,
    ForecastReport,
    WorldsReport,
    game_cells,
    unusual_games,
)

MEASURES = {"wins": "Wins in 100", "turns": "Turns ended", "hp": "Hp at the end"}

VERDICTS: dict[Verdict, str] = {"untested": "never played", "capped": "capped games decide"}
_HOW_TO_READ = (
    "hp leaves out any with a loop. A change is unclear when its interval includes 0; "
    "more --games narrow it."
)


def report_on(opened: Sequence[OpenedCards], result: SideBySide, *, details: bool) -> Report:
    base, *others = (
        ForecastReport(world, forecast, details)
        for world, forecast in zip(opened, result.forecasts, strict=True)
    )
    if result.differences:
        return ComparisonReport(base, list(zip(others, result.differences, strict=True)))
    return WorldsReport([base, *others]) if others else base


@dataclass(frozen=True, slots=True)
class ComparisonReport:
    base: ForecastReport
    variants: Sequence[tuple[ForecastReport, Difference]]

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
        yield "seed", "policy", *GAME_COLUMNS, *(f"variant_{c}" for c in GAME_COLUMNS), *which
        base = self.base.forecast
        for variant, _ in self.variants:
            name = [variant.opened.described] if which else []
            for old, new in zip(base.outcomes, variant.forecast.outcomes, strict=True):
                yield old.seed, base.policy, *game_cells(old), *game_cells(new), *name

    def page(self) -> Iterator[Block]:
        base, is_one = self.base, len(self.variants) == 1
        for number, (variant, difference) in enumerate(self.variants, 1):
            name = "the variant" if is_one else f"variant {number}"
            yield Heading(self._answer(name, variant, difference))
            facts = [("Base", base.opened.described), *terms(base.forecast)] if number == 1 else []
            facts.append(("Variant", variant.opened.described))
            facts.append(("Changed", some(difference.changed or ["nothing that bears on play"])))
            yield Facts(facts)
            titles = numbers("Base", "Variant", "Change", "95% interval")
            yield Table([Column("Measure"), *titles, Column("Verdict")], _rows(difference))
            yield from (Text(doubt, "warning") for doubt in self._doubts(name, variant, difference))
            note = (
                f"The base alone wins {counted(difference.won_only_in_base, 'seed')}, and {name} "
                f"alone {difference.won_only_in_variant:,}. Turns and hp are means over the "
                f"{counted(difference.finished_pairs, 'seed')} finished in both"
            )
            yield Text(f"{note}; {_HOW_TO_READ}" if number == 1 else f"{note}.", "dim")
            yield Facts([("Base", base.totals()), ("Variant", variant.totals())])
            if base.details:
                yield base.acts("Games in the base")
                yield variant.acts(f"Games in {name}")
            yield from unusual_games(variant.opened, variant.forecast, f"Unusual games in {name}")
        yield from unusual_games(
            base.opened, base.forecast, "Unusual games in the base", advise=False
        )

    def _answer(self, name: str, variant: ForecastReport, difference: Difference) -> str:
        player, wins = player_words(self.base.forecast), difference.wins
        rates = f"{share(wins.variant)} against {share(wins.base)}"
        match difference.verdicts.wins:
            case "same":
                return f"Nothing that bears on play differs in {name}."
            case "untested":
                return f"{self._never_played(variant, difference)}, so {name} is untested."
            case "capped":
                return f"No verdict on {name}: capped games drive the result ({rates})."
            case "higher":
                return f"{player} wins more often in {name}: {rates}."
            case "lower":
                return f"{player} wins less often in {name}: {rates}."
        if self._ends_alike(variant):
            return f"{player} ends every game of {name} just as in the base."
        return f"{player} shows no clear change in wins in {name}: {rates}."

    def _ends_alike(self, variant: ForecastReport) -> bool:
        return self.base.forecast.outcomes == variant.forecast.outcomes

    def _never_played(self, variant: ForecastReport, difference: Difference) -> str:
        world = variant.opened.world
        verb = "played" if set(difference.never_played) <= self._cards(variant) else "played or met"
        player = player_words(self.base.forecast)
        return f"{player} never {verb} {card_names(difference.never_played, world)}"

    def _cards(self, variant: ForecastReport) -> set[str]:
        return {row.card for report in (self.base, variant) for row in report.forecast.cards}

    def _doubts(self, name: str, variant: ForecastReport, difference: Difference) -> Iterator[str]:
        old, new = self.base.forecast, variant.forecast
        if difference.never_played and difference.verdicts.wins != "untested":
            yield f"{self._never_played(variant, difference)}, so that edit is untested."
        elif difference.verdicts.wins == "unclear" and self._ends_alike(variant):
            yield "What was edited may never have come up in these games, and so be untested."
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


def change_cells(shift: Shift, verdict: Verdict, scale: int = 1) -> tuple[str, str, str]:
    change, low, high = (f"{scale * number:+.2f}" for number in shift.change)
    return change, f"{low} to {high}", VERDICTS.get(verdict, verdict)


def measures(difference: Difference) -> Iterator[tuple[str, Shift, Verdict, int]]:
    """Each with its name, and the scale at which it is shown."""
    for name in MEASURES:
        shift, verdict = getattr(difference, name), getattr(difference.verdicts, name)
        if shift and verdict:
            yield name, shift, verdict, 100 if name == "wins" else 1


def _rows(difference: Difference) -> Iterator[Sequence[str]]:
    for measure, shift, verdict, scale in measures(difference):
        means = (f"{scale * mean:.2f}" for mean in (shift.base, shift.variant))
        yield MEASURES[measure], *means, *change_cells(shift, verdict, scale)


@dataclass(frozen=True, slots=True)
class WorthReport:
    opened: OpenedCards
    worth: Worth

    def json(self) -> Mapping[str, object]:
        return self.opened.json() | self.worth.json_keys()

    def csv(self) -> Iterator[Sequence[object]]:
        yield (
            *("card", "gained", "played", "measure", "banned", "forced"),
            *("value", "low", "high", "verdict"),
        )
        for card, gained, played, difference in self.worth.rewards:
            for measure, shift, verdict, _ in measures(difference):
                means = shift.base, shift.variant
                yield card, gained, played, measure, *means, *shift.change, verdict

    def page(self) -> Iterator[Block]:
        yield Heading(self._answer())
        yield Facts([("World", self.opened.described), *terms(self.worth.forecast)])
        if not self.worth.rewards:
            return
        titles = numbers("Change", "95% interval")
        yield Table(
            [Column("Reward", wrap=True), Column("Measure"), *titles, Column("Verdict", wrap=True)],
            [row for reward in self.worth.rewards for row in self._rows(reward)],
        )
        yield Text(
            "A change is the games with the reward forced (taken whenever it is offered), less "
            "those with it banned (never offered or given). It is unclear when its interval "
            "includes 0. A bot that seldom loses shows little: try --mistakes 0.5.",
            "dim",
        )

    def _answer(self) -> str:
        rewards, world = self.worth.rewards, self.opened.world
        if not rewards:
            return "This world has no rewards: no boons, and no cards given for clearing a hazard."
        effects = [
            f"{words} often with {card_names(cards, world)}"
            for verdict, words in (("higher", "more"), ("lower", "less"))
            if (cards := [r.card for r in rewards if r.difference.verdicts.wins == verdict])
        ]
        player = player_words(self.worth.forecast)
        if not effects:
            return f"{player} shows no clear change in wins for any reward."
        return f"{player} wins {', and '.join(effects)}."

    def _rows(self, reward: RewardWorth) -> Iterator[Sequence[str]]:
        name = self.opened.world.name_of(reward.card)
        if not reward.gained:
            yield name, "", "", "", "never gained"
            return
        for measure, shift, verdict, scale in measures(reward.difference):
            yield name, MEASURES[measure], *change_cells(shift, verdict, scale)
            name = ""
