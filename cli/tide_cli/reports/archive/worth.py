"""What each reward is worth: against taking nothing, and against the other picks."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.archive.forecast.difference import Difference
from tide.archive.forecast.worth import RewardWorth, Worth
from tide_cli.render.blocks import Block, Column, Details, Facts, Heading, Table, Text
from tide_cli.reports.archive.common import OpenedCards, player_words, terms
from tide_cli.reports.archive.comparison import (
    CHANGE_COLUMNS,
    MEASURES,
    change_cells,
    changes_in_wins,
    measures,
    wins_in_words,
)

_FIGURES = ("value", "low", "high", "verdict")


@dataclass(frozen=True, slots=True)
class WorthReport:
    opened: OpenedCards
    worth: Worth

    title = "Card world rewards"

    def json(self) -> Mapping[str, object]:
        return self.opened.json() | self.worth.json_keys()

    def csv(self) -> Iterator[Sequence[object]]:
        yield (
            *("card", "gained", "played", "measure", "banned", "forced", *_FIGURES),
            *("nothing", *(f"against_nothing_{figure}" for figure in _FIGURES)),
        )
        for card, gained, played, others, nothing in self.worth.rewards:
            for name in "wins", "turns", "hp":
                if not (shift := getattr(others, name)):
                    continue
                row = [card, gained, played, name, shift.base, shift.variant, *shift.change]
                row.append(getattr(others.verdicts, name))
                alone = getattr(nothing, name)
                row += [alone.base, *alone.change] if alone else [None] * 4
                yield *row, getattr(nothing.verdicts, name)

    def page(self) -> Iterator[Block]:
        yield Heading(self._answer())
        yield Facts([("World", self.opened.described), *terms(self.worth.forecast)])
        if not (rewards := self._best_first()):
            return
        yield self._tables("Against nothing", [(r, r.against_nothing) for r in rewards])
        name_of = self.opened.world.name_of
        if gained := [(name_of(r.card), r.against_nothing) for r in rewards if r.gained]:
            yield changes_in_wins("Against nothing", gained)
        if boons := [(r, r.difference) for r in rewards if r.difference is not r.against_nothing]:
            yield self._tables("Against other picks", boons)
        yield Text(
            "A change is the games with the reward taken whenever it is offered, less those with "
            "nothing, or the bot's next pick, in its place. It is unclear when its interval "
            "includes 0, or the bot's use of the card may explain a loss. A bot that seldom loses "
            "shows little: try --mistakes 0.5.",
            "dim",
        )

    def _best_first(self) -> list[RewardWorth]:
        return sorted(self.worth.rewards, key=lambda r: -r.against_nothing.wins.change.value)

    def _answer(self) -> str:
        if not (rewards := self._best_first()):
            return "This world has no rewards: no boons, and no cards given for clearing a hazard."
        name_of, player = self.opened.world.name_of, player_words(self.worth.forecast)
        verdicts = [(name_of(r.card), r.against_nothing.verdicts.wins) for r in rewards]
        if found := wins_in_words(verdicts, "with"):
            return f"Against taking nothing, {player[0].lower()}{player[1:]} {found}."
        return f"{player} shows no clear change in wins for any reward, against taking nothing."

    def _tables(self, title: str, rewards: Sequence[tuple[RewardWorth, Difference]]) -> Details:
        def table(wanted: Container[str]) -> list[Table]:
            rows = [row for each in rewards for row in self._rows(*each, wanted)]
            return [Table([Column(title, wrap=True), Column("Measure"), *CHANGE_COLUMNS], rows)]

        return Details("turns and damage", lambda: table(MEASURES), table(["wins"]))

    def _rows(
        self, reward: RewardWorth, difference: Difference, wanted: Container[str]
    ) -> Iterator[Sequence[str]]:
        name = self.opened.world.name_of(reward.card)
        if not reward.gained:
            yield name, "", "", "", "never gained"
            return
        for measure, shift, verdict, scale in measures(difference):
            if measure in wanted:
                yield name, MEASURES[measure], *change_cells(shift, verdict, scale)
                name = ""
