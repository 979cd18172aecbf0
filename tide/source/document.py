"""A TOML file being checked: its data, and the problems found so far."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from tide.source.findings import TOP_OF_FILE, Finding, Problem, Rule, key_name
from tide.source.rules import BAD_VALUE
from tide.source.section import Section
from tide.source.silencing import read_warning_name, silencers
from tide.source.syntax import parse_toml
from tide.source.text import SIZE_LIMIT, decode
from tide.source.toml_1_1 import Respelt
from tide.source.values import BadValue


class Document:
    """Read through `root`, add to `problems`, then ask for the `findings`.

    `text` is TOML 1.0, whatever the file was. Findings point into the text as it was written.
    """

    def __init__(self, raw: bytes, path: str, limit: int = SIZE_LIMIT) -> None:
        self.path = path
        decoded = decode(raw, limit, as_toml=True)
        self._written, self.problems = decoded
        self.text = self._written
        self.data: dict[str, Any] | None = None
        if decoded.ok:
            respelt = Respelt(self._written)
            parsed = parse_toml(respelt.text)
            if isinstance(parsed, Problem):
                self.problems.append(respelt.as_written(parsed))
            else:
                self.text, self.data = respelt.text, parsed
                self.problems += respelt.warnings()
        self.root = Section(self.data or {}, (), self.problems)

    def findings(
        self, rules: Mapping[str, Rule], ignored: Collection[str] = ()
    ) -> tuple[Finding, ...]:
        """The problems in the order of their lines, less the warnings that are silenced."""
        problems = self._placed([p for p in self.problems if p.rule.name not in ignored])
        if self.data is not None:
            problems = self._heed_comments(problems, rules)
        return place_findings(self.path, self._written, problems)

    def _placed(self, problems: list[Problem]) -> list[Problem]:
        if self.data is None or all(problem.span for problem in problems):
            return problems
        from tide.source.positions import Positions

        positions = Positions(self._written)
        return [p if p.span else replace(p, span=positions.find(p.key, p.on_key)) for p in problems]

    def _heed_comments(self, problems: list[Problem], rules: Mapping[str, Rule]) -> list[Problem]:
        silenced = set()
        for name, line, span in silencers(self._written):
            try:
                silenced.add((read_warning_name(name, rules), line))
            except BadValue as bad:
                problems.append(Problem(BAD_VALUE, (), bad.message, bad.help, span=span))

        def is_silenced(problem: Problem) -> bool:
            lines = (problem.span.line, problem.span.end_line) if problem.span else ()
            return any((problem.rule.name, line) in silenced for line in lines)

        return [problem for problem in problems if not is_silenced(problem)]


def place_findings(path: str, text: str, problems: Collection[Problem]) -> tuple[Finding, ...]:
    """Problems as findings with excerpts, by line. One with no span goes on the first line."""
    lines = text.split("\n") if problems else []
    findings = []
    for problem in problems:
        span = problem.span or TOP_OF_FILE
        findings.append(
            Finding(
                problem.rule.name,
                problem.rule.severity,
                path,
                *span,
                key=key_name(problem.key),
                message=problem.message,
                why=problem.rule.why,
                help=problem.help,
                excerpt=lines[span.line - 1] if span.line <= len(lines) else "",
            )
        )
    return tuple(sorted(findings, key=lambda finding: (finding.line, finding.column)))
