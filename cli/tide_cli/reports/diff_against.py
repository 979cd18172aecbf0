"""`diff --against`: one verdict for every world that a branch touches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tide.common.wording import counted, some
from tide.planning.changes.concerns import (
    CONCERNS,
    RULES,
    Concern,
    not_breaking,
    not_checked,
    world_deleted,
)
from tide.source import Finding, Rule
from tide.source.findings import place_findings
from tide_cli.render.blocks import Block, Facts, Findings, Heading, Text
from tide_cli.render.screen import Style
from tide_cli.reports.context import Opened
from tide_cli.reports.diff import DiffReport

Happened = Literal["unchanged", "edited", "new", "repaired", "deleted", "rejected", "unchecked"]

_NOTES: dict[Happened, str] = {
    "unchanged": "Unchanged.",
    "new": "A new world: it has no past to rewrite.",
    "repaired": "Repaired: the old version was rejected, so there is nothing to compare it with.",
    "deleted": "This world is deleted. If it is live, its players lose it.",
    "rejected": "Rejected: fix its errors, and it can be compared.",
}


class NotChecked(NamedTuple):
    """What may be a world, or hold some, and was not judged.

    It `is_error` if it has changed, and should be there to read.
    """

    path: str
    reason: str
    help: str
    is_error: bool = False


@dataclass(frozen=True, slots=True)
class WorldEdit:
    """What a branch did to one world.

    Only an edited world has a `report`. A rejected one has `errors` in place of `opened`, and an
    unchecked one the `gap` that says why.
    """

    path: str
    old_path: str | None
    status: Happened
    report: DiffReport | None = None
    errors: Sequence[Finding] = ()
    opened: Opened | None = None
    gap: NotChecked | None = None
    is_staged: bool = False
    at_head: bool = False

    @property
    def breaking(self) -> bool:
        return self.report is not None and self.report.diff.breaking

    @property
    def concerns(self) -> Sequence[Concern]:
        if self.status == "deleted":
            return [world_deleted(self.path)]
        if self.gap:
            return [not_checked(self.path, self.gap.reason)]
        return self.report.diff.concerns if self.report else ()

    @property
    def is_renamed(self) -> bool:
        return self.old_path not in (None, self.path)

    @property
    def name(self) -> str:
        name = f"{self.path} (renamed from {self.old_path})" if self.is_renamed else self.path
        if self.at_head:
            return f"{name}, as HEAD has it and not as it is on disk"
        return f"{name}, as git has it and not as it is on disk" if self.is_staged else name

    @property
    def happened(self) -> str:
        """The verb for a count, as in "2 worlds added"."""
        if self.status == "unchanged" and self.is_renamed:
            return "renamed"
        return "added" if self.status == "new" else self.status

    @property
    def verdict(self) -> Text:
        if self.gap:
            return Text(f"Not checked. {self.gap.reason} {self.gap.help}", "warning")
        told = self.report.verdict if self.report else Text(_NOTES[self.status])
        still = " HEAD still has this edit, though the working folder does not."
        return Text(told.text + still, told.style) if self.at_head else told

    @property
    def findings(self) -> Sequence[Finding]:
        if self.status == "deleted":
            words = CONCERNS["deleted"]
            return place_findings(self.path, "", [words.rule.at((), self.verdict.text, words.help)])
        if gap := self.gap:
            rule = CONCERNS["unproved"].rule
            rule = replace(rule, severity="error") if gap.is_error else rule
            return place_findings(self.path, "", [rule.at((), self.concerns[0].message, gap.help)])
        return self.report.findings if self.report else self.errors

    def json(self) -> Mapping[str, object]:
        return {
            "path": self.path,
            "old_path": self.old_path,
            "status": self.status,
            "staged": self.is_staged,
            "at_head": self.at_head,
            "verdict": self.verdict.text,
            "breaking": self.breaking,
            "concerns": [concern.json_keys() for concern in self.concerns],
            "accepted": [],
            "errors": [str(error) for error in self.errors],
            **(self.report.json() if self.report else {}),
        }


def with_head(worlds: Sequence[WorldEdit], at_head: Iterable[WorldEdit]) -> list[WorldEdit]:
    """The worlds, and HEAD's version of any that is worse there."""

    def harm(world: WorldEdit) -> int:
        return 2 if world.breaking or world.errors else int(bool(world.concerns))

    worse = [
        edit
        for edit in at_head
        if harm(edit) > max((harm(x) for x in worlds if x.path == edit.path), default=0)
    ]
    paths = {edit.path for edit in worse}
    return [*(x for x in worlds if x.status != "unchanged" or x.path not in paths), *worse]


