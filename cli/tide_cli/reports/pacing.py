"""A contract's pacing over every landing, with a strip of characters for each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from tide.common.wording import counted, listed, some
from tide.config.checks.pacing import month_name
from tide.planning.asking.clocks import TickClock
from tide.planning.contract.moment import PlayTime, played
from tide.planning.contract.pacing import MOST_CLASHES_LISTED, Extreme, Landing, Pacing, Threat
from tide_cli.render.blocks import (
    Block,
    Column,
    Facts,
    Figure,
    Heading,
    Line,
    Spell,
    Strips,
    Table,
    Text,
    at_most,
)
from tide_cli.render.screen import Screen, pad, wrap
from tide_cli.reports.common import world_facts
from tide_cli.reports.context import AnswerReport

_TITLES = {
    "threats": "Threats",
    "first_threat": "First threat after",
    "longest_lull": "Longest with no threat",
    "overlaps": "Events overlapping",
    "dockings_hit": "Dockings under threat",
}
_MOST_ROWS = 12


class PacingReport(AnswerReport[Pacing]):
    subject = "pacing"

    def csv(self) -> Iterator[Sequence[object]]:
        rows = [*map(self.result.row, self.result.landings)]
        yield list(rows[0])
        yield from (list(row.values()) for row in rows)

    def page(self) -> Iterator[Block]:
        pacing, groups = self.result, self.result.groups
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
        spells = {label: list(self._spells(landing)) for label, landing in strips.items()}
        yield Figure(
            partial(draw_strips, strips, days=days, ticks_per_day=day),
            in_markdown=True,
            charts=[Strips(days, spells, _meanings(strips.values()))],
        )
        if len(groups) == 1:
            own = (each for each in pacing.landings if each.month == pacing.own_landing)
            yield from self._details(next(own, pacing.landings[0]))
        yield from map(Text, self._advice())

    def _answer(self) -> str:
        pacing, game = self.result, self.result.game
        if not game.threats:
            return "No event is marked as a threat, so a contract has none."
        least, most = (extreme.value or 0 for extreme in pacing.extremes("threats"))
        threats = counted(most, "threat") if least == most else f"{least:,} to {most:,} threats"
        lull = _with_play_time(pacing, pacing.extremes("longest_lull")[1].value)
        if len(pacing.landings) == 1:
            landing = month_name(game, pacing.landings[0].month)
            return f"Landing in {landing} gives {threats}, and a longest lull of {lull}."
        figures = f"{threats}, and a longest lull of {lull}."
        if pacing.interrupted:
            return f"On the landings looked at so far: {figures}"
        if pacing.alike:
            return f"Every run is paced alike: {figures}"
        differs = f"What differs is {listed(self._differences())}."
        if pacing.threats_alike:
            return f"The threats come at the same times on every landing: {figures} {differs}"
        return f"The pacing depends on the landing: {figures} {differs}"

    def _differences(self) -> Iterator[str]:
        pacing = self.result
        varies = {figure for figure in _TITLES if len(set(pacing.extremes(figure))) > 1}
        if not pacing.threats_alike:
            yield "how many threats come" if "threats" in varies else "when the threats come"
        if len({(each.clashes, each.overlaps) for each in pacing.landings}) > 1:
            yield "how events overlap"
        if "dockings_hit" in varies:
            least, most = (extreme.value for extreme in pacing.extremes("dockings_hit"))
            yield f"how many dockings they fall on ({least} to {most})"
        elif pacing.threats_alike and len({_lands_in(each) for each in pacing.landings}) > 1:
            yield "how many lands are in during each threat"

    def _facts(self) -> Iterator[tuple[str, str]]:
        pacing, game, world = self.result, self.result.game, self.context.world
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
            return f"{_figure(self.result, figure, least.value)} on every landing", "the same"
        return [
            f"{_figure(self.result, figure, each.value)} in {_months(each.months)}"
            for each in (least, most)
        ]

    def _spells(self, landing: Landing) -> Iterator[Spell]:
        days, day = self.result.game.contract_days, self.context.world.units.day
        for kind, start, end, name in _spans(landing):
            text = f"{name}, from {self._run_time(max(start, 0))}"
            yield Spell(kind, max(start / day, 0), min(end / day, days), text)

    def _strip_label(self, group: Sequence[Landing]) -> str:
        if len(group) > 1 and self.result.alike:
            return "Any month"
        return f"Month {', '.join(str(landing.month) for landing in group)}"

    def _details(self, landing: Landing) -> Iterator[Block]:
        spell = self.spell
        if landing.timeline:
            columns = [Column("Threat"), Column("Starts"), Column("Played", right=True)]
            columns += [Column("Lasts"), Column("Docked during it", wrap=True)]
            threats, more = at_most(landing.timeline, "threat", _MOST_ROWS)
            yield Table(columns, [*map(self._threat_row, threats)])
            yield from more
        if landing.clashes:
            shown = min(landing.overlaps, _MOST_ROWS)
            first = (
                f": the first {shown} of {landing.overlaps:,}" if shown < landing.overlaps else ""
            )
            yield Heading(f"Events that overlap{first}")
            rows = [
                (f"{one} and {other}", self._run_time(start), spell(end - start))
                for one, other, start, end in landing.clashes[:shown]
            ]
            columns = [Column("Events", wrap=True), Column("From"), Column("For")]
            yield Table(columns, rows)

    def _threat_row(self, threat: Threat) -> Sequence[str]:
        world, start = self.context.world, max(threat.start, 0)
        lands = [world.label(docking.land) for docking in threat.dockings if docking.land]
        unnamed = counted(len(threat.dockings), "land") if threat.dockings else "nothing"
        return (
            threat.name,
            "under way" if threat.start < 0 else self._run_time(start),
            played(self.result.play_time.seconds(start)),
            world.units.spell(threat.end - start),
            some(lands) if lands and len(lands) == len(threat.dockings) else unnamed,
        )

    def _run_time(self, run_tick: int) -> str:
        return TickClock(self.result.game.run_from(1)).cell(run_tick)

    def _advice(self) -> Iterator[str]:
        pacing, game, world = self.result, self.result.game, self.context.world
        if not game.threats:
            yield "Add threat = true to each [[calendar.event]] that is one."
        elif not world.targets.threats and not world.targets.longest_lull:
            yield "To have this checked, set threats = [4, 6] or longest_lull under [targets]."
        if len(pacing.groups) > 1:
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


_MEANINGS = ("no threat", "a threat", "a threat with a land in", "events overlap")
_CALM, _THREAT, _ON_A_DOCKING, _OVERLAP = range(4)
_MOST_COLUMNS = 120
_LONGEST_LABEL = 18


def draw_strips(
    landings: Mapping[str, Landing], screen: Screen, *, days: int, ticks_per_day: int
) -> Iterator[Line]:
    marks = screen.pick("·△▲×", ".!#x")
    indent = max(len(label) for label in ("Run day", *landings) if len(label) <= _LONGEST_LABEL) + 2
    room = min(max(screen.width - indent, 10), _MOST_COLUMNS)
    days_per_column = -(-days // room)
    columns = -(-days // days_per_column) * (max(room // days, 1) if days < 30 else 1)
    length = -(-days // days_per_column) * days_per_column * ticks_per_day

    def column(tick: int) -> int:
        return min(max(tick, 0), days * ticks_per_day - 1) * columns // length

    scale = ""
    step = 10 * days_per_column if days >= 30 else 5 if days > 10 else 1
    for day in range(0, days, step):
        if (place := column(day * ticks_per_day)) >= len(scale) and place < columns - 1:
            scale = f"{scale:{place}}{day + 1} "
    yield [(pad("Run day", indent) + scale, "dim")]

    used = set()
    for label, landing in landings.items():
        cells = [_CALM] * columns
        for mark, start, end, _ in _spans(landing):
            for place in range(column(start), column(end - 1) + 1):
                cells[place] = max(cells[place], mark)
        used.update(cells)
        if len(label) > _LONGEST_LABEL:
            for line in wrap(label, screen.width):
                yield [(line, "strong")]
        lead = pad(label if len(label) <= _LONGEST_LABEL else "", indent)
        yield [(lead, "strong"), ("".join(marks[cell] for cell in cells), None)]
    meanings = _meanings(landings.values())
    key = "   ".join(f"{marks[mark]} {meanings[mark]}" for mark in sorted(used))
    for line in wrap(key, screen.width):
        yield [(line, "dim")]


def _spans(landing: Landing) -> Iterator[tuple[int, int, int, str]]:
    """What a landing's strip shows: the kind, the start, the end and the name of each part."""
    for threat in landing.timeline:
        yield _ON_A_DOCKING if threat.dockings else _THREAT, threat.start, threat.end, threat.name
    for one, other, start, end in landing.clashes:
        yield _OVERLAP, start, end, f"{one} and {other}"


def _meanings(landings: Iterable[Landing]) -> list[str]:
    meanings = list(_MEANINGS)
    if any(landing.overlaps > len(landing.clashes) for landing in landings):
        meanings[_OVERLAP] += f" (the first {MOST_CLASHES_LISTED} of each landing)"
    return meanings


def _lands_in(landing: Landing) -> tuple[int, ...]:
    return tuple(len(threat.dockings) for threat in landing.timeline)
