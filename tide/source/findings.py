"""What is wrong with a file: the rule, the problem, and the problem placed on a line.

The rules here are about a file's form, which every kind of file shares.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

KeyPath = tuple[str | int, ...]
Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count characters from 1. `end_column` is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


TOP_OF_FILE = Span(1, 1, 1, 2)


@dataclass(frozen=True, slots=True)
class Rule:
    """A named check. `example` is a small file that breaks it."""

    name: str
    severity: Severity
    summary: str
    why: str
    example: str = ""

    def at(self, key: KeyPath, message: str, help: str, *, on_key: bool = False) -> "Problem":
        """A problem with the value at `key`, or with the key itself."""
        return Problem(self, key, message, help, on_key)


@dataclass(frozen=True, slots=True)
class Problem:
    """A finding before it has a line. Lines cost time, so only a faulty file pays."""

    rule: Rule
    key: KeyPath
    message: str
    help: str
    on_key: bool = False
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """One error or warning in a file, from `World.warnings` or `ConfigError.findings`.

    `message` says what is wrong, `why` what is at stake, and `help` how to fix it. `severity` is
    "error" or "warning", and `tide rules` explains each `rule`. Lines and columns count characters
    from 1, and `end_column` is one past the last. `key` is empty if no one key is at fault.

    >>> import tide
    >>> (found,) = tide.loads('tide.pool = ["tin", "salt"]').warnings
    >>> found.rule, found.severity, found.key, found.line, found.column
    ('fixed-rotation', 'warning', 'tide.pool', 1, 13)
    """

    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    key: str
    message: str
    why: str
    help: str
    excerpt: str

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}:{self.column}"
        return f"{place}: {self.severity}[{self.rule}]: {self.message} {self.help}"


class ConfigError(ValueError):
    """A file was rejected. `findings` has all its errors (one or more) and warnings, by line.

    >>> import tide
    >>> try:
    ...     tide.loads('[tide]\\npool = ["tin", "salt", "kelp"]\\nsocket = 2')
    ... except tide.ConfigError as error:
    ...     print(error)
    <text>:3:1: error[unknown-key]: [tide] has no key "socket". Did you mean "sockets"?
    """

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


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


def first_error(findings: Iterable[Finding]) -> Finding:
    return next(finding for finding in findings if finding.severity == "error")


def key_name(key: KeyPath) -> str:
    """("change", 0, "at") as change[1].at: people count tables from 1."""
    return "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in key).lstrip(".")


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def span(self, start: int, end: int) -> Span:
        return Span(*self._line_and_column(start), *self._line_and_column(end))

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1

    def _line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1


TOML_SYNTAX = Rule(
    "toml-syntax",
    "error",
    "The file is not TOML, or not Unicode text.",
    "Nothing in the file can be trusted until it reads as TOML.",
    '[tide]\npool = ["tin", "salt", "kelp"]\ndock_window = 44h\n',
)
UNKNOWN_KEY = Rule(
    "unknown-key",
    "error",
    "A key or table that means nothing here.",
    "A misspelt key would be passed over, and its default used in silence.",
    '[tide]\npool = ["tin", "salt", "kelp"]\narrivalWindowFrac = 0.2\n',
)
MISSING_KEY = Rule(
    "missing-key",
    "error",
    "A key that has no default is left out.",
    "There is no sensible value to assume in its place.",
    "[tide]\nsockets = 1\n",
)
BAD_VALUE = Rule(
    "bad-value",
    "error",
    "A value of the wrong type, or outside its range.",
    "A guess at what was meant could differ from the game's guess.",
    '[tide]\npool = ["tin", "salt", "kelp"]\narrival_window_frac = "15%"\n',
)
OVER_LIMIT = Rule(
    "over-limit",
    "error",
    "The file, or something in it, is past a stated limit.",
    "Within the limits, answers are quick and every number fits the game's 64-bit integers.",
    '[tide]\npool = ["tin", "salt", "kelp"]\nsockets = 100\n',
)
NOT_PORTABLE = Rule(
    "not-portable",
    "warning",
    "A byte-order mark, UTF-16, a lone carriage return, TOML 1.1, or a bare integer of 2^63 or "
    "more.",
    "tide reads this, but the game's TOML parser may not.",
    'seed = 18446744073709551615\n[tide]\npool = ["tin", "salt", "kelp"]\n',
)

JSON_SYNTAX = Rule(
    "json-syntax",
    "error",
    "The file is not JSON, or not Unicode text.",
    "Nothing in the file can be trusted until it reads as JSON.",
    '{"worldId": "fog",}\n',
)
DUPLICATE_ID = Rule(
    "duplicate-id",
    "error",
    "A card, a boon set, a deck or a key is defined twice.",
    "All files merge into one catalog, so one of the two would be lost.",
    '[boonSets]\ngifts = ["Lamp", "Lamp"]\n',
)
JSON_NOT_PORTABLE = replace(NOT_PORTABLE, why="tide reads this, but the game's parser may not.")

FORM_RULES = (TOML_SYNTAX, UNKNOWN_KEY, MISSING_KEY, BAD_VALUE, OVER_LIMIT, NOT_PORTABLE)
