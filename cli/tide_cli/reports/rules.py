from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, fields

import tide
from tide.config.rules import RULES
from tide.source import ConfigError, Finding, Rule
from tide_cli.render.blocks import Block, Code, Column, Heading, Table, Text
from tide_cli.render.screen import Screen
from tide_cli.render.terminal import finding_lines


@dataclass(frozen=True, slots=True)
class RulesReport:
    rules: Sequence[Rule]
    summarise: bool
    explain: bool

    title = "Tide rules"

    def json(self) -> Mapping[str, object]:
        return {"rules": [asdict(rule) for rule in self.rules]}

    def csv(self) -> Iterator[Sequence[object]]:
        yield [field.name for field in fields(Rule)]
        yield from map(astuple, self.rules)

    def page(self) -> Iterator[Block]:
        if self.summarise:
            yield Heading("Lint rules")
            yield _summary(rule for rule in self.rules if rule.name in RULES)
            yield Text(
                "A warning can be silenced for a file, in the ignore list under [lint], or for one "
                "line, with the comment # tide: ignore[NAME]. An error cannot."
            )
            yield Heading("More rules, for a card world")
            yield _summary(rule for rule in self.rules if rule.name not in RULES)
        if self.explain:
            for rule in self.rules:
                yield from self._explanation(rule)

    def _explanation(self, rule: Rule) -> Iterator[Block]:
        yield Heading(f"{rule.name} ({rule.severity})")
        yield Text(f"{rule.summary} {rule.why}")
        if rule.example:
            yield Code(rule.example, "json" if rule.example.startswith("{") else "toml")
        if rule.name in RULES:
            findings = (finding for finding in _findings(rule.example) if finding.rule == rule.name)
            yield Code("\n\n".join("\n".join(finding_lines(f, Screen())) for f in findings), "text")
        if rule.severity == "warning" and not self.summarise:
            yield Text(f"To silence it on a line, add the comment: # tide: ignore[{rule.name}]")


def _summary(rules: Iterable[Rule]) -> Table:
    columns = [Column("Rule"), Column("Level"), Column("When", wrap=True)]
    return Table(columns, [(rule.name, rule.severity, rule.summary) for rule in rules])


def _findings(example: str) -> Sequence[Finding]:
    try:
        return tide.loads(example, "tide.toml").warnings
    except ConfigError as rejection:
        return rejection.findings
