from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, fields

import tide
from tide.common.wording import counted
from tide.config.rules import RULES
from tide.source import ConfigError, Finding, Rule
from tide_cli.render.blocks import Block, Code, Column, Details, Facts, Heading, Table, Text
from tide_cli.render.screen import Screen
from tide_cli.render.terminal import finding_lines

_SILENCING = Text(
    "A warning can be silenced for a file, in the ignore list under [lint], or for one line, with "
    "the comment # tide: ignore[NAME]. An error cannot."
)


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
        own = [rule for rule in self.rules if rule.name in RULES]
        cards = [rule for rule in self.rules if rule.name not in RULES]
        if self.summarise and self.explain:
            for title, rules in (("Lint rules", own), ("More rules, for a card world", cards)):
                if rules:
                    yield Heading(title)
                    yield _summary(rules)
            yield _SILENCING
        elif self.summarise:
            yield from _names(own, "A config") if own else _names(cards, "A card world")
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


def _names(rules: Sequence[Rule], checked: str) -> Iterator[Block]:
    levels = {
        level: [r.name for r in rules if r.severity == level] for level in ("error", "warning")
    }
    errors, warnings = (counted(len(names), level) for level, names in levels.items())
    yield Text(f"{checked} is checked for {errors} and {warnings}.", "strong")
    names = Facts([(f"{level.title()}s", ", ".join(each)) for level, each in levels.items()])
    yield Details("what each is for", lambda: [_summary(rules)], [names])
    yield _SILENCING
    yield Text("`tide rules NAME` explains one, and --cards lists a card world's own.", "dim")


def _summary(rules: Iterable[Rule]) -> Table:
    columns = [Column("Rule"), Column("Level"), Column("When", wrap=True)]
    return Table(columns, [(rule.name, rule.severity, rule.summary) for rule in rules])


def _findings(example: str) -> Sequence[Finding]:
    try:
        return tide.loads(example, "tide.toml").warnings
    except ConfigError as rejection:
        return rejection.findings
