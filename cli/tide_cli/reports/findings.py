"""The result of checking files, in every format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tide.common.wording import counted, listed
from tide.config.world import World
from tide.source import Finding, Rule
from tide_cli.errors import FOUND_SOMETHING, WRONG_CALL, CommandError
from tide_cli.render.blocks import Block, Details, Facts, Findings, Text

if TYPE_CHECKING:
    from tide.planning.waits.saves import AcrossSaves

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

_MOST_WARNINGS_IN_FULL = 3


class SavesChecked(NamedTuple):
    """A world's changes, judged over all its saves. `arguments` name it on a command line."""

    world: World
    judged: "AcrossSaves"
    arguments: Sequence[str]


@dataclass(frozen=True, slots=True)
class CheckedFile:
    path: str
    findings: Sequence[Finding] = ()
    unreadable: CommandError | None = None
    accepted: Sequence[Finding] = ()
    saves: "SavesChecked | None" = None


@dataclass(frozen=True, slots=True)
class FindingsReport:
    files: Sequence[CheckedFile]
    rules: Mapping[str, Rule]
    strict: bool = False
    passed_over: int = 0
    ignored: int = 0
    settings: Sequence[str] = ()
    is_one_save: bool = False

    title = "Tide validation"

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
                "saves": file.saves and file.saves.judged,
                "unreadable": file.unreadable and file.unreadable.message,
            }
            for file in self.files
        ]
        judged = (file.saves.judged for file in self.files if file.saves)
        worst = max(judged, key=lambda x: (x.harmed_share, not x.is_harmless), default=None)
        counts = {"passed_over": self.passed_over, "ignored": self.ignored}
        return {"files": files, **counts, "saves": worst}

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("path", *_FIELDS)
        for finding in self.findings:
            yield (finding.path, *(getattr(finding, name) for name in _FIELDS))

    def page(self) -> Iterator[Block]:
        for file in self.files:
            if file.saves and file.saves.judged.changes:
                yield from _across_saves(file.path, file.saves)
        yield Text(self._summary(), "error" if self.status else "good")
        findings = self.findings
        errors = [finding for finding in findings if finding.severity == "error"]
        if len(findings) - len(errors) > _MOST_WARNINGS_IN_FULL:
            lines = [
                (f"{f.path}:{f.line}", f"{f.rule}: {f.message}")
                for f in findings
                if f not in errors
            ]
            brief: list[Block] = [Findings(errors)] if errors else []
            yield Details(
                "each warning's cause and fix", lambda: [Findings(findings)], [*brief, Facts(lines)]
            )
        elif findings:
            yield Findings(findings)
        if accepted := [finding for file in self.files for finding in file.accepted]:
            yield Facts([("Accepted", f"{f.path}:{f.line}: {f.message}") for f in accepted])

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
        which = ", as the save that you picked has it" if self.is_one_save else ""
        summary = f"Checked {counted(len(self.files) - unread, 'file')}{which}: {found}."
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


def _across_saves(path: str, checked: SavesChecked) -> Iterator[Block]:
    from tide_cli.reports.concerns import saves_table, worst_save

    world, judged, arguments = checked
    yield Text(f"In {path}, {judged.words}.", "good" if judged.is_harmless else "warning")
    if not judged.is_harmless:
        yield from saves_table(world, judged)
        yield from worst_save(world, judged, arguments)
