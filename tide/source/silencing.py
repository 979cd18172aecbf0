"""`# tide: ignore[rule]`: a comment that silences a warning on one line."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tide.source.findings import Rule, Span
from tide.source.syntax import STRING_OR_COMMENT
from tide.source.values import BadValue, quoted, suggestion

_DIRECTIVE = re.compile(r"#\s*tide\s*:\s*ignore\b(?:\s*\[([^\]\n]*)\])?")


class Silencer(NamedTuple):
    """One rule's name in a comment, and the line that the comment speaks for."""

    rule: str
    line: int
    span: Span


def silencers(text: str) -> Iterator[Silencer]:
    """A comment speaks for its own line or, if it stands alone, for the next."""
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
