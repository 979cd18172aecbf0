"""The result of checking files, in every format."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.source import Finding, Rule
from tide.source.wording import counted
from tide_cli.console import screen_of, tell_error, write_err
from tide_cli.errors import FOUND_SOMETHING, WRONG_CALL, CommandError
from tide_cli.output import Output
from tide_cli.render.blocks import Block, Column, Table, Text
from tide_cli.render.findings import finding_lines
from tide_cli.render.screen import Screen

_FIELDS = (
    "rule",
    "severity",
    "line",
    "column",
    "end_line",
    "end_column",
    "key",
    "message",
    "why",
    "help",
)


@dataclass(frozen=True, slots=True)
class CheckedFile:
    path: str
    findings: Sequence[Finding] = ()
    unreadable: CommandError | None = None


@dataclass(frozen=True, slots=True)
class FindingsReport:
    files: Sequence[CheckedFile]
    rules: Mapping[str, Rule]
    strict: bool = False
    passed_over: int = 0

    @property
    def findings(self) -> list[Finding]:
        return [finding for file in self.files for finding in file.findings]

    @property
    def status(self) -> int:
        """The command's exit status."""
        if any(file.unreadable for file in self.files):
            return WRONG_CALL
        return 0 if all(map(self._is_ok, self.files)) else FOUND_SOMETHING

    def show(self, output: Output) -> None:
        for file in self.files:
            if file.unreadable:
                tell_error(file.unreadable)
        if output.format == "table":
            output.write(self._lines(output.screen))
        elif output.format in ("github", "gitlab", "sarif"):
            output.write(self._for_ci(output.format))
        else:
            output.show(self)

    def json(self) -> Mapping[str, object]:
        files = [
            {
                "path": file.path,
                "ok": self._is_ok(file),
                "findings": [{name: getattr(f, name) for name in _FIELDS} for f in file.findings],
                "unreadable": file.unreadable and file.unreadable.message,
            }
            for file in self.files
        ]
        return {"files": files, "passed_over": self.passed_over}

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("path", *_FIELDS)
        for finding in self.findings:
            yield (finding.path, *(getattr(finding, name) for name in _FIELDS))

    def page(self) -> Iterator[Block]:
        if self.findings:
            yield Table(
                [Column(title) for title in ("Where", "Level", "Rule", "Finding", "Mend")],
                [
                    (f"{f.path}:{f.line}:{f.column}", f.severity, f.rule, f.message, f.help)
                    for f in self.findings
                ],
            )
        yield Text(self._summary())

    def _is_ok(self, file: CheckedFile) -> bool:
        failing = any(self.strict or finding.severity == "error" for finding in file.findings)
        return not failing and not file.unreadable

    def _lines(self, screen: Screen) -> Iterator[str]:
        for finding in self.findings:
            yield from finding_lines(finding, screen)
        yield screen.paint(self._summary(), "error" if self.status else "good") + "\n"

    def _for_ci(self, format: str) -> Iterable[str]:
        from tide_cli.render import ci

        findings = self.findings
        if format == "github":
            return ci.github_annotations(findings)
        data = (
            ci.sarif_log(findings, self.rules) if format == "sarif" else ci.gitlab_report(findings)
        )
        return [json.dumps(data, indent=2), "\n"]

    def _summary(self) -> str:
        errors = sum(finding.severity == "error" for finding in self.findings)
        warnings = len(self.findings) - errors
        unread = sum(file.unreadable is not None for file in self.files)
        found = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
        summary = f"Checked {counted(len(self.files) - unread, 'file')}: {found}."
        if self.strict and warnings and not errors:
            summary += " Warnings fail under --strict."
        if self.passed_over:
            summary += f" Passed over {counted(self.passed_over, 'other TOML file')}."
        if unread:
            summary += f" Could not check {counted(unread, 'path')}."
        return summary


def tell_findings(findings: Iterable[Finding]) -> None:
    """On standard error, for a command whose result is something else."""
    screen = screen_of(sys.stderr)
    for finding in findings:
        write_err("".join(finding_lines(finding, screen)))
