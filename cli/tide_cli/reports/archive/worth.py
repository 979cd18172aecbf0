"""What each reward is worth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.worth import RewardWorth, Worth
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text
from tide_cli.reports.archive.common import Opened, card_names, numbers, player_words, terms
from tide_cli.reports.archive.comparison import change_cells, measures

_KEYS = {"Wins in 100": "wins", "Turns ended": "turns", "Hp at the end": "hp"}


@dataclass(frozen=True, slots=True)
class WorthReport:
    opened: Opened
    worth: Worth

    def json(self) -> Mapping[str, object]:
        return self.opened.json() | self.worth.json_keys()

    def csv(self) -> Iterator[Sequence[object]]:
        yield (
            *("card", "gained", "played", "measure", "banned", "forced"),
            *("value", "low", "high", "verdict"),
        )
        for card, gained, played, difference in self.worth.rewards:
            for title, shift, verdict, _ in measures(difference):
                means = shift.base, shift.variant
                yield card, gained, played, _KEYS[title], *means, *shift.change, verdict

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
        for title, shift, verdict, scale in measures(reward.difference):
            yield name, title, *change_cells(shift, verdict, scale)
            name = ""
