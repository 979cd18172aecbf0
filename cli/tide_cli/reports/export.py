import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest

from tide.config.export import Export
from tide_cli.render.csharp import render_csharp
from tide_cli.render.gdscript import render_gdscript

DEFAULT_CLASS = "TideWorld"

_MARK = "Written by tide export."
_NOTICE = f"{_MARK} To change it, edit the config and export again."


@dataclass(frozen=True, slots=True)
class ExportReport:
    """It names no path, so that the same world always gives the same bytes."""

    export: Export
    class_name: str

    def json(self) -> Mapping[str, object]:
        return self.export.json_keys()

    def csharp(self) -> Iterator[str]:
        return render_csharp(self.export.values(), self.class_name, _NOTICE)

    def gdscript(self) -> Iterator[str]:
        return render_gdscript(self.export.values(), _NOTICE)

    def stale_lines(self, saved: str, format: str) -> list[str]:
        """The first line of saved code that differs. Editors may change the indents."""
        fresh = "".join(self.csharp() if format == "csharp" else self.gdscript())
        pairs = zip_longest(fresh.rstrip().split("\n"), saved.rstrip().split("\n"), fillvalue="")
        differing = [
            (number, ours)
            for number, (ours, theirs) in enumerate(pairs, 1)
            if ours.strip() != theirs.strip()
        ]
        # The fingerprint follows from the rest, so it says least.
        differing.sort(key=lambda line: self.export.fingerprint in line[1])
        return [f"line {number}" for number, _ in differing[:1]]


def code_format_of(text: str) -> str | None:
    """Which language a saved export is in; None for any other file."""
    if found := re.search(rf"^(#|//).*{_MARK}", text, re.MULTILINE):
        return "gdscript" if found[1] == "#" else "csharp"
    return None


def class_in(text: str) -> str | None:
    found = re.search(r"^\s*public static class (\w+)", text, re.MULTILINE)
    return found[1] if found else None
