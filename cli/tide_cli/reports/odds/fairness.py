"""The shuffle's fairness, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from tide.common.wording import counted, percent, some
from tide.planning.waits.odds.answer import Fairness, LandChance, UnevenPlace
from tide_cli.render.blocks import Bin, Block, Column, Heading, Histogram, Note, Table, Text
from tide_cli.reports.odds.common import Part, interval, share

_MOST_ROWS = 16


@dataclass(frozen=True)
class FairnessPart(Part):
    fairness: Fairness
    title = "Fairness"

    def headline(self) -> str:
        fairness = self.fairness
        if len(fairness.places) == 1:
            return "With one land, there is nothing to shuffle."
        if not fairness.uneven:
            found = "No unfairness was found in the shuffle."
            if not fairness.fair:
                found = "The shuffle is not quite fair overall, but no one land stands out."
            least = 1 + float(f"{fairness.margin:.1g}")
            return (
                f"{found} In this sample, a land would have to take a place in the round about "
                f"{least:g} times as often as it should to be named."
            )
        first, *others = filter(None, self._extremes(fairness.uneven))
        told = f"{self._label(first.land)} takes {_how_often(first)} as it should"
        for other in others:
            who = "" if other.land == first.land else f"{self._label(other.land)} takes "
            told += f", and {who}{_how_often(other)}"
        return f"The shuffle is not quite fair: in a round, {told}."

    def guarantee(self) -> str:
        return "" if self.fairness.fair else "Every land still docks once in each round."

    def details(self) -> Iterator[Block]:
        fairness, size = self.fairness, len(self.fairness.places)
        if size == 1:
            return
        if fairness.uneven:
            yield from self._gains_and_losses()
        yield Text(
            f"That allows for making {size * size:,} comparisons: a fair shuffle would be called "
            "unfair at most about 1 time in 100."
        )
        yield from self._chart()
        yield Text(self._waits())

    def _gains_and_losses(self) -> Iterator[Block]:
        by_land: dict[str, list[UnevenPlace]] = {}
        for each in self.fairness.uneven:
            by_land.setdefault(each.land, []).append(each)
        rows: list[list[str] | Note] = [
            [self._label(land), *map(_cell, self._extremes(tuple(own)))]
            for land, own in list(by_land.items())[:_MOST_ROWS]
        ]
        if len(by_land) > len(rows):
            more = counted(len(by_land) - len(rows), "more land")
            rows.append(Note(f"And {more}: --format csv has every ratio."))
        yield Heading("Times its fair share, where that is more than chance")
        yield Table([Column(title) for title in ("Land", "Gains most", "Loses most")], rows)
        opening = [each for each in self.fairness.uneven if each.place == 0]
        gain = [self._label(each.land) for each in opening if each.ratio > 1]
        lose = [self._label(each.land) for each in opening if each.ratio < 1]
        sides = (("too often", gain), ("too seldom", lose))
        if opening:
            yield Text(" ".join(f"First in a round {how}: {some(x)}." for how, x in sides if x))

    def _chart(self) -> Iterator[Block]:
        places = dict(self.fairness.places)
        land = self.fairness.uneven[0].land if self.fairness.uneven else next(iter(places))
        size = len(places)
        step = -(-size // _MOST_ROWS)
        groups = [range(size)[first : first + step] for first in range(0, size, step)]
        sizes = [sum(places[land][place] for place in group) for group in groups]
        total = sum(sizes)
        labels = (" to ".join(map(_ordinal, dict.fromkeys((g[0], g[-1])))) for g in groups)
        fair = share(1 / size)
        yield Heading(f"Where {self._label(land)} comes in a round (fair: {fair} for each place)")
        yield Histogram(
            "Place",
            [
                Bin(
                    label,
                    size,
                    share(size / total),
                    percent(round(so_far / total, 9), decimals=1),
                )
                for label, size, so_far in zip(labels, sizes, accumulate(sizes), strict=True)
            ],
        )

    def _waits(self) -> str:
        fairness, tuning = self.fairness, self.odds.period.tuning
        fair = fairness.luckiest.chance.fair or 0
        same = (
            f"Every land's average wait is {self.spell(tuning.round_length)}, whatever the shuffle."
        )
        if fair in (0, 1):
            return same
        many = len(fairness.places) > _MOST_ROWS
        by_chance = " Among so many lands, chance alone widens that range." if many else ""
        return (
            f"{same} The chance of one over {self.spell(fairness.longer_than)} is "
            f"{percent(float(fair), decimals=1)} with a fair shuffle. Measured, it runs from "
            f"{self._chance(fairness.luckiest)} to {self._chance(fairness.unluckiest)}.{by_chance}"
        )

    def _chance(self, of: LandChance) -> str:
        return (
            f"{share(of.chance.measured or 0)} for {self._label(of.land)} ({interval(of.chance)})"
        )

    def _label(self, land: str) -> str:
        return self.context.world.label(land)

    @staticmethod
    def _extremes(uneven: tuple[UnevenPlace, ...]) -> list[UnevenPlace | None]:
        most, least = (pick(uneven, key=lambda each: each.ratio) for pick in (max, min))
        return [most if most.ratio > 1 else None, least if least.ratio < 1 else None]


def _how_often(uneven: UnevenPlace) -> str:
    return f"{_ordinal(uneven.place)} place {uneven.ratio:.2f} times as often"


def _cell(uneven: UnevenPlace | None) -> str:
    return f"{_ordinal(uneven.place)}: {uneven.ratio:.2f}" if uneven else "-"


def _ordinal(place: int) -> str:
    number = place + 1
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"
