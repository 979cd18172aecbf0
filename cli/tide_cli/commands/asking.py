"""Ask a question and show its report: once, or with --vary once for each value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from tide.common.answer import Answer
from tide.config.world import World
from tide_cli.inputs.opening import WorldOptions, context_of, tell_doubts, tell_notes
from tide_cli.inputs.options import WhenOptions, as_settings, read_ranges, read_settings
from tide_cli.output.console import tell_warnings
from tide_cli.output.destination import Output
from tide_cli.output.progress import work_and_show
from tide_cli.render.blocks import Report
from tide_cli.reports.context import Context, Opened

if TYPE_CHECKING:
    from tide.varying.answer import Row, Varied

Keywords = ParamSpec("Keywords")
Result = TypeVar("Result", bound=Answer)


@dataclass(frozen=True, slots=True)
class Asking:
    """A command's world and its output. `vary` has the words after each --vary."""

    named: WorldOptions
    vary: Sequence[str] | None
    when: WhenOptions
    output: Output
    fallback: str = "tier1"

    def show(
        self,
        noun: str,
        report_of: Callable[[Context, Result], Report],
        question: Callable[Concatenate[World, Keywords], Result],
        /,
        *_: Keywords.args,
        **keywords: Keywords.kwargs,
    ) -> None:
        """`noun` is what the question's progress counts."""
        ask: Any = question
        if self.vary:
            self._show_each(report_of, ask, keywords)
            return
        opened = self.named.open(self.when, self.fallback)
        work_and_show(
            noun,
            lambda progress: ask(opened.world, progress=progress, **keywords),
            lambda found: self.output.show(report_of(context_of(opened, found.question), found)),
        )

    def _show_each(
        self, report_of: Callable[[Context, Any], Report], ask: Any, keywords: Mapping[str, Any]
    ) -> None:
        from tide.varying.vary import vary
        from tide_cli.reports.vary import VaryReport

        held = self.named.settings or ()
        opener = cache(self.named.opener(self.when, self.fallback))

        def opened(values: Mapping[str, object]) -> Opened:
            return opener(as_settings(values))

        @cache
        def own_report(row: "Row") -> Report:
            context = Context(opened({**hold, **row.values}), row.result.question)
            return report_of(context, row.result)

        def show(varied: "Varied") -> None:
            first = [opened({**hold, **row.values}) for row in varied.answered[:1]]
            self._tell_doubts(varied, first)
            described = first[0].described if first else ""
            self.output.show(VaryReport(varied, own_report, described, held))

        values, hold = read_ranges(self.vary or ()), read_settings(held)
        work_and_show(
            "values",
            lambda progress: vary(
                ask, lambda v: opened(v).world, values, hold=hold, progress=progress, **keywords
            ),
            show,
        )

    def _tell_doubts(self, varied: "Varied", first: Sequence[Opened]) -> None:
        """Tell once what holds for every row. The table has the warnings that differ."""
        for opened in first:
            tell_warnings(w for w in opened.world.warnings if w.rule in varied.shared_warnings)
            tell_doubts(opened)
        notes = (note for row in varied.answered for note in row.result.question.notes)
        tell_notes([*varied.notes, *notes])
