from collections.abc import Iterator, Sequence

from tide.common.wording import counted, percent
from tide.planning.seeds.find import EVERY_SEED, Certainty, FoundSeeds
from tide_cli.render.blocks import Block, Column, Details, Table, Text, numbers
from tide_cli.render.data import csv_seed
from tide_cli.reports.common import header
from tide_cli.reports.context import AnswerReport

_POWERS = {18: "quintillion", 15: "quadrillion", 12: "trillion", 9: "billion", 6: "million"}


class SeedsReport(AnswerReport[FoundSeeds]):
    subject = "seeds"

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("seed",)
        yield from ((csv_seed(seed),) for seed in self.result.seeds)

    def page(self) -> Iterator[Block]:
        found = self.result
        yield Text(self._answer(), "strong")
        yield header(self.context)
        if found.tried:
            figures = numbers("Passed", "Of", "Rate")
            rows = [(text, f"{n:,}", f"{of:,}", percent(n, of)) for text, n, of in found.conditions]
            yield Table([Column("Condition", wrap=True), *figures], rows)
        if found.seeds:
            yield Table([Column("Seed")], ((str(seed),) for seed in found.seeds))
        if found.seeds and found.certainty and found.is_recovery:
            advice = [Text(_about_recovery(found.certainty), "warning")]
            what = "advice on finding a game's own seed"
            yield from advice if found.has_sightings else [Details(what, lambda: advice)]
        if found.hit_limit and found.certainty and found.certainty.fit_most > len(found.seeds):
            yield Text("For more of them, raise --limit, or use --all.", "dim")
        elif not found.seeds:
            yield Text("Try a wider --range, or ease the condition with the lowest pass rate.")

    def _answer(self) -> str:
        found, certainty = self.result, self.result.certainty
        answer = f"Found {counted(len(found.seeds), 'seed')} in {found.tried:,} tried"
        if certainty is None:
            return f"{answer}."
        if found.tried == certainty.range:
            return f"{answer}, which is the whole range."
        answer += f", of a range of {certainty.range:,}."
        if certainty.counted:
            return f"{answer} In all of it, {certainty.fit:,} fit."
        least, most = map(_roughly, (certainty.fit_least, certainty.fit_most))
        return f"{answer} In all of it, likely from {least} to {most} fit (95%); --all counts them."


def _about_recovery(certainty: Certainty) -> str:
    if certainty.lands <= 2:
        return "So few lands repeat one order, and no number of sightings can single out a seed."
    within = "If it is in the range, it is this one: no other there fits."
    if not certainty.counted:
        within = "A few seeds of the range were not tried."
    if more := certainty.more_sightings:
        within = f"If it is in the range, about {counted(more, 'more sighting')} would settle it."
    told = f"Looking for a game's own seed? It may be none of these. {within}"
    if certainty.range < EVERY_SEED // 1000:
        told += (
            f" The range is a sliver of all seeds, 1 in {_roughly(EVERY_SEED // certainty.range)}."
        )
    if more := certainty.more_sightings_anywhere:
        told += (
            f" Of all seeds, at a guess {_roughly(certainty.fit_anywhere)} fit, and it could take "
            f"about {counted(more, 'more sighting')} to tell those apart."
        )
    if certainty.more_sightings or certainty.more_sightings_anywhere:
        told += (
            f" A sighting that names the socket, in a round of its own, keeps about 1 seed in "
            f"{certainty.lands}."
        )
    return told


def _roughly(number: int) -> str:
    """A number to two figures, and in words once it is long."""
    rounded = round(number, min(2 - len(str(number)), 0))
    for power, name in _POWERS.items():
        if rounded >= 10**power:
            return f"{rounded / 10**power:g} {name}"
    return f"{rounded:,}"
