"""The result of checking files, in every format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tide.common.wording import counted, listed
from tide.source import Finding, Rule
from tide_cli.errors import FOUND_SOMETHING, WRONG_CALL, CommandError
from tide_cli.render.blocks import Block, Facts, Findings, Text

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
    accepted: Sequence[Finding] = ()


@dataclass(frozen=True, slots=True)
class FindingsReport:
    files: Sequence[CheckedFile]
    rules: Mapping[str, Rule]
    strict: bool = False
    passed_over: int = 0
    ignored: int = 0
    settings: Sequence[str] = ()

    @property
    def findings(self) -> list[Finding]:
        return [finding for file in self.files for finding in file.findings]

    @property
    def unreadable(self) -> list[CommandError]:
        return [file.unreadable for file in self.files if file.unreadable]

    @property
    def status(self) -> int:
        """The command's exit status."""
        if self.unreadable:
            return WRONG_CALL
        return 0 if all(map(self._is_ok, self.files)) else FOUND_SOMETHING

    def json(self) -> Mapping[str, object]:
        files = [
            {
                "path": file.path,
                "ok": self._is_ok(file),
                "findings": [*map(_keys, file.findings)],
                "accepted": [*map(_keys, file.accepted)],
                "unreadable": file.unreadable and file.unreadable.message,
            }
            for file in self.files
        ]
        return {"files": files, "passed_over": self.passed_over, "ignored": self.ignored}

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("path", *_FIELDS)
        for finding in self.findings:
            yield (finding.path, *(getattr(finding, name) for name in _FIELDS))

    def page(self) -> Iterator[Block]:
        if self.findings:
            yield Findings(self.findings)
        if accepted := [finding for file in self.files for finding in file.accepted]:
            yield Facts([("Accepted", f"{f.path}:{f.line}: {f.message}") for f in accepted])
        yield Text(self._summary(), "error" if self.status else "good")

    def _is_ok(self, file: CheckedFile) -> bool:
        failing = any(self.strict or finding.severity == "error" for finding in file.findings)
        return not failing and not file.unreadable

    def _summary(self) -> str:
        errors = sum(finding.severity == "error" for finding in self.findings)
        warnings = len(self.findings) - errors
        unread = len(self.unreadable)
        found = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
        if accepted := sum(len(file.accepted) for file in self.files):
            found += f", {accepted:,} accepted"
        summary = f"Checked {counted(len(self.files) - unread, 'file')}: {found}."
        if self.strict and warnings and not errors:
            summary += " Warnings fail under --strict."
        if self.settings:
            summary += f" That is with {listed(self.settings)} set."
        if others := self.passed_over - self.ignored:
            summary += f" Passed over {counted(others, 'other TOML file')}."
        if self.ignored:
            summary += f" Passed over {counted(self.ignored, 'TOML file')} that git ignores."
        if unread:
            summary += f" Could not check {counted(unread, 'path')}."
        return summary


def _keys(finding: Finding) -> dict[str, object]:
    return {name: getattr(finding, name) for name in _FIELDS}
