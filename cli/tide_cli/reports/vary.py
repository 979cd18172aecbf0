"""`--vary`: a row for each value, a curve, and on a web page each value's own report."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from tide.common.wording import counted, listed, sentence, some
from tide.varying.answer import Row, Trend, Varied
from tide.varying.figures import Headline
from tide_cli.render.blocks import (
    Block,
    Column,
    Curve,
    Details,
    Facts,
    Moment,
    Point,
    Report,
    Series,
    Sliders,
    Table,
    Text,
    numbers,
    web_page_of,
)
from tide_cli.render.data import render_json

_MOST_ACROSS = 8
_MOST_LINES = 6


@dataclass(frozen=True)
class VaryReport:
    """`report_of` gives a row's own report, `described` names the world, and `held` are the
    words after each --set.

    `wanted` is the range of the leading share that --expect-wins allows.
    """

    varied: Varied
    report_of: Callable[[Row], Report]
    described: str
    held: Sequence[str]
    wanted: tuple[float, float] | None = None

    @property
    def context(self) -> object:
        """What a workbook needs to spell times."""
        return next((getattr(r.result, "question", None) for r in self.varied.answered), None)

    @property
    def title(self) -> str:
        return f"Tide, by {listed(_short(key, self.varied.keys) for key in self.varied.keys)}"

    @property
    def footnotes(self) -> Iterable[Block]:
        rows = self.varied.answered[:1]
        return [note for row in rows for note in getattr(self.report_of(row), "footnotes", ())]

    def json(self) -> dict[str, object]:
        def keys(row: Row) -> dict[str, object]:
            own = row.result and json.loads("".join(render_json(self.report_of(row).json())))
            return row.own_keys() | {"result": own}

        return self.varied.json_keys() | {"vary": map(keys, self.varied.rows)}

    def csv(self) -> Iterator[Sequence[object]]:
        names = [trend.figure.name for trend in self.varied.trends]
        ranged = [name for name in names if any(self._figures(name, "interval"))]
        ends = [f"{name}_{end}" for name in ranged for end in ("low", "high")]
        yield *self.varied.keys, "today", "rejected", *names, *ends, "targets_missed", "error"
        for row in self.varied.rows:
            found = row.figures
            cells = [_number(found[name]) if found else None for name in names]
            cells += [x for n in ranged for x in (found and found[n].interval) or (None, None)]
            missed = ",".join(_missed(row))
            yield *row.values.values(), row.is_today, row.rejected, *cells, missed, row.error

    def page(self) -> Iterator[Block]:
        varied, lead = self.varied, self.varied.lead
        flips, steady = self._targets()
        opening = "; ".join([self._effect(lead), *flips[:1]])
        yield Text(f"{opening}.", "strong")
        if more := [*flips[1:], *steady, *self._unmoved(lead)]:
            yield Text(" ".join(map(sentence, more)))
        if (facts := self._facts()).pairs:
            yield facts
        if lead and len(varied.keys) > 1 and self._across <= _MOST_ACROSS:
            yield from self._grid(lead)
        else:
            yield from self._table(lead)
        yield from self._faults()
        if lead and len(varied.answered) > 1:
            yield from self._curve(lead)
        rows = {tuple(row.values.values()): row for row in varied.rows}
        first = next((row for row in varied.answered if row.is_today), None)
        yield Sliders(
            {key: [value.text for value in values] for key, values in varied.keys.items()},
            lambda values: self._own_page(rows.get(values)),
            tuple((first or [*varied.answered, *varied.rows][0]).values.values()),
        )

    def _own_page(self, row: Row | None) -> Iterable[Block]:
        if row is None or row.result is None:
            return [Text(_why_none(row) if row else "The work was stopped before this value.")]
        return web_page_of(self.report_of(row))

    # The answer

    def _effect(self, lead: Trend | None) -> str:
        varied, keys = self.varied, listed(self.varied.keys)
        if lead is None:
            found = "has figures to show" if varied.answered else "can be answered"
            return f"No value of {keys} {found}"
        name, low, high = lead.figure.name, lead.lowest, lead.highest
        subject = _subject(lead.figure)
        known = [row for row in varied.answered if row.figures[name].value is not None]
        between = f"{low.spelt(name)} (at {_at(low)}) to {high.spelt(name)} (at {_at(high)})"
        some_of = f"{len(known):,} of the " * (len(known) < len(varied.rows))
        tried = f"{some_of}{counted(len(varied.rows), self._noun)} of {keys}"
        match lead.way:
            case _ if len(known) == 1:
                return f"With {keys} at {_at(low)}, {subject} is {low.spelt(name)}"
            case "same":
                return f"At {'' if some_of else 'all '}{tried}, {subject} is {low.spelt(name)}"
            case "untested":
                return f"The bot never played or met that card, so {keys} is untested"
            case "unclear":
                return f"Over {tried}, {subject} shows no clear change: it runs from {between}"
            case "unchecked":
                return f"No verdict: stopped before the bot's habits were checked ({between})"
            case "depends-on-player":
                return (
                    f"It depends on the player: over {tried}, {subject} runs from {between}, but "
                    "the bot's habits, not the edit, make a rise or a fall in it"
                )
        if not self._is_curve:
            return f"Over {tried}, {subject} runs from {between}"
        first, last = known[0], known[-1]
        moves = f"{lead.way} from {first.spelt(name)} to {last.spelt(name)}"
        how = f"goes up and down, from {between}" if lead.way == "uneven" else moves
        return f"As {keys} goes from {_at(first)} to {_at(last)}, {subject} {how}"

    def _targets(self) -> tuple[list[str], list[str]]:
        """Words on each target that some rows meet and others miss, and then on the rest."""
        rows, flips = self.varied.answered, []
        steady: dict[bool, list[str]] = {True: [], False: []}
        for key in dict.fromkeys(key for row in rows for key in row.targets):
            judged = [row for row in rows if key in row.targets]
            pairs = groupby(((row.targets[key], row) for row in judged), itemgetter(0))
            runs = [(is_met, [row for _, row in run]) for is_met, run in pairs]
            name = self._target_name(key, judged)
            if len(runs) > 1:
                flips.append(f"{name} is {self._where_met(runs)}")
            elif self.wanted:
                flips.append(f"{name} is {'met' if runs[0][0] else 'missed'} throughout")
            else:
                steady[runs[0][0]].append(name)
        every = f"every {self._noun}" + " with an answer" * (len(rows) < len(self.varied.rows))
        verbs = ((False, "misses"), (True, "meets"))
        return flips, [
            f"{every} {verb} {listed(steady[met])}" for met, verb in verbs if steady[met]
        ]

    def _target_name(self, key: str, rows: Sequence[Row]) -> str:
        if self.wanted:
            return f"the expected {' to '.join(f'{100 * end:g}%' for end in self.wanted)}"
        limits = [row.world.targets.written(row.world.units)[key] for row in rows]
        limit = " to ".join(map(str, limits[0])) if isinstance(limits[0], list) else limits[0]
        return f"the {key} target" + f" of {limit}" * all(each == limits[0] for each in limits)

    def _where_met(self, runs: Sequence[tuple[bool, list[Row]]]) -> str:
        met = [rows for is_met, rows in runs if is_met]
        if len(self.varied.keys) > 1:
            return f"met by {sum(map(len, met)):,} of them"
        if not self._is_curve:
            return f"met at {some([_at(row) for rows in met for row in rows])}"
        if len(runs) == 2:
            first, then = ("met", "missed") if runs[0][0] else ("missed", "met")
            return f"{first} up to {_at(runs[0][1][-1])}, and {then} from {_at(runs[1][1][0])}"
        spans = (" to ".join(dict.fromkeys([_at(rows[0]), _at(rows[-1])])) for rows in met)
        return f"met at {some([*spans])}"

    def _unmoved(self, lead: Trend | None) -> Iterator[str]:
        if alike := [t for t in self._alike if t is not lead]:
            figures = (f"{_subject(t.figure)} at {t.lowest.spelt(t.figure.name)}" for t in alike)
            yield f"it leaves {listed(figures)}"
        if not any(row.is_today for row in self.varied.rows) and not self.varied.interrupted:
            yield f"today's {self._noun} is not among these"

    @property
    def _alike(self) -> list[Trend]:
        """The figures that every row has alike, which need no column."""
        rows = self.varied.answered
        return [
            trend
            for trend in self.varied.trends
            if len(rows) > 1 and len({row.spelt(trend.figure.name) for row in rows}) == 1
        ]

    def _figures(self, name: str, part: str) -> list[Any]:
        return [getattr(row.figures[name], part) for row in self.varied.answered]

    @property
    def _today(self) -> str:
        """With other keys held, the row that has today's value is not today's world."""
        return "today's value" if self.held else "today"

    @property
    def _noun(self) -> str:
        return "pair" if len(self.varied.keys) > 1 else "value"

    @property
    def _is_curve(self) -> bool:
        first, *others = self.varied.keys.values()
        return not others and first[0].size is not None

    @property
    def _across(self) -> int:
        return len([*self.varied.keys.values()][-1])

    # What stands under it

    def _facts(self) -> Facts:
        """The world, the facts that every row's own report gives alike, and what is held."""
        pages = (self.report_of(row).page() for row in self.varied.answered)
        each = [dict(next((b.pairs for b in p if isinstance(b, Facts)), ())) for p in pages]
        facts = {"World": self.described}
        for label, value in each[0].items() if each else ():
            if all(other.get(label) == value for other in each):
                facts.setdefault(label, value)
            elif label == "Seed" and "seed" not in self.varied.keys:
                facts[label] = "samples from seed 1, whose size differs by value"
        facts["Held"] = ", ".join(setting.replace("=", " = ", 1) for setting in self.held)
        return Facts([pair for pair in facts.items() if pair[1] and pair[0] not in ("Set", "So")])

    def _table(self, lead: Trend | None) -> Iterator[Block]:
        """A row for each value. A narrow screen leaves out the last figures."""
        others = [t.figure for t in self.varied.trends if t is not lead and t not in self._alike]
        shown = [lead.figure, *others] if lead else []
        narrower = (self._table_of(shown[:count]) for count in range(len(shown) - 1, 0, -1))
        yield replace(self._table_of(shown), narrower=narrower)
        if sampled := [figure.subject for figure in others if figure.is_sampled]:
            yield Text(f"Sampled, not proved: {listed(sampled)}.", "dim")

    def _table_of(self, figures: Sequence[Headline]) -> Table:
        """Only the first figure shows its interval."""
        columns: list[tuple[str, Callable[[Row, str], str], str]]
        columns = [(figure.title, Row.spelt, figure.name) for figure in figures]
        if figures and any(self._figures(figures[0].name, "interval")):
            columns.insert(1, ("95% interval", _interval, figures[0].name))
        keys = [Column(_short(key, self.varied.keys)) for key in self.varied.keys]
        return Table(
            [*keys, *numbers(*(title for title, _, _ in columns)), Column("")],
            [
                [*row.values.values(), *(cell(row, name) for _, cell, name in columns), remarks]
                for row in self.varied.rows
                for remarks in [", ".join(self._remarks(row))]
            ],
        )

    def _remarks(self, row: Row) -> Iterator[str]:
        if row.is_today:
            yield self._today
        if row.result is None:
            yield f"rejected: {row.rejected}" if row.rejected else "no answer"
        elif self.wanted:
            yield from () if _missed(row) else ["as expected"]
        elif _missed(row):
            yield "off target"
        yield from (rule for rule in row.warnings if rule not in self.varied.shared_warnings)

    def _grid(self, lead: Trend) -> Iterator[Block]:
        (down, _), (across, values) = self.varied.keys.items()

        def cell(row: Row) -> str:
            if row.result is None:
                return row.rejected or "no answer"
            marks = "!" * bool(_missed(row)) + "*" * row.is_today
            return f"{marks} {row.spelt(lead.figure.name)}".strip()

        lines = groupby(self.varied.rows, lambda row: row.values[down])
        rows = [[value, *map(cell, line), *[""] * len(values)] for value, line in lines]
        titles = numbers(*(value.text for value in values))
        corner = " \\ ".join(_short(key, self.varied.keys) for key in (down, across))
        yield Table([Column(corner), *titles], [row[: 1 + len(values)] for row in rows])
        marks = f"* is {self._today}, and ! misses a target"
        yield Text(f"Each cell is {lead.figure.subject}; {marks}.", "dim")
        rules = dict.fromkeys(rule for row in self.varied.rows for rule in row.warnings)
        if warned := [rule for rule in rules if rule not in self.varied.shared_warnings]:
            yield Text(f"Some pairs draw a warning: {listed(warned)}.", "warning")
        yield Details("a row for each pair", lambda: self._table(lead))

    def _faults(self) -> Iterator[Text]:
        """Why there is no answer, for the first value that each cause stops."""
        firsts = {row.rejected or row.error: row for row in reversed(self.varied.rows) if row.error}
        for row in [*reversed(firsts.values())][:3]:
            yield Text(f"At {_at(row)}: {_why_none(row)}", "dim")

    def _curve(self, lead: Trend) -> Iterator[Curve]:
        (key, values), *others = self.varied.keys.items()
        figure, one = lead.figure, lead.lowest.size(lead.figure.name, 1)
        places = {v.text: float(n if v.size is None else v.size) for n, v in enumerate(values)}
        lines: dict[str, list[Point]] = {}
        for row in self.varied.rows:
            found, text = row.figures.get(figure.name), row.values[key]
            name = " ".join(f"{other} {row.values[other]}" for other, _ in others)
            y = None if found is None or found.value is None else row.size(figure.name)
            interval = row.ends(figure.name) if found and found.interval else None
            point = Point(text, places[text], y, row.spelt(figure.name), interval, row.is_today)
            lines.setdefault(name or figure.title, []).append(point)

        def tick(y: float) -> str:
            value = round(y) if figure.kind == "count" else y / one
            return lead.lowest.spelt(figure.name, value).replace(".0%", "%")

        if figure.kind != "time" and len(values) > 1:
            yield Curve(
                key,
                figure.title,
                [Series(name, points) for name, points in lines.items()],
                tick,
                target=self.wanted or self._limit_on(figure),
                y_unit=0.01 if figure.kind == "share" else 1,
                marked=self._today,
                joined=values[0].size is not None,
                in_text=lead.way != "same" and len(lines) <= _MOST_LINES,
            )

    def _limit_on(self, figure: Headline) -> tuple[float | None, float | None] | None:
        """The band that meets the target on a figure, if every row has the same."""

        def band(row: Row) -> tuple[float | None, float | None] | None:
            limit = getattr(row.world.targets, figure.target) if figure.target else None
            return (
                limit if isinstance(limit, tuple | None) else (None, row.size(figure.name, limit))
            )

        bands = set(map(band, self.varied.answered))
        return bands.pop() if len(bands) == 1 else None


def _short(key: str, keys: Iterable[str]) -> str:
    """A key's last part, if no other key ends so."""
    ends = [each.rpartition(".")[2] for each in keys]
    return end if ends.count(end := key.rpartition(".")[2]) == 1 else key


def _subject(figure: Headline) -> str:
    caveats = ["sampled"] * figure.is_sampled + ["as if today's tuning stayed"] * figure.is_of_today
    return f"{figure.subject} ({', '.join(caveats)})" if caveats else figure.subject


def _at(row: Row) -> str:
    return " and ".join(row.values.values())


def _missed(row: Row) -> list[str]:
    return [key for key, is_met in row.targets.items() if not is_met]


def _why_none(row: Row) -> str:
    return f"{row.error} The rule {row.rejected} rejects it." if row.rejected else row.error or ""


def _interval(row: Row, name: str) -> str:
    figure = row.figures.get(name)
    if figure is None or figure.interval is None:
        return "-"
    return " to ".join(row.spelt(name, end) for end in figure.interval)


def _number(figure: Headline) -> object:
    is_time = figure.kind == "time" and figure.value is not None
    return Moment(figure.value or 0) if is_time else figure.value
