"""A TOML file being checked: its data, and the problems found so far."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tide.source.findings import (
    BAD_VALUE,
    Finding,
    Problem,
    Rule,
    Span,
    place_findings,
)
from tide.source.section import Section
from tide.source.text import SIZE_LIMIT, decode
from tide.source.toml import STRING_OR_COMMENT, AsToml10, parse_toml
from tide.source.values import BadValue, quoted, suggestion


class Document:
    """A TOML file being checked: read through `root`, add to `problems`, then ask for the
    `findings`.

    `text` is TOML 1.0, whatever the file was. Findings point into the text as it was written.
    """

    def __init__(self, raw: bytes, path: str, limit: int = SIZE_LIMIT) -> None:
        self.path = path
        decoded = decode(raw, limit, as_toml=True)
        self._written, self.problems = decoded
        self.text = self._written
        self.data: dict[str, Any] | None = None
        if decoded.ok:
            old_toml = AsToml10(self._written)
            parsed = parse_toml(old_toml.text)
            if isinstance(parsed, Problem):
                self.problems.append(old_toml.as_written(parsed))
            else:
                self.text, self.data = old_toml.text, parsed
                self.problems += old_toml.warnings()
        self.root = Section(self.data or {}, (), self.problems)

    def findings(
        self, rules: Mapping[str, Rule], ignored: Collection[str] = ()
    ) -> tuple[Finding, ...]:
        """The problems in the order of their lines, less the warnings that are silenced."""
        problems = self._with_spans([p for p in self.problems if p.rule.name not in ignored])
        if self.data is not None:
            problems = self._heed_comments(problems, rules)
        return place_findings(self.path, self._written, problems)

    def placed(self, problems: list[Problem]) -> tuple[Finding, ...]:
        """Other problems than its own, as findings on its lines."""
        return place_findings(self.path, self._written, self._with_spans(problems))

    def _with_spans(self, problems: list[Problem]) -> list[Problem]:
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


_DIRECTIVE = re.compile(r"#\s*tide\s*:\s*ignore\b(?:\s*\[([^\]\n]*)\])?")


class Silencer(NamedTuple):
    """One rule's name in a comment, and the line that the comment speaks for."""

    rule: str
    line: int
    span: Span


def silencers(text: str) -> Iterator[Silencer]:
    """Each rule that a `# tide: ignore[rule]` comment names, with the line that it speaks for.

    That is its own line or, if it stands alone, the next.
    """
    if not _DIRECTIVE.search(text):
        return
    line, counted = 1, 0
    for token in STRING_OR_COMMENT.finditer(text):
        if token["comment"] and (directive := _DIRECTIVE.search(text, *token.span())):
            line += text.count("\n", counted, token.start())
            counted = token.start()
            line_start = text.rfind("\n", 0, token.start()) + 1
            alone = not text[line_start : token.start()].strip()
            first, last = (offset - line_start + 1 for offset in directive.span())
            for name in (directive[1] or "").split(","):
                yield Silencer(name.strip(), line + alone, Span(line, first, line, last))


def read_warning_name(name: object, rules: Mapping[str, Rule]) -> str:
    """The name of a rule that may be silenced."""
    if not isinstance(name, str) or name not in rules:
        warnings = [rule.name for rule in rules.values() if rule.severity == "warning"]
        raise BadValue(
            f"There is no rule named {quoted(name)} to ignore.",
            suggestion(str(name), warnings, "Name a warning; `tide rules` lists them."),
        )
    if rules[name].severity == "error":
        raise BadValue(
            f'"{name}" is an error, and errors cannot be silenced.',
            "Take it out, and fix the error itself.",
        )
    return name


_SUFFIX = re.compile(r"\.(?:[ct]sv(?:\.gz)?|xlsx?|ods)$", re.IGNORECASE)
_TOML_LINE = re.compile(r"""\s*(?:[\[{]|[\w"'. -]+=)""")
_FIRST_LINES = 20


def is_spreadsheet(path: str, text: str) -> bool:
    """Whether a file is a spreadsheet, by its name or by the separators in its first lines."""
    lines = [line for line in text.split("\n", _FIRST_LINES)[:_FIRST_LINES] if line.strip()]
    rows = [line for line in lines if not line.startswith(("#", "sep="))]
    if any(map(_TOML_LINE.match, rows)):
        return False
    if _SUFFIX.search(path):
        return True
    shapes = Counter((mark, row.count(mark)) for row in rows for mark in ",;\t|" if mark in row)
    return max(shapes.values(), default=0) >= max(2, len(rows) / 2)
