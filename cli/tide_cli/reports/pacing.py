from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from tide.common.wording import counted, listed, some
from tide.config.checks.pacing import month_name
from tide.config.durations import WALL_UNITS
from tide.planning.asking.clocks import TickClock
from tide.planning.contract.moment import PlayTime
from tide.planning.contract.pacing import Extreme, Landing, Pacing, Threat
from tide_cli.render.blocks import Block, Column, Facts, Figure, Heading, Note, Table, Text
from tide_cli.reports.common import world_facts
from tide_cli.reports.context import Context
from tide_cli.reports.strips import draw_strips

_TITLES = {
    "threats": "Threats",
    "first_threat": "First threat after",
    "longest_lull": "Longest with no threat",
    "overlaps": "Events overlapping",
    "dockings_hit": "Dockings under threat",
}
_MOST_ROWS = 12


@dataclass(frozen=True, slots=True)
class PacingReport:
    context: Context
    pacing: Pacing

    def json(self) -> Mapping[str, object]:
        return self.context.json(self.pacing)

    def csv(self) -> Iterator[Sequence[object]]:
        rows = [*map(self.pacing.row, self.pacing.landings)]
        yield list(rows[0])
        yield from (list(row.values()) for row in rows)

    def page(self) -> Iterator[Block]:
        pacing, groups = self.pacing, self.pacing.groups
        yield Text(self._answer(), "strong")
        yield Facts([*world_facts(self.context.opened), *self._facts()])
        yield from (Text(miss, "warning") for miss in pacing.misses)
        if len(groups) == 1:
            yield Facts(list(pacing_summary(pacing).items()))
        else:
            yield Table(
                [Column("Figure"), Column("Least", wrap=True), Column("Most", wrap=True)],
                [
                    (title, *self._extreme_cells(figure, *pacing.extremes(figure)))
                    for figure, title in _TITLES.items()
                ],
            )
        strips = {self._strip_label(group): group[0] for group in groups}
        days, day = pacing.game.contract_days, self.context.world.units.day
        yield Figure(partial(draw_strips, strips, days=days, ticks_per_day=day), in_markdown=True)
        if len(groups) == 1:
            own = (each for each in pacing.landings if each.month == pacing.own_landing)
            yield from self._details(next(own, pacing.landings[0]))
        yield from map(Text, self._advice())

    def _answer(self) -> str:
        pacing, game = self.pacing, self.pacing.game
        if not game.threats:
            return "No event is marked as a threat, so a contract has none."
        least, most = (extreme.value or 0 for extreme in pacing.extremes("threats"))
        threats = counted(most, "threat") if least == most else f"{least:,} to {most:,} threats"
        lull = _with_play_time(pacing, pacing.extremes("longest_lull")[1].value)
        if len(pacing.landings) == 1:
            landing = month_name(game, pacing.landings[0].month)
            return f"Landing in {landing} gives {threats}, and a longest lull of {lull}."
        lead = "Every run is paced alike" if pacing.alike else "The pacing depends on the landing"
        if pacing.interrupted:
            lead = "On the landings looked at so far"
        return f"{lead}: {threats}, and a longest lull of {lull}."

    def _facts(self) -> Iterator[tuple[str, str]]:
        pacing, game, world = self.pacing, self.pacing.game, self.context.world
        play = played(pacing.play_time.seconds(game.run_from(1).contract_ticks))
        yield "Contract", f"{game.contract_days}d, {play} of play at {speed_name(pacing.play_time)}"
        if game.landing_month is None:
            landings = f"any of the {counted(len(game.landing_months), 'month')}"
            if pacing.own_landing:
                own = month_name(game, pacing.own_landing)
                landings += f"; seed {self.context.seed} lands in {own}"
            yield "Landing", landings
        else:
            yield "Landing", month_name(game, game.landing_month)
        targets = []
        if world.targets.threats:
            targets.append("{} to {} threats".format(*world.targets.threats))
        if lull := world.targets.longest_lull:
            targets.append(f"no lull over {world.units.spell(lull)}")
        verdict = "" if pacing.misses else " (met)"
        yield "Targets", f"{listed(targets)}{verdict}" if targets else "none set"

    def _extreme_cells(self, figure: str, least: Extreme, most: Extreme) -> Sequence[str]:
        if least == most:
            return f"{_figure(self.pacing, figure, least.value)} on every landing", "the same"
        return [
            f"{_figure(self.pacing, figure, each.value)} in {_months(each.months)}"
            for each in (least, most)
        ]

    def _strip_label(self, group: Sequence[Landing]) -> str:
        if len(group) > 1 and self.pacing.alike:
            return "Any month"
        return f"Month {', '.join(str(landing.month) for landing in group)}"

    def _details(self, landing: Landing) -> Iterator[Block]:
        spell = self.context.world.units.spell
        if landing.timeline:
            columns = [Column("Threat"), Column("Starts"), Column("Played", right=True)]
            columns += [Column("Lasts"), Column("Docked during it", wrap=True)]
            rows = [self._threat_row(threat) for threat in landing.timeline[:_MOST_ROWS]]
            yield Table(columns, [*rows, *_more(len(landing.timeline))])
        if landing.clashes:
            yield Heading("Events that overlap")
            rows = [
                (f"{first} and {second}", self._run_time(start), spell(end - start))
                for first, second, start, end in landing.clashes[:_MOST_ROWS]
            ]
            columns = [Column("Events", wrap=True), Column("From"), Column("For")]
            yield Table(columns, [*rows, *_more(landing.overlaps)])

    def _threat_row(self, threat: Threat) -> Sequence[str]:
        world, start = self.context.world, max(threat.start, 0)
        lands = [world.label(docking.land) for docking in threat.dockings if docking.land]
        unnamed = counted(len(threat.dockings), "land") if threat.dockings else "nothing"
        return (
            threat.name,
            "under way" if threat.start < 0 else self._run_time(start),
            played(self.pacing.play_time.seconds(start)),
            world.units.spell(threat.end - start),
            some(lands) if lands and len(lands) == len(threat.dockings) else unnamed,
        )

    def _run_time(self, run_tick: int) -> str:
        return TickClock(self.pacing.game.run_from(1)).cell(run_tick)

    def _advice(self) -> Iterator[str]:
        pacing, game, world = self.pacing, self.pacing.game, self.context.world
        if not game.threats:
            yield "Add threat = true to each [[calendar.event]] that is one."
        elif not world.targets.threats and not world.targets.longest_lull:
            yield "To have this checked, set threats = [4, 6] or longest_lull under [targets]."
        if len(pacing.groups) > 1:
            if game.threats and pacing.threats_alike:
                yield (
                    "The threats come at the same times on every landing. Only the dockings and "
                    "the other events around them differ."
                )
            pairs = Counter(
                " and ".join(sorted(clash[:2]))
                for each in pacing.landings
                for clash in each.clashes
            )
            if pairs:
                yield f"Events that overlap: {'; '.join(pair for pair, _ in pairs.most_common(6))}."
            yield "Add --landing MONTH for each threat's time, and the dockings that it falls on."
        elif game.landing_month and self.context.opened.world.game == game:
            yield (
                "The config names the landing, so every run is paced alike. Remove `landing` to "
                "let the seed pick the month."
            )
        elif pacing.alike and (every := pacing.varying_period()):
            month = world.units.spell(game.calendar.ticks_per_month)
            yield (
                f"A run lands as a month begins, and meets the same threats in any month. To vary "
                f"runs, give {game.threats[0].name} an `every` that does not divide the month of "
                f'{month}, such as "{world.units.spell(every)}".'
            )
        elif pacing.alike and game.threats and game.landing_month is None:
            yield (
                "Runs differ only if the year has several months, and a threat's `every` does not "
                "divide the month."
            )


