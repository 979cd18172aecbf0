from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tide.common.wording import counted, listed, percent, some
from tide.config.rules import RULES
from tide.config.targets import MIN_GAP, MIN_WINDOW
from tide.config.times import time_of_day
from tide.planning.changes.concerns import counted_by_kind
from tide.planning.tuning.retune import Retune
from tide.planning.tuning.scoring import Candidate
from tide.planning.tuning.sweep import with_floors
from tide.planning.tuning.tune import Tuned
from tide_cli.errors import with_flags
from tide_cli.render.blocks import (
    Block,
    Code,
    Column,
    Curve,
    Details,
    Facts,
    Heading,
    Point,
    Series,
    Table,
    Text,
)
from tide_cli.render.shell import command_line
from tide_cli.reports.audience import log_facts, share_cell, who_counts
from tide_cli.reports.common import header, saves_words
from tide_cli.reports.concerns import accepting, concern_blocks
from tide_cli.reports.context import AnswerReport


class TuneReport(AnswerReport[Tuned]):
    subject = "tuning"

    def csv(self) -> Iterator[Sequence[object]]:
        rows = [
            self.result.row_keys(number, row)
            for number, row in enumerate((self.result.today, *self.result.rows))
        ]
        unused = {"caught", "share", "luck"}
        if not self.result.replay:
            unused |= {"picked_score", "gain", "noise", "within_noise"}
            unused |= {"score"} if self.result.score == "worst" else set()
        if not any(row.luck for row in self.result.rows):
            unused.add("score_without_luck")
        if self.result.today.worst_save is None:
            unused.add("worst_save")
        names = [name for name in rows[0] if name not in unused]
        yield names
        yield from ([row[name] for name in names] for row in rows)

    def page(self) -> Iterator[Block]:
        result, shown = self.result, self.result.shown
        if result.rows and not result.interrupted:
            number = result.pick if 1 <= result.pick <= len(result.rows) else 1
            row = result.rows[number - 1]
            told = [self._answer(number, row), *self._luck(row), *self._edit(row), *self._harm()]
            yield Text(" ".join(told), "strong")
        elif culprit := result.culprit:
            blamed = f"Nothing passes, and {culprit} is most to blame."
            yield Text(f"{blamed} {self._explained(culprit)}", "error")
        yield self._header()
        if result.rows:
            yield self._trade_off()
        yield self._table(shown)
        meanings = list(self._meanings())
        needed = [pair for pair in meanings if pair[0] in ("Share", "Gain", "No luck")]
        instead = [Facts(needed)] if needed else []
        yield Details("what each column means", lambda: [Facts(meanings)], instead)

        if more := len(result.rows) - len(shown):
            yield Text(
                f"{counted(more, 'more row offers', 'more rows offer')} a shorter wait or a "
                f"smaller change. --top {len(result.rows)} shows all."
            )
        yield from (Text(with_flags(remark)) for remark in result.remarks)
        if any(len(row.tuning.pool) > len(self.result.today.tuning.pool) for row in shown):
            yield Text(
                "A larger deck gets placeholder lands, new-land-1 and so on, for you to rename."
            )
        if any(len(row.tuning.pool) < len(self.result.today.tuning.pool) for row in shown):
            yield Text("A smaller deck drops the last lands of the pool.")
        if self.result.todays_faults:
            yield Text(
                f"Today's config does not pass: {listed(sorted(self.result.todays_faults))}.",
                "warning",
            )
        if result.retune:
            yield from self._retune(result.retune)
        if result.culprit:
            columns = [Column("Constraint"), Column("Candidates that it stops", right=True)]
            yield Table(columns, [(name, f"{count:,}") for name, count in self.result.stopped_by()])

    def _answer(self, number: int, best: Candidate) -> str:
        result, spell = self.result, self.spell
        today, gain = result.today, result.gain(best)
        if (best.tuning, best.origin) == (today.tuning, today.origin):
            if number > 1:
                return f"Row {number} is today's tuning."
            return f"No candidate ranks above today's tuning{self._scope(best)}."
        if best.picked_score is None:
            has = "the shortest guaranteed wait" if number == 1 else "a longest wait"
            once = "" if best.takes_effect is None else " once its change is past"
            return (
                f"Row {number} has {has}{once}, {spell(best.tuning.longest_wait)}; "
                f"today's is {spell(today.tuning.longest_wait)}."
            )
        if gain is None:
            return "This log is too short to check any row against today."
        moves = f"from {share_cell(today.score)} to {share_cell(best.score)}"
        if gain:
            told = f"Row {number} {'raises' if gain > 0 else 'lowers'} {self._scored()} {moves}"
        else:
            told = f"Row {number} leaves {self._scored()} at {share_cell(best.score)}"
        if not result.replay:
            return f"{told}{self._scope(best)}."
        told += f", on play that it was not picked on{self._scope(best)}."
        if best.noise is None:
            return f"{told} The regulars are too few to tell that from noise."
        if result.is_within_noise(best):
            return f"{told} That is within the noise: this log does not show it to be better."
        return f"{told} That is more than the noise."

    def _scope(self, row: Candidate) -> str:
        """The span and the origin that a share holds for."""
        if row.picked_score is None:
            return ""
        span, over = self.result.span, ""
        if span and self.result.replay:
            over = " from {} to {},".format(*(self.context.clock.iso(t)[:10] for t in span))
        elif span:
            over = f" over the {self.spell(span.end - span.start)} from {self.when(span.start)},"
        if row.worst_save is not None:
            return f",{over} as a mean over saves; in the worst, {percent(row.worst_save)}"
        return f",{over} with the origin at {self.when(row.origin)}"

    def _luck(self, row: Candidate) -> Iterator[str]:
        if (luck := row.luck) is None:
            return
        if luck.over_origins is not None:
            cause = "the cycle's lock to the week" if luck.is_locked else "where the origin falls"
            yield (
                f"That rests on {cause}: from {luck.unlucky_origins} of {luck.origins} origins "
                f"through a week it gives about {share_cell(luck.unlucky_score)}, and over them "
                f"all {percent(luck.over_origins)}."
            )
        if luck.other_season is not None:
            when = (
                "if the players' clocks change" if self.result.replay else "when the clocks change"
            )
            yield f"It falls to {percent(luck.other_season)} {when} for daylight saving."

    def _edit(self, row: Candidate) -> Iterator[str]:
        """What else a designer must know of a row before they take it."""
        world, today = self.context.world, self.result.today
        if (last := world.periods[-1]).start > self.context.now:
            yield f'"Today" is the last tuning, which begins {self.when(last.start)}.'
        if gone := [self.label(land) for land in today.tuning.pool if land not in row.tuning.pool]:
            yield f"It takes {some(gone)} out of the pool."
        is_edited = (row.tuning, row.origin) != (today.tuning, today.origin)
        has_launched = 0 < world.origin < self.context.question.asked
        if is_edited and has_launched and self.result.effective is None:
            yield "The world is live, so this would rewrite its past: see --effective."

    def _harm(self) -> Iterator[str]:
        if (retune := self.result.retune) is None:
            return
        if retune.saves:
            yield f"If row {retune.row} is written, {retune.saves.words}."
            return
        crossing, seed = retune.crossing, self.context.seed
        change = f"Row {retune.row}'s change"
        seeds = "for any seed" if seed is None else f"with seed {seed}"
        longest = (
            crossing.longest.wait if crossing.longest and seed is not None else crossing.at_most
        )
        if longest is not None and longest > crossing.after.tuning.longest_wait:
            if crossing.longest and seed is not None:
                yield f"{change} makes a wait of {self.spell(longest)} {seeds}."
            else:
                yield f"{change} can make a wait of up to {self.spell(longest)}."
            change = "It"
        if retune.concerns:
            yield f"{change} brings {counted_by_kind(retune.concerns)}."
        else:
            yield f"{change} raises no concern {seeds}."

    def _retune(self, retune: Retune) -> Iterator[Block]:
        if not retune.concerns:
            return
        when = self.when(retune.crossing.after.start)
        yield Heading(f"Row {retune.row}'s change" + ("" if retune.saves else f", at {when}"))
        yield from concern_blocks(retune.concerns, retune.accepted)
        if gentler := retune.gentler:
            left = counted_by_kind(gentler.concerns) if gentler.concerns else "no concerns"
            option = command_line(["--effective", self.context.clock.option(gentler.at)])
            told = f"It does less harm at {self.when(gentler.at)}, where it has {left}."
            told += f" Score the rows from then with {option}, or add this:"
            yield Text(f"This does less harm: {gentler.saves.words}." if gentler.saves else told)
            yield Code(gentler.toml, "toml")
        elif any(concern.kind in ("cut", "promise") for concern in retune.concerns):
            yield Text(
                "No later time that `tide plan` tries does less harm, in this order of lands."
            )
        if retune.to_accept:
            yield Code(accepting(retune.to_accept), "toml")

    def _scored(self) -> str:
        who = "regular" if self.result.replay else "player"
        whose = {"worst": "worst-off", "p10": "10th-percentile", "mean": "average"}
        return f"the {whose.get(self.result.score, 'median')} {who}'s share of the dockings"

    def _header(self) -> Facts:
        context, result = self.context, self.result
        facts = [("Swept", "; ".join(self._ranges()))]
        if result.effective is not None:
            when = context.clock.full(result.effective)
            facts.append(("Change", f"at {when}, and scored from then"))
        passed = f"{result.passed:,} of {counted(result.tried, 'candidate')} pass"
        if result.shortlisted_on:
            passed += f"; shortlisted on a sample of {counted(result.shortlisted_on, 'regular')}"
        facts.append(("Result", passed))
        saves = None if result.today.worst_save is None else saves_words(context.world)
        if not result.replay:
            return header(context, *facts, saves=saves)
        players = ("Players", who_counts(result.replay))
        return header(
            context, *log_facts(context, result.replay), players, *facts, now=False, saves=saves
        )

    def _table(self, shown: Sequence[Candidate]) -> Table:
        rows = [
            self._cells("today", self.result.today),
            *(self._cells(str(n), r) for n, r in enumerate(shown, 1)),
        ]

        def table_of(titles: list[str]) -> Table:
            columns = [Column(title, right=title != "Row") for title in titles]
            return Table(columns, [[row[title] for title in titles] for row in rows])

        spared = ({"Empty"}, {"Empty", "Distance"})
        narrower = [table_of([title for title in rows[0] if title not in each]) for each in spared]
        return replace(table_of(list(rows[0])), narrower=narrower)

    def _trade_off(self) -> Curve:
        """Each row's share against its wait; with no players, its distance in place of a share."""
        result, units = self.result, self.context.world.units
        is_scored = result.today.score is not None
        spell_y: Callable[[float], str] = percent if is_scored else "{:.2f}".format

        def point(row: Candidate, tag: str) -> Point:
            wait, y = row.tuning.longest_wait, row.score if is_scored else row.distance
            noise = None
            if y is not None and row.noise and row is not result.today:
                noise = max(y - row.noise, 0), min(y + row.noise, 1)
            text = "-" if y is None else spell_y(y)
            return Point(self.spell(wait), wait, y, text, noise, row is result.today, tag)

        rows = [point(row, str(number)) for number, row in enumerate(result.shown, 1)]
        return Curve(
            "Guaranteed longest wait",
            f"Each row: {self._scored() if is_scored else 'its distance from today'}",
            [Series("", [point(result.today, "today"), *rows])],
            spell_y,
            y_unit=0.01,
            joined=False,
            in_text=False,
            interval="noise",
            spell_x=lambda wait: self.spell(round(wait)),
            x_unit=units.day,
        )

    def _cells(self, name: str, row: Candidate) -> dict[str, str]:
        tuning, spell = row.tuning, self._spell_rhythm
        cells = {
            "Row": name,
            "Window": spell(tuning.dock_window),
            "Gap": spell(tuning.gap),
            "Sockets": str(tuning.sockets),
            "Lands": str(len(tuning.pool)),
        }
        if list(self.result.sweep.origins) != [self.context.world.origin]:
            cells["Origin"] = time_of_day(row.origin)
        if row.picked_score is not None:
            cells["Share"] = share_cell(row.score)
        if row.worst_save is not None:
            cells["Worst save"] = percent(row.worst_save)
        if self._has_luck:
            cells["No luck"] = percent(row.luck.score_without) if row.luck else ""
        if self.result.replay:
            cells["Gain"] = "" if row is self.result.today else self._gain(row)
        cells |= {"Wait": self.spell(tuning.longest_wait), "Distance": f"{row.distance:.2f}"}
        return cells if self.result.replay else cells | {"Empty": percent(row.empty_share)}

    @cached_property
    def _spell_rhythm(self) -> Callable[[int], str]:
        sweep, today = self.result.sweep, self.result.today.tuning
        lengths = (*sweep.windows, *sweep.gaps, *sweep.cycles, today.dock_window, today.gap)
        return self.context.world.units.speller_for(lengths)

    @property
    def _has_luck(self) -> bool:
        return any(row.luck for row in self.result.shown)

    def _gain(self, row: Candidate) -> str:
        if (gain := self.result.gain(row)) is None:
            return "-"
        noise = "?" if row.noise is None else f"{100 * row.noise:.0f}"
        return f"{round(100 * gain):+} ({noise})"

    def _meanings(self) -> Iterator[tuple[str, str]]:
        if "Origin" in self._cells("", self.result.today):
            yield "Origin", "the time of day, in UTC, at which the world begins"
        if (split := self.result.split) is not None:
            day = self.context.clock.iso(split)[:10]
            yield (
                "Share",
                f"{self._scored()} from {day} on; rows are picked and ranked on the play before",
            )
            yield "Gain", "points over today; up to the figure in brackets, it may be noise"
        elif self.result.players:
            yield "Share", f"{self._scored()}; higher is better"
        elif not self.context.world.game:
            yield "Share", "add --players FILE or --sessions FILE to score by what players catch"
        if self.result.today.worst_save is not None:
            yield "Worst save", "that share in the worst of the saves; Share is their mean"
        if self._has_luck:
            yield "No luck", "a gain's share over all origins, or in another season, if far less"
        after = "" if self.result.effective is None else ", once the change is past"
        yield "Wait", f"the guaranteed longest wait for a land to return{after}; lower is better"
        yield "Distance", "how far the knobs move, as shares of today's; lower is better"
        if not self.result.replay:
            yield "Empty", "the time that a socket stands empty, for reference"

    def _ranges(self) -> Iterator[str]:
        spell, sweep = self._spell_rhythm, self.result.sweep
        for name, values, shown in (
            ("window", sweep.windows, spell),
            ("gap", sweep.gaps, spell),
            ("cycle", sweep.cycles, spell),
            ("sockets", sweep.sockets, str),
            ("lands", sweep.decks, str),
        ):
            if values:
                yield f"{name} {' to '.join(dict.fromkeys((shown(values[0]), shown(values[-1]))))}"
        if len(sweep.origins) > 1:
            yield f"{len(sweep.origins)} origins"

    def _explained(self, constraint: str) -> str:
        world = self.context.world
        if constraint in (MIN_WINDOW.rule, MIN_GAP.rule):
            floors = with_floors(world.targets, self.result.today.tuning)
            floor = world.units.spell(getattr(floors, constraint))
            return f"It is {floor}: lower it under [targets], or widen the range."
        return f"{RULES[constraint].summary} Widen a range, or see `tide rules {constraint}`."
