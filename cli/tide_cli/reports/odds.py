"""The report on odds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tide.common.wording import counted, first_seeds, percent, some
from tide.planning.waits.odds.answer import Chance, Leaving, Lengths, Odds
from tide.schedule.epochs import NEVER
from tide_cli.render.blocks import Block, Facts, Heading, Text
from tide_cli.reports.audience import log_facts
from tide_cli.reports.common import header, rhythm, saves_words
from tide_cli.reports.context import AnswerReport
from tide_cli.reports.odds_parts import FairnessPart, PairPart, SetPart, WaitPart

_COLUMNS = ("question", "figure", "lands", "place", "measured", "low", "high", "fair", "fair_exact")


class OddsReport(AnswerReport[Odds]):
    subject = "odds"

    def csv(self) -> Iterator[Sequence[object]]:
        yield _COLUMNS
        for figure in self._figures():
            yield [figure.get(column) for column in _COLUMNS]

    def page(self) -> Iterator[Block]:
        return self._blocks(in_brief=self.result.request.is_overview)

    def web_page(self) -> Iterator[Block]:
        return self._blocks(in_brief=False)

    def _blocks(self, in_brief: bool) -> Iterator[Block]:
        parts = list(self._parts())
        if not parts:
            yield Text("Nothing was measured before it was stopped.", "strong")
            return
        first, *others = replace(parts[0], is_first=True), *parts[1:]
        if self.result.leaving:
            yield Text(self._leaving(self.result.leaving), "warning")
        if in_brief:
            yield Text(f"{first.headline()} {first.guarantee()}", "strong")
            yield self._header()
            yield from self._overview(others)
            return
        yield Text(first.headline(), "strong")
        yield self._header()
        yield from first.blocks()
        for part in others:
            yield Heading(part.title)
            yield Text(part.headline(), "strong")
            yield from part.blocks()

    def _leaving(self, leaving: Leaving) -> str:
        lands, player = some([*map(self.label, leaving.lands)]), self.result.request.player
        is_one = len(leaving.lands) == 1
        told = f"{lands} {'leaves' if is_one else 'leave'} the pool on {self.when(leaving.at)}"
        if self.context.world.saves:
            told += " in the launch-day save"
        if leaving.missed:
            which = "it" if is_one else "one of them"
            event = f"{player.name} never catches {which}" if player else f"{which} is never in"
            told += (
                f", and in {percent(leaving.missed)} of {first_seeds(leaving.seeds)}, {event} "
                "between now and then"
            )
        return f"{told}. The odds below are as if {'it' if is_one else 'they'} stayed."

    def _parts(self) -> Iterator[WaitPart | PairPart | SetPart | FairnessPart]:
        context, odds = self.context, self.result
        if odds.wait:
            yield WaitPart(context, odds, odds.wait)
        if odds.together:
            yield PairPart(context, odds, odds.together)
        if odds.collect:
            yield SetPart(context, odds, odds.collect)
        if odds.fairness:
            yield FairnessPart(context, odds, odds.fairness)

    def _overview(
        self, parts: Sequence[WaitPart | PairPart | SetPart | FairnessPart]
    ) -> Iterator[Block]:
        for part in parts:
            yield Text(f"{part.headline()} {part.guarantee()}".strip())
        yield Text(
            "The odds are measured with the game's own shuffle. For intervals, exact fair odds "
            "and charts, add --wait 10d, --together A,B, --collect all or --fairness.",
            "dim",
        )

    def _header(self) -> Facts:
        context, odds, request = self.context, self.result, self.result.request
        tide = rhythm(context, odds.period.tuning)
        if odds.period.end != NEVER:
            tide += f", as if it stayed (it changes {context.clock.full(odds.period.end)})"
        facts = [("Tide", tide)]
        visit = f"a catch takes {context.world.units.spell(request.min_visit)}"
        if player := request.player:
            hours = ", ".join(map(str, player.hours))
            facts.append(("Player", f"{player.name}: {hours} in {player.zone}; {visit}"))
        if log := request.log:
            some = "" if odds.visitors == log.regulars else f"{odds.visitors:,} of "
            players = (
                f"{some}{counted(log.regulars, 'regular')}, and the odds are theirs alone; {visit}"
            )
            facts += [*log_facts(context, log), ("Players", players)]
        seeds = f"a sample, 1 to {odds.seeds:,}, for {counted(odds.rounds, 'round')} each"
        saves = saves_words(context.world) if odds.saves else None
        return header(context, *facts, seeds=seeds, saves=saves)

    def _figures(self) -> Iterator[dict[str, object]]:
        odds = self.result
        if wait := odds.wait:
            about = {"question": "wait", "lands": wait.land}
            yield about | {"figure": "longer_than", "measured": wait.longer_than}
            yield from _chances(about, chance=wait.chance, within_contract=wait.within_contract)
            yield from _lengths(about, wait.lengths, wait.worst_case)
        if pair := odds.together:
            about = {"question": "together", "lands": ",".join(pair.lands)}
            yield from _chances(about, time_share=pair.time_share, visit_share=pair.visit_share)
            yield from _chances(about, within_contract=pair.within_contract)
            yield from _lengths(about, pair.apart, pair.worst_case)
        if collect := odds.collect:
            about = {"question": "collect", "lands": ",".join(collect.lands)}
            yield from _chances(about, within_contract=collect.within_contract)
            yield from _lengths(about, collect.lengths, collect.worst_case)
        for land, ratios in odds.fairness.places if odds.fairness else ():
            about = {"question": "fairness", "lands": land, "figure": "ratio"}
            for place, ratio in enumerate(ratios):
                yield about | {"place": place, "measured": ratio, "fair": 1}


def _chances(about: Mapping[str, object], **chances: Chance | None) -> Iterator[dict[str, object]]:
    for figure, chance in chances.items():
        if chance:
            yield {**about, "figure": figure, **chance.json_keys()}


def _lengths(
    about: Mapping[str, object], lengths: Lengths, worst_case: int | None
) -> Iterator[dict[str, object]]:
    for figure, (value, low, high) in (("median", lengths.median), ("p95", lengths.p95)):
        yield {**about, "figure": figure, "measured": value, "low": low, "high": high}
    yield {**about, "figure": "longest", "measured": lengths.longest}
    yield {**about, "figure": "worst_case", "measured": worst_case}