@dataclass(frozen=True, slots=True)
class AgainstReport:
    """Every world that a branch touches.

    `config_rules` are those that a rejected world may break. `copies` are the folders with
    tide's own source, whose samples were passed over.
    """

    ref: str
    commit: str
    worlds: Sequence[WorldEdit]
    config_rules: Mapping[str, Rule]
    copies: Sequence[str] = ()

    title = "Tide diff"

    @property
    def breaking(self) -> bool:
        return any(world.breaking for world in self.worlds)

    @property
    def concerns(self) -> list[Concern]:
        return [concern for world in self.worlds for concern in world.concerns]

    @property
    def findings(self) -> list[Finding]:
        return [finding for world in self.worlds for finding in world.findings]

    @property
    def rules(self) -> Mapping[str, Rule]:
        return {**RULES, **self.config_rules}

    @property
    def unreadable(self) -> list[NotChecked]:
        return [world.gap for world in self.worlds if world.gap and world.gap.is_error]

    def with_status(self, status: Happened) -> list[WorldEdit]:
        return [world for world in self.worlds if world.status == status]

    def json(self) -> Mapping[str, object]:
        return {
            "against": self.ref,
            "merge_base": self.commit,
            "breaking": self.breaking,
            "concerns": [
                concern.json_keys() | {"path": world.path}
                for world in self.worlds
                for concern in world.concerns
            ],
            "accepted": [
                concern.json_keys() | {"path": world.path}
                for world in self.worlds
                for concern in (world.report.diff.accepted if world.report else ())
            ],
            "worlds": [world.json() for world in self.worlds],
            "copies_of_tide": [*self.copies],
        }

    def csv(self) -> Iterator[Sequence[object]]:
        yield ("path", "old_path", "status", "breaking", "concerns", "verdict")
        for each in self.worlds:
            counts = (each.breaking, len(each.concerns))
            yield (each.path, each.old_path, each.status, *counts, each.verdict.text)

    def summary(self) -> Iterator[str]:
        yield self.verdict.text
        for world in self.worlds:
            if world.happened != "unchanged" and world.verdict != self.verdict:
                yield f"In {world.name}: {world.verdict.text}"

    def page(self) -> Iterator[Block]:
        yield self.verdict
        facts = [("Against", f"{self.ref}, from the merge base {self.commit[:10]}")]
        yield Facts(facts + [("Passed over", f"tide's own samples in {x}") for x in self.copies])
        for world in self.worlds:
            if world.happened == "unchanged":
                continue
            yield Heading(world.name)
            if len(self.worlds) > 1 or not world.report:
                yield world.verdict
            if world.report:
                yield from world.report.blocks()
            elif world.errors:
                yield Findings(world.errors)

    @property
    def verdict(self) -> Text:
        worlds = self.worlds
        if len(worlds) == 1 and worlds[0].report:
            return worlds[0].verdict
        if breaking := [world.path for world in worlds if world.breaking]:
            return Text(
                f"Breaking: dockings that players have are altered in {some(breaking)}.", "error"
            )
        if rejected := [world.path for world in self.with_status("rejected")]:
            return Text(f"Rejected: there are errors in {some(rejected)}.", "error")
        if unchecked := [world.path for world in self.with_status("unchecked")]:
            rest = replace(self, worlds=[world for world in worlds if not world.gap])
            told = rest.verdict.text
            of_rest = f" Otherwise, {told[0].lower()}{told[1:]}" if rest.worlds else ""
            style: Style = "error" if self.unreadable else "warning"
            return Text(f"Not checked: {some(unchecked)}.{of_rest}", style)
        if self.concerns:
            return Text(not_breaking(self.concerns), "warning")
        happened = Counter(world.happened for world in worlds)
        counts = ", ".join(
            f"{counted(happened[what], 'world')} {what}"
            for what in ("edited", "added", "repaired", "renamed", "unchanged")
            if happened[what]
        )
        if not worlds:
            return Text("Nothing to compare: no file that is named has a schedule.")
        if happened["unchanged"] == len(worlds):
            return Text(f"No difference: {counts}.", "good")
        reports = (world.report for world in worlds if world.report)
        if accepted := [concern for report in reports for concern in report.diff.accepted]:
            counts += f", with {counted(len(accepted), 'concern')} accepted"
        has_caveat = any(world.report and world.report.diff.is_qualified for world in worlds)
        if has_caveat or happened.keys() - {"edited", "unchanged"}:
            return Text(f"Passed: {counts}.", "good")
        return Text(f"Safe, each world for its own seed or for every one: {counts}.", "good")
