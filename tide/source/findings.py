"""What is wrong with a file: the rule, the problem, and the problem placed on a line."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

KeyPath = tuple[str | int, ...]
Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """Lines and columns count characters from 1. `end_column` is exclusive."""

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


def first_error(findings: Iterable[Finding]) -> Finding:
    return next(finding for finding in findings if finding.severity == "error")


def key_name(key: KeyPath) -> str:
    """("change", 0, "at") as change[1].at: people count tables from 1."""
    return "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in key).lstrip(".")