def pacing_summary(pacing: Pacing) -> dict[str, str]:
    """Each figure from its least to its most, under the same titles for any world."""
    summary = {}
    for figure, title in _TITLES.items():
        ends = (_figure(pacing, figure, extreme.value) for extreme in pacing.extremes(figure))
        summary[title] = " to ".join(dict.fromkeys(ends))
    return summary


def played(seconds: Fraction) -> str:
    return f"{float(seconds):.3g}s" if seconds < 10 else WALL_UNITS.spell(round(seconds))


def speed_name(play_time: PlayTime) -> str:
    return f"{float(play_time.speed):g}x"


def _figure(pacing: Pacing, figure: str, value: int | None) -> str:
    if figure in ("first_threat", "longest_lull"):
        return _with_play_time(pacing, value)
    return f"{value:,}"


def _with_play_time(pacing: Pacing, ticks: int | None) -> str:
    if ticks is None:
        return "none comes"
    spelt = pacing.question.world.units.spell(ticks)
    return f"{spelt} ({played(pacing.play_time.seconds(ticks))} of play)" if ticks else "0d"


def _months(months: Sequence[int]) -> str:
    return f"{'month' if len(months) == 1 else 'months'} {some([*map(str, months)], 11)}"


def _more(count: int) -> Iterator[Note]:
    if count > _MOST_ROWS:
        yield Note(f"and {count - _MOST_ROWS:,} more")
